"""The default models themselves. They run if they are in the hub's cache, or may be fetched."""

import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from sklearn.datasets import load_digits, load_sample_images
from sklearn.preprocessing import normalize

from alcs_cdtm.features.encoders import pictures, sentences
from alcs_cdtm.features.encoders.choice import EncoderChoice
from alcs_cdtm.features.encoders.record import PINNED_REVISIONS
from alcs_cdtm.features.encoders.vector_cache import content_digest
from alcs_cdtm.io.picture_files import pixels

pytestmark = pytest.mark.usefixtures("own_folder")

FETCH = "ALCS_CDTM_FETCH_MODELS"
TEXTS = [
    "I am still waiting on my card.",
    "Why was I charged twice for one coffee?",
    "The app crashes whenever I open the camera",
    "refund",
    "Can I top up by cheque, or only by transfer? My bank is abroad, and slow.",
    "A randomised trial of reminders for doctors in 12 hospitals. " * 12,
    "Thanks!! 😀",
    "Où est ma carte ?",
]


def model_file(name, file):
    revision = PINNED_REVISIONS.get(name)
    if not os.environ.get(FETCH):
        hub = pytest.importorskip("huggingface_hub", reason=f"{name} needs an extra")
        if not isinstance(hub.try_to_load_from_cache(name, file, revision=revision), str):
            pytest.skip(f"{name} is not in the hub's cache: set {FETCH}=1 to fetch it")
    from huggingface_hub import hf_hub_download

    return hf_hub_download(
        name, file, revision=revision, local_files_only=not os.environ.get(FETCH)
    )


def cosines_to_the_unquantised_model(name):
    weights = model_file(sentences.DEFAULT_MODEL, "onnx/model.onnx")
    from onnxruntime import InferenceSession
    from tokenizers import Tokenizer

    session, expected = InferenceSession(weights), []
    tokenizer = Tokenizer.from_file(model_file(sentences.DEFAULT_MODEL, "tokenizer.json")).compile()
    for text in TEXTS:
        ids = np.array([tokenizer.encode(text, padding=None, truncation=None).ids])
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        expected.append(session.run(None, inputs)[0][0].mean(axis=0))
    encoder = EncoderChoice(name).encoders(["text"])["text"]
    found = sentences.sentence_vectors(encoder, TEXTS, [content_digest(t.encode()) for t in TEXTS])
    return (found * normalize(expected)).sum(axis=1)


def test_the_text_model_agrees_with_the_unquantised_one():
    model_file(sentences.DEFAULT_MODEL, "onnx/model_quantized.onnx")
    assert cosines_to_the_unquantised_model(sentences.DEFAULT_MODEL).mean() >= 0.98


def test_bert_in_numpy_agrees_with_onnx_runtime():
    model_file(name := "sentence-transformers/all-MiniLM-L6-v2", "model.safetensors")
    encoder = EncoderChoice(name).encoders(["text"])["text"]
    Path("m").mkdir()  # the hub's copy may have ONNX files too, which would be preferred
    for file in ("model.safetensors", "config.json", "tokenizer.json"):
        Path("m", file).symlink_to(encoder.files().path(file))
    assert cosines_to_the_unquantised_model("m").min() > 0.999


def test_the_image_model_tells_digits_apart_from_few_labels(run, cells):
    model_file(pictures.DEFAULT_MODEL, "model.safetensors")
    digits = load_digits()
    for digit, count in ((0, 12), (4, 5)):
        Path("digits", str(digit)).mkdir(parents=True)
        for row in np.flatnonzero(digits.target == digit)[:count]:
            Image.fromarray((digits.images[row] * 15).astype(np.uint8)).save(
                f"digits/{digit}/{row}.png"
            )
    assert "at 112 pixels" in run("label digits --classes 2 --oracle folder --budget 6").stderr
    run("predict digits --labels digits.labels.csv")
    predicted = cells("digits.predictions.csv")
    assert (predicted.prediction == predicted.image.str[0]).sum() >= 16


@pytest.mark.parametrize("side", [112, 224])
def test_dinov2_in_numpy_agrees_with_pytorch(side):
    model_file(pictures.DEFAULT_MODEL, "model.safetensors")
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    path = Path(load_sample_images().filenames[0])
    encoder = EncoderChoice().encoders(["image"], [path])["image"].model_copy(update={"size": side})
    scaled = (pixels(path, side) / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    model = transformers.AutoModel.from_pretrained(encoder.files().path("config.json").parent)
    expected = model(torch.tensor(scaled).float().permute(2, 0, 1)[None]).pooler_output.detach()
    assert pictures.picture_vectors(encoder, [path]).vectors[0] @ normalize(expected)[0] > 0.999
