"""The protocols run exactly what `label` and `predict` run."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from alcs_cdtm.experiments.running import validate_and_plan
from alcs_cdtm.learners import BalancedBlend
from alcs_cdtm.runner.config.files import read_config
from alcs_cdtm.runner.execution.tasks import Task, TaskResult, cell_results
from tests.commands import write_config

DATASETS = "datasets: [{name: d, path: pool.csv, test: test.csv, label: y, prepare: true}]"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    """A pool and a test file with an id, categories, blanks and dates."""
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    y = rng.choice(3, 400, p=[0.7, 0.2, 0.1])
    frame = pd.DataFrame(
        {
            "id": rng.permutation(400),
            "age": np.where(rng.random(400) < 0.1, np.nan, rng.normal(40 + 9 * y, 9).round(1)),
            "amount": rng.lognormal(y == 1, 1).round(2),
            "town": rng.choice(["Oslo", "Rome", "Bern"], 400),
            "day": np.datetime64("2024-01-01") + rng.integers(0, 300, 400) + 50 * y,
            "y": np.array(["ok", "late", "fraud"])[y],
        }
    )
    frame[:250].to_csv("pool.csv", index=False)
    frame[250:].to_csv("test.csv", index=False)


def measure(config, monkeypatch):
    """Compute a config's cells here. Return the rows picked, and each cell's predictions."""
    plan = validate_and_plan(read_config(write_config(Path(), f"{config}\n{DATASETS}")))
    predictions, predict = [], BalancedBlend.predict

    def spy(model, X):
        codes = predict(model, X)
        predictions.append([plan.datasets["d"].classes[code] for code in codes])
        return codes

    with monkeypatch.context() as patch:
        patch.setattr(BalancedBlend, "predict", spy)
        protocol, cells = plan.cells[0][0], [cell for _, cell in plan.cells]
        outcome = TaskResult()
        for result in cell_results(Task(protocol, plan.inputs["d"].workspace(), cells, picks={})):
            outcome.add(result)
    assert not outcome.failures
    return [picks["rows"] for picks in outcome.picks.values()], predictions


@pytest.mark.parametrize(("method", "option"), [("DoubtCover", ""), ("Margin", "--method Margin")])
def test_active_learning_is_label_then_predict(run, cells, monkeypatch, method, option):
    config = f"protocol: {{name: active_learning, budgets: [30, 45]}}\nmethods: [{method}]"
    [rows], predictions = measure(config, monkeypatch)
    for budget, predicted in zip((30, 45), predictions, strict=True):
        run(f"label pool.csv --classes 3 --oracle y --budget {budget} --out labels.csv {option}")
        run("predict test.csv --train pool.csv --labels labels.csv --out predicted.csv")
        assert list(cells("labels.csv").row.astype(int)) == rows[:budget]
        assert list(cells("predicted.csv").prediction) == predicted
        assert len(set(predicted)) > 1


def test_a_whole_classifier_is_predict_on_a_labelled_file(run, cells, monkeypatch):
    config = "protocol: {name: thresholding, repeats: 1}\nmethods: [BalancedBlend]"
    _, [predicted] = measure(config, monkeypatch)
    run("predict test.csv --train pool.csv --label y --out predicted.csv")
    assert list(cells("predicted.csv").prediction) == predicted
    assert len(set(predicted)) == 3
