"""The printed cells among our seeds, and what the configs' notes say of the ablation."""

import numpy as np
import pytest

from alcs_cdtm.bundled import bundled
from alcs_cdtm.papers.alcs_printed import printed_cells
from alcs_cdtm.papers.alcs_seeds import is_noise
from alcs_cdtm.papers.check import read_summary
from alcs_cdtm.runner.config.keys import load_config
from tests.commands import read, run


def expected(name):
    return read_summary(bundled(f"results/expected/{name}.csv"))


def test_one_more_seed_counts_as_noise_19_times_in_20():
    draws = np.random.default_rng(0).normal(50, 3, (3000, 21))
    assert np.mean([is_noise(each[0], each[1:]) for each in draws]) == pytest.approx(0.95, abs=0.01)
    assert [is_noise(printed, np.full(20, 12.0)) for printed in (12, 13)] == [True, False]


def test_each_cell_is_placed_among_the_seeds(tmp_path):
    text = "extends: alcs_seeds\nseeds: 3\nprotocol: classification\nmetrics: [accuracy]\n"
    text += "figures: [alcs_seeds]"
    said = run(tmp_path, text, "--datasets", "glass,ecoli", "--methods", "Random,ALCS").stdout
    means = read(tmp_path / "out", "summary").query("dataset == 'glass' and method == 'Random'")
    ours = means.query("metric == 'accuracy'")["mean"].to_numpy()
    printed = printed_cells()["glass", "Random", "accuracy"].mean
    row = next(line.split() for line in said.splitlines() if " glass " in line and "Random" in line)
    assert len(set(ours)) == 3
    assert float(row[5]) == round(expected("table3")["glass", "Logistic", "Random", "accuracy"], 2)
    assert row[6:9] == [f"{ours.min():.2f}", "to", f"{ours.max():.2f}"]
    assert row[9:11] == [str((ours < printed).sum()), str((ours > printed).sum())]
    assert "decide as the printed test does" not in said and (tmp_path / "out/seeds.png").exists()


def test_the_ablation_has_table_2s_k_and_gives_the_figures_of_its_note():
    table2, ablation = (
        load_config(bundled(f"configs/{n}.yaml")) for n in ("table2", "alcs_ablation")
    )
    assert all(each.per_dataset == table2.methods[-1].per_dataset for each in ablation.methods[1:])
    r15 = expected("alcs_ablation").xs(("r15", "accuracy"), level=["dataset", "metric"])["Logistic"]
    assert all(f"{r15[name]:.2f}" in table2.notes[1] for name in ("As printed", "Random", "ALCS"))


@pytest.mark.parametrize("table", ["table2", "table3", "table4"])
def test_the_first_seed_is_that_of_the_tables(table):
    seeds = expected("alcs_seeds").reset_index()
    first = seeds[seeds["learner"].str.contains(r"seed: 0\b")].set_index(
        ["dataset", "method", "metric"]
    )
    ours = expected(table).droplevel("learner")
    np.testing.assert_allclose(first["mean"][ours.index], ours, atol=0.005)
