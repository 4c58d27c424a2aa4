"""Labelling a pool that is a file, with every answer saved before the next question."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.features.prepared import Prepared
from alcs_cdtm.features.summary import table_notes
from alcs_cdtm.io.labels import Labels
from alcs_cdtm.io.spelling import twin_warnings
from alcs_cdtm.labeling.audit import draw_audit
from alcs_cdtm.labeling.class_names import checked_class_name, checked_text, positive_not_found
from alcs_cdtm.labeling.pool_file import PoolFile
from alcs_cdtm.labeling.selectors import build_selector, preparation_for, with_sought_class
from alcs_cdtm.labeling.stopping import check_stability
from alcs_cdtm.labeling.store.answers import PoolMoved
from alcs_cdtm.labeling.store.fingerprint import LOST, compare_pools
from alcs_cdtm.learners import BalancedBlend
from alcs_cdtm.learners.feature_blocks import with_embedding_width
from alcs_cdtm.learners.quick_model import ScaledPool
from alcs_cdtm.progress import busy, tracked
from alcs_cdtm.selection import DoubtCover
from alcs_cdtm.selection.labeling import Labeling
from alcs_cdtm.selection.seek import Seek
from alcs_cdtm.wording import counted, listed

_QUERIES_PER_CLASS = 5


class FileSession:
    """A session on a pool and its label file. Opening it again resumes it.

    The terminal, the page and the batches are views of it. It asks a selector for rows that nobody
    else holds or, while `audit_size` is set, for the audit's rows. `budget` counts the queries of
    all runs together, an audit's aside. Nothing is written until everything has been checked.
    """

    def __init__(
        self,
        source: PoolFile,
        *,
        budget: int | None = None,
        labeller: str | None = None,
        accept_changes: bool = False,
    ) -> None:
        self._labeller = checked_text(labeller, "name") if labeller else None
        self.budget = budget
        self.audit_size: int | None = None
        self._prepare(source, accept_changes)
        self._create_files()

    def _prepare(self, source: PoolFile, accept_changes: bool) -> None:
        """Turn the pool into a matrix, and match its labels to its rows."""
        self.source = source
        self.pool = source.table
        self.settings = settings = source.settings
        selector = build_selector(source.method, settings.seed)
        if settings.method != source.saved_settings.method:
            settings.preparation = preparation_for(selector)
            if earlier := source.earlier_preparation:
                settings.preparation = settings.preparation.with_texts_of(earlier)
        table, schema = source.learn_schema(settings.preparation, accept_changes)
        self.store = source.label_store(accept_changes, self._labeller)
        self.store.refuse_another_kind_of_file()
        prepared = Prepared.of(table, schema, selector)
        for note in [*table_notes(self.pool, schema, prepared.steps), *source.encoder_changes()]:
            self.store.note(note)
        self.schema = prepared.schema
        self._unusable = dict.fromkeys(prepared.unusable)
        self.X = prepared.X
        self.scaled_pool = ScaledPool(prepared.X, prepared.embedding_width)
        self.embedding_width = prepared.embedding_width
        selector = with_sought_class(selector, settings.positive, self.pool, schema)
        self.selector = with_embedding_width(selector, prepared.embedding_width)
        self.n_classes = source.n_classes
        self.initial_labels = self._labels_in(settings.label).by_row() if settings.label else {}
        self.found_no_row = False
        self._loop_revision: int | None = None  # the store's, as far as the loop knows it
        self._reserved: tuple[list[int], list[int]] = [], []
        self._row: int | None = None

    def _create_files(self) -> None:
        """Create or update the files, and say what the session starts from."""
        needs_budget = self.source.oracle or not hasattr(self.selector, "queries")
        if self.budget is None and needs_budget:
            self.budget = _QUERIES_PER_CLASS * self.n_classes
        store, settings = self.store, self.settings
        self._choose_row()  # no file is created unless the selector can run
        before = dict(store.answers)
        store.open()
        if self._loop_revision is not None and before == store.answers:
            self._loop_revision = store.revision  # saved settings need no new loop
        if self.initial_labels:
            labels = counted(len(self.initial_labels), "label")
            store.note(f"Starting from {labels} in '{settings.label}'.")
        if store.answers:
            store.note(f"Resuming after {counted(len(store.answers), 'answer')} in {store.path}.")
        earlier_method = self.source.saved_settings.method
        if earlier_method not in (None, settings.method):
            store.note(f"The method was {earlier_method}; {settings.method} takes over.")

    @property
    def known(self) -> dict[int, Any]:
        """A row whose picture cannot be read is never asked, as if nobody could tell."""
        return self.initial_labels | self.store.answers | self._unusable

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

    def refresh(self) -> None:
        """Take in what others did, and let go of our row if one of them has answered it."""
        self.store.refresh()
        if self._row in self.store.answers:
            self.restart()

    def ask(self) -> int | None:
        """Return the row to label next, and hold it. None if the budget or the pool is spent."""
        while self._row is None:
            try:
                row = self._choose_row()
                if self.store.claim(row):
                    self._row, self.found_no_row = row, row is None
                    break
            except PoolMoved:
                self._reopen()
        return self._row

    def tell(self, row: int, label: str | None) -> None:
        """Save the label of a row; None if nobody can tell."""
        was_asked = self.audit_size is None and row == self._row
        self._row = None
        try:
            self.store.record(row, label)
        except PoolMoved:
            if (row := int(self._reopen()[row])) == LOST:
                self.store.note(
                    f"That record has changed in the pool, so '{label}' was not saved for it."
                )
            else:
                self.tell(row, label)
            return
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
        with suppress(PoolMoved):
            self.store.claim(None)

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

    @busy("Choosing a row")
    def _choose_row(self) -> int | None:
        claimed, batched = self.store.refresh()
        if self.audit_size is not None:
            return next(iter(self._open_audit_rows([*claimed, *batched])), None)
        self._rebuild_loop_if_stale(claimed, batched)
        return self._loop.ask()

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

    def _reopen(self) -> np.ndarray:
        """Read the pool again, as another process has, and return each old row's new number."""
        old_fingerprint, old_settings = self.store.fingerprint, self.settings
        self._prepare(self.source.read_again(), accept_changes=False)
        self._create_files()
        change = compare_pools(old_fingerprint, self.store.fingerprint, self.pool, old_settings)
        return change.new_rows

    def row_cells(self, row: int) -> dict[str, str]:
        """Return a row's original cells, without the columns that hold answers."""
        secret = (self.settings.label, *self.settings.hidden)
        names = dict.fromkeys([*self.settings.show, *self.pool])
        return {name: self.pool[name][row] for name in names if name not in secret}

    def image_path(self, row: int) -> Path | None:
        """Return the row's picture, or the first of several; None if it has none."""
        cells = (self.pool[name][row] for name in self.settings.image)
        return next((self.pool.path_of(cell).absolute() for cell in cells if cell), None)

    def answer_from_oracle(self) -> None:
        pool, labels = self.pool, self._labels_in(str(self.source.oracle))
        done, total = self.progress()
        n_left = None if total is None else max(total - done, 0)
        for row in tracked(iter(self.ask, None), "Labelling", n_left):
            if pool is not self.pool:  # it was read again, and may have other rows
                pool, labels = self.pool, self._labels_in(str(self.source.oracle))
            self.tell(row, labels.at(row))

    def correct(self, row: int, label: str) -> None:
        label = checked_text(label)
        self.store.correct(row, None if label == "?" else label)
        self.store.note(f"Row {row} is now {'skipped' if label == '?' else repr(label)}.")
        self.restart()

    def rename(self, old: str, new: str) -> None:
        new = checked_class_name(new)
        how = "merged into" if new in self.counts() else "renamed to"
        self.store.rename(old, new, {str(label) for label in self.initial_labels.values()})
        self.initial_labels = {
            row: new if label == old else label for row, label in self.initial_labels.items()
        }
        if self.settings.positive == old:
            self.settings.positive = new
            self.selector = with_sought_class(self.selector, new, self.pool, self.schema)
            with self.store.changing() as journal:
                journal.stage(settings=self.settings.model_dump())
        self.store.note(f"'{old}' was {how} '{new}'.")
        self.restart()

    def start_audit(self, size: int, positive: str | None = None) -> None:
        """Ask for `size` audited rows in all, and draw those that earlier audits leave wanting.

        With `positive`, the rows are drawn for that class against all the others.
        """
        store = self.store
        self.audit_size = size
        self.restart()
        if len(store.audit_rows) >= size:
            return
        predicted, probabilities = self._predict_for_audit(positive)
        with store.changing() as journal:
            claimed, batched = store.refresh()
            taken = [*self.known, *store.audit_rows, *claimed, *batched]
            candidates = np.setdiff1d(np.arange(len(self.X)), taken)
            n_wanted = size - len(store.audit_rows)
            if n_wanted <= 0 or len(candidates) == 0:
                return
            seed = self.settings.seed + len(journal.audits)
            audit = draw_audit(predicted, probabilities, candidates, n_wanted, seed)
            journal.stage(audit=audit)
            rows = counted(len(audit["rows"]), "row")
            store.note(f"Drew {rows} for an audit. They test the model, so it will not learn them.")

    def _predict_for_audit(self, positive: str | None) -> tuple[np.ndarray, np.ndarray | None]:
        """Return each row's predicted class and probabilities, by which an audit is stratified."""
        labels = self.training_labels()
        classes = sorted(set(labels.values()))
        if positive is not None and positive not in classes:
            raise InputError(f"No label is '{positive}'. {suggestion(positive, classes)}")
        if len(classes) < 2:
            self.store.note(
                "With fewer than two classes known, the audit is a plain random sample."
            )
            return np.zeros(len(self.X), dtype=int), None
        codes = [classes.index(label) for label in labels.values()]
        model = BalancedBlend(random_state=self.settings.seed, embedding_width=self.embedding_width)
        probabilities = model.fit(self.X[list(labels)], codes, pool=self.X).predict_proba(self.X)
        predicted = model.cut_.apply(probabilities)
        if positive is None:
            return predicted, probabilities
        own = probabilities[:, classes.index(positive)]
        return (predicted == classes.index(positive)).astype(int), np.column_stack([1 - own, own])

    @property
    def sought(self) -> str | None:
        """The class that the order looks for, if there is one."""
        return getattr(self.selector, "first_label", None)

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

    def stopping_note(self) -> str | None:
        """Say what the latest labels gained, by which to tell when to stop."""
        if self.sought is None or self.audit_size is not None:
            return self.stability_note()
        labels = list(self.training_labels().values())
        if not labels:
            return None
        if self.sought not in labels:
            return positive_not_found(self.sought, labels)
        found = f"Found {labels.count(self.sought):,} of '{self.sought}' in {len(labels):,} labels"
        n_since = labels[::-1].index(self.sought)
        return f"{found}; {n_since:,} have passed since the last. An `audit` tells what is left."

    def closing_notes(self) -> list[str]:
        """Say whether more labels would help, why none are asked for, and what is unsettled."""
        notes = []
        if self.audit_size is None and self.budget_reached:
            notes.append("The budget is spent; raise `budget` to go on.")
        elif len(self.known) == len(self.pool):
            notes.append("No row is left to ask.")
        # Trying out a method that fits no model should not wait for one at the end.
        is_learning = isinstance(self.selector, DoubtCover | Seek)
        if (self.source.oracle is None or is_learning) and (note := self.stopping_note()):
            notes.append(note)
        waiting = [batch.file for batch in self.store.journal.batches if batch.file]
        if self.found_no_row and waiting:
            notes.append(f"Other rows wait in {listed(waiting)}.")
        return notes + self._open_questions()

    def _open_questions(self) -> list[str]:
        """Return what only a person can settle: disagreements, and classes that may be one."""
        journal = self.store.journal
        questions = []
        for row, others in journal.disputes.items():
            first = journal.answers.get(row) or self.initial_labels.get(row)
            labellers = {first: journal.labellers.get(row)} | others
            said = [f"'{label}' ({by})" if by else f"'{label}'" for label, by in labellers.items()]
            name = f" ({self.pool[self.settings.id][row]})" if self.settings.id else ""
            questions.append(
                f"Disagreement on row {row}{name}: {' against '.join(said)}. The first counts "
                f"until you settle it with `correct` {row} LABEL."
            )
        return questions + twin_warnings(self.counts(), "merge them with `rename` OLD NEW")

    def _labels_in(self, column: str) -> Labels:
        labels = self.source.labels_in(column)
        for note in labels.notes:
            self.store.note(note)
        return labels
