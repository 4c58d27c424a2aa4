"""Pretrained encoders: their vectors, the cache, and the record that keeps them the same."""

import hashlib
import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest

from alcs_cdtm.features.encoders import choice, model_files, sentences
from alcs_cdtm.features.encoders.choice import EncoderChoice
from alcs_cdtm.features.encoders.sentences import SentenceModel, sentence_vectors
from alcs_cdtm.features.encoders.vector_cache import content_digest
from alcs_cdtm.prediction import Model
from tests.small_models import WORDS, sentence_model, tickets, word_vectors

LABEL = "label pool.csv --classes 3 --oracle topic"


@pytest.fixture
def encoded(monkeypatch):
    """The texts that have gone through a model."""
    texts, encode = [], SentenceModel.encode
    monkeypatch.setattr(
        SentenceModel, "encode", lambda m, some: texts.extend(some) or encode(m, some)
    )
    return texts


def vectors_of(texts, folder):
    encoder = EncoderChoice(folder).encoders(["text"])["text"]
    return sentence_vectors(encoder, texts, [content_digest(text.encode()) for text in texts])


@pytest.mark.parametrize("first_token", [False, True])
def test_vectors_equal_those_of_one_cut_text_at_a_time(first_token):
    rng, folder = np.random.default_rng(0), sentence_model("m")
    Path("m/1_Pooling").mkdir()
    Path("m/1_Pooling/config.json").write_text(json.dumps({"pooling_mode_cls_token": first_token}))
    ids = [rng.integers(2, len(WORDS), n) for n in (*rng.integers(5, 9, 300), 256, 400, 1)]
    expected = np.array(
        [word_vectors()[each[: 1 if first_token else 256]].mean(axis=0) for each in ids]
    )
    expected /= np.linalg.norm(expected, axis=1, keepdims=True)
    found = vectors_of([" ".join(WORDS[i] for i in each) for each in ids], folder)
    np.testing.assert_allclose(found, expected, atol=1e-3)


def test_an_interrupted_encoding_goes_on_where_it_stopped(encoded, monkeypatch):
    texts, folder = list(dict.fromkeys(tickets(50).body)), sentence_model("m")
    monkeypatch.setattr(sentences, "_TEXTS_A_STEP", 10)
    encode = SentenceModel.encode

    def until_twenty(model, some):
        if len(encoded) == 20:
            raise KeyboardInterrupt
        return encode(model, some)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(SentenceModel, "encode", until_twenty)
        vectors_of(texts, folder)
    resumed = vectors_of(texts, folder)
    assert sorted(encoded) == sorted(texts)
    monkeypatch.setenv("ALCS_CDTM_CACHE", "empty")
    assert np.array_equal(resumed, vectors_of(texts, folder))


def test_resuming_and_predicting_encode_nothing_again(frame, run, encoded, cells):
    run(f"{LABEL} --budget 14 --encoder {sentence_model('m')} --out whole.csv")
    assert sorted(encoded) == sorted(set(frame.body))
    run(f"{LABEL} --budget 11 --encoder m")
    run(f"{LABEL} --budget 14")
    run("predict pool.csv --labels pool.labels.csv")
    assert len(encoded) == frame.body.nunique()
    assert cells("whole.csv").equals(cells("pool.labels.csv"))


def test_a_pool_never_changes_its_encoder_silently(frame, run, monkeypatch):
    run(f"{LABEL} --encoder {sentence_model('m')}")
    journal = Path("pool.labels.csv.journal")
    before = journal.read_text()
    assert hashlib.sha256(Path("m/model.onnx").read_bytes()).hexdigest() in before
    sentence_model("m", seed=1)
    for command in (LABEL, f"{LABEL} --encoder m", "predict pool.csv --labels pool.labels.csv"):
        assert "not those that were recorded" in run(command, status=2).stderr
    with monkeypatch.context() as patch:
        patch.setattr(model_files, "find_spec", lambda name: None)
        assert "needs the extra 'text'" in run(LABEL, status=2).stderr
    assert journal.read_text() == before
    assert "takes over" in run(f"{LABEL} --accept-changes").stderr
    assert "tfidf takes over" in run(f"{LABEL} --encoder tfidf").stderr
    monkeypatch.setattr(choice, "has_extra", lambda extra: True)  # it is installed afterwards
    assert "characters)." in run(LABEL).stderr


def test_a_saved_model_takes_only_its_own_encoder(frame, run, right):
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
    assert right() > 0.9


def test_a_model_in_a_program_keeps_none_of_the_texts_that_it_classifies(frame):
    model = Model.train(frame.body, frame.topic, encoder=sentence_model("m"))
    assert model.predict(["a stolen wallet"]).prediction.tolist() == ["card"]
    assert "a stolen wallet" not in model._trained.schema.features[0].contents._texts


def test_a_model_that_cannot_be_fetched_names_the_way_without(frame, run, monkeypatch):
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
def test_a_faulty_folder_is_refused(frame, run, files, message):
    folder = Path(sentence_model("m"))
    for name, content in files.items():
        (folder / name).unlink() if content is None else (folder / name).write_text(content)
    assert message in run(f"{LABEL} --encoder m", status=2).stderr


def test_a_damaged_cache_is_named(frame, run):
    run(f"{LABEL} --encoder {sentence_model('m')}")
    [path] = Path("cache").glob("vectors-1/*.sqlite")
    path.write_text("junk" * 100)
    assert f"{path} cannot be used" in run(LABEL, status=2).stderr
