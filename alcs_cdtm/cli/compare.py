"""``alcs-cdtm compare``"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from alcs_cdtm.cli.help import GroupedCommand, option_group
from alcs_cdtm.cli.options import names_option, with_flags
from alcs_cdtm.errors import InputError
from alcs_cdtm.wording import printable

if TYPE_CHECKING:
    from alcs_cdtm.runner.config.presentation import Presentation

_STATISTICS = ("wilcoxon", "alpha", "rope", "post_hoc")
_COLUMNS = {"dataset": "dataset_column", "method": "method_column", "value": "score_column"}


_EXAMPLES = [
    (
        "Test every method in a table of errors against yours",
        "table.csv --control Mine --lower-is-better",
    ),
    ("Set a run's scores beside those of a paper", "theirs.csv results/mine/scores.csv"),
]


@click.command(cls=GroupedCommand, examples=_EXAMPLES)
@click.argument("scores", nargs=-1, required=True, type=click.Path(dir_okay=False, path_type=Path))
@option_group(
    "What is compared",
    click.option(
        "--control",
        metavar="NAME",
        help="The method that the others are tested against. The default is the control of the run "
        "that wrote the scores, or else the last method.",
    ),
    click.option(
        "--lower-is-better",
        is_flag=True,
        help="Treat lower scores as better, as with errors, costs or times.",
    ),
    names_option(
        "--metrics",
        "Compare only these metrics. By default all are compared but the running times.",
    ),
    names_option("--methods", "Compare only these methods."),
    click.option(
        "--learner",
        metavar="NAME",
        help="Compare only the rows that have this value in the column 'learner'.",
    ),
    click.option(
        "--skip-incomplete",
        is_flag=True,
        help="Leave out the datasets for which some method has no score. Otherwise such a gap is "
        "refused.",
    ),
)
@option_group(
    "How to read the files",
    click.option(
        "--dataset-column",
        metavar="COLUMN",
        help="The column that names the dataset, in a table with one score on each row.",
    ),
    click.option(
        "--method-column",
        metavar="COLUMN",
        help="The column that names the method, in a table with one score on each row.",
    ),
    click.option(
        "--score-column",
        metavar="COLUMN",
        help="The column that holds the score, in a table with one score on each row.",
    ),
    click.option(
        "--encoding",
        default="utf-8",
        metavar="NAME",
        help="The encoding of a text file that is not UTF-8, such as cp1252.",
    ),
    click.option(
        "--sheet", metavar="NAME", help="The sheet to read, if a workbook holds several tables."
    ),
)
@option_group(
    "The significance tests",
    click.option(
        "--alpha", type=float, help="The significance level of the tests. The default is 0.05."
    ),
    click.option(
        "--wilcoxon",
        type=click.Choice(["auto", "exact", "normal"]),
        help="How the Wilcoxon test computes its p-value: exactly, or by the normal approximation. "
        "The default, auto, is exact for few datasets.",
    ),
    click.option(
        "--rope",
        type=float,
        help="The region of practical equivalence: a difference up to this size counts as none. "
        "The "
        "default suits the size of the scores: 0.01 for scores such as 0.85, and 1 for such as 85.",
    ),
    click.option(
        "--post-hoc",
        type=click.Choice(["nemenyi", "wilcoxon"]),
        help="The test that decides which methods the rank diagram joins with a bar. The default "
        "is nemenyi.",
    ),
)
@option_group(
    "The tables and figures",
    click.option(
        "--out",
        type=click.Path(file_okay=False, path_type=Path),
        help="The output folder. The default is results/compare_SCORES, after the file's name.",
    ),
    click.option(
        "--decimals",
        type=int,
        help="The number of decimals in the tables. By default it suits the scores.",
    ),
    click.option(
        "--transpose",
        is_flag=True,
        help="Give each method a row, and not a column, in the table of scores.",
    ),
    click.option(
        "--marks/--no-marks",
        default=True,
        help="Mark the scores that differ significantly from the control. This is on by default.",
    ),
    click.option(
        "--spread/--no-spread",
        default=True,
        help="Show the standard deviation beside each mean. This is on by default.",
    ),
    click.option(
        "--column-width",
        metavar="LENGTH",
        help="The width of a column in your paper, such as 8.5cm.",
    ),
    click.option(
        "--text-width",
        metavar="LENGTH",
        help="The width of the text in your paper, which a wide table or figure may span.",
    ),
    click.option(
        "--text-height",
        metavar="LENGTH",
        help="The height of the text in your paper. A longer table is cut into parts.",
    ),
)
def compare(
    scores: tuple[Path, ...],
    control: str | None,
    lower_is_better: bool,
    metrics: list[str],
    methods: list[str],
    learner: str | None,
    skip_incomplete: bool,
    out: Path | None,
    encoding: str,
    sheet: str | None,
    **options: Any,
) -> None:
    """Rank and test the methods in any table of scores.

    SCORES may have a row for each dataset and a column for each method. It may instead have one
    score on each row, in the columns dataset, method and value, as a run's scores.csv does. Several
    files are joined. The command writes tables in Markdown and LaTeX, figures, and the result in
    words.
    """
    from alcs_cdtm.io.formats.file import ReadOptions
    from alcs_cdtm.reporting.compare import PAGE, CompareOptions, compare_files
    from alcs_cdtm.reporting.text_table import terminal, wrapped

    given = {name: value for name, value in options.items() if value is not None}
    columns = {role: given.pop(option) for role, option in _COLUMNS.items() if option in given}
    choices = CompareOptions(
        control, lower_is_better, metrics, learner, methods, skip_incomplete, columns
    )
    reading = ReadOptions(encoding=encoding, sheet=sheet)
    compared = compare_files(scores, reading, choices, _presentation(given), out)
    for remark in compared.remarks:
        click.echo(printable(with_flags(remark)), err=True)
    paragraphs = ("\n".join(wrapped([paragraph])) for paragraph in compared.closing)
    click.echo("\n\n".join([*map(terminal, compared.tables), *paragraphs]))
    written = f"Wrote {compared.folder / 'tests.csv'}, with tables, figures and {PAGE} beside it."
    click.echo(printable(written), err=True)


def _presentation(given: dict[str, Any]) -> "Presentation":
    """Check the options by the rules of the config keys that have their names."""
    from pydantic import ValidationError

    from alcs_cdtm.runner.config.presentation import Presentation

    statistics = {name: value for name, value in given.items() if name in _STATISTICS}
    layout = {name: value for name, value in given.items() if name not in _STATISTICS}
    try:
        return Presentation.model_validate({"statistics": statistics, "layout": layout})
    except ValidationError as error:
        first = error.errors()[0]
        option = "".join(f"`{name}`: " for name in first["loc"][1:2])
        message = first["msg"].removeprefix("Value error, ").removesuffix(".")
        raise InputError(f"{option}{message}.") from error
