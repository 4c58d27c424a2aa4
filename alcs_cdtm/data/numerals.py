"""Numbers as people write them: with a decimal point or comma, grouped in thousands or not."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

# These mean "no value" only among numbers. As a label or a category, NA is just text.
_NO_VALUE = frozenset(["", "?", "-", "na", "n/a", "#n/a", "nan", "null", "none"])
_NOT_PLAIN = re.compile(r"[^0-9eE+\-.\n]")
_INFINITY = re.compile(r"[+-]?inf(?:inity)?", re.IGNORECASE)
_SPACES = " \u00a0\u202f'’"


def _numeral(decimal: str, group: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{group}{_SPACES}]\d{{3}})+|\d+)"
    return re.compile(rf"[-+−]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?")


_NUMERALS = {".": _numeral(".", ","), ",": _numeral(",", ".")}
_TO_PYTHON = {
    ".": str.maketrans("−", "-", "," + _SPACES),
    ",": str.maketrans("−,", "-.", "." + _SPACES),
}


def is_blank(cell: str) -> bool:
    """Return whether the cell, in a column of numbers, stands for a missing value."""
    return cell.casefold() in _NO_VALUE


def is_number(cell: str) -> bool:
    """Return whether the cell is a number under either decimal mark."""
    return any(pattern.fullmatch(cell) for pattern in (*_NUMERALS.values(), _INFINITY))


def proven_mark(cells: Sequence[str]) -> str | None:
    """Return the decimal mark under which more of the cells are numbers; None if it is a tie."""
    point, comma = (sum(bool(_NUMERALS[mark].fullmatch(cell)) for cell in cells) for mark in ".,")
    return None if point == comma else "." if point > comma else ","


def parse_plain(cells: Sequence[str]) -> np.ndarray | None:
    """Convert the usual column, all digits and decimal points, in one go; else return None."""
    if not _NOT_PLAIN.search("\n".join(cells)):
        with suppress(ValueError):
            return np.array([cell or "nan" for cell in cells], dtype=float)
    return None


def parse(cell: str, mark: str) -> float:
    """Return the cell's value under the decimal `mark`; NaN if it is no number."""
    if _NUMERALS[mark].fullmatch(cell):
        return float(cell.translate(_TO_PYTHON[mark]))
    return float(cell) if cell.isascii() and _INFINITY.fullmatch(cell) else np.nan
