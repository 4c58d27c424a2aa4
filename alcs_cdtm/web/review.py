"""The lists under Review: the history of answers, and the rows of the pool that a search finds."""

import re
from collections.abc import Container, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from alcs_cdtm.io.table import Table
from alcs_cdtm.labeling.file_session import FileSession
from alcs_cdtm.web import forms
from alcs_cdtm.web.cards import Cards

PAGE_ROWS = 25
_LONGEST_ID = 200
_PART_OF_NUMBER = re.compile(r"[-.\d]+")
_ROW_NUMBER = re.compile(r"\s*(?:row\s*)?([0-9]{1,12})\s*", re.IGNORECASE)


def history_rows(session: FileSession, cards: Cards, form: forms.HistoryFilter) -> list[int]:
    """Return the answered rows that fit, the latest first."""
    journal = session.store.journal
    known = {row: label for row, label in session.initial_labels.items() if label} | journal.answers
    kinds: dict[str | None, Container[int]] = {
        None: known,
        "skipped": {row for row, label in known.items() if label is None},
        "noted": journal.row_notes,
        "audited": session.store.audit_rows,
        "disputed": journal.disputes,
    }
    unanswered = [row for row in journal.row_notes if row not in known]
    rows = [row for row in [*unanswered, *reversed(known)] if row in kinds[form.only]]
    rows = [row for row in rows if form.label in (None, known.get(row))]
    if not (words := split_words(form.words)):
        return rows
    ours = (known, journal.row_notes, journal.labellers)
    said = ["\n".join(str(each.get(row) or "") for each in ours).casefold() for row in rows]
    fits = np.ones(len(rows), dtype=bool)
    for word in words:
        is_said = np.array([word.casefold() in text for text in said], dtype=bool)
        fits &= is_said | rows_with(word, session.pool, cards.columns, rows)
    named = named_row(form.words)
    found = [row for row, does in zip(rows, fits, strict=True) if does or row == named]
    return sorted(found, key=lambda row: row != named)


def pool_rows(pool: Table, cards: Cards, words: str) -> list[int]:
    """Return the rows that hold every word. A bare number also finds the row of that number."""
    fits = np.ones(len(pool), dtype=bool)
    for word in split_words(words):
        fits &= rows_with(word, pool, cards.columns)
    if (named := named_row(words)) is None or named >= len(pool):
        return np.flatnonzero(fits).tolist()
    fits[named] = False
    return [named, *np.flatnonzero(fits).tolist()]


def listing(
    session: FileSession, cards: Cards, rows: list[int], form: forms.Search
) -> dict[str, Any]:
    """Return one page of the rows. If they have become fewer than its start, the last page."""
    start = min(form.start, max(len(rows) - 1, 0) // PAGE_ROWS * PAGE_ROWS)
    words = split_words(form.words)
    shown = row_status(session, rows[start : start + PAGE_ROWS])
    return {
        "count": len(rows),
        "start": start,
        "page_rows": PAGE_ROWS,
        "words": words,
        "rows": [line | cards.preview(line["row"], words) for line in shown],
    }


def row_status(session: FileSession, rows: list[int]) -> list[dict[str, Any]]:
    """Return what is known of each row, beside its cells."""
    journal, known, drawn = session.store.journal, session.known, session.store.audit_rows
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


def split_words(typed: str) -> list[str]:
    """Split at spaces, but keep a "phrase in quotes" whole."""
    return [phrase or word for phrase, word in re.findall(r'"([^"]+)"|([^\s"]+)', typed)]


def named_row(typed: str) -> int | None:
    return int(match[1]) if (match := _ROW_NUMBER.fullmatch(typed)) else None


def rows_with(
    word: str, pool: Table, columns: Sequence[str], among: list[int] | None = None
) -> np.ndarray:
    """Mark the rows that have the word in any of these columns, in any letter case.

    A number must start with it: nearly every row has 12 somewhere among its decimals.
    """
    found = np.zeros(len(pool) if among is None else len(among), dtype=bool)
    for column in map(pool.__getitem__, columns):
        if not (column.is_text or _PART_OF_NUMBER.fullmatch(word)):
            continue
        cells = column.cells if among is None else column.cells.take(pa.array(among, pa.int64()))
        find = pc.starts_with if column.holds_only_numbers else pc.match_substring
        hits = find(pc.cast(cells, pa.string()), word, ignore_case=True)
        found |= np.asarray(pc.fill_null(hits, False))
    return found
