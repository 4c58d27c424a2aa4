import numpy as np
import pytest
from sklearn.preprocessing import scale

from alcs_cdtm.data import load_dataset
from alcs_cdtm.papers import alcs_figures
from alcs_cdtm.selection import ALCS, Labeling
from tests.commands import invoke, run

GOOD = "protocol: coverage\ndatasets: [ecoli]\nmethods: [ALCS]\n"


@pytest.fixture
def drawn(monkeypatch):
    """The rows that each panel marks, by its title."""
    panels = {}
    monkeypatch.setattr(
        alcs_figures, "_scatter", lambda ax, X, y, rows, title: panels.update({title: rows})
    )
    return panels


def test_a_users_own_coverage_config_gets_the_papers_targets(tmp_path):
    assert "On ecoli, finding any 6 of its 8 classes" in run(tmp_path, GOOD).stdout


def test_the_picks_are_those_of_the_configs_scale_and_datasets(tmp_path, drawn):
    run(
        tmp_path, GOOD.replace("coverage", "{name: coverage, scale: standard}") + "figures: [picks]"
    )
    data = load_dataset("ecoli")
    raw, scaled = (
        list(Labeling(ALCS(), X, 8, budget=40).run(data.y.item)) for X in (data.X, scale(data.X))
    )
    assert list(drawn.values()) == [scaled[:8], scaled[:24], scaled]
    assert not np.array_equal(raw, scaled)


def test_figure_4_adds_the_three_blobs(tmp_path, drawn):
    assert invoke("run", "figure4", "--datasets", "iris0", "--out", tmp_path).exit_code == 0
    assert [title.split(",")[0] for title in drawn] == ["iris0"] * 3 + ["Three Blobs"] * 3


@pytest.mark.parametrize("figure", ["boundaries", "gamma_criteria"])
def test_an_illustration_is_refused_where_it_would_pass_for_a_result(tmp_path, figure):
    result = run(tmp_path, GOOD + f"figures: [{figure}]")
    assert result.exit_code == 2
    assert "illustrates a paper" in result.stderr
