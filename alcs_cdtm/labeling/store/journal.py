"""The journal beside a label file: which pool the labels belong to, and every change to them.

It is JSON Lines, only ever appended to. docs/files.md describes the records.
"""

import json
import os
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from alcs_cdtm.errors import InputError
from alcs_cdtm.files import journal_path, write_atomically, writing
from alcs_cdtm.labeling.audit import Audit
from alcs_cdtm.labeling.store.fingerprint import Fingerprint
from alcs_cdtm.labeling.store.settings import Settings

VERSION = 2
Answers = dict[int, str | None]
Record = dict[str, Any]

_LABEL: TypeAdapter[str | None] = TypeAdapter(str | None)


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
        self.labellers: dict[int, str | None] = {}
        self.disputes: dict[int, dict[str, str | None]] = {}  # other labels, and who gave them
        self.row_notes: dict[int, str] = {}
        self.classes_met: dict[str, None] = {}  # in order, also those that no row has any more
        self.batches: list[Batch] = []
        self.audits: list[Audit] = []
        self.rewriting: Record | None = None  # a label file's next text, until it is written
        self.n_records = self.n_note_records = 0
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
                os.fsync(file.fileno())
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
        if "row" in record:  # an answer
            row = self._checked_row(record["row"])
            self.answers[row] = label = _LABEL.validate_python(record["label"])
            if label is not None:
                self.classes_met.setdefault(label)
            self.labellers[row] = record.get("by")
            self.disputes.pop(row, None)
        elif "pool" in record:
            self.pool = Fingerprint.model_validate(record["pool"])
            self._renumber(
                {int(old): self._checked_row(new) for old, new in record.get("moved", [])}
            )
        elif "settings" in record:
            self.settings = Settings.model_validate(record["settings"])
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
            for row in self.audits[-1]["rows"]:
                self._checked_row(row)
        elif "dispute" in record:
            others = self.disputes.setdefault(self._checked_row(record["dispute"]), {})
            others[str(record["label"])] = record.get("by")
        elif "note" in record:
            row = self._checked_row(record["note"])
            if text := _LABEL.validate_python(record["text"]):
                self.row_notes[row] = text
            else:
                self.row_notes.pop(row, None)
            self.n_note_records += 1
        elif "removed" in record:
            self.answers.pop(record["removed"], None)
            self.disputes.pop(record["removed"], None)
        elif "rewriting" not in record:
            raise ValueError("a record of no known kind")
        self.n_records += 1

    def known_rows(self) -> set[int]:
        batched = (row for batch in self.batches for row in batch.rows.values())
        audited = (row for audit in self.audits for row in audit["rows"])
        return {*self.answers, *self.row_notes, *batched, *audited}

    def _renumber(self, moved: dict[int, int]) -> None:
        """Follow the rows into a changed pool. One that is not in `moved` is gone."""
        self.answers = _rekeyed(self.answers, moved)
        self.labellers = _rekeyed(self.labellers, moved)
        self.disputes = _rekeyed(self.disputes, moved)
        self.row_notes = _rekeyed(self.row_notes, moved)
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

    return {
        "rows": follow(audit["rows"]),
        "strata": [{"size": int(s["size"]), "rows": follow(s["rows"])} for s in audit["strata"]],
    }
