"""Rows as they are shown, the review, the progress and the results."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from alcs_cdtm.web.cards import picture_to_show
from tests.web.tab import Tab


def rows_of(listing):
    return [line["row"] for line in listing["rows"]]


def test_a_cell_is_shown_against_its_column_and_no_answer_is(tab, pool):
    card = tab.get("rows/7")
    fields = {field["name"]: field for field in card["fields"]}
    assert list(fields) == ["amount", "age", "region"]
    below = (pool.amount < pool.amount[7]).mean()
    assert fields["amount"]["spread"]["below"] == pytest.approx(below, abs=1e-4)
    assert fields["region"]["share"] == (pool.region == pool.region[7]).mean()
    assert tab.get("search", words="fraud")["count"] == 0
    assert "fraud" not in json.dumps(tab.get("search"))


def test_a_long_text_is_cut_until_it_is_asked_for_and_found_anywhere(pool):
    texts = [f"the customer wrote about order {n} and was not pleased" for n in range(60)]
    texts[4] = "many words " * 2000 + "needle at the end"
    pool.assign(message=texts).to_csv("pool.csv", index=False)
    tab = Tab()
    [cut], [whole] = tab.get("rows/4")["texts"], tab.get("rows/4", whole=1)["texts"]
    assert cut["more"] == len(texts[4]) - len(cut["text"]) > 0 and whole["text"] == texts[4]
    [found] = tab.get("search", words='"NEEDLE at" words')["rows"]
    assert found["row"] == 4 and len(found["cells"][0]["text"]) < 210
    assert tab.get("search", words="needle")["rows"][0]["cells"][0]["text"].endswith("the end")


def test_a_row_that_a_search_found_can_be_labelled(tab, pool, cells):
    row = int(np.flatnonzero(pool.truth == "007")[0])
    assert rows_of(tab.get("search", words=str(pool.ticket[row]))) == [row]
    assert rows_of(tab.get("search", words="row 59")) == [59]
    assert tab.get("search", words="north")["count"] == (pool.region == "north").sum()
    assert tab.get("search", start=999)["start"] == 50
    tab.post("answer", row=row, label="007", new="typed")
    assert cells("pool.labels.csv")[["row", "label"]].to_numpy().tolist() == [[str(row), "007"]]


def test_the_history_is_searched_filtered_and_corrected(tab, pool):
    tab.answer(pool.truth, 10)
    rows = list(tab.session.known)
    tab.post("note", row=rows[2], text="Ask the  bank")
    assert rows_of(tab.get("history")) == rows[::-1]
    frauds = [row for row in rows[::-1] if pool.truth[row] == "fraud"]
    assert rows_of(tab.get("history", label="fraud")) == frauds != []
    assert rows_of(tab.get("history", words=f"bank {pool.region[rows[2]]}")) == [rows[2]]
    assert (
        "in the meantime" in tab.post("correct", 409, row=frauds[0], was="ok", label=None)["error"]
    )
    tab.post("correct", row=frauds[0], was="fraud", label=None)
    assert rows_of(tab.get("history", only="skipped")) == frauds[:1]


def test_a_class_keeps_its_place_when_renamed_and_merges_only_on_purpose(tab, pool):
    tab.answer(pool.truth, 10)
    first, second, third = tab.state["classes"]
    tab.post("rename", old=first["name"], new="zebra")
    assert tab.state["classes"] == [first | {"name": "zebra"}, second, third]
    tab.post("rename", 409, old=third["name"], new="zebra")
    tab.post("rename", old=third["name"], new="zebra", merges=True)
    merged = first | {"name": "zebra", "count": first["count"] + third["count"]}
    assert tab.state["classes"] == [merged, second]


def test_a_wrong_label_is_the_most_doubted(tab, pool):
    tab.answer(pool.truth, 30)
    wrong = next(row for row, label in tab.session.known.items() if label == "fraud")
    tab.post("correct", row=wrong, was="fraud", label="007")
    first = tab.get("doubts")["rows"][0]
    assert (first["row"], first["doubt"]["prediction"]) == (wrong, "fraud")


def test_progress_maps_the_labels_and_agrees_with_the_terminal(tab, pool):
    assert tab.get("progress")["map"]["marks"] == [] == tab.get("stopping", chart=1)["checks"]
    tab.answer(pool.truth, 30)
    progress, labels = tab.get("progress"), list(tab.session.known.values())
    found = {each["label"]: each["at"] for each in progress["found"]}
    assert found == {label: labels.index(label) + 1 for label in labels}
    marks = progress["map"]["marks"]
    assert [progress["map"]["pool"][mark["row"]] for mark in marks] == [m["at"] for m in marks]
    checks = tab.get("stopping", chart=1)["checks"]
    assert [check["n_labels"] for check in checks] == [20, 30] and len(marks) == 30
    assert f"{checks[-1]['share']:.1%}" in tab.session.closing_notes()[0]


def test_a_sought_class_comes_first_and_its_finds_are_counted(pool):
    tab = Tab(positive="fraud")
    tab.answer(pool.truth, 12)
    labels = list(tab.session.known.values())
    assert tab.state["classes"][0]["name"] == "fraud" != labels[0]
    assert tab.get("stopping", chart=1)["finds"] == [
        n + 1 for n in range(12) if labels[n] == "fraud"
    ]
    assert tab.get(f"rows/{tab.row}/advice")["reason"] == {"kind": "sought", "classes": ["fraud"]}


def test_texts_get_suggestions_and_a_map(pool):
    words = {"ok": "thanks for the parcel", "fraud": "somebody stole my card", "007": "a dry drink"}
    texts = [f"{words[label]} on day {n} of week {n % 7}" for n, label in enumerate(pool.truth)]
    pool[["truth"]].assign(message=texts).to_csv("pool.csv", index=False)
    tab = Tab(text=["message"])
    tab.answer(pool.truth, 12)
    first = [tab.get(f"rows/{row}/advice")["suggestions"][0]["label"] for row in range(20)]
    assert first == list(pool.truth[:20]) and len(tab.get("progress")["map"]["marks"]) == 12


def test_an_audit_hides_the_suggestion_and_the_downloads_are_those_of_predict(tab, pool, run):
    tab.get("model", 400)
    tab.answer(pool.truth, 15)
    tab.post("audit", 400, size=12, positive="nobody")
    audited = tab.post("audit", size=12)["question"]["row"]
    tab.post("audit", size=None)
    assert tab.get(f"rows/{audited}/advice")["suggestions"] == []
    assert tab.get(f"rows/{tab.row}/advice")["suggestions"]
    tab.post("audit", size=12)
    tab.answer(pool.truth, 12)
    assert tab.state["end"] == "audit"

    goal = {"objective": "recall=0.9", "positive": "fraud"}
    model = tab.get("model", **goal, compare=["accuracy", "recall=0.9"])
    options = "--objective recall=0.9 --positive fraud --metrics m.csv"
    run(f"predict pool.csv --labels pool.labels.csv {options}")
    metrics = pd.read_csv("m.csv").query("source == 'audit' and metric == 'recall'")
    [audit] = (each for each in model["evaluations"] if each["source"] == "audit")
    shown = [each["recall"] for each in audit["classes"]]
    np.testing.assert_allclose(shown, metrics[["value", "low", "high"]], atol=1e-6)
    assert model["others"]["recall=0.9"] == model["chosen"] and model["chosen"]["recall"] >= 0.9
    for kind in ("predictions", "labels"):
        sent = tab.open(f"download/{kind}", query_string=goal).data
        assert sent == Path(f"pool.{kind}.csv").read_bytes()
    Path("sent.model").write_bytes(tab.open("download/model", query_string=goal).data)
    run("predict pool.csv --model sent.model --out again.csv")
    assert pd.read_csv("again.csv").prediction.equals(
        pd.read_csv("pool.predictions.csv").prediction
    )
    assert "at most 1" in tab.get("model", 400, objective="recall=90")["error"]


@pytest.mark.parametrize(
    ("name", "mode", "size", "shown"),
    [
        ("small.jpg", "RGB", (60, 30), (60, 30)),
        ("large.jpg", "RGB", (600, 300), (50, 100)),
        ("deep.tiff", "I;16", (60, 30), (60, 30)),
        ("clear.png", "RGBA", (60, 30), (60, 30)),
    ],
)
def test_a_picture_is_sent_in_a_form_that_browsers_show(tmp_path, name, mode, size, shown):
    image = pytest.importorskip("PIL.Image")
    exif = image.Exif()
    exif[274] = 6 if name == "large.jpg" else 1  # 6 lies on its side
    image.new(mode, size).save(tmp_path / name, exif=exif)
    content, kind = picture_to_show(tmp_path / name, 100)
    sent = image.open(io.BytesIO(content))
    assert (sent.size, sent.mode, kind) == (shown, "RGB", image.MIME[sent.format])
    assert sent.format in ("JPEG", "PNG")
