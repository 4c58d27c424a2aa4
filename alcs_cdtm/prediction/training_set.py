"""The rows that a model learns from, and the checks that their labels make sense."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.features.language import language_notes
from alcs_cdtm.features.name_texts import Descriptions, can_use_names
from alcs_cdtm.features.schema import Schema
from alcs_cdtm.io.kinds import TEXT
from alcs_cdtm.io.labels import sort_labels
from alcs_cdtm.io.numerals import parse
from alcs_cdtm.io.spelling import duplicate_class_warnings, matcher
from alcs_cdtm.io.table import Table
from alcs_cdtm.labeling.declared_classes import notes_on_encoder, spelt_as_labels
from alcs_cdtm.limits import MAX_CLASSES
from alcs_cdtm.wording import counted, listed

# Below this many labels, one row moves a class's recall by more than 0.2.
_ENOUGH_LABELS = 5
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
    faults: list[str]  # on the unreadable pictures of each part but the last, which `schema` knows
    declared: dict[Any, str]  # the named classes' descriptions
    uses_names: bool  # then `classes` holds the declared ones too, with or without a label

    @classmethod
    def of(
        cls,
        table: Table,
        schema: Schema,
        labels: Mapping[int, Any],
        source: str,
        *,
        from_active_learning: bool,
        parts: Sequence[Table] = (),
        declared: Descriptions | None = None,
        may_use_names: bool = True,
    ) -> Self:
        """`source` says where the labels are, for messages. `table` may join several `parts`."""
        # The classes are checked before the slow encoding, and again without the unreadable rows.
        names = list(set(map(str, labels.values())))
        declared = spelt_as_labels(declared or {}, set(labels.values()))
        uses_names = may_use_names and can_use_names(schema, declared)
        named = set(declared) if uses_names else set()
        if declared and not uses_names and len(names) < 2:
            raise InputError(_why_names_are_not_enough(table, schema, may_use_names))
        _check_classes(list({*names, *map(str, named)}), source)
        if labels and not from_active_learning:  # what a person answered is a class, however rare
            _refuse_ids_and_measurements(names, len(labels), len(table), source)
        *earlier, last = parts or [table]
        blocks, faults = [], []
        for part in earlier:
            blocks.append(schema.read(part))
            faults += schema.faults(part.source)
        values = np.vstack([*blocks, schema.read(last)]) if blocks else schema.read(last)
        if (is_unusable := schema.unusable(values)).any():
            labels = {row: label for row, label in labels.items() if not is_unusable[row]}
        distinct = set(labels.values()) | named
        by_text = {str(label): label for label in distinct}
        if len(by_text) < len(distinct):
            raise InputError(f"{source} mixes labels such as 1 and '1'. Give them one type.")
        classes = tuple(by_text[text] for text in sort_labels(by_text))
        _check_classes(list(by_text), source)
        codes = {label: code for code, label in enumerate(classes)}
        rows = np.sort(np.fromiter(labels, dtype=int))
        y = np.array([codes[labels[row]] for row in rows.tolist()], dtype=int)
        n_usable = len(table) - int(is_unusable.sum())
        # Assume bias if a selector picked the rows, or if under half of them have labels.
        is_biased_sample = len(rows) < (n_usable if from_active_learning else n_usable / 2)
        return cls(
            table, schema, values, rows, y, classes, is_biased_sample, faults, declared, uses_names
        )

    @property
    def counts(self) -> np.ndarray:
        return np.bincount(self.y, minlength=len(self.classes))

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
        notes = self.faults + duplicate_class_warnings(
            map(str, self.classes), "give them one spelling"
        )
        notes += language_notes(self.schema, self.values)
        if self.uses_names:
            notes += notes_on_encoder(self.schema, self.declared)
        if not len(self.y):
            return notes
        if unknown := [f"'{name}'" for name in self.declared if name not in self.classes]:
            notes.append(f"No row is labelled {listed(unknown)}, so the model cannot predict that.")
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
            needed = f"To reach {_ENOUGH_LABELS} in each class, label {listed(missing, most=20)}."
            notes.append(f"With so few labels the figures are rough. {needed}")
        return notes

    def _leaking_columns(self) -> list[str]:
        """Name the columns in which each value, or each stretch of values, has one class."""
        # Any column tells the classes apart if nearly all labels are alike, or nearly all differ.
        if len(self.y) - max(self.counts.max(), len(self.classes)) < 2 * _ENOUGH_LABELS:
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


def unlabelled_note(n_rows: int, file: Path | None = None) -> str:
    where = f" of {file}" if file else ""
    return f"Training leaves out {counted(n_rows, 'row')}{where} with no label."


def _why_names_are_not_enough(table: Table, schema: Schema, may_use_names: bool) -> str:
    if not may_use_names:
        reason = "Only the default learner uses them, so leave `learner` and `method` out"
    elif not schema.named(TEXT):
        reason = (
            f"They are matched with free text, and no column of {table.source} is read as such. "
            "Name one with `text`"
        )
    else:
        reason = "These names are codes with no meaning. Describe each class in a `class_file`"
    return (
        f"The names of the classes cannot stand in for labels here. {reason}, or label rows of "
        "two classes."
    )


def _check_classes(classes: list[str], source: str) -> None:
    if len(classes) < 2:
        held = f"only the class '{classes[0]}'" if classes else "no labels"
        needed = "1 row of another class" if classes else "1 row of each"
        raise InputError(
            f"{source} holds {held}. Predicting takes two classes: label at least {needed}."
        )
    if len(classes) > MAX_CLASSES:
        raise InputError(
            f"{source} has {len(classes):,} different values, and a model takes at most "
            f"{MAX_CLASSES:,} classes. If they are ids or measurements, name another column with "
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
