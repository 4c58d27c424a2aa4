"""Labelling in a spreadsheet: write the next rows, and read the answers back."""

import shlex
from collections.abc import Callable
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
from alcs_cdtm.io.formats.file import Reading
from alcs_cdtm.io.reader import read_table
from alcs_cdtm.io.spelling import same_but_for_form
from alcs_cdtm.io.writing import check_format, write_table
from alcs_cdtm.labeling.file_session import FileSession
from alcs_cdtm.labeling.label_csv import typed_label
from alcs_cdtm.labeling.settings import name_from
from alcs_cdtm.labeling.sheet import read_sheet, sheet_cell, sheet_names
from alcs_cdtm.labeling.typed_labels import lookalike
from alcs_cdtm.wording import counted

# Given a new label and the known class that it resembles, says whether that one was meant.
WasMeant = Callable[[str, str], bool]
Filled = list[tuple[int, str | None]]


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
    file, name = session.file, name_from(path, session.file.path)
    if path.exists() and (n_waiting := _take_answers(session, path, was_meant)):
        file.note(f"{path} has no answers yet, so it is left as it is.")
        return n_waiting
    with file.changing() as journal:
        for place, batch in enumerate(journal.batches):
            if batch.file == name:  # its sheet is gone, so its rows are free again
                journal.stage(closed=place)
        unnamed = [
            row for batch in journal.batches if batch.file == "" for row in batch.rows.values()
        ]
        if rows := session.next_rows(size, unnamed):
            journal.stage(batch=rows, file=name)
    if rows:
        body = [[row, "", *map(sheet_cell, session.shown(row).values())] for row in rows]
        header = ["row", "label", *sheet_names(session).values()]
        write_table(path, [header, *body], bom=True, choices=sorted(session.counts()))
    else:
        with writing(path):
            path.unlink(missing_ok=True)
    return len(rows)


def _take_answers(session: FileSession, path: Path, was_meant: WasMeant | None) -> int:
    """Save the sheet's answers and keep a copy of it. If it has none, return how many rows wait."""
    file, kept = session.file, _previous(path)
    if any(batch.file == name_from(kept, file.path) for batch in file.journal.batches):
        raise InputError(f"The filled-in {path} would overwrite the open batch {kept}. Rename it.")
    sheet = read_sheet(path, name_from(path, file.path), session)
    filled = [(row, typed_label(cell)) for row, cell in sheet.lines if cell]
    if not filled and (waiting := {row for row, _ in sheet.lines} - session.known.keys()):
        return len(waiting)
    filled = _queried(filled, session, was_meant)
    with file.changing() as journal:
        for row, label in filled:
            file.record(row, label)
        journal.stage(closed=sheet.place)
    write_atomically(kept, path.read_bytes(), like=path)
    file.note(f"Read {counted(len(filled), 'answer')} from {path}, now kept as {kept}.")
    return 0


def _previous(path: Path) -> Path:
    stem, dot, suffixes = path.name.partition(".")
    return path.with_name(f"{stem}.previous{dot}{suffixes}")


def is_sheet(path: Path) -> bool:
    """Return whether the file has the columns of a batch, and not those of predictions."""
    try:
        table = read_table(path, Reading(header=True))
    except InputError:
        return False
    return bool(table.find("row") and table.find("label") and not table.find("prediction"))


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
