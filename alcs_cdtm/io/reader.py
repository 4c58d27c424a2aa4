"""The one reader of users' files. Their content, not their name, tells the format."""

from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.formats import (
    arff,
    delimited,
    json_records,
    libsvm,
    npy,
    parquet,
    ris,
    text_lines,
    workbooks,
)
from alcs_cdtm.io.formats.file import File, ReadOptions, SizeCheck, any_size, read_bytes
from alcs_cdtm.io.formats.folder import Folder, picture_files, read_picture_folder
from alcs_cdtm.io.table import Table
from alcs_cdtm.progress import busy

# Each format's name in messages, its test and its reader. The first whose test holds reads a file.
FORMATS: list[tuple[str, Callable[[File], bool], Callable[[File], Table]]] = [
    ("xlsx", workbooks.is_xlsx, workbooks.read_xlsx),
    ("xls, xlsb, ods", workbooks.is_other_workbook, workbooks.read_other_workbook),
    ("Parquet", parquet.is_parquet, parquet.read_parquet),
    ("npy, npz", npy.is_npy, npy.read_npy),
    ("RIS, MEDLINE", ris.is_tagged, ris.read_tagged),
    ("ARFF, KEEL", arff.is_arff_or_keel, arff.read_arff_or_keel),
    ("JSON, JSON Lines", json_records.is_json, json_records.read_json),
    ("LIBSVM", libsvm.is_libsvm, libsvm.read_libsvm),
    ("a text a line", text_lines.is_text_lines, text_lines.read_text_lines),
    ("CSV, TSV", lambda file: file.is_text, delimited.read_delimited),
]


@busy("Reading")
def read_table(
    path: str | Path,
    reading: ReadOptions | None = None,
    *,
    expected: Collection[str] = (),
    check_size: SizeCheck = any_size,
    may_be_numbers: Collection[str] = (),
    text_column: str | None = None,
) -> Table:
    """Read a file in any of the `FORMATS`, gzipped or not, or a folder of pictures or Parquet.

    `File` explains the arguments.
    """
    if Path(path).is_dir():
        folder = Folder(Path(path))
        pictures = picture_files(folder)
        may_be_parquet = not pictures or folder.path.suffix.lower() == ".parquet"
        if may_be_parquet and (parts := parquet.parquet_parts(folder)):
            return parquet.read_parquet_folder(folder, parts, check_size)
        return read_picture_folder(folder, pictures, check_size)
    data = read_bytes(Path(path))
    reading = reading or ReadOptions()
    file = File(str(path), data, reading, expected, check_size, may_be_numbers, text_column)
    for _, recognises, read in FORMATS:
        if recognises(file):
            table = read(file)
            pa.default_memory_pool().release_unused()
            return replace(table, folder=Path(path).parent)
    names = ", ".join(name for name, _, _ in reversed(FORMATS))
    raise InputError(
        f"{path} is not a table in a format that is read: {names}; gzipped or not. "
        "Export it as one of these."
    )
