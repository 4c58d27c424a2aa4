"""MAED and TED with every matrix stored."""

from itertools import islice

import numpy as np
from scipy import linalg, sparse
from scipy.spatial.distance import cdist

from alcs_cdtm.selection.design.greedy_design import Kernel, greedy_order


def dense_warped_kernel(X, n_neighbors=5, width=0.5, beta=100.0):
    n = len(X)
    distances = cdist(X, X)
    mean = distances.mean()
    links = sparse.lil_array((n, n))
    for i, row in enumerate(distances):
        near = np.flatnonzero(row <= np.partition(row, n_neighbors)[n_neighbors] + 1e-9)
        near = near[near != i]
        # Rounded, so that distances which are equal on paper tie.
        for j in near[np.argsort(row[near].round(10), kind="stable")[:n_neighbors]]:
            links[i, j] = links[j, i] = np.exp(-(row[j] ** 2) / (2 * mean**2))
    laplacian = sparse.diags_array(links.sum(axis=1)) - links.tocsr()
    K = np.exp(-(distances**2) / (2 * width**2), out=distances)
    K[K < 1e-16] = 0
    A = (beta * laplacian @ K).T
    A[np.diag_indices(n)] += 1
    return linalg.lu_solve(linalg.lu_factor(A, overwrite_a=True), K.T, overwrite_b=True)


def literal_greedy_order(M, n_picks, alpha):
    """Deflate the whole matrix after each pick."""
    R, picks = M.copy(), []
    for _ in range(n_picks):
        scores = (R**2).sum(axis=0) / (R.diagonal() + alpha)
        scores[picks] = -np.inf
        j = int(np.flatnonzero(scores >= scores.max() * (1 - 1e-9))[0])
        R -= np.outer(R[:, j], R[j] / (R[j, j] + alpha))
        picks.append(j)
    return picks


def dense_maed_order(X, n_picks):
    """The plain dense form, for benchmarks: one LU, then the package's own greedy update."""
    M = dense_warped_kernel(X)
    kernel = Kernel(M.dot, M.diagonal(), np.vecdot(M.T, M.T))
    return list(islice(greedy_order(kernel, 0.01), n_picks))
