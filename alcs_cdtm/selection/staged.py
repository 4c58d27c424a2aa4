"""A cold start, then another selector that goes on from its labels, in batches."""

import dis
import warnings
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from alcs_cdtm.errors import InputError
from alcs_cdtm.learners.feature_blocks import with_embedding_width
from alcs_cdtm.name_vectors import NameVectors
from alcs_cdtm.selection.base import Queries, Selector, with_declared_classes
from alcs_cdtm.selection.labeling import Labeling
from alcs_cdtm.selection.strategy import StrategySelector

_START_LABELS_PER_CLASS = 2  # as in the ALCS paper's Table 4


class Staged(Selector):
    """Asks `start` for its first rows, and `strategy` for all others.

    Parameters
    ----------
    strategy : Selector
    start : Selector or BatchSelector, optional
    start_labels : int, optional
        How many rows `start` picks; by default two for each class. With no `start`, it is the
        length that this method wants of an experiment's random start.
    batch_size : int
        How many rows `strategy` picks before it is told their labels.
    embedding_width : int, optional
        Passed on to both selectors.
    """

    name_vectors: NameVectors | None = None  # set by `with_declared_classes`, and passed on

    def __init__(
        self,
        *,
        strategy: Any,
        start: Any = None,
        start_labels: int | None = None,
        batch_size: int = 1,
        embedding_width: int | None = None,
    ) -> None:
        self.strategy = strategy
        self.start = start
        self.start_labels = start_labels
        self.batch_size = batch_size
        self.embedding_width = embedding_width

    def check_installed(self) -> None:
        for selector in (self.start, self.strategy):
            if hasattr(selector, "check_installed"):
                selector.check_installed()

    def start_length(self, n_classes: int) -> int:
        return self.start_labels or _START_LABELS_PER_CLASS * n_classes

    def queries(self, X: np.ndarray, n_classes: int) -> Queries:
        known: dict[int, int | None] = {}
        if self.start is not None:
            if note := note_on_start(self.strategy):
                warnings.warn(note, stacklevel=1)
            loop = self._loop(self.start, X, n_classes, budget=self.start_length(n_classes))
            yield from _relay(loop, known)
        yield from self._strategys_queries(X, n_classes, known)

    def queries_after(
        self, X: np.ndarray, n_classes: int, known: Mapping[int, int | None]
    ) -> Queries:
        if self.start is None:
            return self._strategys_queries(X, n_classes, dict(known))
        return super().queries_after(X, n_classes, known)

    def _strategys_queries(
        self, X: np.ndarray, n_classes: int, known: dict[int, int | None]
    ) -> Queries:
        if self.batch_size == 1 or isinstance(self.strategy, StrategySelector):  # it has batches
            loop = self._loop(self.strategy, X, n_classes, known=known, budget=len(X))
            yield from _relay(loop, known)
            return
        while batch := list(self._batch(X, n_classes, known)):
            for row in batch:
                known[row] = yield row

    def _loop(self, selector: Any, X: np.ndarray, n_classes: int, **options: Any) -> Labeling:
        selector = with_embedding_width(selector, self.embedding_width)
        if self.name_vectors:
            selector = with_declared_classes(selector, self.name_vectors.numbered())
        return Labeling(selector, X, n_classes, **options)

    def _batch(self, X: np.ndarray, n_classes: int, known: dict[int, int | None]) -> Iterator[int]:
        """Return the rows that the strategy asks for while it gets no further label."""
        loop = self._loop(self.strategy, X, n_classes, known=known, budget=self.batch_size)
        return (row for row in loop.run(lambda row: None) if row not in known)


def note_on_start(selector: Any) -> str | None:
    """Say so if the selector cannot learn from the labels of a start, or refuse it.

    Without its own `queries_after`, a selector learns of a label only by asking for its row.
    """
    kind = type(selector)
    if getattr(kind, "queries_after", Selector.queries_after) is not Selector.queries_after:
        return None
    is_built_in = kind.__module__.startswith("alcs_cdtm.")
    if hasattr(kind, "queries") and _reads_answers(kind.queries) and not is_built_in:
        raise InputError(
            f"{kind.__name__} would never hear of the labels of its start. Make it a Strategy, or "
            "give it a method queries_after(X, n_classes, known), which gets them as a dict from "
            "row to label."
        )
    return f"{kind.__name__} keeps its own order, and merely skips the rows of its start"


def _reads_answers(queries: Callable[..., Queries]) -> bool:
    """Tell `label = yield row` from a bare `yield row`, whose value Python drops at once."""
    steps = [step.opname for step in dis.get_instructions(queries) if step.opname != "RESUME"]
    after_yields = [after for step, after in pairwise(steps) if step == "YIELD_VALUE"]
    return set(after_yields) != {"POP_TOP"}


def _relay(loop: Labeling, answers: dict[int, int | None]) -> Queries:
    """Pass the loop's queries up and their labels down, and keep those in `answers`."""
    while (row := loop.ask()) is not None:
        answers[row] = yield row
        loop.tell(answers[row])
