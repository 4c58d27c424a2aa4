"""A fitted model's dataclasses as named arrays, and back.

The names of the dataclasses' fields are the keys in model files, so they must not change.
"""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar, get_type_hints

import numpy as np

Part = TypeVar("Part")


def flattened(part: Any, prefix: str) -> dict[str, np.ndarray]:
    """Return the arrays of a dataclass and of those inside it, under dotted names."""
    if not is_dataclass(part):
        return {prefix: np.asarray(part)}
    arrays: dict[str, np.ndarray] = {}
    for field in fields(part):
        arrays |= flattened(getattr(part, field.name), f"{prefix}.{field.name}")
    return arrays


def rebuilt(kind: type[Part], arrays: Mapping[str, np.ndarray], prefix: str) -> Part:
    """Undo `flattened` for a dataclass of finite numbers. Its `check` must come next."""
    values: dict[str, Any] = {}
    for name, hint in get_type_hints(kind).items():
        key = f"{prefix}.{name}"
        if isinstance(hint, type) and is_dataclass(hint):
            values[name] = rebuilt(hint, arrays, key)
        else:
            values[name] = numbers(arrays, key)
    return kind(**values)


def numbers(arrays: Mapping[str, np.ndarray], key: str) -> np.ndarray:
    array = np.asarray(arrays[key])
    require(array.dtype.kind in "bif" and np.isfinite(array).all(), key)
    return array.astype({"b": bool, "i": np.int64, "f": np.float64}[array.dtype.kind])


def require(holds: bool | np.bool_, what: str) -> None:
    if not holds:
        raise ValueError(f"The stored model is inconsistent in its {what}.")


def require_positions(array: np.ndarray, size: int, what: str) -> None:
    require(array.dtype.kind == "i" and ((array >= 0) & (array < size)).all(), what)
