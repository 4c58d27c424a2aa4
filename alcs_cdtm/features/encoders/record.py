"""A pretrained model: its files, the record that pins them, and the network that they hold.

The files lie in a folder or on the Hugging Face hub. Only data is read of them, never code.
"""

import hashlib
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, NonNegativeInt

from alcs_cdtm.errors import InputError
from alcs_cdtm.features.encoders.transformer import ARCHITECTURES

NO_MODEL = "tfidf"
TEXT_MODEL, IMAGE_MODEL = "Xenova/all-MiniLM-L6-v2", "facebook/dinov2-small"
# A name alone would follow whatever its owner uploads next.
PINNED_REVISIONS = {
    TEXT_MODEL: "751bff37182d3f1213fa05d7196b954e230abad9",
    IMAGE_MODEL: "ed25f3a31f01632728cabb09d1542f84ab7b0056",
}
WITHOUT_DOWNLOAD = f"For text, `encoder` {NO_MODEL} needs no download; a saved model keeps its own."
# No pickle is among them. The quantised export is the smallest and the quickest.
WEIGHTS = (
    "onnx/model_quantized.onnx",
    "model_quantized.onnx",
    "onnx/model.onnx",
    "model.onnx",
    "model.safetensors",
)
_EXTRAS = {
    "text": ("huggingface_hub", "onnxruntime", "safetensors", "tokenizers"),
    "images": ("huggingface_hub", "onnxruntime", "safetensors", "PIL"),
}

# How a model takes its input and gives its output.
SETTINGS_FILES = (
    "config.json",
    "tokenizer.json",
    "1_Pooling/config.json",
    "preprocessor_config.json",
)

Inputs = dict[str, np.ndarray]
Network = Callable[[Inputs], np.ndarray]

# By preference. A model that pools its tokens itself knows best how.
_OUTPUTS = ("sentence_embedding", "image_embeds", "last_hidden_state", "pooler_output")
_ONLY_FATAL_ERRORS = 4
_USUAL = {"hidden_act": "gelu", "position_embedding_type": "absolute", "use_swiglu_ffn": False}


class EncoderUnavailable(InputError):
    """A model could not be fetched, or the libraries that run it are not installed."""


def has_extra(extra: str) -> bool:
    return all(map(find_spec, _EXTRAS[extra]))


def require_extra(extra: str, name: str) -> None:
    if not has_extra(extra):
        advice = f" {WITHOUT_DOWNLOAD}" if extra == "text" else ""
        raise EncoderUnavailable(
            f"The encoder {name} needs the extra '{extra}'. Install it with: "
            f'pip install ".[{extra}]".{advice}'
        )


class ModelFiles:
    """A model's files in a folder, or else on the hub, where the first one fixes the `revision`."""

    def __init__(self, name: str, revision: str | None = None) -> None:
        folder = Path(name).expanduser()
        self.folder = folder.resolve() if folder.is_dir() else None
        is_a_path = folder.exists() or folder.is_absolute() or name.startswith(".")
        if is_a_path and not self.folder:
            raise InputError(f"The encoder {name} is not a folder. Name its folder with `encoder`.")
        self.name = str(self.folder or name)
        self.revision = None if self.folder else revision or PINNED_REVISIONS.get(name)

    def has(self, file: str) -> bool:
        """Return whether the model has the file, without fetching it."""
        if self.folder:
            return (self.folder / file).is_file()
        with self._hub():
            return file in self._listing

    def find(self, file: str) -> Path | None:
        """The hub's cache is asked first, so a second run needs no network."""
        if not self.has(file):
            return None
        if self.folder:
            return self.folder / file
        with self._hub() as hub:
            found = hub.try_to_load_from_cache(self.name, file, revision=self.revision)
            if not isinstance(found, str):
                found = hub.hf_hub_download(self.name, file, revision=self.revision)
        self.revision = Path(found).parents[file.count("/")].name
        return Path(found)

    def first_of(self, *choices: str) -> str:
        """Return the name of the first of these files that the model has."""
        if file := next(filter(self.has, choices), None):
            return file
        raise InputError(
            f"The encoder {self.name} has no {' or '.join(choices)}. Name another with `encoder`."
        )

    def path(self, file: str) -> Path:
        return Path(self.find(self.first_of(file)) or "")

    def settings(self, file: str) -> dict[str, Any]:
        """Return a JSON file's keys; none if there is no such file."""
        return self._json(file, dict)

    def modules(self) -> list[dict[str, Any]]:
        """Return the steps of a model of Sentence Transformers."""
        return self._json("modules.json", list)

    def pools_itself(self, weights: str) -> bool:
        """Return whether a folder holds an ONNX export that gives a whole text's vector."""
        is_at_hand = self.folder and weights.endswith(".onnx")
        return bool(is_at_hand and _OUTPUTS[0].encode() in self.path(weights).read_bytes())

    def _json(self, file: str, kind: type) -> Any:
        path = self.find(file)
        try:
            content = json.loads(path.read_bytes()) if path else kind()
        except (json.JSONDecodeError, UnicodeError) as error:
            raise self.damaged(error) from None
        if not isinstance(content, kind):
            raise self.damaged(TypeError(f"{file} holds no {kind.__name__}"))
        return content

    def digest(self, *files: str) -> str:
        """Return the SHA-256 of those of the files that exist, one after the other."""
        digest = hashlib.sha256()
        for path in filter(None, map(self.find, files)):
            with path.open("rb") as content:
                hashlib.file_digest(content, lambda: digest)
        return digest.hexdigest()

    def damaged(self, error: BaseException) -> InputError:
        reason = str(error).partition("\n")[0][:200]
        return InputError(
            f"The encoder {self.name} is damaged, or is not a model that gives vectors ({reason}). "
            "Name another with `encoder`."
        )

    @cached_property
    def _listing(self) -> set[str]:
        from huggingface_hub import get_cached_repo_tree, snapshot_download
        from huggingface_hub.errors import CachedRepoTreeNotFoundError
        from huggingface_hub.utils import disable_progress_bars

        try:
            entries = get_cached_repo_tree(self.name, revision=self.revision)
        except CachedRepoTreeNotFoundError:
            with disable_progress_bars():  # this is only for the list
                snapshot_download(self.name, revision=self.revision, allow_patterns="config.json")
            entries = get_cached_repo_tree(self.name, revision=self.revision)
        return {entry.path for entry in entries}

    @contextmanager
    def _hub(self) -> Iterator[Any]:
        """Give the hub's client with its telemetry off, and name any failure in one line."""
        import huggingface_hub.constants

        # The environment's variable would come too late if the program has imported the client.
        huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY = True
        try:
            yield huggingface_hub
        except Exception as error:  # the errors of its HTTP client share no other base
            raise EncoderUnavailable(
                f"The encoder {self.name} is no folder here, and could not be fetched from "
                f"huggingface.co ({type(error).__name__}). Check its name and the network, or give "
                f"`encoder` a folder that holds it. {WITHOUT_DOWNLOAD}"
            ) from None


class Encoder(BaseModel, frozen=True):
    """What journals and model files record of a model, so that it never changes unnoticed.

    The default record stands for no model: TF-IDF alone.

    Attributes
    ----------
    name, revision : a folder, or a model on the hub and its commit.
    weights, sha256 : the file of weights, and its hash.
    size : the tokens that are read of a text, or the side in pixels that a picture is given.
    pooling : how the tokens' states become one vector. Earlier releases recorded none, and took
        the first token if the model set `pooling_mode_cls_token`, or else the mean.
    prompt, lowers_case : what is put before a text, and whether it is put in lower case.
    pixel_version : 2 if outliers are clipped in deep grey, and the model's scaling is followed.
    """

    name: str = NO_MODEL
    revision: str | None = None
    weights: str = ""
    sha256: str = ""
    settings_sha256: str = ""
    size: NonNegativeInt = 0
    pooling: Literal["mean", "cls", "max", "weightedmean", "lasttoken"] | None = None
    prompt: str = ""
    lowers_case: bool = False
    pixel_version: Literal[1, 2] = 1

    def at(self, files: ModelFiles) -> "Encoder":
        """Return the record with the place and the hashes of these files."""
        # An ONNX model of over 2 GB keeps its weights in a second file.
        sha256 = files.digest(self.weights, f"{self.weights}_data")
        place = {"name": files.name, "revision": files.revision}
        hashes = {"sha256": sha256, "settings_sha256": files.digest(*SETTINGS_FILES)}
        return self.model_copy(update=place | hashes)

    @property
    def is_model(self) -> bool:
        return bool(self.weights)

    @property
    def identity(self) -> str:
        """Equal for two encoders that give the same vectors, wherever their files lie."""
        identity = f"{self.sha256[:24]}-{self.settings_sha256[:12]}-{self.size}"
        handling = (self.pooling or "mean", self.prompt, self.lowers_case, self.pixel_version)
        # Where nothing differs from earlier releases, their cached vectors still serve.
        return identity if handling == ("mean", "", False, 1) else f"{identity}-{handling}"

    def files(self) -> ModelFiles:
        """Return the model's files, unless they are no longer those that were recorded."""
        files = ModelFiles(self.name, self.revision)
        if self.at(files).identity != self.identity:
            raise self.changed()
        return files

    def changed(self) -> InputError:
        return InputError(
            f"The files of the encoder {self.name} are not those that were recorded (its weights "
            f"had the SHA-256 {self.sha256[:12]}...). Give `encoder` a folder with those. A pool, "
            "but not a saved model, may instead go on with the new ones: `accept_changes`."
        )


def load_network(files: ModelFiles, weights: str) -> Network:
    """Return the model as a function from named inputs to each token's state, or to a vector."""
    path = files.path(weights)
    config = files.settings("config.json")
    try:
        network = _onnx(path) if path.suffix == ".onnx" else _safetensors(path, config)
    except Exception as error:  # neither library's errors have another common base
        raise files.damaged(error) from None

    def checked(inputs: Inputs) -> np.ndarray:
        try:
            return network(inputs)
        except MemoryError:
            raise
        except Exception as error:
            raise files.damaged(error) from None

    return checked


def check_runnable(files: ModelFiles, weights: str) -> None:
    """Refuse, before its weights are fetched, a model that NumPy's layers would get wrong."""
    config = files.settings("config.json")
    if weights.endswith(".onnx"):
        return
    kind = config.get("model_type", "unnamed")
    odd = [
        f"{key} {config[key]}" for key, usual in _USUAL.items() if config.get(key, usual) != usual
    ]
    if kind not in ARCHITECTURES or odd:
        raise InputError(
            f"The encoder {files.name} has no ONNX file, and its architecture "
            f"({', '.join([kind, *odd])}) is not one that runs without: plain "
            f"{' or '.join(ARCHITECTURES)}. Give `encoder` an ONNX export of it."
        )


def _onnx(path: Path) -> Network:
    # Otherwise the import alone starts its telemetry, and writes a device id to the home folder.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # on Windows, or if the program has imported it
    options = onnxruntime.SessionOptions()
    options.log_severity_level = _ONLY_FATAL_ERRORS
    threads = os.environ.get("OMP_NUM_THREADS", "")  # which the other libraries obey
    options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    wanted = [each.name for each in session.get_inputs()]
    offered = [each.name for each in session.get_outputs()]
    output = next((name for name in _OUTPUTS if name in offered), offered[0])
    return lambda inputs: session.run([output], {name: inputs[name] for name in wanted})[0]


def _safetensors(path: Path, config: dict) -> Network:
    from safetensors.numpy import load_file

    return ARCHITECTURES[config["model_type"]](load_file(path), config)
