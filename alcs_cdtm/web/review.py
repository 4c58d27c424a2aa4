"""The lists under Review: the history of answers, and the rows of the pool that a search finds."""

import re
from collections.abc import Container, Mapping, Sequence
from typing import Any

import numpy as np

from alcs_cdtm.labeling.file_session import FileSession
from alcs_cdtm.labeling.store.journal import Journal
from alcs_cdtm.web import forms
from alcs_cdtm.web.cards import Cards
from alcs_cdtm.web.search import NO_FIT, PoolSearch, Term, fit_of_text

_PAGE_ROWS, _PAGE_PICTURES = 25, 60
_LONGEST_ID = 200
_ROW_NUMBER = re.compile(r"\s*(?:row\s*)?([0-9]{1,12})\s*", re.IGNORECASE)


def history_rows(session: FileSession, search: PoolSearch, form: forms.HistoryFilter) -> list[int]:
    """Return the answered rows that fit, the best and then the latest first; pictures by class."""
    journal = session.store.journal
    known = session.initial_labels | journal.answers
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
    fits = []
    for term in search.terms(form.words):
        fit = search.fit(term)[rows]
        if term.column is None:
            fit = np.maximum(fit, [_fit_of_answer(term.word, journal, known, row) for row in rows])
        fits.append(fit)
    rows = _best_first(rows, fits, form.words)
    if session.settings.image:
        places = {name: place for place, name in enumerate(session.settings.keys)}
        rows.sort(key=lambda row: places.get(known.get(row) or "", len(places)))
    return rows


def _fit_of_answer(word: str, journal: Journal, known: Mapping[int, str | None], row: int) -> int:
    """Return how well a row's label, its note or a labeller's name fits a word."""
    said = [known.get(row), journal.row_notes.get(row)]
    said += (vote.by for vote in journal.votes.get(row, ()))
    return max((fit_of_text(word, text) for text in said if text), default=NO_FIT)


def pool_rows(search: PoolSearch, n_rows: int, typed: str) -> list[int]:
    """Return the rows that hold every word, the best first."""
    return _best_first(range(n_rows), list(map(search.fit, search.terms(typed))), typed)


def _best_first(rows: Sequence[int], fits: list[np.ndarray], typed: str) -> list[int]:
    """Keep the rows that fit every term. A bare number also finds the row of that number."""
    if not fits:
        return list(rows)
    places = np.flatnonzero(np.min(fits, axis=0) > NO_FIT)
    places = places[np.argsort(-np.sum(fits, axis=0)[places], kind="stable")]
    found = [rows[place] for place in places.tolist()]
    if (match := _ROW_NUMBER.fullmatch(typed)) and (named := int(match[1])) in rows:
        return [named, *(row for row in found if row != named)]
    return found


def listing(
    session: FileSession, cards: Cards, rows: list[int], terms: list[Term], start: int
) -> dict[str, Any]:
    """Return one page of the rows. If they have become fewer than its start, the last page."""
    size = _PAGE_PICTURES if session.settings.image else _PAGE_ROWS
    start = min(start, max(len(rows) - 1, 0) // size * size)
    shown = row_status(session, rows[start : start + size])
    return {
        "count": len(rows),
        "start": start,
        "page_rows": size,
        "has_pictures": bool(session.settings.image),
        "words": [term.word for term in terms],
        "rows": [line | cards.preview(line["row"], terms) for line in shown],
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
            "vote": journal.votes[row][0]._asdict() if row in journal.votes else None,
            "from_pool": known.get(row) is not None and row not in journal.answers,
            "audited": row in drawn,
            "note": journal.row_notes.get(row, ""),
            "disputes": [vote._asdict() for vote in journal.disputes.get(row, ())],
        }
        for row in rows
    ]


def _id_of(session: FileSession, row: int) -> str | None:
    """A bare number beside the row's own would puzzle, so it gets its column's name."""
    if (column := session.settings.id) is None:
        return None
    cell = session.pool[column][row][:_LONGEST_ID]
    return f"{column} {cell}" if cell.isdecimal() else cell
