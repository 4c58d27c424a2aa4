"""Excel workbooks, through openpyxl."""

import io
import unicodedata
import warnings
from typing import Any

from alcs_cdtm.data.numerals import is_number
from alcs_cdtm.errors import InputError, suggestion

Rows = list[list[str]]


class _Formula(str):
    """A formula's own text, which stands in its cell unless the file also holds its value."""


def read_sheet(data: bytes, source: str, sheet: str | None) -> tuple[Rows, tuple[str, ...]]:
    """Return the rows of the named sheet, or of the only one with a table, and a note of which."""
    rows, notes = _choose(_read_sheets(data, source), source, sheet)
    if _has_formula(rows):
        notes += ("read formulas as text, since no spreadsheet program has calculated them",)
    return rows, notes


def _choose(
    sheets: dict[str, Rows], source: str, sheet: str | None
) -> tuple[Rows, tuple[str, ...]]:
    if sheet is not None:
        if sheet not in sheets:
            raise InputError(f"{source} has no sheet '{sheet}'. {suggestion(sheet, sheets)}")
        return sheets[sheet], ()
    sizes = {name: sum(bool(cell) for row in rows for cell in row) for name, rows in sheets.items()}
    filled = [name for name in sheets if sizes[name]]
    if len(filled) < 2:
        return (sheets[filled[0]] if filled else []), ()
    tables = [
        name
        for name in filled
        if 10 * sizes[name] > max(sizes.values())
        and sum(any(map(is_number, row)) for row in sheets[name][:100]) > 1
    ]
    if len(tables) != 1:
        raise InputError(
            f"{source} has several sheets that may hold the data: {', '.join(tables or filled)}. "
            "Name one with --sheet, or save it as a file of its own."
        )
    return sheets[tables[0]], (f"read the sheet '{tables[0]}'",)


def _read_sheets(data: bytes, source: str) -> dict[str, Rows]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # About styles and extensions, which are not read.
            sheets = {name: _rows(sheet) for name, sheet in _visible(data, values=False).items()}
            if any(_has_formula(rows) for rows in sheets.values()):
                for name, sheet in _visible(data, values=True).items():
                    _fill_in_formulas(sheets[name], sheet)
    except Exception as error:  # A damaged archive can fail in any of the layers below openpyxl.
        raise InputError(
            f"{source} is damaged, or is not an xlsx workbook ({error}). Save it as xlsx or CSV."
        ) from None
    return sheets


def _visible(data: bytes, *, values: bool) -> dict[str, Any]:
    """Open the visible sheets. openpyxl gives either the formulas or their `values`."""
    import openpyxl  # Slow to import, and most files are text.

    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=values)
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # Some programs record too small a size.
    return {sheet.title: sheet for sheet in book.worksheets if sheet.sheet_state == "visible"}


def _rows(sheet: Any) -> Rows:
    rows = [[_text(cell) for cell in row] for row in sheet]
    width = max(map(len, rows), default=0)
    return [row + [""] * (width - len(row)) for row in rows]


def _has_formula(rows: Rows) -> bool:
    return any(isinstance(cell, _Formula) for row in rows for cell in row)


def _fill_in_formulas(rows: Rows, sheet: Any) -> None:
    for row, cells in zip(rows, sheet, strict=True):
        for place, cell in enumerate(cells):
            # A formula whose result is the empty text has no value either, but it has a type.
            calculated = cell.value is not None or cell.data_type != "n"
            if calculated and isinstance(row[place], _Formula):
                row[place] = _text(cell)


def _text(cell: Any) -> str:
    """Return a cell's value as its author sees it, but with every decimal."""
    value = cell.value
    if value is None:
        return ""
    if cell.data_type == "f":
        return _Formula(getattr(value, "text", value))
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float) and float(value).is_integer() and abs(value) < 1e18:
        padded = set(cell.number_format) == {"0"}  # The format 000 shows 7 as 007.
        return str(int(value)).zfill(len(cell.number_format) if padded else 0)
    return unicodedata.normalize("NFC", str(value)).strip().removesuffix(" 00:00:00")
