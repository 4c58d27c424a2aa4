"""Some of Fashion-MNIST's pictures as a folder, so that they are read as a user's would be."""

import gzip
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np

from alcs_cdtm.errors import InputError
from alcs_cdtm.features.encoders.model_files import require_extra
from alcs_cdtm.features.encoders.pictures import DEFAULT_MODEL
from alcs_cdtm.features.encoders.vector_cache import cache_folder

_LABEL_FILE = "train-labels-idx1-ubyte.gz"
_CLASSES = (
    *("t-shirt", "trouser", "pullover", "dress", "coat"),
    *("sandal", "shirt", "sneaker", "bag", "ankle-boot"),
)
_SIDE = 28
_PICTURES_START, _LABELS_START = 16, 8  # the bytes in each file's header


def picture_folder(pictures: Path, name: str, counts: Mapping[str, int]) -> Path:
    """Return a folder in the cache with the first `counts` pictures of each class."""
    require_extra("images", DEFAULT_MODEL)
    from PIL import Image

    if (folder := cache_folder() / name).is_dir():
        return folder
    if not pictures.with_name(_LABEL_FILE).is_file():
        raise InputError(f"{_LABEL_FILE} must lie beside {pictures}.")
    pixels = _numbers(pictures, _PICTURES_START).reshape(-1, _SIDE, _SIDE)
    labels = _numbers(pictures.with_name(_LABEL_FILE), _LABELS_START)
    folder.parent.mkdir(parents=True, exist_ok=True)
    aside = Path(tempfile.mkdtemp(dir=folder.parent))
    for label, count in counts.items():
        (aside / label).mkdir()
        for row in np.flatnonzero(labels == _CLASSES.index(label))[:count]:
            Image.fromarray(pixels[row]).save(aside / label / f"{row:05}.png")
    with suppress(OSError):  # another process was first
        aside.rename(folder)
    shutil.rmtree(aside, ignore_errors=True)
    return folder


def _numbers(path: Path, start: int) -> np.ndarray:
    return np.frombuffer(gzip.decompress(path.read_bytes()), np.uint8, offset=start)
