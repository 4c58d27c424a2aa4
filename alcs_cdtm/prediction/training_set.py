"""The rows that a model learns from: finding their labels, and checking that they make sense."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np

from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.features.schema import Schema
from alcs_cdtm.files import journal_path
from alcs_cdtm.io.formats.file import Reading
from alcs_cdtm.io.kinds import DATE, is_named_like_an_id
from alcs_cdtm.io.labels import sort_labels
from alcs_cdtm.io.numerals import parse
from alcs_cdtm.io.own_vectors import with_vectors
from alcs_cdtm.io.reader import read_table
from alcs_cdtm.io.spelling import matcher, twin_warnings
from alcs_cdtm.io.table import Table
from alcs_cdtm.labeling.audit import Audit
from alcs_cdtm.labeling.pool_file import PoolFile, open_pool
from alcs_cdtm.labeling.store.settings import named_in
from alcs_cdtm.prediction.classifier import ClassifierSpec
from alcs_cdtm.wording import counted, listed

# Below this many labels, one row moves a class's recall by more than 0.2.
_ENOUGH_LABELS = 5
_MOST_CLASSES = 1000
_MOST_DISTINCT_SHARE = 0.9  # of a column's labels; if more of them differ, they are ids
_LEAK_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """The `values` of a whole table, and the class `y` of each of its labelled `rows`.

    `is_biased_sample` says that those rows may be no fair sample of the table.
    """

    table: Table
    schema: Schema
    values: np.ndarray
    rows: np.ndarray
    y: np.ndarray
    classes: tuple[Any, ...]
    is_biased_sample: bool

    @classmethod
    def of(
        cls,
        table: Table,
        schema: Schema,
        labels: Mapping[int, Any],
        source: str,
        *,
        from_active_learning: bool,
    ) -> Self:
        """`source` says where the labels are, for messages."""
        # The classes are checked before the slow encoding, and again without the unreadable rows.
        names = list(set(map(str, labels.values())))
        _check_classes(names, source)
        if not from_active_learning:  # what a person answered is a class, however rare
            _refuse_ids_and_measurements(names, len(labels), len(table), source)
        values = schema.read(table)
        if (is_unusable := schema.unusable(values)).any():
            labels = {row: label for row, label in labels.items() if not is_unusable[row]}
        by_text = {str(label): label for label in set(labels.values())}
        if len(by_text) < len(set(labels.values())):
            raise InputError(f"{source} mixes labels such as 1 and '1'. Give them one type.")
        classes = tuple(by_text[text] for text in sort_labels(by_text))
        _check_classes(list(by_text), source)
        codes = {label: code for code, label in enumerate(classes)}
        rows = np.sort(np.fromiter(labels, dtype=int))
        y = np.array([codes[labels[row]] for row in rows.tolist()])
        n_usable = len(table) - int(is_unusable.sum())
        # Assume bias if a selector picked the rows, or if under half of them have labels.
        is_biased_sample = len(rows) < (n_usable if from_active_learning else n_usable / 2)
        return cls(table, schema, values, rows, y, classes, is_biased_sample)

    @property
    def counts(self) -> np.ndarray:
        return np.bincount(self.y)

    def labelled(self, matrix: np.ndarray) -> np.ndarray:
        """Return the labelled rows of a matrix, with no copy if those are all."""
        return matrix if len(self.rows) == len(matrix) else matrix[self.rows]

    def position(self, positive: Any) -> int | None:
        if positive is None:
            return None
        names = [str(label) for label in self.classes]
        if (place := matcher(names)(str(positive))) is None:
            raise InputError(f"No label is '{positive}'. {suggestion(str(positive), names)}")
        return place

    def warnings(self) -> list[str]:
        notes = twin_warnings(map(str, self.classes), "give them one spelling")
        are_numbers = _as_numbers([str(label) for label in self.classes]) is not None
        if are_numbers and len(self.classes) > max(20, len(self.y) / 2):
            notes.append(
                f"The {len(self.y):,} labels are {len(self.classes):,} different numbers, and each "
                "counts as a class. If they are measurements, group them into ranges first."
            )
        if leaks := self._leaking_columns():
            notes.append(
                f"Each of these columns alone gives every label away: {listed(leaks)}. If it is a "
                "copy of the label, or is not known for new rows, leave it out with `ignore`."
            )
        missing = [
            f"{_ENOUGH_LABELS - count} more of '{label}'"
            for label, count in zip(self.classes, self.counts, strict=True)
            if count < _ENOUGH_LABELS
        ]
        if missing:
            needed = f"For {_ENOUGH_LABELS} labels per class, label {listed(missing, most=20)}."
            notes.append(f"With so few labels the figures are rough. {needed}")
        return notes

    def _leaking_columns(self) -> list[str]:
        """Name the columns in which each value, or each stretch of values, has one class."""
        if len(self.y) - self.counts.max() < 2 * _ENOUGH_LABELS:
            return []
        sample = np.random.default_rng(0).permutation(len(self.y))[:_LEAK_ROWS]
        y, leaks = self.y[sample], []
        n_classes = len(np.unique(y))
        for feature, column in zip(self.schema.features, self.values.T, strict=True):
            levels, places = np.unique(column[self.rows[sample]], return_inverse=True)
            pairs = np.unique(places * len(self.classes) + y)
            if len(pairs) > len(levels) or n_classes < 2:
                continue
            n_stretches = 1 + np.count_nonzero(np.diff(pairs % len(self.classes)))
            if n_stretches == n_classes or len(levels) * 2 * _ENOUGH_LABELS <= len(y):
                leaks.append(feature.name)
        return leaks


@dataclass(frozen=True)
class TableFile:
    """A user's file, and how to read it.

    `columns` names the columns that have a role: `id` and `label` name one each, and `ignore`,
    `categorical`, `numeric`, `text` and `image` several. `embeddings` holds a vector for each row.
    """

    path: Path
    reading: Reading | None = None
    columns: Mapping[str, Any] = field(default_factory=dict)
    embeddings: Path | None = None

    def read(self, names: list[str], numbers: list[str]) -> Table:
        """Read rows to classify, given the training table's column `names` and its `numbers`."""
        words = [name for name in (*names, *named_in(self.columns)) if any(map(str.isalpha, name))]
        table = read_table(self.path, self.reading, expected=words, may_be_numbers=numbers)
        return with_vectors(table, self.embeddings)


@dataclass(frozen=True, eq=False)
class LabelledPool:
    """A training file with every label by row, from its column of labels, its label file or both.

    `truth_column` is the column that a later table may be scored against.
    """

    file: PoolFile
    labels: dict[int, Any]
    audits: list[Audit]
    truth_column: str | None

    @property
    def audited(self) -> dict[int, Any]:
        """The labels that test the model, and so do not train it."""
        drawn = {row for audit in self.audits for row in audit["rows"]}
        return {row: self.labels[row] for row in drawn if row in self.labels}


@dataclass(frozen=True, eq=False)
class TrainingData:
    """The `training` set of a `pool`, and notes for the user on how it was read.

    `read_ahead` holds the table of the file to classify, if that is another file.
    """

    pool: LabelledPool
    training: TrainingSet
    read_ahead: dict[Path, Table]
    notes: list[str]


def load_training_data(
    file: TableFile,
    label_path: Path | None,
    to_classify: TableFile,
    spec: ClassifierSpec,
    encoder: str | None,
    accept_changes: bool,
) -> TrainingData:
    """Read a training file and its labels. Leave out the dates and ids that `to_classify` lacks."""
    pool = _open_for_training(file, label_path, encoder)
    notes: list[str] = []
    read_ahead = {}
    if to_classify.path.samefile(file.path):
        pool.embeddings = file.embeddings or to_classify.embeddings
    else:
        numbers = [name for name in pool.table if not pool.table[name].is_text]
        read_ahead[to_classify.path] = to_classify.read(list(pool.table), numbers)

    truth_column = _settle_label_column(pool, notes)
    labels: dict[int, Any] = {}
    if pool.settings.label:
        in_column = pool.labels_in(pool.settings.label)
        labels = in_column.by_row()
        notes += in_column.notes
    spec.check_size(len(labels), len(set(pool.table) - pool.settings.no_features()))
    table, schema = pool.learn_schema(spec.preparation(pool.earlier_preparation), accept_changes)
    for later in read_ahead.values():
        schema = _usable_on(later, schema)
    notes += pool.encoder_changes()
    audits = []
    if label_path:
        store = pool.label_store(accept_changes)
        notes += store.sync_notes
        # An answer overrules the pool's own label, and a skip removes it.
        labels = {
            row: label for row, label in (labels | store.answers).items() if label is not None
        }
        audits = store.journal.audits
        if rows := listed(store.journal.disputes):
            notes.append(f"Labellers disagree on these rows, so the first counts: {rows}.")
    elif n_blank := len(table) - len(labels):
        notes.append(f"Training leaves out {counted(n_blank, 'row')} with no label.")

    labelled = LabelledPool(pool, labels, audits, truth_column)
    audited = labelled.audited
    train_labels = {row: label for row, label in labels.items() if row not in audited}
    source = str(label_path or f"{table.source}, column '{pool.settings.label}'")
    training = TrainingSet.of(
        table, schema, train_labels, source, from_active_learning=label_path is not None
    )
    return TrainingData(labelled, training, read_ahead, notes)


def _settle_label_column(pool: PoolFile, notes: list[str]) -> str | None:
    """Settle which column trains the model, and return the one that holds the truth."""
    settings, table = pool.settings, pool.table
    if pool.label_path is None:
        settings.label = settings.label or table.label
        if not settings.label:
            raise InputError(
                f"Say where the labels are: `label` with a column of {table.source} "
                f"({listed(table)}), or `labels` with the file that 'label' wrote."
            )
    truth_column = settings.label or next(iter(settings.hidden), None)
    if settings.label in settings.hidden:
        notes.append(f"'{truth_column}' was the oracle, so only {pool.label_path} is used.")
        settings.label = pool.saved_settings.label
    return truth_column


def _open_for_training(file: TableFile, label_path: Path | None, encoder: str | None) -> PoolFile:
    if journal_path(file.path).exists():
        raise InputError(f"{file.path} is a label file. Give it as `labels`, its pool as `train`.")

    def revise_options(table: Table) -> dict[str, Any]:
        column = file.columns.get("label")
        if column and not table.find_name(column) and Path(column).is_file():
            raise InputError(f"`label` takes a column. For the file {column}, write `labels`.")
        # The id may be a column that only the file to classify has.
        return {"id": table.find_name(file.columns.get("id") or "")}

    options = {**file.columns, "encoder": encoder, "embeddings": file.embeddings}
    return open_pool(file.path, label_path, options, file.reading, revise_options=revise_options)


def _usable_on(later: Table, schema: Schema) -> Schema:
    """Dates and ids are often absent from a later table, and a model can do without them."""
    reasons = {}
    for feature in schema.features:
        is_grouping = is_named_like_an_id(feature.name) and feature.folds_case
        if feature.kind == DATE or is_grouping:
            try:
                feature.read(later)
            except InputError:
                reasons[feature.name] = f"missing or unclear in {later.source}"
    kept = tuple(feature for feature in schema.features if feature.name not in reasons)
    if not kept:
        return schema
    return schema.model_copy(update={"features": kept, "left_out": schema.left_out | reasons})


def _check_classes(classes: list[str], source: str) -> None:
    if len(classes) < 2:
        held = f"only the class '{classes[0]}'" if classes else "no labels"
        needed = "1 row of another class" if classes else "1 row of each"
        raise InputError(
            f"{source} holds {held}. Predicting takes two classes: label at least {needed}."
        )
    if len(classes) > _MOST_CLASSES:
        raise InputError(
            f"{source} has {len(classes):,} different values, and a model takes at most "
            f"{_MOST_CLASSES:,} classes. If they are ids or measurements, name another column with "
            "`label`. If they are classes, merge some."
        )


def _refuse_ids_and_measurements(
    classes: list[str], n_labels: int, n_rows: int, source: str
) -> None:
    numbers = _as_numbers(classes)
    if numbers is not None and (numbers != np.round(numbers)).any():
        most = min(50, max(8, n_labels / 3))  # fractions are classes if they repeat, as grades do
    elif n_labels < n_rows / 2:
        most = n_labels  # the first labels of a pool may each be of a new class
    elif numbers is None:
        most = max(50, _MOST_DISTINCT_SHARE * n_labels)
    else:
        most = max(20 if n_labels == n_rows else 50, _MOST_DISTINCT_SHARE * n_labels)
    if numbers is not None:  # hundreds of numbers that seldom repeat are amounts
        most = min(most, max(200, n_labels / 2))
    if len(classes) > most:
        raise InputError(
            f"{source} has {len(classes):,} different values in {n_labels:,} rows, so it holds "
            "ids or measurements, not classes. Name another column with `label`."
        )


def _as_numbers(classes: list[str]) -> np.ndarray | None:
    numbers = np.array([parse(label.replace(",", "."), ".") for label in classes])
    return None if np.isnan(numbers).any() else numbers
