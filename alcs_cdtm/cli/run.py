"""``alcs-cdtm run``"""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from alcs_cdtm.cli.names import names_option
from alcs_cdtm.errors import InputError

if TYPE_CHECKING:
    from alcs_cdtm.experiments.execution.plan import Plan
    from alcs_cdtm.experiments.execution.runner import Run, Runner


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
    from alcs_cdtm.experiments.execution.runner import Runner
    from alcs_cdtm.experiments.execution.store import open_store
    from alcs_cdtm.experiments.execution.workers import start_workers

    if jobs == 0:
        raise InputError("--jobs must be 1 or more, or -1 for all cores.")
    plans = [_plan(given, datasets, methods) for given in configs]
    for name, count in Counter(plan.path.stem for plan in plans).items():
        if count > 1:
            raise InputError(f"Two configs called '{name}' would share a folder. Rename one.")
    root, any_failed = out or Path("results"), False
    with start_workers(jobs, scheduler) as workers, open_store(root / "store.sqlite") as store:
        runner = Runner(store, workers, force=force)
        for plan in plans:
            finished = _compute(runner, plan)
            _present(finished, out if out and len(plans) == 1 else root / plan.path.stem)
            any_failed |= bool(finished.failures)
    if any_failed:
        raise SystemExit(1)


def _plan(given: str, datasets: list[str], methods: list[str]) -> "Plan":
    from alcs_cdtm.experiments.config.keys import find_config, load_config
    from alcs_cdtm.experiments.execution.plan import make_plan

    path = find_config(given)
    if path != Path(given):
        click.echo(f"Using the bundled config {path.name}.", err=True)
    plan = make_plan(path, load_config(path, datasets, methods))
    for reason in plan.absent.values():
        click.echo(f"Warning: {reason} Its row will be absent.", err=True)
    return plan


def _compute(runner: "Runner", plan: "Plan") -> "Run":
    from tqdm import tqdm

    with tqdm(desc=plan.path.stem, unit="cell", leave=False, delay=0.5, disable=None) as bar:

        def advance(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        return runner.run(plan, advance)


def _present(run: "Run", folder: Path) -> None:
    from alcs_cdtm.reporting.grid import terminal, wrapped
    from alcs_cdtm.reporting.outputs import write_outputs

    digest = write_outputs(run, folder)
    parts = [digest.title, *map(terminal, digest.grids), "\n".join(wrapped(digest.notes)), ""]
    click.echo("\n\n".join(filter(None, parts)) + "\n")
    by_reason: dict[str, list[str]] = {}
    for _, cell in run.plan.cells:
        if cell.key in run.failures:
            by_reason.setdefault(run.failures[cell.key], []).append(f"Failed: {cell}")
    for reason, cells in by_reason.items():
        click.echo("\n".join([*cells, reason]), err=True)
    click.echo(
        f"{run.plan.path.stem}: {run.n_computed:,} cells computed, "
        f"{len(run.results) - run.n_computed:,} reused, {len(run.failures):,} failed. "
        f"Report: {folder / 'report.html'}",
        err=True,
    )
