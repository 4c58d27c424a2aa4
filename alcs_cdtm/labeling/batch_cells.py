"""The pool's cells as a batch holds them."""

import math
import re
from decimal import Decimal

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.numerals import Mark, parse
from alcs_cdtm.io.table import Table
from alcs_cdtm.labeling.store.label_file import is_same_cell

_MOST_CHARACTERS = 16_000
_LONG_WHOLE_NUMBER = 10**15  # from here on, a spreadsheet shows zeros for the last digits
_CODE = re.compile(r"\+.*|-?0\d.*")  # such as +4930123 or 007, whose start a number would lose


def cut_to_fit(text: str) -> str:
    """Cut a text to what a spreadsheet's cell holds, where an emoji counts as two characters."""
    return text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]} [cut]"


def workbook_cells(pool: Table, name: str, texts: list[str]) -> list[str | Decimal]:
    """Turn some cells of a column into numbers, so that they sort, if that loses no digit."""
    mark = _decimal_mark(pool, name)
    if mark is None or any(map(_CODE.fullmatch, texts)):
        return list(texts)
    return [_exact_number(text, mark) for text in texts]


def is_cell_of(written: str, pool: Table, name: str, row: int) -> bool:
    """Return whether a filled batch's cell is the pool's, in either form that a batch gives it."""
    text = cut_to_fit(pool[name][row])
    if is_same_cell(written, text):
        return True
    [cell] = workbook_cells(pool, name, [text])
    return isinstance(cell, Decimal) and float(cell) in readings(written)


def readings(cell: str) -> list[float]:
    """Return the numbers that a cell may be, as a spreadsheet may have grouped its thousands."""
    return [parse(cell, "."), parse(cell, ",")]


def _decimal_mark(pool: Table, name: str) -> Mark | None:
    """Return None for a column that holds more than numbers, or whose mark is unclear."""
    try:
        return (pool.mark(name) or ".") if pool[name].holds_only_numbers else None
    except InputError:
        return None


def _exact_number(text: str, mark: Mark) -> str | Decimal:
    value = parse(text, mark)
    if not math.isfinite(value) or abs(value) >= _LONG_WHOLE_NUMBER:
        return text
    ungrouped = re.sub(rf"[^-\deE{mark}]", "", text.replace("−", "-"))
    number = Decimal(ungrouped.replace(mark, "."))
    return number if number == Decimal(repr(value)) else text
