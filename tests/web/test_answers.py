"""An answer names its row, and reaches the one session and its label file."""

import os
from pathlib import Path

import numpy as np
import pytest

from alcs_cdtm.labeling.class_keys import with_keys_for
from alcs_cdtm.web.advice import fitted_count
from tests.web.tab import Tab

LABELS = "pool.labels.csv"


def saved(cells):
    return {int(row): label for row, label in cells(LABELS)[["row", "label"]].to_numpy()}


def test_the_page_and_the_terminal_share_one_order(tab, pool, run, cells):
    for _ in range(18):
        tab.get(f"rows/{tab.row}/advice")
        tab.post("note", row=tab.row, text="seen")
        tab.answer(pool.truth, 1)
    tab.session.close()
    run("label pool.csv --oracle truth --budget 22")
    Tab().answer(pool.truth, 3)
    run("label pool.csv --classes 3 --oracle truth --budget 25 --out alone.csv")
    assert cells(LABELS)[["row", "label"]].equals(cells("alone.csv")[["row", "label"]])


def test_a_repeated_or_stale_answer_labels_no_other_row(tab, pool, cells):
    first = tab.row
    for _ in range(2):
        tab.post("answer", row=first, label="ok", new="typed", act="a/b/1")
    second = tab.row
    said = tab.post("answer", row=first, label="fraud", new="typed", act="a/b/2")
    assert "in the meantime" in said["warning"] and said["disputes"] == 1
    tab.post("answer", row=second, label=None, act="a/b/3")
    assert "no longer your last" in tab.post("undo", 409, undoes="a/b/1", act="a/b/4")["error"]
    assert "no longer your last" in tab.post("undo", 409, undoes="a/b/3", act="c/d/1")["error"]
    assert saved(cells) == {first: "ok", second: ""}
    for _ in range(2):
        tab.post("undo", undoes="a/b/3", act="a/b/5")
    assert saved(cells) == {first: "ok"} and tab.row == second and tab.state["disputes"] == 1


def test_random_requests_from_stale_tabs_keep_each_label_on_its_row(tab, cells):
    rng, votes, views = np.random.default_rng(0), [], [tab.state] * 3
    for number in range(80):
        place = rng.integers(3)
        own = [vote for vote in votes if vote[0].startswith(f"b/{place}/")]
        act = f"b/{place}/{number}"
        if own and rng.random() < 0.3:
            tab.post("undo", undoes=own[-1][0], act=act)
            votes.remove(own[-1])
        else:
            row, label = views[place]["question"]["row"], str(rng.choice(["a", "b"]))
            tab.post("answer", row=row, label=label, new="confirmed", act=act)
            votes.append((act, row, label))
        views[place] = tab.get("state")
    first_labels = {row: label for _, row, label in reversed(votes)}
    assert saved(cells) == first_labels and len(first_labels) > 10


def test_a_correction_of_a_label_that_was_not_seen_is_a_disagreement(tab, cells):
    tab.post("answer", row=7, label="cat", new="typed")
    tab.post("correct", row=7, was="cat", label="dog", new="typed")
    said = tab.post("correct", row=7, was="cat", label="eel", new="typed")
    assert "disagreement" in said["warning"] and saved(cells) == {7: "dog"}


@pytest.mark.parametrize(
    ("names", "n_expected", "keys"),
    [
        (["3", "cat", "0", "1"], 4, ["3", "2", "0", "1"]),
        (["-1", "007", "cat"], 3, ["9", "8", "1"]),
        (["12", "9", "cat"], 15, ["", "9", "2"]),
        (list("abcdefghijk"), 11, [*"1234567890", ""]),
    ],
)
def test_no_class_gets_a_digit_that_another_is_likely_to_need(names, n_expected, keys):
    assert with_keys_for(names, {}, n_expected) == dict(zip(names, keys, strict=True))


@pytest.mark.parametrize("has_restarted", [True, False])
def test_a_tab_of_the_old_pool_labels_nothing_in_a_sorted_one(tab, pool, run, cells, has_restarted):
    tab.answer(pool.truth, 2)
    old = tab.state
    pool[::-1].to_csv("pool.csv", index=False)
    run("label pool.csv", "/quit")
    server = Tab() if has_restarted else tab
    said = server.post("answer", 409, pool=old["pool"], row=old["question"]["row"], label="ok")
    assert "pool has changed" in said["error"] and len(saved(cells)) == 2
    card = server.get("state")["question"]
    assert card["id"] == f"ticket {pool.ticket[59 - card['row']]}"


def test_the_page_sees_a_terminal_and_keeps_its_row_from_it(tab, pool, run, cells):
    held = tab.row
    run("label pool.csv", "ok", "ok")
    assert held not in saved(cells) and tab.get("state")["labels"] == 2
    run(f"label pool.csv --correct {held} fraud")
    assert tab.get("state")["question"]["row"] != held


def test_a_new_class_must_be_meant(tab, cells):
    tab.post("answer", 409, row=tab.row, label="fraud")
    tab.post("answer", row=tab.row, label=" fraud ", new="typed")
    assert tab.post("answer", 409, row=tab.row, label="Fraud", new="typed")["known"] == "fraud"
    tab.post("answer", row=tab.row, label="Fraud", new="confirmed")
    for bad in ("?", "#REF!", " ", "a\x1b[2J", "x" * 201):
        tab.post("answer", 400, row=tab.row, label=bad, new="confirmed")
    assert list(saved(cells).values()) == ["fraud", "Fraud"]


@pytest.mark.parametrize("row", [-1, 60, 1.5, True, "3", None, 10**30])
def test_a_row_that_is_none_is_refused(tab, cells, row):
    for name, data in {"answer": {"label": None}, "note": {"text": "x"}}.items():
        assert tab.post(name, 400, row=row, **data)["error"]
    assert saved(cells) == {}


def test_an_answer_that_cannot_be_written_is_not_acknowledged(tab, cells, monkeypatch):
    def fail(*_):
        raise OSError(28, os.strerror(28))

    row = tab.row
    with monkeypatch.context() as patched:
        patched.setattr(Path, "replace", fail)
        said = tab.post("answer", 400, row=row, label="ok", new="typed")
    assert "cannot be written" in said["error"] and tab.get("state")["labels"] == 0
    tab.post("answer", row=row, label="ok", new="typed")
    assert saved(cells) == {row: "ok"}


def test_a_faulty_edit_is_refused_until_it_is_mended_and_never_overwritten(tab, pool, cells):
    tab.answer(pool.truth, 2)
    good = Path(LABELS).read_text()
    Path(LABELS).write_text(faulty := f"{good}77,ok,\n")
    for _ in range(2):
        assert "line 4" in tab.post("answer", 400, row=tab.row, label=None)["error"]
    assert Path(LABELS).read_text() == faulty
    Path(LABELS).write_text(good)
    tab.answer(pool.truth, 1)
    assert len(saved(cells)) == 3


def test_a_spent_budget_says_so_and_can_be_raised(pool):
    tab = Tab(budget=2)
    tab.answer(pool.truth, 2)
    assert (tab.state["question"], tab.state["end"]) == (None, "budget")
    assert tab.post("budget", budget=3)["question"]


def test_a_suggestion_depends_on_the_labels_alone(tab, pool):
    right = []
    for _ in range(30):
        tab.answer(pool.truth, 1)
        advice = tab.get(f"rows/{tab.row}/advice")
        right += [each["label"] == pool.truth[tab.row] for each in advice["suggestions"][:1]]
    assert np.mean(right[-15:]) > 0.85
    assert Tab().get(f"rows/{tab.row}/advice") == advice
    assert [fitted_count(n) for n in (7, 21, 22, 23)] == [7, 20, 22, 22]
