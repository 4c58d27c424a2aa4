"""What a selector is, and the checks of its parameters."""

from collections.abc import Collection, Generator, Hashable, Mapping
from copy import copy
from math import inf
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.name_vectors import NameVectors

Queries = Generator[int, int | None, None]


class Selector(BaseEstimator):
    """Chooses rows to label one at a time, and may adapt to each answer.

    A selector sees neither the labels nor the budget, so a short run is a prefix of a long one.
    One that draws random numbers takes a ``random_state``.

    Examples
    --------
    >>> from alcs_cdtm.selection import Labeling
    >>> class LargestFirst:
    ...     def queries(self, X, n_classes):
    ...         for row in X[:, 0].argsort()[::-1]:
    ...             yield int(row)
    >>> Labeling(LargestFirst(), [[1], [9], [5]], n_classes=2, budget=2).run(lambda row: "ok")
    {1: 'ok', 2: 'ok'}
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
    """Chooses a whole batch at once, so it needs the budget and reads no answer.

    Examples
    --------
    >>> from alcs_cdtm.selection import Labeling
    >>> class Largest:
    ...     def select(self, X, n_classes, budget):
    ...         return X[:, 0].argsort()[::-1][:budget]
    >>> Labeling(Largest(), [[1], [9], [5]], n_classes=2, budget=2).run(lambda row: "ok")
    {1: 'ok', 2: 'ok'}
    """

    def select(self, X: np.ndarray, n_classes: int, budget: int) -> np.ndarray:
        """Return `budget` distinct row numbers of `X`; `budget` is at most ``len(X)``."""
        raise NotImplementedError


def is_selector(method: object) -> bool:
    """Any object with one of the two methods will do; it need not inherit from these classes."""
    return hasattr(method, "queries") or hasattr(method, "select")


def check_count(name: str, value: object) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 1:
        raise InputError(f"{name} must be a whole number of at least 1, not {value!r}.")


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"Unknown {name} {value!r}. {suggestion(str(value), choices)}")


def check_flag(name: str, value: object) -> None:
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} must be true or false, not {value!r}.")


def check_positive(method: object, *names: str) -> None:
    for name in names:
        value = getattr(method, name)
        if not isinstance(value, Real) or not 0 < float(value) < inf:
            raise InputError(
                f"{type(method).__name__}'s {name} must be a positive number, not {value!r}."
            )


def with_declared_classes(selector: Any, names: NameVectors | None) -> Any:
    """Give the classes' names to a selector that can use them, as `DoubtCover` can."""
    if hasattr(selector, "name_vectors") and selector.name_vectors is not names:
        selector = copy(selector)
        selector.name_vectors = names
    return selector


def with_sought_class(selector: Any, positive: Hashable) -> Any:
    """Tell a selector that seeks one class, as `Seek` does, which class that is."""
    if hasattr(selector, "first_label") and hasattr(selector, "positive") and positive is not None:
        selector = copy(selector)
        selector.positive = positive
    return selector
