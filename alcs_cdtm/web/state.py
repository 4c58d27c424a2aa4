"""What every screen needs to know of the session, as plain data."""

from collections.abc import Callable
from typing import Any

from alcs_cdtm.labeling.file_session import FileSession
from alcs_cdtm.web.desk import classes_in_order

Json = dict[str, Any]

_LONGEST_ID = 200


def session_state(session: FileSession, card_of: Callable[[int], Json]) -> Json:
    """Ask for the next row, and describe it with the counts so far."""
    row = session.ask()
    file, (done, total) = session.file, session.progress()
    last, drawn = file.last_own_row(), file.audit_rows
    classes = classes_in_order(session)
    return {
        "name": session.source.path.absolute().name,
        "label_file": str(file.path),
        "rows": len(session.pool),
        "revision": file.journal.n_records,
        "classes": [{"name": name, "count": count} for name, count in classes.items()],
        "sought": session.sought,
        "expected": session.n_classes,
        "labels": sum(classes.values()),
        "skipped": sum(label is None for label in file.answers.values()),
        "done": done,
        "total": total,
        "audit": {
            "size": session.audit_size,
            "drawn": len(drawn),
            "answered": sum(each in file.answers for each in drawn),
        },
        "last": None if last is None else {"row": last, "label": file.answers[last]},
        "question": None if row is None else card_of(row),
        "end": _why_no_row(session) if row is None else None,
    }


def standing(session: FileSession, rows: list[int]) -> list[Json]:
    """Return what is known of each row, beside its cells."""
    journal, known, drawn = session.file.journal, session.known, session.file.audit_rows
    return [
        {
            "row": row,
            "id": _id_of(session, row),
            "answered": row in journal.answers or known.get(row) is not None,
            "label": known.get(row),
            "by": journal.labellers.get(row) if row in journal.answers else None,
            "from_pool": known.get(row) is not None and row not in journal.answers,
            "audited": row in drawn,
            "note": journal.row_notes.get(row, ""),
            "disputes": [
                {"label": label, "by": by} for label, by in journal.disputes.get(row, {}).items()
            ],
        }
        for row in rows
    ]


def _id_of(session: FileSession, row: int) -> str | None:
    """A bare number beside the row's own would puzzle, so it gets its column's name."""
    if (column := session.settings.id) is None:
        return None
    cell = session.pool[column][row][:_LONGEST_ID]
    return f"{column} {cell}" if cell.isdecimal() else cell


def _why_no_row(session: FileSession) -> str:
    done, total = session.progress()
    is_spent = total is not None and done >= total
    if session.audit_size is not None:
        return "audit" if is_spent else "held"
    if len(session.known) == len(session.pool):
        return "pool"
    return "budget" if is_spent else "held"
