"""Progress bars for slow steps. The library shows none unless its caller asks."""

import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")

_DELAY_SECONDS, _TICK_SECONDS = 1, 0.25
_is_shown = ContextVar("is_shown", default=False)


@contextmanager
def shown() -> Iterator[None]:
    """Within this block, slow loops draw a bar if standard error is a terminal."""
    token = _is_shown.set(True)
    try:
        yield
    finally:
        _is_shown.reset(token)


def say(line: str) -> None:
    """Explain a long wait. Unlike a bar, the line also reaches a log file."""
    if _is_shown.get():
        from tqdm import tqdm

        tqdm.write(line, file=sys.stderr)


def tracked(items: Iterable[Item], title: str, total: int | None = None) -> Iterable[Item]:
    """Return `items`, to be looped over with a bar if that proves slow."""
    if not _is_shown.get():
        return items
    from tqdm import tqdm

    return tqdm(items, title, total, leave=False, delay=_DELAY_SECONDS, disable=None)


@contextmanager
def busy(title: str) -> Iterator[None]:
    """Show the time that a step has taken, if it proves slow and has no parts to count."""
    if not (_is_shown.get() and sys.stderr.isatty()):
        yield
        return
    from tqdm import tqdm

    is_done = threading.Event()

    def tick() -> None:
        while not is_done.wait(_TICK_SECONDS):
            clock.update()

    with tqdm(
        desc=title, bar_format="{desc}: {elapsed}", leave=False, delay=_DELAY_SECONDS
    ) as clock:
        ticker = threading.Thread(target=tick, daemon=True)
        ticker.start()
        try:
            yield
        finally:
            is_done.set()
            ticker.join()
