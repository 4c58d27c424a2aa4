"""From a name, an import path or an object in a config to an object that can run."""

import inspect
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from pydantic import ValidationError
from sklearn.base import clone

from alcs_cdtm.errors import InputError
from alcs_cdtm.experiments.execution.fingerprint import fingerprint, is_library
from alcs_cdtm.experiments.execution.identity import described
from alcs_cdtm.experiments.execution.parameters import checked_params
from alcs_cdtm.experiments.specs import EstimatorSpec, Given
from alcs_cdtm.limits import Limits, limits_of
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
    template: Given | None = None  # an object to copy, in place of calling the class

    def build(self, seed: int | None) -> Any:
        built = self._unadapted(seed)
        if is_active_ml_strategy(self.cls):
            return pkgutil.resolve_name(f"{_ACTIVE_ML_ADAPTER}:adapt")(built)
        return built

    def telling(self, cls: type, **params: Any) -> "Recipe":
        """Pass on what only the dataset can say, to each object of this class at any depth."""
        own = _with_recipes_replaced(self.params, lambda recipe: recipe.telling(cls, **params))
        return replace(self, params=own | params if self.cls is cls else own)

    def _unadapted(self, seed: int | None) -> Any:
        is_strategy = is_active_ml_strategy(self.cls)  # which may wrap another
        build = Recipe._unadapted if is_strategy else Recipe.build
        params = _with_recipes_replaced(self.params, lambda recipe: build(recipe, seed))
        if self.template:
            built, later = _seeded(clone(self.template.value, safe=False), seed), params
        else:
            later = {key: params.pop(key) for key in list(params) if _is_a_path(self.cls, key)}
            if is_strategy and "classes" in _defaults(self.cls):
                params["classes"] = [0, 1]  # until the adapter knows them
            built = self.cls(**params | dict.fromkeys(_open_seed(self.cls, params), seed))
        if later:
            built.set_params(**later)
        return built


def make_recipe(
    spec: EstimatorSpec, builtin: dict[str, Entry], kind: str, overrides: dict[str, Any]
) -> Recipe:
    """Import the class, check the parameters, and build it once so that mistakes show early."""
    source, name, given = spec.source or spec.name, spec.name, spec.params | overrides
    if isinstance(source, str) and not (spec.steps or ":" in source or "." in source):
        known = canonical_name(source, builtin, kind)
        name, source = name if spec.source else known, builtin[known].path
        given = builtin[known].params | given
    where = f"The {kind} '{name}'"
    params: dict[str, Any] = {}
    template = None
    if spec.steps:
        cls, params["steps"] = _pipeline(spec.steps)
    elif isinstance(source, str):
        cls = _imported(source, where, inspect.isclass, "Class")
    elif inspect.isclass(source.value):
        cls = source.value
    else:
        cls, template = type(source.value), source
    # In a user's own class, `rule: min` is just a word.
    library = cls.__module__.partition(".")[0]
    takes_names = library == "alcs_cdtm" or (library != "__main__" and is_library(library))
    params |= {key: _nested(key * takes_names, value, where) for key, value in given.items()}
    if not template:
        own = {key: value for key, value in params.items() if not _is_a_path(cls, key)}
        params |= checked_params(cls, own, where)
    try:
        recipe = composed(name, cls, params, template)
        recipe.build(0)
    except Exception as error:
        raise InputError(f"{where} cannot be built: {error}") from error
    return recipe


def composed(name: str, cls: type, params: dict[str, Any], template: Given | None = None) -> Recipe:
    """Return the recipe of a class whose parameters are checked, and may hold recipes."""
    inner: list[Recipe] = []
    _with_recipes_replaced(params, inner.append)
    defaults = {} if template else _defaults(cls)
    identity = {
        "code": described(clone(template.value, safe=False) if template else cls),
        "adapter": is_active_ml_strategy(cls) and fingerprint(_ACTIVE_ML_ADAPTER),
        # The code covers the defaults, so spelling one out changes nothing.
        "params": {
            key: described(_with_recipes_replaced(value, lambda recipe: recipe.identity))
            for key, value in params.items()
            if key not in defaults or repr(value) != repr(defaults[key])
        },
    }
    is_open = _open_seeds_in(template.value) if template else _open_seed(cls, params)
    takes_seed = bool(is_open) or any(recipe.takes_seed for recipe in inner)
    return Recipe(name, cls, params, limits_of(cls), takes_seed, identity, template)


def is_active_ml_strategy(cls: type) -> bool:
    bases = (base.__module__ for base in cls.__mro__)
    return hasattr(cls, "query") and any(base.startswith("skactiveml.") for base in bases)


def _imported(path: str, where: str, is_right: Callable[[Any], bool], noun: str) -> Any:
    try:
        found = pkgutil.resolve_name(path)
    except Exception as error:  # importing runs the user's code, which may raise anything
        raise InputError(
            f"{where}: cannot import '{path}' ({type(error).__name__}: {error}). "
            f"Write 'module:{noun}', with the module installed or beside the config."
        ) from error
    if not is_right(found):
        raise InputError(f"{where}: '{path}' is not a {noun.lower()}. Write 'module:{noun}'.")
    return found


def _pipeline(specs: list[EstimatorSpec]) -> tuple[type, list[tuple[str, Recipe]]]:
    """Only imbalanced-learn's pipeline takes a resampler, which it skips when predicting."""
    steps = [(spec.step_name, make_recipe(spec, LEARNERS, "step", {})) for spec in specs]
    if len(dict(steps)) < len(steps):
        raise InputError("Two steps of a pipeline have the same name. Give each its own 'name'.")
    library = "imblearn" if any(hasattr(s.cls, "fit_resample") for _, s in steps) else "sklearn"
    return _imported(f"{library}.pipeline:Pipeline", "A pipeline", inspect.isclass, "Class"), steps


@cache
def _defaults(cls: type) -> dict[str, Any]:
    return {key: each.default for key, each in inspect.signature(cls).parameters.items()}


def _is_a_path(cls: type, key: str) -> bool:
    """Tell scikit-learn's `step__parameter`, which is set once the object is built."""
    return "__" in key and key not in _defaults(cls) and hasattr(cls, "set_params")


def _open_seed(cls: type, params: dict[str, Any]) -> list[str]:
    return ["random_state"] * ("random_state" in _defaults(cls) and "random_state" not in params)


def _open_seeds_in(model: Any) -> list[str]:
    params = model.get_params() if hasattr(model, "get_params") else getattr(model, "__dict__", {})
    return [key for key in params if key.split("__")[-1] == "random_state" and params[key] is None]


def _seeded(model: Any, seed: int | None) -> Any:
    if seeds := dict.fromkeys(_open_seeds_in(model), seed):
        model.set_params(**seeds) if hasattr(model, "set_params") else vars(model).update(seeds)
    return model


def _nested(key: str, value: Any, where: str) -> Any:
    """Turn each estimator inside a parameter's value into a recipe, and import each function."""
    holds_an_estimator = key.split("__")[-1] in _HOLDS_AN_ESTIMATOR
    is_named = holds_an_estimator and isinstance(value, str) and value != "None"
    if is_named or (hasattr(value, "get_params") and not inspect.isclass(value)):
        value = {"class": value}
    if type(value) in (list, tuple):
        return type(value)(_nested("", item, where) for item in value)
    if not isinstance(value, dict):
        return value
    if list(value) == ["function"]:
        return _imported(str(value["function"]), where, callable, "function")
    if "class" not in value and not holds_an_estimator:
        return {name: _nested("", item, where) for name, item in value.items()}
    try:
        spec = EstimatorSpec.model_validate(value)
    except ValidationError as error:
        raise InputError(
            f"{where}: write a nested estimator as {{class: 'module:Class', params: {{...}}}}."
        ) from error
    return make_recipe(spec, LEARNERS | RULES, "nested estimator", {})


def _with_recipes_replaced(value: Any, replacement: Callable[[Recipe], Any]) -> Any:
    if isinstance(value, Recipe):
        return replacement(value)
    if type(value) in (list, tuple):
        return type(value)(_with_recipes_replaced(item, replacement) for item in value)
    if isinstance(value, dict):
        return {key: _with_recipes_replaced(item, replacement) for key, item in value.items()}
    return value
