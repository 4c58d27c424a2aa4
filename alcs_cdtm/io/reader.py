"""The one reader of users' files. Their content, not their name, tells the format."""

from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.formats import (
    arff,
    delimited,
    json_lines,
    keel,
    npy,
    parquet,
    text_lines,
    workbooks,
)
from alcs_cdtm.io.formats.file import File, Reading, SizeCheck, any_size, read_bytes
from alcs_cdtm.io.formats.picture_folder import read_picture_folder
from alcs_cdtm.io.table import Table
from alcs_cdtm.progress import busy


class FileFormat(NamedTuple):
    """A format's name in messages, and the two functions of its module."""

    name: str
    recognises: Callable[[File], bool]
    read: Callable[[File], Table]


# The first format that recognises a file reads it. The last one takes any text.
FORMATS = (
    FileFormat("xlsx", workbooks.is_xlsx, workbooks.read_xlsx),
    FileFormat("xls, ods", workbooks.is_xls_or_ods, workbooks.read_xls_or_ods),
    FileFormat("Parquet", parquet.is_parquet, parquet.read_parquet),
    FileFormat("npy, npz", npy.is_npy, npy.read_npy),
    FileFormat("ARFF", arff.is_arff, arff.read_arff),
    FileFormat("KEEL", keel.is_keel, keel.read_keel),
    FileFormat("JSON Lines", json_lines.is_json_lines, json_lines.read_json_lines),
    FileFormat("a text a line", text_lines.is_text_lines, text_lines.read_text_lines),
    FileFormat("CSV, TSV", lambda file: file.is_text, delimited.read_delimited),
)


@busy("Reading")
def read_table(
    path: str | Path,
    reading: Reading | None = None,
    *,
    expected: Collection[str] = (),
    check_size: SizeCheck = any_size,
    may_be_numbers: Collection[str] = (),
) -> Table:
    """Read a file in any of the `FORMATS`, gzipped or not, or a folder of pictures.

    `File` explains the arguments.
    """
    if Path(path).is_dir():
        return read_picture_folder(Path(path), check_size)
    data = read_bytes(Path(path))
    file = File(str(path), data, reading or Reading(), expected, check_size, may_be_numbers)
    for file_format in FORMATS:
        if file_format.recognises(file):
            table = file_format.read(file)
            pa.default_memory_pool().release_unused()
            return replace(table, folder=Path(path).parent)
    names = ", ".join(file_format.name for file_format in reversed(FORMATS))
    raise InputError(
        f"{path} is not a table in a format that is read: {names}; gzipped or not. "
        "Export it as one of these."
    )
