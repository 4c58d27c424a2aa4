"""Labelling in a spreadsheet: write the next rows, and read the answers back."""

import shlex
from collections.abc import Callable, Sequence
from pathlib import Path

from alcs_cdtm.errors import InputError
from alcs_cdtm.files import (
    check_folder,
    check_not_open,
    check_output,
    journal_path,
    write_atomically,
    writing,
)
from alcs_cdtm.io.formats.file import File, ReadOptions, read_bytes
from alcs_cdtm.io.numerals import is_number
from alcs_cdtm.io.reader import read_table
from alcs_cdtm.io.spelling import equal_ignoring_format, matcher
from alcs_cdtm.io.table import NoRows, Table
from alcs_cdtm.io.writing import check_format, unescape_formula, write_table
from alcs_cdtm.labeling.batch_cells import cut_to_fit, is_cell_of, readings, workbook_cells
from alcs_cdtm.labeling.class_names import lookalike
from alcs_cdtm.labeling.file_session import FileSession
from alcs_cdtm.labeling.pool_file import PoolFile
from alcs_cdtm.labeling.store.journal import Batch
from alcs_cdtm.labeling.store.label_file import (
    is_batch,
    label_in_cell,
    output_name,
)
from alcs_cdtm.labeling.store.settings import name_from
from alcs_cdtm.wording import counted, listed

# Given a new label and the known class that it resembles, says whether that one was meant.
WasMeant = Callable[[str, str], bool]
Filled = list[tuple[int, str | None]]
_MOST_COMPARED_COLUMNS = 12


def check_batch_path(path: Path, pool: PoolFile) -> None:
    """Refuse a batch that would replace another file, now or when it is kept."""
    check_folder(path)
    check_format(path)
    check_not_open(path)
    assert pool.label_path
    in_use = [*pool.paths, pool.label_path, journal_path(pool.label_path)]
    kept = _previous(path)
    for written in (path, kept):
        check_output(written, in_use, labels=True)
        if written.exists() and journal_path(written).exists():
            raise InputError(f"{written} is a label file, and a batch would overwrite it.")
    if kept.exists() and not is_batch(kept):
        raise InputError(f"The filled-in {path} would overwrite {kept}. Give it another name.")


def import_and_write_batch(
    session: FileSession, path: Path, size: int, was_meant: WasMeant | None
) -> int:
    """Take the answers in `path`, if it exists, and write the next batch there.

    Returns the number of rows that now wait in it. The filled-in sheet is kept under another name.
    """
    store = session.store
    name = name_from(path, store.path)
    if path.exists():
        batch_index, lines = _read_batch(path, name, session)
        waiting = {row for row, _ in lines} - session.known.keys()
        if waiting and not any(cell for _, cell in lines):
            store.note(f"{path} has no answers yet, so it is left as it is.")
            return len(waiting)
        filled = [(row, label_in_cell(cell)) for row, cell in lines if cell]
        _import_answers(
            session, path, batch_index, _with_misspellings_settled(filled, session, was_meant)
        )
    with store.changing() as journal:
        for batch_index, batch in enumerate(journal.batches):
            if batch.file == name:  # its sheet is gone, so its rows are free again
                journal.stage(closed=batch_index)
        unnamed = [
            row for batch in journal.batches if batch.file == "" for row in batch.rows.values()
        ]
        if rows := session.next_rows(size, unnamed):
            journal.stage(batch=rows, file=name)
    if rows:
        _write_batch(session, path, rows)
    else:
        with writing(path):
            path.unlink(missing_ok=True)
    return len(rows)


def _write_batch(session: FileSession, path: Path, rows: list[int]) -> None:
    is_workbook = ".xlsx" in map(str.lower, path.suffixes)
    columns: dict[str, Sequence[object]] = {"row": rows, "label": [""] * len(rows)}
    for name, own_name in _batch_columns(session).items():
        texts = [cut_to_fit(session.pool[name][row]) for row in rows]
        columns[own_name] = workbook_cells(session.pool, name, texts) if is_workbook else texts
    lines = [list(columns), *zip(*columns.values(), strict=True)]
    write_table(path, lines, bom=True, choices=sorted(session.classes()))


def _import_answers(session: FileSession, path: Path, batch_index: int, filled: Filled) -> None:
    """Save a sheet's answers, and keep a copy of the sheet."""
    store = session.store
    kept = _previous(path)
    if any(batch.file == name_from(kept, store.path) for batch in store.journal.batches):
        raise InputError(f"The filled-in {path} would overwrite the open batch {kept}. Rename it.")
    audited = store.audit_rows
    with store.changing() as journal:
        for row, label in filled:
            in_order = session.sought is not None and row not in audited
            store.record(row, label, in_order=in_order)
        journal.stage(closed=batch_index)
    content = path.read_bytes()
    if (encoding := _batch_reading(path, session).encoding) != "utf-8":
        # A later run must know the copy for a batch, whatever encoding it is given.
        content = read_bytes(path).decode(encoding).encode("utf-8-sig")
    write_atomically(kept, content, like=path)
    store.note(f"Read {counted(len(filled), 'answer')} from {path}, now kept as {kept}.")


def _previous(path: Path) -> Path:
    stem, dot, suffixes = path.name.partition(".")
    return path.with_name(f"{stem}.previous{dot}{suffixes}")


def _with_misspellings_settled(
    filled: Filled, session: FileSession, was_meant: WasMeant | None
) -> Filled:
    """Ask about each new label that resembles a class, or say so if there is nobody to ask."""
    classes = session.classes()
    meant: dict[str | None, str | None] = {None: None}
    for label in dict.fromkeys(label for _, label in filled if label):
        known = lookalike(label, classes)
        meant[label] = label
        if known and was_meant:
            if was_meant(label, known):
                meant[label] = known
        elif known in session.settings.declared and known is not None:
            if not equal_ignoring_format(label, known):
                raise InputError(
                    f"'{label}' is not a declared class. Did you mean '{known}'? Correct the "
                    "sheet, or add the new class to `classes`. No answer was taken."
                )
            meant[label] = known
        elif known and not equal_ignoring_format(label, known):
            session.store.note(
                f"'{label}' is a new class. Did you mean '{known}'? Then merge the two with "
                f"`rename` {shlex.join([label, known])}."
            )
        if meant[label] not in classes:
            classes.append(label)
    return [(row, meant[label]) for row, label in filled]


def _batch_columns(session: FileSession) -> dict[str, str]:
    """Return the name that each shown column has in a sheet."""
    names = {name: output_name(name) for name in session.row_cells(0)}
    return {
        old: f"pool_{new}" if new != old and new in names else new for old, new in names.items()
    }


def _batch_reading(path: Path, session: FileSession) -> ReadOptions:
    """A batch is written as UTF-8, but a spreadsheet may save it in the pool's named encoding."""
    encoding = (session.source.reading or ReadOptions()).encoding
    content = read_bytes(path)
    if _is_utf8(content) or not File(str(path), content, ReadOptions()).is_text:
        encoding = "utf-8"
    # Naming an encoding is no advice here, as it would apply to the pool too.
    return ReadOptions(header=True, encoding=encoding, has_encoding_option=False)


def _is_utf8(content: bytes) -> bool:
    return content.decode(errors="replace").encode() == content


def _read_batch(path: Path, name: str, session: FileSession) -> tuple[int, list[tuple[int, str]]]:
    """Return a sheet's place among the batches, and each line's row and label, in the order asked.

    Each line must still be the record that it names.
    """
    try:
        table = read_table(path, _batch_reading(path, session))
    except NoRows as error:
        raise InputError(f"{error} Delete it to get a new batch.") from None
    batches = session.store.journal.batches
    by_line = _sheet_rows(table, batches, session.store.path)
    sheet_rows = list(by_line.values())

    def match_rank(batch_index: int) -> tuple[bool, bool, int]:
        batch = batches[batch_index]
        return batch.gone.union(batch.rows).issuperset(sheet_rows), batch.file == name, batch_index

    batch_index = max(range(len(batches)), key=match_rank)
    # The sheet's own batch is repeated last, so that its row numbers win.
    rows = _rows_now(table, by_line, [*batches, batches[batch_index]], session)
    _check_records(table, by_line, rows, session)
    labels = table[table.resolve_name("label")]
    cells = [_on_one_line(labels[line], session) for line in by_line]
    if lost := [
        f"'{cell}' for row {sheet_row}"
        for sheet_row, cell in zip(sheet_rows, cells, strict=True)
        if cell and sheet_row not in rows
    ]:
        session.store.note(
            f"Their records have left the pool, so these are not taken: {listed(lost)}."
        )
    asked_order = {sheet_row: order for order, sheet_row in enumerate(batches[batch_index].rows)}
    lines = sorted(
        zip(sheet_rows, cells, strict=True),
        key=lambda line: asked_order.get(line[0], len(asked_order)),
    )
    return batch_index, [(rows[sheet_row], cell) for sheet_row, cell in lines if sheet_row in rows]


def _sheet_rows(table: Table, batches: list[Batch], label_path: Path) -> dict[int, int]:
    """Return each line's number in the column 'row'. One with no number or label is a remark."""
    advice = "Give that batch, or a new name to start one."
    not_ours = f"{table.source} is not a batch that was written for {label_path}"
    if missing := [f"'{name}'" for name in ("row", "label") if not table.find_name(name)]:
        raise InputError(f"{not_ours}: it has no column {' or '.join(missing)}. {advice}")
    column, labels = table.resolve_name("row"), table[table.resolve_name("label")]
    offered = {sheet_row for batch in batches for sheet_row in (*batch.rows, *batch.gone)}
    by_line = {}
    for line, cell in enumerate(table[column].tolist()):
        if not is_number(cell) and labels[line] in ("", "-"):
            continue
        # Of 1.000, which may be one or a thousand, a spreadsheet means the thousand.
        if not (numbers := offered.intersection(readings(cell))):
            raise InputError(
                f"{not_ours}: no batch has the row '{cell}' ({table.place(line)}). Correct or "
                "delete that line. If this is another file, give a new name to start a batch."
            )
        by_line[line] = int(max(numbers))
    if not by_line:
        raise InputError(f"{not_ours}: its column 'row' holds no number. {advice}")
    return by_line


def _on_one_line(cell: str, session: FileSession) -> str:
    """Take out a line break that was typed into a label, unless a class already has it."""
    has_break = "\n" in cell or "\r" in cell
    return " ".join(cell.split()) if has_break and cell not in session.counts() else cell


def _rows_now(
    table: Table, by_line: dict[int, int], batches: list[Batch], session: FileSession
) -> dict[int, int]:
    """Return the pool's row for each number in the sheet. The last batch that has one counts."""
    sheet_rows = by_line.values()
    rows: dict[int, int | None] = {}
    for batch in batches:  # lines may have been pasted in from other batches
        rows |= batch.rows | dict.fromkeys(batch.gone)
    id_name = session.settings.id
    id_column = id_name and table.find_name(output_name(id_name))
    if id_name and id_column and any(rows[sheet_row] is None for sheet_row in sheet_rows):
        find = matcher(session.pool[id_name].tolist())
        for line, sheet_row in by_line.items():
            if rows[sheet_row] is None:
                rows[sheet_row] = find(unescape_formula(table[id_column][line]))
    return {sheet_row: row for sheet_row in sheet_rows if (row := rows[sheet_row]) is not None}


def _check_records(
    table: Table, by_line: dict[int, int], rows: dict[int, int], session: FileSession
) -> None:
    """Refuse a line with another id, or one whose cells fit another of the sheet's rows better."""
    pool, id_name = session.pool, session.settings.id
    found = {name: table.find_name(own) for name, own in _batch_columns(session).items()}
    cells = {
        name: list(map(unescape_formula, table[own].tolist())) for name, own in found.items() if own
    }
    others = [name for name in cells if name != id_name][:_MOST_COMPARED_COLUMNS]

    def agreement(line: int, row: int) -> int:
        return sum(is_cell_of(cells[name][line], pool, name, row) for name in others)

    # Cells may differ as a spreadsheet has rounded them, or as the pool was corrected since.
    for line, sheet_row in by_line.items():
        if sheet_row not in rows:
            continue
        mismatch = None
        cell = cells[id_name][line] if id_name in cells else ""
        if id_name and cell and not is_cell_of(cell, pool, id_name, rows[sheet_row]):
            mismatch = f"the id '{cell}'"
        if not mismatch and (own := agreement(line, rows[sheet_row])) < len(others):
            better = (k for k, row in rows.items() if agreement(line, row) > own)
            mismatch = next((f"the record of row {k}" for k in better), None)
            if not mismatch and own == 0 and id_name not in cells and len(others) > 1:
                mismatch = "another record"
        if mismatch:
            its_id = f" ('{pool[id_name][rows[sheet_row]]}')" if id_name else ""
            raise InputError(
                f"{table.locate(table.resolve_name('row'), line)} says {sheet_row}{its_id}, but "
                f"the line holds {mismatch}. Undo the sort, or sort all columns together. "
                "No answer was taken."
            )
