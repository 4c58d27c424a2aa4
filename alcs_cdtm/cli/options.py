"""What `label` and `predict` share: how to read a user's file, and how notes are shown."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from alcs_cdtm.file_size import check_file
from alcs_cdtm.wording import printable


class _InputFile(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        path = super().convert(value, param, ctx)
        check_file(Path(value))  # now, before the libraries take seconds to load
        # Outputs are named after a folder, and "." has no name.
        return Path(value).resolve() if Path(value).name in ("", "..") else path


INPUT_FILE = _InputFile(exists=True, dir_okay=False, path_type=Path)
INPUT_TABLE = _InputFile(exists=True, path_type=Path)  # or a folder of pictures, or of Parquet
OUTPUT_FILE = click.Path(dir_okay=False, path_type=Path)

_OPTIONS = (
    click.option("--id", metavar="COLUMN", help="Your id. Default: an id-like column."),
    click.option("--ignore", metavar="COLUMN", multiple=True, help="Not a feature; repeatable."),
    click.option(
        "--categorical", metavar="COLUMN", multiple=True, help="Read as categories; repeatable."
    ),
    click.option("--numeric", metavar="COLUMN", multiple=True, help="Read as numbers; repeatable."),
    click.option("--text", metavar="COLUMN", multiple=True, help="Read as free text; repeatable."),
    click.option("--image", metavar="COLUMN", multiple=True, help="Read as paths of pictures."),
    click.option(
        "--encoder",
        metavar="NAME",
        help="For text or pictures: a Hugging Face model, its folder, or tfidf (no download).",
    ),
    click.option("--embeddings", type=INPUT_TABLE, help="Your own vectors, one for each row."),
    click.option("--seed", type=click.IntRange(0, 2**32 - 1), metavar="N", help="Default: 0."),
    click.option("--accept-changes", is_flag=True, help="Go on though the pool's records changed."),
    click.option("--header/--no-header", default=None, help="Default: judged from the cells."),
    click.option("--encoding", default="utf-8", metavar="NAME", help="Such as cp1252 or utf-16."),
    click.option("--sheet", metavar="NAME", help="The sheet, if a workbook has several tables."),
)


def file_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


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


def names_option(flag: str, help: str) -> Callable[[Any], Any]:
    """Return an option whose value is a list of names, with commas between them."""

    def split(_context: click.Context, _option: click.Parameter, text: str | None) -> list[str]:
        return [name.strip() for name in (text or "").split(",") if name.strip()]

    return click.option(flag, metavar="A,B", callback=split, help=help)
