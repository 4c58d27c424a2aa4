"""Progress bars for slow steps. The library shows none unless its caller asks."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")

_DELAY_SECONDS = 1
_is_shown = ContextVar("is_shown", default=False)


@contextmanager
def shown() -> Iterator[None]:
    """Within this block, slow loops draw a bar if standard error is a terminal."""
    token = _is_shown.set(True)
    try:
        yield
    finally:
        _is_shown.reset(token)


def tracked(items: Iterable[Item], title: str, total: int | None = None) -> Iterable[Item]:
    """Return `items`, to be looped over with a bar if that proves slow."""
    if not _is_shown.get():
        return items
    from tqdm import tqdm

    return tqdm(items, title, total, leave=False, delay=_DELAY_SECONDS, disable=None)
