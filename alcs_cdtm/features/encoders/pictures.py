"""An image model's vector for each picture file."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from alcs_cdtm.features.encoders.record import (
    IMAGE_MODEL,
    Encoder,
    ModelFiles,
    Network,
    load_network,
    require_extra,
)
from alcs_cdtm.features.encoders.vector_cache import cached_vectors, content_digest, open_cache
from alcs_cdtm.io.picture_files import Unreadable, file_stamp, longer_side, pixels, read_picture
from alcs_cdtm.progress import tracked

DEFAULT_MODEL = IMAGE_MODEL
_USUAL_SIDE = 224
_PICTURES_JUDGED = 50
_PICTURES_A_STEP = 32
_PIXELS_A_BATCH = 2 * _USUAL_SIDE**2
_IMAGENET = {"image_mean": (0.485, 0.456, 0.406), "image_std": (0.229, 0.224, 0.225)}


class PictureVectors(NamedTuple):
    """The `digests` of the readable files, a vector for each distinct one, and the `faults`."""

    digests: dict[Path, bytes]
    distinct: list[bytes]
    vectors: np.ndarray
    faults: dict[Path, str]


def side_for(files: ModelFiles, weights: str, paths: Sequence[Path]) -> int:
    """Return the model's own side, or half of it if it can take that and the pictures are tiny."""
    settings = files.settings("preprocessor_config.json")
    side = settings.get("crop_size") or settings.get("size") or _USUAL_SIDE
    side = int(min(side.values()) if isinstance(side, dict) else side)
    sides = list(filter(None, map(longer_side, paths[:: 1 + len(paths) // _PICTURES_JUDGED])))
    are_tiny = bool(sides) and max(sides) <= side // 2
    return side // 2 if are_tiny and side == _USUAL_SIDE and not weights.endswith(".onnx") else side


def picture_vectors(encoder: Encoder, paths: Sequence[Path]) -> PictureVectors:
    require_extra("images", encoder.name)
    model = _model(encoder)
    digests, faults = _digests(paths)
    by_digest = {digest: path for path, digest in digests.items()}
    distinct = list(by_digest)
    broken = {}

    def encode(places: Sequence[int]) -> dict[int, np.ndarray]:
        read = {}
        for place in places:
            try:
                path = by_digest[distinct[place]]
                read[place] = pixels(path, encoder.size, ignores_outliers=encoder.pixel_version > 1)
            except Unreadable as error:
                broken[distinct[place]] = str(error)
        return dict(zip(read, model.encode(list(read.values())), strict=True))

    vectors = cached_vectors(encoder, distinct, encode, _PICTURES_A_STEP)
    faults |= {path: broken[digest] for path, digest in digests.items() if digest in broken}
    readable = {path: digest for path, digest in digests.items() if digest not in broken}
    return PictureVectors(readable, distinct, vectors, faults)


def _digests(paths: Sequence[Path]) -> tuple[dict[Path, bytes], dict[Path, str]]:
    """Hash each file, unless the system says that it has not been touched since the last time."""
    digests = {}
    faults = {}
    new = {}
    with open_cache("files") as cache:
        for path in tracked(paths, "Reading pictures"):
            try:
                stamp = content_digest(file_stamp(path))
                known = dict(cache.get([stamp]))
                if not known:
                    known[stamp] = new[stamp] = content_digest(read_picture(path))
                digests[path] = known[stamp]
            except Unreadable as error:
                faults[path] = str(error)
        cache.put(new)
    return digests, faults


class PictureModel:
    """An image model. Its files are checked at once, but loaded only to encode a picture."""

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        self.files = encoder.files()
        settings: dict[str, Any] = _IMAGENET | self.files.settings("preprocessor_config.json")
        self.white = 255.0  # the level that becomes 1
        if encoder.pixel_version > 1:
            if settings.get("do_normalize") is False:
                settings |= {"image_mean": 0, "image_std": 1}
            is_rescaled = settings.get("do_rescale") is not False
            self.white = 1 / (settings.get("rescale_factor") or 1 / 255) if is_rescaled else 1
        self.mean = np.array(settings["image_mean"], np.float32)
        self.std = np.array(settings["image_std"], np.float32)

    def encode(self, pictures: Sequence[np.ndarray]) -> list[np.ndarray]:
        """Take arrays of rows by columns by red, green and blue, from 0 to 255."""
        vectors: list[np.ndarray] = []
        step = max(1, _PIXELS_A_BATCH // self.encoder.size**2)
        for start in range(0, len(pictures), step):
            batch = np.array(pictures[start : start + step], np.float32) / self.white
            batch = ((batch - self.mean) / self.std).transpose(0, 3, 1, 2)
            states = self._network({"pixel_values": np.ascontiguousarray(batch)})
            if states.ndim == 4:  # a convolutional network's map
                states = states.mean(axis=(2, 3))
            vectors.extend(states[:, 0] if states.ndim == 3 else states)
        return vectors

    @cached_property
    def _network(self) -> Network:
        return load_network(self.files, self.encoder.weights)


_model = lru_cache(maxsize=1)(PictureModel)
