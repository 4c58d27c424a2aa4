"""The label file as text: one line per query, which the user may edit and add columns to."""

import re
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa

from alcs_cdtm.errors import InputError
from alcs_cdtm.files import header_names
from alcs_cdtm.io.dates import are_dates, day_keys
from alcs_cdtm.io.formats.delimited import read_delimited
from alcs_cdtm.io.formats.file import File, ReadOptions
from alcs_cdtm.io.labels import SPREADSHEET_ERROR, UNLABELLED
from alcs_cdtm.io.numerals import parse
from alcs_cdtm.io.reader import read_table
from alcs_cdtm.io.spelling import matcher, normalize_id
from alcs_cdtm.io.table import NoRows, Table
from alcs_cdtm.io.writing import csv_bytes, unescape_formula
from alcs_cdtm.labeling.store.departed import GONE_COLUMN, DepartedLabel
from alcs_cdtm.labeling.store.journal import Answers

_OWN_COLUMNS = ("row", "label", "prediction")
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+")  # how a spreadsheet saves a long id

ExtraColumns = dict[str, dict[int, str]]  # the other columns, by name and row


@dataclass
class LabelLines:
    """The lines of a label file, in order. `ids` is None if it has no such column.

    The lines of records that have left the pool are not in the `table`, but in `gone`, by number.
    """

    table: Table | None = None
    rows: list[int] = field(default_factory=list)
    ids: list[str] | None = None
    id_column: str | None = None
    gone: dict[int, dict[str, str]] = field(default_factory=dict)

    @classmethod
    def parse(cls, content: bytes, path: Path, id_name: str | None) -> "LabelLines":
        try:
            reading = ReadOptions(header=True, has_encoding_option=False)
            table = read_delimited(File(str(path), content, reading))
        except NoRows:
            if content.strip(b"\0 \r\n") and not {b"row", b"label"} <= header_names(content):
                raise _no_label_file(path) from None
            return cls()
        if table.find_name("label") is None:
            raise _no_label_file(path)
        rest, gone = _without_gone_lines(table)
        if rest is None:
            return cls(gone=gone)
        table = rest
        id_column = table.find_name(output_name(id_name)) if id_name else None
        ids = list(map(unescape_formula, table[id_column].tolist())) if id_column else None
        return cls(table, ids=ids, id_column=id_column, gone=gone)

    def number_by_row(self, n_rows: int) -> None:
        self.rows = row_numbers(self.table, n_rows) if self.table else []

    def rows_by_id(self, pool: Table, id_name: str) -> list[int | None]:
        """Return the one row of the pool that has each line's id, or None."""
        find = matcher(pool[id_name].tolist())
        return [find(cell) if cell else None for cell in self.ids or []]

    def answers(self) -> Answers:
        answers: Answers = {}
        for place, (row, cell) in enumerate(zip(self.rows, self._cells("label"), strict=True)):
            if answers.setdefault(row, label_in_cell(cell)) != label_in_cell(cell):
                where = self.locate("label", place)
                raise InputError(f"{where}: row {row} has two different labels. Delete one line.")
        return answers

    def extra_columns(self) -> ExtraColumns:
        if self.table is None:
            return {}
        ours = (self.table.find_name("row"), self.table.find_name("label"), self.id_column)
        return {
            unescape_formula(name): dict(
                zip(self.rows, map(unescape_formula, self._cells(name)), strict=True)
            )
            for name in self.table
            if name not in ours
        }

    def locate(self, column: str, place: int) -> str:
        return self.table.locate(self.table.resolve_name(column), place) if self.table else ""

    def _cells(self, column: str) -> list[str]:
        return self.table[self.table.resolve_name(column)].tolist() if self.table else []


def _without_gone_lines(table: Table) -> tuple[Table | None, dict[int, dict[str, str]]]:
    """Take out the lines that have a number in the column `gone` in place of a row."""
    row, column = table.find_name("row"), table.find_name(GONE_COLUMN)
    if not (row and column):
        return table, {}
    numbers = np.array([parse(cell, ".") for cell in table[column].tolist()])
    is_gone = (np.array(table[row].tolist()) == "") & np.isfinite(numbers)
    if not is_gone.any():  # the column is the user's own
        return table, {}
    label = table.resolve_name("label")
    gone = {}
    for line in np.flatnonzero(is_gone).tolist():
        others = (name for name in table if name not in (row, column, label))
        cells = {unescape_formula(name): unescape_formula(table[name][line]) for name in others}
        gone[int(numbers[line])] = {"label": table[label][line]} | {
            n: c for n, c in cells.items() if c
        }
    if is_gone.all():
        return None, gone
    rest = table.take(np.flatnonzero(~is_gone))
    return replace(rest, columns={name: rest[name] for name in rest if name != column}), gone


def _no_label_file(path: Path) -> InputError:
    return InputError(f"{path} is not a label file: it has no column 'label'.")


def label_in_cell(cell: str) -> str | None:
    return (
        None
        if cell in UNLABELLED or re.fullmatch(SPREADSHEET_ERROR, cell)
        else unescape_formula(cell)
    )


class LabelFileRenderer:
    """Makes a label file's text. It keeps the lines, so that an answer formats only its own."""

    def __init__(self, pool: Table, id_name: str | None) -> None:
        self._ids = [pool[id_name]] if id_name else []
        self._names = ["row", "label", *([output_name(id_name)] if id_name else [])]
        self._line = cache(self._formatted)

    def __call__(
        self, answers: Answers, extra_columns: ExtraColumns, departed: dict[int, DepartedLabel]
    ) -> bytes:
        if departed:
            own = (name for each in departed.values() for name in each.cells)
            names = [name for name in (*own, GONE_COLUMN) if name not in self._names]
            extra_columns = extra_columns | {name: extra_columns.get(name, {}) for name in names}
        header = [*self._names, *extra_columns]
        gone = [
            [None, each.label, *map((each.cells | {GONE_COLUMN: str(number)}).get, header[2:])]
            for number, each in departed.items()
        ]
        others = (map(column.get, answers) for column in extra_columns.values())
        lines = map(self._line, answers, answers.values(), *others)
        return csv_bytes([header, *gone]) + b"".join(lines)

    def _formatted(self, row: int, label: str | None, *others: str | None) -> bytes:
        return csv_bytes([[row, label, *(column[row] for column in self._ids), *others]])


def is_batch(path: Path) -> bool:
    """Return whether the file has the columns of a batch, and not those of predictions."""
    try:
        table = read_table(path, ReadOptions(header=True))
    except InputError:
        return False
    return bool(
        table.find_name("row") and table.find_name("label") and not table.find_name("prediction")
    )


def own_column(name: str, id_name: str | None) -> str:
    """Return the name of a column that we add, which gives way to the user's id."""
    return f"label_{name}" if name == (id_name or "").casefold() else name


def row_numbers(table: Table, n_rows: int) -> list[int]:
    """Return the column `row` of a label file or a batch."""
    column = table.resolve_name("row")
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


def is_same_cell(written: str, original: str) -> bool:
    """Return whether a cell is the pool's, or what a spreadsheet makes of it."""
    if written == original or normalize_id(written) == normalize_id(original):
        return True
    if are_dates(pair := pa.array([written, original])).all():
        return bool(np.ptp(day_keys(pair)) == 0)
    rounded, exact = parse(written.replace(",", "."), "."), parse(original, ".")
    is_rounded = _ROUNDED.fullmatch(written) and abs(rounded - exact) <= 0.01 * exact
    return bool(is_rounded or (written.endswith(".0") and rounded == exact))


def is_torn(found: bytes, whole: bytes) -> bool:
    """Return whether the file stops in the middle of a line that we wrote, or began to."""
    if not found.strip(b"\0"):
        return True
    if not whole.startswith(found):
        return found.startswith(whole) and bool(re.fullmatch(rb"\d+,?", found[len(whole) :]))
    # Deleting whole lines is an edit, and so is shortening a label that ends its line.
    if found.endswith(b"\n") or whole[len(found) :].startswith(b"\n"):
        return False
    last_line = found.rpartition(b"\n")[2]
    return not (found.startswith(b"row,label\n") and b"," in last_line)
