"""``alcs-cdtm check``"""

from pathlib import Path

import click

from alcs_cdtm.cli.help import GroupedCommand, option_group
from alcs_cdtm.cli.options import names_option
from alcs_cdtm.wording import printable

_EXAMPLES = [
    ("Check the runs in the folder results, and list the papers' tables that are missing", ""),
    ("Check Table 2, and fail if one of its datasets is missing", "--strict --configs table2"),
]


@click.command(cls=GroupedCommand, examples=_EXAMPLES)
@click.argument("results_dir", type=click.Path(file_okay=False, path_type=Path), default="results")
@option_group(
    "What is checked",
    click.option(
        "--strict", is_flag=True, help="Also fail if a run, a dataset or a method is missing."
    ),
    names_option("--configs", "Check only the runs of these configs."),
    names_option("--datasets", "Check only the results on these datasets."),
)
def check(results_dir: Path, strict: bool, configs: list[str], datasets: list[str]) -> None:
    """Check the results of 'run' against the published numbers.

    RESULTS_DIR is one run's output folder, or a folder of them; the default is results. A mean must
    lie within the standard deviation that the paper prints, or within the config's tolerance. A
    difference passes if the config lists it as known, and fails if it has since gone. The results
    of a bundled config must also equal those that this release expects.
    """
    from alcs_cdtm.papers.check import check as check_results
    from alcs_cdtm.reporting.text_table import wrapped

    failed = False
    notes: dict[str, None] = {}
    for run in check_results(results_dir, configs, datasets):
        is_bad = run.fails(strict=strict)
        line = f"{run.name}: {'FAILED' if is_bad else 'incomplete' if run.missing else 'ok'}"
        if run.n_expected:
            line += f"; {run.n_expected:,} cells compared with the expected results"
        if run.n_printed:
            line += f"; {run.n_matching} of {run.n_printed} match the paper"
        click.echo(line)
        for remark in (*run.problems, *(f"missing: {what}" for what in run.missing)):
            click.echo(f"  {printable(remark)}")
        failed |= is_bad
        notes |= dict.fromkeys(run.notes)
    click.echo("\n" + "\n".join(wrapped(list(notes))))
    if failed:
        raise SystemExit(1)
