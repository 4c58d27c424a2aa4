"""Computing the cells of a plan that the store does not hold yet."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from alcs_cdtm.experiments.execution.plan import Plan
from alcs_cdtm.experiments.execution.scoring import score
from alcs_cdtm.experiments.execution.store import Store
from alcs_cdtm.experiments.execution.tasks import Outcome, Task
from alcs_cdtm.experiments.execution.workers import Workers
from alcs_cdtm.experiments.result_cells import Result
from alcs_cdtm.progress import tracked

_TASKS_PER_WORKER = 16  # with fewer, a slow one would leave the other workers idle at the end


@dataclass
class Run:
    """A plan with its results and failures, both by cell key."""

    plan: Plan
    results: dict[str, Result]
    failures: dict[str, str] = field(default_factory=dict)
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
        run = Run(plan, {key: Result(**value) for key, value in stored.items()})
        self._compute(run)
        scored = score(plan, run.results, self._store.predictions)
        if lost := scored.lost:
            run.results = {key: run.results[key] for key in run.results.keys() - lost}
            self._compute(run)
            scored = score(plan, run.results, self._store.predictions)
        run.failures |= scored.failures
        results = run.results | scored.results
        run.results = {key: results[key] for key in results if key not in run.failures}
        run.n_reused = len(run.results.keys() & stored.keys() - lost)
        run.n_computed = len(run.results) - run.n_reused
        return run

    def _compute(self, run: Run) -> None:
        """One kind of protocol at a time, so that the next finds the picks that they share."""
        for name in dict.fromkeys(protocol.name for protocol in run.plan.config.all_protocols):
            tasks = self._tasks(run, name)
            for task, outcome in tracked(self._workers.run(tasks), run.plan.name, len(tasks)):
                self._keep(task, outcome)
                run.results |= outcome.results
                run.failures |= outcome.failures

    def _keep(self, task: Task, outcome: Outcome) -> None:
        entries = [
            (cell.key, str(cell), vars(outcome.results[cell.key]))
            for cell in task.cells
            if cell.key in outcome.results
        ]
        described = f"rows picked by {task.cells[0]}"
        entries += [(key, described, picks) for key, picks in outcome.picks.items()]
        self._store.put(entries, outcome.predictions)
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
        larger = {(id(p), cell.dataset, p.larger_task_of(cell)) for p, cell in missing.values()}
        are_enough = len(larger) >= _TASKS_PER_WORKER * self._workers.jobs
        tasks: dict[Any, Task] = {}
        for protocol, cell in missing.values():
            data = plan.inputs[cell.dataset].workspace()
            task_of = protocol.larger_task_of if are_enough else protocol.task_of
            group = (id(protocol), cell.dataset, task_of(cell))
            task = tasks.setdefault(group, Task(protocol, data, cells=[], picks={}))
            task.cells.append(cell)
            if cell.picks_key in picks:
                task.picks[cell.picks_key] = picks[cell.picks_key]
        return list(tasks.values())
