"""The labelled rows that `predict` learns from."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from alcs_cdtm.data.kinds import find_id, is_id
from alcs_cdtm.data.labels import read_labels, sort_labels
from alcs_cdtm.data.schema import FIRST_RELEASE, PLAIN, Schema
from alcs_cdtm.data.spelling import twin_warnings
from alcs_cdtm.data.table import Table
from alcs_cdtm.errors import InputError
from alcs_cdtm.features.preparation import Preparation
from alcs_cdtm.features.summary import later_table_notes, summary, table_notes
from alcs_cdtm.labeling.journal import Settings
from alcs_cdtm.labeling.label_file import LabelFile
from alcs_cdtm.labeling.session import labels_in, merge_settings
from alcs_cdtm.wording import counted, listed

# Below this many labels, one row moves a class's recall by more than 0.2.
_ENOUGH_LABELS = 5


class TrainingSet:
    """A table's features and its labels, from a column, a label file, or both.

    `check_size` is given the numbers of labels and of columns, first before any slow work.
    """

    def __init__(
        self,
        table: Table,
        label_path: Path | None,
        options: dict[str, Any],
        check_size: Callable[[int, int], None],
    ) -> None:
        file = LabelFile(label_path) if label_path else None
        settings = merge_settings(table, file.journal.settings if file else Settings(), options)
        if file is None:
            settings.label = settings.label or table.label
            if settings.label is None:
                raise InputError(
                    f"Say where the labels are: --label with a column of {table.source} "
                    f"({listed(table)}), or --labels with the file that 'label' wrote."
                )
        was_oracle = settings.label in settings.hidden
        answers = labels_in(table, settings.label) if settings.label and not was_oracle else {}
        check_size(len(answers), len(set(table) - settings.no_features()))
        self.schema = Schema.learn(
            table,
            ignore=settings.no_features(),
            declared=settings.declared_kinds(),
            options=FIRST_RELEASE if file else PLAIN,
        )
        self.values = self.schema.read(table)
        self._whole = Preparation(self.schema).fit(self.values)
        settings.id = settings.id or find_id(table, self.schema.ids)
        self._id_column = settings.id
        self.notes = table_notes(table, self.schema, summary(self.schema, self._whole, self.values))
        self.notes += read_labels(table, settings.label).notes if settings.label else []
        if was_oracle:
            self.notes.append(f"'{settings.label}' was the oracle, so only {label_path} is used.")
        if file:
            file.read(table, settings)
            answers |= file.answers
            self.notes += file.notes
        self.labels = {row: label for row, label in sorted(answers.items()) if label is not None}
        check_size(len(self.labels), len(self._whole.sources()))
        self.counts = Counter(self.labels.values())
        self.classes = sort_labels(self.counts)
        self._check_labels(str(label_path or f"{table.source}, column '{settings.label}'"))
        if file is None and (blank := len(table) - len(self.labels)):
            self.notes.append(f"Training leaves out {counted(blank, 'row')} with no label.")
        codes = {label: code for code, label in enumerate(self.classes)}
        self.X = self.values[list(self.labels)]
        self.y = np.array([codes[label] for label in self.labels.values()])

    def _check_labels(self, source: str) -> None:
        if len(self.classes) < 2:
            held = f"only the class '{self.classes[0]}'" if self.classes else "no labels"
            needed = "1 row of another class" if self.classes else "1 row of each"
            raise InputError(
                f"{source} holds {held}. Predicting takes two classes: label at least {needed}."
            )
        if len(self.classes) > max(50, len(self.labels) / 2):
            raise InputError(
                f"{source} has {len(self.classes):,} different values in {len(self.labels):,} "
                "rows, so it holds ids or measurements, not classes. Name another with --label."
            )
        self.notes += twin_warnings(self.classes, f"correct them in {source}")

    def shortfall(self) -> str | None:
        """Say how many more labels each class needs for its recall to mean much."""
        missing = [
            f"{_ENOUGH_LABELS - self.counts[label]} more of '{label}'"
            for label in self.classes
            if self.counts[label] < _ENOUGH_LABELS
        ]
        if not missing:
            return None
        return f"For {_ENOUGH_LABELS} labels per class, label {listed(missing, most=20)}."

    def match(self, table: Table) -> tuple[np.ndarray, list[str]]:
        """Read the features of the rows to predict, with notes on what is unusual in them."""
        values = self.schema.read(table)
        return values, later_table_notes(table, self.schema, self._whole, values)

    def id_in(self, table: Table) -> str | None:
        """Return the id of the rows to predict: the training table's, or else one of their own."""
        if self._id_column and (column := table.find(self._id_column)):
            return column
        used = {table.find(column) for column in self.schema.names}
        return find_id(table, (c for c in table if c not in used and is_id(table, c)))
