"""Free text through `label`, `predict`, `run` and Python, with no model."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from alcs_cdtm.data import read_dataset
from alcs_cdtm.experiments import run as run_study
from alcs_cdtm.features.preparation import Preparation
from alcs_cdtm.features.schema import Schema
from alcs_cdtm.io.reader import read_table
from alcs_cdtm.io.table import Table
from alcs_cdtm.prediction import Model
from alcs_cdtm.workflows import label_pool
from tests.small_models import TOPICS, WORDS, tickets

BODIES = tickets(60).body.tolist()
ODD = ["", "😀👍🏽 ❤️", "שלום עולם \u202eمرحبا بالعالم", "=1+1 \x1b[2J", "word " * 200_000, "..."]


def in_script(first, texts, separator=""):
    """Write each word as two characters of the script that begins at `first`."""
    spelt = {word: chr(first + n) + chr(first + n * 7 % 31) for n, word in enumerate(WORDS)}
    return [separator.join(spelt[word] for word in text.split()) for text in texts]


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (BODIES, "text"),
        (BODIES[:30] * 10, "text"),
        (BODIES[:3], "text"),
        ([*BODIES, "12", "A1", "B2", "C3", ""], "text"),
        ([" ".join(body.split()[:3]) for body in BODIES], "text"),
        (in_script(0x4E00, BODIES), "text"),
        (in_script(0x0E01, BODIES), "text"),
        (BODIES[:5] * 12, "category"),
        ([f"QX-{n % 25}" for n in range(100)], "category"),
        ([f"Region North {chr(65 + n % 25)}" for n in range(100)], "category"),
        ([" ".join(body.title().split()[:3]) for body in BODIES], None),
        ([f"user{n}@example.org" for n in range(60)], None),
    ],
)
def test_which_columns_are_free_text(cells, kind):
    frame = pd.DataFrame({"it": cells, "x": np.linspace(0, 1, len(cells))})
    assert Schema.learn(Table.from_frame(frame, "t")).kind_of("it") == kind


def test_from_a_pool_to_a_model_that_classifies_lines_of_text(frame, run, right, cells):
    said = run("label pool.csv --classes 3 --oracle topic --budget 12").stderr
    assert "read as free text: body, by TF-IDF (the first 10,000 characters)" in said
    run("predict new.csv --train pool.csv --labels pool.labels.csv --save m.model")
    assert right() > 0.9
    Path("lines.txt").write_text("my card, sadly, is lost\nthe app; a crash again\nrefund please\n")
    run("predict lines.txt --model m.model")
    assert cells("lines.predictions.csv").prediction.tolist() == ["card", "app", "refund"]
    before = cells("new.predictions.csv")
    cells("new.csv").rename(columns={"body": "message"}).to_csv("new.csv", index=False)
    run("predict new.csv --model m.model --text message")
    assert cells("new.predictions.csv").equals(before)


@pytest.mark.parametrize(("first", "separator"), [(0x4E00, ""), (0x0E01, ""), (0x0621, " ")])
def test_any_script_is_learned(first, separator):
    train, test = tickets(), tickets(40, seed=1)
    model = Model.train(in_script(first, train.body, separator), train.topic)
    predicted = model.predict(in_script(first, test.body, separator)).prediction
    assert (predicted == test.topic).mean() > 0.9


def test_odd_cells_are_labelled_shown_safely_and_predicted(frame, run, cells):
    odd = pd.DataFrame({"body": ODD * 2, "topic": "app"})
    pd.concat([odd, frame[:8]]).to_csv("pool.csv", index=False)
    said = run("label pool.csv --classes 2 --text body --ignore topic", *"ab" * 10).stderr
    assert sorted(map(int, cells("pool.labels.csv").row)) == list(range(20))
    assert "😀👍🏽" in said and "\x1b[2J" not in said and "\u202e" not in said
    shown = [line for line in said.splitlines() if "word word" in line]
    assert len(shown) > 100 and max(map(len, shown)) < 80 and "995,999 more characters" in said
    run("predict pool.csv --labels pool.labels.csv")
    chances = cells("pool.predictions.csv").p_a.astype(float)
    assert chances.between(0, 1).all() and chances[:6].tolist() == chances[6:12].tolist()
    run("label pool.csv --out other.csv --classes 2 --text body --batch b.xlsx --batch-size 20")
    sheet = pd.read_excel("b.xlsx", engine="openpyxl")
    assert sheet.body.str.endswith(" [cut]").sum() == 2
    sheet.assign(label="a", body=sheet.body.str.lstrip("=")).to_excel("b.xlsx", index=False)
    assert "Read 20 answers" in run("label pool.csv --out other.csv --batch b.xlsx").stderr


@pytest.mark.parametrize("bodies", [[""] * 12, ["the same"] * 12, ["", "one"] * 6])
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_text_column_that_says_nothing_does_no_harm(bodies):
    frame = pd.DataFrame({"body": bodies, "x": np.arange(12) / 7, "y": [0] * 6 + [1] * 6})
    predicted = Model.train(frame, "y", text=["body"]).predict(frame).prediction
    assert predicted[[0, 11]].tolist() == [0, 1]


def mixed(n_rows, seed):
    """The class depends on one number and on one of two texts."""
    rng, frame = np.random.default_rng(seed), tickets(n_rows, seed)
    frame = frame.assign(aside=tickets(n_rows, seed + 9).body, amount=rng.normal(size=n_rows))
    frame["topic"] = np.where(frame.amount > 1, "large", frame.topic)
    return frame.assign(shop=rng.choice(["a", "b"], n_rows))


def test_texts_numbers_and_categories_work_together():
    pool, test = mixed(300, 0), mixed(200, 1)
    features = pool.drop(columns="topic")
    answers = label_pool(features, 4, pool.topic.get, budget=50)
    predicted = Model.train(features, answers).predict(test).prediction
    assert (predicted == test.topic).groupby(test.topic).mean().min() > 0.7


def test_each_text_weighs_as_much_as_all_ordinary_columns():
    table = Table.from_frame(mixed(200, 0).drop(columns="topic"), "t")
    schema = Schema.learn(table)
    variances = Preparation(schema).fit_transform(schema.read(table)).var(axis=0)
    assert len(variances) > 100
    assert variances[3:].sum() == pytest.approx(2 * variances[:3].sum(), rel=0.02)


def test_only_training_rows_teach_the_terms(frame):
    frame.loc[80:, "body"] = ["zebra zebra", "quokka"] * 5
    frame.to_csv("pool.csv", index=False)
    data = read_dataset("pool.csv", name="t", prepare=True)
    unseen = Preparation(data.schema).fit(data.X[:80]).transform(data.X[80:82])
    seen = Preparation(data.schema).fit(data.X).transform(data.X[80:82])
    assert np.array_equal(*unseen) and not np.allclose(*seen)


def test_a_study_reads_text_in_its_training_and_its_test_file(frame):
    dataset = {"name": "t", "path": "pool.csv", "test": "new.csv", "label": "topic", "text": "body"}
    protocol = {"name": "active_learning", "budgets": [12]}
    study = run_study(
        {"protocol": protocol, "datasets": [dataset], "methods": ["DoubtCover"]}, jobs=1
    )
    assert study.scores.query("metric == 'balanced_accuracy'").value.min() > 90


def test_a_pool_from_before_text_was_read_keeps_its_columns(frame, run):
    frame.assign(amount=np.linspace(0, 1, 90)).to_csv("pool.csv", index=False)
    run("label pool.csv --classes 3 --oracle topic --budget 9")
    journal = Path("pool.labels.csv.journal")
    records = list(map(json.loads, journal.read_text().splitlines()))
    for settings in (record["settings"] for record in records if "settings" in record):
        del settings["preparation"]["texts"], settings["encoders"]
    journal.write_text("".join(json.dumps(record) + "\n" for record in records))
    resume = "label pool.csv --oracle topic"
    for command in (
        resume,
        f"{resume} --method Margin",
        "predict pool.csv --labels pool.labels.csv",
    ):
        assert "90 rows; scaled 1 number column (amount)" in run(command).stderr
    assert "read as free text: body" in run(f"{resume} --text body").stderr


def test_positive_asks_for_its_class_first_and_is_remembered(frame, run, cells):
    run("label pool.csv --positive app --oracle topic --budget 8")
    run("label pool.csv --rename app software")
    said = run("label pool.csv --oracle topic --budget 16").stderr
    assert cells("pool.labels.csv").label.tolist().count("software") == 9
    assert "Found 9 of 'software' in 16 labels" in said
    assert "Did you mean 'card'" in run("label pool.csv --oracle topic --positive crad").stderr
    answers = label_pool(frame.body, 3, frame.topic.get, budget=16, positive="app")
    assert list(answers) == list(map(int, cells("pool.labels.csv").row))


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        (
            "a.csv",
            "text\none; two\nthree\nfour | five\nsix\n",
            {"text": ["one; two", "three", "four | five", "six"]},
        ),
        (
            "a.txt",
            f"text\n{TOPICS['app']}\n\nwell, {TOPICS['card']}\n",
            {"text": [TOPICS["app"], f"well, {TOPICS['card']}"]},
        ),
        ("a.txt", f"body,n\n{TOPICS['app']},1\n", {"body": [TOPICS["app"]], "n": ["1"]}),
    ],
)
def test_files_of_sentences(saved, name, content, expected):
    table = read_table(saved(content, name))
    assert {column: table[column].tolist() for column in table} == expected
