"""A finished run, for a program or a notebook."""

from pathlib import Path

import pandas as pd

from alcs_cdtm.html import render
from alcs_cdtm.reporting.csv_files import tests_frame
from alcs_cdtm.reporting.run_report import WrittenRun


class Study:
    """The results of `alcs_cdtm.experiments.run`.

    Attributes
    ----------
    scores, summary, tests, curves, details, picks : DataFrame
        What the CSV files of these names hold. A blank name is "".
    failures : dict
        The cells that failed, by reason.
    folder : Path
        Where the tables, figures and report were written.
    """

    def __init__(self, written: WrittenRun) -> None:
        self._written = written
        scores = written.results.scores
        self.scores: pd.DataFrame = scores.without_time_parts(scores.values)
        self.summary: pd.DataFrame = scores.without_time_parts(scores.summary)
        self.tests: pd.DataFrame = tests_frame(written.results.score_tables)
        self.curves: pd.DataFrame = scores.curves
        self.details: pd.DataFrame = scores.details
        self.picks: pd.DataFrame = scores.picks
        self.failures: dict[str, list[str]] = written.run.failed_cells()
        self.folder: Path = written.folder

    def __repr__(self) -> str:
        return self._written.as_text()

    def _repr_html_(self) -> str:
        return render("alcs_cdtm.reporting", "notebook.html", run=self._written)
