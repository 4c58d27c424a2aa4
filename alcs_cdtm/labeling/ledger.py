"""Where a session keeps its answers."""

from collections.abc import Collection
from typing import Any


class Ledger:
    """Answers in memory. A `LabelFile` also saves them, and shares them with other people."""

    def __init__(self) -> None:
        self._answers: dict[int, Any] = {}
        self._n_changes = 0

    @property
    def answers(self) -> dict[int, Any]:
        """Each answer by row, in the order of the queries. None stands for "cannot tell"."""
        return self._answers

    @property
    def revision(self) -> int:
        """A count that each change raises by one."""
        return self._n_changes

    @property
    def audit_rows(self) -> Collection[int]:
        """The rows drawn for an estimate, in the order in which to ask for them."""
        return ()

    def refresh(self) -> tuple[list[int], list[int]]:
        """Take in what others did. Return the rows that their terminals and the batches hold."""
        return [], []

    def claim(self, row: int | None) -> bool:
        """Hold a row in place of the last one. Return False if it is no longer free."""
        return True

    def record(self, row: int, label: Any) -> None:
        self._answers[row] = label
        self._n_changes += 1

    def remove_last(self) -> int | None:
        """Delete our last answer, if there is one, and return its row."""
        self._n_changes += 1
        return self._answers.popitem()[0] if self._answers else None
