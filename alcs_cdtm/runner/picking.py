"""One run of active learning on a pool: the selector's picks, and the learner's fits."""

import time
from copy import deepcopy
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from alcs_cdtm.errors import InputError
from alcs_cdtm.runner.protocols.cold_start import PoolSplit, fit_learner
from alcs_cdtm.selection.staged import Staged
from alcs_cdtm.selection.strategy import StrategySelector


class Trainer:
    """Fits the learner on some of a pool's rows.

    It keeps its last fit, so that the model that was just scored can guide the next query.
    """

    def __init__(self, learner: Any, seed: int, pool: PoolSplit) -> None:
        self.pool = pool
        self._learner = learner  # an EstimatorFactory
        self._seed = seed
        self._rows: list[int] | None = None
        self._model: Any = None

    def fit(self, rows: list[int]) -> Any:
        if rows != self._rows:
            self._model = fit_learner(self._new_learner(), self.pool, sorted(rows))
            self._rows = rows
        return self._model

    def labels_and_model(self, rows: list[int]) -> tuple[np.ndarray, Any]:
        return self.pool.y, self.fit(rows)

    @cached_property
    def _unfitted(self) -> Any:
        return self._learner.build(self._seed)

    def _new_learner(self) -> Any:
        """An unfitted estimator holds only parameters, which are quicker to copy than to set."""
        if isinstance(self._unfitted, BaseEstimator):
            return deepcopy(self._unfitted)
        return self._learner.build(self._seed)


class Picking:
    """The rows that a selector picks after a `start`, which it is asked for only when needed."""

    def __init__(self, selector: Any, trainer: Trainer, start: list[int], budget: int) -> None:
        inner = selector.strategy if isinstance(selector, Staged) else selector
        if isinstance(inner, StrategySelector) and inner.model_is_learner:
            inner.fitted_on = trainer.labels_and_model
        self._pool = trainer.pool
        self._budget = budget
        self._loop = self._pool.labeling(selector, budget, start)
        self._seconds = [0.0] * len(self._loop.answers)  # spent in the selector, up to each pick
        self._start_length, self._batch_size = len(start), 1
        if isinstance(selector, Staged):
            self._batch_size = selector.batch_size
            if selector.start is not None:
                self._start_length = selector.start_length(self._pool.n_classes)

    @property
    def batch_ends(self) -> range:
        """The numbers of labels at which the start, and then each batch, is complete."""
        return range(self._start_length or self._batch_size, self._budget + 1, self._batch_size)

    def first(self, n: int) -> list[int]:
        """Return the first `n` rows, or as many as the selector gives."""
        answers, began = self._loop.answers, time.perf_counter()
        spent = self._seconds[-1] if self._seconds else 0.0
        while len(answers) < n and (row := self._loop.ask()) is not None:
            self._seconds.append(round(spent + time.perf_counter() - began, 6))
            self._loop.tell(self._pool.y.item(row))
        if not answers:
            raise InputError("the selector asked for no row")
        return list(answers)[:n]

    def finished(self) -> dict[str, list[Any]]:
        """Pick the whole budget, and return the picks as they are stored.

        `rows` count within the pool and `dataset_rows` within the dataset. `steps` number the
        batches from 1, the start being 0.
        """
        rows = self.first(self._budget)
        after_start = np.arange(len(rows)) - self._start_length
        return {
            "rows": rows,
            "dataset_rows": np.asarray(self._pool.rows)[rows].tolist(),
            "labels": self._pool.y[rows].tolist(),
            "steps": np.maximum(after_start // self._batch_size + 1, 0).tolist(),
            "seconds": self._seconds,
        }
