"""Lists, structs, bytes and pictures in JSON, Parquet and DataFrames."""

from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from alcs_cdtm import InputError
from alcs_cdtm.features.schema import FeatureOptions, Schema
from alcs_cdtm.io.labels import read_labels
from alcs_cdtm.io.reader import read_table
from alcs_cdtm.io.table import Table
from alcs_cdtm.prediction import Model
from tests.small_models import picture_model, pictures, tickets

pytestmark = pytest.mark.usefixtures("own_folder")


@pytest.fixture(params=["JSON", "Parquet", "DataFrame"])
def table_of(request):
    def table(**columns):
        frame = pd.DataFrame(columns)
        if request.param == "DataFrame":
            return Table.from_frame(frame, "t")
        if request.param == "JSON":
            frame.to_json("t", orient="records", lines=True)
        else:
            frame.to_parquet("t")
        return read_table("t")

    return table


def test_a_list_of_one_is_that_label_and_others_are_none(table_of):
    labels = read_labels(table_of(y=[["login"], [], ["a", "b"], None, ["refund"]]), "y")
    assert labels.by_row() == {0: "login", 4: "refund"}
    assert len(labels.notes) == 1 and "(a; b)" in labels.notes[0]


def test_a_struct_is_no_label_but_its_field_is(table_of):
    table = table_of(y=[{"name": "a", "by": {"n": 1}}, {"name": "b", "by": {"n": 2}}])
    with pytest.raises(InputError, match=r"holds structs, .* fields: .*y\.name"):
        read_labels(table, "y")
    assert read_labels(table, "y.name").classes == ("a", "b")
    assert table.numbers("y.by.n").tolist() == [1, 2]


def test_containers_are_no_features_but_their_fields_are(table_of):
    words = [text.split() for text in tickets(30).body]
    meta = [{"size": n / 4, "town": "xy"[n % 2]} for n in range(30)]
    vectors = np.random.default_rng(0).normal(size=(30, 20)).tolist()
    table = table_of(words=words, meta=meta, vector=vectors, one=[[n / 8] for n in range(30)])
    schema = Schema.learn(table)
    assert schema.names == ["one", "meta.size", "meta.town"]
    assert schema.left_out == {
        "words": "lists",
        "meta": "its fields are columns",
        "vector": "lists",
    }
    assert Schema.learn(table, ignore=["meta"], declared={"words": "text"}).names == [
        "words",
        "one",
    ]
    assert table["words"][0] == "; ".join(words[0])


def test_one_container_among_plain_cells_is_a_blank_and_is_named(saved):
    table = read_table(saved('{"a": "x"}\n{"a": {"b": 1}}\n{"a": "y"}\n'))
    assert table["a"].tolist() == ["x", "", "y"] and "(line 2)" in table.notes[0]


def test_bytes_are_text_only_if_they_are_utf8():
    frame = pd.DataFrame({"word": [b"caf\xc3\xa9", b"tea"], "uuid": [b"\xff\x01", b"\x00\x02"]})
    frame.assign(blob=[bytes(99), bytes(98)]).to_parquet("t")
    table = read_table("t")
    assert (table["word"].tolist(), table["uuid"].tolist()) == (["café", "tea"], ["ff01", "0002"])
    assert Schema.learn(table).left_out == {"uuid": "id-like", "blob": "bytes"}


def test_a_schema_of_an_earlier_release_still_reads_containers_as_their_text(table_of):
    table = table_of(tags=[["a"], ["b"], [], ["a"]], meta=[{"k": "v"}, {"k": "w"}] * 2)
    schema = Schema.learn(table, options=FeatureOptions(texts=True))
    levels = [("['a']", "['b']", "[]"), ("{'k': 'v'}", "{'k': 'w'}")]
    assert [feature.levels for feature in schema.features] == levels
    assert schema.read(table).tolist() == [[0, 0], [1, 1], [2, 0], [0, 1]]


@pytest.mark.parametrize("form", ["bytes", "struct"])
def test_pictures_inside_a_parquet_file_are_read_as_pictures(run, cells, form):
    pictures("p")
    paths = sorted(Path("p").glob("*/*"))
    images = [{"bytes": path.read_bytes(), "path": str(path)} for path in paths]
    if form == "bytes":
        images = [image["bytes"] for image in images]
    labels = [path.parent.name for path in paths]
    pd.DataFrame({"image": images, "label": labels}).to_parquet("t.parquet")
    said = run(f"predict t.parquet --label label --encoder {picture_model('m')}").stderr
    assert "read as pictures: image" in said
    predicted = cells("t.predictions.csv")
    assert predicted.prediction.tolist() == labels
    if form == "struct":
        assert predicted["image.path"].tolist() == list(map(str, paths))


def test_pillows_pictures_in_a_dataframe_are_read_as_pictures():
    pictures("p")
    paths = sorted(Path("p").glob("*/*"))
    frame = pd.DataFrame({"photo": [Image.open(BytesIO(path.read_bytes())) for path in paths]})
    labels = [path.parent.name for path in paths]
    model = Model.train(frame, labels, encoder=picture_model("m"))
    assert model.predict(frame).prediction.tolist() == labels


def test_a_list_of_dicts_is_a_table():
    frame = tickets(40).assign(size=np.arange(40) / 8)
    model = Model.train(frame, "topic")
    assert model.predict(frame.to_dict("records")).equals(model.predict(frame))


def test_lists_of_one_are_the_labels_of_the_commands_and_of_python(run, cells):
    frame = tickets(40)
    listed = frame.assign(topic=[[]] + [[topic] for topic in frame.topic[1:]])
    listed.to_json("t.jsonl", orient="records", lines=True)
    run("label t.jsonl --classes 3 --oracle topic --budget 9")
    assert set(cells("t.labels.csv").label) - {""} == set(frame.topic)
    assert Model.train(listed, "topic").classes == ("app", "card", "refund")


def test_predict_shows_the_note_on_several_labels_and_keeps_a_quoted_one(run, cells):
    names = {"card": "'-1'", "refund": "refund", "app": "refund;app"}
    tickets(40).replace({"topic": names}).to_csv("t.csv", index=False)
    said = run("predict t.csv --label topic --save m").stderr
    assert "several labels in one cell: 'refund;app'" in said
    Path("new.txt").write_text("stolen card\nHi, lost pin\n")
    run("predict new.txt --model m")
    assert cells("new.predictions.csv").prediction.tolist() == ["'-1'", "'-1'"]
