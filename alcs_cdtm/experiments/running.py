"""Running configs from their files to their output folders.

The numerical libraries load only once the files are read, so that a refusal is quick.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from alcs_cdtm.errors import InputError
from alcs_cdtm.files import check_output
from alcs_cdtm.notes import warn_of
from alcs_cdtm.runner.config.files import ConfigFile, find_config, given_config, read_config

if TYPE_CHECKING:
    from alcs_cdtm.experiments.study import Study
    from alcs_cdtm.reporting.run_report import WrittenRun
    from alcs_cdtm.reporting.text_table import TextTable
    from alcs_cdtm.runner.execution.plan import Plan

_DEFAULT_OUT = Path("results")
_STORE = "store.sqlite"


def run(
    config: str | Path | Mapping[str, Any], out: str | Path | None = None, jobs: int | None = None
) -> "Study":
    """Run an experiment as the command does, and return its results.

    Parameters
    ----------
    config : str, Path or dict
        A YAML file, the name of a bundled one, or the same keys as a dict. A dict may hold
        objects: estimators, selectors and rules, metric functions, DataFrames.
    out : str or Path, optional
        The output folder; by default results/<config name>, or results/study for a dict.
        Finished cells are stored, so a second call computes only what is new or changed. If
        the default folder holds other results, they are first kept in <folder>-full.
    jobs : int, optional
        Worker processes; by default one per core.

    Returns
    -------
    study : has the DataFrames `scores`, `summary`, `tests`, `curves`, `details` and `picks`,
        the cells' `failures`, and the output `folder`. A notebook shows it as tables.

    Examples
    --------
    >>> from alcs_cdtm import experiments
    >>> config = {"protocol": "coverage", "datasets": ["glass"], "methods": ["Random", "ALCS"]}
    >>> study = experiments.run(config | {"figures": []}, jobs=1)
    >>> sorted(set(study.summary["method"]))
    ['ALCS', 'Random']
    """
    if not isinstance(config, str | Path | Mapping):
        raise InputError(f"The config must be a path, a name or a dict, not {config!r:.60}.")
    plans = plan_configs([config], notify=lambda message: None)
    [written] = run_plans(
        plans,
        out=Path(out) if out else None,
        jobs=-1 if jobs is None else jobs,
        share_folders=not out,
    )

    from alcs_cdtm.experiments.study import Study

    notes = [*plans[0].absence_notes(), *written.remarks]
    if written.kept_note:
        notes.append(written.kept_note)
    for reason, cells in written.run.failed_cells().items():
        notes.append(f"Failed: {cells[0]} ({len(cells):,} in all).\n{reason}")
    warn_of(notes)
    return Study(written)


def plan_configs(
    configs: Sequence[str | Path | Mapping[str, Any]],
    *,
    datasets: Sequence[str] = (),
    methods: Sequence[str] = (),
    notify: Callable[[str], None],
) -> list["Plan"]:
    """Check every config. `notify` is told what is worth knowing before the work."""
    files = [
        given_config(given) if isinstance(given, Mapping) else read_config(find_config(str(given)))
        for given in configs
    ]
    for name, count in Counter(file.name for file in files).items():
        if count > 1:
            raise InputError(f"Two configs called '{name}' would share a folder. Rename one.")
    for given, file in zip(configs, files, strict=True):
        if not isinstance(given, Mapping) and file.paths[0] != Path(given):
            notify(f"Using the bundled config {file.paths[0].name}.")
    plans = [validate_and_plan(file, datasets, methods) for file in files]
    for note in dict.fromkeys(note for plan in plans for note in plan.absence_notes()):
        notify(note)
    return plans


def validate_and_plan(
    file: ConfigFile, datasets: Sequence[str] = (), methods: Sequence[str] = ()
) -> "Plan":
    from alcs_cdtm.papers.alcs_printed import CLASSES_TO_COVER
    from alcs_cdtm.papers.outputs import ALL_OUTPUTS
    from alcs_cdtm.reporting.published import check_published
    from alcs_cdtm.runner.config.keys import narrowed, validated
    from alcs_cdtm.runner.execution.plan import make_importable, make_plan

    config = validated(file)
    make_importable(config, [*(path.parent.resolve() for path in file.paths), Path.cwd()])
    try:
        ALL_OUTPUTS.check(config)
        if config.has_published_file:
            check_published(config)
    except InputError as error:
        raise InputError(f"{file.where}: {error}") from error
    plan = make_plan(file, narrowed(config, datasets, methods), CLASSES_TO_COVER)
    return replace(plan, is_narrowed=bool(datasets or methods))


def preview_plans(plans: list["Plan"], *, out: Path | None, force: bool) -> Iterator["TextTable"]:
    """Yield what each plan has stored and would compute. Nothing is written."""
    from alcs_cdtm.reporting.tables import preview_table
    from alcs_cdtm.runner.execution.store import stored_keys

    stored = set() if force else stored_keys((out or _DEFAULT_OUT) / _STORE)
    for plan in plans:
        yield preview_table(plan, stored)
        stored |= {cell.key for _, cell in plan.cells}


def run_plans(
    plans: list["Plan"],
    *,
    out: Path | None,
    jobs: int,
    force: bool = False,
    scheduler: str | None = None,
    share_folders: bool = False,
) -> Iterator["WrittenRun"]:
    """Run each plan, write its files and yield it. See `OutputFolder` for `share_folders`."""

    from alcs_cdtm.papers.outputs import ALL_OUTPUTS
    from alcs_cdtm.reporting.output_folder import OutputFolder
    from alcs_cdtm.reporting.run_report import write_run
    from alcs_cdtm.runner.execution.cluster import cluster_workers
    from alcs_cdtm.runner.execution.runner import Runner
    from alcs_cdtm.runner.execution.store import open_store
    from alcs_cdtm.runner.execution.workers import local_workers

    if jobs == 0:
        raise InputError("`jobs` must be 1 or more, or -1 for all cores.")
    root = out or _DEFAULT_OUT
    inputs = [path for plan in plans for path in plan.files_read]
    folders = [
        OutputFolder(out if out and len(plans) == 1 else root / plan.name, inputs, share_folders)
        for plan in plans
    ]
    check_output(root / _STORE, inputs)
    for folder in folders:
        folder.check()
    starting = local_workers(jobs) if scheduler is None else cluster_workers(scheduler)
    with starting as workers, open_store(root / _STORE) as store:
        runner = Runner(store, workers, force=force)
        for plan, folder in zip(plans, folders, strict=True):
            yield write_run(runner.run(plan), folder, ALL_OUTPUTS)
