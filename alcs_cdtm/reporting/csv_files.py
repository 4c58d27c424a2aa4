"""The CSV files that other programs read."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from alcs_cdtm.io.writing import escape_formula
from alcs_cdtm.reporting.comparisons import TESTS_HEADER, PairedScores, PairResult
from alcs_cdtm.reporting.score_tables import ScoreTable
from alcs_cdtm.reporting.scores import CELL, Scores

_PAIRS_HEADER = [
    *["learner", "metric", "dataset", "method", "other", "test", "n", "wins", "ties", "losses"],
    *["difference", "low", "high", "rank_biserial", "statistic", "p_value", "holm_p"],
]
_EFFECTS_HEADER = [*_PAIRS_HEADER, "rope", "p_better", "p_equivalent", "p_worse"]


def csv_files(scores: Scores, score_tables: list[ScoreTable]) -> dict[str, bytes]:
    values, summary = scores.values, scores.summary
    frames = {
        "scores.csv": scores.without_time_parts(values),
        "summary.csv": scores.without_time_parts(summary),
    }
    if len(details := scores.details):
        shown = [
            escape_formula(value) if isinstance(value, str) else str(value)
            for value in details["value"]
        ]
        frames["details.csv"] = details.assign(value=shown)
    if len(scores.picks):
        frames["picks.csv"] = scores.picks
    if len(scores.curves):
        frames["curves.csv"] = scores.curves[[*CELL, "labels", "value"]]
        frames["curve_spreads.csv"] = scores.curves[[*CELL, "labels", "std", "n"]]
    if (values["metric"] == "base_seconds").any():
        times = values[values["metric"].isin(["seconds", "base_seconds"])]
        wide = times.pivot(index=[*CELL[:3], "repeat", "fold"], columns="metric", values="value")
        frames["timings.csv"] = wide.reset_index()
    return {name: _csv(frame) for name, frame in frames.items()} | statistics_files(score_tables)


def tests_frame(score_tables: list[ScoreTable]) -> pd.DataFrame:
    rows = [
        row
        for each in score_tables
        if each.paired
        for row in each.paired.csv_rows(each.learner, each.metric)
    ]
    return pd.DataFrame(rows, columns=TESTS_HEADER)


def statistics_files(score_tables: list[ScoreTable]) -> dict[str, bytes]:
    effects: list[tuple[Any, ...]] = []
    pairs = []
    for score_table in score_tables:
        names = (score_table.learner, score_table.metric)
        if score_table.comparison:
            effects += _effect_rows((*names, ""), score_table.comparison)
        for dataset, folds in score_table.by_dataset.items():
            effects += _effect_rows((*names, dataset), folds)
        if paired := score_table.paired:
            dataset = "" if score_table.comparison else score_table.means.index[0]
            pairs += [(*names, dataset, *_pair_row(pair, paired)) for pair in paired.all_pairs]
    return {
        "tests.csv": _csv(tests_frame(score_tables)),
        "pairs.csv": _csv(pd.DataFrame(pairs, columns=_PAIRS_HEADER)),
        "effects.csv": _csv(pd.DataFrame(effects, columns=_EFFECTS_HEADER)),
    }


def _effect_rows(names: tuple[str, str, str], paired: PairedScores) -> Iterator[tuple[Any, ...]]:
    for other, pair in paired.against_control.items():
        chances = paired.chances[other] or [None] * 3
        yield *names, *_pair_row(pair, paired), paired.rope, *chances


def _pair_row(pair: PairResult, paired: PairedScores) -> tuple[Any, ...]:
    result = pair.result
    counts = (pair.method, pair.other, paired.test_name, sum(pair.counts), *pair.counts)
    difference = result.difference or (None, None, None)
    test = (result.rank_biserial, result.test.statistic, result.test.p_value, pair.holm_p)
    return (*counts, *difference, *test)


def _csv(frame: pd.DataFrame) -> bytes:
    """Return CSV in which a spreadsheet will run no name as a formula."""
    guarded = {
        column: frame[column].map({name: escape_formula(name) for name in frame[column].unique()})
        for column in frame.columns.intersection([*CELL, "other", "name", "label"])
    }
    return frame.assign(**guarded).to_csv(index=False, lineterminator="\n").encode()
