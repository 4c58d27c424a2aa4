"""Manifold-adaptive experimental design (Cai and He, 2012)."""

import numpy as np
from scipy import linalg, sparse
from scipy.spatial.distance import cdist

from alcs_cdtm.selection.base import Queries, Selector
from alcs_cdtm.selection.greedy_design import Kernel, check_positive, greedy_order


class MAED(Selector):
    """Transductive experimental design on a kernel warped by the neighbour graph."""

    def __init__(
        self, *, n_neighbors: int = 5, width: float = 0.5, alpha: float = 0.01, beta: float = 100.0
    ) -> None:
        self.n_neighbors = n_neighbors
        self.width = width
        self.alpha = alpha
        self.beta = beta

    def queries(self, X: np.ndarray, n_classes: int) -> Queries:
        check_positive(self, "n_neighbors", "width", "alpha", "beta")
        D = cdist(X, X)
        n, k, mean = len(X), min(self.n_neighbors, len(X) - 1), D.mean() or 1.0
        K = np.exp(-(D**2) / (2 * self.width**2))
        K[K < 1e-16] = 0
        np.fill_diagonal(D, np.inf)
        near = np.argsort(D, axis=1, kind="stable")[:, :k].ravel()
        rows = np.repeat(np.arange(n), k)
        A = sparse.csr_array((np.exp(-((D[rows, near] / mean) ** 2) / 2), (rows, near)), (n, n))
        A = A.maximum(A.T)
        laplacian = sparse.diags_array(A.sum(axis=1)) - A
        M = linalg.solve(np.eye(n) + self.beta * (laplacian @ K).T, K, assume_a="gen")
        return greedy_order(Kernel(M.dot, M.diagonal(), np.vecdot(M, M)), self.alpha)
