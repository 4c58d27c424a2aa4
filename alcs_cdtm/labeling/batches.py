"""Labelling in a spreadsheet: write the next rows, and read the answers back."""

import os
import shlex
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from alcs_cdtm.data.formats.file import Reading
from alcs_cdtm.data.reader import read_table
from alcs_cdtm.data.spelling import same_but_for_form
from alcs_cdtm.data.table import Table
from alcs_cdtm.data.writing import check_format, unguard, write_table
from alcs_cdtm.errors import InputError
from alcs_cdtm.files import check_folder, check_not_open, check_output, journal_path, writing
from alcs_cdtm.labeling.file_session import FileSession
from alcs_cdtm.labeling.journal import Batch
from alcs_cdtm.labeling.label_csv import is_same_cell, output_name, row_numbers, typed_label
from alcs_cdtm.labeling.typed_labels import lookalike
from alcs_cdtm.wording import counted

# Given a new label and the known class that it resembles, says whether that one was meant.
WasMeant = Callable[[str, str], bool]
Filled = list[tuple[int, str | None]]

_MOST_COMPARED_COLUMNS = 12
_MOST_ROWS = 1_000_000_000


def check_batch_path(path: Path, pool: Path, labels: Path) -> None:
    """Refuse a batch that would replace another file, now or when it is kept."""
    check_folder(path)
    check_format(path)
    check_not_open(path)
    kept = _previous(path)
    for written in (path, kept):
        check_output(written, [pool, labels, journal_path(labels)], labels=True)
        if written.exists() and journal_path(written).exists():
            raise InputError(f"{written} is a label file, and a batch would overwrite it.")
    if kept.exists() and not is_sheet(kept):
        raise InputError(f"The filled-in {path} would overwrite {kept}. Give it another name.")


def exchange_batch(session: FileSession, path: Path, size: int, was_meant: WasMeant | None) -> int:
    """Take the answers in `path`, if it exists, and write the next batch there.

    Returns the number of rows that now wait in it. The filled-in sheet is kept under another name.
    """
    file, name = session.file, _name(path, session.file.path)
    if path.exists():
        table = read_table(path, Reading(header=True))
        place, batch, written = _batch_of(table, name, session)
        _check_records(table, written, batch, session)
        cells = zip(written, table[table.column("label")].tolist(), strict=True)
        lines = [(batch.rows[key], cell) for key, cell in cells if key in batch.rows]
        filled = [(row, typed_label(cell)) for row, cell in lines if cell]
        waiting = {row for row, _ in lines} - session.known.keys()
        if waiting and not filled:
            file.note(f"{path} has no answers yet, so it is left as it is.")
            return len(waiting)
        turns = {row: turn for turn, row in enumerate(batch.rows.values())}
        filled = _queried(sorted(filled, key=lambda line: turns[line[0]]), session, was_meant)
        with file.changing() as journal:
            for row, label in filled:
                file.record(row, label)
            journal.stage(closed=place)
        with writing(path):
            kept = path.replace(_previous(path))
        file.note(f"Read {counted(len(filled), 'answer')} from {path}, now kept as {kept}.")
    with file.changing() as journal:
        for place, batch in enumerate(journal.batches):
            if batch.file == name:  # its sheet is gone, so its rows are free again
                journal.stage(closed=place)
        if next_rows := session.next_rows(size):
            journal.stage(batch=next_rows, file=name)
    if next_rows:
        names = ["row", "label", *map(output_name, session.shown(0))]
        body = [[row, "", *session.shown(row).values()] for row in next_rows]
        write_table(path, [names, *body], bom=True, choices=sorted(session.counts()))
    return len(next_rows)


def _previous(path: Path) -> Path:
    stem, dot, suffixes = path.name.partition(".")
    return path.with_name(f"{stem}.previous{dot}{suffixes}")


def _name(path: Path, labels: Path) -> str:
    """Name a sheet from the label file's folder, so that the two can be moved together."""
    with suppress(ValueError):  # they are on different drives
        return Path(os.path.relpath(path.resolve(), labels.resolve().parent)).as_posix()
    return str(path.resolve())


def is_sheet(path: Path) -> bool:
    """Return whether the file has the columns of a batch, and not those of predictions."""
    try:
        table = read_table(path, Reading(header=True))
    except InputError:
        return False
    return bool(table.find("row") and table.find("label") and not table.find("prediction"))


def _not_a_batch(path: object, labels: Path) -> InputError:
    return InputError(
        f"{path} is not a batch that was written for {labels}, with its columns 'row' and "
        "'label'. Give that batch, or a new name to start one."
    )


def _batch_of(table: Table, name: str, session: FileSession) -> tuple[int, Batch, list[int]]:
    """Return the sheet's place among the batches, its rows, and the number on each line."""
    batches = session.file.journal.batches
    if not (table.find("row") and table.find("label")):
        raise _not_a_batch(table.source, session.file.path)
    written = row_numbers(table, _MOST_ROWS)
    # Lines may have been pasted in from other batches.
    offered = {key: row for batch in batches for key, row in batch.rows.items()}
    if set(written) - offered.keys() - {key for batch in batches for key in batch.gone}:
        raise _not_a_batch(table.source, session.file.path)

    def fit(place: int) -> tuple[bool, bool, int]:
        batch = batches[place]
        return set(written) <= batch.rows.keys() | batch.gone, batch.file == name, place

    own = batches[place := max(range(len(batches)), key=fit)]
    pasted = {
        key: offered[key] for key in set(written) - own.rows.keys() - own.gone if key in offered
    }
    return place, Batch(own.rows | pasted, name), written


def _check_records(table: Table, written: list[int], batch: Batch, session: FileSession) -> None:
    """Refuse a sheet whose other columns were sorted without `row`."""
    pool, id_name = session.pool, session.settings.id
    columns = {name: found for name in session.shown(0) if (found := table.find(output_name(name)))}
    names = [id_name] if id_name in columns else list(columns)[:_MOST_COMPARED_COLUMNS]

    def agreement(place: int, row: int) -> int:
        cells = ((unguard(table[columns[name]][place]), pool[name][row]) for name in names if name)
        return sum(is_same_cell(*pair) for pair in cells)

    for place, key in enumerate(written):
        if key not in batch.rows or (own := agreement(place, batch.rows[key])) == len(names):
            continue
        for other, row in batch.rows.items():
            if agreement(place, row) > own:
                raise InputError(
                    f"{table.locate(table.column('row'), place)} says {key}, but the line holds "
                    f"the record of row {other}{f' ({pool[id_name][row]})' if id_name else ''}. "
                    "Undo the sort, or sort all columns together. No answer was taken."
                )


def _queried(filled: Filled, session: FileSession, was_meant: WasMeant | None) -> Filled:
    classes = list(session.counts())
    meant: dict[str | None, str | None] = {None: None}
    for label in dict.fromkeys(label for _, label in filled if label):
        known = lookalike(label, classes)
        meant[label] = known if known and was_meant and was_meant(label, known) else label
        if known and not was_meant and not same_but_for_form(label, known):
            session.file.note(
                f"'{label}' is a new class. Did you mean '{known}'? Then merge the two with "
                f"`rename` {shlex.join([label, known])}."
            )
        if meant[label] not in classes:
            classes.append(label)
    return [(row, meant[label]) for row, label in filled]
