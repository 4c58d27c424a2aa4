"""Computing a task's cells in a further process, which is killed when a cell takes too long.

Only killing a process ends a hang inside compiled code, and a cluster's worker must not be killed.
"""

import multiprocessing
import os
import threading
from collections.abc import Generator
from concurrent.futures import BrokenExecutor
from dataclasses import replace
from typing import Any

import cloudpickle
from joblib.externals.loky import ProcessPoolExecutor

from alcs_cdtm.runner.execution.tasks import (
    DIED,
    Task,
    TaskResult,
    cell_results,
    prepare_worker,
)

# In a worker: its further process, which serves one task after another. In that process: its task.
_own = threading.local()


def timed_cell_results(task: Task, packed: bytes) -> Generator[TaskResult, None, None]:
    """Yield what `cell_results` does. `packed` is the task as it was sent to this worker."""
    seconds = task.protocol.timeout
    picks, is_loaded = dict(task.picks), False
    too_slow = f"It was stopped after {seconds:g} seconds. If it needs longer, raise 'timeout'."
    hung: set[tuple[str, str]] = set()
    for place, cell in enumerate(task.cells):
        # A curve's other budgets would only wait for the same selection again.
        if cell.picks_key not in picks and (cell.picks_key, cell.curve) in hung:
            is_loaded = False
            yield TaskResult(failures={cell.key: too_slow})
            continue
        try:
            if not is_loaded:  # starting and importing do not count as the cell's time
                _process().submit(_load, packed, place, picks).result()
                is_loaded = True
            result = _process().submit(_next_cell).result(seconds)
            picks |= result.picks
        except (TimeoutError, BrokenExecutor) as error:
            _own.process.shutdown(wait=False, kill_workers=True)
            _own.process, is_loaded = None, False
            if "budget" in cell.options:
                hung.add((cell.picks_key, cell.curve))
            reason = too_slow if isinstance(error, TimeoutError) else DIED
            result = TaskResult(failures={cell.key: reason})
        yield result


def _process() -> ProcessPoolExecutor:
    if getattr(_own, "process", None) is None:
        # Dask's workers are daemons, which may have no children. This child ends with its parent.
        multiprocessing.current_process().daemon = False
        _own.process = ProcessPoolExecutor(1, initializer=prepare_worker, initargs=(os.getpid(),))
    return _own.process


def _load(packed: bytes, first: int, picks: dict[str, Any]) -> None:
    task = cloudpickle.loads(packed)
    if earlier := getattr(_own, "results", None):
        earlier.close()
    _own.results = cell_results(replace(task, cells=task.cells[first:], picks=picks))


def _next_cell() -> TaskResult:
    return next(_own.results)
