"""``alcs-cdtm label``: find the classes of an unlabelled file with few questions."""

import os
import shlex
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from alcs_cdtm.cli.help import GroupedCommand, option_group
from alcs_cdtm.cli.options import (
    CLASS_FILE_OPTION,
    CLASSES,
    INPUT_TABLE,
    OUTPUT_FILE,
    SEED_OPTION,
    OutputFile,
    file_options,
    warn,
)
from alcs_cdtm.files import check_output
from alcs_cdtm.wording import printable

if TYPE_CHECKING:
    from alcs_cdtm.io.formats.file import ReadOptions
    from alcs_cdtm.labeling.file_session import FileSession
    from alcs_cdtm.labeling.screening.status import Screening

_COUNT = click.IntRange(min=1)
_BATCH_FILE = OutputFile({r"\d+": "Did you mean --batch FILE --batch-size {}?"})


_EXAMPLES = [
    ("Label 100 rows of a table in the terminal", "mine.csv --classes fraud,ok --budget 100"),
    ("Label pictures of about five classes in the browser", "photos --classes 5 --web"),
    ("Label 200 more rows, drawn at random, to measure the model", "mine.csv --audit 200"),
    (
        "Screen references until 95% of the relevant ones are found",
        "refs.ris --positive relevant --recall 0.95 --export out.ris",
    ),
]


@click.command(cls=GroupedCommand, examples=_EXAMPLES)
@click.argument("pools", metavar="POOL...", type=INPUT_TABLE, nargs=-1, required=True)
@option_group(
    "The classes",
    click.option(
        "--classes",
        type=CLASSES,
        metavar="NAMES",
        help="The names of the classes, such as refund,login,other. If you do not know them yet, "
        "give the number of classes that you expect.",
    ),
    CLASS_FILE_OPTION,
    click.option(
        "--label",
        metavar="COLUMN",
        help="A column of the pool in which some rows have a label already. Those rows are not "
        "asked.",
    ),
)
@option_group(
    "Which rows are asked, and how many",
    click.option(
        "--budget",
        type=_COUNT,
        metavar="N",
        help="Stop once N questions have been asked. Earlier runs count, and audits do not. By "
        "default the command asks until you quit.",
    ),
    click.option(
        "--more",
        type=_COUNT,
        metavar="N",
        help="Ask N further questions, whatever was asked before.",
    ),
    click.option(
        "--audit",
        type=_COUNT,
        metavar="N",
        help="Label an audit: a random sample that measures the model and never trains it. N is "
        "its size, with any rows audited before.",
    ),
    click.option(
        "--method",
        metavar="NAME",
        help="The method that chooses the rows: a name from 'alcs-cdtm methods', or module:Class "
        "for a Strategy of your own. The default is DoubtCover.",
    ),
    SEED_OPTION,
)
@option_group(
    "Where you answer",
    click.option(
        "--web", is_flag=True, help="Label on a page in your browser, and not in the terminal."
    ),
    click.option(
        "--port",
        type=click.IntRange(0, 65535),
        metavar="N",
        help="The port on which the page is served. With 0, a free port is taken.",
    ),
    click.option(
        "--no-browser", is_flag=True, help="Print the page's address without opening a browser."
    ),
    click.option(
        "--batch",
        type=_BATCH_FILE,
        help="Label in a spreadsheet: read any answers from this file, and then write the next "
        "rows to it.",
    ),
    click.option(
        "--batch-size",
        type=_COUNT,
        default=10,
        metavar="N",
        help="The number of rows in each spreadsheet. The default is 10.",
    ),
    click.option(
        "--oracle",
        metavar="COLUMN",
        help="Take every answer from this column of true labels, to try the command out. The "
        "column is hidden from the model.",
    ),
    click.option(
        "--show",
        metavar="COLUMN",
        multiple=True,
        help="Show this column first in each question. Repeat the option for each further column.",
    ),
)
@option_group(
    "Your labels",
    click.option(
        "--out",
        type=OUTPUT_FILE,
        help="The file in which your labels are saved. The default is POOL.labels.csv.",
    ),
    click.option(
        "--labeller",
        metavar="NAME",
        help="Your name, which is recorded with each of your answers and its time.",
    ),
    click.option(
        "--correct",
        type=(click.IntRange(min=0), str),
        multiple=True,
        metavar="ROW LABEL",
        help="Change the label of a row, or settle a disagreement between labellers.",
    ),
    click.option(
        "--rename",
        nargs=2,
        multiple=True,
        metavar="OLD NEW",
        help="Rename a class. If NEW is a class already, the two are merged.",
    ),
)
@option_group(
    "Screening for one class",
    click.option(
        "--positive",
        metavar="CLASS",
        help="The rare class that you want to find. Rows likely to belong to it are asked first. "
        "With --audit, the sample is drawn to measure this class best.",
    ),
    click.option(
        "--recall",
        type=click.FloatRange(0, 1, min_open=True),
        metavar="SHARE",
        help="Stop when this share of the --positive rows, such as 0.95, has been found with 95% "
        "confidence.",
    ),
    click.option(
        "--words",
        metavar="TEXT",
        help="A few words on what you are looking for. The search starts from them.",
    ),
    click.option(
        "--known",
        metavar="RECORD",
        multiple=True,
        help="A relevant record that the search starts from: its DOI, its title, or a file of "
        "references.",
    ),
    click.option(
        "--keep-duplicates/--join-duplicates",
        default=None,
        help="Ask about every copy of a reference, or about one copy only, which is the default.",
    ),
    click.option(
        "--export",
        type=OUTPUT_FILE,
        help="When you stop, write every record with its decision to this .ris, .csv or .xlsx "
        "file.",
    ),
    click.option(
        "--report",
        type=OUTPUT_FILE,
        help="When you stop, write the report on the screening to this HTML file. By default it "
        "goes beside the export.",
    ),
)
@file_options
def label(
    pools: tuple[Path, ...],
    class_file: Path | None,
    out: Path | None,
    budget: int | None,
    more: int | None,
    oracle: str | None,
    batch: Path | None,
    batch_size: int,
    audit: int | None,
    positive: str | None,
    known: tuple[str, ...],
    export: Path | None,
    report: Path | None,
    labeller: str | None,
    correct: tuple[tuple[int, str], ...],
    rename: tuple[tuple[str, str], ...],
    web: bool,
    port: int | None,
    no_browser: bool,
    accept_changes: bool,
    header: bool | None,
    encoding: str,
    sheet: str | None,
    **options: Any,
) -> None:
    """Ask you to label the rows that a model will learn most from.

    POOL holds the unlabelled rows: a table, a file of texts, a folder of pictures, or exports of
    references. Each answer is saved before the next question. To resume, run the command again; it
    remembers its options.
    """
    from alcs_cdtm.io.formats.file import ReadOptions
    from alcs_cdtm.labeling.declared_classes import declared_classes
    from alcs_cdtm.labeling.pool_file import open_for_labeling

    ways = {"--batch": batch, "--oracle": oracle, "--web": web}
    if len(given := [flag for flag, value in ways.items() if value]) > 1:
        raise click.UsageError(f"{given[0]} and {given[1]} are two ways to answer. Choose one.")
    if more and (budget or audit):
        other = "--budget" if budget else "--audit"
        raise click.UsageError(f"--more and {other} both say how many rows to ask for. Give one.")
    if not web and (port is not None or no_browser):
        raise click.UsageError("--port and --no-browser go with --web.")
    reading = ReadOptions(header, encoding, sheet)
    is_screening = options["recall"] or options["words"] or known
    options["positive"] = None if audit and not is_screening else positive
    names = options.pop("classes") if isinstance(options["classes"], list) else None
    options["declared"] = declared_classes(names, class_file)
    for written in filter(None, (out, batch, export, report)):
        check_output(written, [class_file], labels=True)
    source = open_for_labeling(
        pools[0], out, options, more_paths=pools[1:], reading=reading, oracle=oracle
    )

    # These load scikit-learn, which a pool that is refused need not wait for.
    from alcs_cdtm.cli import terminal
    from alcs_cdtm.labeling.batches import check_batch_path, import_and_write_batch
    from alcs_cdtm.labeling.file_session import FileSession
    from alcs_cdtm.labeling.screening.known_records import label_known_records
    from alcs_cdtm.labeling.screening.output_files import ScreeningFiles

    if batch:
        check_batch_path(batch, source)
    files = ScreeningFiles(export, report)
    files.check(source, [batch, *map(Path, filter(os.path.isfile, known))])
    session = FileSession(
        source,
        budget=budget,
        more=more,
        labeller=labeller,
        accept_changes=accept_changes,
        # A budget goes on past a stop that an earlier run asked for.
        stops_by_rule=bool(options["recall"]) or not (budget or more),
    )
    if known:
        label_known_records(session, known)
    for row, new_label in correct:
        session.correct(row, new_label)
    for old, new in rename:
        session.rename(old, new)
    if audit:
        session.start_audit(audit, positive)
    elif positive and not session.sought:
        warn([f"`positive` is not used: {source.method} serves every class alike."])
    warn(session.store.take_notes())

    waiting = 0
    only_amends = (correct or rename) and not (oracle or batch or audit)
    if oracle:
        session.answer_from_oracle()
    elif batch:
        # A script has nobody to ask, so there a doubtful label is taken as typed, with a note.
        ask = terminal.confirm_typo if sys.stdin.isatty() else None
        waiting = import_and_write_batch(session, batch, batch_size, ask)
    elif web:
        from alcs_cdtm.cli.web import serve_page

        serve_page(session, port, opens_browser=not no_browser)
    elif not only_amends:
        with suppress(click.Abort):  # Ctrl-C or the end of input
            terminal.prompt_for_labels(session)
        click.echo(err=True)
    session.close()
    warn([*session.store.take_notes(), *session.closing_notes()])
    answers = f"Answers in {session.store.path}: {len(session.store.answers)}."
    click.echo(printable(f"{answers} {terminal.classes_found(session)}"))
    if screening := session.screening():
        _show_screening(session, screening)
    warn(files.write(session))
    if waiting:
        click.echo(
            f"Rows waiting in {printable(str(batch))}: {waiting}. Fill in its column 'label' (? if "
            "you cannot tell), save it, and run this command again."
        )
    elif session.is_review:
        if not export:
            warn(["To get the records with their decisions, add --export FILE.ris"])
    elif session.counts() or session.names:
        warn([_next_step(session, reading)])


def _show_screening(session: "FileSession", screening: "Screening") -> None:
    if session.is_review or screening.target:
        click.echo(" ".join(f"{name}: {count:,}." for name, count in screening.flow().items()))
    if finding := screening.audit_finding():
        click.echo(printable(finding))


def _next_step(session: "FileSession", reading: "ReadOptions") -> str:
    if len(session.counts()) < 2 and not session.names:
        return "Predicting takes two classes. Label more rows to find another."
    pool, labels = session.source.path, session.store.path
    command = ["alcs-cdtm", "predict", str(pool), "--labels", str(labels)]
    if reading.encoding != "utf-8":
        command += ["--encoding", reading.encoding]
    if reading.sheet:
        command += ["--sheet", reading.sheet]
    if reading.header is not None:
        command.append("--header" if reading.header else "--no-header")
    return f"To classify the other rows: {shlex.join(command)}"
