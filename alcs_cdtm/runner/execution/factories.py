"""From a name, an import path or an object in a config to a factory of checked estimators."""

import inspect
import pkgutil
import typing
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from pydantic import PydanticUserError, TypeAdapter, ValidationError
from sklearn.base import clone

from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.limits import Limits, limits_of
from alcs_cdtm.registry import LEARNERS, RULES, Entry, canonical_name
from alcs_cdtm.runner.execution.fingerprint import described, fingerprint, is_library
from alcs_cdtm.runner.specs import EstimatorSpec, PythonObject

_ACTIVE_ML_ADAPTER = "alcs_cdtm.selection.peers"
# Under these parameters, a bare name stands for a class.
_HOLDS_AN_ESTIMATOR = {"estimator", "final_estimator", "rule"}

_PEERS = ' That library comes with the extra: pip install ".[peers]"'


@dataclass(frozen=True)
class EstimatorFactory:
    """A class and its checked parameters, from which each cell builds its own object."""

    name: str
    cls: type
    params: dict[str, Any]
    limits: Limits | None
    takes_seed: bool  # itself, or through an estimator among its parameters
    identity: dict[str, Any]  # everything, the seed aside, that can change its results
    template: PythonObject | None = None  # an object to copy, in place of calling the class

    def build(self, seed: int | None) -> Any:
        built = self._unadapted(seed)
        if is_active_ml_strategy(self.cls):
            return pkgutil.resolve_name(f"{_ACTIVE_ML_ADAPTER}:adapt")(built)
        return built

    def with_params_for(self, cls: type, **params: Any) -> "EstimatorFactory":
        """Return a factory that also gives these parameters to each `cls` in it, at any depth."""
        own = _with_factories_replaced(
            self.params, lambda factory: factory.with_params_for(cls, **params)
        )
        return replace(self, params=own | params if self.cls is cls else own)

    def _unadapted(self, seed: int | None) -> Any:
        is_strategy = is_active_ml_strategy(self.cls)  # which may wrap another
        build = EstimatorFactory._unadapted if is_strategy else EstimatorFactory.build
        params = _with_factories_replaced(self.params, lambda factory: build(factory, seed))
        if self.template:
            built = _seeded(clone(self.template.value, safe=False), seed)
            later = params
        else:
            later = {key: params.pop(key) for key in list(params) if _is_a_path(self.cls, key)}
            if is_strategy and "classes" in _defaults(self.cls):
                params["classes"] = [0, 1]  # until the adapter knows them
            if _needs_a_seed(self.cls, params):
                params["random_state"] = seed
            built = self.cls(**params)
        if later:
            built.set_params(**later)
        return built


def make_factory(
    spec: EstimatorSpec, builtin: dict[str, Entry], kind: str, overrides: dict[str, Any]
) -> EstimatorFactory:
    """Import the class, check the parameters, and build it once so that mistakes show early."""
    name, source = spec.name, spec.source or spec.name
    given = spec.params | overrides
    if isinstance(source, str) and not (spec.steps or ":" in source or "." in source):
        known = canonical_name(source, builtin, kind)
        source = builtin[known].path
        if not spec.source:
            name = known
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
    params |= {
        key: _with_nested_factories(
            value, where, is_estimator=takes_names and _holds_an_estimator(key)
        )
        for key, value in given.items()
    }
    if not template:
        own = {key: value for key, value in params.items() if not _is_a_path(cls, key)}
        params |= checked_params(cls, own, where)
    try:
        factory = factory_of(name, cls, params, template)
        factory.build(0)
    except Exception as error:
        raise InputError(
            f"{where} cannot be built: {str(error) or type(error).__name__}"
        ) from error
    return factory


def factory_of(
    name: str, cls: type, params: dict[str, Any], template: PythonObject | None = None
) -> EstimatorFactory:
    """Return the factory of a class whose parameters are checked, and may hold factories."""
    inner: list[EstimatorFactory] = []
    _with_factories_replaced(params, inner.append)
    defaults = {} if template else _defaults(cls)
    identity = {
        "code": described(clone(template.value, safe=False) if template else cls),
        "adapter": fingerprint(_ACTIVE_ML_ADAPTER) if is_active_ml_strategy(cls) else None,
        # The code covers the defaults, so spelling one out changes nothing.
        "params": {
            key: described(_with_factories_replaced(value, lambda factory: factory.identity))
            for key, value in params.items()
            if key not in defaults or repr(value) != repr(defaults[key])
        },
    }
    needs_a_seed = bool(_open_seeds_in(template.value)) if template else _needs_a_seed(cls, params)
    takes_seed = needs_a_seed or any(factory.takes_seed for factory in inner)
    return EstimatorFactory(name, cls, params, limits_of(cls), takes_seed, identity, template)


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
            f"{_PEERS if path.startswith(('imblearn', 'skactiveml')) else ''}"
        ) from error
    if not is_right(found):
        raise InputError(f"{where}: '{path}' is not a {noun.lower()}. Write 'module:{noun}'.")
    return found


def _pipeline(specs: list[EstimatorSpec]) -> tuple[type, list[tuple[str, EstimatorFactory]]]:
    """Only imbalanced-learn's pipeline takes a resampler, which it skips when predicting."""
    steps = [(spec.step_name, make_factory(spec, LEARNERS, "step", {})) for spec in specs]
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


def _needs_a_seed(cls: type, params: dict[str, Any]) -> bool:
    return "random_state" in _defaults(cls) and "random_state" not in params


def _open_seeds_in(model: Any) -> list[str]:
    params = model.get_params() if hasattr(model, "get_params") else getattr(model, "__dict__", {})
    return [key for key in params if key.split("__")[-1] == "random_state" and params[key] is None]


def _seeded(model: Any, seed: int | None) -> Any:
    seeds = dict.fromkeys(_open_seeds_in(model), seed)
    if seeds and hasattr(model, "set_params"):
        model.set_params(**seeds)
    elif seeds:
        vars(model).update(seeds)
    return model


def _holds_an_estimator(parameter: str) -> bool:
    return parameter.split("__")[-1] in _HOLDS_AN_ESTIMATOR


def _with_nested_factories(value: Any, where: str, *, is_estimator: bool = False) -> Any:
    """Turn each estimator inside a parameter's value into a factory, and import each function.

    With `is_estimator`, the value is known to be one, so even a bare name stands for a class.
    """
    is_named = is_estimator and isinstance(value, str) and value != "None"
    if is_named or (hasattr(value, "get_params") and not inspect.isclass(value)):
        value = {"class": value}
    if type(value) in (list, tuple):
        return type(value)(_with_nested_factories(item, where) for item in value)
    if not isinstance(value, dict):
        return value
    if list(value) == ["function"]:
        return _imported(str(value["function"]), where, callable, "function")
    if "class" not in value and not is_estimator:
        return {name: _with_nested_factories(item, where) for name, item in value.items()}
    try:
        spec = EstimatorSpec.model_validate(value)
    except ValidationError as error:
        raise InputError(
            f"{where}: write a nested estimator as {{class: 'module:Class', params: {{...}}}}."
        ) from error
    return make_factory(spec, LEARNERS | RULES, "nested estimator", {})


def _with_factories_replaced(value: Any, replacement: Callable[[EstimatorFactory], Any]) -> Any:
    if isinstance(value, EstimatorFactory):
        return replacement(value)
    if type(value) in (list, tuple):
        return type(value)(_with_factories_replaced(item, replacement) for item in value)
    if isinstance(value, dict):
        return {key: _with_factories_replaced(item, replacement) for key, item in value.items()}
    return value


def checked_params(cls: type, params: dict[str, Any], where: str) -> dict[str, Any]:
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
        checked[key] = None if isinstance(value, str) and value == "None" else value
        if isinstance(value, list) and key in accepted and isinstance(accepted[key].default, tuple):
            checked[key] = tuple(value)  # which YAML cannot write
        if key in types and isinstance(checked[key], str | int | float | list | dict):
            checked[key] = _converted(value, types[key], f"{where}, parameter '{key}'")
    return checked


def _converted(value: Any, annotation: Any, where: str) -> Any:
    try:
        return TypeAdapter(annotation).validate_python(value)
    except ValidationError as error:
        raise InputError(f"{where}: {error.errors()[0]['msg']}, not {value!r}.") from error
    except PydanticUserError:
        return value  # a type that only the class itself can judge
