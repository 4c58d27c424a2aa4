"""A labelled numeric dataset, as the experiments use it."""

import hashlib
import logging
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from alcs_cdtm.data.numerals import parse
from alcs_cdtm.data.spelling import twin_warnings
from alcs_cdtm.data.table import Table, read_table
from alcs_cdtm.errors import InputError


@dataclass(frozen=True, eq=False)
class Dataset:
    """Features `X` (float64, C order) and labels `y`, which are positions in `classes`."""

    name: str
    X: np.ndarray
    y: np.ndarray
    classes: tuple[str, ...]
    feature_names: tuple[str, ...]

    @property
    def digest(self) -> str:
        """The SHA-256 of the shape, the values and the label codes; names play no part."""
        digest = hashlib.sha256(np.array(self.X.shape, dtype="<i8").tobytes())
        digest.update(np.ascontiguousarray(self.X, dtype="<f8").data)
        digest.update(np.ascontiguousarray(self.y, dtype="<i8").data)
        return digest.hexdigest()


def read_dataset(
    path: str | Path,
    *,
    name: str,
    label: str | None = None,
    ignore: Iterable[str] = (),
    header: bool | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
) -> Dataset:
    """Read a labelled file without changing, filling in or dropping anything.

    Parameters
    ----------
    path : str or Path
        CSV, TSV, xlsx, KEEL or ARFF, gzipped or not.
    name : str
        What tables call the dataset.
    label : str, optional
        The label column; by default KEEL's @outputs, or else the last column.
    ignore : iterable of str
        Columns to leave out, such as an id. Every other column is a feature.
    header : bool, optional
        Whether the first row names the columns, if the file does not make that plain.
    encoding : str
        The encoding of a text file.
    sheet : str, optional
        The sheet of a workbook that holds several tables.
    """
    ignore = list(ignore)
    expected = [*ignore, label] if label else ignore
    table = read_table(path, header=header, encoding=encoding, sheet=sheet, expected=expected)
    label = table.column(label or table.label or table.frame.columns[-1])
    left_out = {label, *map(table.column, ignore)}
    features = tuple(column for column in table.frame if column not in left_out)
    if not features:
        raise InputError(f"{table.source} has no feature column beside the label '{label}'.")
    X = np.column_stack([_feature(table, column) for column in features])
    _refuse_blanks(table, label, (table.frame[label] == "").to_numpy())
    if label in table.levels:
        _feature(table, label)
    classes = sort_labels(table.frame[label])
    for warning in twin_warnings(classes, f"correct them in {table.source}"):
        logging.getLogger(__name__).warning(warning)
    y = table.frame[label].map({text: code for code, text in enumerate(classes)})
    return Dataset(name, np.ascontiguousarray(X), np.array(y, dtype=np.int64), classes, features)


def sort_labels(labels: Iterable[str]) -> tuple[str, ...]:
    """Return the distinct labels in order: by value if all are numbers, else as text."""
    distinct = sorted(set(labels))
    values = {label: parse(label, ".") for label in distinct}
    if np.isnan(list(values.values())).any():
        return tuple(distinct)
    return tuple(sorted(distinct, key=values.__getitem__))


def _feature(table: Table, column: str) -> np.ndarray:
    if column not in table.levels:
        try:
            values = table.numbers(column)
        except InputError as error:
            raise InputError(
                f"{error} If the column is no feature, name it as the 'label' or under 'ignore'."
            ) from None
    else:
        cells = table.frame[column]
        values = cells.map({text: i for i, text in enumerate(table.levels[column])}).to_numpy(float)
        for row in np.flatnonzero(np.isnan(values) & (cells != "").to_numpy())[:1]:
            raise InputError(
                f"{table.locate(column, row)}: the header does not list the value '{cells[row]}'."
            )
    _refuse_blanks(table, column, np.isnan(values))
    return values


def _refuse_blanks(table: Table, column: str, blank: np.ndarray) -> None:
    if blank.any():
        raise InputError(
            f"{table.locate(column, int(blank.argmax()))}: the value is missing ({blank.sum()} in "
            "this column). Experiments change no data, so fill it in or remove the row."
        )
