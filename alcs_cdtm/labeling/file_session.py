"""Labelling a pool that is a file, with every answer saved before the next question."""

from collections.abc import Hashable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.features.prepared import Prepared
from alcs_cdtm.features.summary import table_notes
from alcs_cdtm.io.labels import Labels, read_labels
from alcs_cdtm.io.spelling import twin_warnings
from alcs_cdtm.io.table import Table
from alcs_cdtm.labeling.encoding import record_encoders, with_own_vectors
from alcs_cdtm.labeling.label_file import LabelFile, PoolMoved
from alcs_cdtm.labeling.methods import aimed, build_selector, preparation_for
from alcs_cdtm.labeling.pool_change import LOST, compare
from alcs_cdtm.labeling.pool_file import PoolFile
from alcs_cdtm.labeling.session import Session
from alcs_cdtm.labeling.stability import stability_note
from alcs_cdtm.labeling.typed_labels import checked_text
from alcs_cdtm.wording import counted, listed

_QUERIES_PER_CLASS = 5


class FileSession(Session):
    """A session on a pool and its label file. Opening it again resumes it.

    `budget` counts the queries of all runs together. Nothing is written until everything has been
    checked. `schema.kind_of` tells what each column was read as.
    """

    def __init__(
        self,
        source: PoolFile,
        *,
        budget: int | None = None,
        labeller: str | None = None,
        accept_changes: bool = False,
    ) -> None:
        self.source, self.pool, self.settings = source, source.table, source.settings
        pool, settings, remembered, out = self.pool, self.settings, source.remembered, source.out
        self._labeller = labeller = checked_text(labeller, "name") if labeller else None
        selector = build_selector(source.method, settings.seed)
        if settings.method != remembered.method:
            settings.preparation = preparation_for(selector)
            if source.is_begun:
                settings.preparation = settings.preparation.with_texts_of(remembered.preparation)
        encodable = with_own_vectors(pool, settings, source.embeddings, out, accept_changes)
        schema = settings.schema_of(encodable, settings.preparation, source.encoder, accept_changes)
        settings.id = settings.id_in(pool, schema)
        changes = record_encoders(schema, settings, remembered)
        self.file = LabelFile(out, pool, settings, labeller=labeller, accept_changes=accept_changes)
        prepared = Prepared.of(encodable, schema, selector)
        for note in [*table_notes(pool, schema, prepared.steps), *changes]:
            self.file.note(note)
        self.schema = prepared.schema
        selector = aimed(selector, settings.positive, pool, schema)
        del encodable, schema  # and their vectors, before the selector makes its copies

        if budget is None and (source.oracle or not hasattr(selector, "queries")):
            budget = _QUERIES_PER_CLASS * source.n_classes
        seeds = self._labels_in(settings.label).by_row() if settings.label else {}
        self._unusable = dict.fromkeys(prepared.unusable)
        super().__init__(
            prepared.X,
            selector,
            source.n_classes,
            self.file,
            seeds=seeds,
            budget=budget,
            embedding_width=prepared.embedding_width,
        )
        self._open()
        if seeds:
            self.file.note(f"Starting from {counted(len(seeds), 'label')} in '{settings.label}'.")
        if self.file.answers:
            self.file.note(f"Resuming after {counted(len(self.file.answers), 'answer')} in {out}.")
        if remembered.method not in (None, settings.method):
            self.file.note(f"The method was {remembered.method}; {settings.method} takes over.")

    @property
    def known(self) -> dict[int, Any]:
        """A row whose picture cannot be read is never asked, as if nobody could tell."""
        return super().known | self._unusable

    def _open(self) -> None:
        self.peek()  # A selector that cannot run fails here, before any file exists.
        before = dict(self.file.answers)
        self.file.open()
        if self._state and before == self.file.answers:  # saved settings need no new loop
            self._state = self._state._replace(revision=self.file.revision)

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
        self.file.note(f"That record has changed in the pool, so '{label}' was not saved for it.")

    def close(self) -> None:
        with suppress(PoolMoved):
            super().close()

    def _reopen(self) -> np.ndarray:
        """Read the pool again, as another process has, and return each old row's new number."""
        then, settings, audit_size = self.file.fingerprint, self.settings, self.audit_size
        source = self.source.read_again()
        FileSession.__init__(self, source, budget=self.budget, labeller=self._labeller)
        self.audit_size = audit_size
        return compare(then, self.file.fingerprint, self.pool, settings).new_rows

    def shown(self, row: int) -> dict[str, str]:
        """Return a row's original cells, without the columns that hold answers."""
        secret = (self.settings.label, *self.settings.hidden)
        names = dict.fromkeys([*self.settings.show, *self.pool])
        return {name: self.pool[name][row] for name in names if name not in secret}

    def image_path(self, row: int) -> Path | None:
        """Return the row's picture, or the first of several; None if it has none."""
        cells = (self.pool[name][row] for name in self.settings.image)
        return next((self.pool.path_of(cell).absolute() for cell in cells if cell), None)

    def answer_from_oracle(self) -> None:
        @cache
        def labels(_pool: Table) -> Labels:  # a pool that is read again may have other rows
            return self._labels_in(str(self.source.oracle))

        self.answer_all(lambda row: labels(self.pool).at(row))

    def correct(self, row: int, label: str) -> None:
        label = checked_text(label)
        self.file.correct(row, None if label == "?" else label)
        self.file.note(f"Row {row} is now {'skipped' if label == '?' else repr(label)}.")
        self.restart()

    def rename(self, old: str, new: str) -> None:
        if (new := checked_text(new)) == "?":
            raise InputError("A class cannot be named '?', which stands for no label.")
        how = "merged into" if new in self.counts() else "renamed to"
        self.file.rename(old, new, {str(label) for label in self.seeds.values()})
        self.seeds = {row: new if label == old else label for row, label in self.seeds.items()}
        if self.settings.positive == old:
            self.settings.positive = new
            self.selector = aimed(self.selector, new, self.pool, self.schema)
            with self.file.changing() as journal:
                journal.stage(settings=self.settings.model_dump())
        self.file.note(f"'{old}' was {how} '{new}'.")
        self.restart()

    @property
    def sought(self) -> str | None:
        """The class that the order looks for, if there is one."""
        return getattr(self.selector, "first_label", None)

    def stopping_note(self) -> str | None:
        """Say what the latest labels gained, by which to tell when to stop."""
        if self.sought is None or self.audit_size is not None:
            return stability_note(self)
        labels = list(self.training_labels().values())
        if self.sought not in labels:
            hint = suggestion(self.sought, set(labels))
            return (
                f"No row has the `positive` label '{self.sought}' yet. {hint}" if labels else None
            )
        found = f"Found {labels.count(self.sought):,} of '{self.sought}' in {len(labels):,} labels"
        n_since = labels[::-1].index(self.sought)
        return f"{found}; {n_since:,} have passed since the last. An `audit` tells what is left."

    def closing_notes(self) -> list[str]:
        """Say whether more labels would help, why none are asked for, and what is unsettled."""
        notes = []
        done, total = self.progress()
        if self.audit_size is None and total is not None and done >= total:
            notes.append("The budget is spent; raise `budget` to go on.")
        elif len(self.known) == len(self.pool):
            notes.append("No row is left to ask.")
        is_quick = self.sought or hasattr(self.selector, "provisional_predictions")
        if self.source.oracle is None or is_quick:
            notes += filter(None, [self.stopping_note()])
        waiting = [batch.file for batch in self.file.journal.batches if batch.file]
        if self.is_spent and waiting:
            notes.append(f"Other rows wait in {listed(waiting)}.")
        return notes + self._open_questions()

    def _open_questions(self) -> list[str]:
        """Return what only a person can settle: disagreements, and classes that may be one."""
        journal, questions = self.file.journal, []
        for row, others in journal.disputes.items():
            labels = {journal.answers.get(row) or self.seeds.get(row): journal.labellers.get(row)}
            said = (f"'{label}'" + f" ({by})" * bool(by) for label, by in (labels | others).items())
            name = f" ({self.pool[self.settings.id][row]})" if self.settings.id else ""
            questions.append(
                f"Disagreement on row {row}{name}: {' against '.join(said)}. The first counts "
                f"until you settle it with `correct` {row} LABEL."
            )
        return questions + twin_warnings(self.counts(), "merge them with `rename` OLD NEW")

    def _labels_in(self, column: str) -> Labels:
        labels = read_labels(self.pool, column).renamed(self.settings.renamed)
        for note in labels.notes:
            self.file.note(note)
        return labels
