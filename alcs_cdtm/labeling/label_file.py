"""LABELS.csv: one line per query. The user may edit it, so it has the last word."""

import re
from pathlib import Path

from alcs_cdtm.data.formats.file import Reading
from alcs_cdtm.data.labels import UNLABELLED
from alcs_cdtm.data.numerals import parse
from alcs_cdtm.data.reader import read_table
from alcs_cdtm.data.table import NoRows, Table
from alcs_cdtm.data.writing import csv_bytes, unguard
from alcs_cdtm.errors import InputError
from alcs_cdtm.files import write_atomically
from alcs_cdtm.labeling.journal import Answers, Journal, Settings
from alcs_cdtm.wording import counted, listed

_OWN_COLUMNS = ("row", "label", "prediction")


class LabelFile:
    """The labels of one pool. Nothing is written before `open`, so `predict` can just read.

    Messages for the user collect in `notes`.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.journal = Journal.beside(path)
        # Deleting the label file is the way to start afresh, so its old journal is not read.
        if path.exists() and self.journal.path.exists():
            self.journal.load()
        self.answers: Answers = dict(self.journal.answers)
        self.notes: list[str] = []
        self._remarks: dict[str, dict[int, str]] = {}

    def read(self, pool: Table, settings: Settings) -> None:
        """Check that the labels belong to `pool`, and take in the user's edits."""
        if reason := self.journal.difference(pool, settings.label):
            raise InputError(
                f"{pool.source} is not the pool that {self.path} was made for: {reason}. No label "
                "was changed. Restore the pool or use another label file. To carry the labels "
                f"over instead, delete {self.journal.path}: they are then matched by "
                f"{self.journal.settings.id or 'row number'}."
            )
        self._pool, self._settings = pool, settings
        self._content = self._render(self.journal.settings.id)
        self._take_in_edits()

    def open(self) -> None:
        """Create the files, or bring them up to date with what `read` found."""
        if self.journal.pool is None and (kept := self.journal.start(self._pool)):
            self.notes.append(f"Starting afresh. The earlier journal is kept as {kept}.")
        if self._settings != self.journal.settings:
            self.journal.append(settings=self._settings.model_dump())
        self._save()

    def record(self, row: int, label: str | None) -> bool:
        """Save an answer. Return whether the file had been edited since the last one."""
        if (edited := self._take_in_edits()) or row in self.answers:
            self.answers[row] = label
            self._save()
        else:
            self.answers[row] = label
            self._content += csv_bytes([self._line(row, self._settings.id)])
            write_atomically(self.path, self._content)
            self.journal.append(row=row, label=label)
        return edited

    def remove_last(self) -> int | None:
        """Delete the last answer, if there is one, and return its row."""
        self._take_in_edits()
        row = self.answers.popitem()[0] if self.answers else None
        self._save()
        return row

    def _save(self) -> None:
        # The label file goes first: after a crash, the journal catches up with it.
        self._content = self._render(self._settings.id)
        write_atomically(self.path, self._content)
        for row in self.journal.answers.keys() - self.answers.keys():
            self.journal.append(removed=row)
        for row, label in self.answers.items():
            if self.journal.answers.get(row, "") != label:
                self.journal.append(row=row, label=label)

    def _render(self, id_column: str | None) -> bytes:
        id_column = id_column and self._pool.find(id_column)
        names = ["row", "label", *([output_name(id_column)] if id_column else []), *self._remarks]
        return csv_bytes([names, *(self._line(row, id_column) for row in self.answers)])

    def _line(self, row: int, id_column: str | None) -> list[object]:
        ids = [self._pool[id_column][row]] if id_column else []
        remarks = [column.get(row, "") for column in self._remarks.values()]
        return [row, self.answers[row] or "", *ids, *remarks]

    def _take_in_edits(self) -> bool:
        found = self.path.read_bytes() if self.path.exists() else self._content
        if found == self._content:
            return False
        if _is_torn(found, self._content):
            self.notes.append(f"{self.path} was cut short, so its journal's labels are used.")
            return True
        edited = self._parse()
        if self.journal.pool is not None:
            self.notes += _describe_edits(self.answers, edited, self.path)
        # Sorting the file does not change the order in which the queries were made.
        self.answers = {row: edited[row] for row in self.answers if row in edited} | edited
        return True

    def _parse(self) -> Answers:
        try:
            table = read_table(self.path, Reading(header=True))
        except NoRows:
            return {}
        if (label_column := table.find("label")) is None:
            raise InputError(f"{self.path} is not a label file: it has no column 'label'.")
        id_column = self._settings.id and table.find(output_name(self._settings.id))
        if self.journal.pool is None and id_column:
            rows = self._rows_by_id(table, id_column)
        else:
            rows = row_numbers(table, len(self._pool))
        if self.journal.pool is None:
            key = id_column or "row number"
            self.notes.append(f"{self.path} has no journal, so its labels are matched by {key}.")
        answers: Answers = {}
        for place, (row, cell) in enumerate(zip(rows, table[label_column].tolist(), strict=True)):
            label = None if cell in UNLABELLED else unguard(cell)
            if answers.setdefault(row, label) != label:
                where = table.locate(label_column, place)
                raise InputError(f"{where}: row {row} has two different labels. Delete one line.")
        ours = (table.find("row"), label_column, id_column)
        self._remarks = {
            unguard(column): dict(zip(rows, map(unguard, table[column].tolist()), strict=True))
            for column in table
            if column not in ours
        }
        return answers

    def _rows_by_id(self, table: Table, column: str) -> list[int]:
        rows: dict[str, list[int]] = {}
        for row, cell in enumerate(self._pool[str(self._settings.id)].tolist()):
            rows.setdefault(cell, []).append(row)
        ids = [unguard(cell) for cell in table[column].tolist()]
        for place, cell in enumerate(ids):
            if len(matches := rows.get(cell, [])) != 1:
                raise InputError(
                    f"{table.locate(column, place)}: '{cell}' names {len(matches)} rows of "
                    f"{self._pool.source}, not one. Correct or delete the line."
                )
        return [rows[cell][0] for cell in ids]


def row_numbers(table: Table, n_rows: int) -> list[int]:
    """Return the column `row` of a label file or a batch."""
    column = table.column("row")
    values = [parse(cell, ".") for cell in table[column].tolist()]
    for place, value in enumerate(values):
        if not (value.is_integer() and 0 <= value < n_rows):
            raise InputError(
                f"{table.locate(column, place)}: '{table[column][place]}' is not a row "
                f"number from 0 to {n_rows - 1}. Correct or delete the line."
            )
    return [int(value) for value in values]


def output_name(column: str) -> str:
    """Return the name of a user's column in the files we write, whose own names come first."""
    return f"pool_{column}" if column.casefold() in _OWN_COLUMNS else column


def _is_torn(found: bytes, whole: bytes) -> bool:
    """Return whether the file stops in the middle of a line that we wrote, or began to."""
    if whole.startswith(found):
        # Deleting whole lines is an edit, whether or not the last line end is left.
        return not found.endswith(b"\n") and not whole[len(found) :].startswith(b"\n")
    return found.startswith(whole) and bool(re.fullmatch(rb"\d+,?", found[len(whole) :]))


def _describe_edits(before: Answers, after: Answers, path: Path) -> list[str]:
    changes = {
        "changed": [
            f"row {row} from '{before[row] or ''}' to '{label or ''}'"
            for row, label in after.items()
            if before.get(row, label) != label
        ],
        "added": [f"row {row}" for row in after if row not in before],
        "deleted": [f"row {row} ('{before[row] or ''}')" for row in before if row not in after],
    }
    return [
        f"{path} was edited, and {counted(len(rows), 'line')} {how}: {listed(rows)}."
        for how, rows in changes.items()
        if rows
    ]
