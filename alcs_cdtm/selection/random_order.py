"""Random sampling, the baseline of every comparison."""

import numpy as np

from alcs_cdtm.limits import CHEAP
from alcs_cdtm.selection.base import Queries, Selector


class RandomOrder(Selector):
    """Asks for the rows in a uniformly random order, seeded by `random_state`."""

    limits = CHEAP

    def __init__(self, *, random_state: int | None = None) -> None:
        self.random_state = random_state

    def queries(self, X: np.ndarray, n_classes: int) -> Queries:
        for row in np.random.default_rng(self.random_state).permutation(len(X)):
            yield int(row)
