"""Notes on rows, and how little an answer costs."""

from pathlib import Path

from alcs_cdtm.labeling.file_session import FileSession
from alcs_cdtm.labeling.pool_file import open_for_labeling
from alcs_cdtm.labeling.store import journal, label_file
from alcs_cdtm.labeling.store.locks import Locks

LABELS = "pool.labels.csv"


def opened():
    return FileSession(
        open_for_labeling(Path("pool.csv"), options={"classes": 3, "ignore": ["truth"]})
    )


def calls_of(monkeypatch, owner, name):
    calls, function = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *args: calls.append(args) or function(*args))
    return calls


def test_a_note_waits_for_its_answer_and_stays_text(pool, cells):
    session = opened()
    row, revision = session.ask(), session.store.revision
    session.store.annotate(row, "=1+1, or so")
    assert session.store.revision == revision and len(cells(LABELS)) == 0
    session.close()
    session = opened()
    session.tell(row, "ok")
    assert list(cells(LABELS).note) == ["'=1+1, or so"]
    assert opened().store.journal.row_notes == {row: "=1+1, or so"}


def test_the_label_file_has_the_last_word_on_notes(pool, cells):
    session = opened()
    for row in (3, 4):
        session.tell(row, "ok")
    session.store.annotate(3, "first")
    cells(LABELS).assign(note=["", "second"]).to_csv(LABELS, index=False)
    assert opened().store.journal.row_notes == {4: "second"}
    session.store.annotate(4, "")
    assert list(cells(LABELS).note) == ["", ""]


def test_notes_follow_their_records_into_a_sorted_pool(pool, cells):
    session = opened()
    session.tell(3, "ok")
    session.store.annotate(3, "answered")
    session.store.annotate(5, "open")
    pool[::-1].to_csv("pool.csv", index=False)
    assert opened().store.journal.row_notes == {56: "answered", 54: "open"}
    assert cells(LABELS)[["row", "note"]].to_numpy().tolist() == [["56", "answered"]]


def test_an_answer_formats_one_line_and_locks_to_save_and_to_claim(pool, monkeypatch):
    session = opened()
    for _ in range(5):
        session.tell(session.ask(), "ok")
    session.close()
    loads = calls_of(monkeypatch, journal, "Journal")
    session = opened()
    row = session.ask()
    locks = calls_of(monkeypatch, Locks, "writer")
    formatted = calls_of(monkeypatch, label_file, "csv_bytes")
    session.tell(row, "fraud")
    session.ask()
    assert (len(loads), len(locks)) == (1, 2)
    assert [rows[0][0] for (rows,) in formatted] == ["row", row]
