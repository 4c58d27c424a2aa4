"""Running configs from their files to their output folders.

The numerical libraries load only once the files are read, so that a refusal is quick.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from alcs_cdtm.errors import InputError
from alcs_cdtm.experiments.config.files import ConfigFile, find_config, read_config
from alcs_cdtm.files import check_output

if TYPE_CHECKING:
    from alcs_cdtm.experiments.execution.plan import Plan
    from alcs_cdtm.reporting.kinds import Kinds
    from alcs_cdtm.reporting.outputs import Report

_DEFAULT_OUT = Path("results")
_STORE = "store.sqlite"


def run_configs(
    configs: Sequence[str],
    *,
    out: Path | None = None,
    jobs: int = -1,
    datasets: Sequence[str] = (),
    methods: Sequence[str] = (),
    force: bool = False,
    scheduler: str | None = None,
    notify: Callable[[str], None] = lambda message: None,
) -> Iterator["Report"]:
    """Check every config, then yield the report of each as it is written.

    A config is a path or a bundled name. `notify` is told what is worth knowing before the work.
    """
    if jobs == 0:
        raise InputError("`jobs` must be 1 or more, or -1 for all cores.")
    files = [read_config(find_config(given)) for given in configs]
    for name, count in Counter(file.path.stem for file in files).items():
        if count > 1:
            raise InputError(f"Two configs called '{name}' would share a folder. Rename one.")
    for given, file in zip(configs, files, strict=True):
        if file.path != Path(given):
            notify(f"Using the bundled config {file.path.name}.")
    plans = [plan_config(file, datasets, methods) for file in files]
    for reason in dict.fromkeys(reason for plan in plans for reason in plan.absent.values()):
        notify(f"Warning: {reason} Its row will be absent.")
    yield from _run_plans(plans, out, jobs, force, scheduler)


def plan_config(
    file: ConfigFile, datasets: Sequence[str] = (), methods: Sequence[str] = ()
) -> "Plan":
    from alcs_cdtm.experiments.config.loading import narrowed, validated
    from alcs_cdtm.experiments.execution.plan import make_plan
    from alcs_cdtm.papers.hooks import CLASSES_TO_COVER

    config = validated(file)
    try:
        _kinds().check(config)
    except InputError as error:
        raise InputError(f"{file.path}: {error}") from error
    return make_plan(file.paths, narrowed(config, datasets, methods), CLASSES_TO_COVER)


def _kinds() -> "Kinds":
    from alcs_cdtm.papers.hooks import PAPER_KINDS
    from alcs_cdtm.reporting.kinds import GENERAL_KINDS

    return GENERAL_KINDS | PAPER_KINDS


def _run_plans(
    plans: list["Plan"], out: Path | None, jobs: int, force: bool, scheduler: str | None
) -> Iterator["Report"]:
    from alcs_cdtm.experiments.execution.runner import Runner
    from alcs_cdtm.experiments.execution.store import open_store
    from alcs_cdtm.experiments.execution.workers import start_workers
    from alcs_cdtm.reporting.output_folder import OutputFolder
    from alcs_cdtm.reporting.outputs import write_outputs

    root = out or _DEFAULT_OUT
    inputs = [path for plan in plans for path in plan.files_read]
    folders = [
        OutputFolder(out if out and len(plans) == 1 else root / plan.name, inputs) for plan in plans
    ]
    check_output(root / _STORE, inputs)
    for folder in folders:
        folder.check()
    with start_workers(jobs, scheduler) as workers, open_store(root / _STORE) as store:
        runner = Runner(store, workers, force=force)
        for plan, folder in zip(plans, folders, strict=True):
            yield write_outputs(runner.run(plan), folder, _kinds())
