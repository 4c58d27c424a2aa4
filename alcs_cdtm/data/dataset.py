"""A labelled numeric dataset, as the experiments use it."""

import hashlib
import logging
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from alcs_cdtm.errors import InputError
from alcs_cdtm.features.encoders.choice import EncoderChoice
from alcs_cdtm.features.schema import UNSEEN, Feature, Schema
from alcs_cdtm.io.formats.file import ReadOptions
from alcs_cdtm.io.formats.layout import NO_HEADER
from alcs_cdtm.io.kinds import declared_kinds
from alcs_cdtm.io.labels import NO_LABEL, read_labels
from alcs_cdtm.io.own_vectors import with_vectors
from alcs_cdtm.io.reader import read_table
from alcs_cdtm.io.spelling import duplicate_class_warnings
from alcs_cdtm.io.table import Table
from alcs_cdtm.wording import printable


@dataclass(frozen=True, eq=False)
class Dataset:
    """Features `X` (float64, C order) and labels `y`, which are positions in `classes`.

    A prepared dataset has a `schema`. Its `X` then holds NaN for a blank, a category's position
    among its levels, a date's days since 1970, and for a text, a picture or a vector a key into
    the schema's contents.

    Examples
    --------
    >>> from alcs_cdtm.data import load_dataset
    >>> haberman = load_dataset("haberman")
    >>> haberman.X.shape, haberman.classes[haberman.y[0]]
    ((306, 3), 'negative')
    """

    name: str
    X: np.ndarray
    y: np.ndarray
    classes: tuple[str, ...]
    feature_names: tuple[str, ...]
    schema: Schema | None = None
    groups: np.ndarray | None = None  # a number for each row; equal ones belong together

    @property
    def digest(self) -> str:
        """The SHA-256 of the shape, the values and the label codes; names play no part."""
        digest = hashlib.sha256(np.array(self.X.shape, dtype="<i8").tobytes())
        digest.update(np.ascontiguousarray(self.X, dtype="<f8").data)
        digest.update(np.ascontiguousarray(self.y, dtype="<i8").data)
        return digest.hexdigest()


def read_dataset(
    path: str | Path | Table,
    *,
    name: str,
    label: str | None = None,
    ignore: Iterable[str] = (),
    header: bool | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
    prepare: bool = False,
    text: Iterable[str] | str = (),
    image: Iterable[str] | str = (),
    encoder: str | None = None,
    embeddings: str | Path | None = None,
    groups: str | None = None,
) -> Dataset:
    """Read a labelled file without changing, filling in or dropping anything.

    Parameters
    ----------
    path : str or Path
        CSV, TSV, a workbook, Parquet, JSON, npy, KEEL or ARFF, gzipped or not; or a folder
        of pictures, with a folder for each class.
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
    prepare : bool
        Judge the columns as the command `predict` does, and leave out the rows with no label.
        A folder implies it, as does each of the following.
    text, image : iterable of str
        Columns to read as free text, and as the paths of pictures.
    encoder : str, optional
        `tfidf`, a model on the Hugging Face hub, or a folder that holds one.
    embeddings : str or Path, optional
        A file with a vector of your own for each row.
    groups : str, optional
        A column, such as the patient, whose equal cells mark rows that no fold may part.

    Examples
    --------
    >>> import pandas as pd
    >>> from alcs_cdtm.data import read_dataset
    >>> pd.DataFrame({"size": [1, 2, 9], "kind": ["ok", "ok", "bad"]}).to_csv("my.csv", index=False)
    >>> read_dataset("my.csv", name="mine", label="kind").classes
    ('bad', 'ok')
    """
    ignore = [*ignore, groups] if groups else list(ignore)
    if isinstance(path, Table):
        table = path
    else:
        expected = [*ignore, label] if label else ignore
        table = read_table(path, ReadOptions(header, encoding, sheet), expected=expected)
    table = with_vectors(table, embeddings)
    if groups:
        groups = table.resolve_name(groups)
    own = [column for column in table if not table[column].field_of]
    last = next((column for column in reversed(own) if column != groups), "")
    label = table.resolve_name(label or table.label or last)
    left_out = {label, *map(table.resolve_name, ignore)}
    names = [column for column in own if column not in left_out]
    if not names and embeddings is None:
        raise InputError(f"{table.source} has no feature column beside the label '{label}'.")
    y, classes, notes = read_labels(table, label)
    declared = declared_kinds(table, text=text, image=image)
    schema = None
    is_kept = y != NO_LABEL
    if prepare or declared or encoder or embeddings or table.kinds:
        choice = EncoderChoice(encoder)
        schema = Schema.learn(table, ignore=left_out, declared=declared, choice=choice)
        X = schema.read(table)
        is_kept &= ~schema.unusable(X)
        X, y = X[is_kept], y[is_kept]
        names = schema.names
        notes = [*notes, *schema.faults(table.source), *schema.unread_columns(table.source)]
    else:
        X = np.column_stack([_values_as_they_are(table, column) for column in names])
        _refuse_blanks(table, label, y == NO_LABEL)
        if table[label].levels:
            _values_as_they_are(table, label)  # refuses a label that the header does not list
    notes += [f"{table.source}: {note}." for note in table.notes if note != NO_HEADER]
    for warning in (*notes, *duplicate_class_warnings(classes, f"correct them in {table.source}")):
        logging.getLogger(__name__).warning(printable(warning))
    X, y = np.ascontiguousarray(X), y.astype(np.int64)
    group_numbers = _group_numbers(table, groups, is_kept) if groups else None
    return Dataset(name, X, y, classes, tuple(names), schema, group_numbers)


def _group_numbers(table: Table, column: str, is_kept: np.ndarray) -> np.ndarray:
    codes = read_labels(table, column).codes
    if (is_blank := is_kept & (codes == NO_LABEL)).any():
        where = table.locate(column, int(is_blank.argmax()))
        raise InputError(f"{where}: the group is missing. Give the row one, if only of its own.")
    return np.unique(codes[is_kept], return_inverse=True)[1]


def _values_as_they_are(table: Table, column: str) -> np.ndarray:
    """Return the numbers, or the positions among the levels that the header lists."""
    if levels := table[column].levels:
        values = Feature(name=column, kind="category", levels=levels).read(table)
        for row in np.flatnonzero(values == UNSEEN).tolist():
            if cell := table[column][row]:
                where = table.locate(column, row)
                raise InputError(f"{where}: the header does not list the value '{cell}'.")
        _refuse_blanks(table, column, values == UNSEEN)
        return values
    try:
        values = table.numbers(column)
    except InputError as error:
        advice = "If the column is no feature, name it with `label` or `ignore`; or set `prepare`."
        raise InputError(f"{error} {advice}") from None
    _refuse_blanks(table, column, np.isnan(values))
    return values


def _refuse_blanks(table: Table, column: str, blank: np.ndarray) -> None:
    if blank.any():
        raise InputError(
            f"{table.locate(column, int(blank.argmax()))}: the value is missing ({blank.sum()} in "
            "this column). Fill it in, remove the row, or set `prepare`."
        )
