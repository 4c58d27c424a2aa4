"""ALEC: ask a fixed quota in each density-peak block, and infer the rest of a pure block."""

from dataclasses import replace
from numbers import Real

import numpy as np
from scipy.spatial import KDTree

from alcs_cdtm._numerics.densities import Pairs
from alcs_cdtm._numerics.density_peaks import Neighbors, Peaks, find_peaks
from alcs_cdtm._numerics.neighbors import nearest_neighbors
from alcs_cdtm._numerics.tiles import NORMS, distinct_rows
from alcs_cdtm.errors import InputError
from alcs_cdtm.limits import PAIRWISE
from alcs_cdtm.selection.base import Queries, Selector, check_choice, check_count

_NO_LABEL = -1
_LISTED = 8  # neighbours per row, among which most rows find their leader
_MOST_TREE_COLUMNS = 6


class ALEC(Selector):
    """Active learning through density clustering (Wang et al., 2017), as in its authors' code.

    Each round cuts the tree of density peaks into one more block, at the rows of largest γ = ρδ,
    and asks for each block's best open rows. If a block's labels then agree, its open rows are
    inferred to have that label, and close.

    Parameters
    ----------
    metric : {"manhattan", "euclidean"}, default="manhattan"
    radius_ratio : float, default=0.1
        The cutoff distance, as a share of the largest distance.
    n_blocks : int, default=3
        Blocks in the first round.
    queries_per_block : int, default=3
        Queries per block and round.
    density : {"count", "gaussian"}, default="count"
        ρ counts the other rows below the cutoff, or sums exp(−(distance / cutoff)²) over them all.

    Notes
    -----
    The defaults are those of the authors' MATLAB code. The class count is not used. Our choices:
    ties go to the lowest row; a small block is asked in γ order too; a row answered "cannot tell"
    closes without a label; and once no row is open, the inferred rows follow by falling γ.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from alcs_cdtm.selection import ALEC, Labeling
    >>> X, y = make_blobs([100, 20, 10], n_features=4, random_state=0)
    >>> answers = Labeling(ALEC(), X, n_classes=3, budget=15).run(y.item)
    >>> sorted(set(answers.values()))  # the smallest class has not turned up yet
    [0, 1]
    """

    limits = PAIRWISE

    def __init__(
        self,
        *,
        metric: str = "manhattan",
        radius_ratio: float = 0.1,
        n_blocks: int = 3,
        queries_per_block: int = 3,
        density: str = "count",
    ) -> None:
        self.metric = metric
        self.radius_ratio = radius_ratio
        self.n_blocks = n_blocks
        self.queries_per_block = queries_per_block
        self.density = density

    def queries(self, X: np.ndarray, n_classes: int) -> Queries:
        check_choice("metric", self.metric, NORMS)
        check_choice("density", self.density, ("count", "gaussian"))
        check_count("n_blocks", self.n_blocks)
        check_count("queries_per_block", self.queries_per_block)
        if not (isinstance(self.radius_ratio, Real) and 0 < self.radius_ratio <= 1):
            raise InputError(
                f"radius_ratio must be above 0 and at most 1, not {self.radius_ratio!r}."
            )
        return self._rounds(X)

    def _rounds(self, X: np.ndarray) -> Queries:
        peaks = self._peaks(X)
        priority = peaks.by_gamma
        rank = np.argsort(priority)
        labels = np.full(len(X), _NO_LABEL)
        is_open = np.ones(len(X), dtype=bool)
        asked = np.zeros(len(X), dtype=bool)
        n_blocks = self.n_blocks
        while is_open.any():
            blocks = rank[peaks.follow(priority[:n_blocks])]
            waiting = priority[is_open[priority]]
            waiting = waiting[np.argsort(blocks[waiting], kind="stable")]
            ahead = np.arange(len(waiting)) - np.searchsorted(blocks[waiting], blocks[waiting])
            for place in waiting[ahead < self.queries_per_block]:
                label = yield int(peaks.rows[place])
                labels[place] = _NO_LABEL if label is None else label
                is_open[place], asked[place] = False, True
            labels[is_open] = _agreed_labels(blocks, labels)[blocks[is_open]]
            is_open &= labels == _NO_LABEL
            n_blocks += 1
        for place in priority[~asked[priority]]:
            yield int(peaks.rows[place])

    def _peaks(self, X: np.ndarray) -> Peaks:
        pairs = Pairs(X, self.metric)
        diameter = pairs.diameter()
        measure = pairs.count_density if self.density == "count" else pairs.gaussian_density
        density = measure(self.radius_ratio * diameter)
        peaks = find_peaks(X, density, self._neighbors(X), self.metric)
        return replace(peaks, delta=np.append(diameter, peaks.delta[1:]))

    def _neighbors(self, X: np.ndarray) -> Neighbors | None:
        """List each row's nearest rows, where that is cheaper than searching for every leader."""
        k = min(_LISTED, len(X) - 1)
        if self.metric == "euclidean":
            return nearest_neighbors(X, k)
        if X.shape[1] > _MOST_TREE_COLUMNS:
            return None
        firsts, kinds, _ = distinct_rows(X)  # copies would make the tree's search quadratic
        ranks = np.arange(min(k + 1, len(firsts))) + 1
        lengths, near = KDTree(X[firsts]).query(X[firsts], ranks, p=1)
        return lengths[kinds], firsts[near[kinds]]


def _agreed_labels(blocks: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Return each block's only label, or `_NO_LABEL` if it has none or several."""
    agreed = np.full(blocks.max() + 1, _NO_LABEL)
    blocks, labels = blocks[labels != _NO_LABEL], labels[labels != _NO_LABEL]
    agreed[blocks] = labels
    agreed[blocks[agreed[blocks] != labels]] = _NO_LABEL
    return agreed
