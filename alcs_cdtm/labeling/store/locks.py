"""Locks beside a label file. The system frees them when a process ends, however it ends."""

import glob
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from alcs_cdtm.errors import InputError
from alcs_cdtm.files import real, writing

_WAIT_SECONDS = 120
_SHARED = 0o666  # other people must be able to take a lock that we created


class Locks:
    """One lock for writing, and one on the row that each open terminal shows."""

    def __init__(self, labels: Path) -> None:
        self._labels = labels
        target = real(labels)
        self._folder, self._stem = target.parent, f".{target.name}"
        self._writer = self._lock("lock")
        self._claim: tuple[int, BaseFileLock] | None = None

    @contextmanager
    def writer(self) -> Iterator[None]:
        """Rows are claimed, and dead claims removed, only within this block."""
        with writing(self._labels):
            try:
                self._writer.acquire(_WAIT_SECONDS, poll_interval=0.01)
            except Timeout:
                raise InputError(
                    f"Another process has been writing {self._labels} for {_WAIT_SECONDS} "
                    "seconds. Let it finish or stop it, and try again."
                ) from None
        try:
            yield
        finally:
            self._writer.release()

    def marked_by_others(self) -> list[int]:
        """Return the rows that have a lock file which is not ours. Its process may have died."""
        paths = self._folder.glob(f"{glob.escape(self._stem)}.row*.lock")
        numbers = (path.stem.rpartition(".row")[2] for path in paths)
        rows = sorted(int(number) for number in numbers if number.isdecimal())
        return [row for row in rows if not self._claim or row != self._claim[0]]

    def claimed_by_others(self) -> list[int]:
        rows = []
        for row in self.marked_by_others():
            try:
                _remove(self._take(row))  # its process has died
            except Timeout:
                rows.append(row)
        return rows

    def claim(self, row: int | None) -> None:
        """Give up the row that we hold, and hold this one, which nobody else may."""
        if self._claim:
            _remove(self._claim[1])
        self._claim = None if row is None else (row, self._take(row))

    def _take(self, row: int) -> BaseFileLock:
        lock = self._lock(f"row{row}.lock")
        lock.acquire(blocking=False)
        return lock

    def _lock(self, ending: str) -> BaseFileLock:
        # A server claims a row in one thread, and gives it up in another.
        return FileLock(self._folder / f"{self._stem}.{ending}", mode=_SHARED, thread_local=False)


def _remove(lock: BaseFileLock) -> None:
    lock.release()
    with suppress(OSError):
        Path(lock.lock_file).unlink()
