"""``alcs-cdtm run``"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from alcs_cdtm.cli.help import GroupedCommand, option_group
from alcs_cdtm.cli.options import names_option
from alcs_cdtm.wording import printable

if TYPE_CHECKING:
    from alcs_cdtm.reporting.run_report import WrittenRun


_EXAMPLES = [
    ("Reproduce Table 2 of the ALCS paper", "table2"),
    ("Try a config of your own on two of its datasets", "mine.yaml --datasets glass,ecoli"),
    ("See how much work a config would take", "mine.yaml --dry-run"),
]


@click.command(cls=GroupedCommand, examples=_EXAMPLES)
@click.argument("configs", metavar="CONFIG...", nargs=-1, required=True)
@option_group(
    "What is run",
    names_option(
        "--datasets", "Run only these datasets, which may be the config's own or built-in ones."
    ),
    names_option(
        "--methods", "Run only these methods, which may be the config's own or built-in ones."
    ),
    click.option("--force", is_flag=True, help="Compute every result again, even if it is stored."),
    click.option(
        "--dry-run",
        is_flag=True,
        help="List which results are stored and which would be computed, and write nothing.",
    ),
)
@option_group(
    "Where it runs and writes",
    click.option(
        "--out",
        type=click.Path(file_okay=False, path_type=Path),
        help="The output folder. Several configs get a folder each inside it. The default is "
        "results/CONFIG.",
    ),
    click.option(
        "--jobs",
        "-j",
        type=int,
        default=-1,
        metavar="N",
        help="The number of worker processes, by default one for each core. The scores do not "
        "depend on it.",
    ),
    click.option(
        "--scheduler",
        metavar="ADDRESS",
        help="Run on the Dask cluster whose scheduler has this address.",
    ),
)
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
    measurement of one method on one dataset) is stored, so a second run computes only what is new
    or changed. A config can import code: trust it as you would a script.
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
