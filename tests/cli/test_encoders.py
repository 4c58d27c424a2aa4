"""The option --encoder: a pool or a model keeps its encoder, and faults are named."""

import hashlib
import json
import shutil
import zipfile
from pathlib import Path

import pytest

from alcs_cdtm.features.encoders import choice, record, sentences
from tests.small_models import sentence_model

pytestmark = pytest.mark.usefixtures("own_folder")

LABEL = "label pool.csv --classes 3 --oracle topic"


def test_resuming_and_predicting_encode_nothing_again(ticket_pool, run, encoded, cells):
    run(f"{LABEL} --budget 14 --encoder {sentence_model('m')} --out whole.csv")
    assert sorted(encoded) == sorted(set(ticket_pool.body))
    run(f"{LABEL} --budget 11 --encoder m")
    run(f"{LABEL} --budget 14")
    run("predict pool.csv --labels pool.labels.csv")
    assert len(encoded) == ticket_pool.body.nunique()
    assert cells("whole.csv").equals(cells("pool.labels.csv"))


def test_a_pool_never_changes_its_encoder_silently(ticket_pool, run, monkeypatch):
    run(f"{LABEL} --encoder {sentence_model('m')}")
    journal = Path("pool.labels.csv.journal")
    before = journal.read_text()
    assert hashlib.sha256(Path("m/model.onnx").read_bytes()).hexdigest() in before
    sentence_model("m", seed=1)
    for command in (LABEL, f"{LABEL} --encoder m", "predict pool.csv --labels pool.labels.csv"):
        assert "not those that were recorded" in run(command, status=2).stderr
    with monkeypatch.context() as patch:
        patch.setattr(record, "find_spec", lambda name: None)
        assert "needs the extra 'text'" in run(LABEL, status=2).stderr
    assert journal.read_text() == before
    assert "takes over" in run(f"{LABEL} --accept-changes").stderr
    assert "tfidf takes over" in run(f"{LABEL} --encoder tfidf").stderr
    monkeypatch.setattr(choice, "has_extra", lambda extra: True)  # it is installed afterwards
    assert "characters)." in run(LABEL).stderr


def test_a_saved_model_takes_only_its_own_encoder(ticket_pool, run, share_right):
    run(f"predict new.csv --train pool.csv --label topic --encoder {sentence_model('m')} --save s")
    [feature] = json.loads(zipfile.ZipFile("s").read("model.json"))["columns"]["features"]
    assert (
        feature["encoder"]["sha256"]
        == hashlib.sha256(Path("m/model.onnx").read_bytes()).hexdigest()
    )
    shutil.move("m", "moved")
    sentences._model.cache_clear()
    assert "is not a folder" in run("predict new.csv --model s", status=2).stderr
    sentence_model("m", seed=1)
    assert "not those that were recorded" in run("predict new.csv --model s", status=2).stderr
    for other in ("m", "tfidf"):
        assert (
            "was trained with"
            in run(f"predict new.csv --model s --encoder {other}", status=2).stderr
        )
    run("predict new.csv --model s --encoder moved")
    assert share_right() > 0.9


def test_a_model_that_cannot_be_fetched_names_the_way_without(ticket_pool, run, monkeypatch):
    constants = pytest.importorskip("huggingface_hub.constants")
    monkeypatch.setattr(constants, "HF_HUB_CACHE", "empty")
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(choice, "has_extra", lambda extra: True)
    said = run(LABEL, status=2).stderr
    assert "could not be fetched" in said and "--encoder tfidf needs no download" in said
    assert not Path("pool.labels.csv").exists()


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"model.onnx": "junk"}, "is damaged"),
        ({"tokenizer.json": "{}"}, "is damaged"),
        ({"config.json": "{"}, "is damaged"),
        ({"tokenizer.json": None}, "has no tokenizer.json"),
        ({"model.onnx": None, "pytorch_model.bin": "a pickle"}, "has no onnx/"),
        (
            {"model.onnx": None, "model.safetensors": "", "model.py": "raise SystemExit"},
            "architecture",
        ),
    ],
)
def test_a_faulty_folder_is_refused(ticket_pool, run, files, message):
    folder = Path(sentence_model("m"))
    for name, content in files.items():
        (folder / name).unlink() if content is None else (folder / name).write_text(content)
    assert message in run(f"{LABEL} --encoder m", status=2).stderr


def test_a_damaged_cache_is_named(ticket_pool, run):
    run(f"{LABEL} --encoder {sentence_model('m')}")
    [path] = Path("cache").glob("vectors-1/*.sqlite")
    path.write_text("junk" * 100)
    assert f"{path} cannot be used" in run(LABEL, status=2).stderr
