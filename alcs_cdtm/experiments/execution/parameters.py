"""Checking a config's parameters against the class that is to take them."""

import inspect
import typing
from contextlib import suppress
from typing import Any

from pydantic import PydanticUserError, TypeAdapter, ValidationError

from alcs_cdtm.errors import InputError, suggestion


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
