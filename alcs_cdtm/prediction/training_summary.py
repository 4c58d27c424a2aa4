"""What a model keeps of its training data, to tell when later rows are no longer like it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from alcs_cdtm.features.preparation import Preparation
from alcs_cdtm.features.schema import Schema
from alcs_cdtm.learners.arrays import flattened, rebuilt
from alcs_cdtm.prediction.column_summary import ColumnSummary, share_shifts
from alcs_cdtm.prediction.novelty import UNUSUAL_SHARE, Novelty

_KEY = "summary"
_MOST_NAMED = 20  # changed columns
_MOST_HELD_OUT = 1000  # on which the limit of a part rests


@dataclass(frozen=True)
class TrainingSummary:
    columns: ColumnSummary
    novelty: Novelty

    @classmethod
    def of(cls, schema: Schema, preparation: Preparation, values: np.ndarray) -> Self:
        return cls(ColumnSummary.of(schema, values), Novelty.fit(schema, preparation, values))

    def compare(
        self, schema: Schema, preparation: Preparation, values: np.ndarray, source: str
    ) -> tuple[np.ndarray, list[str]]:
        """Return which rows are unusual, and a warning on each column that has changed."""
        marks = self.novelty.marks(schema, preparation, values)
        changes = self.columns.changes(schema, values)
        for place in marks.keys() & schema.embedded:
            if self._are_many(int(marks[place].sum()), len(values)):
                share = marks[place].mean()
                changes[schema.names[place]] = (
                    f"in {share:.0%} of the rows it is unlike any in training"
                )
        notes = [
            f"{source}: the column '{name}' has changed since training: {change}."
            for name, change in list(changes.items())[:_MOST_NAMED]
        ]
        if len(changes) > _MOST_NAMED:
            notes.append(f"{len(changes) - _MOST_NAMED:,} more columns have changed.")
        if notes:
            notes.append(
                "A changed column can make predictions wrong. Check its unit and its spelling. If "
                "the change is real, label some of the new rows and train again."
            )
        is_impossible = self.columns.are_impossible(schema, values)
        return np.logical_or.reduce([is_impossible, *marks.values()]), notes

    def _are_many(self, n_unusual: int, n_rows: int) -> bool:
        n_held_out = np.array([min(int(self.columns.n_rows), _MOST_HELD_OUT)])
        usual = n_held_out * UNUSUAL_SHARE / len(self.novelty.parts)
        later = np.array([n_unusual]), np.array([n_rows])
        return bool(share_shifts(usual, n_held_out, *later, self.columns.counts.size)[0] > 0)

    def to_arrays(self) -> dict[str, np.ndarray]:
        return flattened(self.columns, _KEY) | self.novelty.to_arrays()

    @classmethod
    def from_arrays(
        cls, schema: Schema, preparation: Preparation, arrays: Mapping[str, np.ndarray]
    ) -> Self | None:
        """Return None for a model file of an earlier release, which has no summary."""
        if f"{_KEY}.n_rows" not in arrays:
            return None
        columns = rebuilt(ColumnSummary, arrays, _KEY)
        columns.check(schema)
        return cls(columns, Novelty.from_arrays(schema, preparation, arrays))
