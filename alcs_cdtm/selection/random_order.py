"""Random sampling, the baseline of every comparison."""

from collections.abc import Mapping

import numpy as np

from alcs_cdtm.limits import CHEAP
from alcs_cdtm.selection.base import Queries, Selector


class RandomOrder(Selector):
    """Asks for the rows in a uniformly random order, seeded by `random_state`.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from alcs_cdtm.selection import Labeling, RandomOrder
    >>> X, y = make_blobs([100, 20, 10], n_features=4, random_state=0)
    >>> answers = Labeling(RandomOrder(random_state=0), X, n_classes=3, budget=40).run(y.item)
    >>> sorted(set(answers.values()))
    [0, 1, 2]
    """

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
