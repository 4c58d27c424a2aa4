"""The one labelling session, of which the terminal, the batches and `PoolLabeling` are views."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from alcs_cdtm.labeling.ledger import Ledger
from alcs_cdtm.learners.feature_blocks import with_embedding_width
from alcs_cdtm.learners.quick_model import ScaledPool
from alcs_cdtm.progress import busy, tracked
from alcs_cdtm.selection.labeling import Labeling, checked_label


class _State(NamedTuple):
    """What a loop knows: the ledger's revision, and the rows in other terminals and in batches."""

    revision: int
    shown: list[int]
    batched: list[int]


class Session:
    """Asks a selector for rows that nobody else holds, and keeps the answers in a ledger.

    `seeds` are labels that the pool brought along. `budget` counts the ledger's answers, those of
    an audit aside. While `audit_size` is set, the audit's rows are asked for instead.
    """

    def __init__(
        self,
        X: np.ndarray,
        selector: Any,
        n_classes: int,
        ledger: Ledger,
        *,
        seeds: Mapping[int, Hashable] | None = None,
        budget: int | None = None,
        embedding_width: int | None = None,
    ) -> None:
        self.X, self.embedding_width, self.n_classes = X, embedding_width, n_classes
        self.selector = with_embedding_width(selector, embedding_width)
        self.scaled_pool = ScaledPool(X, embedding_width)
        self.ledger, self.seeds, self.budget = ledger, dict(seeds or {}), budget
        self.audit_size: int | None = None
        self._state: _State | None = None
        self._row: int | None = None
        self.is_spent = False  # whether `ask` last found no row

    @property
    def known(self) -> dict[int, Any]:
        return self.seeds | self.ledger.answers

    def training_labels(self) -> dict[int, Any]:
        """Return the labels that a model may learn from: an audit's would spoil its estimate."""
        audit = self.ledger.audit_rows
        known = self.known.items()
        return {row: label for row, label in known if label is not None and row not in audit}

    def counts(self) -> Counter[Any]:
        return Counter(label for label in self.known.values() if label is not None)

    def progress(self) -> tuple[int, int | None]:
        """Return how many queries were answered, and of how many."""
        answers, audit = self.ledger.answers, list(self.ledger.audit_rows)
        if self.audit_size is None:
            return len(answers) - sum(row in answers for row in audit), self.budget
        wanted = audit[: self.audit_size]
        return sum(row in answers for row in wanted), len(wanted)

    def start(self) -> None:
        """Set the selector up, so that its refusals come before the first question."""
        self._follow(*self.ledger.refresh())

    def refresh(self) -> None:
        """Take in what others did, and let go of our row if one of them has answered it."""
        self.ledger.refresh()
        if self._row in self.ledger.answers:
            self.restart()

    def ask(self) -> int | None:
        """Return the row to label next, and hold it. None if the budget or the pool is spent."""
        while self._row is None:
            row = self.peek()
            if self.ledger.claim(row):
                self._row, self.is_spent = row, row is None
                break
        return self._row

    @busy("Choosing a row")
    def peek(self) -> int | None:
        """Like `ask`, but leave the row free."""
        shown, batched = self.ledger.refresh()
        if self.audit_size is not None:
            return next(iter(self._open_audit_rows([*shown, *batched])), None)
        self._follow(shown, batched)
        return self._loop.ask()

    def tell(self, row: int, label: Hashable) -> None:
        """Save the label of a row; None if nobody can tell."""
        label, state = checked_label(label), self._state
        was_asked = self.audit_size is None and row == self._row
        self._row = None
        self.ledger.record(row, label)
        if was_asked and state and self.ledger.revision == state.revision + 1:
            self._loop.tell(label)
            self._state = state._replace(revision=self.ledger.revision)

    def undo(self) -> int | None:
        """Take back our last answer, also one from an earlier run, and return its row."""
        self.restart()
        return self.ledger.remove_last()

    def restart(self) -> None:
        """Choose the next row anew, as the labels have changed."""
        self._row = self._state = None

    def close(self) -> None:
        self._row = None
        self.ledger.claim(None)

    def answer_all(self, oracle: Callable[[int], Hashable]) -> None:
        done, total = self.progress()
        for row in tracked(iter(self.ask, None), "Labelling", total and max(total - done, 0)):
            self.tell(row, oracle(row))

    def next_rows(self, size: int, avoided: Sequence[int] = ()) -> list[int]:
        """Return free rows for a batch: those that would be asked if nobody could tell any."""
        shown, batched = self.ledger.refresh()
        held = [*batched, *shown]
        if self.audit_size is not None:
            return self._open_audit_rows(held)[:size]
        audit = self.ledger.audit_rows
        loop = self._new_loop([*avoided, *held], n_promised=sum(row not in audit for row in held))
        rows: list[int] = []
        for _ in tracked(range(size), "Choosing"):
            if (row := loop.ask()) is None:
                break
            rows.append(row)
            loop.tell(None)
        return rows

    def _follow(self, shown: list[int], batched: list[int]) -> None:
        """Start the loop again if anything but its own last answer has changed."""
        if (state := _State(self.ledger.revision, shown, batched)) != self._state:
            self._loop, self._state = self._new_loop([*batched, *shown], len(shown)), state

    def _new_loop(self, held: list[int], n_promised: int) -> Labeling:
        """The selector takes rows that others hold, and an audit's, for skipped ones."""
        known = dict.fromkeys(held) | self.known | dict.fromkeys(self.ledger.audit_rows)
        left = (
            None if self.budget is None else max(self.budget - self.progress()[0] - n_promised, 0)
        )
        return Labeling(self.selector, self.X, self.n_classes, known=known, budget=left)

    def _open_audit_rows(self, held: list[int]) -> list[int]:
        taken = {*held, *self.ledger.answers}
        return [row for row in list(self.ledger.audit_rows)[: self.audit_size] if row not in taken]
