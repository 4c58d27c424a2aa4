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
        self._writer = FileLock(self._folder / f"{self._stem}.lock", mode=_SHARED)
        self._claim: tuple[int, BaseFileLock] | None = None

    @contextmanager
    def writer(self) -> Iterator[None]:
        """Everything else here is called within this block."""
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

    def claimed_by_others(self) -> list[int]:
        rows = []
        for path in self._folder.glob(f"{glob.escape(self._stem)}.row*.lock"):
            number = path.stem.rpartition(".row")[2]
            if not number.isdecimal() or (self._claim and self._claim[0] == int(number)):
                continue
            try:
                _remove(self._take(int(number)))  # its process has died
            except Timeout:
                rows.append(int(number))
        return sorted(rows)

    def claim(self, row: int | None) -> None:
        """Give up the row that we hold, and hold this one, which nobody else may."""
        if self._claim:
            _remove(self._claim[1])
        self._claim = None if row is None else (row, self._take(row))

    def _take(self, row: int) -> BaseFileLock:
        lock = FileLock(self._folder / f"{self._stem}.row{row}.lock", mode=_SHARED)
        lock.acquire(blocking=False)
        return lock


def _remove(lock: BaseFileLock) -> None:
    lock.release()
    with suppress(OSError):
        Path(lock.lock_file).unlink()
