"""Free text through `label` and `predict`, with no pretrained model."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from alcs_cdtm.workflows import label_pool

pytestmark = pytest.mark.usefixtures("own_folder")

ODD = ["", "😀👍🏽 ❤️", "שלום עולם \u202eمرحبا بالعالم", "=1+1 \x1b[2J", "word " * 200_000, "..."]


def test_from_a_pool_to_a_model_that_classifies_lines_of_text(ticket_pool, run, share_right, cells):
    said = run("label pool.csv --classes 3 --oracle topic --budget 12").stderr
    assert "read as free text: body, by TF-IDF (the first 10,000 characters)" in said
    run("predict new.csv --train pool.csv --labels pool.labels.csv --save m.model")
    assert share_right() > 0.9
    Path("lines.txt").write_text("my card, sadly, is lost\nthe app; a crash again\nrefund please\n")
    run("predict lines.txt --model m.model")
    assert cells("lines.predictions.csv").prediction.tolist() == ["card", "app", "refund"]
    before = cells("new.predictions.csv")
    cells("new.csv").rename(columns={"body": "message"}).to_csv("new.csv", index=False)
    run("predict new.csv --model m.model --text message")
    assert cells("new.predictions.csv").equals(before)


def test_odd_cells_are_labelled_shown_safely_and_predicted(ticket_pool, run, cells):
    odd = pd.DataFrame({"body": ODD * 2, "topic": "app"})
    pd.concat([odd, ticket_pool[:8]]).to_csv("pool.csv", index=False)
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


def test_a_pool_from_before_text_was_read_keeps_its_columns(ticket_pool, run):
    ticket_pool.assign(amount=np.linspace(0, 1, 90)).to_csv("pool.csv", index=False)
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


def test_positive_asks_for_its_class_first_and_is_remembered(ticket_pool, run, cells):
    run("label pool.csv --positive app --oracle topic --budget 8")
    run("label pool.csv --rename app software")
    said = run("label pool.csv --oracle topic --budget 16").stderr
    assert cells("pool.labels.csv").label.tolist().count("software") == 9
    assert "Found 9 'software' among 16 labelled rows" in said
    assert "Did you mean 'card'" in run("label pool.csv --oracle topic --positive crad").stderr
    answers = label_pool(ticket_pool.body, 3, ticket_pool.topic.get, budget=16, positive="app")
    assert list(answers) == list(map(int, cells("pool.labels.csv").row))


def test_the_commands_never_guess_where_the_embedding_starts(ticket_pool, run, monkeypatch):
    monkeypatch.delattr("alcs_cdtm.learners.feature_blocks._detected_width")
    run("label pool.csv --classes 3 --oracle topic --budget 25")
    run("label pool.csv --oracle topic --audit 10")
    said = run("predict pool.csv --labels pool.labels.csv").stdout
    assert "audit of 10 rows" in said and "cross-validation" in said
