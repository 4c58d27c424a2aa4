"""Manifold-adaptive experimental design (Cai and He, 2012)."""

from numbers import Integral

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist

from alcs_cdtm._numerics.neighbors import nearest_neighbors
from alcs_cdtm.errors import InputError
from alcs_cdtm.limits import FACTORISED
from alcs_cdtm.selection.base import Queries, Selector
from alcs_cdtm.selection.design.greedy_design import check_positive, greedy_order
from alcs_cdtm.selection.design.warped_kernel import warped_kernel

# Smaller kernel values vanish beside the diagonal of ones.
_NEGLIGIBLE = 1e-16
_STRIP_VALUES = 200_000


class MAED(Selector):
    """Transductive experimental design on a kernel that is warped along the neighbour graph.

    With the Gaussian kernel K and the graph's Laplacian Λ, it runs TED's greedy loop on
    M = (I + βKΛ)⁻¹K. It reads no label. The definition follows Deng Cai's MATLAB code, and the
    defaults are that code's and its demo's. Our choices: the graph's width is the mean distance
    over all pairs, not a sample's, and scores within a relative 1e-9 tie to the lowest row.

    Parameters
    ----------
    n_neighbors : int
        Two rows are linked if either is among this many nearest to the other.
    width : float
        The t of the kernel exp(−‖x − x′‖² / 2t²), in the data's own units.
    alpha : float
        The ridge α.
    beta : float
        The graph's weight β.
    """

    limits = FACTORISED

    def __init__(
        self, *, n_neighbors: int = 5, width: float = 0.5, alpha: float = 0.01, beta: float = 100.0
    ) -> None:
        self.n_neighbors = n_neighbors
        self.width = width
        self.alpha = alpha
        self.beta = beta

    def queries(self, X: np.ndarray, n_classes: int) -> Queries:
        check_positive(self, "n_neighbors", "width", "alpha", "beta")
        if not isinstance(self.n_neighbors, Integral):
            raise InputError(f"MAED's n_neighbors must be a whole number, not {self.n_neighbors}.")
        upper, mean_distance = upper_kernel(X, self.width)
        laplacian = graph_laplacian(X, min(self.n_neighbors, len(X) - 1), mean_distance or 1.0)
        return greedy_order(warped_kernel(upper, self.beta * laplacian), self.alpha)


def upper_kernel(X: np.ndarray, width: float) -> tuple[sparse.csr_array, float]:
    """Return the kernel above its diagonal, and from the same pass the mean of all n² distances."""
    n = len(X)
    reach = width * np.sqrt(-2 * np.log(_NEGLIGIBLE))
    step = max(8, _STRIP_VALUES // n)
    strips, total = [], 0.0
    for start in range(0, n, step):
        distances = cdist(X[start : start + step], X[start:])
        not_above = np.tril_indices(len(distances))
        distances[not_above] = 0
        total += distances.sum()
        distances[not_above] = np.inf
        near = np.flatnonzero(distances <= reach).astype(np.int32)
        values = np.exp(-0.5 * (distances.take(near) / width) ** 2)
        rows, columns = np.divmod(near, n - start)
        strips.append(sparse.csr_array((values, (rows, start + columns)), (len(distances), n)))
    return sparse.vstack(strips, format="csr"), 2 * total / n**2


def graph_laplacian(X: np.ndarray, n_neighbors: int, width: float) -> sparse.csr_array:
    n = len(X)
    distances, neighbors = nearest_neighbors(X, n_neighbors)
    weights = np.exp(-0.5 * (distances.ravel() / width) ** 2)
    links = sparse.csr_array((weights, neighbors.ravel(), n_neighbors * np.arange(n + 1)), (n, n))
    links = links.maximum(links.T)
    return sparse.diags_array(links.sum(axis=1), format="csr") - links
