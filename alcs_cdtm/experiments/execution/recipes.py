"""From a name or an import path in a config to an object that can run."""

import inspect
import pkgutil
import typing
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pydantic import PydanticUserError, TypeAdapter, ValidationError

from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.experiments.execution.fingerprint import fingerprint
from alcs_cdtm.experiments.specs import EstimatorSpec
from alcs_cdtm.limits import Limits
from alcs_cdtm.registry import Entry, canonical_name

_ACTIVE_ML_ADAPTER = "alcs_cdtm.selection.peers"


@dataclass(frozen=True)
class Recipe:
    """A class and its checked parameters, from which each cell builds its own object."""

    name: str
    cls: type
    params: dict[str, Any]
    limits: Limits | None
    takes_seed: bool
    identity: dict[str, Any]  # everything, the seed aside, that can change its results

    def build(self, seed: int | None) -> Any:
        built = self.cls(**self.params, **({"random_state": seed} if self.takes_seed else {}))
        if _is_active_ml_strategy(self.cls):
            return pkgutil.resolve_name(f"{_ACTIVE_ML_ADAPTER}:adapt")(built)
        return built


def make_recipe(
    spec: EstimatorSpec, builtin: dict[str, Entry], kind: str, overrides: dict[str, Any]
) -> Recipe:
    """Import the class, check the parameters, and build it once so that mistakes show early."""
    source = spec.source or spec.name
    if ":" in source or "." in source:
        entry, name = Entry(source, summary=""), spec.name
    else:
        known = canonical_name(source, builtin, kind)
        entry, name = builtin[known], spec.name if spec.source else known
    where = f"The {kind} '{name}'"
    try:
        cls = pkgutil.resolve_name(entry.path)
    except Exception as error:  # importing runs the user's code, which may raise anything
        raise InputError(
            f"{where}: cannot import '{entry.path}' ({type(error).__name__}: {error}). "
            "Write 'module:Class', with the module installed or beside the config."
        ) from error
    if not inspect.isclass(cls):
        raise InputError(f"{where}: '{entry.path}' is not a class. Write 'module:Class'.")
    accepted = inspect.signature(cls).parameters
    params = _checked_params(cls, entry.params | spec.params | overrides, where)
    modules = [cls.__module__, *([_ACTIVE_ML_ADAPTER] if _is_active_ml_strategy(cls) else [])]
    identity = {
        "class": f"{cls.__module__}:{cls.__qualname__}",
        # The code covers the defaults, so spelling one out changes nothing.
        "params": {
            key: value
            for key, value in params.items()
            if key not in accepted or repr(value) != repr(accepted[key].default)
        },
        "code": [fingerprint(module) for module in modules],
    }
    takes_seed = "random_state" in accepted and "random_state" not in params
    recipe = Recipe(name, cls, params, entry.limits, takes_seed, identity)
    try:
        recipe.build(0)
    except Exception as error:
        raise InputError(f"{where} cannot be built: {error}") from error
    return recipe


def _checked_params(cls: type, params: dict[str, Any], where: str) -> dict[str, Any]:
    """Refuse unknown names, and convert each value to its annotated type where there is one."""
    accepted = inspect.signature(cls).parameters
    takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in accepted.values())
    types: dict[str, Any] = {k: bool for k, p in accepted.items() if isinstance(p.default, bool)}
    with suppress(NameError, TypeError):
        types |= typing.get_type_hints(inspect.getattr_static(cls, "__init__"))
    checked = {}
    for key, value in params.items():
        if key not in accepted and not takes_any:
            advice = suggestion(key, accepted) if accepted else "It takes none."
            raise InputError(f"{where} has no parameter '{key}'. {advice}")
        checked[key] = None if value == "None" else value
        if key in types and checked[key] is not None:
            try:
                checked[key] = TypeAdapter(types[key]).validate_python(value)
            except ValidationError as error:
                reason = error.errors()[0]["msg"]
                raise InputError(f"{where}, parameter '{key}': {reason}, not {value!r}.") from error
            except PydanticUserError:
                continue  # a type that only the class itself can judge
    return checked


def _is_active_ml_strategy(cls: type) -> bool:
    return any(base.__module__.startswith("skactiveml.") for base in cls.__mro__)
