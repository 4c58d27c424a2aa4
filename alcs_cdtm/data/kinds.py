"""Deciding what each column of a user's table is: a number, a category, or no feature at all."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd

from alcs_cdtm.data.numerals import is_blank, is_number
from alcs_cdtm.data.table import Table
from alcs_cdtm.errors import InputError

NUMBER, CATEGORY = "number", "category"
# The other kinds are left out, and read as the reason why.
ID, TEXT, DATE, EMPTY, CONSTANT = "id-like", "free text", "dates", "empty", "constant"

_ID_NAME = re.compile(r"(?i:(.*[\W_])?(id|uuid)|id[\W_].*|row|index|unnamed: 0)|.*[a-z](Id|ID)")
# Such a name marks an id only above whole numbers that never repeat.
_SERIAL_NAME = re.compile(r"(.*[\W_])?(no|nr|number|key|code|ref|serial)\.?|.*#", re.IGNORECASE)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"""(?:\d{{4}}([-/.])\d\d?\1\d\d? | \d\d?([-/.])\d\d?\2(?:\d\d){{1,2}}
        | \d\d?[ -]{_MONTH}[ -]\d{{2,4}} | {_MONTH}\ \d\d?,?\ \d{{4}}) (?:[ T]\d\d?:.*)?""",
    re.IGNORECASE | re.VERBOSE,
)
_WITH_UNIT = re.compile(r"[-+]?([$€£¥] ?)?[-+]?\d[\d.,]*( ?[^\d\s]{1,8})?")
_IN_BRACKETS = re.compile(r"^([$€£¥]?) ?\((.+)\)$")  # how accounts write negative amounts
_SAMPLE_ROWS = 2000
# Above this, squares overflow in every distance and variance.
_LARGEST = 1e150


def column_kind(table: Table, column: str) -> str:
    """Judge a column by its name and its cells."""
    cells = table.frame[column]
    numeric = pd.api.types.is_numeric_dtype(cells)
    filled = cells.dropna() if numeric else cells[cells != ""]
    sample = [] if numeric else [cell for cell in _spread(filled) if not is_blank(cell)]
    if filled.empty:
        return EMPTY
    if column in table.levels:
        return CATEGORY if cells.nunique() > 1 else CONSTANT
    if _ID_NAME.fullmatch(column):
        return ID
    if 2 * sum(map(is_date, sample)) > len(sample):
        return DATE
    if numeric or (_meant_as_numbers(sample) and not _padded_codes(sample)):
        values = numbers(table, column)
        if len(np.unique(values[~np.isnan(values)])) < 2:
            return CONSTANT
        return ID if _numbers_the_rows(column, values) else NUMBER
    distinct = cells.nunique()
    if distinct == len(cells) >= 5:
        return ID
    if distinct > max(20, len(filled) / 2):
        return TEXT
    return CATEGORY if distinct > 1 else CONSTANT


def numbers(table: Table, column: str) -> np.ndarray:
    """Return a column's values, or refuse it with the ways around a stray word."""
    try:
        values = table.numbers(column)
    except InputError as error:
        in_file = table.lines is not None
        fix = "name it with --categorical or --ignore" if in_file else "drop it or categorise it"
        raise InputError(f"{error} If it is no column of numbers, {fix}.") from None
    if (huge := np.abs(values) > _LARGEST).any():
        where = table.locate(column, int(huge.argmax()))
        raise InputError(f"{where}: the number is too large to compute with. Correct the cell.")
    return values


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell))


def is_id(table: Table, column: str) -> bool:
    try:
        return column_kind(table, column) == ID
    except InputError:
        return False


def find_id(table: Table, candidates: Iterable[str]) -> str | None:
    """Return the candidate that tells all rows apart; one named like an id is preferred."""
    unique = [column for column in candidates if table.frame[column].is_unique]
    return min(unique, key=lambda column: not _ID_NAME.fullmatch(column), default=None)


def _spread(cells: pd.Series) -> list[str]:
    return cells.iloc[:: 1 + len(cells) // _SAMPLE_ROWS].tolist()


def _meant_as_numbers(sample: list[str]) -> bool:
    """Return whether half are numbers, or many different ones carry one unit, as in 12 kg."""
    sample = [_IN_BRACKETS.sub(r"\1\2", cell) for cell in sample]
    distinct = set(sample)
    bare = {cell for cell in distinct if is_number(cell)}
    if 2 * sum(cell in bare for cell in sample) >= len(sample) > 0:
        return True
    # Codes such as 1, 2, red, green, blue are categories; 1.5, 2.7, 3.1, ..., unknown are not.
    n_words = len(distinct - bare)
    if len(bare) >= (3 if n_words == 1 else max(10, 3 * n_words + 1)):
        return True
    units = Counter(match.groups() for cell in distinct if (match := _WITH_UNIT.fullmatch(cell)))
    most = max(units.values(), default=0)
    return 2 * most > len(distinct) and most > min(10, len(sample) / 2)


def _padded_codes(sample: list[str]) -> bool:
    """Return whether these are digits padded to one width, as in 00123 and 90210."""
    widths = {len(cell) if cell.isdigit() else 0 for cell in sample}
    return len(widths) == 1 and min(widths) > 2 and any(cell[0] == "0" for cell in sample)


def _numbers_the_rows(column: str, values: np.ndarray) -> bool:
    """Return whether these are distinct whole numbers, named or packed as no measurements are."""
    n = len(values)
    if n < 5 or not np.array_equal(values, np.round(values)) or len(np.unique(values)) < n:
        return False
    return bool(_SERIAL_NAME.fullmatch(column) or np.ptp(values) < (2 * n if n >= 20 else n))
