"""``alcs-cdtm label``: find the classes of an unlabelled file with few questions."""

import shlex
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from alcs_cdtm.cli.file_options import (
    INPUT_FILE,
    OUTPUT_FILE,
    beside,
    check_output,
    file_options,
    printable,
    warn,
)
from alcs_cdtm.errors import InputError

if TYPE_CHECKING:
    from alcs_cdtm.labeling.session import Session

_SKIP, _UNDO, _QUIT = "/skip", "/undo", "/quit"
_COMMANDS = {"?": _SKIP} | {word[:n]: word for word in (_SKIP, _UNDO, _QUIT) for n in (2, 5)}
_HELP = "Type a label, or /skip, /undo or /quit (/s, /u, /q). Every answer is saved at once."
_MOST_COLUMNS_SHOWN = 120
_COUNT = click.IntRange(min=1)


@click.command()
@click.argument("pool", type=INPUT_FILE)
@click.option("--classes", type=_COUNT, metavar="L", help="How many you expect; more may turn up.")
@click.option(
    "--budget", type=_COUNT, metavar="Q", help="Stop at Q queries, earlier runs included."
)
@click.option("--method", metavar="NAME", help="See 'alcs-cdtm methods'. Default: BalancedCover.")
@click.option("--out", type=OUTPUT_FILE, help="The label file. Default: POOL.labels.csv.")
@click.option("--label", "seeds", metavar="COLUMN", help="Start from the labels in this column.")
@click.option("--oracle", metavar="COLUMN", help="Answer from this column, to try a method out.")
@click.option("--batch", type=OUTPUT_FILE, help="Read this sheet's answers; write the next rows.")
@click.option("--batch-size", type=_COUNT, default=10, metavar="N", help="Default: 10.")
@file_options
def label(
    pool: Path,
    out: Path | None,
    budget: int | None,
    seeds: str | None,
    oracle: str | None,
    batch: Path | None,
    batch_size: int,
    id_column: str | None,
    header: bool | None,
    encoding: str,
    sheet: str | None,
    **options: Any,
) -> None:
    """Label the most telling rows of POOL, one at a time.

    Each answer is saved before the next question. Run the command again to resume.
    """
    from alcs_cdtm.data.formats.file import Reading
    from alcs_cdtm.data.reader import read_table
    from alcs_cdtm.labeling.batches import exchange_batch
    from alcs_cdtm.labeling.session import Session

    out = out or beside(pool, "labels.csv")
    check_output(out, pool)
    if out.suffix.lower() in (".xlsx", ".tsv", ".gz"):
        raise InputError("The label file is CSV, so name it *.csv. For a workbook, use --batch.")
    if batch:
        check_output(batch, pool, out)
        if oracle:
            raise InputError("--batch and --oracle are two ways to answer. Choose one.")
    named = [*filter(None, (id_column, seeds, oracle)), *options["ignore"]]
    table = read_table(pool, Reading(header, encoding, sheet), expected=named)
    options |= {"id": id_column, "label": seeds}
    session = Session(table, out, options, budget=budget, oracle=oracle)
    warn(session.take_notes())

    waiting = 0
    if oracle:
        session.answer_from_oracle()
    elif batch:
        waiting = exchange_batch(session, batch, batch_size)
    else:
        with suppress(click.Abort):  # Ctrl-C or the end of input; everything is saved already.
            _converse(session)
        click.echo(err=True)
    warn([*session.take_notes(), *session.twins()])
    click.echo(printable(f"Answers in {out}: {len(session.file.answers)}. {_classes(session)}"))
    if waiting:
        click.echo(
            f"Rows waiting in {batch}: {waiting}. Fill in its column 'label' (? if you cannot "
            "tell), save it, and run this command again."
        )
    elif len(session.counts()) > 1:
        command = ["alcs-cdtm", "predict", str(pool), "--labels", str(out)]
        command += ["--encoding", encoding] * (encoding != "utf-8")
        command += ["--sheet", sheet] if sheet else []
        command += [] if header is None else ["--header" if header else "--no-header"]
        warn([f"To classify the other rows: {shlex.join(command)}"])
    elif session.counts():
        warn(["Predicting takes two classes. Label more rows to find another."])


def _converse(session: "Session") -> None:
    if _on_terminal():
        with suppress(ImportError):  # Windows has none, and its console edits lines by itself.
            import readline  # noqa: F401 - Loading it makes the arrow keys work at the prompt.
    if session.ask() is not None:
        warn([_HELP])
    while (row := session.ask()) is not None:
        _show(session, row)
        answer = _read_answer(list(session.counts()))
        if answer == _QUIT:
            return
        if answer == _UNDO:
            session.undo()
        else:
            session.tell(None if answer == _SKIP else answer)
        warn(session.take_notes())
    spent = session.budget is not None and len(session.file.answers) >= session.budget
    warn(["The budget is spent; raise --budget to go on." if spent else "No row is left to ask."])


def _on_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def _show(session: "Session", row: int) -> None:
    of_budget = f" of {session.budget}" if session.budget else ""
    click.echo(err=True)
    click.secho(f"Query {len(session.file.answers) + 1}{of_budget}: row {row}", bold=True, err=True)
    cells = list(session.shown(row).items())
    shown = cells[:_MOST_COLUMNS_SHOWN]
    name_width = max(len(name) for name, _ in shown)
    lines = [f"  {name:<{name_width}}  {cell}" for name, cell in shown]
    # A long row goes into several columns, so that it stays on the screen.
    width = max(map(len, lines)) + 2
    across = max(1, shutil.get_terminal_size().columns // width) if len(lines) > 15 else 1
    down = -(-len(lines) // across)
    warn("".join(line.ljust(width) for line in lines[i::down]).rstrip() for i in range(down))
    if len(cells) > len(shown):
        warn([f"  ... and {len(cells) - len(shown)} more columns"])
    warn([_classes(session)])


def _read_answer(classes: list[str]) -> str:
    """Return a label or a command, after querying anything that looks like a slip."""
    from alcs_cdtm.data.spelling import same_but_for_form
    from alcs_cdtm.labeling.typed_labels import lookalike, tidy

    while True:
        # Python edits a line only if its prompt goes to standard output.
        answer = tidy(click.prompt("Label", default="", show_default=False, err=not _on_terminal()))
        if answer.lower() in _COMMANDS:
            return _COMMANDS[answer.lower()]
        if answer in classes:
            return answer
        if not answer or answer.startswith("/"):
            warn([_HELP])
            continue
        meant = lookalike(answer, classes)
        if answer.lower() in ("skip", "undo", "quit", "q"):
            meant = _COMMANDS[f"/{answer.lower()}"]
        if meant is None:
            return answer
        question = printable(f"'{answer}' would be a new class. Did you mean '{meant}'?")
        # abnormal resembles normal, and a hasty Enter must not lose a rare class.
        default = True if same_but_for_form(answer, meant.removeprefix("/")) else None
        return meant if click.confirm(question, default=default, err=True) else answer


def _classes(session: "Session") -> str:
    counts = session.counts()
    found = ", ".join(f"{name} ({count})" for name, count in counts.most_common())
    return f"Classes found ({len(counts)}; {session.settings.classes} expected): {found or 'none'}"
