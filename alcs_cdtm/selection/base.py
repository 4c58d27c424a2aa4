"""What a cold-start selector is."""

from collections.abc import Generator, Mapping

import numpy as np
from sklearn.base import BaseEstimator

Queries = Generator[int, int | None, None]


class Selector(BaseEstimator):
    """Chooses rows to label one at a time, and may adapt to each answer.

    A selector sees neither the labels nor the budget, so a short run is a prefix of a long one.
    One that draws random numbers takes a ``random_state``.
    """

    def queries(self, X: np.ndarray, n_classes: int) -> Queries:
        """Yield row numbers and receive their labels: ``label = yield row``.

        Parameters
        ----------
        X : ndarray of shape (n_rows, n_features)
            The pool: finite, float64, C-ordered and read-only.
        n_classes : int
            The expected number of classes. The answers may hold more or fewer.

        Each answer is a class number (0, 1, … by first appearance) or None for "cannot tell".
        """
        raise NotImplementedError

    def queries_after(
        self, X: np.ndarray, n_classes: int, known: Mapping[int, int | None]
    ) -> Queries:
        """Go on from the `known` answers, asking for none of their rows.

        After a selector's own first queries this continues its uninterrupted order. The default
        replays `queries`; override it to profit from rows that the selector did not choose.
        """
        queries = self.queries(X, n_classes)
        answer = None
        while True:
            try:
                row = queries.send(answer)
            except StopIteration:
                return
            answer = known[row] if row in known else (yield row)


class BatchSelector(BaseEstimator):
    """Chooses a whole batch at once, so it needs the budget and reads no answer."""

    def select(self, X: np.ndarray, n_classes: int, budget: int) -> np.ndarray:
        """Return `budget` distinct row numbers of `X`; `budget` is at most ``len(X)``."""
        raise NotImplementedError
