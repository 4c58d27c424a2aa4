"""Workbooks: xlsx through openpyxl; xls, xlsb, ods and strict xlsx through calamine.

Only openpyxl tells a cell's number format, and a formula from a blank. After the cells are read,
all formats choose their sheet and fill in merged cells in the same way.
"""

import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from xml.etree.ElementTree import iterparse

from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.io.column import Column, text_columns
from alcs_cdtm.io.containers import StoredDecimal
from alcs_cdtm.io.formats.file import File, damaged
from alcs_cdtm.io.formats.layout import TableLayout, first_rows
from alcs_cdtm.io.numerals import is_number
from alcs_cdtm.io.table import Table

# Surrogates are no characters, so an escape of one is left as it is.
_ESCAPE = re.compile(r"_x((?![dD][89a-fA-F])[0-9A-Fa-f]{4})_")

_STRICT = b"http://purl.oclc.org/ooxml/spreadsheetml/main"
_ODS_CONTENT = "content.xml"
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"

MAX_CELLS = 20_000_000
Area = tuple[tuple[int, int], tuple[int, int]]  # the first and last cell, as row and column from 0


class _Formula(str):
    """A formula's own text, which stands in its cell unless the file also holds its value."""


class _Unescaped(str):
    """Text in which an escape such as _x000D_ was undone."""


@dataclass
class _Worksheet:
    """The rows that hold anything, by line, without their last empty cells."""

    rows: dict[int, list[str]] = field(default_factory=dict)
    width: int = 0

    def add(self, line: int, cells: list[str], file: File) -> None:
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            self.rows[line] = cells
            self.width = max(self.width, len(cells))
            if len(self.rows) * self.width > MAX_CELLS:
                raise InputError(
                    f"{file.source} has a sheet of more than {MAX_CELLS:,} cells, the most that "
                    "is read. Delete what lies outside the table, or save it as CSV."
                )

    @property
    def size(self) -> int:
        return sum(bool(cell) for cells in self.rows.values() for cell in cells)


def is_xlsx(file: File) -> bool:
    is_excel = any(name.startswith("xl/") and name.endswith(".xml") for name in file.members)
    return is_excel and not is_other_workbook(file)


def read_xlsx(file: File) -> Table:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            opened = _visible_xlsx_sheets(file, values=False)
            names = _wanted_sheets(opened, file)
            sheets = {name: _read_xlsx_sheet(opened[name], file, len(names) == 1) for name in names}
            name, notes = _choose_sheet(sheets, file)
            if _has_formula(sheets[name]):
                _fill_in_formulas(sheets[name], _visible_xlsx_sheets(file, values=True)[name])
            merged = _xlsx_merged_areas(file, name, sheets[name])
    except (InputError, MemoryError):
        raise
    except Exception as error:  # A damaged archive can fail in any of the layers below openpyxl.
        raise damaged(file.source, "an xlsx workbook", error) from None
    if _has_formula(sheets[name]):
        notes += ("read formulas as text, since no spreadsheet program has calculated them",)
    return _sheet_table(sheets[name], merged, file, notes)


def _visible_xlsx_sheets(file: File, *, values: bool) -> dict[str, Any]:
    """Open the visible sheets. openpyxl gives either the formulas or their `values`."""
    import openpyxl  # Slow to import, and most files are text.

    book = openpyxl.load_workbook(io.BytesIO(file.data), read_only=True, data_only=values)
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # Some programs record too small a size, and formats a huge one.
    return {sheet.title: sheet for sheet in book.worksheets if sheet.sheet_state == "visible"}


def _read_xlsx_sheet(opened: Any, file: File, is_the_table: bool) -> _Worksheet:
    sheet = _Worksheet()
    for line, cells in enumerate(opened, start=1):
        if cells:
            sheet.add(
                line, ["" if cell.value is None else _xlsx_cell_text(cell) for cell in cells], file
            )
            if is_the_table and line % 1000 == 0:
                file.check_size(max(len(sheet.rows) - 100, 0), [])  # some may be titles
    return sheet


def _xlsx_merged_areas(file: File, name: str, sheet: _Worksheet) -> list[Area]:
    from python_calamine import CalamineWorkbook

    # openpyxl lists them only if it loads every cell, and calamine holds the sheet's whole box.
    if max(sheet.rows, default=0) * sheet.width > MAX_CELLS:
        return []
    book = CalamineWorkbook.from_filelike(io.BytesIO(file.data))
    return book.get_sheet_by_name(name).merged_cell_ranges or []


def _has_formula(sheet: _Worksheet) -> bool:
    return any(isinstance(cell, _Formula) for cells in sheet.rows.values() for cell in cells)


def _fill_in_formulas(sheet: _Worksheet, opened: Any) -> None:
    for line, calculated in enumerate(opened, start=1):
        cells = sheet.rows.get(line, [])
        for place, cell in enumerate(calculated[: len(cells)]):
            # A formula whose result is the empty text has no value either, but it has a type.
            has_value = cell.value is not None or cell.data_type != "n"
            if has_value and isinstance(cells[place], _Formula):
                cells[place] = _xlsx_cell_text(cell)
        if not any(cells):
            sheet.rows.pop(line, None)


def _xlsx_cell_text(cell: Any) -> str:
    value = cell.value
    if cell.data_type == "f":
        return _Formula(getattr(value, "text", value))
    if isinstance(value, str) and _ESCAPE.search(value):
        text = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), value)
        return _Unescaped(_displayed(re.sub("\r\n?", "\n", text)))
    is_padded = cell.data_type == "n" and set(cell.number_format) == {"0"}  # 000 shows 7 as 007
    return _displayed(value, len(cell.number_format) if is_padded else 0)


def is_other_workbook(file: File) -> bool:
    if "xl/workbook.xml" in file.members:  # in a strict workbook, openpyxl finds no sheet
        with suppress(Exception):  # `read_xlsx` names the damage
            return _STRICT in zipfile.ZipFile(io.BytesIO(file.data)).read("xl/workbook.xml")
    is_xls = file.data.startswith(b"\xd0\xcf\x11\xe0")
    return is_xls or _ODS_CONTENT in file.members or "xl/workbook.bin" in file.members


def read_other_workbook(file: File) -> Table:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    is_ods = _ODS_CONTENT in file.members
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(file.data))
        visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        opened = {
            name: book.get_sheet_by_name(name, load_merged_cells=not is_ods)
            for name in _wanted_sheets(visible, file)
        }
        sheets = {name: _Worksheet() for name in opened}
        for name, sheet in sheets.items():
            for line, values in enumerate(opened[name].to_python(skip_empty_area=False), start=1):
                sheet.add(line, [_displayed(value) for value in values], file)
        name, notes = _choose_sheet(sheets, file)
        merged = _ods_merged_areas(file, name) if is_ods else opened[name].merged_cell_ranges
    except (InputError, MemoryError, KeyboardInterrupt):
        raise
    except BaseException as error:  # a panic in calamine is no Exception
        raise damaged(file.source, "an xls or ods workbook without a password", error) from None
    return _sheet_table(sheets[name], merged or [], file, notes)


def _ods_merged_areas(file: File, name: str) -> list[Area]:
    """calamine lists merged cells only for Excel's formats."""
    content = zipfile.ZipFile(io.BytesIO(file.data)).read(_ODS_CONTENT)
    if not re.search(rb"number-(rows|columns)-spanned", content):
        return []
    areas = []
    row = column = 0
    is_wanted = False
    for event, element in iterparse(io.BytesIO(content), ("start", "end")):
        tag = element.tag.removeprefix(_ODS)
        if event == "start" and tag == "table":
            row = 0
            is_wanted = element.get(f"{_ODS}name") == name
        elif event == "end" and tag == "table-row":
            row += int(element.get(f"{_ODS}number-rows-repeated", 1))
            column = 0
            element.clear()
        elif event == "end" and tag.endswith("table-cell"):
            down, across, copies = (
                int(element.get(f"{_ODS}number-{count}", 1))
                for count in ("rows-spanned", "columns-spanned", "columns-repeated")
            )
            if is_wanted and down * across > 1:
                areas.append(((row, column), (row + down - 1, column + across - 1)))
            column += copies
    return areas


def _displayed(value: object, digits: int = 0) -> str:
    """Return a value as its author sees it, but with every decimal. Pad it to `digits`."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        is_whole = float(value).is_integer() and abs(value) < 1e18
        return str(int(value)).zfill(digits) if is_whole else StoredDecimal(value)
    return unicodedata.normalize("NFC", str(value)).strip().removesuffix(" 00:00:00")


def _wanted_sheets(names: Collection[str], file: File) -> list[str]:
    name = file.reading.sheet
    if name is not None and name not in names:
        raise InputError(f"{file.source} has no sheet '{name}'. {suggestion(name, names)}")
    return list(names) if name is None else [name]


def _choose_sheet(sheets: dict[str, _Worksheet], file: File) -> tuple[str, tuple[str, ...]]:
    """Return the name of the only sheet with a table, and a note if others hold something."""
    filled = [name for name, sheet in sheets.items() if sheet.rows]
    if not sheets:
        raise InputError(f"{file.source} has no visible sheet.")
    if len(filled) < 2:
        return (filled[0] if filled else next(iter(sheets))), ()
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


def _has_numbers(sheet: _Worksheet) -> bool:
    sample = list(sheet.rows.values())[:100]
    return sum(any(map(is_number, cells)) for cells in sample) > 1


def _sheet_table(
    sheet: _Worksheet, merged: Iterable[Area], file: File, notes: tuple[str, ...]
) -> Table:
    for cells in sheet.rows.values():
        cells += [""] * (sheet.width - len(cells))
    layout = TableLayout.of(first_rows(sheet.rows.items()), file)
    body = {line: cells for line, cells in sheet.rows.items() if layout.is_body(line)}
    filled_in = _fill_in_merged_cells(body, merged, sheet.width)
    columns = []
    for place, cells in enumerate(text_columns(body.values(), sheet.width)):
        types = {type(row[place]) for row in body.values()}
        is_mended = place in filled_in or _Unescaped in types
        columns.append(Column(cells, stores_numbers=StoredDecimal in types, is_mended=is_mended))
    return layout.table(columns, list(body), notes)


def _fill_in_merged_cells(
    body: dict[int, list[str]], merged: Iterable[Area], width: int
) -> set[int]:
    """Give each cell of a merged area the value that it shows, and return those columns."""
    used = {place for place in range(width) if any(cells[place] for cells in body.values())}
    last_line = max(body, default=0)
    filled = set()
    for (top, left), (bottom, right) in merged:
        if top + 1 in body and left < width:
            places = used.intersection(range(left, right + 1))
            filled |= places
            for line in range(top + 1, min(bottom + 1, last_line) + 1):
                if line in body:
                    for place in places:
                        body[line][place] = body[top + 1][left]
    return filled
