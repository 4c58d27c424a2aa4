"""Writing tables that are safe to open in a spreadsheet."""

import csv
import gzip
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from alcs_cdtm.data.numerals import is_number
from alcs_cdtm.files import write_atomically

# Leading apostrophes count too, so that `unguard` restores any text exactly.
_FORMULA = re.compile(r"'*(?:[=@\t\r]|[+-].)", re.DOTALL)


def guard(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run. Numbers such as -1 stay."""
    runs = _FORMULA.match(cell) and not (is_number(cell) and cell[-1].isdigit())
    return f"'{cell}" if runs else cell


def unguard(cell: str) -> str:
    return cell[1:] if guard(cell[1:]) == cell else cell


def csv_bytes(rows: Iterable[Sequence[object]], separator: str = ",") -> bytes:
    """Return the rows, the header being the first, as guarded UTF-8 text."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerows([guard(str(cell)) for cell in row] for row in rows)
    return text.getvalue().encode()


def write_table(path: Path, rows: Iterable[Sequence[object]], *, bom: bool = False) -> None:
    """Write xlsx, TSV or CSV, gzipped or not, as the name says.

    A byte-order mark tells Excel that the text is UTF-8, but trips many scripts.
    """
    suffixes = [suffix.lower() for suffix in path.suffixes]
    if ".xlsx" in suffixes:
        data = _xlsx_bytes(rows)
    else:
        data = b"\xef\xbb\xbf" * bom + csv_bytes(rows, "\t" if ".tsv" in suffixes else ",")
    write_atomically(path, gzip.compress(data) if suffixes[-1:] == [".gz"] else data)


def _xlsx_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.freeze_panes = "A2"

    def as_text(value: str) -> WriteOnlyCell:
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", value) or None)
        # The type keeps =1+1 from running, and the format keeps a typed 007 from becoming 7.
        cell.data_type, cell.number_format = "s", "@"
        return cell

    for row in rows:
        sheet.append([as_text(value) if isinstance(value, str) else value for value in row])
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
