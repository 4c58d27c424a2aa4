import gzip
import hashlib
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from alcs_cdtm.data import DatasetUnavailable, catalog, read_dataset
from alcs_cdtm.features.encoders import pictures as encoding
from alcs_cdtm.io import picture_files
from alcs_cdtm.io.picture_files import pixels
from alcs_cdtm.labeling.file_session import FileSession
from alcs_cdtm.labeling.pool_file import PoolFile
from alcs_cdtm.prediction import Model
from tests.small_models import picture_model, pictures, tickets

LEVELS = np.random.default_rng(0).integers(0, 256, (8, 8, 3), dtype=np.uint8)


@pytest.fixture
def photos():
    pictures("photos")
    picture_model("m")


@pytest.mark.parametrize(("orientation", "turns"), [(1, 0), (3, 2), (6, 1), (8, 3)])
def test_exif_turns_a_picture_upright(orientation, turns):
    (exif := Image.Exif())[0x0112] = orientation
    Image.fromarray(np.rot90(LEVELS, turns)).save("p.png", exif=exif)
    assert np.array_equal(pixels(Path("p.png"), 8), LEVELS)


def test_grey_deep_grey_and_alpha():
    grey = np.linspace(0, 255, 64).round().astype(np.uint8).reshape(8, 8)
    for levels in (grey, grey.astype(np.uint16) * 257):
        Image.fromarray(levels).save("p.png")
        assert np.array_equal(pixels(Path("p.png"), 8), np.dstack([grey] * 3))
    is_solid = grey > 100
    Image.fromarray(np.dstack([LEVELS, 255 * is_solid.astype(np.uint8)])).save("p.png")
    assert np.array_equal(pixels(Path("p.png"), 8), np.where(is_solid[..., None], LEVELS, 128))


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
    session = FileSession(PoolFile(Path("tables/t.csv")))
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
def test_mistakes_are_named(photos, frame, run, command, message):
    assert message in run(command, status=2).stderr


def test_fashion_mnist_is_thinned_to_a_tail_or_said_to_be_absent(monkeypatch):
    monkeypatch.setattr(encoding, "DEFAULT_MODEL", picture_model("m"))
    images = np.random.default_rng(0).integers(0, 256, (20, 28, 28), dtype=np.uint8)
    packed = gzip.compress(bytes(16) + images.tobytes())
    entry = replace(
        catalog.find_entry("fashion-mnist-tail"),
        installed="here",
        sha256=hashlib.sha256(packed).hexdigest(),
        class_counts={"t-shirt": 2, "bag": 1},
    )
    monkeypatch.setattr(catalog, "catalog", lambda: {entry.name: entry})
    monkeypatch.delenv(catalog.DATA_VARIABLE, raising=False)
    with pytest.raises(DatasetUnavailable, match="dataset-fashion-mnist"):
        catalog.load_dataset(entry.name)
    Path("here").mkdir()
    Path("here", entry.file).write_bytes(packed)
    Path("here/train-labels-idx1-ubyte.gz").write_bytes(
        gzip.compress(bytes([0] * 8 + [*range(10)] * 2))
    )
    assert catalog.load_dataset(entry.name).y.tolist() == [0, 1, 1]
    path, label = catalog.dataset_rows(entry.name)[1]
    assert label == "bag" and np.array_equal(Image.open(path), images[8])
