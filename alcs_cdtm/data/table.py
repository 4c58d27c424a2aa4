"""The one reader of users' files: every format becomes a table of text cells."""

import gzip
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from alcs_cdtm.data.arff_file import read_arff
from alcs_cdtm.data.delimited import read_delimited
from alcs_cdtm.data.keel import read_keel
from alcs_cdtm.errors import InputError, suggestion


@dataclass(frozen=True, eq=False)
class Table:
    """A file's cells as stripped text, with what is needed to interpret and locate them."""

    source: str
    frame: pd.DataFrame
    lines: list[int]
    decimal: str
    levels: dict[str, tuple[str, ...]]
    label: str | None

    def column(self, name: str) -> str:
        if name not in self.frame:
            raise InputError(f"{self.source} has no column '{name}'. {suggestion(name, self.frame)}")
        return name

    def locate(self, column: str, row: int) -> str:
        return f"{self.source}, line {self.lines[row]}, column '{column}'"

    def numbers(self, column: str, *, allow_infinite: bool = False) -> np.ndarray:
        values = np.full(len(self.frame), np.nan)
        for row, cell in enumerate(self.frame[column].tolist()):
            try:
                values[row] = float(cell or "nan")
                if np.isinf(values[row]) and not allow_infinite:
                    raise ValueError
            except ValueError:
                raise InputError(f"{self.locate(column, row)}: '{cell}' is not a number.") from None
        return values


def read_table(path: str | Path, *, header: bool | None = None, encoding: str = "utf-8") -> Table:
    path = Path(path)
    data = path.read_bytes()
    text = (gzip.decompress(data) if path.suffix == ".gz" else data).decode(encoding)
    if ".arff" in path.suffixes:
        cells = read_arff(text, str(path))
    elif text.startswith("@"):
        cells = read_keel(text, str(path))
    else:
        cells = read_delimited(text, str(path), header)
    frame = pd.DataFrame(cells.rows, columns=cells.names, dtype=object)
    return Table(str(path), frame, cells.lines, cells.decimal, cells.levels, cells.label)
