"""An option whose value is a comma-separated list of names."""

from collections.abc import Callable
from typing import Any

import click


def names_option(flag: str, help: str) -> Callable[[Any], Any]:
    def split(_context: click.Context, _option: click.Parameter, text: str | None) -> list[str]:
        return [name.strip() for name in (text or "").split(",") if name.strip()]

    return click.option(flag, metavar="A,B", callback=split, help=help)
