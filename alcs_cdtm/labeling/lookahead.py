"""Choosing rows ahead of a person, so that no answer waits for a selector with many labels."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from typing import TypeVar

from alcs_cdtm.selection.labeling import Labeling

Result = TypeVar("Result")

_ROUND_ROWS = 100  # DoubtCover refits no more often than this anyway
_REFILL_BELOW = 90


class Lookahead:
    """A queue of rows, which a thread refills a round at a time while the person answers.

    `new_loop` gives a loop on the labels so far that passes over the rows that it is given.
    """

    def __init__(self, new_loop: Callable[[list[int]], Labeling]) -> None:
        self._new_loop = new_loop
        self._rows: list[int] = []
        self._next_round: Future[list[int]] | None = None

    def next_row(self, is_free: Callable[[int], bool]) -> int | None:
        self._rows = list(filter(is_free, self._rows))
        if not self._rows and self._next_round:
            finished, self._next_round = self._next_round, None
            self._rows = list(filter(is_free, finished.result()))
        if not self._rows:
            self._rows = rows_if_skipped(self._new_loop([]))
        elif len(self._rows) < _REFILL_BELOW and self._next_round is None:
            loop = self._new_loop(self._rows)
            self._next_round = in_background(lambda: rows_if_skipped(loop))
        return next(iter(self._rows), None)


def rows_if_skipped(loop: Labeling, turns: Iterable[int] = range(_ROUND_ROWS)) -> list[int]:
    """Return the row that would be asked at each turn if nobody could tell any."""
    rows = []
    for _ in turns:
        if (row := loop.ask()) is None:
            break
        rows.append(row)
        loop.tell(None)
    return rows


def in_background(work: Callable[[], Result]) -> Future[Result]:
    """Unlike an executor's thread, this one does not keep the command from ending."""
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future
