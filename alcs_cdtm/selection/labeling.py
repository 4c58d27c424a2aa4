"""The ask-and-tell loop that drives any selector."""

from collections.abc import Callable, Hashable, Mapping
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from pandas import isna
from sklearn.utils import check_array

from alcs_cdtm.errors import InputError
from alcs_cdtm.limits import check_size
from alcs_cdtm.selection.base import Queries, Selector


class Labeling:
    """Asks a selector for one row at a time and passes each label back to it.

    Parameters
    ----------
    selector : Selector or BatchSelector
    X : array-like of shape (n_rows, n_features)
        The pool, as numbers. Rows are known by their position.
    n_classes : int
        The expected number of classes. Finding more is fine.
    known : mapping of row to label, optional
        Answers held already. Passing an earlier loop's `answers` resumes it.
    budget : int, optional
        The most queries to make, `known` not counted. A batch selector needs it.

    Attributes
    ----------
    answers : dict of row to label
        `known`, then every answer in order. None stands for "cannot tell".

    Examples
    --------
    >>> from alcs_cdtm.selection import BalancedCover, Labeling
    >>> loop = Labeling(BalancedCover(), [[0.0], [0.1], [0.3], [9.0]], n_classes=2)
    >>> loop.ask()
    2
    >>> loop.tell("small")
    >>> loop.answers
    {2: 'small'}
    """

    _queries: Queries
    _row: int | None
    _reply: int | None

    def __init__(
        self,
        selector: Any,
        X: ArrayLike,
        n_classes: int,
        *,
        known: Mapping[int, Hashable] | None = None,
        budget: int | None = None,
    ) -> None:
        self._X = check_array(X, dtype=np.float64, order="C").view()
        self._X.flags.writeable = False
        check_size(selector, *self._X.shape)
        if n_classes < 1:
            raise InputError(f"The number of classes must be at least 1, not {n_classes}.")
        if budget is None and not hasattr(selector, "queries"):
            raise InputError(f"{type(selector).__name__} picks a whole batch, so give a budget.")
        self.answers: dict[int, Hashable] = {
            row: checked_label(label) for row, label in (known or {}).items()
        }
        if strays := [row for row in self.answers if not self._is_row(row)]:
            raise InputError(f"Known row {strays[0]!r} is not among the {len(self._X)} rows.")
        self._selector = selector
        self._n_classes = n_classes
        self._n_known = len(self.answers)
        self._most_answers = len(self._X)
        if budget is not None:
            self._most_answers = min(len(self._X), self._n_known + budget)
        self._restart()

    def ask(self) -> int | None:
        """Return the row to label next, or None when the budget, pool or selector is spent."""
        if self._row is None and len(self.answers) < self._most_answers:
            try:
                row = self._queries.send(self._reply)
            except StopIteration:
                return None
            except AttributeError as error:
                if error.name != "send":
                    raise
                raise InputError(
                    f"{type(self._selector).__name__}.queries must take the labels that are sent "
                    "to it. Write `for row in rows: yield row`, not `yield from` or `return`."
                ) from error
            except TypeError as error:
                if None not in self.answers.values() or "None" not in str(error):
                    raise
                raise InputError(
                    f"{type(self._selector).__name__} failed on an answer of None ({error}). A "
                    "selector must take None, which it gets for 'cannot tell' and for each row of "
                    "a batch whose labels are not in yet."
                ) from error
            if not self._is_row(row) or row in self.answers:
                raise ValueError(
                    f"{type(self._selector).__name__} asked for {row!r}, which is not an "
                    f"unanswered row between 0 and {len(self._X) - 1}."
                )
            self._row = int(row)
        return self._row

    def tell(self, label: Hashable) -> None:
        """Give the label of the row that `ask` returned; None or NaN if you cannot tell."""
        row = self.ask()
        if row is None:
            raise InputError("No row is waiting for a label.")
        self.answers[row] = checked_label(label)
        self._reply = self._class_number(self.answers[row])
        self._row = None

    def undo(self) -> None:
        """Forget the last answer, so that its row is asked again."""
        if len(self.answers) == self._n_known:
            raise InputError("There is no answer to undo.")
        self.answers.popitem()
        self._restart()

    def run(self, oracle: Callable[[int], Hashable]) -> dict[int, Hashable]:
        """Answer every remaining query with ``oracle(row)`` and return `answers`."""
        while (row := self.ask()) is not None:
            self.tell(oracle(row))
        return self.answers

    def _restart(self) -> None:
        self._class_numbers = {label: n for n, label in enumerate(_first_labels(self._selector))}
        self._row = self._reply = None
        known = {row: self._class_number(label) for row, label in self.answers.items()}
        if hasattr(self._selector, "queries"):
            # Any object with `queries` will do; it need not inherit from Selector.
            resume = getattr(type(self._selector), "queries_after", Selector.queries_after)
            self._queries = resume(self._selector, self._X, self._n_classes, known)
        else:
            self._queries = self._batch_queries(known)

    def _batch_queries(self, known: Mapping[int, int | None]) -> Queries:
        for row in self._selector.select(self._X, self._n_classes, int(self._most_answers)):
            if row not in known:
                yield row

    def _class_number(self, label: Hashable) -> int | None:
        if label is None:
            return None
        return self._class_numbers.setdefault(label, len(self._class_numbers))

    def _is_row(self, row: object) -> bool:
        return isinstance(row, Integral) and 0 <= int(row) < len(self._X)


def _first_labels(selector: Any) -> tuple[Hashable, ...]:
    """Return the labels that a selector knows beforehand: the one it seeks, or those with names."""
    if (sought := getattr(selector, "first_label", None)) is not None:
        return (sought,)
    names = getattr(selector, "name_vectors", None)
    return names.labels if names else ()


def checked_label(label: Any) -> Hashable:
    """Return the label, or None for any kind of blank."""
    try:
        hash(label)
    except TypeError:
        raise InputError(
            f"A label must be one value, such as a word or a number, not a {type(label).__name__}."
        ) from None
    return None if isna(label) else label
