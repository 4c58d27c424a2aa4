"""Declared classes, from the commands and from Python."""

import os
from pathlib import Path

import pandas as pd
import pytest
from openpyxl import load_workbook

from alcs_cdtm import InputError, experiments
from alcs_cdtm.labeling.store.journal import load_journal
from alcs_cdtm.prediction import Model
from alcs_cdtm.workflows import PoolLabeling, label_pool
from tests.small_models import TOPICS, sentence_model

NAMES = "--classes card,refund,app"
TABLE = "label pool.csv --ignore truth --classes ok,fraud,007"
GERMAN = [
    "Meine Karte wurde gestern gestohlen und ich brauche dringend eine neue",
    "Wann bekomme ich das Geld für die zurückgeschickte Bestellung erstattet",
    "Ich kann mich seit der Aktualisierung nicht mehr anmelden",
    "Warum wurde meine Überweisung ohne Begründung abgelehnt",
    "Bitte ändern Sie meine Anschrift, weil ich umgezogen bin",
    "Der Automat hat weniger ausgezahlt als angefordert",
]
TITLES = ["Wireless keyboard", "Steel kitchen knife set", "Running shoes", "Leather wallet"]


@pytest.fixture
def class_file(ticket_pool):
    Path("classes.csv").write_text("".join(f"{n},{words}\n" for n, words in TOPICS.items()))


def declared(path="pool.labels.csv"):
    return load_journal(Path(path)).settings.declared


def test_names_alone_predict_and_say_that_nothing_is_measured(class_file, run, share_right, cells):
    said = run("predict new.csv --class-file classes.csv --ignore topic --save m")
    assert share_right() > 0.9
    assert "unmeasured until an audit" in said.stderr and 'pip install ".[text]"' in said.stderr
    first = cells("new.predictions.csv")
    assert "unmeasured until an audit" in run("predict new.csv --model m").stderr
    assert cells("new.predictions.csv").p_app.equals(first.p_app)


def test_a_sentence_model_gets_no_advice_to_install_one(class_file, run, share_right):
    model = sentence_model("model")
    said = run(f"predict new.csv --class-file classes.csv --ignore topic --encoder {model}")
    assert share_right() > 0.7 and "pip install" not in said.stderr


def test_the_label_file_keeps_the_names_for_predict_and_the_audit(class_file, run, share_right):
    said = run("label pool.csv --class-file classes.csv --oracle topic --budget 1")
    assert "Declared classes with no label yet:" in said.stderr
    assert "plain random sample" not in run("label pool.csv --oracle topic --audit 30").stderr
    said = run("predict new.csv --train pool.csv --labels pool.labels.csv")
    assert share_right() > 0.9 and "By an audit of 30 rows" in said.stdout


def test_shuffled_descriptions_lose_their_weight(ticket_pool, run, share_right):
    words = list(TOPICS.values())
    Path("c.txt").write_text(f"a: {words[1]}\nb: {words[2]}\nc: {words[0]}\n")
    for name in ("pool.csv", "new.csv"):
        frame = pd.read_csv(name)
        frame.assign(topic=frame.topic.map(dict(zip(TOPICS, "abc", strict=True)))).to_csv(
            name, index=False
        )
    said = run("predict new.csv --train pool.csv --label topic --class-file c.txt")
    assert share_right() > 0.9 and "goes by the labels alone" in said.stderr


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--classes 3", "takes the names"),
        ("--classes refund", "names 1 class"),
        ("--classes 0,1", "codes with no meaning"),
        (f"{NAMES} --learner Logistic", "Only the default learner"),
        (f"{NAMES} --class-file classes.csv", "Give one"),
        ("--class-file classes.csv --out classes.csv", "classes.csv"),
    ],
)
def test_predict_refuses_names_that_cannot_stand_alone(class_file, run, options, said):
    assert said in run(f"predict new.csv --ignore topic {options}", status=2).stderr


def test_names_cannot_stand_alone_on_a_table(pool, run):
    said = run("predict pool.csv --ignore truth --classes ok,fraud", status=2)
    assert "no column of pool.csv is read as such" in said.stderr
    said = run("predict pool.csv --label truth --classes OK,fraud,007,theft")
    assert "No row is labelled 'theft'" in said.stderr and "'OK'" not in said.stderr


def test_the_terminal_gives_keys_and_queries_a_mistyped_class(pool, run, cells):
    said = run(TABLE, "2", "fruad", "y", "theft", "n", "ok", "theft", "y")
    assert "Keys: 1 ok, 2 fraud" in said.stderr
    assert cells("pool.labels.csv").label.tolist() == ["fraud", "fraud", "ok", "theft"]
    assert "Declared classes with no label yet: '007'." in said.stderr


def test_a_first_workbook_offers_the_declared_classes(pool, run):
    run(f"{TABLE} --batch b.xlsx")
    assert [row[0] for row in load_workbook("b.xlsx")["choices"].values] == ["007", "fraud", "ok"]


def test_a_sheet_with_a_mistyped_class_is_refused_whole(pool, run, cells):
    run(f"{TABLE} --batch b.csv --batch-size 2")
    cells("b.csv").assign(label=["OK", "fruad"]).to_csv("b.csv", index=False)
    assert "Did you mean 'fraud'?" in run("label pool.csv --batch b.csv", status=2).stderr
    cells("b.csv").assign(label=["OK", "fraud"]).to_csv("b.csv", index=False)
    run("label pool.csv --batch b.csv")
    assert cells("pool.labels.csv").label.tolist() == ["ok", "fraud"]


def test_the_same_command_again_undoes_no_renaming(pool, run):
    run(f"{TABLE} --rename fraud theft")
    run(TABLE)
    assert list(declared()) == ["ok", "theft", "007"]
    run(f"{TABLE},error")
    assert list(declared()) == ["ok", "theft", "007", "error"]
    run("label pool.csv --rename error ok --classes 6")
    assert list(declared()) == ["ok", "theft", "007"]


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_python_labels_and_trains_with_names(ticket_pool):
    new = pd.read_csv("new.csv")
    assert (
        Model.train(list(new.body), classes=TOPICS).predict(list(new.body)).prediction == new.topic
    ).mean() > 0.9
    answers = label_pool(
        ticket_pool[["body"]], oracle=ticket_pool.topic.get, budget=3, classes=TOPICS
    )
    assert set(answers.values()) == set(TOPICS)
    loop = PoolLabeling(ticket_pool[["body"]], classes=list(TOPICS))
    loop.tell("card")
    assert loop.classes_not_found == ["refund", "app"]
    with pytest.warns(UserWarning, match="'refnud' is not a declared class. Did you mean 'refund'"):
        loop.tell("refnud")
    with pytest.raises(InputError, match="list of names"):
        Model.train(list(new.body), classes="card,refund")


def test_the_runner_switches_names_on_and_scores_them_with_no_label(ticket_pool):
    own = {"path": "pool.csv", "label": "topic", "text": "body"}
    kinds = {"plain": False, "named": TOPICS, "shuffled": "shuffled", "codes": "codes"}
    result = experiments.run(
        {
            "protocol": {"name": "active_learning", "budgets": [0, 30], "test_size": 0.4},
            "datasets": [{"name": name, "class_names": how, **own} for name, how in kinds.items()],
            "methods": ["DoubtCover"],
            "metrics": ["balanced_accuracy"],
        }
    )
    scores = result.scores.query("metric == 'balanced_accuracy'").pivot_table(
        "value", "dataset", "learner"
    )
    no_label, thirty = (scores[f"BalancedBlend (budget: {n})"] for n in (0, 30))
    assert no_label["plain"] == pytest.approx(100 / 3)
    assert no_label["shuffled"] < 34 < 85 < no_label["named"]
    assert thirty.min() > 85


@pytest.mark.skipif(
    not os.environ.get("ALCS_CDTM_FETCH_MODELS"), reason="it fetches the text model"
)
def test_the_default_model_reads_meaning_and_says_when_texts_are_not_english(
    own_folder, run, cells
):
    encoder = "--encoder Xenova/all-MiniLM-L6-v2 --text text --classes refund,login,theft"
    english = ["I want my money back", "I forgot my password", "Somebody stole my wallet"]
    for texts, is_foreign in ((GERMAN, True), (TITLES * 5, False), (english, False)):
        pd.DataFrame({"text": texts}).to_csv("t.csv", index=False)
        assert ("do not look like English" in run(f"predict t.csv {encoder}").stderr) == is_foreign
    assert cells("t.predictions.csv").prediction.tolist() == ["refund", "login", "theft"]
