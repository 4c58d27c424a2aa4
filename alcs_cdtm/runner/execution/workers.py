"""Running tasks on local processes or a Dask cluster, and outliving a worker's death."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import cloudpickle
import psutil
from joblib import Parallel, delayed, effective_n_jobs, parallel_config
from joblib.externals.loky.process_executor import TerminatedWorkerError

from alcs_cdtm.errors import InputError
from alcs_cdtm.runner.execution.fingerprint import fingerprint, is_library, own_sources
from alcs_cdtm.runner.execution.tasks import Task, TaskResult, run_task

_IDLE_WORKER_GIB = 0.25
_DIED = "Its worker process died, perhaps for lack of memory."


@dataclass(frozen=True)
class Workers:
    """Local processes. Even one job runs in a worker, so that a crash spares the rest."""

    jobs: int
    deaths: tuple[type[Exception], ...] = (TerminatedWorkerError,)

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

    def parallel(self, width: int) -> Parallel:
        return Parallel(
            n_jobs=max(self.jobs, 2),  # with 1, joblib would use this process
            pre_dispatch=width,
            batch_size=1,
            max_nbytes=None,
            return_as="generator_unordered",
            initializer=_exit_with_parent,
            # joblib keeps its workers, and what they imported, until these change.
            initargs=(os.getpid(), hash(tuple(own_sources.values()))),
        )

    def pack(self, task: Task) -> bytes:
        return cloudpickle.dumps(task)

    def _call(self, number: int, task: Task) -> Any:
        keys = [cell.key for cell in task.cells]
        try:
            return delayed(_run_numbered)(number, self.pack(task), keys)
        except Exception as error:
            return delayed(_unsent)(number, keys, str(error))

    def _run_despite_deaths(
        self, tasks: list[Task], width: int
    ) -> Iterator[tuple[Task, TaskResult]]:
        waiting = iter(enumerate(tasks))
        started: dict[int, Task] = {}

        def calls() -> Iterator[Any]:
            for number, task in waiting:
                started[number] = task
                yield self._call(number, task)

        while True:
            try:
                for number, task_result in self.parallel(width)(calls()):
                    yield started.pop(number), task_result
                return
            except self.deaths:
                # Any task under way may be the culprit, so try their cells one at a time.
                suspects = [part for task in started.values() for part in task.one_per_cell()]
                started.clear()
                yield from ((suspect, self._run_alone(suspect)) for suspect in suspects)

    def _run_alone(self, task: Task) -> TaskResult:
        try:
            [(_, task_result)] = self.parallel(1)([self._call(0, task)])
        except self.deaths:
            return TaskResult(failures={task.cells[0].key: _DIED})
        return task_result


class _ClusterWorkers(Workers):
    def width(self, task_gib: float, free_gib: float) -> int:
        return self.jobs  # this machine's memory says nothing about the cluster's

    def parallel(self, width: int) -> Parallel:
        with parallel_config(backend="dask"):
            return Parallel(
                n_jobs=-1, pre_dispatch=2 * width, batch_size=1, return_as="generator_unordered"
            )

    def pack(self, task: Task) -> bytes:
        """Pickle the user's own modules by value, since the workers do not have their files."""
        own = [module for name, module in list(sys.modules.items()) if _is_users_own(name)]
        for module in own:
            cloudpickle.register_pickle_by_value(module)
        try:
            return cloudpickle.dumps(task)
        finally:
            for module in own:
                cloudpickle.unregister_pickle_by_value(module)


@contextmanager
def start_workers(jobs: int, scheduler: str | None) -> Iterator[Workers]:
    if scheduler is None:
        yield Workers(effective_n_jobs(jobs))
        return
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise InputError('`scheduler` needs Dask: pip install ".[dask]"') from error
    try:
        client = Client(scheduler, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler}: {error}") from error
    with client:
        _check_cluster(client, scheduler)
        yield _ClusterWorkers(sum(client.nthreads().values()), deaths=(KilledWorker,))


def _check_cluster(client: Any, scheduler: str) -> None:
    """Results are stored under this machine's code, so the workers must have the same."""
    try:
        client.wait_for_workers(1, timeout=30)
        theirs = client.run(_installed_code)
    except TimeoutError as error:
        raise InputError(f"The scheduler at {scheduler} has no worker. Start one.") from error
    except ImportError as error:
        raise InputError(f"Install alcs-cdtm on every Dask worker: {error}") from error
    if others := [address for address, code in theirs.items() if code != _installed_code()]:
        raise InputError(
            f"The worker {others[0]} has another version of alcs-cdtm, NumPy, SciPy or "
            "scikit-learn. Install the same versions everywhere."
        )


def _installed_code() -> list[str]:
    packages = ("runner.protocols", "selection", "thresholds", "learners")
    return [fingerprint(f"alcs_cdtm.{package}") for package in packages]


def _is_users_own(module: str) -> bool:
    top = module.partition(".")[0]
    ours = top == "alcs_cdtm" or top.startswith("_") or top in sys.stdlib_module_names
    return not ours and not is_library(top)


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
