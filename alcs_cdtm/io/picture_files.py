"""Reading a picture as a person sees it: upright, in colour, and with nothing transparent."""

import io
import re
import shutil
import stat
import tempfile
import warnings
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

MAX_PICTURE_BYTES = 100_000_000
MAX_PIXELS = 80_000_000
# Pillow knows more, but hands some of those to other programs.
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "PPM", "AVIF", "JPEG2000", "ICO")
# HEIC is not read, but whoever has such files should be told so.
PICTURE_SUFFIXES = (
    *(".jpg", ".jpeg", ".jfif", ".png", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".avif"),
    *(".ppm", ".pgm", ".pbm", ".pnm", ".jp2", ".ico", ".heic", ".heif"),
)
_PICTURE_START = re.compile(
    rb"\xff\xd8\xff|\x89PNG|GIF8[79]a|BM.{4}\0{4}|II\*\0|MM\0\*|RIFF.{4}WEBP|P[56]\s+\d+\s+\d"
    rb"|.{4}(?:ftyp(?:avif|heic)|jP  )",
    re.DOTALL,
)
_NO_DATA_TAG = 42113  # in which a GeoTIFF names the level that stands for no measurement
_TAIL_PERCENT = 0.5
_FARTHEST_LEVEL = 5  # from the usual levels, in multiples of their range
_TOO_MANY_PIXELS = f"over {MAX_PIXELS / 1e6:.0f} million pixels"
_BACKDROP = (128, 128, 128, 255)  # both black and white drawings show on it


class Unreadable(Exception):
    """Its message says in a few words why a picture is left out."""


class StoredPictures:
    """The pictures that a table holds as bytes. Each becomes a temporary file when it is needed."""

    def __init__(self, contents: dict[str, bytes]) -> None:
        self.contents = contents

    def path(self, name: str) -> Path:
        path = self._folder / name
        if not path.exists():
            path.write_bytes(self.contents[name])
        return path

    @cached_property
    def _folder(self) -> Path:
        folder = tempfile.mkdtemp(prefix="alcs-cdtm-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        return Path(folder)


def is_picture(content: bytes) -> bool:
    """Judge by the first bytes, without Pillow."""
    return bool(_PICTURE_START.match(content))


def file_stamp(path: Path) -> bytes:
    """Return what changes whenever the file does."""
    with _errors_as_unreadable():
        status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise Unreadable("not a file")
    if status.st_size > MAX_PICTURE_BYTES:
        raise Unreadable(f"over {MAX_PICTURE_BYTES / 1e6:.0f} MB")
    times = status.st_mtime_ns, status.st_ctime_ns
    return ascii((str(path.absolute()), status.st_ino, status.st_size, times)).encode()


def read_picture(path: Path) -> bytes:
    file_stamp(path)  # refuses a device or a huge file
    with _errors_as_unreadable():
        return path.read_bytes()


def longer_side(path: Path) -> int | None:
    with suppress(Unreadable), _opened(path) as picture:
        return int(max(picture.size))
    return None


def pixels(path: Path, side: int, *, ignores_outliers: bool = True) -> np.ndarray:
    """Return the whole picture, squeezed to a square, as rows by columns by red, green and blue."""
    from PIL import Image, ImageOps

    with _opened(path) as picture:
        no_data = getattr(picture, "tag_v2", {}).get(_NO_DATA_TAG)
        picture.draft(None, (2 * side, 2 * side))  # a JPEG then decodes several times as fast
        picture.load()
        # This turns the picture, and then writes its tags again, which fails on any odd one.
        with suppress(Exception):
            ImageOps.exif_transpose(picture, in_place=True)
        if picture.mode.startswith(("I", "F")):  # deep grey, which a plain conversion would clip
            levels = np.asarray(picture, np.float32)
            if ignores_outliers:
                levels = _without_outliers(levels, no_data)
            levels = np.nan_to_num(levels, posinf=0, neginf=0)
            levels = (levels - levels.min()) * (255 / (np.ptp(levels) or 1))
            picture = Image.fromarray(levels.round().astype(np.uint8))
        if picture.has_transparency_data:
            backdrop = Image.new("RGBA", picture.size, _BACKDROP)
            picture = Image.alpha_composite(backdrop, picture.convert("RGBA"))
        return np.asarray(picture.convert("RGB").resize((side, side), Image.Resampling.BICUBIC))


def _without_outliers(levels: np.ndarray, no_data: str | None) -> np.ndarray:
    """Clip the levels that would squeeze all others into one grey: "no data", and hot pixels."""
    is_measured = np.isfinite(levels)
    with suppress(ValueError, TypeError), np.errstate(over="ignore"):
        is_measured &= levels != np.float32(no_data or "nan")
    measured = levels[is_measured].astype(float)
    if not measured.size:
        return np.zeros_like(levels)
    lowest, highest = measured.min(), measured.max()
    # An unnamed "no data" may fill much of the picture, but it is the lowest or highest level.
    inner = measured[(measured > lowest) & (measured < highest)]
    if inner.size:
        low, high = np.percentile(inner, [_TAIL_PERCENT, 100 - _TAIL_PERCENT], method="nearest")
        usual_range = high - low or np.ptp(inner) or min(low - lowest, highest - high)
        reach = _FARTHEST_LEVEL * usual_range
        usual = measured[(measured >= low - reach) & (measured <= high + reach)]
        lowest, highest = usual.min(), usual.max()
    return np.where(is_measured, levels, lowest).clip(lowest, highest).astype(np.float32)


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    from PIL import Image

    content = io.BytesIO(read_picture(path))
    Image.init()
    formats = [name for name in _FORMATS if name in Image.OPEN]
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(content, "r", formats) as picture:
            if picture.width * picture.height > MAX_PIXELS:
                raise Unreadable(_TOO_MANY_PIXELS)
            yield picture
    except Image.DecompressionBombError:
        raise Unreadable(_TOO_MANY_PIXELS) from None
    except Image.UnidentifiedImageError:
        raise Unreadable("not a picture in a known format") from None
    except (Unreadable, MemoryError):
        raise
    except Exception:  # a decoder may raise anything at bytes that it does not expect
        raise Unreadable("damaged") from None


@contextmanager
def _errors_as_unreadable() -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        raise Unreadable(str(getattr(error, "strerror", None) or error).lower()) from None
