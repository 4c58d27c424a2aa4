"""From a name or an import path in a config to an object that can run."""

import inspect
import pkgutil
import typing
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pydantic import PydanticUserError, TypeAdapter, ValidationError

from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.experiments.execution.fingerprint import fingerprint
from alcs_cdtm.experiments.specs import EstimatorSpec
from alcs_cdtm.limits import Limits
from alcs_cdtm.registry import LEARNERS, RULES, Entry, canonical_name

_ACTIVE_ML_ADAPTER = "alcs_cdtm.selection.peers"
# Under these parameters, a bare name stands for a class.
_HOLDS_AN_ESTIMATOR = {"estimator", "final_estimator", "rule"}


@dataclass(frozen=True)
class Recipe:
    """A class and its checked parameters, from which each cell builds its own object."""

    name: str
    cls: type
    params: dict[str, Any]
    limits: Limits | None
    takes_seed: bool  # itself, or through an estimator among its parameters
    identity: dict[str, Any]  # everything, the seed aside, that can change its results

    def build(self, seed: int | None) -> Any:
        params = _with_recipes_replaced(self.params, lambda recipe: recipe.build(seed))
        if _lacks_seed(self.cls, params):
            params["random_state"] = seed
        built = self.cls(**params)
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
    given = entry.params | spec.params | overrides
    params = _checked_params(cls, {k: _nested(k, v, where) for k, v in given.items()}, where)
    inner: list[Recipe] = []
    _with_recipes_replaced(params, inner.append)
    modules = [cls.__module__, *([_ACTIVE_ML_ADAPTER] if _is_active_ml_strategy(cls) else [])]
    identity = {
        "class": f"{cls.__module__}:{cls.__qualname__}",
        # The code covers the defaults, so spelling one out changes nothing.
        "params": {
            key: _with_recipes_replaced(value, lambda recipe: recipe.identity)
            for key, value in params.items()
            if key not in accepted or repr(value) != repr(accepted[key].default)
        },
        "code": [fingerprint(module) for module in modules],
    }
    takes_seed = _lacks_seed(cls, params) or any(recipe.takes_seed for recipe in inner)
    recipe = Recipe(name, cls, params, entry.limits, takes_seed, identity)
    try:
        recipe.build(0)
    except Exception as error:
        raise InputError(f"{where} cannot be built: {error}") from error
    return recipe


def _lacks_seed(cls: type, params: dict[str, Any]) -> bool:
    return "random_state" in inspect.signature(cls).parameters and "random_state" not in params


def _nested(key: str, value: Any, where: str) -> Any:
    """Turn each mapping with a `class` inside a parameter's value into a recipe."""
    if key in _HOLDS_AN_ESTIMATOR and isinstance(value, str) and value != "None":
        value = {"class": value}
    if isinstance(value, list):
        return [_nested("", item, where) for item in value]
    if not isinstance(value, dict):
        return value
    if "class" not in value and key not in _HOLDS_AN_ESTIMATOR:
        return {name: _nested("", item, where) for name, item in value.items()}
    try:
        spec = EstimatorSpec.model_validate({"name": value.get("class")} | value)
    except ValidationError as error:
        raise InputError(
            f"{where}: write a nested estimator as {{class: 'module:Class', params: {{...}}}}."
        ) from error
    return make_recipe(spec, LEARNERS | RULES, "nested estimator", {})


def _with_recipes_replaced(value: Any, replacement: Callable[[Recipe], Any]) -> Any:
    if isinstance(value, Recipe):
        return replacement(value)
    if isinstance(value, list):
        return [_with_recipes_replaced(item, replacement) for item in value]
    if isinstance(value, dict):
        return {key: _with_recipes_replaced(item, replacement) for key, item in value.items()}
    return value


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
        if key in types and checked[key] is not None and not isinstance(value, Recipe):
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
