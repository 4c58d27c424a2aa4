"""Validating a config, and narrowing it to some datasets or methods."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from alcs_cdtm.data.catalog import catalog
from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.experiments.config.files import ConfigFile, read_config
from alcs_cdtm.experiments.config.keys import Config
from alcs_cdtm.experiments.specs import DatasetSpec, MethodSpec
from alcs_cdtm.registry import LEARNERS, RULES, SELECTORS, canonical_name
from alcs_cdtm.wording import counted

_METHODS = SELECTORS | RULES | LEARNERS


def load_config(path: Path) -> Config:
    return validated(read_config(path))


def validated(file: ConfigFile) -> Config:
    """Check every key, and give the built-in methods their own spelling."""
    try:
        config = Config.model_validate(file.content)
    except ValidationError as error:
        problems = "\n".join(_explain(problem) for problem in error.errors())
        raise InputError(f"{file.where}: {problems}") from error
    named = [_with_builtin_spelling(spec) for spec in config.methods]
    shown = [variant for spec in named for variant in spec.variants()]
    control = _pick(shown, [config.control], {}, MethodSpec)[0].name if config.control else None
    return config.model_copy(update={"methods": named, "control": control})


def narrowed(config: Config, datasets: Sequence[str] = (), methods: Sequence[str] = ()) -> Config:
    """Pick from the config's datasets and methods, or add built-in ones. The title says so."""
    picked: dict[str, Any] = {
        "datasets": _pick(config.datasets, datasets, catalog(), DatasetSpec),
        "methods": _pick(config.methods, methods, _METHODS, MethodSpec),
    }
    changes = [
        counted(len(specs), f"chosen {key.removesuffix('s')}")
        for key, specs in picked.items()
        if getattr(config, key) and _names(specs) != _names(getattr(config, key))
    ]
    if config.title and changes:
        picked["title"] = f"{config.title} (run on {' and '.join(changes)})"
    return config.model_copy(update=picked)


def _names(specs: list[Any]) -> set[str]:
    return {spec.name.casefold() for spec in specs}


def _explain(problem: Any) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in problem["loc"])
    key = "".join(steps).lstrip(".")
    if problem["type"] == "value_error":
        reason = str(problem["ctx"]["error"])
    elif problem["type"] == "missing":
        reason = "This key is required."
    else:
        reason = f"{problem['msg']}, not {str(problem['input'])[:60]!r}."
    return f"{key}: {reason}" if key else reason


def _with_builtin_spelling(spec: MethodSpec) -> MethodSpec:
    if spec.source or spec.steps or ":" in spec.name:
        return spec
    return spec.model_copy(update={"name": canonical_name(spec.name, _METHODS)})


def _pick(specs: list[Any], names: Sequence[str], builtin: dict[str, Any], kind: Any) -> list[Any]:
    if not names:
        return specs
    available = {name.casefold(): kind(name=name) for name in builtin}
    available |= {spec.name.casefold(): spec for spec in specs}
    for name in names:
        if name.casefold() not in available:
            choices = [spec.name for spec in [*specs, *available.values()]]
            noun = "dataset" if kind is DatasetSpec else "method"
            raise InputError(f"Unknown {noun} '{name}'. {suggestion(name, choices)}")
    return [available[name] for name in dict.fromkeys(name.casefold() for name in names)]
