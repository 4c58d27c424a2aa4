"""The rows that a model learns from, and the checks that they make sense."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.features.schema import Schema
from alcs_cdtm.io.labels import sort_labels
from alcs_cdtm.io.numerals import parse
from alcs_cdtm.io.spelling import matcher, twin_warnings
from alcs_cdtm.io.table import Table
from alcs_cdtm.wording import listed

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
        is_chosen = len(rows) < (len(table) - int(is_unusable.sum())) * (1 if chosen else 0.5)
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
