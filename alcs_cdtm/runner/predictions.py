"""What a classifier said about the rows of a test fold. Every metric is computed from this."""

import io
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from alcs_cdtm.thresholds.scorer import is_one_versus_one


@dataclass(frozen=True)
class Predictions:
    """Classes are coded 0, 1, 2, … and the scores have a column for each, if there are any."""

    fold: int
    truth: np.ndarray
    predicted: np.ndarray
    decisions: np.ndarray | None = None  # of two classes, only the second has a column
    probabilities: np.ndarray | None = None

    @classmethod
    def of(
        cls, model: Any, X: Any, predicted: Any, truth: np.ndarray, n_classes: int, fold: int
    ) -> Self:
        """Add the model's scores to its predictions."""
        decisions = _class_columns(model, "decision_function", X, n_classes)
        if decisions is not None and n_classes == 2:
            decisions = decisions[:, 1]
        probabilities = _class_columns(model, "predict_proba", X, n_classes)
        return cls(fold, truth, np.ravel(predicted).astype(int), decisions, probabilities)

    @classmethod
    def pooled(cls, folds: Sequence["Predictions"]) -> Self:
        """Return all folds as one, numbered 0."""

        def joined(name: str) -> Any:
            parts = [getattr(fold, name) for fold in folds]
            return None if any(part is None for part in parts) else np.concatenate(parts)

        return cls(0, *map(joined, ("truth", "predicted", "ranking", "probabilities")))

    @property
    def ranking(self) -> np.ndarray | None:
        """The decisions, or else the probabilities in the same shape."""
        if self.decisions is not None or self.probabilities is None:
            return self.decisions
        return self.probabilities[:, 1] if self.probabilities.shape[1] == 2 else self.probabilities

    def with_rarer_second(self, class_sizes: np.ndarray) -> "Predictions":
        """Swap two classes if need be, since metrics take class 1 for the positive one."""
        if len(class_sizes) != 2 or class_sizes[1] <= class_sizes[0]:
            return self
        return Predictions(
            self.fold,
            1 - self.truth,
            1 - self.predicted,
            None if self.decisions is None else -self.decisions,
            None if self.probabilities is None else self.probabilities[:, ::-1],
        )


def _class_columns(model: Any, method: str, X: Any, n_classes: int) -> np.ndarray | None:
    """Return None if there is no score for each class. A class that the model never saw gets 0."""
    # No metric may ever ask for scores, so a model that cannot give them must not fail its cell.
    with suppress(Exception):
        known = np.asarray(getattr(model, method)(X.copy()), dtype=float)
        if known.ndim == 1:
            known = np.column_stack([-known, known])
        if method == "decision_function" and known.shape[1] > 2 and is_one_versus_one(model):
            return None
        classes = np.asarray(getattr(model, "classes_", range(n_classes)), dtype=int)
        if known.shape[1] == len(classes):
            scores = np.zeros((len(known), n_classes))
            scores[:, classes] = known
            return scores
    return None


def to_bytes(folds: Sequence[Predictions]) -> bytes:
    """Return a .npy file with a record for each test row."""
    columns = {"fold": np.concatenate([np.full(len(each.truth), each.fold) for each in folds])}
    for name in ("truth", "predicted", "decisions", "probabilities"):
        parts = [getattr(each, name) for each in folds]
        if all(part is not None for part in parts):
            columns[name] = np.concatenate(parts)
    fields = [(name, _smallest_type(each), each.shape[1:]) for name, each in columns.items()]
    records = np.empty(len(columns["fold"]), fields)
    for name, values in columns.items():
        records[name] = values
    np.save(file := io.BytesIO(), records)
    return file.getvalue()


def from_bytes(content: bytes) -> list[Predictions]:
    records = np.load(io.BytesIO(content))
    folds = records["fold"]
    columns = {
        name: records[name].astype(int if name in ("truth", "predicted") else float)
        for name in records.dtype.names[1:]
    }
    starts = [0, *(np.flatnonzero(folds[1:] != folds[:-1]) + 1).tolist()]
    return [
        Predictions(int(folds[start]), **{name: each[start:end] for name, each in columns.items()})
        for start, end in zip(starts, [*starts[1:], len(folds)], strict=True)
    ]


def _smallest_type(values: np.ndarray) -> np.dtype:
    if values.dtype.kind == "f":
        return values.dtype  # fewer digits would tie scores that differ
    return np.min_scalar_type(-1 - int(np.abs(values).max()))
