"""The journal beside a label file: which pool the labels belong to, and every change to them.

It is JSON Lines, only ever appended to. docs/your-data.md describes the records.
"""

import json
import os
from itertools import count
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, NonNegativeInt, PositiveInt, TypeAdapter

from alcs_cdtm.data.kinds import CATEGORY, NUMBER
from alcs_cdtm.data.spelling import fold
from alcs_cdtm.data.table import Table
from alcs_cdtm.errors import InputError
from alcs_cdtm.files import write_atomically
from alcs_cdtm.labeling.first_journal import first_digests
from alcs_cdtm.wording import counted, listed

VERSION = 1
Answers = dict[int, str | None]


class Settings(BaseModel):
    """The options that a resumed run, and `predict`, take over from the last run."""

    classes: PositiveInt | None = None
    method: str | None = None
    seed: NonNegativeInt = 0
    id: str | None = None
    label: str | None = None
    hidden: list[str] = Field(default_factory=list)
    ignore: list[str] = Field(default_factory=list)
    categorical: list[str] = Field(default_factory=list)
    numeric: list[str] = Field(default_factory=list)

    def no_features(self) -> set[str]:
        return {*filter(None, (self.id, self.label)), *self.hidden, *self.ignore}

    def declared_kinds(self) -> dict[str, str]:
        return dict.fromkeys(self.numeric, NUMBER) | dict.fromkeys(self.categorical, CATEGORY)


class Journal:
    """Replays the file at `path`, if there is one, and appends to it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.pool: dict[str, Any] | None = None
        self.settings = Settings()
        self.answers: Answers = {}
        self.batches: list[list[int]] = []

    @classmethod
    def beside(cls, labels: Path) -> "Journal":
        return cls(labels.with_name(f"{labels.name}.journal"))

    def load(self) -> None:
        # What follows the last line end was torn by a crash, and never acknowledged.
        for number, line in enumerate(self.path.read_bytes().split(b"\n")[:-1], start=1):
            try:
                record = json.loads(line)
                if number == 1:
                    self._check_version(record["version"])
                self._apply(record)
            except InputError:
                raise
            except (ValueError, KeyError, TypeError):
                raise InputError(
                    f"{self.path}, line {number} is damaged. The labels are not: delete this "
                    "journal to go on from the label file alone."
                ) from None

    def start(self, pool: Table) -> Path | None:
        """Begin a new journal. An old one is kept under another name, which is returned."""
        kept = None
        if self.path.exists():
            names = (self.path.with_name(f"{self.path.name}.{n}") for n in count(1))
            kept = self.path.rename(next(name for name in names if not name.exists()))
        self.pool = {"rows": len(pool), "columns": _digests(pool, {})}
        write_atomically(self.path, json.dumps({"version": VERSION, "pool": self.pool}) + "\n")
        return kept

    def append(self, **record: Any) -> None:
        """Apply a record, and return once it is on the disk."""
        with self.path.open("r+b") as file:
            file.seek(-1, os.SEEK_END)
            if file.read() != b"\n":
                file.seek(0)
                file.seek(file.truncate(file.read().rfind(b"\n") + 1))
            file.write(json.dumps(record).encode() + b"\n")
            file.flush()
            os.fsync(file.fileno())
        self._apply(record)

    def difference(self, pool: Table, label_column: str | None) -> str | None:
        """Say how `pool` differs from the journal's. Its column of labels is free to change."""
        if self.pool is None:
            return None
        if len(pool) != self.pool["rows"]:
            return f"it has {counted(len(pool), 'row')}, and had {self.pool['rows']:,}"
        free = fold(label_column or "")
        then, now = (
            {name: digest for name, digest in digests.items() if fold(name) != free}
            for digests in (self.pool["columns"], _digests(pool, self.pool["columns"]))
        )
        # Columns may be moved or renamed, unless an option would lose track of one.
        named = {*self.settings.no_features(), *self.settings.declared_kinds()}
        if sorted(then.values()) == sorted(now.values()) and all(map(pool.find, named)):
            return None
        changes = {
            "columns are gone": [name for name in then if name not in now],
            "columns are new": [name for name in now if name not in then],
            "values or the order of rows differ in": [
                name for name in now if then.get(name, now[name]) != now[name]
            ],
        }
        return "; ".join(f"{what}: {listed(names)}" for what, names in changes.items() if names)

    def _check_version(self, version: int) -> None:
        if version > VERSION:
            raise InputError(
                f"{self.path} has format version {version}, and this alcs-cdtm reads up to "
                f"{VERSION}. Upgrade alcs-cdtm. Nothing was changed."
            )

    def _apply(self, record: dict[str, Any]) -> None:
        if "pool" in record:
            self.pool = {
                "rows": int(record["pool"]["rows"]),
                "columns": dict(record["pool"]["columns"]),
            }
        elif "settings" in record:
            self.settings = Settings.model_validate(record["settings"])
        elif "batch" in record:
            self.batches.append([self._row(row) for row in record["batch"]])
        elif "removed" in record:
            self.answers.pop(record["removed"], None)
        else:
            self.answers[self._row(record["row"])] = _LABEL.validate_python(record["label"])

    def _row(self, row: int) -> int:
        return range(self.pool["rows"] if self.pool else 0).index(row)


_LABEL: TypeAdapter[str | None] = TypeAdapter(str | None)


def _digests(pool: Table, known: dict[str, str]) -> dict[str, str]:
    digests = {name: first_digests(pool, name, len(pool), set(known.values())) for name in pool}
    return digests | {name: known[name] for name in pool if pool[name].is_mended and name in known}
