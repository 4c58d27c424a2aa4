"""Reading and testing anyone's datasets-by-methods table."""

import re
from pathlib import Path

import pandas as pd

from alcs_cdtm.data.formats.file import Reading
from alcs_cdtm.data.numerals import is_number
from alcs_cdtm.data.reader import read_table
from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.reporting.comparison import Comparison
from alcs_cdtm.reporting.csv_files import tests_csv
from alcs_cdtm.reporting.documents import documents
from alcs_cdtm.reporting.figures.critical_difference import rank_diagram
from alcs_cdtm.reporting.grid import Grid, file_stem
from alcs_cdtm.reporting.output_folder import OutputFolder
from alcs_cdtm.reporting.tables import tests_grid
from alcs_cdtm.stats import WilcoxonMethod

# Papers often end a table with these, and ranking them as datasets would bias every test.
_SUMMARY_ROW = re.compile(r"(\W|_|mean|average|avg|total|median|overall|ranks?|ranking)+", re.I)


def compare_table(
    path: Path,
    *,
    control: str | None = None,
    lower_is_better: bool = False,
    wilcoxon: WilcoxonMethod = "auto",
    out: Path | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
) -> tuple[Grid, Path]:
    """Rank and test a table's methods. Return the tests, and the CSV file that holds them."""
    table = read_scores(path, encoding, sheet)
    control = control or table.columns[-1]
    if control not in table:
        by_folded = {method.casefold(): method for method in table}
        if control.casefold() not in by_folded:
            raise InputError(f"{path} has no method '{control}'. {suggestion(control, table)}")
        control = by_folded[control.casefold()]
    comparison = Comparison(table, control, higher_is_better=not lower_is_better, wilcoxon=wilcoxon)
    title = "Lower is better" if lower_is_better else "Higher is better"
    grid = tests_grid(comparison, "score", title)
    files = documents([grid], [rank_diagram(comparison, "score", title, footnote="")], [])
    folder = OutputFolder(out or Path("results") / file_stem("compare", path.stem), [path])
    folder.write(files | {"tests.csv": tests_csv(comparison.csv_rows("", "score"))})
    return grid, folder.path / "tests.csv"


def read_scores(path: Path, encoding: str, sheet: str | None) -> pd.DataFrame:
    """Return the scores by dataset name. A gap or a repeated name is refused, never guessed at."""
    table = read_table(path, Reading(encoding=encoding, sheet=sheet))
    first, *methods = table
    names = pd.Series(table[first].tolist())
    if len(methods) < 2 or len(names) < 2:
        raise InputError(
            f"{path} needs a header, two or more datasets (one to a row, its name first) and two "
            "or more methods (one to a column)."
        )
    if all(re.fullmatch(r"column\d+", method) for method in methods):
        raise InputError(f"{path} has no header. Begin it with: dataset, then the methods' names.")
    if all(map(is_number, names)) and not all(map(str.isdigit, names)):
        raise InputError(f"The first column of {path} holds scores. Put the datasets' names first.")
    for row, (name, is_repeat) in enumerate(
        zip(names, names.str.casefold().duplicated(), strict=True)
    ):
        where = table.locate(first, row)
        if not name:
            raise InputError(f"{where}: the dataset has no name.")
        if is_repeat:
            raise InputError(f"{where}: the dataset '{name}' is repeated. Give it one row.")
        if _SUMMARY_ROW.fullmatch(name):
            raise InputError(f"{where}: '{name}' looks like a summary, not a dataset. Remove it.")
    columns = {method: table.numbers(method, allow_infinite=True) for method in methods}
    scores = pd.DataFrame(columns, index=list(names))
    for row, column in zip(*scores.isna().to_numpy().nonzero(), strict=True):
        raise InputError(
            f"{table.locate(methods[column], row)}: '{names.iloc[row]}' has no score. Paired tests "
            "need every cell, so fill it in or remove the row."
        )
    return scores
