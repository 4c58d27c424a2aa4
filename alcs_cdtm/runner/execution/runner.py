"""Computing the cells of a plan that the store lacks, and then every cell's metrics."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from alcs_cdtm.errors import InputError
from alcs_cdtm.progress import say, tracked
from alcs_cdtm.runner.execution.plan import Plan
from alcs_cdtm.runner.execution.store import Store
from alcs_cdtm.runner.execution.tasks import Task, TaskResult
from alcs_cdtm.runner.execution.workers import Workers
from alcs_cdtm.runner.predictions import Predictions, from_bytes
from alcs_cdtm.runner.result_cells import Cell, CellResult
from alcs_cdtm.wording import printable

_TASKS_PER_WORKER = 16  # with fewer, a slow one would leave the other workers idle at the end
_MOST_CELLS_NAMED = 64


@dataclass
class Run:
    """A plan with its results and failures, both by cell key."""

    plan: Plan
    results: dict[str, CellResult]
    failures: dict[str, str] = field(default_factory=dict)
    picks: dict[str, Any] = field(default_factory=dict)  # those of active_learning, by their key
    n_computed: int = 0
    n_reused: int = 0

    def failed_cells(self) -> dict[str, list[str]]:
        """Return the names of the cells that failed, by reason."""
        by_reason: dict[str, list[str]] = {}
        for _, cell in self.plan.cells:
            if cell.key in self.failures:
                by_reason.setdefault(self.failures[cell.key], []).append(str(cell))
        return by_reason


class Runner:
    """Runs plans against one store. With `force`, it trusts only what it computed itself."""

    def __init__(self, store: Store, workers: Workers, *, force: bool = False) -> None:
        self._store = store
        self._workers = workers
        self._force = force
        self._fresh: set[str] = set()

    def run(self, plan: Plan) -> Run:
        """Compute the cells that are missing, then the metrics of all."""
        stored = self._stored(cell.key for _, cell in plan.cells)
        run = Run(plan, {key: CellResult(**value) for key, value in stored.items()})
        self._compute(run)
        scored = score(plan, run.results, self._store.predictions)
        # A cell whose stored predictions are missing or damaged is computed again.
        if lost := scored.lost:
            run.results = {key: run.results[key] for key in run.results.keys() - lost}
            self._compute(run)
            scored = score(plan, run.results, self._store.predictions)
        run.failures |= scored.failures
        results = run.results | scored.results
        run.results = {key: results[key] for key in results if key not in run.failures}
        active = (cell for protocol, cell in plan.cells if protocol.name == "active_learning")
        run.picks = self._store.get({cell.picks_key for cell in active})
        run.n_reused = len((stored.keys() - lost) & run.results.keys())
        run.n_computed = len(run.results) - run.n_reused
        return run

    def _compute(self, run: Run) -> None:
        """Run one kind of protocol at a time, so that later ones reuse its stored selections."""
        for name in dict.fromkeys(protocol.name for protocol in run.plan.config.all_protocols):
            tasks = self._tasks(run, name)
            finished = tracked(self._workers.run(tasks), run.plan.name, len(tasks))
            try:
                for task, task_result in finished:
                    self._keep(task, task_result)
                    run.results |= task_result.results
                    run.failures |= task_result.failures
            except KeyboardInterrupt:
                for cell in self._workers.running_cells()[:_MOST_CELLS_NAMED]:
                    say(f"Was running: {printable(cell)}")
                say("Finished work is stored. Run the same command again to go on.")
                raise

    def _keep(self, task: Task, task_result: TaskResult) -> None:
        entries = [
            (cell.key, str(cell), vars(task_result.results[cell.key]))
            for cell in task.cells
            if cell.key in task_result.results
        ]
        described = f"rows picked by {task.cells[0]}"
        entries += [(key, described, picks) for key, picks in task_result.picks.items()]
        self._store.put(entries, task_result.predictions)
        self._fresh.update(key for key, _, _ in entries)

    def _stored(self, keys: Iterable[str]) -> dict[str, Any]:
        return self._store.get(key for key in keys if not self._force or key in self._fresh)

    def _tasks(self, run: Run, protocol_name: str) -> list[Task]:
        plan, settled = run.plan, run.results.keys() | run.failures.keys()
        missing = {
            cell.key: (protocol, cell)
            for protocol, cell in plan.cells
            if protocol.name == protocol_name and cell.key not in settled
        }
        picks = self._stored(cell.picks_key for _, cell in missing.values())
        # Larger tasks share more of their work, but there must be enough to keep all workers busy.
        larger_tasks = {
            (id(protocol), cell.dataset, protocol.larger_task_of(cell))
            for protocol, cell in missing.values()
        }
        use_larger_tasks = len(larger_tasks) >= _TASKS_PER_WORKER * self._workers.jobs
        tasks: dict[Any, Task] = {}
        for protocol, cell in missing.values():
            data = plan.inputs[cell.dataset].workspace()
            task_of = protocol.larger_task_of if use_larger_tasks else protocol.task_of
            group = (id(protocol), cell.dataset, task_of(cell))
            task = tasks.setdefault(group, Task(protocol, data, cells=[], picks={}))
            task.cells.append(cell)
            if cell.picks_key in picks:
                task.picks[cell.picks_key] = picks[cell.picks_key]
        return list(tasks.values())


@dataclass
class ScoredCells:
    """By cell key: results with their metrics, why a metric failed, and lost predictions."""

    results: dict[str, CellResult] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    lost: set[str] = field(default_factory=set)


def score(
    plan: Plan, results: dict[str, CellResult], load: Callable[[str], bytes | None]
) -> ScoredCells:
    """Add the metrics of its stored predictions to each result. Nothing is fitted here.

    With pooling, a repeat's first cell gets them all.
    """
    scored = ScoredCells()
    class_sizes = {name: np.bincount(data.y) for name, data in plan.datasets.items()}
    # A metric's warning about one small fold would come hundreds of times.
    with warnings.catch_warnings(action="ignore"):
        for cells in _scored_together(plan):
            if any(cell.key not in results for cell in cells):
                continue
            stored = {
                cell.key: load(cell.key) for cell in cells if results[cell.key].has_predictions
            }
            if lost := {key for key, content in stored.items() if content is None}:
                scored.lost |= lost
                continue
            folds = [fold for content in stored.values() if content for fold in from_bytes(content)]
            folds = [Predictions.pooled(folds)] if plan.config.pooled and folds else folds
            first = cells[0]
            try:
                scored.results[first.key] = _with_metrics(
                    plan, first, results[first.key], folds, class_sizes[first.dataset]
                )
            except InputError as error:
                scored.failures[first.key] = str(error)
    return scored


def _scored_together(plan: Plan) -> list[list[Cell]]:
    together: dict[Hashable, dict[str, Cell]] = defaultdict(dict)
    for protocol, cell in plan.cells:
        if protocol.keeps_predictions:
            repeat = (protocol.name, cell.dataset, cell.setting, cell.method.name, cell.repeat)
            together[repeat if plan.config.pooled else cell.key][cell.key] = cell
    return [list(cells.values()) for cells in together.values()]


def _with_metrics(
    plan: Plan, cell: Cell, result: CellResult, folds: list[Predictions], class_sizes: np.ndarray
) -> CellResult:
    scores, notes = [], []
    scorers = [plan.config.scorers[name] for name in cell.metrics if name in plan.config.scorers]
    for fold in folds:
        for scorer in scorers:
            if not np.isnan(value := scorer(fold, class_sizes)):
                scores.append((scorer.name, fold.fold, value))
            elif len(np.unique(fold.truth)) < len(class_sizes):
                notes.append(f"a fold lacks a class, so it has no {scorer.name}; see 'pooled'")
            else:
                notes.append(f"{scorer.name} is not a number on a fold, which was left out")
    budget = cell.options.get("budget")
    return replace(
        result,
        scores=sorted([*scores, *result.scores], key=lambda score: score[1]),
        curves={metric: [(budget, value)] for metric, _, value in scores if budget},
        notes=notes + result.notes,
    )
