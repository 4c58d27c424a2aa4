"""Strategies: selectors that are written as one function of the labels so far and a model."""

from collections.abc import Callable, Mapping
from copy import copy
from typing import Any, ClassVar

import numpy as np
from sklearn.base import clone

from alcs_cdtm.errors import InputError
from alcs_cdtm.learners.feature_blocks import with_embedding_width
from alcs_cdtm.learners.quick_model import QuickModel, ScaledPool
from alcs_cdtm.limits import check_size
from alcs_cdtm.selection.base import Queries, Selector


class Strategy(Selector):
    """A selector that is asked for the next rows, given the labels so far and a fitted model.

    Write `query`. It is first called once two classes are known, since a model needs two; until
    then the rows are random. A strategy that draws random numbers takes a ``random_state``.

    Attributes
    ----------
    needs_model : bool
        Set it to False in a class that ignores `model`, which is then None and costs no fit.

    Examples
    --------
    >>> import numpy as np
    >>> from alcs_cdtm.selection import Strategy
    >>> class Closest(Strategy):
    ...     def query(self, X, labelled, labels, model, n):
    ...         certainty = model.predict_proba(X).max(axis=1)
    ...         certainty[labelled] = np.inf
    ...         return np.argsort(certainty)[:n]
    """

    needs_model: ClassVar[bool] = True
    random_state: int | None = 0
    embedding_width: int | None = None

    def query(
        self, X: np.ndarray, labelled: np.ndarray, labels: np.ndarray, model: Any, n: int
    ) -> Any:
        """Return `n` row numbers that are not in `labelled`, the most wanted first.

        Parameters
        ----------
        X : ndarray of shape (n_rows, n_features)
            The whole pool: finite, float64 and read-only.
        labelled : ndarray of int
            The rows that have a label, in the order in which they got it.
        labels : ndarray of int
            Their class numbers, as in ``model.classes_``.
        model : classifier
            Fitted on those rows. In an experiment it is the protocol's learner. Elsewhere it is a
            light linear model, with `predict`, `predict_proba` and `decision_function`.
        n : int
            How many rows are wanted.
        """
        raise NotImplementedError

    def queries(self, X: np.ndarray, n_classes: int) -> Queries:
        return self.queries_after(X, n_classes, {})

    def queries_after(
        self, X: np.ndarray, n_classes: int, known: Mapping[int, int | None]
    ) -> Queries:
        return StrategySelector(strategy=self).queries_after(X, n_classes, known)

    def _features(self, X: np.ndarray) -> np.ndarray:
        """Return what `query` gets as the pool. It is computed once for all queries."""
        return X


class StrategySelector(Selector):
    """Drives a `Strategy`: fits its model, asks it for a batch, and checks what it returns.

    Parameters
    ----------
    strategy : Strategy
    model : scikit-learn classifier, optional
        By default the quick model of `label`.
    model_is_learner : bool
        The experiment scores the same model, and may offer its fits through `fitted_on`.
    batch_size : int
    random_state : int, optional
        Seeds the rows before two classes are known; by default the strategy's own seed.

    Attributes
    ----------
    fitted_on : callable, optional
        Takes the labelled rows, and returns the pool's labels and the model fitted on those rows.
    """

    fitted_on: Callable[[list[int]], tuple[np.ndarray, Any]] | None = None

    def __init__(
        self,
        *,
        strategy: Strategy,
        model: Any = None,
        model_is_learner: bool = False,
        batch_size: int = 1,
        random_state: int | None = None,
        embedding_width: int | None = None,
    ) -> None:
        self.strategy = strategy
        self.model = model
        self.model_is_learner = model_is_learner
        self.batch_size = batch_size
        self.random_state = random_state
        self.embedding_width = embedding_width

    def queries(self, X: np.ndarray, n_classes: int) -> Queries:
        return self.queries_after(X, n_classes, {})

    def queries_after(
        self, X: np.ndarray, n_classes: int, known: Mapping[int, int | None]
    ) -> Queries:
        check_size(self.strategy, *X.shape)
        # A copy may keep what it likes between its queries.
        strategy = copy(with_embedding_width(self.strategy, self.embedding_width))
        features, pool = strategy._features(X), ScaledPool(X, strategy.embedding_width)
        seed = strategy.random_state if self.random_state is None else self.random_state
        shuffled = np.random.default_rng(seed).permutation(len(X))
        labels = {row: answer for row, answer in known.items() if answer is not None}
        is_asked = np.isin(np.arange(len(X)), list(known))
        fitted: tuple[np.ndarray, np.ndarray, Any] | None = None
        while (n_asked := np.count_nonzero(is_asked)) < len(X):
            batch: list[int] = []
            if len(set(labels.values())) > 1:
                if fitted is None or len(fitted[0]) < len(labels):
                    fitted = self._fit(pool, labels)
                # A strategy knows nothing of skipped rows, so ask for as many more, and drop them.
                n = min(self.batch_size + n_asked - len(labels), len(X) - len(labels))
                labelled, numbers, model = fitted
                wanted = strategy.query(features, labelled.copy(), numbers.copy(), model, n)
                batch = [row for row in self._checked(wanted, labels, len(X)) if not is_asked[row]]
            for row in (batch or shuffled[~is_asked[shuffled]].tolist())[: self.batch_size]:
                is_asked[row] = True
                if (answer := (yield row)) is not None:
                    labels[row] = answer

    def _fit(self, pool: ScaledPool, labels: dict[int, int]) -> tuple[np.ndarray, np.ndarray, Any]:
        """Return the labelled rows, their class numbers, and the model that is fitted on them."""
        rows, numbers = np.array(list(labels)), np.array(list(labels.values()))
        if not self.strategy.needs_model:
            return rows, numbers, None
        if self.fitted_on:
            pool_labels, model = self.fitted_on(list(labels))
            return rows, pool_labels[rows], model
        if self.model is None:
            return rows, numbers, QuickModel(pool, labels)
        model = with_embedding_width(clone(self.model, safe=False), self.embedding_width)
        model.fit(pool.X[rows], numbers)
        return rows, numbers, model

    def _checked(self, wanted: Any, labels: dict[int, int], n_rows: int) -> list[int]:
        name = f"{type(self.strategy).__name__}.query"
        rows = np.ravel(list(wanted) if isinstance(wanted, set | range) else wanted)
        if rows.dtype.kind not in "iu" or not len(rows):
            raise InputError(f"{name} must return row numbers, not {wanted!r:.60}.")
        for row in rows.tolist():
            if not 0 <= row < n_rows:
                raise InputError(f"{name} returned row {row}, but the rows are 0 to {n_rows - 1}.")
            if row in labels:
                raise InputError(
                    f"{name} returned row {row}, which has a label. Leave out those in 'labelled'."
                )
        if len(set(rows.tolist())) < len(rows):
            raise InputError(f"{name} returned the same row twice.")
        return rows.tolist()


def unlabelled(n_rows: int, labelled: np.ndarray) -> np.ndarray:
    is_open = np.ones(n_rows, dtype=bool)
    is_open[labelled] = False
    return np.flatnonzero(is_open)
