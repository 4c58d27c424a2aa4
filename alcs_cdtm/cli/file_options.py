"""What `label` and `predict` share: how to read a user's file, and where they may write."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

import click

from alcs_cdtm.errors import InputError
from alcs_cdtm.wording import printable

INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT_FILE = click.Path(dir_okay=False, path_type=Path)

_OPTIONS = (
    click.option(
        "--id", "id_column", metavar="COLUMN", help="Your id. Default: an id-like column."
    ),
    click.option("--ignore", metavar="COLUMN", multiple=True, help="Not a feature; repeatable."),
    click.option(
        "--categorical", metavar="COLUMN", multiple=True, help="Read as categories; repeatable."
    ),
    click.option("--numeric", metavar="COLUMN", multiple=True, help="Read as numbers; repeatable."),
    click.option("--seed", type=click.IntRange(0, 2**32 - 1), metavar="N", help="Default: 0."),
    click.option("--header/--no-header", default=None, help="Default: judged from the cells."),
    click.option("--encoding", default="utf-8", metavar="NAME", help="Such as cp1252 or utf-16."),
    click.option("--sheet", metavar="NAME", help="The sheet, if a workbook has several tables."),
)


def file_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def beside(path: Path, ending: str) -> Path:
    """Return a default output: for pool.csv.gz and the ending labels.csv, pool.labels.csv."""
    return path.with_name(f"{Path(path.name.removesuffix('.gz')).stem}.{ending}")


def check_output(path: Path, *inputs: Path | None) -> None:
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent} to write {path.name} in. Create it.")
    for other in filter(None, inputs):
        if path.resolve() == other.resolve() or (
            path.exists() and other.exists() and path.samefile(other)
        ):
            raise InputError(f"Writing {path} would overwrite a file in use. Choose another name.")


def warn(notes: Iterable[str | None]) -> None:
    for note in filter(None, notes):
        click.echo(printable(with_flags(note)), err=True)


def with_flags(message: str, command: click.Command | None = None) -> str:
    """Show each option that the library names in backticks as the command's flag."""
    command = command or click.get_current_context().command
    flags = {
        flag.removeprefix("--").replace("-", "_"): " or ".join([flag, *option.secondary_opts])
        for option in command.params
        for flag in option.opts
        if flag.startswith("--")
    }
    return re.sub(r"`([a-z_]+)`", lambda name: flags.get(name[1], name[0]), message)
