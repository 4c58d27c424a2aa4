"""The command line: the only package that prints or picks an exit status.

Commands import their work inside their bodies, so that ``--help`` loads no numerical library.
"""

import atexit
import gc
import sys
from collections import Counter
from io import TextIOWrapper
from typing import Any

import click

from alcs_cdtm import InputError, __version__, progress
from alcs_cdtm.cli import catalogs, check, compare, label, predict, run
from alcs_cdtm.cli.options import with_flags
from alcs_cdtm.errors import WorkStopped
from alcs_cdtm.wording import printable


class _BadInput(click.ClickException):
    exit_code = 2


class _Stopped(click.ClickException):
    exit_code = 1


class _Commands(click.Group):
    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        name, command, arguments = super().resolve_command(ctx, args)
        if command:
            _warn_of_repeated_options(ctx, command, arguments)
        return name, command, arguments

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with progress.shown():
                return super().invoke(ctx)
        except InputError as error:
            command = self.get_command(ctx, ctx.invoked_subcommand or "") or self
            lines = with_flags(str(error), command).split("\n")
            raise _BadInput("\n".join(map(printable, lines))) from error
        except WorkStopped as error:
            raise _Stopped(printable(str(error))) from error
        except BrokenPipeError:
            raise  # click ends quietly when a reader such as `head` has had enough
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            raise _BadInput(printable(f"{where}{error.strerror or error}.")) from error
        except MemoryError as error:
            raise _BadInput("There is not enough memory. Use fewer rows or columns.") from error


def _warn_of_repeated_options(
    parent: click.Context, command: click.Command, arguments: list[str]
) -> None:
    """click keeps the last value of an option, and drops the others without a word."""
    parser = command.make_parser(click.Context(command, parent, resilient_parsing=True))
    _, _, given = parser.parse_args(list(arguments))
    for option, count in Counter(given).items():
        if (
            count > 1
            and isinstance(option, click.Option)
            and not (option.multiple or option.is_flag)
        ):
            click.echo(f"{option.opts[0]} is given {count} times. Only the last counts.", err=True)


@click.group(
    cls=_Commands,
    epilog="On your own data, start with 'label', and then run 'predict'. For the papers, start "
    "with 'run table2'. 'alcs-cdtm COMMAND -h' explains a command, with examples.",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="alcs-cdtm")
def main() -> None:
    """Learn from imbalanced data: choose rows to label, move thresholds, compare methods."""
    # The numerical libraries make so many objects that collecting them slows start and exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # A redirected stream may have a narrow encoding, which a label such as "Rückgabe" would break.
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


for _command in (
    run.run,
    check.check,
    compare.compare,
    catalogs.datasets,
    catalogs.methods,
    label.label,
    predict.predict,
):
    main.add_command(_command)
