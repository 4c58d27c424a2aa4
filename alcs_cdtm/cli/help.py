"""A command's help: its options in groups by purpose, and examples at the end."""

from collections.abc import Callable, Sequence
from typing import Any

import click

Decorator = Callable[[Any], Any]

_OTHER_OPTIONS = "Help"


class GroupedCommand(click.Command):
    """Each of the `examples` is a purpose, and the words that follow the command's name."""

    def __init__(self, *args: Any, examples: Sequence[tuple[str, str]], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.examples = examples

    def option_groups(self, ctx: click.Context) -> dict[str, list[tuple[str, str]]]:
        """Return each group's options, as their flags and their help."""
        groups: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.get_params(ctx):
            record = parameter.get_help_record(ctx)
            if record and isinstance(parameter, click.Option):
                title = getattr(parameter, "group_title", _OTHER_OPTIONS)
                groups.setdefault(title, []).append(record)
        return groups

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, records in self.option_groups(ctx).items():
            with formatter.section(title):
                formatter.write_dl(records, col_max=24)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Examples"):
            for purpose, words in self.examples:
                formatter.write_text(f"{purpose}:")
                formatter.write(f"    alcs-cdtm {self.name} {words}".rstrip() + "\n")


def option_group(title: str, *options: Decorator) -> Decorator:
    """Return a decorator that adds these options to a command, under one heading of its help."""

    def add(function: Any) -> Any:
        for option in reversed(options):
            function = option(function)
            function.__click_params__[-1].group_title = title
        return function

    return add
