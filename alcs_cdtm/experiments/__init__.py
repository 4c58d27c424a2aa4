"""Experiments: from a config to stored cells. `run` is the one public name."""

import pkgutil
from typing import Any

__all__ = ["run"]


def __getattr__(name: str) -> Any:
    # It also writes the reports, so it lives above this package and loads on first use.
    if name == "run":
        return pkgutil.resolve_name("alcs_cdtm.study:run")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
