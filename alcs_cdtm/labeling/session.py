"""The one labelling session, of which the terminal, the page, the batches and Python are views."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from alcs_cdtm._numerics.threads import one_blas_thread
from alcs_cdtm.features.schema import FULL, PLAIN, Options, Schema
from alcs_cdtm.features.tfidf import term_matrix
from alcs_cdtm.io.kinds import TEXT
from alcs_cdtm.io.table import Table
from alcs_cdtm.labeling.store.answers import FileStore, MemoryStore
from alcs_cdtm.learners.feature_blocks import with_embedding_width
from alcs_cdtm.learners.quick_model import QuickModel, ScaledPool
from alcs_cdtm.progress import busy, tracked
from alcs_cdtm.registry import SELECTORS, canonical_name
from alcs_cdtm.selection import DoubtCover
from alcs_cdtm.selection.labeling import Labeling, checked_label
from alcs_cdtm.selection.margin import Margin
from alcs_cdtm.selection.seek import Seek

CHECK_EVERY = 10  # labels between two checks of whether to stop


class SessionInputs(NamedTuple):
    """What a session works on. `initial_labels` are those that the pool brought along, by row."""

    X: np.ndarray
    embedding_width: int | None
    selector: Any
    n_classes: int
    store: MemoryStore | FileStore
    initial_labels: Mapping[int, Hashable]


class Session:
    """Asks a selector for rows that nobody else holds, and keeps the answers in a store.

    `budget` counts the store's answers, those of an audit aside. While `audit_size` is set, the
    audit's rows are asked for instead.
    """

    def __init__(self, inputs: SessionInputs, budget: int | None = None) -> None:
        self.budget = budget
        self.audit_size: int | None = None
        self.load(inputs)

    def load(self, inputs: SessionInputs) -> None:
        """Begin on a pool. The budget and the audit's size stay as they are."""
        self.X = inputs.X
        self.embedding_width = inputs.embedding_width
        self.scaled_pool = ScaledPool(inputs.X, inputs.embedding_width)
        self.selector = with_embedding_width(inputs.selector, inputs.embedding_width)
        self.n_classes = inputs.n_classes
        self.store = inputs.store
        self.initial_labels = dict(inputs.initial_labels)
        self.found_no_row = False
        self._loop_revision: int | None = None  # the store's, as far as the loop knows it
        self._reserved: tuple[list[int], list[int]] = [], []
        self._row: int | None = None

    @property
    def known(self) -> dict[int, Any]:
        return self.initial_labels | self.store.answers

    def training_labels(self) -> dict[int, Any]:
        """Return the labels that a model may learn from: an audit's would spoil its estimate."""
        audit = self.store.audit_rows
        known = self.known.items()
        return {row: label for row, label in known if label is not None and row not in audit}

    def counts(self) -> Counter[Any]:
        return Counter(label for label in self.known.values() if label is not None)

    def progress(self) -> tuple[int, int | None]:
        """Return how many queries were answered, and of how many."""
        answers, audit = self.store.answers, list(self.store.audit_rows)
        if self.audit_size is None:
            return len(answers) - sum(row in answers for row in audit), self.budget
        wanted = audit[: self.audit_size]
        return sum(row in answers for row in wanted), len(wanted)

    @property
    def budget_reached(self) -> bool:
        done, total = self.progress()
        return total is not None and done >= total

    def start(self) -> None:
        """Set the selector up, so that its refusals come before the first question."""
        self._rebuild_loop_if_stale(*self.store.refresh())

    def open_store(self) -> None:
        """Let the store create its files, but only once the selector has shown that it can run."""
        self.peek()
        before = dict(self.store.answers)
        self.store.open()
        if self._loop_revision is not None and before == self.store.answers:
            self._loop_revision = self.store.revision  # saved settings need no new loop

    def refresh(self) -> None:
        """Take in what others did, and let go of our row if one of them has answered it."""
        self.store.refresh()
        if self._row in self.store.answers:
            self.restart()

    def ask(self) -> int | None:
        """Return the row to label next, and hold it. None if the budget or the pool is spent."""
        while self._row is None:
            row = self.peek()
            if self.store.claim(row):
                self._row = row
                self.found_no_row = row is None
                break
        return self._row

    @busy("Choosing a row")
    def peek(self) -> int | None:
        """Like `ask`, but leave the row free."""
        claimed, batched = self.store.refresh()
        if self.audit_size is not None:
            return next(iter(self._open_audit_rows([*claimed, *batched])), None)
        self._rebuild_loop_if_stale(claimed, batched)
        return self._loop.ask()

    def tell(self, row: int, label: Hashable) -> None:
        """Save the label of a row; None if nobody can tell."""
        label = checked_label(label)
        was_asked = self.audit_size is None and row == self._row
        self._row = None
        self.store.record(row, label)
        if was_asked and self._loop_revision == self.store.revision - 1:
            self._loop.tell(label)
            self._loop_revision = self.store.revision

    def undo(self) -> int | None:
        """Take back our last answer, also one from an earlier run, and return its row."""
        self.restart()
        return self.store.remove_last()

    def restart(self) -> None:
        """Choose the next row anew, as the labels have changed."""
        self._row = self._loop_revision = None

    def close(self) -> None:
        self._row = None
        self.store.claim(None)

    def answer_all(self, oracle: Callable[[int], Hashable]) -> None:
        done, total = self.progress()
        n_left = None if total is None else max(total - done, 0)
        for row in tracked(iter(self.ask, None), "Labelling", n_left):
            self.tell(row, oracle(row))

    def next_rows(self, size: int, avoided: Sequence[int] = ()) -> list[int]:
        """Return free rows for a batch: those that would be asked if nobody could tell any."""
        claimed, batched = self.store.refresh()
        reserved = [*batched, *claimed]
        if self.audit_size is not None:
            return self._open_audit_rows(reserved)[:size]
        audit = self.store.audit_rows
        loop = self._new_loop(
            [*avoided, *reserved], n_reserved=sum(row not in audit for row in reserved)
        )
        rows: list[int] = []
        for _ in tracked(range(size), "Choosing"):
            if (row := loop.ask()) is None:
                break
            rows.append(row)
            loop.tell(None)
        return rows

    def stability_note(self) -> str | None:
        """Say how many predictions the latest labels changed, which tells when to stop."""
        if self.audit_size is not None:
            return None
        if (check := check_stability(self.scaled_pool, self.training_labels())) is None:
            return None
        return (
            f"The last {check.n_latest} labels changed {check.share:.1%} of the predictions. "
            "Once this stays low, more labels gain little."
        )

    def _rebuild_loop_if_stale(self, claimed: list[int], batched: list[int]) -> None:
        """Start the loop again if anything but its own last answer has changed."""
        if (self._loop_revision, self._reserved) != (self.store.revision, (claimed, batched)):
            self._loop = self._new_loop([*batched, *claimed], len(claimed))
            self._loop_revision, self._reserved = self.store.revision, (claimed, batched)

    def _new_loop(self, reserved: list[int], n_reserved: int) -> Labeling:
        """Reserved rows, and an audit's, are passed to the selector as skipped."""
        known = dict.fromkeys(reserved) | self.known | dict.fromkeys(self.store.audit_rows)
        left = None
        if self.budget is not None:
            left = max(self.budget - self.progress()[0] - n_reserved, 0)
        return Labeling(self.selector, self.X, self.n_classes, known=known, budget=left)

    def _open_audit_rows(self, reserved: list[int]) -> list[int]:
        taken = {*reserved, *self.store.answers}
        return [row for row in list(self.store.audit_rows)[: self.audit_size] if row not in taken]


class StabilityCheck(NamedTuple):
    """The `share` of the predictions that the `n_latest` of `n_labels` labels changed."""

    n_labels: int
    n_latest: int
    share: float


def check_stability(pool: ScaledPool, labels: Mapping[int, Hashable]) -> StabilityCheck | None:
    """Compare a quick model's predictions with and without the latest tenth of the labels."""
    n_latest = max(CHECK_EVERY, len(labels) // 10)
    if len(labels) < 2 * CHECK_EVERY:
        return None
    earlier = dict(islice(labels.items(), len(labels) - n_latest))
    with one_blas_thread():
        before, after = QuickModel.fit(pool, earlier), QuickModel.fit(pool, labels)
    if before is None or after is None:
        return None
    is_changed = before.sample_predictions() != after.sample_predictions()
    return StabilityCheck(len(labels), n_latest, float(is_changed.mean()))


def build_selector(name: str, seed: int) -> Any:
    return SELECTORS[canonical_name(name, SELECTORS)].seeded(seed)


def preparation_for(selector: Any) -> Options:
    """Only a selector that learns gets columns for dates and for missing values."""
    return FULL if isinstance(selector, DoubtCover | Margin | Seek) else PLAIN


def with_sought_class(selector: Any, positive: Hashable, table: Table, schema: Schema) -> Any:
    """Tell a `Seek` selector which class to look for, and give it the words of the texts."""
    if not isinstance(selector, Seek):
        return selector
    columns = [table[name].tolist() for name in schema.named(TEXT)]
    texts = [" ".join(cells) for cells in zip(*columns, strict=True)]
    positive = selector.positive if positive is None else positive
    return Seek(positive=positive, terms=term_matrix(texts) if texts else selector.terms)
