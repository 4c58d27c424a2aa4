"""Reading anyone's datasets-by-methods table."""

import re
from pathlib import Path

import pandas as pd

from alcs_cdtm.data.numerals import is_number
from alcs_cdtm.data.table import read_table
from alcs_cdtm.errors import InputError

# Papers often end a table with these, and ranking them as datasets would bias every test.
_SUMMARY_ROW = re.compile(r"(\W|_|mean|average|avg|total|median|overall|ranks?|ranking)+", re.I)


def read_scores(path: Path, encoding: str, sheet: str | None) -> pd.DataFrame:
    """Return the scores by dataset name. A gap or a repeated name is refused, never guessed at."""
    table = read_table(path, encoding=encoding, sheet=sheet)
    first, *methods = table.frame
    names = table.frame[first].astype(str)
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
