"""Bringing a journal in line with its label file and its pool, both of which a user may edit."""

import hashlib
from pathlib import Path

import numpy as np

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.formats.file import read_bytes
from alcs_cdtm.io.table import Table
from alcs_cdtm.labeling.store.acts import Vote
from alcs_cdtm.labeling.store.departed import DepartedLabel, returning
from alcs_cdtm.labeling.store.fingerprint import (
    LOST,
    Fingerprint,
    PoolChange,
    compare_pools,
    is_unmoved,
    shares_anything,
)
from alcs_cdtm.labeling.store.journal import Answers, Journal, departed_as_json
from alcs_cdtm.labeling.store.label_file import (
    ExtraColumns,
    LabelFileRenderer,
    LabelLines,
    is_same_cell,
    is_torn,
    label_in_cell,
    output_name,
    own_column,
)
from alcs_cdtm.labeling.store.settings import Settings
from alcs_cdtm.wording import counted, listed


class LabelFileSync:
    """Stages in a journal what it lacks: edits of the label file, and the pool's new row numbers.

    The label file has the last word. Nothing is written, and messages collect in `notes`.

    If it `takes_an_earlier_pool`, a table that holds departed records need not hold the present
    ones. `returned` are then the rows of the departed records.
    """

    def __init__(
        self,
        path: Path,
        journal: Journal,
        pool: Table,
        fingerprint: Fingerprint,
        settings: Settings,
        accept_changes: bool,
        takes_an_earlier_pool: bool = False,
    ) -> None:
        self.path = path
        self.returned: list[int] = []
        self.is_earlier_pool = False
        self._takes_an_earlier_pool = takes_an_earlier_pool
        self.journal = journal
        self._pool = pool
        self._id = settings.id
        self.notes: list[str] = []
        self.extra_columns: ExtraColumns = {}
        self._render = LabelFileRenderer(pool, settings.id)
        self._note_column = own_column("note", settings.id)
        self.last_bytes = self._bytes()  # the label file as it was last read or written
        if journal.pool is None:
            self._import_without_journal(fingerprint)
        elif journal.pool == fingerprint:
            self._apply_file_edits(self._lines(), np.arange(len(pool)))
        else:
            self._remap_rows(journal.pool, fingerprint, accept_changes)

    def reread(self) -> bool:
        """Take in what was edited since the file was last read or written; say if anything was."""
        if (content := self._bytes()) == self.last_bytes:
            return False
        self.last_bytes = content
        self._apply_file_edits(self._lines(), np.arange(len(self._pool)))
        return True

    def is_current(self) -> bool:
        """Return whether both files are as they were last read or written."""
        return self.journal.is_current() and self._bytes() == self.last_bytes

    def render(self) -> bytes:
        journal, extra_columns = self.journal, self.extra_columns
        if journal.row_notes or self._note_column in extra_columns:
            extra_columns = extra_columns | {self._note_column: journal.row_notes}
        return self._render(journal.answers, extra_columns, journal.departed)

    def _bytes(self) -> bytes | None:
        return read_bytes(self.path) if self.path.exists() else None

    def _lines(self, *, is_same_pool: bool = True) -> LabelLines | None:
        """Return None if the file says nothing that the journal does not."""
        journal, content = self.journal, self.last_bytes
        if content is None or journal.pool is None:
            return None
        if journal.rewriting and journal.rewriting["from"] == _digest(content):
            content = journal.rewriting["to"].encode()  # a crash came before the new row numbers
        id_name = journal.settings.id
        whole = b""
        if is_same_pool:
            found_id = id_name and self._pool.find_name(id_name)
            is_ours = found_id == self._id
            render = self._render if is_ours else LabelFileRenderer(self._pool, found_id)
            whole = render(journal.answers, {}, journal.departed)
        if content != whole and is_torn(content, whole):
            if journal.answers:
                self.notes.append(f"{self.path} was cut short, so its journal's labels are used.")
            return None
        lines = LabelLines.parse(content, self.path, id_name)
        lines.number_by_row(journal.pool.rows)
        return lines

    def _import_without_journal(self, fingerprint: Fingerprint) -> None:
        lines = LabelLines.parse(self.last_bytes or b"", self.path, self._id)
        if self._id and lines.ids:
            for place, row in enumerate(lines.rows_by_id(self._pool, self._id)):
                if row is None:
                    raise InputError(
                        f"{lines.locate(str(lines.id_column), place)}: '{lines.ids[place]}' does "
                        f"not name one row of {self._pool.source}. Correct or delete the line."
                    )
                lines.rows.append(row)
        else:
            lines.number_by_row(len(self._pool))
        self.journal.stage(pool=fingerprint.model_dump())
        for row, label in lines.answers().items():
            self.journal.stage(row=row, label=label)
        self._take_extra_columns(lines)
        self._take_gone_lines(lines)
        if lines.rows:
            key = lines.id_column or "row number"
            self.notes.append(f"{self.path} has no journal, so its labels are matched by {key}.")
            self._log_pending_rewrite()

    def _apply_file_edits(self, lines: LabelLines | None, new_rows: np.ndarray) -> None:
        if lines is None:
            return
        self._check_ids(lines, new_rows)
        before, edited = dict(self.journal.answers), lines.answers()
        self.notes += _describe_edits(before, edited, self.path)
        for row in before.keys() - edited.keys():
            self.journal.stage(removed=row)
        # Sorting the file does not change the order in which the queries were made.
        for row, label in edited.items():
            if before.get(row, "") != label:
                self.journal.stage_votes(row, [Vote(label)])
        self._take_extra_columns(lines)
        self._take_gone_lines(lines)

    def _take_gone_lines(self, lines: LabelLines) -> None:
        earlier, departed = self.journal.departed, {}
        for number, cells in lines.gone.items():
            record = earlier[number].record if number in earlier else None
            others = {name: cell for name, cell in cells.items() if name != "label"}
            departed[number] = DepartedLabel(
                record=record, label=label_in_cell(cells["label"]), cells=others
            )
        self.journal.stage_departed(departed)

    def _take_extra_columns(self, lines: LabelLines) -> None:
        self.extra_columns = lines.extra_columns()
        written = self.extra_columns.get(self._note_column, {})
        for row in lines.rows:
            if (text := written.get(row, "")) != self.journal.row_notes.get(row, ""):
                self.journal.stage(note=row, text=text)

    def _check_ids(self, lines: LabelLines, new_rows: np.ndarray) -> None:
        id_name = self.journal.settings.id and self._pool.find_name(self.journal.settings.id)
        if not (id_name and lines.ids):
            return
        for place, (row, cell) in enumerate(zip(lines.rows, lines.ids, strict=True)):
            own = self._pool[id_name][new_rows[row]] if new_rows[row] != LOST else cell
            if cell and not is_same_cell(cell, own):
                raise InputError(
                    f"{lines.locate(str(lines.id_column), place)}: row {row} is '{own}', not "
                    f"'{cell}', so its label may be meant for another record. Correct the line."
                )

    def _remap_rows(self, then: Fingerprint, now: Fingerprint, accept_changes: bool) -> None:
        """Carry every label over to the row that its record has now."""
        change = compare_pools(then, now, self._pool, self.journal.settings)
        new_rows = change.new_rows
        is_in_place = np.array_equal(new_rows, np.arange(then.rows))
        lines = self._lines(is_same_pool=is_in_place)
        has_departed = bool(returning(self.journal.departed, now.hashes("records"), ()))
        self.is_earlier_pool = bool(
            self._takes_an_earlier_pool and change.problems and has_departed
        )
        if change.problems and not self.is_earlier_pool:
            if not accept_changes:
                raise self._refusal(change, lines)
            self._find_lost(change, lines, then)
        self._apply_file_edits(lines, new_rows)
        if (lost := self._lost(new_rows, lines)) and not self.is_earlier_pool:
            self.notes.append(
                f"Gone from the pool: {listed(lost)}. Their labels stay in {self.path}, and train "
                "a model again if 'predict' is also given the earlier pool."
            )
        departed = self._with_departing(then, new_rows, lines)
        unaudited = self._unaudited_runs(new_rows, now.rows)
        moved = {row: int(new_rows[row]) for row in self.journal.known_rows()}
        moved = {old: new for old, new in sorted(moved.items()) if new != LOST}
        more = {"departed": departed_as_json(departed), "unaudited": unaudited}
        more = {key: value for key, value in more.items() if value}
        self.journal.stage(pool=now.model_dump(), moved=list(moved.items()), **more)
        self.extra_columns = {
            name: {moved[row]: cell for row, cell in cells.items() if row in moved}
            for name, cells in self.extra_columns.items()
        }
        if has_departed:
            self._take_back_returning(now)
        if self.is_earlier_pool:
            return
        if not is_in_place or self.returned:
            self._log_pending_rewrite()
        if not is_in_place or now.rows != then.rows:
            grown = f"it has {counted(now.rows, 'row')}, and had {then.rows:,}"
            how = change.problems or ["its rows were sorted" if now.rows == then.rows else grown]
            said = f"{self._pool.source} has changed: {'; '.join(how)}"
            self.notes.append(f"{said}. The labels follow their records.")

    def _with_departing(
        self, then: Fingerprint, new_rows: np.ndarray, lines: LabelLines | None
    ) -> dict[int, DepartedLabel]:
        """Return the departed labels, and after them those whose records are leaving now."""
        journal, records = self.journal, then.hashes("records")
        departed, columns = dict(journal.departed), dict(self.extra_columns)
        if lines and lines.ids:
            columns[output_name(str(journal.settings.id))] = dict(
                zip(lines.rows, lines.ids, strict=True)
            )
        leaving = (row for row in journal.answers if new_rows[row] == LOST)
        for number, row in enumerate(leaving, start=max(departed, default=0) + 1):
            cells = {name: cell for name, column in columns.items() if (cell := column.get(row))}
            record = int(records[row]) or None  # a journal of version 1 has no such hashes
            departed[number] = DepartedLabel(record=record, label=journal.answers[row], cells=cells)
        return departed

    def _take_back_returning(self, now: Fingerprint) -> None:
        journal = self.journal
        rows = returning(journal.departed, now.hashes("records"), journal.answers)
        for number, row in rows.items():
            each = journal.departed[number]
            journal.stage_votes(row, [Vote(each.label)])
            for name, cell in each.cells.items():
                if name == self._note_column:
                    journal.stage(note=row, text=cell)
                elif name not in (output_name(self._id or ""), own_column("audit", self._id)):
                    self.extra_columns.setdefault(name, {})[row] = cell
        journal.stage_departed({n: each for n, each in journal.departed.items() if n not in rows})
        self.returned = list(rows.values())
        labels = counted(len(rows), "label")
        self.notes.append(
            f"Found in {self._pool.source} the records of {labels} that had left the pool."
        )

    def _unaudited_runs(self, new_rows: np.ndarray, n_rows: int) -> list[list[int]]:
        """Return the first and last row of each run of rows that no audit could have drawn."""
        if not self.journal.audits:
            return []
        covered = np.delete(new_rows, self.journal.unaudited)
        is_new = np.ones(n_rows, dtype=int)
        is_new[covered[covered != LOST]] = 0
        steps = np.diff(is_new, prepend=0, append=0)
        return np.column_stack([np.flatnonzero(steps > 0), np.flatnonzero(steps < 0) - 1]).tolist()

    def _find_lost(self, change: PoolChange, lines: LabelLines | None, then: Fingerprint) -> None:
        """Look for changed records by their ids or, if the pool has none, where they were."""
        new_rows, id_name = change.new_rows, self.journal.settings.id
        guesses: list[tuple[int, int | None]] = []
        if id_name and (id_name := self._pool.find_name(id_name)):
            if change.by_id is not None:
                guesses += ((row, int(change.by_id[row])) for row in self.journal.known_rows())
            if lines and lines.ids:
                guesses += zip(lines.rows, lines.rows_by_id(self._pool, id_name), strict=True)
        elif is_unmoved(new_rows) and shares_anything(then, new_rows, self._pool):
            guesses += ((row, row) for row in range(min(len(new_rows), len(self._pool))))
        taken = {LOST, *new_rows.tolist()}
        for row, guess in guesses:
            if new_rows[row] == LOST and guess is not None and guess not in taken:
                new_rows[row] = guess
                taken.add(guess)

    def _lost(self, new_rows: np.ndarray, lines: LabelLines | None) -> list[str]:
        """Name the labelled records that were not found."""
        rows = lines.rows if lines else list(self.journal.answers)
        ids = lines.ids if lines and lines.ids else [""] * len(rows)
        return [
            f"{name} (was row {row})" if name else f"row {row}"
            for row, name in zip(rows, ids, strict=True)
            if new_rows[row] == LOST
        ]

    def _refusal(self, change: PoolChange, lines: LabelLines | None) -> InputError:
        lost = self._lost(change.new_rows, lines) if (change.new_rows != LOST).any() else []
        reasons = "; ".join(change.problems)
        if lost:
            reasons += f"; labelled among them: {listed(lost)}"
        return InputError(
            f"{self._pool.source} is not the pool that {self.path} was made for: {reasons}. No "
            "label was changed. Restore the pool, or give `accept_changes`: labels then "
            f"follow their {self.journal.settings.id or 'row number'}, and those of records that "
            "have left stay in the label file."
        )

    def _log_pending_rewrite(self) -> None:
        """Put the label file's next text in the journal, to survive a crash before it is saved."""
        if self.last_bytes:
            text = self.render().decode()
            self.journal.amend(rewriting={"from": _digest(self.last_bytes), "to": text})


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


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
