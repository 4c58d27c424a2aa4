"""A pretrained model's files, in a folder or on the Hugging Face hub. Only data is read of them."""

import hashlib
import json
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from alcs_cdtm.errors import InputError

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


class EncoderUnavailable(InputError):
    """A model could not be fetched, or the libraries that run it are not installed."""


def has_extra(extra: str) -> bool:
    return all(map(find_spec, _EXTRAS[extra]))


def require_extra(extra: str, name: str) -> None:
    if not has_extra(extra):
        advice = f" {WITHOUT_DOWNLOAD}" * (extra == "text")
        raise EncoderUnavailable(
            f"The encoder {name} needs the extra '{extra}'. Install it with: "
            f'pip install ".[{extra}]".{advice}'
        )


class ModelFiles:
    """`name` is a folder, or else a model on the hub, whose first file fixes the `revision`."""

    def __init__(self, name: str, revision: str | None = None) -> None:
        folder = Path(name).expanduser()
        self.folder = folder.resolve() if folder.is_dir() else None
        if not self.folder and (folder.exists() or folder.is_absolute() or name[:1] in "."):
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
        try:
            return dict(json.loads(path.read_bytes())) if (path := self.find(file)) else {}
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
