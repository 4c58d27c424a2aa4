"""Excel workbooks, through openpyxl: it alone tells a cell's format, and a formula from a blank."""

import io
import re
import warnings
from typing import Any

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.formats.file import File
from alcs_cdtm.io.formats.sheets import (
    MAX_CELLS,
    Area,
    Sheet,
    Unescaped,
    choose_sheet,
    sheet_table,
    shown,
    wanted_sheets,
)
from alcs_cdtm.io.table import Table

# Surrogates are no characters, so an escape of one is left as it is.
_ESCAPE = re.compile(r"_x((?![dD][89a-fA-F])[0-9A-Fa-f]{4})_")


class _Formula(str):
    """A formula's own text, which stands in its cell unless the file also holds its value."""


def is_xlsx(file: File) -> bool:
    return any(name.startswith("xl/") and name.endswith(".xml") for name in file.members)


def read_xlsx(file: File) -> Table:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            opened = _visible(file, values=False)
            names = wanted_sheets(opened, file)
            sheets = {name: _read(opened[name], file, len(names) == 1) for name in names}
            name, notes = choose_sheet(sheets, file)
            if _has_formula(sheets[name]):
                _fill_in_formulas(sheets[name], _visible(file, values=True)[name])
            merged = _merged_areas(file, name, sheets[name])
    except (InputError, MemoryError):
        raise
    except Exception as error:  # A damaged archive can fail in any of the layers below openpyxl.
        raise file.damaged("an xlsx workbook", error) from None
    if _has_formula(sheets[name]):
        notes += ("read formulas as text, since no spreadsheet program has calculated them",)
    return sheet_table(sheets[name], merged, file, notes)


def _visible(file: File, *, values: bool) -> dict[str, Any]:
    """Open the visible sheets. openpyxl gives either the formulas or their `values`."""
    import openpyxl  # Slow to import, and most files are text.

    book = openpyxl.load_workbook(io.BytesIO(file.data), read_only=True, data_only=values)
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # Some programs record too small a size, and formats a huge one.
    return {sheet.title: sheet for sheet in book.worksheets if sheet.sheet_state == "visible"}


def _read(opened: Any, file: File, is_the_table: bool) -> Sheet:
    sheet = Sheet()
    for line, cells in enumerate(opened, start=1):
        if cells:
            sheet.add(line, ["" if cell.value is None else _text(cell) for cell in cells], file)
            if is_the_table and line % 1000 == 0:
                file.check_size(max(len(sheet.rows) - 100, 0), [])  # some may be titles
    return sheet


def _merged_areas(file: File, name: str, sheet: Sheet) -> list[Area]:
    from python_calamine import CalamineWorkbook

    # openpyxl lists them only if it loads every cell, and calamine holds the sheet's whole box.
    if max(sheet.rows, default=0) * sheet.width > MAX_CELLS:
        return []
    book = CalamineWorkbook.from_filelike(io.BytesIO(file.data))
    return book.get_sheet_by_name(name).merged_cell_ranges or []


def _has_formula(sheet: Sheet) -> bool:
    return any(isinstance(cell, _Formula) for cells in sheet.rows.values() for cell in cells)


def _fill_in_formulas(sheet: Sheet, opened: Any) -> None:
    for line, calculated in enumerate(opened, start=1):
        cells = sheet.rows.get(line, [])
        for place, cell in enumerate(calculated[: len(cells)]):
            # A formula whose result is the empty text has no value either, but it has a type.
            has_value = cell.value is not None or cell.data_type != "n"
            if has_value and isinstance(cells[place], _Formula):
                cells[place] = _text(cell)
        if not any(cells):
            sheet.rows.pop(line, None)


def _text(cell: Any) -> str:
    value = cell.value
    if cell.data_type == "f":
        return _Formula(getattr(value, "text", value))
    if isinstance(value, str) and _ESCAPE.search(value):
        text = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), value)
        return Unescaped(shown(re.sub("\r\n?", "\n", text)))
    is_padded = cell.data_type == "n" and set(cell.number_format) == {"0"}  # 000 shows 7 as 007
    return shown(value, len(cell.number_format) if is_padded else 0)
