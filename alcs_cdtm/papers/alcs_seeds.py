"""Where each of the ALCS paper's printed cells and tests lies among our results over many seeds."""

import numpy as np
import pandas as pd
from scipy.stats import t as student

from alcs_cdtm.papers.alcs_printed import (
    METHODS,
    gap_causes,
    has_the_papers_rows,
    known_gaps,
    printed_cells,
    printed_table,
)
from alcs_cdtm.reporting.comparisons import RankComparison
from alcs_cdtm.reporting.phrases import p_text
from alcs_cdtm.reporting.score_tables import RunResults, ScoreTable
from alcs_cdtm.reporting.text_table import TextTable
from alcs_cdtm.stats import ALPHA

_ROUNDING = 0.005  # of a printed mean
_LEFT_OUT_OF_TABLE_5 = "glass"


def is_noise(printed: float, ours: np.ndarray) -> bool:
    """Tell whether one more seed could have given `printed`: a 95% prediction interval."""
    if not np.isfinite(ours).all() or len(ours) < 2:
        return bool(ours.min() - _ROUNDING <= printed <= ours.max() + _ROUNDING)
    reach = student.ppf(1 - ALPHA / 2, len(ours) - 1) * np.sqrt(1 + 1 / len(ours))
    return bool(abs(printed - ours.mean()) <= reach * ours.std(ddof=1) + _ROUNDING)


def cell_places(results: RunResults) -> pd.DataFrame:
    """Return a row for each printed cell that was run under every seed."""
    rows = []
    for metric, score_tables in results.by_metric.items():
        by_seed = pd.concat(
            [score_table.means.stack() for score_table in score_tables], axis=1
        ).dropna()
        for (dataset, method), ours in zip(by_seed.index, by_seed.to_numpy(), strict=True):
            if printed := printed_cells().get((dataset, method, metric)):
                rows.append(
                    {
                        "metric": metric,
                        "dataset": dataset,
                        "method": method,
                        "printed": printed.mean,
                        "ours": ours[0],
                        "lowest": ours.min(),
                        "highest": ours.max(),
                        "seeds": len(ours),
                        "below": np.count_nonzero(ours.round(2) < printed.mean),
                        "above": np.count_nonzero(ours.round(2) > printed.mean),
                        "matching": sum(map(printed.matches, ours)),
                        "is_noise": is_noise(printed.mean, ours),
                        "is_gap": not printed.matches(ours[0]),
                        "cause": known_gaps().get((dataset, method, metric), ""),
                    }
                )
    return pd.DataFrame(rows)


def shares_alike(results: RunResults) -> pd.DataFrame:
    """Return a row for each printed test, with the number of seeds that decide as it does.

    A test has no row if the run lacks any of the datasets or methods that it is about.
    """
    rows = []
    for test in printed_table("tests").fillna({"method": ""}).itertuples():
        score_tables = results.by_metric.get(test.metric, [])
        if not all(has_the_papers_rows(each, results.plan) for each in score_tables):
            continue
        ours = [_p_value(score_table, test.method, []) for score_table in score_tables]
        left_out = [_LEFT_OUT_OF_TABLE_5] if test.method else []
        theirs = [_p_value(score_table, test.method, left_out) for score_table in score_tables]
        if ours and not np.isnan([*ours, *theirs]).any():
            is_significant = test.p_value < ALPHA
            rows.append(
                {
                    "metric": test.metric,
                    "test": test.method or "Friedman",
                    "printed": test.p_value,
                    "ours": ours[0],
                    "seeds": len(ours),
                    "alike": sum((p < ALPHA) == is_significant for p in ours),
                    "alike_their_way": sum((p < ALPHA) == is_significant for p in theirs),
                }
            )
    return pd.DataFrame(rows)


def _p_value(score_table: ScoreTable, method: str, left_out: list[str]) -> float:
    means = score_table.means.dropna().drop(left_out, errors="ignore")
    is_the_papers_test = {"ALCS", method} <= set(means) if method else set(means) == set(METHODS)
    if not is_the_papers_test:
        return np.nan
    is_higher_better = score_table.higher_is_better
    comparison = RankComparison(means, "ALCS", higher_is_better=is_higher_better, wilcoxon="normal")
    return (comparison.wilcoxon[method] if method else comparison.friedman).p_value


def seeds_tables(results: RunResults) -> list[TextTable]:
    places, shares = cell_places(results), shares_alike(results)
    if places.empty:
        return []
    if shares.empty:
        return [_causes_table(places), _places_table(places)]
    return [_causes_table(places), _shares_table(shares), _places_table(places)]


def _causes_table(places: pd.DataFrame) -> TextTable:
    def counts(cells: pd.DataFrame) -> list[str]:
        some_match = cells["matching"] > 0
        return [str(count) for count in (len(cells), cells["is_noise"].sum(), some_match.sum())]

    gaps, causes = places[places["is_gap"]], gap_causes()
    listed = [name for name in causes if (gaps["cause"] == name).any()]
    return TextTable(
        "seeds_causes",
        f"The gaps by cause, over {places['seeds'].iloc[0]} seeds",
        ["Cause", "Status", "Cells", "Within seed noise", "Match on some seed"],
        [[name, causes[name].status, *counts(gaps[gaps["cause"] == name])] for name in listed],
        footer=[
            ["All gaps", "", *counts(gaps)],
            ["Cells that match", "", *counts(places[~places["is_gap"]])],
        ],
        notes=[
            "Within seed noise: the printed mean lies in the 95% prediction interval of our means. "
            "A match is within the printed deviation, which is wider: that of single folds.",
            *(f"{name}: {causes[name].cause}" for name in listed),
        ],
        text_columns=2,
    )


def _places_table(places: pd.DataFrame) -> TextTable:
    rows = [
        [
            cell.metric,
            cell.dataset,
            cell.method,
            "noise" if cell.is_noise else "real",
            f"{cell.printed:.2f}",
            f"{cell.ours:.2f}",
            f"{cell.lowest:.2f} to {cell.highest:.2f}",
            *map(str, (cell.below, cell.above, cell.matching)),
        ]
        for cell in places.itertuples()
    ]
    header = ["Metric", "Dataset", "Method", "Difference", "Printed", "Ours", "Over seeds"]
    return TextTable(
        "seeds_cells",
        "Each printed cell among our seeds",
        [*header, "Below", "Above", "Matching"],
        rows,
        notes=["Ours is the first seed's. The last three count seeds, against the printed mean."],
        text_columns=4,
    )


def _shares_table(shares: pd.DataFrame) -> TextTable:
    def share(alike: int, seeds: int) -> str:
        return f"{alike / seeds:.0%}"

    rows = [
        [
            test.metric,
            test.test,
            *map(p_text, (test.printed, test.ours)),
            *(share(alike, test.seeds) for alike in (test.alike, test.alike_their_way)),
        ]
        for test in shares.itertuples()
    ]
    totals = shares[["alike", "alike_their_way"]].sum()
    return TextTable(
        "seeds_tests",
        f"The share of seeds that decide as the printed test does, at {ALPHA}",
        ["Metric", "Test", "Printed p", "Our p", "Alike", "Alike without Glass"],
        rows,
        footer=[["All", "", "", "", *(share(total, shares["seeds"].sum()) for total in totals)]],
        notes=[
            "A method's name stands for its Wilcoxon test against ALCS. The paper's leave out "
            "Glass; its Friedman tests do not, and nor do ours in the last column."
        ],
        text_columns=2,
    )
