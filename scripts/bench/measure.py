"""Time and peak memory of one job, in a process of its own."""

import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import NamedTuple

from threadpoolctl import threadpool_limits

Job = Callable[[], Callable[[], object]]

_MOST_RUNS = 5
_ENOUGH_SECONDS = 8


class Cost(NamedTuple):
    seconds: float  # the best run
    mib: float  # the whole process at its peak: interpreter, libraries and data included


def measure(job: Job, threads: int = 1) -> Cost:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(_measure_here, job, threads).result()


def _measure_here(job: Job, threads: int) -> Cost:
    call = job()
    times: list[float] = []
    with threadpool_limits(threads):
        while len(times) < _MOST_RUNS and sum(times) < _ENOUGH_SECONDS:
            start = time.perf_counter()
            call()
            times.append(time.perf_counter() - start)
    return Cost(min(times), mebibytes(resource.getrusage(resource.RUSAGE_SELF)))


def mebibytes(usage: resource.struct_rusage) -> float:
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
