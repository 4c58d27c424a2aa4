"""Cells that hold a list, a struct, bytes or a picture, as JSON, Parquet and DataFrames may."""

import hashlib
import io
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from alcs_cdtm.io.picture_files import is_picture

# What a column of containers holds. Messages give it as the reason for leaving the column out.
LISTS, STRUCTS, BYTES, PICTURES = "lists", "structs", "bytes", "pictures"

_LIST_TYPES = (list, tuple, set, frozenset, np.ndarray, pd.Series)
_BYTES_TYPES = (bytes, bytearray, memoryview)
_CONTROL_CODE = re.compile(r"[\x00-\x08\x0e-\x1f]")
_MOST_NUMBERS_SHOWN, _MOST_BYTES_SHOWN = 10, 32


class StoredDecimal(str):
    """The text of a number with decimals that its file holds as a number, not as text."""


def has_containers(values: Iterable[Any]) -> bool:
    return any(
        issubclass(kind, (*_LIST_TYPES, *_BYTES_TYPES, Mapping)) or _is_pillow_image(kind)
        for kind in set(map(type, values))
    )


def is_list(value: Any) -> bool:
    return isinstance(value, _LIST_TYPES) and getattr(value, "ndim", 1) > 0


def container_kind(value: Any) -> str | None:
    """Return what kind of container an `unpacked` value is; None for a plain value."""
    if isinstance(value, bytes):
        return PICTURES if is_picture(value) else BYTES
    if isinstance(value, Mapping):
        return STRUCTS
    return LISTS if is_list(value) else None


def unpacked(value: Any) -> Any:
    """Return the one value that a container stands for, if it does, and None for a blank.

    A list of one is its item, bytes of UTF-8 are their text, and a picture is its file's bytes.
    """
    while is_list(value) and len(value) == 1:
        (value,) = value
    if is_list(value):
        return value if len(value) else None
    if isinstance(value, Mapping):
        if set(value) == {"bytes", "path"}:  # how Hugging Face's datasets hold a picture
            return unpacked(value["bytes"] or value["path"])
        return value or None
    if isinstance(value, _BYTES_TYPES):
        return _text_or_bytes(bytes(value))
    if _is_pillow_image(type(value)):
        file = io.BytesIO()
        value.save(file, "TIFF")  # which holds every mode
        return file.getvalue()
    return None if pd.isna(value) is True else value


def shown(value: Any) -> str:
    """Return an `unpacked` value for a person to read. Different values are shown differently."""
    kind = container_kind(value)
    if kind is None:
        return "" if value is None else str(value)
    if kind == PICTURES:
        return f"picture-{_checksum(value)}"
    if kind == BYTES:
        is_short = len(value) <= _MOST_BYTES_SHOWN
        return value.hex() if is_short else f"{len(value):,} bytes ({_checksum(value)})"
    numbers = as_numbers(value) if kind == LISTS else None
    if numbers is not None and numbers.size > _MOST_NUMBERS_SHOWN:
        return f"{numbers.size:,} numbers ({_checksum(numbers.tobytes())})"
    return "; ".join(_items(value))


def as_numbers(value: Any) -> np.ndarray | None:
    try:
        return np.asarray(value, dtype=float)
    except (ValueError, TypeError):
        return None


def _items(container: Any) -> Iterator[str]:
    items = container.values() if isinstance(container, Mapping) else container
    texts = filter(None, (shown(unpacked(item)) for item in items))
    return iter(sorted(texts)) if isinstance(container, set | frozenset) else texts


def _text_or_bytes(content: bytes) -> str | bytes:
    try:
        text = content.decode()
    except UnicodeError:
        return content
    return content if _CONTROL_CODE.search(text) or is_picture(content) else text


def _is_pillow_image(kind: type) -> bool:
    return any(base.__module__ == "PIL.Image" for base in kind.__mro__)  # Pillow may be absent


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]
