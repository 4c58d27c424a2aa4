"""Sums that come out the same on any number of cores."""

from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController


def one_blas_thread() -> AbstractContextManager:
    """Within this block matrix products use one thread, so their rounding is always the same."""
    return blas().limit(limits=1)


@cache
def blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
