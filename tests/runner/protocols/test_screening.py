from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.made_up_references import references

CONFIG = """
protocol: {name: screening, repeats: 2, recall: 0.8, start_relevant: %d, start_irrelevant: 0}
datasets: [{name: made-up, path: refs.csv, label: truth}]
methods: [Seek, Random, {name: InOrder, class: "tests.runner.protocols.test_screening:InOrder"}]
metrics: [mean_position, read_for_recall, read_at_stop, recall_at_stop, stop_holds]
"""


class InOrder:
    def queries(self, X, n_classes):
        for row in range(len(X)):  # noqa: UP028 - the labels are sent here
            yield row


@pytest.mark.parametrize("n_known", [0, 1])
def test_the_shares_are_those_of_the_order(own_folder, run, n_known):
    papers = references(100, 10)
    papers.to_csv("refs.csv", index=False)
    Path("study.yaml").write_text((CONFIG % n_known).replace("truth}", "truth, prepare: true}"))
    run("run study.yaml --out out --jobs 1")
    scores = pd.read_csv("out/scores.csv").groupby(["method", "metric"]).value.mean()
    assert scores["Seek", "read_at_stop"] < scores["Random", "read_at_stop"]
    assert scores["Seek", "stop_holds"] == 100
    if n_known:
        assert scores["Seek", "mean_position"] < 7
    else:
        places = 1 + np.flatnonzero(papers.truth == "relevant")
        assert scores["InOrder", "mean_position"] == pytest.approx(places.mean())
        assert scores["InOrder", "read_for_recall"] == pytest.approx(places[7])


@pytest.mark.skipif(bool(find_spec("asreview")), reason="ASReview is installed")
def test_without_asreview_the_bundled_config_says_what_to_install(own_folder, run):
    assert 'pip install ".[asreview]"' in run("run screening --datasets glass1", status=2).stderr
