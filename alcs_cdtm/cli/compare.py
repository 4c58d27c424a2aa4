"""``alcs-cdtm compare``"""

from pathlib import Path
from typing import Literal

import click

from alcs_cdtm.wording import printable


@click.command()
@click.argument("scores", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--control", metavar="NAME", help="Test the others against it.  [default: the last]")
@click.option("--lower-is-better", is_flag=True, help="The scores are errors, costs or times.")
@click.option(
    "--wilcoxon",
    type=click.Choice(["auto", "exact", "normal"]),
    default="auto",
    help="Where its p-values come from.  [default: exact for few datasets]",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Output folder.  [default: results/compare_SCORES]",
)
@click.option("--encoding", default="utf-8", help="The encoding of a text file, if not UTF-8.")
@click.option("--sheet", help="The sheet to read from a workbook.")
def compare(
    scores: Path,
    control: str | None,
    lower_is_better: bool,
    wilcoxon: Literal["auto", "exact", "normal"],
    out: Path | None,
    encoding: str,
    sheet: str | None,
) -> None:
    """Rank and test the methods in any table of scores.

    SCORES has a header, one row per dataset with its name first, and one column per method.
    Writes tests.csv, the table as Markdown and LaTeX, and a critical-difference diagram.
    """
    from alcs_cdtm.reporting.grid import terminal
    from alcs_cdtm.reporting.outside_table import compare_table

    grid, written = compare_table(
        scores,
        control=control,
        lower_is_better=lower_is_better,
        wilcoxon=wilcoxon,
        out=out,
        encoding=encoding,
        sheet=sheet,
    )
    click.echo(terminal(grid))
    click.echo(printable(f"Wrote {written}, with tables and a diagram beside it."), err=True)
