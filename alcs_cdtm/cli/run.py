"""``alcs-cdtm run``"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from alcs_cdtm.cli.names import names_option
from alcs_cdtm.wording import printable

if TYPE_CHECKING:
    from alcs_cdtm.reporting.outputs import Report


@click.command()
@click.argument("configs", metavar="CONFIG...", nargs=-1, required=True)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Output folder; several configs get one each inside it.  [default: results/CONFIG]",
)
@click.option("--jobs", "-j", type=int, default=-1, help="Worker processes.  [default: all cores]")
@names_option("--datasets", "Only these datasets: the config's, or any built-in one.")
@names_option("--methods", "Only these methods: the config's, or any built-in one.")
@click.option("--force", is_flag=True, help="Recompute cells that are already stored.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
def run(
    configs: tuple[str, ...],
    out: Path | None,
    jobs: int,
    datasets: list[str],
    methods: list[str],
    force: bool,
    scheduler: str | None,
) -> None:
    """Run experiments and write their tables, figures and report.

    CONFIG is a YAML file, or the name of a bundled one such as table2. Finished cells are stored,
    so a second run computes only what is new or changed. A config can import code: trust it as
    you would a script.
    """
    from alcs_cdtm.study import run_configs

    reports = run_configs(
        configs,
        out=out,
        jobs=jobs,
        datasets=datasets,
        methods=methods,
        force=force,
        scheduler=scheduler,
        notify=_remark,
    )
    any_failed = False
    for report in reports:
        _show(report)
        any_failed |= bool(report.failures)
    if any_failed:
        raise SystemExit(1)


def _show(report: "Report") -> None:
    from alcs_cdtm.reporting.grid import terminal, wrapped

    parts = [
        printable(report.title),
        *map(terminal, report.grids),
        "\n".join(wrapped(report.notes)),
    ]
    click.echo("\n\n".join(filter(None, parts)) + "\n")
    for reason, cells in report.failures.items():
        for line in (*(f"Failed: {cell}" for cell in cells), *reason.split("\n")):
            _remark(line)
    done = report.run
    _remark(
        f"{done.plan.name}: {done.n_computed:,} cells computed, "
        f"{len(done.results) - done.n_computed:,} reused, {len(done.failures):,} failed. "
        f"Report: {report.page}"
    )


def _remark(line: str) -> None:
    click.echo(printable(line), err=True)
