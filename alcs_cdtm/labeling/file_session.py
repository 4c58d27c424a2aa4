"""Labelling a pool that is a file, with every answer saved before the next question."""

from collections.abc import Hashable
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
from alcs_cdtm.labeling.class_names import checked_class_name, checked_text
from alcs_cdtm.labeling.pool_file import PoolFile
from alcs_cdtm.labeling.session import (
    Session,
    SessionInputs,
    build_selector,
    preparation_for,
    with_sought_class,
)
from alcs_cdtm.labeling.store.answers import FileStore, PoolMoved
from alcs_cdtm.labeling.store.fingerprint import LOST, compare_pools
from alcs_cdtm.learners import BalancedBlend
from alcs_cdtm.selection import DoubtCover
from alcs_cdtm.selection.seek import Seek
from alcs_cdtm.wording import counted, listed

_QUERIES_PER_CLASS = 5


class FileSession(Session):
    """A session on a pool and its label file. Opening it again resumes it.

    `budget` counts the queries of all runs together. Nothing is written until everything has been
    checked. `schema.kind_of` tells what each column was read as.
    """

    store: FileStore

    def __init__(
        self,
        source: PoolFile,
        *,
        budget: int | None = None,
        labeller: str | None = None,
        accept_changes: bool = False,
    ) -> None:
        self._labeller = checked_text(labeller, "name") if labeller else None
        super().__init__(self._prepare(source, accept_changes), budget)
        self._create_files()

    def _prepare(self, source: PoolFile, accept_changes: bool) -> SessionInputs:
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
        return SessionInputs(
            prepared.X,
            prepared.embedding_width,
            with_sought_class(selector, settings.positive, self.pool, schema),
            source.n_classes,
            self.store,
            self._labels_in(settings.label).by_row() if settings.label else {},
        )

    def _create_files(self) -> None:
        """Create or update the files, and say what the session starts from."""
        needs_budget = self.source.oracle or not hasattr(self.selector, "queries")
        if self.budget is None and needs_budget:
            self.budget = _QUERIES_PER_CLASS * self.n_classes
        self.open_store()
        store, settings = self.store, self.settings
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
        return super().known | self._unusable

    def ask(self) -> int | None:
        while True:
            try:
                return super().ask()
            except PoolMoved:
                self._reopen()

    def tell(self, row: int, label: Hashable) -> None:
        while row != LOST:
            try:
                return super().tell(row, label)
            except PoolMoved:
                row = int(self._reopen()[row])
        self.store.note(f"That record has changed in the pool, so '{label}' was not saved for it.")

    def close(self) -> None:
        with suppress(PoolMoved):
            super().close()

    def _reopen(self) -> np.ndarray:
        """Read the pool again, as another process has, and return each old row's new number."""
        old_fingerprint, old_settings = self.store.fingerprint, self.settings
        self.load(self._prepare(self.source.read_again(), accept_changes=False))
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

        def oracle(row: int) -> str | None:
            nonlocal pool, labels
            if pool is not self.pool:  # it was read again, and may have other rows
                pool, labels = self.pool, self._labels_in(str(self.source.oracle))
            return labels.at(row)

        self.answer_all(oracle)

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

    def stopping_note(self) -> str | None:
        """Say what the latest labels gained, by which to tell when to stop."""
        if self.sought is None or self.audit_size is not None:
            return self.stability_note()
        labels = list(self.training_labels().values())
        if not labels:
            return None
        if self.sought not in labels:
            hint = suggestion(self.sought, set(labels))
            return f"No row has the `positive` label '{self.sought}' yet. {hint}"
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
