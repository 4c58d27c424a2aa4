"""Hashes of the code and the values behind a result, so that an edit recomputes only what it can
change. Code from a notebook counts too.
"""

import ast
import dis
import hashlib
import importlib
import importlib.metadata
import importlib.util
import pkgutil
import re
import site
import sys
import uuid
import warnings
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import joblib

# These word messages and refuse input; they never change a number.
_INERT = {
    "alcs_cdtm",
    "alcs_cdtm.errors",
    "alcs_cdtm.limits",
    "alcs_cdtm.progress",
    "alcs_cdtm.wording",
    "alcs_cdtm.registry",
}
_INERT_LIBRARIES = {"pydantic", "threadpoolctl", "tqdm"}
# These import a module that a string names.
_IMPORTERS = {"import_module", "resolve_name", "__import__"}
_MODULE_NAME = re.compile(r"\w+(\.\w+)*")
# The users' own source files as they were when they were hashed, by module.
own_sources: dict[str, tuple[Path, bytes]] = {}
# Python's own entries in a class, which say nothing of what it does.
_BOOKKEEPING = re.compile(r"__(dict|weakref|doc|module|firstlineno|slotnames|annotat\w+)__|_abc_.*")


def forget_edited_modules() -> None:
    """In a notebook, files change between runs. Import and hash them anew if any has."""
    if all(path.is_file() and path.read_bytes() == then for path, then in own_sources.values()):
        return
    for name, (path, _) in own_sources.items():
        sys.modules.pop(name, None)
        # Python would trust this file after an edit of the same length in the same second.
        Path(importlib.util.cache_from_source(str(path))).unlink(missing_ok=True)
    own_sources.clear()
    for cached in (fingerprint, is_library, _parse, _version):
        cached.cache_clear()


@cache
def fingerprint(module: str) -> str:
    """Hash a module and all that it imports: source for own code, versions for libraries.

    Comments, docstrings and layout do not count.
    """
    parts, waiting = {}, [module]
    while waiting:
        name = waiting.pop()
        top = name.partition(".")[0]
        if name in parts or name in _INERT or top in {*sys.stdlib_module_names, *_INERT_LIBRARIES}:
            continue
        if is_library(top):
            parts[top] = _version(top)
        if name == module or not is_library(top):
            parts[name], imported = _parse(name)
            waiting += imported
            if top != "alcs_cdtm" and "." in name:  # our own packages only gather names
                waiting.append(name.rpartition(".")[0])
    text = "\n".join(f"{name}\n{part}" for name, part in sorted(parts.items()) if part)
    return hashlib.sha256(text.encode()).hexdigest()


@cache
def is_library(top_level_name: str) -> bool:
    """Tell an installed third-party package from this one and from a user's own files."""
    if top_level_name == "alcs_cdtm":
        return False
    location = module_location(top_level_name)
    if location is None:
        return True
    installed = [*site.getsitepackages(), site.getusersitepackages()]
    if any(location.is_relative_to(folder) for folder in installed):
        return True
    # Environment modules and .pth files put libraries elsewhere, with pip's records beside them.
    package = location.parent if location.name.startswith("__init__.") else location
    return any(each.name in _installed_in(each.parent) for each in (package, package.resolve()))


@cache
def _installed_in(folder: Path) -> set[str]:
    """Return the files and folders that an installer put here. A project's checkout has none."""
    if folder.name in ("site-packages", "dist-packages"):
        return {path.name for path in folder.iterdir()}
    records = (
        each.read_text("RECORD") for each in importlib.metadata.distributions(path=[str(folder)])
    )
    return {
        re.split(r"[/,]", line)[0] for record in records for line in (record or "").splitlines()
    }


def module_location(name: str) -> Path | None:
    try:
        spec = importlib.util.find_spec(name)
    except Exception:  # finding a submodule imports its parent, which may raise anything
        return None
    if spec is None:
        return None
    places = [spec.origin] if spec.has_location else list(spec.submodule_search_locations or [])
    return Path(str(places[0])) if places else None


@cache
def _version(library: str) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):  # some libraries deprecate the attribute
            stated = getattr(importlib.import_module(library), "__version__", None)
    except ImportError:
        return ""
    if stated:
        return str(stated)
    distributions = _distributions_by_package().get(library, [])
    return " ".join(map(importlib.metadata.version, distributions))


# It reads the records of every installed package, which takes up to a second.
_distributions_by_package = cache(importlib.metadata.packages_distributions)


@cache
def _parse(name: str) -> tuple[str, list[str]]:
    """Return a module's bare code and the names it imports; nothing if `name` is no module."""
    path = module_location(name)
    if path is None or not path.is_file():
        return "", []
    if path.suffix != ".py":
        return hashlib.sha256(path.read_bytes()).hexdigest(), []
    tree = ast.parse(source := path.read_bytes())
    if (top := name.partition(".")[0]) != "alcs_cdtm" and not is_library(top):
        own_sources[name] = path, source
    package = name if path.name == "__init__.py" else name.rpartition(".")[0]
    imported: list[str] = []
    for node in ast.walk(tree):
        imported += _imported_names(node, package)
        documented = ast.Module | ast.ClassDef | ast.FunctionDef
        if isinstance(node, documented) and ast.get_docstring(node) is not None:
            del node.body[0]
    return ast.unparse(tree), imported


def _imported_names(node: ast.AST, package: str) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and (package or not node.level):
        origin = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
        # In ``from package import name``, the name may itself be a module.
        members = [f"{origin}.{alias.name}" for alias in node.names]
        yield from members
        if not (origin.startswith("alcs_cdtm.") and all(map(module_location, members))):
            yield origin
    elif isinstance(node, ast.Call) and node.args and _called_name(node) in _IMPORTERS:
        # Of a name that is put together, such as f"package.{module}", the start is known.
        name = node.args[0].values[0] if isinstance(node.args[0], ast.JoinedStr) else node.args[0]
        if isinstance(name, ast.Constant) and (module := _MODULE_NAME.match(str(name.value))):
            yield module[0]


def _called_name(call: ast.Call) -> str:
    return getattr(call.func, "attr", None) or getattr(call.func, "id", "")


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
