"""``alcs-cdtm compare``"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from alcs_cdtm.cli.options import names_option, with_flags
from alcs_cdtm.errors import InputError
from alcs_cdtm.wording import printable

if TYPE_CHECKING:
    from alcs_cdtm.runner.config.presentation import Presentation

_STATISTICS = ("wilcoxon", "alpha", "rope", "post_hoc")
_COLUMNS = {"dataset": "dataset_column", "method": "method_column", "value": "score_column"}


@click.command()
@click.argument("scores", nargs=-1, required=True, type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--control", metavar="NAME", help="Test the others against it.  [default: a run's, or the last]"
)
@click.option("--lower-is-better", is_flag=True, help="The scores are errors, costs or times.")
@names_option("--metrics", "Only these metrics.  [default: all but the times]")
@names_option("--methods", "Only these methods.")
@click.option("--learner", metavar="NAME", help="Only this value of the column 'learner'.")
@click.option("--skip-incomplete", is_flag=True, help="Leave out datasets that lack a score.")
@click.option("--dataset-column", metavar="COLUMN", help="A long table's datasets.")
@click.option("--method-column", metavar="COLUMN", help="A long table's methods.")
@click.option("--score-column", metavar="COLUMN", help="A long table's scores.")
@click.option(
    "--wilcoxon",
    type=click.Choice(["auto", "exact", "normal"]),
    help="Where its p-values come from.  [default: exact for few datasets]",
)
@click.option("--alpha", type=float, help="The significance level.  [default: 0.05]")
@click.option(
    "--rope",
    type=float,
    help="Differences up to this count as equivalent.  [default: 0.01 for fractions, 1 for "
    "percentages]",
)
@click.option(
    "--post-hoc",
    type=click.Choice(["nemenyi", "wilcoxon"]),
    help="The test behind the rank diagram's bars.  [default: nemenyi]",
)
@click.option("--decimals", type=int, help="Decimals in the tables.  [default: as the scores need]")
@click.option("--transpose", is_flag=True, help="Give each method a row in the table of scores.")
@click.option("--marks/--no-marks", default=True, help="Mark significant differences.")
@click.option("--spread/--no-spread", default=True, help="Show standard deviations.")
@click.option("--column-width", metavar="LENGTH", help="Your paper's column, such as 8.5cm.")
@click.option("--text-width", metavar="LENGTH", help="What wide tables and figures may span.")
@click.option("--text-height", metavar="LENGTH", help="Where long tables are cut.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Output folder.  [default: results/compare_SCORES]",
)
@click.option("--encoding", default="utf-8", help="The encoding of a text file, if not UTF-8.")
@click.option("--sheet", help="The sheet to read from a workbook.")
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

    SCORES is wide (a row per dataset, its name first, and a column per method), long (the columns
    dataset, method and value, and any of metric, learner, repeat and fold), or a run's scores.csv
    or summary.csv. Several files are joined, so each may hold some of the methods or datasets.
    Writes the tests as CSV, tables as Markdown and LaTeX, figures, and the result
    in words.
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
