"""Pictures through `label` and `predict`."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image

from alcs_cdtm.data import read_dataset
from alcs_cdtm.features.encoders import pictures as encoding
from alcs_cdtm.io import picture_files
from alcs_cdtm.labeling.file_session import FileSession
from alcs_cdtm.labeling.pool_file import open_for_labeling
from alcs_cdtm.prediction import Model
from tests.small_models import picture_model, pictures, tickets

pytestmark = pytest.mark.usefixtures("own_folder")


@pytest.fixture
def photos():
    pictures("photos")
    picture_model("m")


def test_from_a_folder_to_a_model_with_faulty_pictures_left_out(photos, run, cells, monkeypatch):
    monkeypatch.setattr(picture_files, "MAX_PIXELS", 10_000)
    Image.new("L", (200, 200)).save("photos/red/huge.png")
    Path("photos/red/words.jpg").write_text("no picture")
    Path("photos/red/cut.png").write_bytes(Path("photos/red/0.png").read_bytes()[:300])
    Path("photos/notes.txt").write_text("passed over")
    shutil.copy("photos/red/0.png", "photos/red/copy.png")
    said = run("label photos --classes 3 --oracle folder --budget 99 --encoder m").stderr
    for fault in ("huge.png (over", "words.jpg (not a picture", "cut.png (damaged)"):
        assert f"left out red/{fault}" in said
    assert len(cells("photos.labels.csv")) == 26

    with monkeypatch.context() as patch:
        patch.delattr(encoding.PictureModel, "_network")
        patch.delattr(encoding, "read_picture")
        encoding._model.cache_clear()
        run("predict photos --labels photos.labels.csv --save s")  # from the cache alone
    assert set(cells("photos.predictions.csv").image) == set(cells("photos.labels.csv").image)
    pictures("new", seed=1)
    run("predict new --model s")
    predicted = cells("new.predictions.csv")
    assert predicted.prediction.equals(predicted.image.str.partition("/")[0])
    assert len(read_dataset("photos", name="p", encoder="m").y) == 26


def test_a_picture_that_is_edited_is_encoded_again(photos, run, cells):
    run("predict photos --label folder --encoder m --save s")
    shutil.copy("photos/red/0.png", "photos/blue/0.png")
    run("predict photos --model s")
    assert cells("photos.predictions.csv").prediction[:2].tolist() == ["red", "blue"]


def test_a_column_of_paths_beside_text(photos, run):
    paths = sorted(Path("photos").glob("*/*"))
    frame = pd.DataFrame(
        {"file": [f"../{p}" for p in paths], "kind": [p.parent.name for p in paths]}
    )
    frame = frame.assign(body=tickets(25).body)
    frame.loc[[5, 6], "file"] = ["../gone.png", ""]
    Path("tables").mkdir()
    frame.to_csv("tables/t.csv", index=False)
    said = run("label tables/t.csv --classes 3 --image file --encoder m --ignore kind", "/q").stderr
    assert "left out ../gone.png (no such file or directory)" in said
    assert "file  tables/../photos/" in said and "read as free text: body" in said
    session = FileSession(open_for_labeling(Path("tables/t.csv")))
    assert session.image_path(0).samefile(paths[0]) and session.image_path(6) is None
    assert list(map(session.schema.kind_of, frame)) == ["image", None, "text"]

    frame["file"] = frame.file.str.removeprefix("../")
    predicted = Model.train(frame, "kind", image=["file"], encoder="m").predict(frame).prediction
    assert predicted.isna().tolist() == (frame.index == 5).tolist()
    assert (predicted == frame.kind).sum() >= 23


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("label m --classes 2", "a folder with no pictures"),
        ("label photos --classes 2 --encoder tfidf", "Pictures need a model"),
        ("label pool.csv --classes 2 --image body --encoder m", "no picture can be read"),
        ("label pool.csv --classes 2 --ignore body --encoder m", "no column is read as either"),
    ],
)
def test_mistakes_are_named(photos, ticket_pool, run, command, message):
    assert message in run(command, status=2).stderr


@pytest.mark.parametrize(
    ("name", "others", "is_read"),
    [
        ("{}.png", {}, True),
        ("{}.png", {"x": 0.5}, True),
        ("a{}.png", {}, True),
        ("a{}.png", {"x": 0.5}, False),
    ],
)
def test_a_column_of_pictures_needs_no_option(run, cells, name, others, is_read):
    pictures("p")
    paths = sorted(Path("p").glob("*/*"))
    files = [path.rename(name.format(3000 + 7 * n)).name for n, path in enumerate(paths)]
    frame = pd.DataFrame({"file": files, "label": [path.parent.name for path in paths]})
    frame.assign(**{key: step * frame.index for key, step in others.items()}).to_csv("t.csv")
    encoder = f"--encoder {picture_model('small')}" if is_read else ""
    said = run(f"predict t.csv --label label {encoder}").stderr
    assert ("read as pictures: file" if is_read else "name it with --image") in said
