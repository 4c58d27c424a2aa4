"""What `label` and `predict` share: how to read a user's file, and how notes are shown."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import click

from alcs_cdtm.cli.help import option_group
from alcs_cdtm.file_size import check_file
from alcs_cdtm.wording import printable


class _InputFile(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        path = super().convert(value, param, ctx)
        check_file(Path(value))  # now, before the libraries take seconds to load
        # Outputs are named after a folder, and "." has no name.
        return Path(value).resolve() if Path(value).name in ("", "..") else path


class OutputFile(click.Path):
    """A file to write. A new one is refused if its name looks like a slip, unless it starts with ./

    `slips` maps a pattern of such names to the question to ask. An option's own name is always
    one, as it means that the file's name was left out.
    """

    def __init__(self, slips: Mapping[str, str] | None = None) -> None:
        super().__init__(dir_okay=False, path_type=Path)
        self._slips = {r"--[a-z][a-z-]*": "Was the name of the file left out?", **(slips or {})}

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        for pattern, question in self._slips.items():
            if re.fullmatch(pattern, str(value)) and not os.path.lexists(value):
                self.fail(
                    f"it takes the name of a file, and got '{value}'. {question.format(value)} "
                    f"For a file of that name, write ./{value}",
                    param,
                    ctx,
                )
        return super().convert(value, param, ctx)


class _Classes(click.ParamType):
    """A number of classes, or their names with commas between them."""

    name = "classes"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not isinstance(value, str):
            return value
        if re.fullmatch(r"\s*[-+]?\d[\d_]*\s*", value):
            return click.IntRange(min=1).convert(int(value.replace("_", "")), param, ctx)
        return [name.strip() for name in value.split(",") if name.strip()]


CLASSES = _Classes()
INPUT_FILE = _InputFile(exists=True, dir_okay=False, path_type=Path)
INPUT_TABLE = _InputFile(exists=True, path_type=Path)  # or a folder of pictures, or of Parquet
MODEL_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)  # its reader checks its size
OUTPUT_FILE = OutputFile()

_COLUMN_OPTIONS = option_group(
    "How to treat the columns",
    click.option(
        "--id",
        metavar="COLUMN",
        help="The column that identifies each row. It is copied to the output and never used as a "
        "feature. By default it is a column that looks like an id.",
    ),
    click.option(
        "--ignore",
        metavar="COLUMN",
        multiple=True,
        help="Keep this column from the model. Repeat the option for each further column.",
    ),
    click.option(
        "--categorical",
        metavar="COLUMN",
        multiple=True,
        help="Read this column as categories, even if it holds numbers such as postcodes.",
    ),
    click.option(
        "--numeric",
        metavar="COLUMN",
        multiple=True,
        help="Read this column as numbers, even if it looks like an id.",
    ),
    click.option(
        "--text",
        metavar="COLUMN",
        multiple=True,
        help="Read this column as free text, even if its texts are short.",
    ),
    click.option(
        "--image",
        metavar="COLUMN",
        multiple=True,
        help="Read this column as the paths of picture files.",
    ),
    click.option(
        "--encoder",
        metavar="NAME",
        help="The model that turns texts or pictures into numbers: its name on Hugging Face, its "
        "folder, or 'tfidf', which needs no download.",
    ),
    click.option(
        "--embeddings",
        type=INPUT_TABLE,
        metavar="FILE",
        help="A file with a vector of your own for each row, to be used in place of an encoder.",
    ),
)
_READING_OPTIONS = option_group(
    "How to read the files",
    click.option(
        "--header/--no-header",
        default=None,
        help="Say whether the first row names the columns. By default that is judged from the "
        "cells.",
    ),
    click.option(
        "--encoding",
        default="utf-8",
        metavar="NAME",
        help="The encoding of a text file that is not UTF-8, such as cp1252 or utf-16.",
    ),
    click.option(
        "--sheet", metavar="NAME", help="The sheet to read, if a workbook holds several tables."
    ),
    click.option(
        "--accept-changes",
        is_flag=True,
        help="Go on although rows of the pool were edited or removed after they were labelled. No "
        "label is lost.",
    ),
)
CLASS_FILE_OPTION = click.option(
    "--class-file",
    type=INPUT_FILE,
    help="A file with the name of a class on each row, and optionally a description after it.",
)
SEED_OPTION = click.option(
    "--seed",
    type=click.IntRange(0, 2**32 - 1),
    metavar="N",
    help="The seed of everything that is drawn at random. The default is 0.",
)


def file_options(command: Callable[..., None]) -> Any:
    return _COLUMN_OPTIONS(_READING_OPTIONS(command))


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
