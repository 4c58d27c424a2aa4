"""Undo takes back exactly one's own last act, and a renaming holds for everybody."""

import os
import shutil
from pathlib import Path

import pytest

from alcs_cdtm.labeling.store.answers import CannotUndo
from tests.web.tab import open_session

LABELS = "pool.labels.csv"


def test_an_undo_leaves_what_others_said_of_the_same_row(pool, cells):
    ann, bo, cy = (open_session(labeller=name) for name in ("Ann", "Bo", "Cy"))
    for session, label in ((ann, "ok"), (bo, "fraud"), (cy, "ok")):
        session.tell(5, label)
    ann.undo()
    assert cells(LABELS)[["label", "labeller"]].to_numpy().tolist() == [["fraud", "Bo"]]
    assert "'fraud' (Bo) against 'ok' (Cy)" in ann.disagreement(5)
    ann.correct(5, "007")
    assert ann.store.journal.disputes == {}
    assert str(ann.undo()) == "the correction of row 5 from 'fraud' to '007'"
    assert "'fraud' (Bo) against 'ok' (Cy)" in open_session().disagreement(5)
    cy.undo()
    assert open_session().store.journal.disputes == {} and list(cells(LABELS).label) == ["fraud"]


def test_people_with_no_name_undo_only_their_own(pool):
    first, second = open_session(), open_session()
    first.tell(1, "ok")
    second.tell(2, "ok")
    assert (first.undo().row, first.undo()) == (1, None)


def test_an_answer_that_was_edited_in_the_file_is_not_undone(pool, cells):
    session = open_session()
    session.tell(1, "ok")
    session.tell(2, "ok")
    cells(LABELS).assign(label=["ok", "fraud"]).to_csv(LABELS, index=False)
    with pytest.raises(CannotUndo, match="somebody has changed that row"):
        session.undo()
    assert session.undo().row == 1 and session.known == {2: "fraud"}


def test_a_renaming_is_undone_and_a_merge_is_not(pool):
    session, other = open_session(positive="a"), open_session()
    session.tell(1, "a")
    session.tell(2, "a")
    session.correct(2, "b")
    session.rename("a", "c")
    other.tell(3, "a")
    assert other.sought == "c" and other.known == {1: "c", 2: "b", 3: "c"} and other.ask() >= 0
    assert str(session.undo()) == "the renaming of 'a' to 'c'"
    assert session.known == {1: "a", 2: "b", 3: "a"} and open_session().sought == "a"
    other.rename("a", "d")
    session.undo()
    assert session.known == {1: "d", 2: "d", 3: "d"}
    session.tell(4, "e")
    session.rename("e", "d")
    with pytest.raises(CannotUndo, match="cannot be parted"):
        session.undo()
    assert len(session.known) == 4


def test_the_last_answer_of_an_earlier_release_is_undone(tmp_path, monkeypatch, run, cells):
    stored = Path(__file__).parents[2] / "released/stored/d9c5dc1/labels"
    monkeypatch.chdir(shutil.copytree(stored, tmp_path / "stored"))
    before = cells("labels.csv")
    command = "label pool.csv --out labels.csv --budget 90"
    assert "nothing of yours" in run(f"{command} --labeller third", "/undo").stderr
    run(f"{command} --labeller second", "/undo")
    assert cells("labels.csv").equals(before[:-1])


def test_the_terminal_names_what_it_undoes_and_keeps_backslashes(pool, run, cells):
    typed = ["a\\b", '/rename a\\b "c\\d #1"', "a\\b", "", "/undo", "#N/A"]
    said = run("label pool.csv --classes 3 --ignore truth", *typed).stderr
    assert "has become 'c\\d #1'" in said and "Took back the answer 'c\\d #1' to row" in said
    assert "stands for no label" in said and list(cells(LABELS).label) == ["c\\d #1"]


def test_a_label_file_in_another_encoding_gets_advice_that_works(pool, run):
    open_session().tell(1, "défaut")
    Path(LABELS).write_bytes(Path(LABELS).read_text("utf-8").encode("cp1252"))
    said = run("label pool.csv", status=2).stderr
    assert "CSV UTF-8" in said and "--encoding" not in said


def test_the_journal_is_flushed_by_the_call_that_reaches_the_disk(pool, monkeypatch):
    session, synced = open_session(), []
    monkeypatch.setattr(
        "alcs_cdtm.labeling.store.journal.sync_to_disk", lambda fd: synced.append(os.fstat(fd))
    )
    session.tell(1, "ok")
    assert [status.st_size for status in synced] == [session.store.journal.path.stat().st_size]
