"""Deciding what each column of a user's table is: a number, a category, free text or no feature."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from typing import Final

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.column import Column
from alcs_cdtm.io.dates import are_dates
from alcs_cdtm.io.numerals import (
    Mark,
    Texts,
    are_blank,
    are_numbers_under_either_mark,
    is_blank,
    matches,
)
from alcs_cdtm.io.picture_files import PICTURE_SUFFIXES
from alcs_cdtm.io.table import Table

NUMBER, CATEGORY, DATE = "number", "category", "dates"
TEXT: Final = "text"
IMAGE: Final = "image"
VECTORS: Final = "embeddings"
EMBEDDED = (TEXT, IMAGE, VECTORS)
# Columns of these kinds are left out. Messages give the kind as the reason.
ID, VARIED, EMPTY, CONSTANT = "id-like", "free text", "empty", "constant"

_INDEX_NAME = re.compile(r"row|index|row\.?names|unnamed: 0[.\d]*|__index_level_\d+__", re.I)
_ID_NAME = re.compile(r"(?i:(.*[\W_])?(id|uuid)|id[\W_].*)|.*[a-z](Id|ID)")
# Such a name marks an id only above whole numbers that never repeat.
_SERIAL_NAME = re.compile(r"(.*[\W_])?(no|nr|number|key|code|ref|serial)\.?|.*#", re.IGNORECASE)
_WITH_UNIT = r"[-+]?(?P<currency>[$€£¥] ?)?[-+]?\d[\d.,]*(?P<unit> ?[^\d\s]{1,8})?"
_IN_BRACKETS = r"^([$€£¥]?) ?\((.+)\)$"  # how accounts write negative amounts
_CODE = r"[\pL\d][\pL\d ./_#-]*"
# A capital, or letters before the digits; but not 1O5, l05, 1-5 or "about 12", which are slips.
_LETTERED = r".*[^\P{Lu}OI].*|[^\P{Ll}ol]+[-_]?\d+"
_FEWEST_CODES = 3
# A column named like an id is a category if it has few values, each on this many rows.
_ROWS_PER_GROUP = 4
_MOST_GROUPS = 1000
_FEWEST_ROWS_OF_IDS = 5
_JUDGED_PATHS = 50

# For a regular expression's brackets: the scripts that put no spaces between words.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_WORD = rf"(?:^|\s)\pP*[^\PL{UNSPACED}][\pL\pM'’-]*"
_PLAIN_WORD = rf"(?:^|\s)(?:\p{{Ll}}|[^\P{{Lo}}{UNSPACED}])"  # unlike a name, it has no capital
_UNSPACED_CHARACTERS_A_WORD = 2.5
_JUDGED_TEXTS, _JUDGED_CHARACTERS = 1000, 500
_MOST_LEVELS = 20
# The mean number of words in a sentence, and in a phrase such as "screen is broken".
_SENTENCE_WORDS, _PHRASE_WORDS = 5, 2.5


def column_kind(table: Table, name: str) -> str:
    """Judge a column by its name and all its cells."""
    column = table[name]
    if _is_empty(column):
        return EMPTY
    if column.holds:
        return ID if is_named_like_an_id(name) else column.holds
    if column.field_of and table[column.field_of].pictures:
        return ID
    if column.is_category:
        return CATEGORY if len(column.distinct.texts) > 1 else CONSTANT
    if _INDEX_NAME.fullmatch(name) or _is_nameless_index(table, name):
        return ID
    if is_named_like_an_id(name):
        n_values = len(column.distinct.texts)
        is_grouping = 1 < n_values <= min(len(column) / _ROWS_PER_GROUP, _MOST_GROUPS)
        return CATEGORY if is_grouping else ID
    if not column.is_text and _are_measurements(np.asarray(column.cells[:100], dtype=float)):
        return NUMBER
    if column.holds_only_numbers and _has_a_number(column):
        return _text_kind(column) if _is_padded_codes(column) else _number_kind(table, name)
    texts, _, counts = column.distinct
    is_filled = ~are_blank(texts)
    texts, counts = texts.filter(is_filled), counts[is_filled]
    if _are_picture_names(texts):
        return _text_kind(column)
    if 2 * counts[are_dates(texts)].sum() > counts.sum():
        return DATE
    if _are_mixed_codes(texts):
        return CATEGORY if _text_kind(column) == CATEGORY else ID
    return _number_kind(table, name) if _meant_as_numbers(texts, counts) else _text_kind(column)


def declared_kinds(table: Table, **columns: Iterable[str] | str) -> dict[str, str]:
    """Return the kind of each column that is named under one: `text=["title", "abstract"]`."""
    declared: dict[str, str] = {}
    for kind, names in columns.items():
        for name in map(table.resolve_name, [names] if isinstance(names, str) else names):
            if declared.setdefault(name, kind) != kind:
                raise InputError(f"'{name}' is named both as {declared[name]} and as {kind}.")
    return declared


def names_pictures(table: Table, name: str) -> bool:
    """Return whether the cells are the paths of picture files, and most of those exist."""
    column = table[name]
    if not column.is_text or column.holds:
        return False
    first = column.cells.filter(pc.not_equal(column.cells, ""))[:_JUDGED_PATHS]
    if not _are_picture_names(first):
        return False
    return 2 * sum(os.access(table.path_of(cell), os.R_OK) for cell in first.to_pylist()) > len(
        first
    )


def _are_picture_names(texts: Texts) -> bool:
    suffixes = "|".join(map(re.escape, PICTURE_SUFFIXES))
    return bool(2 * matches(texts, f"(?i:.*(?:{suffixes}))").sum() > len(texts))


def is_named_like_an_id(name: str) -> bool:
    return bool(_ID_NAME.fullmatch(name) or _INDEX_NAME.fullmatch(name))


def is_numbered_index(column: Column) -> bool:
    """Return whether pandas saved it as the index, and it holds a whole number for each row."""
    is_whole = pa.types.is_integer(column.cells.type)
    return column.is_index and is_whole and len(column.distinct.texts) == len(column)


def is_id(table: Table, name: str) -> bool:
    try:
        return column_kind(table, name) == ID
    except InputError:
        return False


def find_id(table: Table, candidates: Iterable[str]) -> str | None:
    """Return the candidate that tells all rows apart; one named like an id is preferred."""
    unique = [name for name in candidates if len(table[name].distinct.texts) == len(table)]
    return min(unique, key=lambda name: not is_named_like_an_id(name), default=None)


def _is_empty(column: Column) -> bool:
    if column[0]:
        return False
    if column.is_text:
        return column.distinct.texts.to_pylist() == [""]
    return not _has_a_number(column)


def _are_measurements(values: np.ndarray) -> bool:
    """Return whether two different fractions occur, which rules out a constant and an id."""
    return len(np.unique(values[np.isfinite(values) & (values != np.round(values))])) > 1


def _has_a_number(column: Column) -> bool:
    plain = column.plain_numbers()
    return plain is None or not np.isnan(plain).all()


def _is_nameless_index(table: Table, name: str) -> bool:
    """A sample or a join of tables leaves pandas' index in any order, and with repeats."""
    column = table[name]
    is_first = name == next(iter(table))
    return is_first and column.is_nameless and all(matches(column.distinct.texts, r"\d+"))


def feature_numbers(table: Table, name: str, learned_mark: Mark | None = None) -> np.ndarray:
    """Return `Table.numbers`, whose refusal then says how to use the column in another way."""
    try:
        return table.numbers(name, learned_mark=learned_mark)
    except InputError as error:
        advice = "name it with `categorical` or `ignore`"
        if table.is_in_memory:
            advice = "drop it or categorise it"
        raise InputError(f"{error} If it is no column of numbers, {advice}.") from None


def _number_kind(table: Table, name: str) -> str:
    values = feature_numbers(table, name)
    if np.fmin.reduce(values) == np.fmax.reduce(values):
        return CONSTANT
    return ID if _are_serial_numbers(name, values) else NUMBER


def _text_kind(column: Column) -> str:
    n_distinct = len(column.distinct.texts)
    if n_distinct == len(column) >= _FEWEST_ROWS_OF_IDS:
        return ID
    n_filled = column.distinct.counts[~matches(column.distinct.texts, "")].sum()
    if n_distinct > max(20, n_filled / 2):
        return VARIED
    return CATEGORY if n_distinct > 1 else CONSTANT


def _meant_as_numbers(texts: Texts, counts: np.ndarray) -> bool:
    """Return whether half are numbers, or many different ones carry one unit, as in 12 kg."""
    texts = pc.replace_substring_regex(texts, _IN_BRACKETS, r"\1\2")
    is_bare = are_numbers_under_either_mark(texts)
    if 2 * counts[is_bare].sum() >= counts.sum() > 0:
        return True
    # Codes such as 1, 2, red, green, blue are categories; 1.5, 2.7, 3.1, ..., unknown are not.
    n_words = np.count_nonzero(~is_bare)
    if is_bare.sum() >= (3 if n_words == 1 else max(10, 3 * n_words + 1)):
        return True
    most = _commonest_unit(texts)
    return 2 * most > len(texts) and most > min(10, counts.sum() / 2)


def _commonest_unit(texts: Texts) -> int:
    """Count the texts that are a number with the most frequent currency and unit."""
    measured = texts.filter(matches(texts, _WITH_UNIT))
    units = pc.replace_substring_regex(measured, r"[-+\d.,]", "")
    return max(Counter(units.to_pylist()).values(), default=0)


def _are_mixed_codes(texts: Texts) -> bool:
    """Return whether these are codes, of which some are all digits: 10918, QX 10007."""
    is_digits = matches(texts, r"\d+")
    others = texts.filter(~is_digits)
    if not is_digits.any() or are_numbers_under_either_mark(others).any():
        return False
    is_code = matches(others, _CODE) & matches(others, r".*\d.*") & matches(others, _LETTERED)
    # 12 kg is a measurement, but 12A, 7B and 40F are seats.
    is_code &= ~matches(others, _WITH_UNIT) | (2 * _commonest_unit(others) <= len(others))
    return is_code.sum() >= _FEWEST_CODES


def _is_padded_codes(column: Column) -> bool:
    """Return whether these are digits padded to one width, as in 00123 and 90210."""
    if not column.is_text or not (column[0].isdigit() or is_blank(column[0])) or column.proven_mark:
        return False
    texts = column.distinct.texts
    texts = texts.filter(~are_blank(texts))
    widths = pc.unique(pc.utf8_length(texts)).to_pylist()
    is_one_width = len(widths) == 1 and widths[0] > 2
    return bool(is_one_width and matches(texts, r"\d+").all() and matches(texts, "0.*").any())


def _are_serial_numbers(name: str, values: np.ndarray) -> bool:
    """Return whether these are distinct whole numbers, named or packed as no measurements are."""
    n = len(values)
    if n < _FEWEST_ROWS_OF_IDS or not np.array_equal(values, np.round(values)):
        return False
    is_packed = np.ptp(values) < (2 * n if n >= 20 else n)
    return bool(is_packed or _SERIAL_NAME.fullmatch(name)) and len(np.unique(values)) == n


def is_prose(column: Column) -> bool:
    """Return whether the cells are sentences of many kinds, or phrases that seldom repeat."""
    if not column.is_text:
        return False
    texts, _, counts = column.distinct
    is_filled = np.asarray(pc.not_equal(texts, ""))
    texts = texts.filter(is_filled)
    n_filled = counts[is_filled].sum()
    seldom_repeat = 2 * len(texts) > n_filled
    if len(texts) < 2 or not (seldom_repeat or len(texts) > _MOST_LEVELS):
        return False
    sample = texts[:: 1 + len(texts) // _JUDGED_TEXTS]
    sample = pc.utf8_slice_codeunits(sample, 0, _JUDGED_CHARACTERS)
    unspaced_words = _mean_count(sample, f"[{UNSPACED}]") / _UNSPACED_CHARACTERS_A_WORD
    words = _mean_count(sample, _WORD) + unspaced_words
    plain_words = _mean_count(sample, _PLAIN_WORD) + unspaced_words
    are_phrases = words >= _PHRASE_WORDS and 3 * plain_words >= words
    return bool(words >= _SENTENCE_WORDS or (are_phrases and seldom_repeat))


def _mean_count(texts: Texts, pattern: str) -> float:
    return float(np.mean(pc.count_substring_regex(texts, pattern)))
