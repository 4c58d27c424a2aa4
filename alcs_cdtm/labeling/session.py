"""Labelling a pool that is a file, with every answer saved before the next question."""

from collections import Counter
from pathlib import Path
from typing import Any

from alcs_cdtm.data.kinds import find_id
from alcs_cdtm.data.labels import read_labels
from alcs_cdtm.data.schema import FIRST_RELEASE, Schema
from alcs_cdtm.data.spelling import twin_warnings
from alcs_cdtm.data.table import Table
from alcs_cdtm.errors import InputError
from alcs_cdtm.features.prepared import Prepared
from alcs_cdtm.features.summary import table_notes
from alcs_cdtm.labeling.journal import Answers, Settings
from alcs_cdtm.labeling.label_file import LabelFile
from alcs_cdtm.labeling.pool_labeling import DEFAULT_METHOD, build_selector
from alcs_cdtm.limits import check_size
from alcs_cdtm.registry import SELECTORS, canonical_name
from alcs_cdtm.selection.labeling import Labeling
from alcs_cdtm.wording import counted

_QUERIES_PER_CLASS = 5
_TREATMENTS = ("ignore", "categorical", "numeric")


class Session:
    """A pool, its label file and the selector's loop. Opening it again resumes it.

    `options` are the `Settings` given now; the others are remembered. `budget` counts the queries
    of all runs together. Nothing is written until everything has been checked.
    """

    def __init__(
        self,
        pool: Table,
        out: Path,
        options: dict[str, Any],
        *,
        budget: int | None = None,
        oracle: str | None = None,
    ) -> None:
        self.pool, self.file = pool, LabelFile(out)
        remembered = self.file.journal.settings
        self._oracle = oracle and pool.column(oracle)
        self.settings = settings = merge_settings(pool, remembered, options)
        if self._oracle and self._oracle not in settings.hidden:
            settings.hidden.append(self._oracle)
        if settings.label and settings.label == self._oracle:
            raise InputError(
                "--label and --oracle name the same column, so nothing is left to ask."
            )
        if settings.classes is None:
            raise InputError("Give --classes, the number of classes you expect. A guess will do.")
        self._n_classes = settings.classes
        settings.method = canonical_name(settings.method or DEFAULT_METHOD, SELECTORS)
        self._selector = build_selector(settings.method, settings.seed)
        left_out = settings.no_features()
        check_size(self._selector, len(pool), len(set(pool) - left_out))

        schema = Schema.learn(
            pool, ignore=left_out, declared=settings.declared_kinds(), options=FIRST_RELEASE
        )
        settings.id = settings.id or find_id(pool, schema.ids)
        self.file.read(pool, settings)
        self._seeds = labels_in(pool, settings.label) if settings.label else {}
        prepared = Prepared.of(pool, schema, self._selector)
        self._X = prepared.X
        open_ended = oracle is None and hasattr(self._selector, "queries")
        self.budget = budget or (None if open_ended else _QUERIES_PER_CLASS * self._n_classes)
        self._loop = self.new_loop()
        self._loop.ask()  # A selector that cannot run fails here, before any file exists.
        self.file.open()

        self.file.notes[:0] = table_notes(pool, schema, prepared.steps)
        if self._seeds:
            self.note(f"Starting from {counted(len(self._seeds), 'label')} in '{settings.label}'.")
        if self.file.answers:
            self.note(f"Resuming after {counted(len(self.file.answers), 'answer')} in {out}.")
        if remembered.method not in (None, settings.method):
            self.note(f"The method was {remembered.method}; {settings.method} takes over.")

    def new_loop(self) -> Labeling:
        """Return a loop that stands where the saved answers leave off."""
        left = None if self.budget is None else max(self.budget - len(self.file.answers), 0)
        return Labeling(self._selector, self._X, self._n_classes, known=self.known, budget=left)

    @property
    def known(self) -> Answers:
        return self._seeds | self.file.answers

    def counts(self) -> Counter[str]:
        return Counter(label for label in self.known.values() if label is not None)

    def shown(self, row: int) -> dict[str, str]:
        """Return a row's original cells, without the columns that hold answers."""
        cells = {name: self.pool[name][row] for name in self.pool}
        secret = (self.settings.label, *self.settings.hidden)
        return {column: cell for column, cell in cells.items() if column not in secret}

    def ask(self) -> int | None:
        return self._loop.ask()

    def tell(self, label: str | None) -> None:
        if (row := self.ask()) is None:
            raise InputError("No row is waiting for a label.")
        if self.file.record(row, label):
            self._loop = self.new_loop()
        else:
            self._loop.tell(label)

    def tell_rows(self, answers: Answers) -> None:
        for row, label in answers.items():
            self.file.record(row, label)
        self._loop = self.new_loop()

    def undo(self) -> None:
        """Take back the last answer, also one from an earlier run."""
        if (row := self.file.remove_last()) is None:
            self.note("There is nothing to undo.")
        else:
            self.note(f"Took back the answer for row {row}.")
        self._loop = self.new_loop()

    def answer_from_oracle(self) -> None:
        labels = labels_in(self.pool, str(self._oracle))
        while (row := self.ask()) is not None:
            self.tell(labels.get(row))

    def note(self, message: str) -> None:
        self.file.notes.append(message)

    def take_notes(self) -> list[str]:
        """Return the messages for the user that have not been returned yet."""
        notes, self.file.notes = self.file.notes, []
        return notes

    def twins(self) -> list[str]:
        return twin_warnings(self.counts(), f"correct them in {self.file.path}")


def merge_settings(pool: Table, remembered: Settings, options: dict[str, Any]) -> Settings:
    """Lay the options given now over the remembered ones, spelling columns as the pool does."""
    given = {key: value for key, value in options.items() if value not in (None, ())}
    merged = remembered.model_dump() | given
    for key in ("id", "label"):
        # A remembered column that is gone is for the comparison of pools to report.
        if merged[key]:
            merged[key] = (pool.column if key in given else pool.find)(merged[key])
    # A column has one treatment. Those given now add to the remembered ones, and overrule them.
    treatments = {
        column: key
        for key in _TREATMENTS
        for name in getattr(remembered, key)
        if (column := pool.find(name))
    }
    given_now: dict[str, str] = {}
    for key in _TREATMENTS:
        for column in map(pool.column, given.get(key, ())):
            if given_now.setdefault(column, key) != key:
                raise InputError(f"--{given_now[column]} and --{key} both name '{column}'.")
    treatments |= given_now
    for key in _TREATMENTS:
        merged[key] = [column for column in treatments if treatments[column] == key]
    merged["hidden"] = list(filter(None, map(pool.find, remembered.hidden)))
    return Settings(**merged)


def labels_in(table: Table, column: str) -> Answers:
    return dict(read_labels(table, column).by_row())
