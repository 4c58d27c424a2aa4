"""Writing tables that are safe to open in a spreadsheet."""

import csv
import gzip
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

from alcs_cdtm.errors import InputError
from alcs_cdtm.files import write_atomically
from alcs_cdtm.io.numerals import is_number
from alcs_cdtm.io.xlsx_writing import xlsx_bytes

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
    writer.writerows(
        [guard(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue().encode()


def write_table(
    path: Path, rows: Iterable[Sequence[object]], *, bom: bool = False, choices: Sequence[str] = ()
) -> None:
    """Write xlsx, Parquet, JSON Lines, TSV or CSV, gzipped or not, as the name says.

    A byte-order mark tells Excel that the text is UTF-8, but trips many scripts. A workbook
    offers the `choices` in a drop-down of its column 'label'.
    """
    check_format(path)
    suffixes = [suffix.lower() for suffix in path.suffixes]
    if ".xlsx" in suffixes:
        data = xlsx_bytes(list(rows), path, choices)
    elif ".parquet" in suffixes or ".jsonl" in suffixes:
        data = _frame_bytes(rows, as_parquet=".parquet" in suffixes)
    else:
        data = b"\xef\xbb\xbf" * bom + csv_bytes(rows, "\t" if ".tsv" in suffixes else ",")
    write_atomically(path, gzip.compress(data) if suffixes[-1:] == [".gz"] else data)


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
