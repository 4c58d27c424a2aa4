"""Starting a screening from records that are known to be relevant."""

import os
from collections.abc import Iterable

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.reader import read_table
from alcs_cdtm.io.references import Reference, doi_in, read_references, reference_columns
from alcs_cdtm.labeling.file_session import FileSession
from alcs_cdtm.labeling.screening.duplicates import rows_of
from alcs_cdtm.wording import counted, listed


def label_known_records(session: FileSession, given: Iterable[str]) -> None:
    """Give the sought class to each record that is named by a DOI, a title or a file of them."""
    if not (session.sought and reference_columns(session.pool)):
        raise InputError(
            "`known` is for screening references. It needs `positive`, and a pool with titles and "
            "abstracts. In another pool, label a row with `correct`."
        )
    wanted = [reference for each in given for reference in _named_by(each, session)]
    matches = rows_of(wanted, read_references(session.pool))
    found, absent = [], []
    for reference, rows in zip(wanted, matches, strict=True):
        papers = sorted({session.twins.get(row, row) for row in rows})
        name = reference.title or reference.doi
        if len(papers) > 1:
            raise InputError(f"'{name}' fits the rows {listed(papers)}. Label one with `correct`.")
        found += papers
        if not papers:
            absent.append(f"'{name}'")
    if not found:
        raise InputError(f"No record has the DOI or the whole title {listed(absent, most=3)}.")
    if absent:
        session.store.note(f"Known, but not in the pool, so the search missed: {listed(absent)}.")
    # A decision that was made since the first run stands.
    if new := [row for row in dict.fromkeys(found) if session.known.get(row) is None]:
        with session.store.changing():
            for row in new:
                session.store.correct(row, session.sought)
        session.store.note(f"Labelled {counted(len(new), 'known record')} '{session.sought}'.")
        session.restart()


def _named_by(text: str, session: FileSession) -> list[Reference]:
    if not os.access(text, os.F_OK):  # unlike Path, this takes a title that is too long for a file
        return [Reference(doi=doi) if (doi := doi_in(text)) else Reference(title=text)]
    table = read_table(text, session.source.reading)
    if not reference_columns(table):
        raise InputError(f"{text} holds no references: it needs a title and an abstract column.")
    return read_references(table)
