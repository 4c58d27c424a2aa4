"""Labelling, auditing and training again after the pool or the model has changed."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from alcs_cdtm.labeling.audit import audit_weights, n_covered
from alcs_cdtm.labeling.audit_plan import AuditPlan, rows_to_ask
from alcs_cdtm.labeling.store.journal import load_journal
from alcs_cdtm.prediction import Model
from alcs_cdtm.workflows import PoolLabeling
from tests.made_up_references import references
from tests.prediction.test_later_tables import month

pytestmark = pytest.mark.filterwarnings("ignore::alcs_cdtm.notes.NoteWarning")
LABEL, LABELS = "label pool.csv --classes 2 --oracle truth", "pool.labels.csv"


@pytest.fixture(params=["with ids", "without ids"])
def rows(request, own_folder):
    frame = month(300, share=0.3).drop(columns="day")
    if request.param == "with ids":
        frame.insert(0, "id", [f"T{number}" for number in range(300)])
    return frame


def keep(frame, *names):
    for name in names:
        frame.to_csv(name, index=False)


def test_more_asks_further_questions_whatever_was_asked(pool, run, cells):
    for options, n_answers in (
        ("--budget 7", 7),
        ("--audit 5", 12),
        ("--more 4", 16),
        ("--more 4", 20),
    ):
        run(f"label pool.csv --classes 3 --oracle truth {options}")
        assert len(cells(LABELS)) == n_answers
    assert "Give one" in run("label pool.csv --more 2 --budget 9", status=2).stderr


@pytest.mark.parametrize("first_of_february", [150, 100], ids=["replaced", "rolling"])
def test_labels_outlast_their_rows_and_train_again_with_the_old_pool(
    rows, run, cells, first_of_february
):
    keep(rows[:150], "pool.csv", "january.csv")
    run(f"{LABEL} --budget 30 --labeller Kim")
    keep(rows[first_of_february:][:150], "pool.csv")
    run(f"{LABEL} --more 20 --accept-changes")
    labels = cells(LABELS)
    present = labels[labels.row != ""]
    assert len(labels) == 50 and set(labels.labeller[labels.gone != ""]) == {"Kim"}
    assert present.label.tolist() == cells("pool.csv").truth[present.row.astype(int)].tolist()

    saved = Path(LABELS).read_bytes()
    alone = f"predict pool.csv --train pool.csv --labels {LABELS}"
    assert f"on {len(present)} labels" in run(alone).stdout
    for old in ("--train january.csv", f"--train january.csv --labels {LABELS}"):
        assert "on 50 labels" in run(f"{alone} {old} --doubts d.csv").stdout
        for file, doubts in cells("d.csv").groupby("file"):
            assert doubts.label.tolist() == cells(file).truth[doubts.row.astype(int)].tolist()
    assert Path(LABELS).read_bytes() == saved


def test_a_departed_label_is_edited_renamed_and_taken_back(rows, run, cells):
    keep(rows[:150], "pool.csv")
    run(f"{LABEL} --budget 10")
    before = cells(LABELS)
    keep(rows[150:], "pool.csv")
    run(f"{LABEL} --more 3 --accept-changes")
    edited = cells(LABELS)
    edited.loc[0, "label"] = "odd"
    edited.drop(index=1).to_csv(LABELS, index=False)
    run("label pool.csv --rename ok fine")
    keep(rows, "pool.csv")
    run("label pool.csv", "/quit")
    wanted = dict(zip(before.row, before.label.replace("ok", "fine"), strict=True)) | {
        before.row[0]: "odd"
    }
    del wanted[before.row[1]]
    after = cells(LABELS)
    assert len(after) == 12 and "gone" not in after
    assert wanted.items() <= dict(zip(after.row, after.label, strict=True)).items()


def test_a_second_audit_draws_from_the_rows_that_have_joined(rows, run):
    keep(rows[:200], "pool.csv")
    run(f"{LABEL} --budget 40")
    run(f"{LABEL} --audit 40")
    keep(rows.sample(frac=1, random_state=0), "pool.csv")
    assert "has grown since the audit" in run(f"predict pool.csv --labels {LABELS}").stdout
    assert (
        "Drew 25 rows from those that have joined"
        in run("label pool.csv --audit 40", "/quit").stderr
    )
    assert "Drew" not in run(f"{LABEL} --audit 40").stderr
    _, second = load_journal(Path(LABELS)).audits
    assert rows.sample(frac=1, random_state=0).index[second["rows"]].min() >= 200
    said = run(f"predict pool.csv --labels {LABELS}").stdout
    assert "By an audit of 65 rows" in said and "has grown" not in said


def plan(earlier, size, n_rows, predicted, n_labels, joined=(), seed=0):
    candidates = np.setdiff1d(
        np.arange(n_rows), [row for audit in earlier for row in audit["rows"]]
    )
    prediction = predicted, 0.05 + 0.85 * np.eye(3)[predicted]
    return [
        *earlier,
        *AuditPlan(earlier, size, candidates, joined, n_labels, lambda: prediction, seed).draw(),
    ]


def test_a_changed_model_gets_rows_of_the_class_that_it_now_predicts():
    before = (np.arange(3000) < 600).astype(int)
    after = np.where(np.arange(3000) >= 2900, 2, before)
    first = plan([], 100, 3000, before, n_labels=50)
    assert (
        plan(first, 100, 3000, after, n_labels=52) == plan(first, 100, 3000, before, 200) == first
    )
    both = plan(first, 100, 3000, after, n_labels=200)
    assert set(after[both[1]["rows"]]) == {2} and rows_to_ask(both, 100) == 100 + len(
        both[1]["rows"]
    )
    assert plan(both, 100, 3000, after, n_labels=200) == both


def test_the_weights_of_extended_audits_estimate_a_total_without_bias():
    predicted = np.resize([0, 0, 0, 1], 3000)
    is_member = np.arange(3000) % 10 < np.where(np.arange(3000) < 2000, 1, 6)
    totals = []
    for seed in range(60):
        audits = plan([], 100, 2000, predicted, 50, seed=3 * seed)
        audits = plan(audits, 200, 3000, predicted, 50, range(2000, 3000), 3 * seed)
        weights = audit_weights(audits, range(3000))
        totals.append(sum(is_member[row] * (1 + weight) for row, weight in weights.items()))
    assert len(audits) == 3 and n_covered(audits) == pytest.approx(3000, rel=0.02)
    assert np.mean(totals) == pytest.approx(is_member.sum(), rel=0.04)


def test_python_asks_in_batches_audits_and_agrees_with_the_commands(own_folder, run):
    frame = month(300, share=0.3).drop(columns="day")
    keep(frame, "pool.csv")
    run(f"{LABEL} --budget 30")
    run(f"{LABEL} --audit 40")
    run(f"predict pool.csv --labels {LABELS} --metrics m.csv")

    pool = frame.drop(columns="truth").set_axis(frame.index + 1000)
    truth = frame.truth.set_axis(pool.index)
    loop = PoolLabeling(pool, 2, budget=35)
    for _ in range(30):
        loop.tell(truth[loop.ask()])
    loop.tell_many(truth[loop.audit(40)])
    assert loop.audit(40) == [] and "labels" in loop.advice()
    ours = Model.train(pool, loop.answers).metrics().query("source == 'audit'")
    theirs = pd.read_csv("m.csv").query("source == 'audit'")
    assert np.allclose(ours.value, theirs.value, atol=1e-6)

    batch = loop.ask(10)
    assert len(batch) == 5 and not set(batch) & set(loop.answers)
    loop.tell_many(truth[batch])
    assert loop.ask() is None
    loop.undo()
    assert len(loop.ask(10)) == 1


def test_python_screens_to_a_recall_and_passes_over_duplicates():
    papers = references(300, 12)
    papers = pd.concat([papers, papers[:20]], ignore_index=True)
    truth = papers.pop(papers.columns[-1])
    positive = truth.value_counts().idxmin()
    loop = PoolLabeling(papers, 2, positive=positive, recall=0.9, join_duplicates=True)
    while (row := loop.ask()) is not None:
        loop.tell(truth[row])
    assert loop.duplicates == {300 + row: row for row in range(20)}
    assert max(loop.answers) < 300 and len(loop.answers) < 280 and "stop" in loop.advice()
    assert list(loop.answers.values()).count(positive) >= 11
