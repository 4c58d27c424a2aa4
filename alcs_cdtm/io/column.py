"""One column of a table: its cells as the file gave them, and what they say as a whole."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from alcs_cdtm.io import containers, numerals
from alcs_cdtm.io.containers import LISTS, PICTURES, StoredDecimal, container_kind, unpacked
from alcs_cdtm.io.numerals import Mark, Texts
from alcs_cdtm.io.picture_files import StoredPictures

_EXACT_WHOLE_NUMBERS = 2**63
_FIRST_ROWS = 1000
_CELLS_IN_PYTHON = 20  # for so few, Arrow takes longer to compile a pattern than Python to match it
_MOST_FIELDS = 100  # structs with more keys are mappings, such as counts of words

PADDING = " \t\r\n\0\u00a0\u202f\u3000\u200b\ufeff"
# Python's strings take ten times the room of Arrow's, so only this many are held at once.
_BATCH_CELLS = 500_000


class DistinctCells(NamedTuple):
    """A column's distinct `texts`, each row's position among them, and the count of each text."""

    texts: Texts
    codes_by_row: np.ndarray
    counts: np.ndarray


@dataclass(frozen=True, eq=False)
class Column:
    """Arrow cells: stripped text with "" for a blank, or numbers with null or NaN for one.

    Attributes
    ----------
    stores_numbers : the file holds numbers and not their text, so the decimal mark is a point.
    is_category : the source declares it a category.
    levels : the values that a KEEL or ARFF header lists for it.
    is_nameless : its cell in the header is empty, as above the index that pandas writes.
    is_mended : a workbook's merged cells were filled in, or its escapes undone.
    is_index : a Parquet file records it as pandas' index.
    containers : each row's value as it was given, if any is a list, a struct or bytes.
    holds : the kind of container, if they cannot be unpacked. The cells then only show them.
    odd_rows : those that are blank because they hold a container among plain values.
    pictures : the files of the pictures that the cells name, if the table itself holds them.
    field_of : the column of structs that this is a field of.
    """

    cells: Any
    stores_numbers: bool = False
    is_category: bool = False
    levels: tuple[str, ...] | None = None
    is_nameless: bool = False
    is_mended: bool = False
    is_index: bool = False
    containers: Sequence[Any] = ()
    holds: str | None = None
    odd_rows: tuple[int, ...] = ()
    pictures: StoredPictures | None = None
    field_of: str | None = None

    @classmethod
    def of(cls, values: Any) -> "Column":
        """Take a pandas Series of any dtype."""
        types = pd.api.types
        is_category = isinstance(values.dtype, pd.CategoricalDtype) or types.is_bool_dtype(values)
        if isinstance(values.dtype, np.dtype) and not values.dtype.isnative:
            values = values.astype(values.dtype.newbyteorder("="))
        if types.is_timedelta64_dtype(values):
            values = values.dt.total_seconds()
        if types.is_integer_dtype(values) and not isinstance(values.dtype, pd.SparseDtype):
            return cls(pa.chunked_array([pa.array(values)]), stores_numbers=True)
        if types.is_any_real_numeric_dtype(values) and not is_category:
            floats = values.to_numpy(dtype=float, na_value=np.nan)
            return cls(pa.chunked_array([floats]), stores_numbers=True)
        if types.is_complex_dtype(values):
            values = values.map("{0.real:g}{0.imag:+g}j".format)
        cells = values.astype(object)
        cells = cells.where(cells.notna(), "").tolist()
        if containers.has_containers(cells):
            return replace(cls.of_containers(cells), is_category=is_category)
        return cls(_texts(cells), is_category=is_category)

    @classmethod
    def of_value(cls, value: Any) -> "Column":
        """Return what `of` would for a Series of one value, but several times as fast."""
        if type(value) is str:
            return cls(pa.chunked_array([[_as_text(value)]], pa.string()))
        if type(value) is float or (type(value) is int and abs(value) < _EXACT_WHOLE_NUMBERS):
            return cls(pa.chunked_array([np.array([value])]), stores_numbers=True)
        return cls.of(pd.Series([value]))

    @classmethod
    def of_containers(cls, given: Sequence[Any]) -> "Column":
        """Take Python's values, of which any may be a list, a struct, bytes or a picture."""
        values = list(map(unpacked, given))
        kinds = list(map(container_kind, values))
        texts = list(map(containers.shown, values))
        # A list of one among longer lists is still a list.
        counts = Counter(
            kind or (LISTS if containers.is_list(whole) else None)
            for kind, whole, text in zip(kinds, given, texts, strict=True)
            if text
        )
        holds = counts.most_common(1)[0][0] if any(kinds) and counts else None
        if PICTURES in kinds and holds != LISTS:
            named = zip(texts, values, strict=True)
            files = StoredPictures({name: v for name, v in named if isinstance(v, bytes)})
            return cls(_texts(texts), containers=given, holds=PICTURES, pictures=files)
        odd_rows = () if holds else tuple(row for row, kind in enumerate(kinds) if kind)
        for row in odd_rows:
            texts[row] = ""
        has_decimals = not holds and any(isinstance(v, float | StoredDecimal) for v in values)
        return cls(_texts(texts), has_decimals, containers=given, holds=holds, odd_rows=odd_rows)

    def fields(self) -> dict[str, "Column"]:
        """Return a column for each key of the structs, or the paths that come with pictures."""
        if self.holds == PICTURES:
            paths = [v.get("path") if isinstance(v, Mapping) else None for v in self.containers]
            return {"path": Column.of_containers(paths)} if any(paths) else {}
        if self.holds != containers.STRUCTS:
            return {}
        structs = [v if isinstance(v, Mapping) else {} for v in map(unpacked, self.containers)]
        keys = dict.fromkeys(key for struct in structs for key in struct)
        if len(keys) > _MOST_FIELDS:
            return {}
        return {_as_text(k): Column.of_containers([s.get(k) for s in structs]) for k in keys}

    def with_containers_as_text(self) -> "Column":
        if not self.containers:
            return self
        cells = ("" if value is None else value for value in self.containers)
        return Column(_texts(cells), is_category=self.is_category)

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, row: int) -> str:
        return _cell_text(self.cells[row].as_py())

    @property
    def is_text(self) -> bool:
        return bool(pa.types.is_string(self.cells.type))

    @property
    def width(self) -> int:
        """The characters in the longest cell; of numbers, among the first."""
        if self.is_text:
            return int(pc.max(pc.utf8_length(self.cells)).as_py())
        return max(len(_cell_text(cell)) for cell in self.cells[:_FIRST_ROWS].to_pylist())

    def tolist(self) -> list[str]:
        texts = self.distinct.texts.to_pylist()
        return [texts[place] for place in self.distinct.codes_by_row.tolist()]

    @cached_property
    def distinct(self) -> DistinctCells:
        cells = self.cells.combine_chunks()
        if len(cells) == 1 and self.is_text:
            return DistinctCells(cells, np.zeros(1, np.int32), np.ones(1, int))
        if pa.types.is_floating(cells.type):
            cells = pa.array(np.asarray(cells) + 0.0, from_pandas=True)  # one blank, and one zero
        encoded = pc.dictionary_encode(cells, null_encoding="encode")
        texts = encoded.dictionary
        codes_by_row = np.asarray(encoded.indices)
        if not self.is_text:
            texts = pa.array(map(_cell_text, texts.to_pylist()), pa.string())
        return DistinctCells(texts, codes_by_row, np.bincount(codes_by_row, minlength=len(texts)))

    def plain_numbers(self) -> np.ndarray | None:
        """Return the values if all cells are bare numbers with a decimal point, or blanks."""
        return self._plain_numbers if self.is_text else np.asarray(self.cells, dtype=float)

    @cached_property
    def _plain_numbers(self) -> np.ndarray | None:
        return numerals.parse_plain(self.cells)

    @cached_property
    def readable(self) -> dict[Mark, np.ndarray]:
        """Which of the `distinct` cells are numbers under each decimal mark."""
        marks: tuple[Mark, ...] = (".", ",")
        return {mark: numerals.are_numbers(self.distinct.texts, mark) for mark in marks}

    @cached_property
    def proven_mark(self) -> Mark | None:
        """The decimal mark under which more of the cells are numbers; None if it is a tie."""
        if not self.is_text:
            return "." if pa.types.is_floating(self.cells.type) else None
        if self.stores_numbers:
            return "."
        if self._plain_numbers is not None:
            first = self.cells[:_CELLS_IN_PYTHON].to_pylist()
            if any("." in cell and np.isnan(numerals.parse(cell, ",")) for cell in first):
                return "."
            for texts in (self.cells[:_FIRST_ROWS], self.cells):
                pointed = texts.filter(pc.match_substring(texts, "."))
                if not numerals.are_numbers(pointed, ",").all():
                    return "."
            return None
        point, comma = (int(readable.sum()) for readable in self.readable.values())
        if point == comma:
            return None
        return "." if point > comma else ","

    @property
    def holds_only_numbers(self) -> bool:
        if not self.is_text or self._plain_numbers is not None:
            return True
        first = self.cells[:_CELLS_IN_PYTHON].to_pylist()
        if not all(numerals.is_number(cell) or numerals.is_blank(cell) for cell in first):
            return False
        blank = numerals.are_blank(self.distinct.texts)
        return bool((self.readable["."] | self.readable[","] | blank).all())


def _texts(cells: Iterable[object]) -> Texts:
    return pa.chunked_array([pa.array(map(_as_text, cells), pa.string())])


def _as_text(cell: object) -> str:
    return str(cell).strip().encode(errors="replace").decode()  # Arrow refuses a lone surrogate


def _cell_text(cell: str | float | None) -> str:
    if cell is None or cell != cell:  # only NaN differs from itself
        return ""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < _EXACT_WHOLE_NUMBERS:
        return str(int(cell))
    return str(cell)


def text_columns(rows: Iterable[Sequence[str]], width: int) -> list[Any]:
    """Turn rows of `width` cells into Arrow columns of stripped text."""
    rows = iter(rows)
    chunks: list[list[Any]] = [[] for _ in range(width)]
    while batch := list(islice(rows, 1 + _BATCH_CELLS // width)):
        for column, cells in zip(chunks, zip(*batch, strict=True), strict=True):
            column.append(pa.array(cells, pa.string()))
    return [stripped(pa.chunked_array(column, pa.string())) for column in chunks]


def stripped(texts: Texts) -> Texts:
    return pc.utf8_trim(texts, PADDING)
