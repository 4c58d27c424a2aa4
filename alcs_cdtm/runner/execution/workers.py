"""Running tasks on local processes, and outliving a worker's death."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any

import cloudpickle
import psutil
from joblib import Parallel, delayed
from joblib.externals.loky.process_executor import TerminatedWorkerError

from alcs_cdtm.runner.execution.fingerprint import own_sources
from alcs_cdtm.runner.execution.tasks import Task, TaskResult, run_task

_IDLE_WORKER_GIB = 0.25
_DIED = "Its worker process died, perhaps for lack of memory."


class WorkerDied(Exception):
    """A process ended in the middle of a task."""


# A function, and its arguments. It returns the number of its task, and the task's result.
Call = tuple[Callable[..., tuple[int, TaskResult]], tuple[Any, ...]]


class Workers:
    """Local processes. Even one job runs in a worker, so that a crash spares the rest."""

    def __init__(self, jobs: int) -> None:
        self.jobs = jobs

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
            initializer=_exit_with_parent,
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
            return _run_numbered, (number, self.pack(task), keys)
        except Exception as error:
            return _unsent, (number, keys, str(error))

    def _run_despite_deaths(
        self, tasks: list[Task], width: int
    ) -> Iterator[tuple[Task, TaskResult]]:
        waiting = iter(enumerate(tasks))
        started: dict[int, Task] = {}

        def calls() -> Iterator[Call]:
            for number, task in waiting:
                started[number] = task
                yield self._call(number, task)

        while True:
            try:
                for number, task_result in self.results(calls(), width):
                    yield started.pop(number), task_result
                return
            except WorkerDied:
                # Any task under way may be the culprit, so try their cells one at a time.
                suspects = [part for task in started.values() for part in task.one_per_cell()]
                started.clear()
                yield from ((suspect, self._run_alone(suspect)) for suspect in suspects)

    def _run_alone(self, task: Task) -> TaskResult:
        try:
            [(_, task_result)] = self.results(iter([self._call(0, task)]), 1)
        except WorkerDied:
            return TaskResult(failures={task.cells[0].key: _DIED})
        return task_result


def _run_numbered(number: int, packed: bytes, keys: list[str]) -> tuple[int, TaskResult]:
    try:
        task = cloudpickle.loads(packed)
    except Exception as error:
        return _unsent(number, keys, str(error))
    return number, run_task(task)


def _unsent(number: int, keys: list[str], reason: str) -> tuple[int, TaskResult]:
    message = f"A method could not be sent to a worker ({reason}). Define it in a module."
    return number, TaskResult(failures=dict.fromkeys(keys, message))


def _exit_with_parent(parent: int, own_code: int) -> None:
    """Keep a killed run from leaving its workers behind."""

    def watch() -> None:
        while os.getppid() == first_parent:
            time.sleep(0.5)
        os._exit(1)

    # A launcher may stand between the two on Windows, where the parent's id never changes.
    first_parent = parent if os.name == "posix" else os.getppid()
    threading.Thread(target=watch, daemon=True).start()
