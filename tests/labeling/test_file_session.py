"""Notes on rows, and how little an answer costs."""

import threading
from concurrent import futures
from pathlib import Path

import click
import numpy as np
import pandas as pd

from alcs_cdtm.cli.terminal import prompt_for_labels
from alcs_cdtm.labeling import lookahead
from alcs_cdtm.labeling.file_session import FileSession
from alcs_cdtm.labeling.pool_file import open_for_labeling
from alcs_cdtm.labeling.store import journal, label_file
from alcs_cdtm.labeling.store.locks import Locks
from alcs_cdtm.learners.bayesian_logistic import BayesianLogistic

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


def test_with_many_answers_no_answer_or_undo_waits_for_a_fit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    points = np.random.default_rng(0).normal(size=(3000, 2))
    truth = pd.Series(np.where(points[:, 0] > 1, "rare", "common"), name="label")
    pd.DataFrame(points, columns=["x", "y"]).assign(truth=truth).to_csv("pool.csv", index=False)
    truth[:2190].to_csv(LABELS, index_label="row")
    session, colleague = opened(), opened()
    threads, rounds = [], []
    fit, in_background = BayesianLogistic.fit, lookahead.in_background

    def recorded_fit(*arguments):
        threads.append(threading.current_thread())
        return fit(*arguments)

    def recorded_round(work):
        rounds.append(in_background(work))
        return rounds[-1]

    def answer_slowly(*_, **__):
        """A person takes longer than a round does."""
        futures.wait(rounds)
        typed.append(next(script, "/quit"))
        if len(typed) == 50:
            colleague.tell(2999, "rare")
            colleague.correct(0, "rare")
        return typed[-1]

    script, typed = iter(["common"] * 60 + ["/undo"] * 2 + ["rare"] * 52), []
    session.ask()
    monkeypatch.setattr(BayesianLogistic, "fit", recorded_fit)
    monkeypatch.setattr(lookahead, "in_background", recorded_round)
    monkeypatch.setattr("click.prompt", answer_slowly)
    with click.Context(click.Command("label")):
        prompt_for_labels(session)
    assert len(session.store.answers) == 2190 + 110 + 1 and session.store.journal.disputes == {}
    assert threads and threading.main_thread() not in threads
