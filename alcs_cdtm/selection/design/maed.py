"""Manifold-adaptive experimental design (Cai and He, 2012)."""

from contextlib import suppress
from numbers import Integral

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import ArpackError, LinearOperator, cg, eigsh
from scipy.spatial.distance import cdist

from alcs_cdtm._numerics.block_solver import BlockSolver
from alcs_cdtm._numerics.neighbors import nearest_neighbors
from alcs_cdtm.errors import InputError
from alcs_cdtm.limits import FACTORISED
from alcs_cdtm.selection.base import Queries, Selector, check_positive
from alcs_cdtm.selection.design.greedy_design import Kernel, greedy_order

# Smaller kernel values vanish beside the diagonal of ones.
_NEGLIGIBLE = 1e-16
_STRIP_VALUES = 200_000

_FEWEST_SPARSE_ROWS = 1000
_SPARSE_SHARE = 0.04
_MOST_ERROR = 0.02
_PRECISION = 1e-11
# More than it takes to get from _MOST_ERROR to _PRECISION.
_MOST_REFINEMENTS = 10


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

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from alcs_cdtm.selection import Labeling, MAED
    >>> X, y = make_blobs([100, 20, 10], n_features=4, random_state=0)
    >>> answers = Labeling(MAED(), X, n_classes=3, budget=20).run(y.item)
    >>> sorted(set(answers.values()))
    [0, 1, 2]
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


def warped_kernel(upper: sparse.csr_array, laplacian: sparse.csr_array) -> Kernel:
    """Return M = (I + KΛ)⁻¹K, by the cheapest of three routes that give the same picks.

    `upper` is the part of K above its diagonal of ones. `laplacian` is Λ, already multiplied by β.
    """
    n = upper.shape[0]
    if n >= _FEWEST_SPARSE_ROWS:
        # Each shortcut checks its own accuracy, and raises if it falls short.
        with suppress(linalg.LinAlgError, ArpackError):
            if 2 * upper.nnz <= _SPARSE_SHARE * n * n:
                return sparse_route(upper, laplacian)
            if 2 * upper.sum() <= n:
                return faint_route(upper, laplacian)
    return dense_route(upper, laplacian)


def dense_route(upper: sparse.csr_array, laplacian: sparse.csr_array) -> Kernel:
    """One LU and n right-hand sides, in two n × n arrays."""
    K = upper.toarray()
    K += K.T
    np.fill_diagonal(K, 1)
    # Both factors are symmetric, so the transposes are I + KΛ and K in LAPACK's column order.
    A = laplacian @ K
    A.flat[:: len(A) + 1] += 1
    factors = linalg.lu_factor(A.T, overwrite_a=True, check_finite=False)
    M = linalg.lu_solve(factors, K.T, overwrite_b=True, check_finite=False)
    return Kernel(M.dot, M.diagonal(), np.vecdot(M.T, M.T))


def sparse_route(upper: sparse.csr_array, laplacian: sparse.csr_array) -> Kernel:
    """Factorise I + KΛ as a sparse matrix; a product with M is then one solve."""
    K = _symmetric(upper)
    A = K @ laplacian + sparse.eye_array(K.shape[0], format="csr")
    solver = BlockSolver(A)
    probe = _probe(K.shape[0])
    if not linalg.norm(solver.solve(A @ probe) - probe) <= 100 * _PRECISION * linalg.norm(probe):
        raise linalg.LinAlgError("The sparse factors are inaccurate.")
    return Kernel(lambda z: solver.solve(K @ z), *solver.summarise(K))


def faint_route(upper: sparse.csr_array, laplacian: sparse.csr_array) -> Kernel:
    """For a K with many entries, all far below its diagonal: bound M, and refine on demand.

    M⁻¹ = K⁻¹ + Λ. Moving each row's sum of K⁻¹ onto the diagonal gives the sparse matrix
    G⁻¹ = diag(K⁻¹1) + Λ, and changes only the weights of a Laplacian, by little beside Λ's own.
    With ε = ‖I − GM⁻¹‖, each column of G lies within ε‖m − mean(m)‖ of the same column m of M.
    That bounds the scores, and refining a product with G gains a factor ε in each step.
    """
    n = upper.shape[0]
    strong = upper.copy()
    strong.data[strong.data < 1e-6] = 0
    strong.eliminate_zeros()
    rough_K = _symmetric(strong)

    def solve_kernel(z: np.ndarray, tolerance: float) -> np.ndarray:
        x, failed = cg(rough_K, z, rtol=tolerance, maxiter=60)
        if failed:
            raise linalg.LinAlgError("The kernel is ill-conditioned.")
        return x

    # Copies of a row make K singular, which only a generic vector reveals.
    solve_kernel(_probe(n), 1e-8)
    row_sums = solve_kernel(np.ones(n), 1e-8)
    if row_sums.min() <= 0:
        raise linalg.LinAlgError("The stand-in for M may not be positive definite.")
    G = BlockSolver((laplacian + sparse.diags_array(row_sums, format="csr")).astype(np.float32))

    def left_out(z: np.ndarray) -> np.ndarray:
        return solve_kernel(z, 1e-5) - row_sums * z

    squared = LinearOperator((n, n), lambda z: left_out(G.solve(G.solve(left_out(z)))), dtype=float)
    largest = eigsh(squared, k=1, v0=_probe(n), ncv=10, tol=0.05, return_eigenvectors=False)[0]
    # The margins cover the eigenvalue's tolerance, the entries that `rough_K` lacks, and float32.
    rounding = float(np.finfo(np.float32).eps) * laplacian.max() / row_sums.min()
    error = 1.1 * np.sqrt(abs(largest)) + 1e-4 + rounding
    if not error <= _MOST_ERROR:
        raise linalg.LinAlgError("The stand-in for M is too far from it.")

    def times(z: np.ndarray) -> np.ndarray:
        x = G.solve(z)
        for _ in range(_MOST_REFINEMENTS):
            rest = z - laplacian @ x
            residual = solve_kernel(upper @ rest + rest @ upper + rest - x, 1e-3)
            x += G.solve(residual)
            if (error + 1e-3) * linalg.norm(residual) <= _PRECISION * linalg.norm(z):
                break
        return x

    diagonal, squared_norms = G.summarise(sparse.eye_array(n, format="csr"))
    # A column's mean is much of its length, and one product gives all the means exactly.
    means, rough_means = times(np.ones(n)) / n, G.solve(np.ones(n)) / n
    spreads = np.sqrt(squared_norms * (1 + 1e-4) - n * rough_means**2) / (1 - error)
    lowest_diagonal = diagonal - rough_means + means - error * spreads
    return Kernel(times, lowest_diagonal, n * means**2 + spreads**2, is_exact=False)


def _symmetric(upper: sparse.csr_array) -> sparse.csr_array:
    return upper + upper.T + sparse.eye_array(upper.shape[0], format="csr")


def _probe(n: int) -> np.ndarray:
    return np.random.default_rng(0).standard_normal(n)
