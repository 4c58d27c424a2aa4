"""Running tasks on a Dask cluster, whose workers may come and go."""

import logging
import sys
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any

import cloudpickle

from alcs_cdtm import progress
from alcs_cdtm.errors import InputError, WorkStopped
from alcs_cdtm.runner.execution.fingerprint import fingerprint, is_library
from alcs_cdtm.runner.execution.tasks import Task, TaskResult
from alcs_cdtm.runner.execution.workers import Call, WorkerDied, Workers

_CONNECT_SECONDS, _FIRST_WORKER_SECONDS, _POLL_SECONDS = 10, 30, 1


class ClusterWorkers(Workers):
    """The workers of a scheduler. No task runs in this process, however few they are."""

    def __init__(self, client: Any, address: str) -> None:
        super().__init__(jobs=1)
        self._client = client
        self._address = address
        self._threads: dict[str, int] = {}  # by worker
        self._count_workers()

    def width(self, task_gib: float, free_gib: float) -> int:
        return sys.maxsize  # this machine's memory says nothing about the cluster's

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

    def results(self, calls: Iterator[Call], width: int) -> Iterator[tuple[int, TaskResult]]:
        from distributed import KilledWorker, wait

        under_way: set[Any] = set()
        try:
            while True:
                room = min(width, 2 * self.jobs) - len(under_way)
                for function, arguments in islice(calls, max(room, 0)):
                    under_way.add(self._client.submit(function, *arguments, pure=False))
                if not under_way:
                    return
                with suppress(TimeoutError):
                    wait(under_way, timeout=_POLL_SECONDS, return_when="FIRST_COMPLETED")
                self._count_workers()
                for future in [each for each in under_way if each.done()]:
                    under_way.remove(future)
                    yield future.result()
        except KilledWorker as error:
            raise WorkerDied from error
        except InputError:
            raise
        except (Exception, CancelledError) as error:  # Dask reports a lost link in many ways
            if self._client.status == "running" and not isinstance(error, OSError | CancelledError):
                raise
            raise WorkStopped(
                f"The Dask scheduler at {self._address} was lost. Every cell that had finished is "
                "stored, so run the same command again to compute only the rest."
            ) from error

    def _count_workers(self) -> None:
        """Check the workers that have joined, and say so when the last one has gone."""
        threads = self._client.nthreads()
        if joined := list(threads.keys() - self._threads.keys()):
            _check_code(self._client, joined)
        if self._threads and not threads:
            progress.say(
                f"Waiting for workers: the scheduler at {self._address} has none left. Start one, "
                "or press Ctrl-C. Every cell that has finished is stored."
            )
        self._threads = threads
        self.jobs = max(sum(threads.values()), 1)


@contextmanager
def cluster_workers(address: str) -> Iterator[ClusterWorkers]:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError('`scheduler` needs Dask: pip install ".[dask]"') from error
    # Dask logs a traceback for every lost connection, and those that matter are raised anyway.
    for logger in ("distributed", "distributed.client"):
        logging.getLogger(logger).setLevel(logging.CRITICAL + 1)
    try:
        client = Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from error
    with client:
        try:
            if not client.nthreads():
                progress.say(f"Waiting for workers: the scheduler at {address} has none yet.")
            client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
        except TimeoutError as error:
            raise InputError(f"The scheduler at {address} has no worker. Start one.") from error
        yield ClusterWorkers(client, address)


def _check_code(client: Any, workers: list[str]) -> None:
    """Results are stored under this machine's code, so the workers must have the same."""
    codes = client.run(_installed_code, workers=workers, on_error="return")
    for address, code in codes.items():
        if isinstance(code, ImportError):
            raise InputError(f"Install alcs-cdtm on every Dask worker: {code}")
        if not isinstance(code, Exception) and code != _installed_code():  # else it has just left
            raise InputError(
                f"The worker {address} has another version of alcs-cdtm, NumPy, SciPy or "
                "scikit-learn. Install the same versions everywhere."
            )


def _installed_code() -> list[str]:
    packages = ("runner.protocols", "selection", "thresholds", "learners")
    return [fingerprint(f"alcs_cdtm.{package}") for package in packages]


def _is_users_own(module: str) -> bool:
    top = module.partition(".")[0]
    ours = top == "alcs_cdtm" or top.startswith("_") or top in sys.stdlib_module_names
    return not ours and not is_library(top)
