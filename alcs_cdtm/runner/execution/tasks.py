"""Tasks, the unit of work: the cells of one dataset that a worker computes together."""

import os
import signal
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Generator
from contextlib import redirect_stdout
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

from alcs_cdtm.copies import ignoring_copies
from alcs_cdtm.errors import InputError
from alcs_cdtm.notes import allowing_many_classes
from alcs_cdtm.runner.predictions import to_bytes
from alcs_cdtm.runner.protocols.base import Protocol
from alcs_cdtm.runner.result_cells import Cell, CellResult, Measurement, Workspace

DIED = "Its worker process died, perhaps for lack of memory."


@dataclass
class TaskResult:
    """What comes back from a task. A failure is a value, so that it cannot stop the others."""

    results: dict[str, CellResult] = field(default_factory=dict)  # by cell key, as are the failures
    failures: dict[str, str] = field(default_factory=dict)
    predictions: dict[str, bytes] = field(default_factory=dict)
    picks: dict[str, Any] = field(default_factory=dict)

    def add(self, other: "TaskResult") -> None:
        self.results |= other.results
        self.failures |= other.failures
        self.predictions |= other.predictions
        self.picks |= other.picks


@dataclass(frozen=True, eq=False)
class Task:
    """It carries its data, so a worker needs no shared disk."""

    protocol: Protocol
    data: Workspace
    cells: list[Cell]
    picks: dict[str, Any]

    def cost(self) -> tuple[float, float]:
        """Guess the seconds and the peak GiB, well enough to order the tasks."""
        n_rows = min(len(self.data.X), self.protocol.max_rows or len(self.data.X))
        to_pick = {cell.picks_key: cell for cell in self.cells if cell.picks_key not in self.picks}
        limits = [cell.method.limits for cell in to_pick.values()]
        costs = [limit.cost(n_rows, self.data.X.shape[1]) for limit in limits if limit]
        seconds = sum(seconds for seconds, _ in costs) + self.data.X.size * 1e-6
        return seconds, max((gib for _, gib in costs), default=0)

    def one_per_cell(self) -> list["Task"]:
        return [replace(self, cells=[cell]) for cell in self.cells]


def cell_results(task: Task) -> Generator[TaskResult, None, None]:
    """Measure each cell on one thread, so that the number of jobs cannot change a sum's order."""
    workspace = replace(task.data, picks=dict(task.picks), fits={})
    # A method that prints must not write into the tables on standard output.
    with _thread_pools(n_modules=len(sys.modules)).limit(limits=1), redirect_stdout(sys.stderr):
        for cell in task.cells:
            task_result, had_picks = TaskResult(), cell.picks_key in workspace.picks
            try:
                result, predictions = _measure(task.protocol, cell, workspace)
                if predictions:
                    task_result.predictions[cell.key] = to_bytes(predictions)
                task_result.results[cell.key] = replace(result, has_predictions=bool(predictions))
            except InputError as error:
                task_result.failures[cell.key] = str(error)
            except (Exception, SystemExit):
                task_result.failures[cell.key] = traceback.format_exc().strip()
            if cell.picks_key in workspace.picks and not had_picks:
                task_result.picks[cell.picks_key] = workspace.picks[cell.picks_key]
            yield task_result


def prepare_worker(parent: int, own_code: int = 0) -> None:
    """Leave Ctrl-C to the parent, and keep a killed parent from leaving this process behind."""

    def watch() -> None:
        while os.getppid() == first_parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A launcher may stand between the two on Windows, where the parent's id never changes.
    first_parent = parent if os.name == "posix" else os.getppid()
    threading.Thread(target=watch, daemon=True).start()


@cache
def _thread_pools(n_modules: int) -> ThreadpoolController:
    """Finding the pools is slow, so look again only when more modules have been imported."""
    return ThreadpoolController()


def _measure(protocol: Protocol, cell: Cell, workspace: Workspace) -> Measurement:
    with (
        warnings.catch_warnings(record=True) as caught,
        allowing_many_classes(),  # a cold start holds about as many classes as rows by design
        # A method's inner folds follow the outer ones, which part copies unless there are groups.
        ignoring_copies(workspace.groups is None),
    ):
        measured = protocol.measure(cell, workspace)
    summaries = (str(warning.message).strip().partition("\n")[0][:120] for warning in caught)
    measured.result.notes += sorted({f"warning: {summary}" for summary in summaries})
    return measured
