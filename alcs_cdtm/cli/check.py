"""``alcs-cdtm check``"""

from pathlib import Path

import click

from alcs_cdtm.cli.options import names_option
from alcs_cdtm.wording import printable


@click.command()
@click.argument("results_dir", type=click.Path(file_okay=False, path_type=Path), default="results")
@click.option("--strict", is_flag=True, help="Also fail if a run, dataset or method is missing.")
@names_option("--configs", "Check only the runs of these configs.")
@names_option("--datasets", "Check only these datasets.")
def check(results_dir: Path, strict: bool, configs: list[str], datasets: list[str]) -> None:
    """Check results against the expected and the published numbers.

    RESULTS_DIR is one run's output folder, or a folder of them (default: results). A mean must
    lie within the paper's printed standard deviation, or the config's tolerance, unless it is a
    listed gap; a listed gap that now matches fails too. Under a bundled config, a mean must also
    equal this release's expected value.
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
