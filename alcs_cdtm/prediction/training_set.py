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
from alcs_cdtm.labeling.pool_file import OpenPool, open_pool
from alcs_cdtm.labeling.store.settings import named_in
from alcs_cdtm.prediction.classifier import ClassifierSpec
from alcs_cdtm.wording import counted, listed

# Below this many labels, one row moves a class's recall by more than 0.2.
_ENOUGH_LABELS = 5
_MOST_CLASSES = 1000
_LEAK_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """The `values` of a whole table, and the class `y` of each of its labelled `rows`.

    `is_chosen` says that those rows may be no fair sample of the table.
    """

    table: Table
    schema: Schema
    values: np.ndarray
    rows: np.ndarray
    y: np.ndarray
    classes: tuple[Any, ...]
    is_chosen: bool

    @classmethod
    def of(
        cls, table: Table, schema: Schema, labels: Mapping[int, Any], source: str, *, chosen: bool
    ) -> Self:
        """`source` says where the labels are. Fewer than half of the rows count as chosen."""
        _check_classes(list(set(map(str, labels.values()))), len(labels), len(table), source)
        values = schema.read(table)  # only now, as encoding can take long
        if (is_unusable := schema.unusable(values)).any():
            labels = {row: label for row, label in labels.items() if not is_unusable[row]}
        by_text = {str(label): label for label in set(labels.values())}
        if len(by_text) < len(set(labels.values())):
            raise InputError(f"{source} mixes labels such as 1 and '1'. Give them one type.")
        classes = tuple(by_text[text] for text in sort_labels(by_text))
        _check_classes(list(by_text), len(labels), len(table), source)
        codes = {label: code for code, label in enumerate(classes)}
        rows = np.sort(np.fromiter(labels, dtype=int))
        y = np.array([codes[labels[row]] for row in rows.tolist()])
        n_usable = len(table) - int(is_unusable.sum())
        is_chosen = len(rows) < (n_usable if chosen else n_usable / 2)
        return cls(table, schema, values, rows, y, classes, is_chosen)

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


class TrainingFile:
    """A file's `training` set, from its column of labels, its label file or both.

    Attributes
    ----------
    labels : every label by row, the `audited` ones too.
    truth_column : the column that a later table may be scored against.
    target : the file that is to be classified.
    target_table : its table, or None if it is the training file itself.
    """

    def __init__(
        self,
        file: TableFile,
        label_path: Path | None,
        target: TableFile,
        spec: ClassifierSpec,
        encoder: str | None,
        accept_changes: bool,
    ) -> None:
        pool = _open_for_training(file, label_path)
        self.settings = pool.settings
        self.notes: list[str] = []
        self.audits: list[Audit] = []
        self.target = target
        self.target_table = None
        embeddings = file.embeddings
        if target.path.samefile(file.path):
            embeddings = embeddings or target.embeddings
        else:
            numbers = [name for name in pool.table if not pool.table[name].is_text]
            self.target_table = target.read(list(pool.table), numbers)

        self.truth_column = self._choose_label_column(pool)
        self.labels = self._labels_in_column(pool)
        spec.check_size(len(self.labels), len(set(pool.table) - self.settings.no_features()))
        preparation = spec.preparation(pool.earlier_preparation)
        table, schema = pool.learn_schema(preparation, encoder, embeddings, accept_changes)
        if self.target_table is not None:
            schema = _usable_on(self.target_table, schema)
        self.notes += pool.encoder_changes()
        if label_path:
            self._add_answers(pool, accept_changes)
        elif n_blank := len(table) - len(self.labels):
            self.notes.append(f"Training leaves out {counted(n_blank, 'row')} with no label.")

        drawn = {row for audit in self.audits for row in audit["rows"]}
        self.audited = {row: self.labels[row] for row in drawn if row in self.labels}
        taught = self.labels
        if drawn:
            taught = {row: label for row, label in self.labels.items() if row not in drawn}
        source = str(label_path or f"{table.source}, column '{self.settings.label}'")
        self.training = TrainingSet.of(table, schema, taught, source, chosen=label_path is not None)

    def _choose_label_column(self, pool: OpenPool) -> str | None:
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
            self.notes.append(
                f"'{truth_column}' was the oracle, so only {pool.label_path} is used."
            )
            settings.label = pool.remembered.label
        return truth_column

    def _labels_in_column(self, pool: OpenPool) -> dict[int, Any]:
        if not pool.settings.label:
            return {}
        labels = pool.labels_in(pool.settings.label)
        self.notes += labels.notes
        return labels.by_row()

    def _add_answers(self, pool: OpenPool, accept_changes: bool) -> None:
        """An answer overrules the pool's own label, and a skip removes it."""
        store = pool.label_store(accept_changes)
        self.notes += store.sync_notes
        known = self.labels | store.answers
        self.labels = {row: label for row, label in known.items() if label is not None}
        self.audits = store.journal.audits
        if store.journal.disputes:
            rows = listed(store.journal.disputes)
            self.notes.append(f"Labellers disagree on these rows, so the first counts: {rows}.")


def _open_for_training(file: TableFile, label_path: Path | None) -> OpenPool:
    if journal_path(file.path).exists():
        raise InputError(f"{file.path} is a label file. Give it as `labels`, its pool as `train`.")

    def revise_options(table: Table) -> dict[str, Any]:
        column = file.columns.get("label")
        if column and not table.find_name(column) and Path(column).is_file():
            raise InputError(f"`label` takes a column. For the file {column}, write `labels`.")
        # The id may be a column that only the file to classify has.
        return {"id": table.find_name(file.columns.get("id") or "")}

    return open_pool(
        file.path, label_path, file.columns, file.reading, revise_options=revise_options
    )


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


def _check_classes(classes: list[str], n_labels: int, n_rows: int, source: str) -> None:
    if len(classes) < 2:
        held = f"only the class '{classes[0]}'" if classes else "no labels"
        needed = "1 row of another class" if classes else "1 row of each"
        raise InputError(
            f"{source} holds {held}. Predicting takes two classes: label at least {needed}."
        )
    numbers = np.array([parse(label.replace(",", "."), ".") for label in classes[:_MOST_CLASSES]])
    are_numbers = not np.isnan(numbers).any()
    # A cold start holds about as many classes as labels, but not a table that is labelled whole.
    most = max(20 if are_numbers and n_labels == n_rows else 50, n_labels / 2)
    if are_numbers and (numbers != np.round(numbers)).any():
        most = min(50, max(8, n_labels / 3))
    if len(classes) > min(most, _MOST_CLASSES):
        raise InputError(
            f"{source} has {len(classes):,} different values in {n_labels:,} rows, so it holds "
            "ids or measurements, not classes. Name another column with `label`."
        )
