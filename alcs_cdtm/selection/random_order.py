"""Random sampling, the baseline of every comparison."""

from collections.abc import Mapping

import numpy as np

from alcs_cdtm.limits import CHEAP
from alcs_cdtm.selection.base import Queries, Selector


class RandomOrder(Selector):
    """Asks for the rows in a uniformly random order, seeded by `random_state`."""

    limits = CHEAP

    def __init__(self, *, random_state: int | None = None) -> None:
        self.random_state = random_state

    def queries(self, X: np.ndarray, n_classes: int) -> Queries:
        return self.queries_after(X, n_classes, {})

    def queries_after(
        self, X: np.ndarray, n_classes: int, known: Mapping[int, int | None]
    ) -> Queries:
        for row in np.random.default_rng(self.random_state).permutation(len(X)):
            if row not in known:
                yield int(row)
