"""The one reader of users' files: every format becomes a table of text cells."""

import gzip
import io
import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

import alcs_cdtm.data.numerals as numerals
from alcs_cdtm.data.formats.arff import read_arff
from alcs_cdtm.data.formats.cells import Cells
from alcs_cdtm.data.formats.delimited import split_rows
from alcs_cdtm.data.formats.keel import read_keel
from alcs_cdtm.data.formats.layout import find_table
from alcs_cdtm.data.formats.workbook import read_sheet
from alcs_cdtm.errors import InputError, suggestion

# Every cell is held as text, which takes about fifteen times the file's size.
MAX_FILE_BYTES = 500_000_000
_DECLARATION = re.compile(r"(?:\s|%[^\r\n]*+)*+@(?:relation|attribute)\s", re.IGNORECASE)
_SAMPLE_ROWS = 1000


class NoRows(InputError):
    """The file is empty, or holds only a header."""


@dataclass(frozen=True, eq=False)
class Table:
    """A file's cells as stripped text in `frame`, with what it takes to interpret and locate them.

    `lines` gives each row's line in the file. `levels`, `label` and `notes` are as in `Cells`.
    """

    source: str
    frame: pd.DataFrame
    lines: Sequence[int] | None = None
    levels: dict[str, tuple[str, ...]] = field(default_factory=dict)
    label: str | None = None
    notes: tuple[str, ...] = ()

    def find(self, name: str) -> str | None:
        """Return the column of that name, or else the only one that differs in letter case."""
        if name in self.frame:
            return name
        folded = unicodedata.normalize("NFC", name).strip().casefold()
        matches = [column for column in self.frame if column.casefold() == folded]
        return matches[0] if len(matches) == 1 else None

    def column(self, name: str) -> str:
        """Like `find`, for a column that must exist."""
        if (column := self.find(name)) is None:
            raise InputError(
                f"{self.source} has no column '{name}'. {suggestion(name, self.frame)}"
            )
        return column

    def locate(self, column: str, row: int) -> str:
        place = f"row {row}" if self.lines is None else f"line {self.lines[row]}"
        return f"{self.source}, {place}, column '{column}'"

    def numbers(self, column: str, *, allow_infinite: bool = False) -> np.ndarray:
        """Return a column's values, with NaN for blanks. Any other text is refused."""
        cells = self.frame[column]
        if pd.api.types.is_numeric_dtype(cells):
            values = cells.to_numpy(dtype=float, na_value=np.nan)
        else:
            values = self._parse(column)
        if not allow_infinite and (infinite := np.isinf(values)).any():
            row = int(infinite.argmax())
            raise InputError(
                f"{self.locate(column, row)}: '{cells.iloc[row]}' is not a finite number. "
                "Correct the cell."
            )
        return values

    def _parse(self, column: str) -> np.ndarray:
        cells = self.frame[column].tolist()
        if not self._proves(",") and (plain := numerals.parse_plain(cells)) is not None:
            return plain
        codes, distinct = pd.factorize(self.frame[column])
        mark = numerals.proven_mark(distinct) or self._mark_from_other_columns(column, distinct)
        values = np.array([numerals.parse(cell, mark) for cell in distinct])
        for stray in distinct[np.isnan(values)]:
            if not numerals.is_blank(stray):
                raise InputError(
                    f"{self.locate(column, cells.index(stray))}: {stray[:60]!r} is not a number"
                    f"{' with a decimal comma' if mark == ',' else ''}. Write bare numbers, "
                    "without units or remarks, below a single row of names."
                )
        return values[codes]

    def _mark_from_other_columns(self, column: str, distinct: Sequence[str]) -> str:
        """Settle a column in which every mark, as in 1,234, could also group thousands."""
        marked = (cell for cell in distinct if {".", ","} & set(cell) and numerals.is_number(cell))
        if (cell := next(marked, None)) is None or ("." in cell and not self._proves(",")):
            return "."
        if "," in cell and self._proves(",") != self._proves("."):
            return "," if self._proves(",") else "."
        raise InputError(
            f"{self.locate(column, self.frame[column].tolist().index(cell))}: the mark in '{cell}' "
            "could be a decimal mark or group thousands. Save the numbers without thousands "
            "separators, or with one more decimal."
        )

    def _proves(self, mark: str) -> bool:
        """Return whether the first rows of some column are numbers only under this mark."""
        if mark not in self._proofs:
            text = self.frame.head(_SAMPLE_ROWS).select_dtypes(exclude=["number", "bool"])
            self._proofs[mark] = any(
                mark in "".join(cells)
                and all(numerals.is_number(cell) or numerals.is_blank(cell) for cell in cells)
                and numerals.proven_mark(cells) == mark
                for cells in text.to_numpy().T.tolist()
            )
        return self._proofs[mark]

    @cached_property
    def _proofs(self) -> dict[str, bool]:
        return {}


def read_table(
    path: str | Path,
    *,
    header: bool | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
    expected: Collection[str] = (),
) -> Table:
    """Read CSV, TSV, xlsx, KEEL or ARFF, gzipped or not.

    `header` says whether the first row holds names. By default the cells decide, and a row that
    holds one of the `expected` names is the header. `sheet` picks a workbook's sheet.
    """
    source = str(path)
    data = _read_bytes(Path(path))
    notes: tuple[str, ...] = ()
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{source} is an old .xls workbook, or has a password. Save it as xlsx.")
    if data.startswith(b"PK\x03\x04"):
        rows, notes = read_sheet(data, source, sheet)
        cells = find_table(rows, list(range(1, len(rows) + 1)), source, header, expected)
    elif _DECLARATION.match(text := _decode(data, encoding, source)):
        is_arff = ".arff" in Path(source.lower()).suffixes
        cells = (read_arff if is_arff else read_keel)(text, source)
    else:
        cells = find_table(*split_rows(text, source), source, header, expected)
    _check_shape(cells, source)
    frame = pd.DataFrame(cells.rows, columns=cells.names, dtype=object)
    return Table(source, frame, cells.lines, cells.levels, cells.label, notes + cells.notes)


def _read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_FILE_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} is a damaged gzip file ({error}). Get a whole copy.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(
            f"{path} holds more than {MAX_FILE_BYTES / 1e6:,.0f} MB, which would take over "
            f"{15 * MAX_FILE_BYTES / 2**30:.0f} GiB to read. Use a sample of its rows, or pass an "
            "array from Python."
        )
    return data


def _decode(data: bytes, encoding: str, source: str) -> str:
    try:
        text = data.decode(encoding)
    except LookupError:
        raise InputError(f"Unknown encoding '{encoding}'. Try utf-8, cp1252 or utf-16.") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            f"{source}, line {line} is not text in the encoding {encoding}. Save the file as "
            "'CSV UTF-8'. For a file of data, you may name its encoding instead: --encoding "
            "cp1252 for Western Windows text, utf-16 for 'Unicode text'."
        ) from None
    if text.count("\0", 0, 6) > 1:
        raise InputError(f"{source} is binary, or needs another encoding such as utf-16-le.")
    return unicodedata.normalize("NFC", text.removeprefix("\ufeff"))


def _check_shape(cells: Cells, source: str) -> None:
    if not cells.rows:
        raise NoRows(f"{source} {'has no rows below its header' if cells.names else 'is empty'}.")
    name, count = Counter(cells.names).most_common(1)[0]
    if count > 1:
        raise InputError(
            f"{source} has {count} columns named '{name}'. Give each its own name, in one row."
        )
