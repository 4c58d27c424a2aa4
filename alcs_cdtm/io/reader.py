"""The one reader of users' files. Their content, not their name, tells the format."""

from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.formats import (
    arff,
    delimited,
    json_lines,
    keel,
    npy,
    parquet,
    sentences,
    xls_ods,
    xlsx,
)
from alcs_cdtm.io.formats.file import File, Reading, SizeCheck, any_size, read_bytes
from alcs_cdtm.io.formats.picture_folder import read_picture_folder
from alcs_cdtm.io.table import Table
from alcs_cdtm.progress import busy

# By name: how to recognise a format, and how to read it. The first that fits is taken.
FORMATS: dict[str, tuple[Callable[[File], bool], Callable[[File], Table]]] = {
    "xlsx": (xlsx.is_xlsx, xlsx.read_xlsx),
    "xls, ods": (xls_ods.is_xls_or_ods, xls_ods.read_xls_or_ods),
    "Parquet": (parquet.is_parquet, parquet.read_parquet),
    "npy, npz": (npy.is_npy, npy.read_npy),
    "ARFF": (arff.is_arff, arff.read_arff),
    "KEEL": (keel.is_keel, keel.read_keel),
    "JSON Lines": (json_lines.is_json_lines, json_lines.read_json_lines),
    "a text a line": (sentences.is_sentences, sentences.read_sentences),
    "CSV, TSV": (lambda file: file.is_text, delimited.read_delimited),
}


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
    options = (reading or Reading(), expected, check_size, may_be_numbers)
    file = File(str(path), read_bytes(Path(path)), *options)
    for recognises, read in FORMATS.values():
        if recognises(file):
            table = read(file)
            pa.default_memory_pool().release_unused()
            return replace(table, folder=Path(path).parent)
    raise InputError(
        f"{path} is not a table in a format that is read: {', '.join(reversed(FORMATS))}; "
        "gzipped or not. Export it as one of these."
    )
