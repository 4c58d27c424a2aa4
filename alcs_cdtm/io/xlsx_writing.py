"""Writing a workbook that spreadsheet programs can open, and in which text stays text."""

import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from alcs_cdtm.errors import InputError

_MOST_ROWS, _MOST_COLUMNS, _MOST_CHARACTERS = 1_048_576, 16_384, 32_767
# What XML cannot hold, and an underscore that would be read as the start of an escape.
_TO_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_WIDTHS = (8, 60)  # the narrowest and widest column, in characters


def xlsx_bytes(rows: Sequence[Sequence[object]], path: Path, choices: Sequence[str]) -> bytes:
    """Return one sheet with a frozen header and columns as wide as their first cells."""
    from openpyxl import Workbook
    from openpyxl.utils import get_column_letter

    _refuse_what_does_not_fit(rows, path)
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.freeze_panes = "A2"
    for place, cells in enumerate(zip(*rows[:200], strict=True), start=1):
        width = max(_WIDTHS[0], *(len(str(cell)) + 2 for cell in cells))
        sheet.column_dimensions[get_column_letter(place)].width = min(width, _WIDTHS[1])
    for row in rows:
        sheet.append([_text(sheet, value) if isinstance(value, str) else value for value in row])
    if choices:
        letter = get_column_letter(list(rows[0]).index("label") + 1)
        _offer(choices, book, sheet, f"{letter}2:{letter}{len(rows)}")
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _offer(choices: Sequence[str], book: Any, sheet: Any, cells: str) -> None:
    """Add a drop-down that admits other text too. A hidden sheet holds it, so any text fits."""
    from openpyxl.worksheet.datavalidation import DataValidation

    listing = book.create_sheet("choices")
    listing.sheet_state = "hidden"
    for choice in choices:
        listing.append([_text(listing, choice)])
    source = f"choices!$A$1:$A${len(choices)}"
    options = {"allow_blank": True, "showErrorMessage": False}
    sheet.data_validations.append(DataValidation("list", source, sqref=cells, **options))


def _refuse_what_does_not_fit(rows: Sequence[Sequence[object]], path: Path) -> None:
    sizes = {
        "rows": (len(rows), _MOST_ROWS),
        "columns": (len(rows[0]), _MOST_COLUMNS),
        "characters in a cell": (
            max((len(cell) for row in rows for cell in row if isinstance(cell, str)), default=0),
            _MOST_CHARACTERS,
        ),
    }
    for what, (size, most) in sizes.items():
        if size > most:
            raise InputError(
                f"{path} would need {size:,} {what}, and a sheet holds {most:,}. Write CSV instead."
            )


def _text(sheet: Any, value: str) -> Any:
    from openpyxl.cell.cell import WriteOnlyCell

    escaped = _TO_ESCAPE.sub(lambda character: f"_x{ord(character[0]):04X}_", value)
    cell = WriteOnlyCell(sheet, escaped or None)
    # The type keeps =1+1 from running, and the format keeps a typed 007 from becoming 7.
    cell.data_type, cell.number_format = "s", "@"
    return cell
