"""A finished run, for a program or a notebook."""

from pathlib import Path

import pandas as pd

from alcs_cdtm.reporting.csv_files import tests_frame
from alcs_cdtm.reporting.html_page import html_fragment
from alcs_cdtm.reporting.outputs import Report


class Study:
    """The results of `alcs_cdtm.experiments.run`.

    Attributes
    ----------
    scores, summary, tests, curves, details : DataFrame
        What the CSV files of these names hold. A blank name is "".
    failures : dict
        The cells that failed, by reason.
    folder : Path
        Where the tables, figures and report were written.
    """

    def __init__(self, report: Report) -> None:
        self._report, scores = report, report.results.scores
        self.scores: pd.DataFrame = scores.without_time_parts(scores.values)
        self.summary: pd.DataFrame = scores.without_time_parts(scores.summary)
        self.tests: pd.DataFrame = tests_frame(report.results.findings)
        self.curves: pd.DataFrame = scores.curves
        self.details: pd.DataFrame = scores.details
        self.failures: dict[str, list[str]] = report.failures
        self.folder: Path = report.page.parent

    def __repr__(self) -> str:
        return self._report.as_text()

    def _repr_html_(self) -> str:
        report = self._report
        return html_fragment(title=report.title, grids=report.grids, notes=report.notes)
