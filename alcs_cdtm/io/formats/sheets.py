"""What all workbooks share: choosing the sheet, showing a value, and filling in merged cells."""

import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.io.column import Column
from alcs_cdtm.io.formats.file import File
from alcs_cdtm.io.formats.layout import Layout, first_rows
from alcs_cdtm.io.formats.text_columns import text_columns
from alcs_cdtm.io.numerals import is_number
from alcs_cdtm.io.table import Table

MAX_CELLS = 20_000_000
Area = tuple[tuple[int, int], tuple[int, int]]  # the first and last cell, as row and column from 0


class Fraction(str):
    """A stored number with decimals, whose point is no matter of spelling."""


class Unescaped(str):
    """Text in which an escape such as _x000D_ was undone."""


@dataclass
class Sheet:
    """The rows that hold anything, by line, without their last empty cells."""

    rows: dict[int, list[str]] = field(default_factory=dict)
    width: int = 0

    def add(self, line: int, cells: list[str], file: File) -> None:
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            self.rows[line] = cells
            self.width = max(self.width, len(cells))
            check_cells(file, len(self.rows), self.width)

    @property
    def size(self) -> int:
        return sum(bool(cell) for cells in self.rows.values() for cell in cells)


def check_cells(file: File, n_rows: int, n_columns: int) -> None:
    if n_rows * n_columns > MAX_CELLS:
        raise InputError(
            f"{file.source} has a sheet of more than {MAX_CELLS:,} cells, the most that is read. "
            "Delete what lies outside the table, or save it as CSV."
        )


def shown(value: object, digits: int = 0) -> str:
    """Return a value as its author sees it, but with every decimal. Pad it to `digits`."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        is_whole = float(value).is_integer() and abs(value) < 1e18
        return str(int(value)).zfill(digits) if is_whole else Fraction(value)
    return unicodedata.normalize("NFC", str(value)).strip().removesuffix(" 00:00:00")


def wanted_sheets(names: Collection[str], file: File) -> list[str]:
    name = file.reading.sheet
    if name is not None and name not in names:
        raise InputError(f"{file.source} has no sheet '{name}'. {suggestion(name, names)}")
    return list(names) if name is None else [name]


def choose_sheet(sheets: dict[str, Sheet], file: File) -> tuple[str, tuple[str, ...]]:
    """Return the name of the only sheet with a table, and a note if others hold something."""
    filled = [name for name, sheet in sheets.items() if sheet.rows]
    if not sheets:
        raise InputError(f"{file.source} has no visible sheet.")
    if len(filled) < 2:
        return next(iter(filled or sheets)), ()
    sizes = {name: sheets[name].size for name in filled}
    tables = [
        name
        for name in filled
        if 10 * sizes[name] > max(sizes.values()) and _has_numbers(sheets[name])
    ]
    if len(tables) != 1:
        raise InputError(
            f"{file.source} has several sheets that may hold the data: "
            f"{', '.join(tables or filled)}. Name one with `sheet`, or save it by itself."
        )
    return tables[0], (f"read the sheet '{tables[0]}'",)


def _has_numbers(sheet: Sheet) -> bool:
    first_rows = list(sheet.rows.values())[:100]
    return sum(any(map(is_number, cells)) for cells in first_rows) > 1


def sheet_table(sheet: Sheet, merged: Iterable[Area], file: File, notes: tuple[str, ...]) -> Table:
    for cells in sheet.rows.values():
        cells += [""] * (sheet.width - len(cells))
    layout = Layout.of(first_rows(sheet.rows.items()), file)
    body = {line: cells for line, cells in sheet.rows.items() if layout.is_body(line)}
    filled_in = _fill_in(body, merged, sheet.width)
    columns = []
    for place, cells in enumerate(text_columns(body.values(), sheet.width)):
        kinds = {type(row[place]) for row in body.values()}
        is_mended = place in filled_in or Unescaped in kinds
        columns.append(Column(cells, stores_numbers=Fraction in kinds, is_mended=is_mended))
    return layout.table(columns, list(body), notes)


def _fill_in(body: dict[int, list[str]], merged: Iterable[Area], width: int) -> set[int]:
    """Give each cell of a merged area the value that it shows, and return those columns."""
    used = {place for place in range(width) if any(cells[place] for cells in body.values())}
    last_line, filled = max(body, default=0), set()
    for (top, left), (bottom, right) in merged:
        if top + 1 in body and left < width:
            places = used.intersection(range(left, right + 1))
            filled |= places
            for line in range(top + 1, min(bottom + 1, last_line) + 1):
                for place in places if line in body else ():
                    body[line][place] = body[top + 1][left]
    return filled
