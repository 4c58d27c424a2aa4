"""MAED's matrix M = (I + KΛ)⁻¹K, by the cheapest of three routes that give the same picks.

K is a Gaussian kernel, and Λ a graph Laplacian already multiplied by β.
"""

from contextlib import suppress

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import ArpackError, LinearOperator, cg, eigsh

from alcs_cdtm._numerics.block_solver import BlockSolver
from alcs_cdtm.selection.design.greedy_design import Kernel

_FEWEST_SPARSE_ROWS = 1000
_SPARSE_SHARE = 0.04
_MOST_ERROR = 0.02
_PRECISION = 1e-11
# More than it takes to get from _MOST_ERROR to _PRECISION.
_MOST_REFINEMENTS = 10


def warped_kernel(upper: sparse.csr_array, laplacian: sparse.csr_array) -> Kernel:
    """Return M, given the part of K above its diagonal of ones."""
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

    def unkernel(z: np.ndarray, tolerance: float) -> np.ndarray:
        x, failed = cg(rough_K, z, rtol=tolerance, maxiter=60)
        if failed:
            raise linalg.LinAlgError("The kernel is ill-conditioned.")
        return x

    # Copies of a row make K singular, which only a generic vector reveals.
    unkernel(_probe(n), 1e-8)
    row_sums = unkernel(np.ones(n), 1e-8)
    if row_sums.min() <= 0:
        raise linalg.LinAlgError("The stand-in for M may not be positive definite.")
    G = BlockSolver((laplacian + sparse.diags_array(row_sums, format="csr")).astype(np.float32))

    def left_out(z: np.ndarray) -> np.ndarray:
        return unkernel(z, 1e-5) - row_sums * z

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
            residual = unkernel(upper @ rest + rest @ upper + rest - x, 1e-3)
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
