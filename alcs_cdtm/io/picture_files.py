"""Reading a picture as a person sees it: upright, in colour, and with nothing transparent."""

import io
import stat
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

MAX_PICTURE_BYTES = 100_000_000
MAX_PIXELS = 80_000_000
# Pillow knows more, but hands some of those to other programs.
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "PPM", "AVIF")
_TOO_MANY_PIXELS = f"over {MAX_PIXELS / 1e6:.0f} million pixels"
_BACKDROP = (128, 128, 128, 255)  # both black and white drawings show on it


class Unreadable(Exception):
    """Its message says in a few words why a picture is left out."""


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


def pixels(path: Path, side: int) -> np.ndarray:
    """Return the whole picture, squeezed to a square, as rows by columns by red, green and blue."""
    from PIL import Image, ImageOps

    with _opened(path) as picture:
        picture.draft(None, (2 * side, 2 * side))  # a JPEG then decodes several times as fast
        picture = ImageOps.exif_transpose(picture)
        if picture.mode.startswith(("I", "F")):  # deep grey, which a plain conversion would clip
            levels = np.nan_to_num(np.asarray(picture, np.float32), posinf=0, neginf=0)
            levels = (levels - levels.min()) * (255 / (np.ptp(levels) or 1))
            picture = Image.fromarray(levels.round().astype(np.uint8))
        if picture.has_transparency_data:
            backdrop = Image.new("RGBA", picture.size, _BACKDROP)
            picture = Image.alpha_composite(backdrop, picture.convert("RGBA"))
        return np.asarray(picture.convert("RGB").resize((side, side), Image.Resampling.BICUBIC))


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
