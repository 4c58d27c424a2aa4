"""Old Excel workbooks and OpenDocument spreadsheets, through calamine."""

import io
import re
import zipfile
from xml.etree.ElementTree import iterparse

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.formats.file import File
from alcs_cdtm.io.formats.sheets import (
    Area,
    Sheet,
    choose_sheet,
    sheet_table,
    shown,
    wanted_sheets,
)
from alcs_cdtm.io.table import Table

_ODS_CONTENT = "content.xml"
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def is_xls_or_ods(file: File) -> bool:
    return file.data.startswith(b"\xd0\xcf\x11\xe0") or _ODS_CONTENT in file.members


def read_xls_or_ods(file: File) -> Table:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(file.data))
        visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        opened = {name: book.get_sheet_by_name(name) for name in wanted_sheets(visible, file)}
        sheets = {name: Sheet() for name in opened}
        for name, sheet in sheets.items():
            for line, values in enumerate(opened[name].to_python(skip_empty_area=False), start=1):
                sheet.add(line, [shown(value) for value in values], file)
        name, notes = choose_sheet(sheets, file)
        merged = _ods_merged_areas(file, name) if file.members else opened[name].merged_cell_ranges
    except (InputError, MemoryError, KeyboardInterrupt):
        raise
    except BaseException as error:  # a panic in calamine is no Exception
        raise file.damaged("an xls or ods workbook without a password", error) from None
    return sheet_table(sheets[name], merged or [], file, notes)


def _ods_merged_areas(file: File, name: str) -> list[Area]:
    """calamine lists merged cells only for Excel's formats."""
    content = zipfile.ZipFile(io.BytesIO(file.data)).read(_ODS_CONTENT)
    if not re.search(rb"number-(rows|columns)-spanned", content):
        return []
    areas, row, column, is_wanted = [], 0, 0, False
    for event, element in iterparse(io.BytesIO(content), ("start", "end")):
        tag = element.tag.removeprefix(_ODS)
        if event == "start" and tag == "table":
            row, is_wanted = 0, element.get(f"{_ODS}name") == name
        elif event == "end" and tag == "table-row":
            row, column = row + int(element.get(f"{_ODS}number-rows-repeated", 1)), 0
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
