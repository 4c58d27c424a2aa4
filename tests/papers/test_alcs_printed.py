"""Our statistics, fed the ALCS paper's printed means, against its printed p-values."""

import pytest

from alcs_cdtm.papers.alcs_printed import known_gaps, printed_cells, printed_table
from alcs_cdtm.reporting.comparisons import RankComparison
from alcs_cdtm.reporting.published import PrintedCell
from alcs_cdtm.runner.metric_catalog import METRICS

TESTS = printed_table("tests")


def comparison(metric, without=()):
    cells = printed_table("cells").query("metric == @metric")
    means = cells.pivot(index="dataset", columns="method", values="mean").drop(list(without))
    higher_is_better = METRICS[metric].higher_is_better
    return RankComparison(means, "ALCS", higher_is_better=higher_is_better, wilcoxon="normal")


def wilcoxon_agreements(without):
    return sum(
        round(comparison(row.metric, without).wilcoxon[row.method].p_value, 4) == row.p_value
        for row in TESTS.query("test == 'wilcoxon'").itertuples()
    )


@pytest.mark.parametrize(
    ("metric", "printed", "last_digit"),
    [
        ("accuracy", 5.40e-3, 1e-4),
        ("f1_macro", 1.70e-3, 1e-4),
        ("alc_accuracy", 9.37e-5, 1e-7),
        ("alc_f1_macro", 3.43e-4, 1e-6),
    ],
)
def test_friedman_of_tables_3_and_4(metric, printed, last_digit):
    assert comparison(metric).friedman.p_value == pytest.approx(printed, abs=last_digit / 2)


def test_table_5_is_the_normal_approximation_without_glass():
    assert wilcoxon_agreements(without=["glass"]) == 25
    assert wilcoxon_agreements(without=[]) == 0


def test_table_2s_printed_rank_and_p_do_not_recompute():
    table2 = comparison("mnic")
    assert round(table2.mean_ranks["ALCS"], 2) == 1.39
    assert f"{table2.friedman.p_value:.2e}" == "5.42e-05"


def test_the_rule():
    assert [PrintedCell(12, 0).matches(ours) for ours in (12, 13, float("inf"))] == [
        True,
        False,
        False,
    ]
    assert [PrintedCell(54.22, 4.81).matches(ours) for ours in (59.03, 59.04)] == [True, False]


def test_every_gap_is_a_printed_cell():
    assert len(printed_cells()) == 270
    assert set(known_gaps()) < set(printed_cells())
