"""Apache Parquet, through Arrow."""

from typing import Any

import pyarrow as pa

from alcs_cdtm.errors import InputError
from alcs_cdtm.file_size import check_bytes
from alcs_cdtm.io.column import Column, stripped
from alcs_cdtm.io.formats.file import File
from alcs_cdtm.io.table import Table


def is_parquet(file: File) -> bool:
    return file.data.startswith(b"PAR1") and (file.data.endswith(b"PAR1") or not file.is_text)


def read_parquet(file: File) -> Table:
    import pyarrow.parquet

    try:
        opened = pyarrow.parquet.ParquetFile(pa.BufferReader(file.data))
        metadata = opened.metadata
        file.check_size(metadata.num_rows, opened.schema_arrow.names)
        check_bytes(file.source, 8 * metadata.num_rows * metadata.num_columns)
        table = opened.read()
        columns = [_column(cells) for cells in table.columns]
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        raise file.damaged("a Parquet file", error) from None
    return Table.of(file.source, list(zip(table.column_names, columns, strict=True)))


def _column(cells: Any) -> Column:
    if pa.types.is_integer(cells.type) or pa.types.is_float64(cells.type):
        return Column(cells, stores_numbers=True)
    if pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type):
        return Column(stripped(cells.cast(pa.string()).fill_null("")))
    if pa.types.is_decimal(cells.type):
        return Column(cells.cast(pa.string()).fill_null(""), stores_numbers=True)
    return Column.of(cells.to_pandas())
