"""Running tasks on local processes, and outliving a worker's death."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import count, groupby
from pathlib import Path
from typing import Any

import cloudpickle
import psutil
from joblib import Parallel, delayed, effective_n_jobs
from joblib.externals.loky.process_executor import TerminatedWorkerError

from alcs_cdtm.runner.execution.fingerprint import own_sources
from alcs_cdtm.runner.execution.tasks import DIED, Task, TaskResult, cell_results, prepare_worker
from alcs_cdtm.runner.execution.time_limit import timed_cell_results

_IDLE_WORKER_GIB = 0.25


class WorkerDied(Exception):
    """A process ended in the middle of a task."""


# A function, and its arguments. It returns the number of its task, and the task's result.
Call = tuple[Callable[..., tuple[int, TaskResult]], tuple[Any, ...]]


class Workers:
    """Local processes. Even one job runs in a worker, so that a crash spares the rest.

    In `status_folder`, each task under way keeps a file with the name of its current cell.
    """

    def __init__(self, jobs: int, status_folder: Path | None = None) -> None:
        self.jobs = jobs
        self._status_folder = status_folder
        self._started: dict[int, Task] = {}
        self._numbers = count()

    def running_cells(self) -> list[str]:
        """Name the cells under way; on a cluster, all those of the tasks that were sent to it."""
        started = self._started.copy()  # joblib's thread may be adding one
        if self._status_folder is None:
            return [str(cell) for task in started.values() for cell in task.cells]
        files = (self._status_folder / str(number) for number in started)
        return [name for file in files if file.exists() and (name := file.read_text("utf-8"))]

    def run(self, tasks: list[Task]) -> Iterator[tuple[Task, TaskResult]]:
        """Yield results as they come. Long tasks start first; large ones run fewer at a time."""
        free_gib = psutil.virtual_memory().available / 2**30
        costs = {task: task.cost() for task in tasks}
        widths = {task: self.width(gib, free_gib) for task, (_, gib) in costs.items()}
        ordered = sorted(tasks, key=lambda task: (widths[task], -costs[task][0]))
        for width, group in groupby(ordered, key=widths.__getitem__):
            yield from self._run_despite_deaths(list(group), width)

    def width(self, task_gib: float, free_gib: float) -> int:
        """Return how many tasks of this size may run at once."""
        return max(1, min(self.jobs, int(0.8 * free_gib / (task_gib + _IDLE_WORKER_GIB))))

    def results(self, calls: Iterator[Call], width: int) -> Iterator[tuple[int, TaskResult]]:
        """Make the calls, `width` at a time, and yield what they return as it comes."""
        parallel = Parallel(
            n_jobs=max(self.jobs, 2),  # with 1, joblib would use this process
            pre_dispatch=width,
            batch_size=1,
            max_nbytes=None,
            return_as="generator_unordered",
            initializer=prepare_worker,
            # joblib keeps its workers, and what they imported, until these change.
            initargs=(os.getpid(), hash(tuple(own_sources.values()))),
        )
        try:
            yield from parallel(delayed(function)(*arguments) for function, arguments in calls)
        except TerminatedWorkerError as error:
            raise WorkerDied from error

    def pack(self, task: Task) -> bytes:
        return cloudpickle.dumps(task)

    def _call(self, number: int, task: Task) -> Call:
        keys = [cell.key for cell in task.cells]
        try:
            return _run_numbered, (number, self.pack(task), keys, self._status_folder)
        except Exception as error:
            return _unsent, (number, keys, str(error))

    def _run_despite_deaths(
        self, tasks: list[Task], width: int
    ) -> Iterator[tuple[Task, TaskResult]]:
        waiting, started = zip(self._numbers, tasks, strict=False), self._started

        def calls() -> Iterator[Call]:
            for number, task in waiting:
                started[number] = task
                yield self._call(number, task)

        while True:
            try:
                for number, task_result in self.results(calls(), width):
                    if self._status_folder:
                        (self._status_folder / str(number)).unlink(missing_ok=True)
                    yield started.pop(number), task_result
                return
            except WorkerDied:
                # Any task under way may be the culprit, so try their cells one at a time.
                suspects = [part for task in started.values() for part in task.one_per_cell()]
                started.clear()
                yield from ((suspect, self._run_alone(suspect)) for suspect in suspects)

    def _run_alone(self, task: Task) -> TaskResult:
        number = next(self._numbers)
        self._started[number] = task
        try:
            [(_, task_result)] = self.results(iter([self._call(number, task)]), 1)
        except WorkerDied:
            task_result = TaskResult(failures={task.cells[0].key: DIED})
        del self._started[number]
        return task_result


@contextmanager
def local_workers(jobs: int) -> Iterator[Workers]:
    with tempfile.TemporaryDirectory(prefix="alcs-cdtm-", ignore_cleanup_errors=True) as folder:
        yield Workers(effective_n_jobs(jobs), Path(folder))


def _run_numbered(
    number: int, packed: bytes, keys: list[str], status_folder: Path | None
) -> tuple[int, TaskResult]:
    try:
        task = cloudpickle.loads(packed)
    except Exception as error:
        return _unsent(number, keys, str(error))
    whole = TaskResult()
    results = timed_cell_results(task, packed) if task.protocol.timeout else cell_results(task)
    with closing(results):
        for cell in task.cells:
            _write_status(status_folder, number, str(cell))
            whole.add(next(results))
    return number, whole


def _write_status(folder: Path | None, task_number: int, cell_name: str) -> None:
    if folder:
        with suppress(OSError):  # a full disk here must not cost the result
            (folder / str(task_number)).write_text(cell_name, "utf-8", "replace")


def _unsent(number: int, keys: list[str], reason: str) -> tuple[int, TaskResult]:
    message = f"A method could not be sent to a worker ({reason}). Define it in a module."
    return number, TaskResult(failures=dict.fromkeys(keys, message))
