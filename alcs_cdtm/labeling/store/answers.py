"""Where a session keeps its answers: in a label file and its journal."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.files import journal_path, write_atomically
from alcs_cdtm.io.table import Table
from alcs_cdtm.labeling.store.fingerprint import Fingerprint
from alcs_cdtm.labeling.store.journal import Answers, Journal, load_journal
from alcs_cdtm.labeling.store.label_file import own_column
from alcs_cdtm.labeling.store.locks import Locks
from alcs_cdtm.labeling.store.settings import Settings
from alcs_cdtm.labeling.store.sync import LabelFileSync


class PoolMoved(InputError):
    """Another process has gone on with a changed pool, so our row numbers are out of date."""


class FileStore:
    """Answers in a label file and its journal, which several people may write at once.

    It checks the files at once, but writes nothing before `open`. Each change is made under a
    lock, on top of what others have saved, and is on the disk when its method returns.
    """

    def __init__(
        self,
        path: Path,
        journal: Journal,
        pool: Table,
        settings: Settings,
        *,
        labeller: str | None = None,
        accept_changes: bool = False,
    ) -> None:
        self.path = path
        self.pool = pool
        self.settings = settings
        self.labeller = labeller
        self.fingerprint = Fingerprint.of(pool, settings.label, settings.id)
        self._accept_changes = accept_changes
        self._locks = Locks(path)
        if not (journal.is_current() and path.exists()):  # others wrote while the pool was read
            journal = load_journal(path)
        self._sync = self._synced(journal)
        self._notes: list[str] = []
        self._own_rows: list[int] = []
        self._is_open = False
        self._is_changing = False
        self._last_change_failed = False  # so the memory may be unlike the disk

    def open(self) -> None:
        """Create the files, or bring them up to date."""
        with self.changing() as journal:
            if self.settings != journal.settings:
                journal.stage(settings=self.settings.model_dump())
            labellers = journal.labellers
            self._own_rows = [row for row in self.answers if labellers[row] == self.labeller]
        self._is_open = True

    @property
    def journal(self) -> Journal:
        return self._sync.journal

    @property
    def answers(self) -> Answers:
        """Each answer by row, in the order of the queries. None stands for "cannot tell"."""
        return self.journal.answers

    @property
    def revision(self) -> int:
        return self.journal.n_records - self.journal.n_note_records  # a note changes no choice

    @property
    def audit_rows(self) -> Collection[int]:
        return dict.fromkeys(row for audit in self.journal.audits for row in audit["rows"])

    @property
    def sync_notes(self) -> list[str]:
        """What was found on reading the files, such as edits. `open` moves it to the notes."""
        return self._sync.notes

    def refuse_another_kind_of_file(self) -> None:
        """With no journal, a batch, a file of predictions or a dataset would pass for labels."""
        names = {name.casefold() for name in self._sync.extra_columns}
        features = {name.casefold() for name in set(self.pool) - self.settings.no_features()}
        if not journal_path(self.path).exists() and ("prediction" in names or features <= names):
            raise InputError(
                f"{self.path} is not a label file: it holds predictions or the pool's columns, "
                "and would be overwritten. Choose another name."
            )

    def note(self, message: str) -> None:
        self._notes.append(message)

    def take_notes(self) -> list[str]:
        """Return the messages for the user that have not been returned yet."""
        notes, self._notes = self._notes, []
        return notes

    def refresh(self) -> tuple[list[int], list[int]]:
        """Take in what others did. Return the rows that their terminals and the batches hold."""
        if not self._is_open or self._is_alone_and_current():
            return [], self._batched()
        with self.changing():
            claimed = self._locks.claimed_by_others()
            return [row for row in claimed if row < len(self.pool)], self._batched()

    def claim(self, row: int | None) -> bool:
        """Hold a row in place of the last one. Return False if it is no longer free."""
        with self.changing():
            claimed, batched = self.refresh()
            is_free = row not in self.answers and row not in claimed and row not in batched
            self._locks.claim(row if is_free else None)
            return is_free

    def record(self, row: int, label: Any) -> None:
        """Save an answer. If the row has another label by now, that is a disagreement."""
        with self.changing() as journal:
            earlier = self.answers.get(row)
            if earlier is None and (label or row not in self.answers):
                self._stage_answer(row, label)
                self._own_rows.append(row)
            elif label not in (None, earlier):
                journal.stage(dispute=row, label=label, **self._signature())

    def correct(self, row: int, label: str | None) -> None:
        """Give a row this label, whatever it had. That also settles a disagreement."""
        self.check_row(row)
        with self.changing():
            self._stage_answer(row, label)

    def annotate(self, row: int, text: str) -> None:
        """Keep a note on a row, which need have no answer yet. An empty one deletes it."""
        self.check_row(row)
        with self.changing() as journal:
            if text != journal.row_notes.get(row, ""):
                journal.stage(note=row, text=text, **self._signature())

    def check_row(self, row: int) -> None:
        if not 0 <= row < len(self.pool):
            raise InputError(f"There is no row {row}: the last is {len(self.pool) - 1}.")

    def rename(self, old: str, new: str, pool_classes: Collection[str]) -> None:
        """Rename a class, or merge it into another, in the answers and in the pool's own labels."""

        def renamed(label: str | None) -> str | None:
            return new if label == old else label

        with self.changing() as journal:
            classes = {label for label in self.answers.values() if label} | set(pool_classes)
            if old not in classes:
                raise InputError(f"There is no class '{old}'. {suggestion(old, sorted(classes))}")
            for row, label in list(self.answers.items()):
                disputes = dict(journal.disputes.get(row, {}))  # staging an answer clears them
                if label != old and old not in disputes:
                    continue
                journal.stage(row=row, label=renamed(label), by=journal.labellers[row])
                for other, by in disputes.items():
                    if renamed(other) != renamed(label):
                        journal.stage(dispute=row, label=renamed(other), by=by)
            earlier = {key: str(renamed(to)) for key, to in journal.settings.renamed.items()}
            self.settings.renamed = {old: new} | earlier
            journal.stage(settings=self.settings.model_dump())

    def last_own_row(self) -> int | None:
        """Return the row whose answer `remove_last` would delete."""
        answered = (row for row in reversed(self._own_rows) if row in self.answers)
        labellers = self.journal.labellers
        return next((row for row in answered if labellers[row] == self.labeller), None)

    def remove_last(self) -> int | None:
        with self.changing() as journal:
            if (row := self.last_own_row()) is not None:
                self._own_rows = [other for other in self._own_rows if other != row]
                journal.stage(removed=row)
            return row

    @contextmanager
    def changing(self) -> Iterator[Journal]:
        """Lock the files and read what is new in them; then save what was staged, as one step."""
        if self._is_changing:
            yield self.journal
            return
        with self._locks.writer():
            self._is_changing = True
            try:
                has_news = self._catch_up()
                yield self.journal
                if has_news or self.journal.has_staged:
                    self._save()
                self._last_change_failed = False
            except BaseException:
                self._last_change_failed = True
                raise
            finally:
                self._is_changing = False

    def _synced(self, journal: Journal) -> LabelFileSync:
        return LabelFileSync(
            self.path, journal, self.pool, self.fingerprint, self.settings, self._accept_changes
        )

    def _is_alone_and_current(self) -> bool:
        """Return whether taking the lock would bring no news."""
        if self._last_change_failed or self._locks.marked_by_others():
            return False
        return self._sync.is_current()

    def _catch_up(self) -> bool:
        """Read what is new in both files. Return whether the label file may need writing."""
        must_reload = self._must_reload()
        if must_reload:
            journal = load_journal(self.path)
            if self._is_open and journal.pool not in (None, self.fingerprint):
                self._locks.claim(None)
                raise PoolMoved(f"{self.pool.source} has changed. Run the command again.")
            self._sync = self._synced(journal)
        was_edited = self._sync.reread()
        self._notes += self._sync.notes
        self._sync.notes = []
        return must_reload or was_edited or not self._is_open

    def _must_reload(self) -> bool:
        """Read the journal's new records. Return True if the memory cannot be built on."""
        # What was staged before `open` holds only if nobody has written since.
        changed_before_open = not self._is_open and not self._sync.is_current()
        if self._last_change_failed or changed_before_open:
            return True
        pool_before = self.journal.pool
        was_replaced = not self.journal.catch_up()
        return was_replaced or self.journal.pool is not pool_before

    def _save(self) -> None:
        """The journal goes first. After a crash between the two, the label file overrules it."""
        journal = self.journal
        if kept := journal.set_aside():
            self.note(f"Starting afresh. The earlier journal is kept as {kept}.")
        journal.commit()
        if (content := self._sync.render()) != self._sync.last_bytes:
            write_atomically(self.path, content)
            self._sync.last_bytes = content
        if journal.rewriting:
            journal.stage(rewriting=None)
            journal.commit()

    def _stage_answer(self, row: int, label: str | None) -> None:
        signature = self._signature()
        self.journal.stage(row=row, label=label, **signature)
        ours = {"audit": "yes"} if row in self.audit_rows else {}
        if self.labeller or "labeller" in self._sync.extra_columns:
            ours = {"labeller": self.labeller or "", "time": signature["at"]} | ours
        for name, cell in ours.items():
            self._sync.extra_columns.setdefault(own_column(name, self.settings.id), {})[row] = cell

    def _signature(self) -> dict[str, str]:
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        return {"by": self.labeller, "at": now} if self.labeller else {"at": now}

    def _batched(self) -> list[int]:
        waiting = [batch for batch in self.journal.batches if batch.file]
        return [row for batch in waiting for row in batch.rows.values() if row not in self.answers]
