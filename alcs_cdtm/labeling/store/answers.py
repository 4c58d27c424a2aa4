"""Where a session keeps its answers: in a label file and its journal."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any

from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.files import journal_path, write_atomically
from alcs_cdtm.io.table import Table
from alcs_cdtm.labeling.store.acts import (
    Act,
    Vote,
    labelled_first,
    last_own_act,
    new_author,
    renamed_votes,
)
from alcs_cdtm.labeling.store.fingerprint import Fingerprint
from alcs_cdtm.labeling.store.journal import Answers, Journal, load_journal
from alcs_cdtm.labeling.store.label_file import own_column
from alcs_cdtm.labeling.store.locks import Locks
from alcs_cdtm.labeling.store.settings import Settings
from alcs_cdtm.labeling.store.sync import LabelFileSync


class PoolMoved(InputError):
    """Another process has gone on with a changed pool, so our row numbers are out of date."""


class CannotUndo(InputError):
    """An act cannot be taken back. The next undo goes to the act before it."""


class FileStore:
    """Answers in a label file and its journal, which several people may write at once.

    It checks the files at once, but writes nothing before `open`. Each change is made under a
    lock, on top of what others have saved, and is on the disk when its method returns. A change
    takes the id of its `Act` if a page made it, and is otherwise an act of this run.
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
        takes_an_earlier_pool: bool = False,
    ) -> None:
        self.path = path
        self.pool = pool
        self.settings = settings
        self.labeller = labeller
        self.fingerprint = Fingerprint.of(pool, settings.label, settings.id)
        self._accept_changes = accept_changes
        self._takes_an_earlier_pool = takes_an_earlier_pool
        self._locks = Locks(path)
        if not (journal.is_current() and path.exists()):  # others wrote while the pool was read
            journal = load_journal(path)
        self._sync = self._synced(journal)
        self._notes: list[str] = []
        self.pool_classes: Collection[str] = ()  # as the pool's own labels spell them
        self._author = new_author()
        self._act_numbers = count(1)
        self._run_began = journal.n_records
        self._n_earlier_renamings = len(journal.renamings)
        self._first_settings = settings.model_copy(deep=True)
        self._passed_acts: set[str] = set()
        self._is_open = False
        self._is_changing = False
        self._last_change_failed = False  # so the memory may be unlike the disk

    def open(self) -> None:
        """Create the files, or bring them up to date."""
        with self.changing() as journal:
            if self.settings != journal.settings:
                journal.stage(settings=self.settings.model_dump())
            self._run_began = journal.n_records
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
        return self.journal.revision

    @property
    def audit_rows(self) -> Collection[int]:
        return dict.fromkeys(row for audit in self.journal.audits for row in audit["rows"])

    @property
    def sync_notes(self) -> list[str]:
        """What was found on reading the files, such as edits. `open` moves it to the notes."""
        return self._sync.notes

    @property
    def departed_rows(self) -> list[int] | None:
        """If this is an earlier pool of the label file, the labelled rows that have left since."""
        return self._sync.returned if self._sync.is_earlier_pool else None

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
            return [], self.waiting_in_batches()
        with self.changing():
            claimed = self._locks.claimed_by_others()
            return [row for row in claimed if row < len(self.pool)], self.waiting_in_batches()

    def claim(self, row: int | None) -> bool:
        """Hold a row in place of the last one. Return False if it is no longer free."""
        with self.changing():
            claimed, batched = self.refresh()
            is_free = row not in self.answers and row not in claimed and row not in batched
            self._locks.claim(row if is_free else None)
            return is_free

    def classes(self) -> set[str]:
        """Return the declared classes, and those of the answers and of the pool's own labels."""
        from_pool = {self.settings.renamed.get(name, name) for name in self.pool_classes}
        answered = {label for label in set(self.answers.values()) if label}
        return from_pool | answered | set(self.settings.declared)

    def present_name(self, label: str) -> str:
        """Return the class that has taken over from one that was renamed or merged away."""
        name = label
        for old, new in self.journal.renamings:
            if old == name:
                name = new
        if name == label:  # an earlier release logged only this
            name = self.settings.renamed.get(label, label)
        if name == label:
            return label
        classes = self.classes()
        return name if name in classes and label not in classes else label

    def record(
        self,
        row: int,
        label: str | None,
        act_id: str | None = None,
        *,
        is_new_class: bool = False,
        in_order: bool = False,
    ) -> None:
        """Save an answer. If the row has another label by now, that is a disagreement.

        A sheet or a screen may be older than a renaming, so its label follows that, unless the
        person is known to mean a new class. `in_order` says that a screening's order chose the row.
        """
        with self.changing() as journal:
            if label and not is_new_class and (name := self.present_name(label)) != label:
                message = f"'{label}' has become '{name}', so the answer is saved as '{name}'."
                if message not in self._notes:
                    self.note(message)
                label = name
            votes = labelled_first([*journal.votes.get(row, []), self._vote(label, act_id)])
            more = {"in_order": self.settings.positive} if in_order else {}
            self._stage_votes(row, votes, **more)

    def correct(self, row: int, label: str | None, act_id: str | None = None) -> None:
        """Give a row this label, whatever it had. That also settles a disagreement."""
        self.check_row(row)
        with self.changing():
            self._stage_votes(row, [self._vote(label, act_id)], corrects=True)

    def annotate(self, row: int, text: str) -> None:
        """Keep a note on a row, which need have no answer yet. An empty one deletes it."""
        self.check_row(row)
        with self.changing() as journal:
            if text != journal.row_notes.get(row, ""):
                journal.stage(note=row, text=text, by=self.labeller, at=_now())

    def check_row(self, row: int) -> None:
        if not 0 <= row < len(self.pool):
            raise InputError(f"There is no row {row}: the last is {len(self.pool) - 1}.")

    def rename(self, old: str, new: str, act_id: str | None = None) -> bool:
        """Rename a class in the answers and in the pool's own labels. Return whether it merged."""
        with self.changing():
            self._check_class(old)
            merges = new != old and new in self.classes()
            act_id = act_id or self._new_act_id()
            self._stage_renaming(old, new, act=act_id, by=self.labeller, merges=merges)
            return merges

    def describe(self, name: str, description: str) -> None:
        """Give a class its description. If it was not declared, it is from now on."""
        with self.changing():
            self._check_class(name)
            self.share_settings({"declared": self.settings.declared | {name: description}})

    def _check_class(self, name: str) -> None:
        if name not in (classes := self.classes()):
            raise InputError(f"There is no class '{name}'. {suggestion(name, sorted(classes))}")

    def share_settings(self, changes: dict[str, Any], **more: Any) -> None:
        """Change settings that hold for everybody, and leave the last run's options as they are."""
        with self.changing() as journal:
            saved = journal.settings if journal.settings.method else self.settings
            journal.stage(settings=saved.model_dump() | changes, **more)
            self._follow_shared_settings()

    def last_act(self, author: str | None = None) -> Act | None:
        """Return what `undo` would take back for a page's tab, or else for this run."""
        author = author or self._author
        return last_own_act(
            self.journal.acts, author, self.labeller, self._run_began, self._passed_acts
        )

    def undo(self, author: str | None = None) -> Act | None:
        """Take back the author's last act, and return it. Whatever others did since stays."""
        with self.changing():
            if (act := self.last_act(author)) is None:
                return None
            if not (obstacle := self._obstacle_to_undoing(act)):
                self._stage_undo(act)
                return act
        self._passed_acts.add(act.id)
        raise CannotUndo(f"Nothing was undone. Your last act was {act}, but {obstacle}.")

    def _obstacle_to_undoing(self, act: Act) -> str | None:
        if act.kind == "merge":
            return "merged classes cannot be parted"
        if act.kind == "rename":
            was_changed = any(
                other.kind == "merge" and other.label == act.label
                for other in self.journal.acts.values()
                if other.place_in_log > act.place_in_log
            )
            classes = self.classes()
            if was_changed or act.old_name in classes or act.label not in classes:
                return "those classes have changed since"
            return None
        votes = self.journal.votes.get(act.row, [])
        if any(vote.act == act.id for vote in votes):
            return None
        who = votes[0].by if votes else None
        return f"{who or 'somebody'} has changed that row since"

    def _stage_undo(self, act: Act) -> None:
        if act.kind == "rename":
            new_name = act.label
            self._stage_renaming(str(new_name), act.old_name, undoes=act.id)
            self.journal.acts[act.id].label = new_name  # which the renaming has just put back
            return
        others = [vote for vote in self.journal.votes[act.row] if vote.act != act.id]
        self._stage_votes(act.row, labelled_first([*act.replaced, *others]), undoes=act.id)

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
            self.path,
            journal,
            self.pool,
            self.fingerprint,
            self.settings,
            self._accept_changes,
            self._takes_an_earlier_pool,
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
        self._follow_shared_settings()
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

    def _follow_shared_settings(self) -> None:
        """Take over the classes' names, keys and descriptions, whoever changed them."""
        journal, settings = self.journal, self.settings
        settings.renamed = self._first_settings.renamed | journal.settings.renamed
        settings.keys = journal.settings.keys
        if self._is_open:  # until then, the classes that were declared now overrule the saved ones
            settings.declared = journal.settings.declared
        settings.positive = self._first_settings.positive
        for old, new in journal.renamings[self._n_earlier_renamings :]:
            if settings.positive == old:
                settings.positive = new

    def _stage_renaming(self, old: str, new: str, **more: Any) -> None:
        journal, settings = self.journal, self.settings
        for row, votes in list(journal.votes.items()):
            if (renamed := renamed_votes(votes, old, new)) != votes:
                journal.stage_votes(row, renamed)
        earlier = {name: new if to == old else to for name, to in settings.renamed.items()}
        changes: dict[str, Any] = {"renamed": {old: new} | earlier}
        if old in settings.keys and not more.get("merges"):
            kept = [
                (name, key) for name, key in settings.keys.items() if name != new or name == old
            ]
            changes["keys"] = {new if name == old else name: key for name, key in kept}
        if old in settings.declared:
            kept_description = settings.declared.get(new) or settings.declared[old]
            declared = {
                new if name == old else name: text for name, text in settings.declared.items()
            }
            changes["declared"] = declared | {new: kept_description}
        if journal.settings.positive == old:
            changes["positive"] = new
        self.share_settings(changes, renames=[old, new], **more)

    def _stage_votes(self, row: int, votes: list[Vote], **more: Any) -> None:
        """Stage a row's votes, and fill our own columns of the label file for the first."""
        self.journal.stage_votes(row, votes, **more)
        if not votes:
            return
        first = votes[0]
        ours = {"audit": "yes"} if row in self.audit_rows else {}
        if first.by or "labeller" in self._sync.extra_columns:
            ours = {"labeller": first.by or "", "time": first.at or ""} | ours
        for name, cell in ours.items():
            self._sync.extra_columns.setdefault(own_column(name, self.settings.id), {})[row] = cell

    def _vote(self, label: str | None, act_id: str | None) -> Vote:
        return Vote(label, self.labeller, _now(), act_id or self._new_act_id())

    def _new_act_id(self) -> str:
        return f"{self._author}/{next(self._act_numbers)}"

    def waiting_in_batches(self) -> list[int]:
        waiting = [batch for batch in self.journal.batches if batch.file]
        return [row for batch in waiting for row in batch.rows.values() if row not in self.answers]


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
