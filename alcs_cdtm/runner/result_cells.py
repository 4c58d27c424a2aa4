"""Cells, the unit of storage, and what is computed for each."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from alcs_cdtm.features.schema import Schema
from alcs_cdtm.folds import Split
from alcs_cdtm.runner.predictions import Predictions


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()


def seed_from(*names: Any) -> int:
    """Derive a seed from names, so that job count and config order change nothing."""
    return int(digest(*names)[:8], 16)


@dataclass(frozen=True)
class Cell:
    """One method on one dataset in one repeat: on one fold, or on all when `fold` is None."""

    key: str  # a hash of the data, options, parameters, seed and code
    picks_key: str  # the same for the choice of rows alone, which protocols can share
    dataset: str
    method: Any  # an EstimatorFactory, as is the learner
    repeat: int
    fold: int | None
    seed: int
    learner: Any
    setting: str  # the `learner` column of the output
    curve: str  # the same without the budget, which is a curve's axis
    options: dict[str, Any]  # the budget, and the protocol's options that depend on the dataset
    metrics: tuple[str, ...]  # to be reported; they are no part of the key
    scorers: tuple[Any, ...] = ()  # of those metrics, if the cell must compute them itself

    def __str__(self) -> str:
        setting = f", {self.setting}" if self.setting else ""
        fold = "" if self.fold is None else f", fold {self.fold}"
        return f"{self.method.name} on {self.dataset}{setting}, repeat {self.repeat}{fold}"


@dataclass
class CellResult:
    """What a cell measured, as plain data for the store."""

    scores: list[tuple[str, int, float]]  # metric, fold, value
    curves: dict[str, list[tuple[int, float]]] = field(default_factory=dict)  # labels, value
    notes: list[str] = field(default_factory=list)
    queries: int | None = None  # how many were made, if they did not find every class
    details: list[tuple[int, str, float | str]] = field(default_factory=list)  # fold, name, value
    has_predictions: bool = False  # which are stored beside it, for metrics to be computed from


class Measurement(NamedTuple):
    result: CellResult
    predictions: Sequence[Predictions] = ()


@dataclass
class Workspace:
    """A task's dataset, and what its cells share so that nothing is computed twice."""

    X: np.ndarray
    y: np.ndarray
    schema: Schema | None = None  # the kinds of the columns, if they are to be prepared
    splits: Sequence[Split] = ()  # those that came with the data, if any
    groups: np.ndarray | None = None  # rows with the same number stay in one fold
    declared: dict[str, str] = field(default_factory=dict)  # each class's name and description
    picks: dict[str, Any] = field(default_factory=dict)  # kept in the store as well
    fits: dict[Any, Any] = field(default_factory=dict)

    @property
    def n_classes(self) -> int:
        return int(self.y.max()) + 1
