"""Numbers as people write them: with a decimal point or comma, grouped in thousands or not.

Each question can be asked of one cell, or of a whole column of text at once.
"""

import re
import unicodedata
from contextlib import suppress
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

Mark = Literal[".", ","]
Texts = Any  # an Arrow array of strings, chunked or not

# These mean "no value" only among numbers. Among words, NA is just text.
NO_VALUE = ("", "?", "-", "na", "n/a", "#n/a", "nan", "null", "none")
_INFINITY = r"[+-]?(?i:inf|infinity)"
_SPACES = " \u00a0\u202f'’"
_GROUPING = {".": "," + _SPACES, ",": "." + _SPACES}


def _numeral(mark: str) -> str:
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{_GROUPING[mark]}]\d{{3}})+|\d+)"
    return rf"[-+−]?(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?|{_INFINITY}"


_NUMERALS = {mark: _numeral(mark) for mark in ".,"}
_ANY_NUMERAL = re.compile("|".join(_NUMERALS.values()))


def is_blank(cell: str) -> bool:
    """Return whether the cell, in a column of numbers, stands for a missing value."""
    return cell.casefold() in NO_VALUE


def is_number(cell: str) -> bool:
    """Return whether the cell is a number under either decimal mark."""
    return bool(_ANY_NUMERAL.fullmatch(cell))


def parse(cell: str, mark: Mark) -> float:
    """Return the cell's value under the decimal `mark`; NaN if it is no number."""
    if not re.fullmatch(_NUMERALS[mark], cell):
        return np.nan
    try:
        return float(cell.translate(str.maketrans(f"−{mark}", "-.", _GROUPING[mark])))
    except ValueError:  # a letter that only folds to one of "inf"
        return np.nan


def matches(texts: Texts, pattern: str) -> np.ndarray:
    """Mark the texts that match the whole of an RE2 pattern."""
    return as_mask(pc.match_substring_regex(texts, f"^(?:{pattern})$"))


def as_mask(booleans: Any) -> np.ndarray:
    return np.asarray(booleans, dtype=bool)


def are_blank(texts: Texts) -> np.ndarray:
    return as_mask(pc.is_in(pc.ascii_lower(texts), pa.array(NO_VALUE)))


def are_numbers(texts: Texts, mark: Mark) -> np.ndarray:
    return matches(_with_ascii_digits(texts), _NUMERALS[mark])


def are_numbers_under_either_mark(texts: Texts) -> np.ndarray:
    return are_numbers(texts, ".") | are_numbers(texts, ",")


def parse_all(texts: Texts, mark: Mark) -> np.ndarray:
    """Return `parse` of every text, whose signs may also be of full width, as in －１．５."""
    texts = _with_ascii_digits(texts)
    if not pc.all(pc.string_is_ascii(texts)).as_py():
        for wide, plain in zip("．，－＋", ".,-+", strict=True):
            texts = pc.replace_substring(texts, wide, plain)
    texts = pc.if_else(matches(texts, _NUMERALS[mark]), texts, "nan")
    texts = pc.replace_substring_regex(texts, f"[{_GROUPING[mark]}]", "")
    texts = pc.replace_substring(pc.replace_substring(texts, "−", "-"), mark, ".")
    return np.asarray(pc.cast(texts, pa.float64()))


def parse_plain(texts: Texts) -> np.ndarray | None:
    """Convert the usual column, of bare numbers and blanks, in one go; else return None."""
    with suppress(pa.ArrowInvalid):  # most columns have no blank
        first = pc.cast(texts[:100], pa.float64())  # fails cheaply
        return np.asarray(first if len(texts) <= 100 else pc.cast(texts, pa.float64()))
    try:
        pc.cast(pc.filter(texts[:100], ~are_blank(texts[:100])), pa.float64())
        return np.asarray(pc.cast(pc.if_else(are_blank(texts), "nan", texts), pa.float64()))
    except pa.ArrowInvalid:
        return None


def _with_ascii_digits(texts: Texts) -> Texts:
    """Write the digits of other scripts, such as １２, as Python's `float` reads them."""
    if pc.all(pc.string_is_ascii(texts)).as_py() or not matches(texts, r".*[^\P{Nd}0-9].*").any():
        return texts
    plain = (re.sub(r"\d", lambda d: str(unicodedata.digit(d[0])), t) for t in texts.to_pylist())
    return pa.array(plain, pa.string())
