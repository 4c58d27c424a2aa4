"""``alcs-cdtm run``"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from alcs_cdtm.cli.options import names_option
from alcs_cdtm.wording import printable

if TYPE_CHECKING:
    from alcs_cdtm.reporting.run_report import WrittenRun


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
@click.option("--dry-run", is_flag=True, help="List what is stored and what would be computed.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
def run(
    configs: tuple[str, ...],
    out: Path | None,
    jobs: int,
    datasets: list[str],
    methods: list[str],
    force: bool,
    dry_run: bool,
    scheduler: str | None,
) -> None:
    """Run experiments and write their tables, figures and report.

    CONFIG is a YAML file, or the name of a bundled one such as table2. Each finished cell (one
    method on one dataset in one repeat) is stored, so a second run computes only what is new or
    changed. A config can import code: trust it as you would a script.
    """
    from alcs_cdtm.experiments.running import plan_configs, preview_plans, run_plans

    plans = plan_configs(configs, datasets=datasets, methods=methods, notify=_remark)
    if dry_run:
        from alcs_cdtm.reporting.text_table import terminal

        click.echo("\n\n".join(map(terminal, preview_plans(plans, out=out, force=force))))
        return
    any_failed = False
    for written in run_plans(plans, out=out, jobs=jobs, force=force, scheduler=scheduler):
        _show(written)
        any_failed |= bool(written.run.failures)
    if any_failed:
        raise SystemExit(1)


def _show(written: "WrittenRun") -> None:
    click.echo(written.as_text() + "\n")
    done = written.run
    for reason, cells in done.failed_cells().items():
        for line in (*(f"Failed: {cell}" for cell in cells), *reason.split("\n")):
            _remark(line)
    if written.kept_note:
        _remark(written.kept_note)
    _remark(
        f"{done.plan.name}: {done.n_computed:,} cells computed, "
        f"{done.n_reused:,} reused, {len(done.failures):,} failed. "
        f"Report: {written.page}"
    )


def _remark(line: str) -> None:
    click.echo(printable(line), err=True)
