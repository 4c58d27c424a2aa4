"""Labelling a pool that is a file, with every answer saved before the next question."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from alcs_cdtm.features.prepared import Prepared
from alcs_cdtm.features.summary import table_notes
from alcs_cdtm.io.labels import Labels, read_labels
from alcs_cdtm.io.references import CITATION, reference_columns
from alcs_cdtm.io.spelling import duplicate_class_warnings
from alcs_cdtm.labeling.audit import predict_for_audit
from alcs_cdtm.labeling.audit_plan import AuditPlan, Prediction, rows_to_ask
from alcs_cdtm.labeling.class_names import checked_class_name, checked_text, opposite
from alcs_cdtm.labeling.declared_classes import not_found_note, notes_on_encoder, spelt_as_labels
from alcs_cdtm.labeling.lookahead import Lookahead, rows_if_skipped
from alcs_cdtm.labeling.pool_file import PoolFile
from alcs_cdtm.labeling.screening.duplicates import joining_notes, twins
from alcs_cdtm.labeling.screening.status import Screening
from alcs_cdtm.labeling.selectors import build_selector, preparation_for, with_texts
from alcs_cdtm.labeling.stopping import StoppingAdvice, StoppingRule
from alcs_cdtm.labeling.store.acts import Act
from alcs_cdtm.labeling.store.answers import PoolMoved
from alcs_cdtm.labeling.store.fingerprint import LOST, compare_pools
from alcs_cdtm.learners import BalancedBlend
from alcs_cdtm.learners.feature_blocks import with_embedding_width
from alcs_cdtm.learners.quick_model import ScaledPool
from alcs_cdtm.progress import busy, tracked
from alcs_cdtm.selection import DoubtCover
from alcs_cdtm.selection.base import with_declared_classes, with_sought_class
from alcs_cdtm.selection.labeling import Labeling
from alcs_cdtm.selection.seek import Seek
from alcs_cdtm.wording import counted, listed

_QUERIES_PER_CLASS = 5
_MANY_ANSWERS = 2000  # from here on, a selector's refit takes longer than a person should wait


class FileSession:
    """A session on a pool and its label file. Opening it again resumes it.

    The terminal, the page and the batches are views of it. It asks a selector for rows that nobody
    else holds or, while `audit_size` is set, for the audit's rows. `budget` counts the queries of
    all runs together, an audit's aside; `more` sets it to so many further ones. Nothing is
    written until everything has been checked.

    A screening stops when its rule is met, as long as `stops_by_rule` is set.
    """

    def __init__(
        self,
        source: PoolFile,
        *,
        budget: int | None = None,
        more: int | None = None,
        labeller: str | None = None,
        accept_changes: bool = False,
        stops_by_rule: bool = True,
    ) -> None:
        self.stops_by_rule = stops_by_rule
        self._labeller = checked_text(labeller, "name") if labeller else None
        self.budget = budget
        self.audit_size: int | None = None
        self._prepare(source, accept_changes)
        if more is not None:
            self.budget = self.progress()[0] + more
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
        self._pool_labels = read_labels(self.pool, settings.label) if settings.label else None
        if self._pool_labels:
            self.store.pool_classes = self._pool_labels.classes
        in_use = self.store.classes() - set(settings.declared)
        settings.declared = spelt_as_labels(settings.declared, in_use)
        self._prepared = prepared = Prepared.of(table, schema, selector, settings.declared)
        self.schema = prepared.schema
        self._unusable = dict.fromkeys(prepared.unusable)
        self.X = prepared.X
        self.embedding_width = prepared.embedding_width
        selector = with_sought_class(selector, settings.positive)
        selector = with_texts(selector, self.pool, schema, settings.words)
        self.selector = with_embedding_width(selector, prepared.embedding_width)
        self.n_classes = source.n_classes
        self._loop_revision: int | None = None  # the store's, as far as the loop knows it
        self._declared: dict[str, str] | None = None  # as the models know them
        self._follow_declared_classes()
        self._initial_labels: dict[int, str] = {}
        self._names_applied: dict[str, str] | None = None
        self._twins: tuple[int, dict[int, int]] | None = None  # with the store's revision
        self._offered: set[int] = set()  # the rows that a screening's order has chosen
        notes = [
            *table_notes(self.pool, schema, prepared.steps, len(self.twins)),
            *source.encoder_changes(),
            *prepared.notes,
            *(notes_on_encoder(schema, settings.declared) if not self.store.answers else ()),
            *(self._pool_labels.notes if self._pool_labels else ()),
        ]
        has_new_file = len(source.more_paths) > len(source.saved_settings.more_files)
        if source.earlier_preparation is None or has_new_file:
            notes += joining_notes(self.pool, self.twins)
        for note in notes:
            self.store.note(note)
        self._lookahead = Lookahead(self._loop_passing_over)
        self.found_no_row = False
        self._reserved: tuple[list[int], list[int]] = [], []
        self._row: int | None = None

    def _follow_declared_classes(self) -> None:
        """Give the classes' present names and descriptions to the selector and the quick model."""
        if self._declared == self.settings.declared:
            return
        self._declared = dict(self.settings.declared)
        self.names = self._prepared.name_vectors(self._declared)
        self.scaled_pool = ScaledPool(self.X, self.embedding_width, self.names)
        self.stopping = StoppingRule(self.scaled_pool, self.n_classes)
        self.selector = with_declared_classes(self.selector, self.names)
        self._loop_revision = None

    def _create_files(self) -> None:
        """Create or update the files, and say what the session starts from."""
        needs_budget = self.source.oracle or not hasattr(self.selector, "queries")
        if self.budget is None and needs_budget and not self.has_stopping_rule:
            self.budget = _QUERIES_PER_CLASS * self.n_classes
        store, settings = self.store, self.settings
        # No file is created, and no method saved, unless the selector can run.
        if not (self.chooses_ahead and settings.method == self.source.saved_settings.method):
            self._choose_row()
        before = dict(store.answers)
        store.open()
        if before != store.answers:
            self.restart()
        if self.initial_labels:
            labels = counted(len(self.initial_labels), "label")
            store.note(f"Starting from {labels} in '{settings.label}'.")
        if store.answers:
            store.note(f"Resuming after {counted(len(store.answers), 'answer')} in {store.path}.")
        earlier_method = self.source.saved_settings.method
        if earlier_method not in (None, settings.method):
            store.note(f"The method was {earlier_method}; {settings.method} takes over.")

    @property
    def initial_labels(self) -> dict[int, str]:
        """The labels that the pool brought along, under the classes' present names."""
        if self._pool_labels and self._names_applied != self.settings.renamed:
            self._names_applied = dict(self.settings.renamed)
            self._initial_labels = self._pool_labels.renamed(self._names_applied).by_row()
        return self._initial_labels

    @property
    def chooses_ahead(self) -> bool:
        """Whether rows are chosen in rounds, so that no person waits for the selector."""
        is_in_order = hasattr(self.selector, "queries")
        return is_in_order and not self.source.oracle and len(self.store.answers) >= _MANY_ANSWERS

    @property
    def known(self) -> dict[int, Any]:
        """A duplicate, or a row whose picture cannot be read, counts as if nobody could tell."""
        known = self.initial_labels | self.store.answers
        return known | {row: known.get(row) for row in self._unusable} | dict.fromkeys(self.twins)

    @property
    def twins(self) -> dict[int, int]:
        """For each duplicate of a reference, the row that is read in its place."""
        if self._twins is None or self._twins[0] != self.store.revision:
            groups = self.source.duplicate_groups
            labels = self.initial_labels | self.store.answers if groups else {}
            self._twins = self.store.revision, twins(groups, labels)
        return self._twins[1]

    def classes(self) -> list[str]:
        """Return the classes to choose from: the declared, those in use and any expected."""
        in_use = list(dict.fromkeys([*self.settings.declared, *self.counts()]))
        if self.sought is None:
            return in_use
        classes = list(dict.fromkeys([self.sought, *in_use]))
        if self.is_review and len(classes) == 1:
            classes.append(opposite(self.sought))
        return classes

    def training_labels(self) -> dict[int, Any]:
        """Return the labels that a model may learn from: an audit's would spoil its estimate."""
        left_out = {*self.store.audit_rows, *self._unusable}
        known = self.known.items()
        return {row: label for row, label in known if label is not None and row not in left_out}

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
        self._follow_declared_classes()
        if self._row in self.store.answers:
            self.restart()

    def ask(self) -> int | None:
        """Return the row to label next, and hold it. None if the budget or the pool is spent."""
        while self._row is None:
            try:
                row = self._choose_row()
                if self.store.claim(row):
                    if row is not None and self.sought is not None and self.audit_size is None:
                        self._offered.add(row)
                    self._row, self.found_no_row = row, row is None
                    break
            except PoolMoved:
                self._reopen()
        return self._row

    def tell(
        self, row: int, label: str | None, act_id: str | None = None, *, is_new_class: bool = False
    ) -> None:
        """Save the label of a row; None if nobody can tell. See `FileStore.record`."""
        was_asked = self.audit_size is None and row == self._row
        in_order = row in self._offered
        self._row = None
        try:
            self.store.record(row, label, act_id, is_new_class=is_new_class, in_order=in_order)
        except PoolMoved:
            if (row := int(self._reopen()[row])) == LOST:
                self.store.note(
                    f"That record has changed in the pool, so '{label}' was not saved for it."
                )
            else:
                self.tell(row, label, act_id, is_new_class=is_new_class)
            return
        if was_asked and self._loop_revision == self.store.revision - 1:
            self._loop.tell(self.store.answers[row])
            self._loop_revision = self.store.revision

    def undo(self, author: str | None = None) -> Act | None:
        """Take back one's own last act, also one from an earlier run. See `FileStore.undo`."""
        if (act := self.store.undo(author)) is None:
            return None
        is_unanswered = act.row >= 0 and act.row not in self.known
        is_in_turn = (act.row in self.store.audit_rows) == (self.audit_size is not None)
        if is_unanswered and is_in_turn:  # so it is asked again, with no wait for the selector
            self.restart()
            if not self.budget_reached and self.store.claim(act.row):
                self._row = act.row
        return act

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
        if self.rule_says_stop:
            return []
        audit = self.store.audit_rows
        loop = self._new_loop(
            [*avoided, *reserved], n_reserved=sum(row not in audit for row in reserved)
        )
        return rows_if_skipped(loop, tracked(range(size), "Choosing"))

    @busy("Choosing a row")
    def _choose_row(self) -> int | None:
        claimed, batched = self.store.refresh()
        self._follow_declared_classes()
        if self.audit_size is not None:
            return next(iter(self._open_audit_rows([*claimed, *batched])), None)
        if self.rule_says_stop:
            return None
        if self.chooses_ahead:
            return self._row_chosen_ahead(claimed, batched)
        self._rebuild_loop_if_stale(claimed, batched)
        return self._loop.ask()

    def _row_chosen_ahead(self, claimed: list[int], batched: list[int]) -> int | None:
        self._loop_revision = None
        done, total = self.progress()
        if total is not None and done + len(claimed) >= total:
            return None
        taken = {*claimed, *batched, *self.store.audit_rows, *self.twins}
        answers = self.store.answers
        return self._lookahead.next_row(lambda row: row not in taken and row not in answers)

    def _loop_passing_over(self, rows: list[int]) -> Labeling:
        claimed, batched = self.store.refresh()
        return self._new_loop([*batched, *claimed, *rows], len(claimed))

    def _rebuild_loop_if_stale(self, claimed: list[int], batched: list[int]) -> None:
        """Start the loop again if anything but its own last answer has changed."""
        if (self._loop_revision, self._reserved) != (self.store.revision, (claimed, batched)):
            self._loop = self._new_loop([*batched, *claimed], len(claimed))
            self._loop_revision, self._reserved = self.store.revision, (claimed, batched)

    def _new_loop(self, reserved: list[int], n_reserved: int) -> Labeling:
        """Reserved rows, and an audit's, are passed to the selector as skipped."""
        known = dict.fromkeys(reserved) | self.known | self._unusable
        known |= dict.fromkeys(self.store.audit_rows)
        if self.sought != getattr(self.selector, "first_label", None):  # it was renamed
            self.selector = with_sought_class(self.selector, self.sought)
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
        if self.source.holds_references:  # an export has dozens of columns that nobody reads
            parts = reference_columns(self.pool)
            citation = [parts[part] for part in CITATION if part in parts]
            wanted = [*self.settings.show, *citation, *self.schema.names, self.settings.id]
            names = dict.fromkeys(name for name in wanted if name in self.pool.columns)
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
        label = "?" if label.strip() == "?" else checked_class_name(label)
        if row in self.twins and row not in self.store.answers:
            self.store.note(f"Row {row} is a duplicate of row {self.twins[row]}.")
            row = self.twins[row]
        self.store.correct(row, None if label == "?" else label)
        self.store.note(f"Row {row} is now {'skipped' if label == '?' else repr(label)}.")
        self.restart()

    def rename(self, old: str, new: str, act_id: str | None = None) -> None:
        new = checked_class_name(new)
        how = "merged into" if self.store.rename(old, new, act_id) else "renamed to"
        self.store.note(f"'{old}' was {how} '{new}'.")
        self._follow_declared_classes()
        self.restart()

    def start_audit(self, size: int, positive: str | None = None) -> None:
        """Ask for `size` audited rows in all, and draw those that earlier audits leave wanting.

        With `positive`, the rows are drawn for that class against all the others. A screening's
        audit is a simple random sample of the unread rows.
        """
        store, labels = self.store, self.training_labels()
        self.audit_size = size
        self.restart()
        is_screening = self.sought is not None and positive in (None, self.sought)

        @cache
        def predict() -> Prediction | None:
            if is_screening:
                return None
            model = BalancedBlend(
                random_state=self.settings.seed, embedding_width=self.embedding_width
            )
            if (
                prediction := predict_for_audit(model, self.X, labels, positive, self.names)
            ) is None:
                store.note("With fewer than two classes known, the audit is a plain random sample.")
            return prediction

        def plan() -> AuditPlan:
            claimed, batched = store.refresh()
            taken = [*self.known, *store.audit_rows, *claimed, *batched]
            candidates = np.setdiff1d(np.arange(len(self.X)), taken)
            audits, joined = (
                list(store.journal.audits),
                [] if is_screening else store.journal.unaudited,
            )
            return AuditPlan(
                audits, size, candidates, joined, len(labels), predict, self.settings.seed
            )

        if plan().draw():  # the model is fitted now, so that nobody waits for the lock meanwhile
            with store.changing() as journal:
                for audit in (final := plan()).draw():
                    journal.stage(audit=audit)
            purpose = "Your answers will test the model, and never train it."
            if is_screening:
                purpose = f"They show how many unread rows are '{self.sought}'."
            if final.notes:
                store.note(" ".join([*final.notes, purpose]))
        self.audit_size = rows_to_ask(store.journal.audits, size)

    @property
    def sought(self) -> str | None:
        """The class that the order looks for, if there is one."""
        if isinstance(self.selector, Seek) and self.settings.positive is not None:
            return self.settings.positive
        return getattr(self.selector, "first_label", None)

    @property
    def is_review(self) -> bool:
        """Whether references are screened for one class."""
        return self.sought is not None and self.source.holds_references

    def screening(self) -> Screening | None:
        """Return where the search for one class stands, if that is what the order does."""
        if self.sought is None:
            return None
        return Screening.of(self.sought, self.store, self.known, self.twins)

    @property
    def has_stopping_rule(self) -> bool:
        return self.stops_by_rule and self.sought is not None and self.settings.recall is not None

    @property
    def rule_says_stop(self) -> bool:
        screening = self.screening() if self.has_stopping_rule else None
        return screening is not None and screening.is_rule_met

    def stopping_adviser(self) -> Callable[[], StoppingAdvice | None]:
        """Return a function that advises on the labels as they are now. Any thread may call it."""
        if screening := self.screening():
            return screening.advice
        return partial(self.stopping.advice, self.training_labels())

    def closing_notes(self) -> list[str]:
        """Say whether more labels would help, why none are asked for, and what is unsettled."""
        notes = []
        if self.audit_size is None and self.budget_reached:
            notes.append("The budget of questions is used up. To go on, give `more` with a number.")
        elif len(self.known) == len(self.pool):
            notes.append("No row is left to ask.")
        # Trying out a method that fits no model should not wait for one at the end.
        is_learning = isinstance(self.selector, DoubtCover | Seek)
        is_advised = self.audit_size is None and (self.source.oracle is None or is_learning)
        if is_advised and (advice := self.stopping_adviser()()):
            notes.append(str(advice))
        if screening := self.screening():
            notes += screening.caveats()
        waiting = [batch.file for batch in self.store.journal.batches if batch.file]
        if self.found_no_row and waiting:
            notes.append(f"Other rows wait in {listed(waiting)}.")
        notes += map(self.disagreement, self.store.journal.disputes)
        notes += not_found_note(self.settings.declared, self.counts())
        return notes + duplicate_class_warnings(self.classes(), "merge them with `rename` OLD NEW")

    def disagreement(self, row: int) -> str:
        journal = self.store.journal
        votes = [journal.votes[row][0], *journal.disputes[row]]
        said = [f"'{vote.label}' ({vote.by})" if vote.by else f"'{vote.label}'" for vote in votes]
        name = f" ({self.pool[self.settings.id][row]})" if self.settings.id else ""
        return (
            f"Disagreement on row {row}{name}: {' against '.join(dict.fromkeys(said))}. The first "
            f"counts until you settle it with `correct` {row} LABEL."
        )

    def _labels_in(self, column: str) -> Labels:
        labels = self.source.labels_in(column)
        for note in labels.notes:
            self.store.note(note)
        return labels
