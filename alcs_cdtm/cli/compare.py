"""``alcs-cdtm compare``"""

from pathlib import Path
from typing import Literal

import click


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
    from alcs_cdtm.errors import InputError, suggestion
    from alcs_cdtm.reporting.comparison import Comparison
    from alcs_cdtm.reporting.grid import file_stem, terminal
    from alcs_cdtm.reporting.outputs import write_comparison
    from alcs_cdtm.reporting.outside_table import read_scores

    table = read_scores(scores, encoding, sheet)
    control = control or table.columns[-1]
    if control not in table:
        by_folded = {method.casefold(): method for method in table}
        if control.casefold() not in by_folded:
            raise InputError(f"{scores} has no method '{control}'. {suggestion(control, table)}")
        control = by_folded[control.casefold()]
    comparison = Comparison(table, control, higher_is_better=not lower_is_better, wilcoxon=wilcoxon)
    folder = out or Path("results") / file_stem("compare", scores.stem)
    title = "Lower is better" if lower_is_better else "Higher is better"
    click.echo(terminal(write_comparison(comparison, title, folder)))
    click.echo(f"Wrote {folder / 'tests.csv'}, with tables and a diagram beside it.", err=True)
