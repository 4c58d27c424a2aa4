"""A sentence model's vectors, and the cache that keeps them."""

import json
from pathlib import Path

import numpy as np
import pytest

from alcs_cdtm import InputError
from alcs_cdtm.features.encoders import sentences
from alcs_cdtm.features.encoders.choice import EncoderChoice
from alcs_cdtm.features.encoders.record import Encoder
from alcs_cdtm.features.encoders.sentences import SentenceModel, sentence_vectors
from alcs_cdtm.features.encoders.vector_cache import content_digest
from alcs_cdtm.prediction import Model
from tests.small_models import WORDS, sentence_model, tickets, word_vectors

pytestmark = pytest.mark.usefixtures("own_folder")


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


def test_a_model_in_a_program_keeps_none_of_the_texts_that_it_classifies(ticket_pool):
    model = Model.train(ticket_pool.body, ticket_pool.topic, encoder=sentence_model("m"))
    assert model.predict(["a stolen wallet"]).prediction.tolist() == ["card"]
    assert "a stolen wallet" not in model.schema.features[0].contents._texts


def with_settings(folder, **files):
    names = {
        "pooling": "1_Pooling/config.json",
        "own": "sentence_bert_config.json",
        "library": "config_sentence_transformers.json",
        "config": "config.json",
        "modules": "modules.json",
    }
    Path(sentence_model(folder), "1_Pooling").mkdir()
    for key, content in files.items():
        Path(folder, names[key]).write_text(json.dumps(content))
    return folder


def states(text):
    return word_vectors()[[WORDS.index(word) for word in text.split()]]


ASKED = "card PIN app"
PLAIN = states("card [UNK] app")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"pooling": {"pooling_mode": "cls"}}, PLAIN[0]),
        ({"pooling": {"pooling_mode_max_tokens": True}}, PLAIN.max(axis=0)),
        ({"pooling": {"pooling_mode": "lasttoken"}}, PLAIN[-1]),
        ({"pooling": {"pooling_mode_weightedmean_tokens": True}}, [1, 2, 3] @ PLAIN),
        ({"own": {"max_seq_length": 2}}, PLAIN[:2].sum(axis=0)),
        ({"own": {"do_lower_case": True}}, states("card pin app").sum(axis=0)),
        (
            {"library": {"prompts": {"a": "help ", "b": "my "}, "default_prompt_name": "b"}},
            states("my card [UNK] app").sum(axis=0),
        ),
        (
            {"config": {"_name_or_path": "intfloat/e5-small-v2"}},
            states("[UNK] [UNK] card [UNK] app").sum(axis=0),
        ),
    ],
)
def test_a_models_settings_are_followed_but_not_for_an_earlier_releases_record(files, expected):
    encoder = EncoderChoice(with_settings("m", **files)).encoders(["text"])["text"]
    recorded = encoder.model_dump(include={"name", "weights", "sha256", "settings_sha256"})
    earlier = Encoder(**recorded, size=256)
    assert EncoderChoice(None, {"text": earlier}).encoders(["text"]) == {"text": earlier}
    for record, vector in ((earlier, PLAIN.sum(axis=0)), (encoder, expected)):  # with one cache
        (found,) = sentence_vectors(record, [ASKED], [content_digest(ASKED.encode())])
        np.testing.assert_allclose(found, vector / np.linalg.norm(vector), atol=1e-3)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"pooling": {"pooling_mode": ["cls", "mean"]}}, "pools its tokens by cls and mean"),
        ({"modules": [{"type": "sentence_transformers.models.Dense"}]}, r"module \(Dense\)"),
    ],
)
def test_settings_that_cannot_be_followed_are_refused(files, message):
    with pytest.raises(InputError, match=message):
        EncoderChoice(with_settings("m", **files)).encoders(["text"])
