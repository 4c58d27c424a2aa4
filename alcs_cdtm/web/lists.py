"""The lists under Review: the history of answers, and the rows of the pool that a search finds."""

from collections.abc import Container
from typing import Any

import numpy as np

from alcs_cdtm.io.table import Table
from alcs_cdtm.labeling.file_session import FileSession
from alcs_cdtm.web import forms
from alcs_cdtm.web.cards import Cards
from alcs_cdtm.web.search import named_row, rows_with, split_words
from alcs_cdtm.web.state import standing

PAGE_ROWS = 25


def history_rows(session: FileSession, cards: Cards, form: forms.HistoryFilter) -> list[int]:
    """Return the answered rows that fit, the latest first."""
    journal = session.file.journal
    known = {row: label for row, label in session.seeds.items() if label} | journal.answers
    kinds: dict[str | None, Container[int]] = {
        None: known,
        "skipped": {row for row, label in known.items() if label is None},
        "noted": journal.row_notes,
        "audited": session.file.audit_rows,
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
    words, shown = split_words(form.words), standing(session, rows[start : start + PAGE_ROWS])
    return {
        "count": len(rows),
        "start": start,
        "page_rows": PAGE_ROWS,
        "words": words,
        "rows": [line | cards.preview(line["row"], words) for line in shown],
    }
