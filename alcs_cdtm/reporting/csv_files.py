"""The CSV files that other programs read."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from alcs_cdtm.data.writing import guard
from alcs_cdtm.reporting.comparison import TESTS_HEADER
from alcs_cdtm.reporting.findings import Finding
from alcs_cdtm.reporting.result_frames import CELL, Scores

_TIME_PARTS = ["base_seconds", "total_seconds"]


def csv_files(scores: Scores, findings: list[Finding]) -> dict[str, bytes]:
    values, summary = scores.values, scores.summary
    frames = {
        "scores.csv": values[~values["metric"].isin(_TIME_PARTS)],
        "summary.csv": summary[~summary["metric"].isin(_TIME_PARTS)],
    }
    if len(scores.curves):
        frames["curves.csv"] = scores.curves
    if (values["metric"] == "base_seconds").any():
        times = values[values["metric"].isin(["seconds", "base_seconds"])]
        wide = times.pivot(index=[*CELL[:3], "repeat", "fold"], columns="metric", values="value")
        frames["timings.csv"] = wide.reset_index()
    tests = [
        row for f in findings if f.comparison for row in f.comparison.csv_rows(f.learner, f.metric)
    ]
    return {name: _csv(frame) for name, frame in frames.items()} | {"tests.csv": tests_csv(tests)}


def tests_csv(rows: Iterable[tuple[Any, ...]]) -> bytes:
    return _csv(pd.DataFrame(rows, columns=TESTS_HEADER))


def _csv(frame: pd.DataFrame) -> bytes:
    """Return CSV in which a spreadsheet will run no name as a formula."""
    guarded = {
        column: frame[column].map({name: guard(name) for name in frame[column].unique()})
        for column in frame.columns.intersection(CELL)
    }
    return frame.assign(**guarded).to_csv(index=False, lineterminator="\n").encode()
