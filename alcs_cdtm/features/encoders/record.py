"""A pretrained model: its files, the record that pins them, and the network that they hold.

The files lie in a folder or on the Hugging Face hub. Only data is read of them, never code.
"""

import hashlib
import json
import os
from collections.abc import Callable
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, NonNegativeInt

from alcs_cdtm.errors import InputError
from alcs_cdtm.features.encoders.transformer import ARCHITECTURES

NO_MODEL = "tfidf"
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
        self.revision = None if self.folder else revision

    def find(self, file: str) -> Path | None:
        if self.folder:
            return self.folder / file if (self.folder / file).is_file() else None
        if path := self._from_the_hub(file):
            self.revision = path.parents[file.count("/")].name
        return path

    def path(self, *choices: str) -> tuple[str, Path]:
        """Return the first of these files that the model has."""
        for file in choices:
            if path := self.find(file):
                return file, path
        raise InputError(
            f"The encoder {self.name} has no {' or '.join(choices)}. Name another with `encoder`."
        )

    def settings(self, file: str) -> dict[str, Any]:
        """Return a JSON file's keys; none if there is no such file."""
        path = self.find(file)
        try:
            return dict(json.loads(path.read_bytes())) if path else {}
        except (json.JSONDecodeError, UnicodeError, TypeError) as error:
            raise self.damaged(error) from None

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

    def _from_the_hub(self, file: str) -> Path | None:
        """The hub's cache is asked first, so a second run needs no network."""
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        try:
            if file not in self._listing:
                return None
            known = try_to_load_from_cache(self.name, file, revision=self.revision)
            if isinstance(known, str):
                return Path(known)
            return Path(hf_hub_download(self.name, file, revision=self.revision))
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
    """

    name: str = NO_MODEL
    revision: str | None = None
    weights: str = ""
    sha256: str = ""
    settings_sha256: str = ""
    size: NonNegativeInt = 0

    @classmethod
    def of(cls, files: ModelFiles, weights: str, size: int) -> "Encoder":
        # An ONNX model of over 2 GB keeps its weights in a second file.
        sha256 = files.digest(weights, f"{weights}_data")
        return cls(
            name=files.name,
            revision=files.revision,
            weights=weights,
            sha256=sha256,
            settings_sha256=files.digest(*SETTINGS_FILES),
            size=size,
        )

    @property
    def is_model(self) -> bool:
        return bool(self.weights)

    @property
    def identity(self) -> str:
        """Equal for two encoders that give the same vectors, wherever their files lie."""
        return f"{self.sha256[:24]}-{self.settings_sha256[:12]}-{self.size}"

    def files(self) -> ModelFiles:
        """Return the model's files, unless they are no longer those that were recorded."""
        files = ModelFiles(self.name, self.revision)
        if Encoder.of(files, self.weights, self.size).identity != self.identity:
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
    _, path = files.path(weights)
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
    kind = files.settings("config.json").get("model_type", "unnamed")
    if not weights.endswith(".onnx") and kind not in ARCHITECTURES:
        raise InputError(
            f"The encoder {files.name} has no ONNX file, and its architecture ({kind}) is not one "
            f"that runs without: {', '.join(ARCHITECTURES)}. Give `encoder` an ONNX export of it."
        )


def _onnx(path: Path) -> Network:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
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
