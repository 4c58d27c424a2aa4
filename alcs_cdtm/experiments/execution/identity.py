"""Any Python value as plain data for a cell's key, code from a notebook included."""

import dis
import pkgutil
import re
import uuid
from functools import partial
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import joblib

from alcs_cdtm.experiments.execution.fingerprint import fingerprint

# Python's own entries in a class, which say nothing of what it does.
_BOOKKEEPING = re.compile(r"__(dict|weakref|doc|module|firstlineno|slotnames|annotat\w+)__|_abc_.*")


def described(value: Any, inside: tuple[int, ...] = ()) -> Any:
    """Return JSON data that changes whenever the value, or any code that it uses, does."""
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if id(value) in inside:
        return "itself"
    describe = partial(described, inside=(*inside, id(value)))
    if isinstance(value, list | tuple):
        return list(map(describe, value))
    if isinstance(value, set | frozenset):
        return sorted(map(repr, map(describe, value)))
    if isinstance(value, dict):
        return {repr(key): describe(item) for key, item in value.items()}
    if isinstance(value, ModuleType):
        return fingerprint(value.__name__)
    if isinstance(value, type | FunctionType) and _has_a_file(value):
        return [f"{value.__module__}:{value.__qualname__}", fingerprint(value.__module__)]
    if (parts := _parts(value)) is not None:
        return describe(parts)
    try:
        return [describe(type(value)), joblib.hash(value)]
    except Exception:  # what cannot be compared is never taken for something stored
        return uuid.uuid4().hex


def _has_a_file(code: Any) -> bool:
    """Tell whether a worker would import this, or would be sent a copy."""
    try:
        found = pkgutil.resolve_name(f"{code.__module__}:{code.__qualname__}")
    except (ValueError, AttributeError, ImportError):
        return code.__module__ == "builtins" and isinstance(code, type)
    return found is code and code.__module__ != "__main__"


def _parts(value: Any) -> Any:
    """Return what a class, function or object is made of; None if only its pickle tells."""
    if isinstance(value, type):
        own = {name: item for name, item in vars(value).items() if not _BOOKKEEPING.fullmatch(name)}
        return value.__name__, value.__bases__, own
    if isinstance(value, FunctionType):
        used = sorted(
            _arguments(value.__code__, "LOAD_GLOBAL", "LOAD_NAME") & value.__globals__.keys()
        )
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        defaults = value.__defaults__, value.__kwdefaults__
        imported = [
            fingerprint(name) for name in sorted(_arguments(value.__code__, "IMPORT_NAME")) if name
        ]
        return (
            value.__code__,
            imported,
            defaults,
            cells,
            {name: value.__globals__[name] for name in used},
        )
    if isinstance(value, CodeType):
        return value.co_code.hex(), value.co_consts, value.co_names, value.co_varnames
    if isinstance(value, MethodType):
        return value.__func__, value.__self__
    if isinstance(value, staticmethod | classmethod):
        return value.__func__
    if isinstance(value, property):
        return value.fget, value.fset
    if isinstance(value, partial):
        return value.func, value.args, value.keywords
    is_plain_object = type(value).__new__ is object.__new__ and hasattr(value, "__dict__")
    return (type(value), vars(value)) if is_plain_object and not _is_data(value) else None


def _is_data(value: Any) -> bool:
    return hasattr(value, "shape")


def _arguments(code: CodeType, *operations: str) -> set[str]:
    """Return the names that these operations take, in the code and in the functions inside it."""
    own = {step.argval for step in dis.get_instructions(code) if step.opname in operations}
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return own.union(*(_arguments(each, *operations) for each in inner))
