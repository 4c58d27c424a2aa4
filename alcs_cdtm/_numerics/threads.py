"""Work in threads, with sums that come out the same on any number of cores."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Part = TypeVar("Part")
Result = TypeVar("Result")

_MOST_THREADS = 4  # NumPy's short calls then spend their time waiting for the interpreter


def one_blas_thread() -> AbstractContextManager:
    """Within this block matrix products use one thread, so their rounding is always the same."""
    return blas().limit(limits=1)


def on_every_core(work: Callable[[Part], Result], parts: Iterable[Part]) -> list[Result]:
    """Do independent parts of a job in threads, but in no more than OMP_NUM_THREADS allows."""
    allowed = os.environ.get("OMP_NUM_THREADS", "")
    n_threads = int(allowed) if allowed.isdecimal() else min(os.cpu_count() or 1, _MOST_THREADS)
    return list(_map_in_threads(work, list(parts), n_threads))


def map_on_cores(work: Callable[[Part], Result], parts: Sequence[Part]) -> Iterator[Result]:
    """Like `map`, on as many threads as BLAS may use now. Results come in order."""
    n_threads = min((library["num_threads"] for library in blas().info()), default=1)
    yield from _map_in_threads(work, parts, n_threads)


def _map_in_threads(
    work: Callable[[Part], Result], parts: Sequence[Part], n_threads: int
) -> Iterator[Result]:
    if min(n_threads, len(parts)) <= 1:
        yield from map(work, parts)
        return
    with one_blas_thread(), ThreadPoolExecutor(n_threads) as threads:
        yield from threads.map(work, parts)


def blas() -> ThreadpoolController:
    return _blas_libraries("scipy.linalg" in sys.modules)


@cache
def _blas_libraries(has_scipy: bool) -> ThreadpoolController:
    """SciPy brings a BLAS of its own, so look again once it is loaded."""
    return ThreadpoolController().select(user_api="blas")
