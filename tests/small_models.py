"""Models with random weights in folders, and texts and pictures that even those tell apart."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import normalize

TOPICS = {
    "card": "card lost stolen pin wallet blocked",
    "refund": "refund money return order charge merchant",
    "app": "app login password crash screen update",
}
FILLERS = "please help my the is not with today again about".split()  # noqa: SIM905
WORDS = ["[PAD]", "[UNK]", *" ".join(TOPICS.values()).split(), *FILLERS]
WIDTH = 16


def tickets(n_rows=90, seed=0):
    rng = np.random.default_rng(seed)
    topics = rng.permutation(np.resize(["card"] * 6 + ["refund"] * 3 + ["app"], n_rows))
    words = ([*rng.choice(TOPICS[t].split(), 3), *rng.choice(FILLERS, 3)] for t in topics)
    return pd.DataFrame({"body": [" ".join(rng.permutation(w)) for w in words], "topic": topics})


def word_vectors(seed=0):
    return np.random.default_rng(seed).normal(size=(len(WORDS), WIDTH)).astype(np.float32)


def sentence_model(folder, seed=0):
    """An ONNX model whose state for a word is its row of `word_vectors`."""
    onnx, tokenizers = pytest.importorskip("onnx"), pytest.importorskip("tokenizers")
    pytest.importorskip("onnxruntime")
    (folder := Path(folder)).mkdir(exist_ok=True)
    vocabulary = {word: place for place, word in enumerate(WORDS)}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordLevel(vocabulary, "[UNK]"))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))
    make, types = onnx.helper, onnx.TensorProto
    graph = make.make_graph(
        [make.make_node("Gather", ["table", "input_ids"], ["last_hidden_state"])],
        "words",
        [make.make_tensor_value_info("input_ids", types.INT64, ["texts", "words"])],
        [make.make_tensor_value_info("last_hidden_state", types.FLOAT, None)],
        [onnx.numpy_helper.from_array(word_vectors(seed), "table")],
    )
    model = make.make_model(graph, ir_version=9, opset_imports=[make.make_opsetid("", 17)])
    onnx.save(model, folder / "model.onnx")
    return str(folder)


def picture_model(folder):
    """A DINOv2 of one layer, for pictures of 28 pixels."""
    safetensors = pytest.importorskip("safetensors.numpy")
    pytest.importorskip("onnxruntime")
    (folder := Path(folder)).mkdir()
    layer, rng = "encoder.layer.0", np.random.default_rng(0)
    attention = (f"attention.attention.{part}" for part in ("query", "key", "value"))
    linear = [f"{layer}.{n}" for n in (*attention, "attention.output.dense", "mlp.fc1", "mlp.fc2")]
    norms = [f"{layer}.norm1", f"{layer}.norm2", "layernorm"]
    projection = "embeddings.patch_embeddings.projection"
    shapes = {f"{name}.weight": (WIDTH, WIDTH) for name in linear} | {
        f"{projection}.weight": (WIDTH, 3, 14, 14),
        "embeddings.cls_token": (1, 1, WIDTH),
        "embeddings.position_embeddings": (1, 10, WIDTH),
    }
    weights = {name: rng.normal(0, 0.2, shape) for name, shape in shapes.items()}
    weights |= {f"{name}.bias": np.zeros(WIDTH) for name in (*linear, *norms, projection)}
    weights |= {f"{name}.weight": np.ones(WIDTH) for name in norms}
    weights |= {f"{layer}.layer_scale{n}.lambda1": np.ones(WIDTH) for n in (1, 2)}
    safetensors.save_file(weights, folder / "model.safetensors")
    config = {"model_type": "dinov2", "num_hidden_layers": 1, "num_attention_heads": 2}
    config |= {"layer_norm_eps": 1e-6, "hidden_act": "gelu"}
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "preprocessor_config.json").write_text('{"crop_size": {"height": 28, "width": 28}}')
    return str(folder)


def pictures(folder, seed=0):
    """Noisy red, green and blue squares, in a folder for each colour."""
    from PIL import Image

    rng = np.random.default_rng(seed)
    for channel, (colour, count) in enumerate({"red": 14, "green": 7, "blue": 4}.items()):
        Path(folder, colour).mkdir(parents=True)
        for number in range(count):
            levels = rng.integers(0, 60, (20, 30, 3)) + 190 * (np.arange(3) == channel)
            Image.fromarray(levels.astype(np.uint8)).save(Path(folder, colour, f"{number}.png"))


def in_script(first, texts, separator=""):
    """Write each word as two characters of the script that begins at `first`."""
    spelt = {word: chr(first + n) + chr(first + n * 7 % 31) for n, word in enumerate(WORDS)}
    return [separator.join(spelt[word] for word in text.split()) for text in texts]


def topic_vectors(path, width=40):
    """A noisy vector for each ticket of a file, which shows its topic."""
    codes = pd.read_csv(path).topic.map({"card": 0, "refund": 1, "app": 2})
    return np.eye(width)[codes] + np.random.default_rng(len(codes)).normal(
        0, 0.1, (len(codes), width)
    )


def long_tail(seed=0, n_others=0):
    """Vectors of length 1 in eight classes of falling size, after `n_others` columns of noise."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat(np.arange(8), [200, 100, 50, 25, 12, 6, 4, 3]))
    X = normalize(rng.normal(size=(8, 24))[y] + rng.normal(0, 0.6, (len(y), 24)))
    return np.hstack([rng.normal(size=(len(y), n_others)), X]), y
