"""Labelling in a spreadsheet: write the next rows, and read the answers back."""

from pathlib import Path

from alcs_cdtm.data.formats.file import Reading
from alcs_cdtm.data.reader import read_table
from alcs_cdtm.data.writing import unguard, write_table
from alcs_cdtm.errors import InputError
from alcs_cdtm.labeling.journal import Answers
from alcs_cdtm.labeling.label_file import output_name, row_numbers
from alcs_cdtm.labeling.session import Session
from alcs_cdtm.wording import counted


def exchange_batch(session: Session, path: Path, size: int) -> int:
    """Take the answers in `path`, if it exists, and write the next batch there.

    Returns the number of rows that now wait in it. The filled-in sheet is kept under another name.
    """
    if path.exists():
        answers, waiting = _read_batch(session, path)
        if waiting and not answers:
            session.note(f"{path} has no answers yet, so it is left as it is.")
            return waiting
        session.tell_rows(answers)
        stem, dot, suffixes = path.name.partition(".")
        kept = path.replace(path.with_name(f"{stem}.previous{dot}{suffixes}"))
        session.note(f"Read {counted(len(answers), 'answer')} from {path}, now kept as {kept}.")
    rows = _next_rows(session, size)
    if rows:
        session.file.journal.append(batch=rows)
        names = ["row", "label", *map(output_name, session.shown(0))]
        lines = [[row, "", *session.shown(row).values()] for row in rows]
        write_table(path, [names, *lines], bom=True)
    return len(rows)


def _next_rows(session: Session, size: int) -> list[int]:
    """Return the rows that the selector would ask for if nobody could tell their labels."""
    loop = session.new_loop()
    rows: list[int] = []
    while len(rows) < size and (row := loop.ask()) is not None:
        rows.append(row)
        loop.tell(None)
    return rows


def _read_batch(session: Session, path: Path) -> tuple[Answers, int]:
    """Return the sheet's answers in the order they were asked, and how many rows still wait."""
    table = read_table(path, Reading(header=True))
    offered = dict.fromkeys(row for batch in session.file.journal.batches[::-1] for row in batch)
    label_column = table.find("label")
    rows = row_numbers(table, len(session.pool)) if label_column and table.find("row") else []
    if not label_column or not rows or not offered.keys() >= set(rows):
        raise InputError(
            f"{path} is not a batch that was written for {session.file.path}, with its columns "
            "'row' and 'label'. Give that batch, or a new name to start one."
        )
    answers: Answers = {}
    for place, (row, cell) in enumerate(zip(rows, table[label_column].tolist(), strict=True)):
        if cell:
            label = None if cell == "?" else unguard(cell)
            earlier = answers.get(row) or session.known.get(row)
            if earlier not in (None, label):
                raise InputError(
                    f"{table.locate(label_column, place)}: row {row} already has the label "
                    f"'{earlier}'. Clear this cell; to change a label, edit {session.file.path}."
                )
            answers[row] = label
    waiting = set(rows) - answers.keys() - session.known.keys()
    return {row: answers[row] for row in offered if row in answers}, len(waiting)
