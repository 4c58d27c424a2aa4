"""Writing tables as CSV, xlsx, Parquet or JSON Lines, safe to open in a spreadsheet."""

import codecs
import csv
import gzip
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from alcs_cdtm._numerics.threads import on_every_core
from alcs_cdtm.errors import InputError
from alcs_cdtm.files import write_atomically
from alcs_cdtm.io.numerals import is_number

# Leading apostrophes count too, so that `unescape_formula` restores any text exactly.
_FORMULA = re.compile(r"'*(?:[=@\t\r]|[+-].)", re.DOTALL)

_MOST_ROWS, _MOST_COLUMNS, _MOST_CHARACTERS = 1_048_576, 16_384, 32_767
# What XML cannot hold, and an underscore that would be read as the start of an escape.
_TO_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_NARROWEST_COLUMN, _WIDEST_COLUMN = 8, 60  # in characters
_MOST_DECIMALS = 15
_BLOCK_ROWS = 100_000


def escape_formula(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run. `unescape_formula` undoes it.

    Numbers such as -1 stay, also in quotes.
    """
    return f"'{cell}" if _may_run(cell) and not _is_quoted_number(cell) else cell


def unescape_formula(cell: str) -> str:
    is_guarded = cell.startswith("'") and _may_run(cell[1:]) and not _is_quoted_number(cell)
    return cell[1:] if is_guarded else cell


def _may_run(cell: str) -> bool:
    return bool(_FORMULA.match(cell)) and not _is_plain_number(cell)


def _is_quoted_number(cell: str) -> bool:
    return _is_plain_number(cell.removeprefix("'").removesuffix("'"))


def _is_plain_number(cell: str) -> bool:
    return is_number(cell) and cell[-1].isdigit()  # to a spreadsheet, -inf is a formula


def csv_bytes(
    rows: Iterable[Sequence[object]], separator: str = ",", *, is_read_back: bool = True
) -> bytes:
    """Return the rows, the header being the first, as guarded UTF-8 text.

    A cell that begins with an apostrophe cannot run. It gets another only for `unescape_formula`
    to remove, if the file `is_read_back`.
    """

    def guarded(cell: object) -> object:
        if not isinstance(cell, str) or (cell.startswith("'") and not is_read_back):
            return cell
        return escape_formula(cell)

    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerows(map(guarded, row) for row in rows)
    return text.getvalue().encode()


def write_table(
    path: Path,
    rows: Iterable[Sequence[object]],
    *,
    bom: bool = False,
    choices: Sequence[str] = (),
    is_read_back: bool = True,
) -> None:
    """Write xlsx, Parquet, JSON Lines, TSV or CSV, gzipped or not, as the name says.

    A byte-order mark tells Excel that the text is UTF-8, but trips many scripts. A workbook
    offers the `choices` in a drop-down of its column 'label'. `csv_bytes` explains
    `is_read_back`.
    """
    check_format(path)
    suffixes = [suffix.lower() for suffix in path.suffixes]
    if ".xlsx" in suffixes:
        data = _xlsx_bytes(list(rows), path, choices)
    elif ".parquet" in suffixes or ".jsonl" in suffixes:
        data = _frame_bytes(rows, as_parquet=".parquet" in suffixes)
    else:
        data = csv_bytes(rows, "\t" if ".tsv" in suffixes else ",", is_read_back=is_read_back)
        if bom:
            data = codecs.BOM_UTF8 + data
    _write(path, data)


def write_columns(path: Path, columns: Mapping[str, np.ndarray]) -> None:
    """Write a table that is not read back, as `write_table` would, but a million rows a second."""
    suffixes = {suffix.lower() for suffix in path.suffixes}
    if suffixes & {".xlsx", ".parquet", ".jsonl"}:
        rows = zip(*(cells.tolist() for cells in columns.values()), strict=True)
        write_table(path, chain([list(columns)], rows), is_read_back=False)
        return
    check_format(path)
    separator = "\t" if ".tsv" in suffixes else ","

    def block_from(start: int) -> bytes:
        texts = [
            _csv_cells(cells[start : start + _BLOCK_ROWS], separator) for cells in columns.values()
        ]
        lines = pc.binary_join_element_wise(*texts, separator)
        joined = pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "\n")
        return joined[0].as_buffer().to_pybytes() + b"\n"

    header = csv_bytes([list(columns)], separator, is_read_back=False)
    n_rows = len(next(iter(columns.values())))
    _write(path, b"".join([header, *on_every_core(block_from, range(0, n_rows, _BLOCK_ROWS))]))


def _csv_cells(cells: np.ndarray, separator: str) -> Any:
    """Arrow spells numbers and plain texts. The few other texts go through `csv_bytes`."""
    if cells.dtype != object:
        texts = pa.array(cells).cast(pa.string())
        if cells.dtype.kind == "f" and (is_whole := cells == cells.round()).any():
            return pc.replace_with_mask(
                texts, is_whole, pa.array(map(str, cells[is_whole].tolist()))
            )
        return texts
    distinct = pa.array(cells, pa.string()).dictionary_encode()
    is_special = pc.match_substring_regex(distinct.dictionary, r'^[=@+-]|[,"\t\r\n]')
    special = distinct.dictionary.filter(is_special).to_pylist()
    spelt = [csv_bytes([[cell]], separator, is_read_back=False)[:-1].decode() for cell in special]
    texts = pc.replace_with_mask(distinct.dictionary, is_special, pa.array(spelt, pa.string()))
    return texts.take(distinct.indices)


def _write(path: Path, data: bytes) -> None:
    write_atomically(path, gzip.compress(data) if path.suffix.lower() == ".gz" else data)


def check_format(path: Path) -> None:
    if path.suffix.lower() in (".xls", ".ods", ".npy", ".npz", ".arff"):
        raise InputError(
            f"{path}: {path.suffix} is read, but not written. End the name with .csv, .tsv, .xlsx, "
            ".parquet or .jsonl."
        )


def _frame_bytes(rows: Iterable[Sequence[object]], *, as_parquet: bool) -> bytes:
    header, *body = rows
    frame = pd.DataFrame(body, columns=header)
    if as_parquet:
        return bytes(frame.to_parquet(index=False))
    return str(frame.to_json(orient="records", lines=True, force_ascii=False)).encode()


def _xlsx_bytes(rows: Sequence[Sequence[object]], path: Path, choices: Sequence[str]) -> bytes:
    """Return one sheet with a frozen header and columns as wide as their first cells."""
    from openpyxl import Workbook
    from openpyxl.utils import get_column_letter

    _refuse_what_does_not_fit(rows, path)
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.freeze_panes = "A2"
    for place, cells in enumerate(zip(*rows[:200], strict=True), start=1):
        width = max(_NARROWEST_COLUMN, *(len(str(cell)) + 2 for cell in cells))
        sheet.column_dimensions[get_column_letter(place)].width = min(width, _WIDEST_COLUMN)
    for row in rows:
        sheet.append([_cell(sheet, value) for value in row])
    if choices:
        letter = get_column_letter(list(rows[0]).index("label") + 1)
        _add_drop_down(choices, book, sheet, f"{letter}2:{letter}{len(rows)}")
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _add_drop_down(choices: Sequence[str], book: Any, sheet: Any, cells: str) -> None:
    """Add a drop-down that admits other text too. A hidden sheet holds it, so any text fits."""
    from openpyxl.worksheet.datavalidation import DataValidation

    listing = book.create_sheet("choices")
    listing.sheet_state = "hidden"
    for choice in choices:
        listing.append([_text_cell(listing, choice)])
    source = f"choices!$A$1:$A${len(choices)}"
    rule = DataValidation("list", source, sqref=cells, allow_blank=True, showErrorMessage=False)
    sheet.data_validations.append(rule)


def _refuse_what_does_not_fit(rows: Sequence[Sequence[object]], path: Path) -> None:
    lengths = (len(cell) for row in rows for cell in row if isinstance(cell, str))
    sizes = {
        "rows": (len(rows), _MOST_ROWS),
        "columns": (len(rows[0]), _MOST_COLUMNS),
        "characters in a cell": (max(lengths, default=0), _MOST_CHARACTERS),
    }
    for what, (size, most) in sizes.items():
        if size > most:
            raise InputError(
                f"{path} would need {size:,} {what}, and a sheet holds {most:,}. Write CSV instead."
            )


def _cell(sheet: Any, value: object) -> Any:
    if isinstance(value, Decimal):
        return _number_cell(sheet, value)
    return _text_cell(sheet, value) if isinstance(value, str) else value


def _number_cell(sheet: Any, value: Decimal) -> Any:
    from openpyxl.cell.cell import WriteOnlyCell

    cell = WriteOnlyCell(sheet, str(value))  # as text, since openpyxl rounds a number to 16 digits
    cell.data_type = "n"
    # The general format would show 1.50 as 1.5, and a long id as 1.23457E+11.
    n_decimals = -int(value.as_tuple().exponent)
    if 0 <= n_decimals <= _MOST_DECIMALS:
        cell.number_format = f"{0:.{n_decimals}f}"
    return cell


def _text_cell(sheet: Any, value: str) -> Any:
    from openpyxl.cell.cell import WriteOnlyCell

    escaped = _TO_ESCAPE.sub(lambda character: f"_x{ord(character[0]):04X}_", value)
    cell = WriteOnlyCell(sheet, escaped or None)
    # The type keeps =1+1 from running, and the format keeps a typed 007 from becoming 7.
    cell.data_type, cell.number_format = "s", "@"
    return cell
