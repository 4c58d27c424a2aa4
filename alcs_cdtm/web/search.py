"""Searching a pool's cells, in any letter case and with or without accents."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from alcs_cdtm.io.table import Table

# How well a cell fits a word, from not at all to being the word.
NO_FIT, _WITHIN_A_WORD, _STARTS_A_WORD, _WHOLE_VALUE = range(4)
_PART_OF_NUMBER = re.compile(r"[-.\d]+")
_TERM = re.compile(r'(?:(?:"([^"]+)"|([^\s":]+)):)?(?:"([^"]+)"|([^\s"]+))')
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]")  # also Hebrew and Arabic vowels
_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i"})


class Term(NamedTuple):
    """A word or a phrase without accents, and the column that must hold it, if one is named."""

    word: str
    column: str | None = None


def plain(text: str) -> str:
    """Return the text in lower case and without accents."""
    if text.isascii():
        return text.lower()
    letters = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", letters.translate(_STROKED))


def fit_of_text(word: str, text: str) -> int:
    """Return how well one text fits a term's word."""
    text = plain(text)
    if word not in text:
        return NO_FIT
    if word == text:
        return _WHOLE_VALUE
    return _STARTS_A_WORD if re.search(rf"(^|[\W_]){re.escape(word)}", text) else _WITHIN_A_WORD


class PoolSearch:
    """Searches the `columns` of a pool. Each distinct cell is looked at once."""

    def __init__(self, pool: Table, columns: Sequence[str]) -> None:
        @cache
        def plain_cells(name: str) -> Any:
            texts = pool[name].distinct.texts
            if pc.all(pc.string_is_ascii(texts)).as_py():
                return pc.ascii_lower(texts)
            return pa.array(map(plain, texts.to_pylist()), pa.large_string())

        self._pool, self._columns, self._plain_cells = pool, columns, plain_cells

    def terms(self, typed: str) -> list[Term]:
        """Split at spaces, but keep a "phrase in quotes" whole. COLUMN:WORD names a column."""
        by_plain_name = {plain(name): name for name in self._columns}
        terms = []
        for quoted_name, bare_name, phrase, word in _TERM.findall(typed):
            name, text = quoted_name or bare_name, phrase or word
            column = name if name in self._columns else by_plain_name.get(plain(name))
            if name and column:
                terms.append(Term(plain(text), column))
            else:  # a colon may also belong to a time or an address
                terms.append(Term(plain(f"{name}:{text}" if name else text)))
        return terms

    def fit(self, term: Term) -> np.ndarray:
        """Return how well each row's best cell fits the term."""
        best = np.full(len(self._pool), NO_FIT)
        for name in [term.column] if term.column else self._columns:
            np.maximum(best, self._fit_in(name, term.word), out=best)
        return best

    def _fit_in(self, name: str, word: str) -> np.ndarray | int:
        column = self._pool[name]
        if column.holds_only_numbers:
            if not _PART_OF_NUMBER.fullmatch(word) and not column.is_text:
                return NO_FIT
            # A number must start so: nearly every row has 12 somewhere among its decimals.
            cells = pc.fill_null(pc.cast(column.cells, pa.string()), "")
            starts = np.asarray(pc.starts_with(cells, word, ignore_case=True))
            is_whole = np.asarray(pc.equal(cells, word))
            return np.select([is_whole, starts], [_WHOLE_VALUE, _STARTS_A_WORD], NO_FIT)
        cells = self._plain_cells(name)
        is_whole = np.asarray(pc.equal(cells, word))
        starts = np.asarray(pc.match_substring_regex(cells, rf"(^|[^\pL\pN]){_literal(word)}"))
        holds = np.asarray(pc.match_substring(cells, word))
        if is_whole.any():  # then Male is meant, and not the end of Female
            holds = starts
        fits = np.select([is_whole, starts, holds], [_WHOLE_VALUE, _STARTS_A_WORD, _WITHIN_A_WORD])
        return fits[column.distinct.codes_by_row]


def _literal(word: str) -> str:
    """Escape a word for Arrow's regular expressions, which refuse some of Python's escapes."""
    return "".join(rf"\x{{{ord(character):x}}}" for character in word)
