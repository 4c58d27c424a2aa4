"""Reading a filled-in batch, and making sure that each line is still the record it names."""

from pathlib import Path
from typing import NamedTuple

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.formats.file import Reading
from alcs_cdtm.io.reader import read_table
from alcs_cdtm.io.spelling import matcher
from alcs_cdtm.io.table import Table
from alcs_cdtm.io.writing import unguard
from alcs_cdtm.labeling.file_session import FileSession
from alcs_cdtm.labeling.journal import Batch
from alcs_cdtm.labeling.label_csv import is_same_cell, output_name, row_numbers
from alcs_cdtm.wording import listed

_MOST_COMPARED_COLUMNS = 12
_MOST_ROWS = 1_000_000_000
_MOST_CHARACTERS = 16_000


class Sheet(NamedTuple):
    """Its `place` among the batches; and each line's row and label cell, in the order asked."""

    place: int
    lines: list[tuple[int, str]]


def sheet_names(session: FileSession) -> dict[str, str]:
    """Return the name that each shown column has in a sheet."""
    names = {name: output_name(name) for name in session.shown(0)}
    return {
        old: f"pool_{new}" if new != old and new in names else new for old, new in names.items()
    }


def sheet_cell(text: str) -> str:
    """Cut a text to what a spreadsheet's cell holds, where an emoji counts as two characters."""
    return text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]} [cut]"


def read_sheet(path: Path, name: str, session: FileSession) -> Sheet:
    table, batches = read_table(path, Reading(header=True)), session.file.journal.batches
    written = row_numbers(table, _MOST_ROWS) if table.find("row") and table.find("label") else None
    offered = {key for batch in batches for key in (*batch.rows, *batch.gone)}
    if written is None or not offered.issuperset(written):
        raise InputError(
            f"{path} is not a batch that was written for {session.file.path}, with its columns "
            "'row' and 'label'. Give that batch, or a new name to start one."
        )

    def fit(place: int) -> tuple[bool, bool, int]:
        batch = batches[place]
        return batch.gone.union(batch.rows).issuperset(written), batch.file == name, place

    place = max(range(len(batches)), key=fit)
    rows = _rows_now(table, written, [*batches, batches[place]], session)
    _check_records(table, written, rows, session)
    cells = table[table.column("label")].tolist()
    if lost := [
        f"'{cell}' for row {key}"
        for key, cell in zip(written, cells, strict=True)
        if cell and key not in rows
    ]:
        session.file.note(
            f"Their records have left the pool, so these are not taken: {listed(lost)}."
        )
    turns = {key: turn for turn, key in enumerate(batches[place].rows)}
    lines = sorted(
        zip(written, cells, strict=True), key=lambda line: turns.get(line[0], len(turns))
    )
    return Sheet(place, [(rows[key], cell) for key, cell in lines if key in rows])


def _rows_now(
    table: Table, written: list[int], batches: list[Batch], session: FileSession
) -> dict[int, int]:
    """Return the pool's row for each number in the sheet. The last batch that has one counts."""
    rows: dict[int, int | None] = {}
    for batch in batches:  # lines may have been pasted in from other batches
        rows |= batch.rows | dict.fromkeys(batch.gone)
    id_name = session.settings.id
    id_column = id_name and table.find(output_name(id_name))
    if id_name and id_column and any(rows[key] is None for key in written):
        find = matcher(session.pool[id_name].tolist())
        for key, cell in zip(written, table[id_column].tolist(), strict=True):
            rows[key] = find(unguard(cell)) if rows[key] is None else rows[key]
    return {key: row for key in written if (row := rows[key]) is not None}


def _check_records(
    table: Table, written: list[int], rows: dict[int, int], session: FileSession
) -> None:
    """Refuse a line with another id, or one whose cells fit another of the sheet's rows better."""
    pool, id_name = session.pool, session.settings.id
    found = {name: table.find(own) for name, own in sheet_names(session).items()}
    cells = {name: list(map(unguard, table[own].tolist())) for name, own in found.items() if own}
    others = [name for name in cells if name != id_name][:_MOST_COMPARED_COLUMNS]

    def agreement(place: int, row: int) -> int:
        return sum(is_same_cell(cells[name][place], sheet_cell(pool[name][row])) for name in others)

    # Cells may differ as a spreadsheet has rounded them, or as the pool was corrected since.
    for place, key in enumerate(written):
        if key not in rows:
            continue
        holds = None
        if id_name in cells and (cell := cells[id_name][place]):
            holds = None if is_same_cell(cell, pool[id_name][rows[key]]) else f"the id '{cell}'"
        if not holds and (own := agreement(place, rows[key])) < len(others):
            better = (k for k, row in rows.items() if agreement(place, row) > own)
            holds = next((f"the record of row {k}" for k in better), None)
            if not holds and own == 0 and id_name not in cells and len(others) > 1:
                holds = "another record"
        if holds:
            its_id = f" ('{pool[id_name][rows[key]]}')" if id_name else ""
            raise InputError(
                f"{table.locate(table.column('row'), place)} says {key}{its_id}, but the line "
                f"holds {holds}. Undo the sort, or sort all columns together. No answer was taken."
            )
