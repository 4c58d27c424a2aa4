"""NumPy's .npy, and .npz archives whose arrays share their rows. No pickle is ever loaded."""

import io
import zipfile
import zlib

import numpy as np
import pandas as pd

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.column import Column
from alcs_cdtm.io.formats.file import File, damaged
from alcs_cdtm.io.table import Table

NPY_START = b"\x93NUMPY"
_DAMAGE = (ValueError, EOFError, MemoryError, SyntaxError, zipfile.BadZipFile, zlib.error)


def is_npy(file: File) -> bool:
    is_archive = bool(file.members) and all(name.endswith(".npy") for name in file.members)
    return is_archive or file.data.startswith(NPY_START)


def read_npy(file: File) -> Table:
    """A matrix gives column1, column2, …; in an archive, the matrix X gives X1, X2, …"""
    try:
        loaded = np.load(io.BytesIO(file.data), allow_pickle=False)
        arrays = dict(loaded) if file.members else {"column": loaded}
    except _DAMAGE as error:
        raise damaged(file.source, "a NumPy file of numbers or text", error) from None
    columns: dict[str, np.ndarray] = {}
    for name, array in arrays.items():
        if array.dtype.names:
            columns |= {field: array[field] for field in array.dtype.names}
        elif array.ndim == 2:
            columns |= {f"{name}{place}": cells for place, cells in enumerate(array.T, start=1)}
        else:
            columns[name if file.members else "column1"] = array
    shapes = list({cells.shape for cells in columns.values()})
    if len(shapes) != 1 or len(shapes[0]) != 1:
        found = ", ".join(str(array.shape) for array in arrays.values())
        raise InputError(f"{file.source} must hold rows by columns, but its shape is {found}.")
    file.check_size(shapes[0][0], list(columns))
    return Table.of(file.source, [(name, _column(cells)) for name, cells in columns.items()])


def _column(cells: np.ndarray) -> Column:
    if cells.dtype.kind == "S":
        cells = np.char.decode(cells, "utf-8", "replace")
    return Column.of(pd.Series(cells.astype(cells.dtype.newbyteorder("=")), copy=False))
