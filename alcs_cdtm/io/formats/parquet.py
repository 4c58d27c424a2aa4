"""Apache Parquet through Arrow: one file, or a folder of parts as Spark and Dask write them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from alcs_cdtm.errors import InputError
from alcs_cdtm.file_size import check_bytes
from alcs_cdtm.io.column import Column, stripped
from alcs_cdtm.io.formats.file import File, SizeCheck, damaged
from alcs_cdtm.io.formats.folder import Folder
from alcs_cdtm.io.table import Table

_START = b"PAR1"
_INT96_UNIT = "us"  # in nanoseconds, a date after 2262 wraps round to another


def is_parquet(file: File) -> bool:
    return file.data.startswith(_START) and (file.data.endswith(_START) or not file.is_text)


def read_parquet(file: File) -> Table:
    import pyarrow.parquet

    with _damage_named(file.source):
        content = pa.BufferReader(file.data)
        opened = pyarrow.parquet.ParquetFile(content, coerce_int96_timestamp_unit=_INT96_UNIT)
        _check_size(file.source, opened.metadata.num_rows, opened.schema_arrow, file.check_size)
        return _table(file.source, opened.read())


def parquet_parts(folder: Folder) -> list[Path]:
    """Return the parts in their order, in which part.10 follows part.9."""
    parts = [
        path
        for path in folder.files
        if not any(name.startswith("_") for name in path.parts)  # a writer's own records
        and (path.suffix.lower() == ".parquet" or folder.head(path).startswith(_START))
    ]
    return sorted(parts, key=lambda path: re.sub(r"\d+", lambda n: n[0].zfill(20), str(path)))


def read_parquet_folder(folder: Folder, parts: list[Path], check_size: SizeCheck) -> Table:
    """Inner folders named like year=2024 give a column. One that a part lacks is blank there."""
    import pyarrow.dataset as ds

    source = str(folder.path)
    if (folder.path / "_delta_log").is_dir():
        raise InputError(
            f"{source} is a Delta table, whose parts may hold deleted rows. Export it as Parquet."
        )
    keys = [name.partition("=")[0] for part in parts for name in part.parent.parts if "=" in name]
    partitions = pa.schema(dict.fromkeys(keys, pa.string()))  # as text, so that 007 stays 007
    options = {
        "format": ds.ParquetFileFormat(coerce_int96_timestamp_unit=_INT96_UNIT),
        "partitioning": ds.partitioning(partitions, flavor="hive"),
        "partition_base_dir": folder.path.as_posix(),
    }
    tables = []
    n_rows = n_bytes = 0
    for path in (folder.path / part for part in parts):
        with _damage_named(path):
            dataset = ds.dataset([path.as_posix()], **options)
            n_rows += dataset.count_rows()
            n_bytes += path.stat().st_size
            check_bytes(source, n_bytes)
            _check_size(source, n_rows, dataset.schema, check_size)
            tables.append(dataset.to_table())
    try:
        joined = pa.concat_tables(tables, promote_options="permissive")
    except pa.ArrowException as error:
        raise InputError(f"The parts of {source} are not of one table ({error}).") from None
    with _damage_named(source):
        table = _table(source, joined)
    notes = (*folder.passed_over(parts, "no Parquet"), *table.notes)
    return replace(table, notes=notes, folder=folder.path.parent)


@contextmanager
def _damage_named(source: object) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise damaged(source, "a Parquet file", error) from None


def _check_size(source: str, n_rows: int, schema: Any, check_size: SizeCheck) -> None:
    check_size(n_rows, schema.names)
    check_bytes(source, 8 * n_rows * len(schema))


def _table(source: str, arrow: Any) -> Table:
    index = (arrow.schema.pandas_metadata or {}).get("index_columns", [])
    named = []
    notes = []
    for name, cells in zip(arrow.column_names, arrow.columns, strict=True):
        if cells.type in (pa.string(), pa.large_string()) and not _is_utf8(cells):
            contents = cells.cast(pa.large_binary()).fill_null(b"").to_pylist()
            texts = [content.decode(errors="replace") for content in contents]
            row = next(row for row, text in enumerate(texts) if text.encode() != contents[row])
            notes.append(f"replaced bytes that are not UTF-8 in '{name}', first in row {row}")
            cells = pa.chunked_array([texts])
        named.append((name, replace(_column(cells), is_index=name in index)))
    return Table.of(source, named, notes=tuple(notes))


def _is_utf8(texts: Any) -> bool:
    try:
        texts.validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


def _column(cells: Any) -> Column:
    if pa.types.is_integer(cells.type) or pa.types.is_float64(cells.type):
        return Column(cells, stores_numbers=True)
    if pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type):
        return Column(stripped(cells.cast(pa.string()).fill_null("")))
    if pa.types.is_decimal(cells.type):
        return Column(cells.cast(pa.string()).fill_null(""), stores_numbers=True)
    try:
        return Column.of(cells.to_pandas())
    except (ValueError, OverflowError, NotImplementedError):  # a date that Python cannot hold
        return Column(cells.cast(pa.string()).fill_null(""))
