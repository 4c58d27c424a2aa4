"""Computing the cells of a plan that the store does not hold yet."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

from alcs_cdtm.experiments.execution.plan import Plan
from alcs_cdtm.experiments.execution.store import Store
from alcs_cdtm.experiments.execution.tasks import Task
from alcs_cdtm.experiments.execution.workers import Workers
from alcs_cdtm.experiments.result_cells import Result
from alcs_cdtm.progress import tracked


@dataclass
class Run:
    """A plan with its results and failures, both by cell key."""

    plan: Plan
    results: dict[str, Result]
    failures: dict[str, str] = field(default_factory=dict)
    n_computed: int = 0


class Runner:
    """Runs plans against one store. With `force`, it trusts only what it computed itself."""

    def __init__(self, store: Store, workers: Workers, *, force: bool = False) -> None:
        self._store = store
        self._workers = workers
        self._force = force
        self._fresh: set[str] = set()

    def run(self, plan: Plan) -> Run:
        """Compute the cells that are missing, and store each task's as it ends."""
        stored = self._stored(cell.key for _, cell in plan.cells)
        run = Run(plan, {key: Result(**value) for key, value in stored.items()})
        tasks = self._tasks(plan, run)
        for task, outcome in tracked(self._workers.run(tasks), plan.name, len(tasks)):
            entries = [
                (cell.key, str(cell), asdict(outcome.results[cell.key]))
                for cell in task.cells
                if cell.key in outcome.results
            ]
            described = f"rows picked by {task.cells[0]}"
            entries += [(key, described, picks) for key, picks in outcome.picks.items()]
            self._store.put(entries)
            self._fresh.update(key for key, _, _ in entries)
            run.results |= outcome.results
            run.failures |= outcome.failures
            run.n_computed += len(outcome.results)
        return run

    def _stored(self, keys: Iterable[str]) -> dict[str, Any]:
        return self._store.get(key for key in keys if not self._force or key in self._fresh)

    def _tasks(self, plan: Plan, run: Run) -> list[Task]:
        missing = {cell.key: (p, cell) for p, cell in plan.cells if cell.key not in run.results}
        picks = self._stored(cell.picks_key for _, cell in missing.values())
        tasks: dict[Any, Task] = {}
        for protocol, cell in missing.values():
            data = plan.inputs[cell.dataset].workspace()
            group = (id(protocol), cell.dataset, protocol.task_of(cell))
            task = tasks.setdefault(group, Task(protocol, data, cells=[], picks={}))
            task.cells.append(cell)
            if cell.picks_key in picks:
                task.picks[cell.picks_key] = picks[cell.picks_key]
        return list(tasks.values())
