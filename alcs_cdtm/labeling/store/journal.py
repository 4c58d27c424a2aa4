"""The journal beside a label file: which pool the labels belong to, and every change to them.

It is JSON Lines, only ever appended to. docs/reference/stored-formats.md describes the records.
"""

import json
import os
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from alcs_cdtm.errors import InputError
from alcs_cdtm.files import journal_path, sync_to_disk, write_atomically, writing
from alcs_cdtm.labeling.audit import Audit, Stratum
from alcs_cdtm.labeling.store.acts import Act, Vote, disputing, renamed_votes
from alcs_cdtm.labeling.store.departed import DepartedLabel
from alcs_cdtm.labeling.store.fingerprint import Fingerprint
from alcs_cdtm.labeling.store.settings import Settings

VERSION = 2
Answers = dict[int, str | None]
Record = dict[str, Any]

_LABEL: TypeAdapter[str | None] = TypeAdapter(str | None)
_VOTE = TypeAdapter(Vote)
_DEPARTED = TypeAdapter(dict[int, DepartedLabel])
_CHANGING_LABELS = frozenset(("row", "removed", "renames", "audit", "pool"))


@dataclass
class Batch:
    """A sheet's rows: the number that each has in the pool now, by its number in the sheet."""

    rows: dict[int, int]
    file: str | None  # None once it was read back; "" if version 1 wrote it, which kept no name
    gone: set[int] = field(default_factory=set)  # sheet numbers of records that left the pool


class Journal:
    """The state that the records add up to. `stage` changes it, and `commit` saves that.

    A record's first key is its kind, and the value says of which row or batch it speaks.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.version = VERSION
        self.pool: Fingerprint | None = None
        self.settings = Settings()
        self.answers: Answers = {}
        self.votes: dict[int, list[Vote]] = {}  # the first of a row's is its answer
        self.disputes: dict[int, list[Vote]] = {}  # the votes for other labels
        self.acts: dict[str, Act] = {}  # by id, in order
        self.renamings: list[tuple[str, str]] = []
        self.row_notes: dict[int, str] = {}
        self.in_order: dict[int, str] = {}  # the class for whose likeliest row each was asked
        self.before_growth: set[int] = set()  # the rows answered before others joined the pool
        self.batches: list[Batch] = []
        self.audits: list[Audit] = []
        self.unaudited: list[int] = []  # the rows that have joined the pool since its last audit
        self.departed: dict[int, DepartedLabel] = {}  # by their numbers in the label file
        self.rewriting: Record | None = None  # a label file's next text, until it is written
        self.n_records = 0
        self.revision = 0  # the number of records that change what a model would learn
        self._n_bytes = 0
        self._identity: int | None = None
        self._staged: list[Record] = []

    def catch_up(self) -> bool:
        """Apply the records that were saved since. Return False if the file was replaced."""
        try:
            with self.path.open("rb") as file:
                status = os.fstat(file.fileno())
                file.seek(self._n_bytes)
                tail = file.read()
        except FileNotFoundError:
            return False
        if self._identity not in (None, status.st_ino) or status.st_size < self._n_bytes:
            return False
        self._identity = status.st_ino
        # What follows the last line end was torn by a crash, and never acknowledged.
        for line in tail.split(b"\n")[:-1]:
            try:
                self._apply(json.loads(line))
            except InputError:
                raise
            except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
                raise InputError(
                    f"{self.path}, line {self.n_records + 1} is damaged. The labels are not: "
                    "delete this journal to go on from the label file alone."
                ) from None
            self._n_bytes += len(line) + 1
        return True

    def is_current(self) -> bool:
        """Return whether the file holds nothing that has not been read."""
        try:
            status = self.path.stat()
        except OSError:
            return False
        return (status.st_ino, status.st_size) == (self._identity, self._n_bytes)

    def stage(self, **record: Any) -> None:
        if self.n_records == 0:
            record = {"version": VERSION, **record}
        self._apply(record)
        self._staged.append(record)

    def stage_votes(self, row: int, votes: list[Vote], **more: Any) -> None:
        """Give a row these votes in place of those that it has. `more` joins the first record."""
        if not votes:
            self.stage(removed=row, **more)
            return
        if len(votes) > 1:
            more["also"] = list(map(_as_record, votes[1:]))
        self.stage(row=row, **_as_record(votes[0]), **more)
        for vote in disputing(votes):  # earlier releases pass over `also`, and read these
            self.stage(dispute=row, **_as_record(vote))

    def stage_departed(self, departed: dict[int, DepartedLabel]) -> None:
        """Replace the labels of the records that have left. Earlier releases pass over the key."""
        if departed != self.departed:
            self.stage(settings=self.settings.model_dump(), departed=departed_as_json(departed))

    def amend(self, **more: Any) -> None:
        """Add to the last staged record, so that a crash saves both or neither."""
        self._staged[-1] |= more
        self.rewriting = more.get("rewriting")

    @property
    def has_staged(self) -> bool:
        return bool(self._staged)

    def commit(self) -> None:
        """Return once the staged records are on the disk."""
        lines = b"".join(json.dumps(record).encode() + b"\n" for record in self._staged)
        if self._n_bytes == 0 or self.version < VERSION:
            self._write_anew(lines)
        elif lines:
            with writing(self.path), self.path.open("r+b") as file:
                file.seek(self._n_bytes)
                file.truncate()
                file.write(lines)
                file.flush()
                sync_to_disk(file.fileno())
            self._n_bytes += len(lines)
        self._staged = []

    def set_aside(self) -> Path | None:
        """Keep the file of an earlier journal under another name, which is returned."""
        if self._n_bytes or not self.path.exists():
            return None
        names = (self.path.with_name(f"{self.path.name}.{n}") for n in count(1))
        return self.path.rename(next(name for name in names if not name.exists()))

    def _write_anew(self, lines: bytes) -> None:
        """Start the file, or migrate it: version 2 only adds records, so the old ones stay."""
        if self._n_bytes:
            first, _, rest = self.path.read_bytes()[: self._n_bytes].partition(b"\n")
            opening = json.dumps(json.loads(first) | {"version": VERSION}).encode()
            lines = opening + b"\n" + rest + lines
        write_atomically(self.path, lines)
        self.version = VERSION
        self._n_bytes = len(lines)
        self._identity = self.path.stat().st_ino

    def _apply(self, record: Record) -> None:
        if self.n_records == 0:
            self.version = self._checked_version(record["version"])
        self.rewriting = record.get("rewriting", self.rewriting)
        if "row" in record:
            self._apply_answer(record)
        elif "pool" in record:
            n_rows_before = self.pool.rows if self.pool else 0
            self.pool = Fingerprint.model_validate(record["pool"])
            moved = {int(old): self._checked_row(new) for old, new in record.get("moved", [])}
            self._renumber(moved, n_rows_before)
            runs = record.get("unaudited", [])
            self.unaudited = [row for a, b in runs for row in range(a, self._checked_row(b) + 1)]
        elif "settings" in record:
            self._apply_settings(record)
        elif "batch" in record:
            for batch in self.batches:
                if batch.file == record.get("file", ""):  # the new batch takes its file
                    batch.file = None
            rows = {row: self._checked_row(row) for row in record["batch"]}
            self.batches.append(Batch(rows, record.get("file", "")))
        elif "closed" in record:
            self.batches[_checked_index(record["closed"], len(self.batches))].file = None
        elif "audit" in record:
            self.audits.append(_renumbered(record["audit"], None))
            self.unaudited = []
            for row in self.audits[-1]["rows"]:
                self._checked_row(row)
        elif "dispute" in record:
            self._apply_dispute(record)
        elif "note" in record:
            row = self._checked_row(record["note"])
            if text := _LABEL.validate_python(record["text"]):
                self.row_notes[row] = text
            else:
                self.row_notes.pop(row, None)
        elif "removed" in record:
            self.answers.pop(record["removed"], None)
            self.votes.pop(record["removed"], None)
            self.disputes.pop(record["removed"], None)
        elif "rewriting" not in record:
            raise ValueError("a record of no known kind")
        if "departed" in record:
            self.departed = _DEPARTED.validate_python(record["departed"])
        if "undoes" in record:
            self.acts[record["undoes"]].is_undone = True
        if not _CHANGING_LABELS.isdisjoint(record):
            self.revision += 1
        self.n_records += 1

    def _apply_answer(self, record: Record) -> None:
        row, vote = self._checked_row(record["row"]), _vote_in(record)
        earlier = self.votes.get(row, [])
        if sought := _LABEL.validate_python(record.get("in_order")):
            self.in_order[row] = sought
        if "act" not in record:  # earlier releases kept no acts, and could undo only an answer
            is_own = earlier and earlier[0].by == vote.by
            vote = vote._replace(act=earlier[0].act if is_own else f"line {self.n_records + 1}")
        self._set_votes(row, [vote, *map(_vote_in, record.get("also", ()))])
        for each in self.votes[row]:
            self._log_act(row, each, earlier if record.get("corrects") else None)

    def _apply_dispute(self, record: Record) -> None:
        row, vote = self._checked_row(record["dispute"]), _vote_in(record)
        if row in self.votes and vote not in self.votes[row]:
            self._set_votes(row, [*self.votes[row], vote])

    def _set_votes(self, row: int, votes: list[Vote]) -> None:
        self.votes[row], self.answers[row] = votes, votes[0].label
        if others := disputing(votes):
            self.disputes[row] = others
        else:
            self.disputes.pop(row, None)

    def _log_act(self, row: int, vote: Vote, replaced: list[Vote] | None) -> None:
        """A vote is written again whenever its row is. Only the first time is an act."""
        if vote.act and vote.act not in self.acts:
            act = Act(vote.act, "answer", vote.by, self.n_records, vote.label, row)
            if replaced is not None:
                act.kind, act.replaced = "correction", replaced
            self.acts[act.id] = act

    def _apply_settings(self, record: Record) -> None:
        self.settings = Settings.model_validate(record["settings"])
        if "renames" not in record:
            return
        old, new = map(str, record["renames"])
        self.renamings.append((old, new))
        self.in_order = {row: new if name == old else name for row, name in self.in_order.items()}
        for departed in self.departed.values():
            departed.label = new if departed.label == old else departed.label
        for act in self.acts.values():  # so that no undo brings the old name back
            if act.label == old:
                act.label = new
            if act.replaced:
                act.replaced = renamed_votes(act.replaced, old, new)
        if act_id := _LABEL.validate_python(record.get("act")):
            act = Act(act_id, "rename", record.get("by"), self.n_records, new, old_name=old)
            if record.get("merges"):
                act.kind = "merge"
            self.acts[act_id] = act

    def known_rows(self) -> set[int]:
        batched = (row for batch in self.batches for row in batch.rows.values())
        audited = (row for audit in self.audits for row in audit["rows"])
        return {*self.answers, *self.row_notes, *batched, *audited}

    def _renumber(self, moved: dict[int, int], n_rows_before: int) -> None:
        """Follow the rows into a changed pool. One that is not in `moved` is gone."""
        self.answers = _rekeyed(self.answers, moved)
        self.votes = _rekeyed(self.votes, moved)
        self.acts = {key: act for key, act in self.acts.items() if act.row in moved or act.old_name}
        for act in self.acts.values():
            act.row = moved.get(act.row, act.row)
        self.disputes = _rekeyed(self.disputes, moved)
        self.row_notes = _rekeyed(self.row_notes, moved)
        self.in_order = _rekeyed(self.in_order, moved)
        self.before_growth = {moved[row] for row in self.before_growth if row in moved}
        if self.pool and self.pool.rows > n_rows_before:
            self.before_growth = set(self.answers)
        self.audits = [_renumbered(audit, moved) for audit in self.audits]
        for batch in self.batches:
            batch.gone |= {written for written, row in batch.rows.items() if row not in moved}
            batch.rows = {
                written: moved[row] for written, row in batch.rows.items() if row in moved
            }

    def _checked_version(self, version: int) -> int:
        if version > VERSION:
            raise InputError(
                f"{self.path} has format version {version}, and this alcs-cdtm reads up to "
                f"{VERSION}. Upgrade alcs-cdtm. Nothing was changed."
            )
        return version

    def _checked_row(self, row: int) -> int:
        return _checked_index(row, self.pool.rows if self.pool else 0)


def departed_as_json(departed: dict[int, DepartedLabel]) -> Record:
    return dict(_DEPARTED.dump_python(departed, mode="json"))


def _as_record(vote: Vote) -> Record:
    signature = {key: value for key, value in (("by", vote.by), ("at", vote.at)) if value}
    return {"label": vote.label, **signature, "act": vote.act}


def _vote_in(record: Record) -> Vote:
    return _VOTE.validate_python((record["label"], *map(record.get, ("by", "at", "act"))))


def _checked_index(number: int, size: int) -> int:
    if number not in range(size):
        raise ValueError(f"{number} is not an index below {size}")
    return int(number)


def load_journal(label_path: Path) -> Journal:
    """Deleting the label file is the way to start afresh, so its old journal is not read."""
    journal = Journal(journal_path(label_path))
    if label_path.exists():
        journal.catch_up()
    return journal


def _rekeyed(by_row: dict[int, Any], moved: dict[int, int]) -> dict[int, Any]:
    return {moved[row]: value for row, value in by_row.items() if row in moved}


def _renumbered(audit: Audit, moved: dict[int, int] | None) -> Audit:
    def follow(rows: list[int]) -> list[int]:
        return list(rows) if moved is None else [moved[row] for row in rows if row in moved]

    def followed(stratum: Stratum) -> Stratum:
        """A stratum has lost as large a share of its rows as its sample has."""
        rows = follow(stratum["rows"])
        return {
            "size": round(stratum["size"] * len(rows) / (len(stratum["rows"]) or 1)),
            "rows": rows,
        }

    renumbered: Audit = {
        "rows": follow(audit["rows"]),
        "strata": list(map(followed, audit["strata"])),
    }
    if "n_labels" in audit:
        renumbered["n_labels"] = int(audit["n_labels"])
    if "overlap" in audit:
        renumbered["overlap"] = follow(audit["overlap"])
    return renumbered
