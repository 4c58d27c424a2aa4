"""A sparse direct solver that is quick enough to solve for every column of a matrix.

SuperLU substitutes one right-hand side at a time. Here the unknowns are cut into small pieces
that touch one another only through a common core, so that all work is dense matrix products.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spilu

_PIECE_ROWS = 192
_FEWEST_ROWS = 48
_BLOCK_COLUMNS = 192


class BlockSolver:
    """Solves Ax = z by eliminating each piece, and inverting what is left on the core.

    It works in A's precision. There is no pivoting between pieces, so unless A is positive
    definite the caller must check a residual.
    """

    def __init__(self, A: sparse.csr_array) -> None:
        pattern = sparse.csr_array(abs(A) + abs(A.T))
        pieces, core = _dissect(pattern)
        self._dtype = A.dtype
        self._order = np.concatenate([*pieces, core])
        self._core = slice(len(self._order) - len(core), None)
        A, pattern = self._permuted(A), self._permuted(pattern)
        from_core, to_core = A[:, self._core], A[self._core].tocsc()
        # The Schur complement, transposed so that the columns of its inverse are contiguous.
        self._core_columns = from_core[self._core].T.toarray(order="C")
        self._pieces = []
        end = 0
        for piece in pieces:
            rows = slice(end, end := end + len(piece))
            border = np.unique(pattern[rows, self._core].indices)
            inverse = np.linalg.inv(A[rows, rows].toarray())
            inward = inverse @ from_core[rows][:, border].toarray()
            outward = to_core[:, rows][border].toarray()
            self._core_columns[np.ix_(border, border)] -= inward.T @ outward.T
            self._pieces.append((rows, border, inverse, inward, outward))
        _invert_in_place(self._core_columns)

    def solve(self, z: np.ndarray) -> np.ndarray:
        x = np.empty_like(z)
        x[self._order] = self._solve_in_place(z[self._order, None].astype(self._dtype))[:, 0]
        return x

    def summarise(self, B: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
        """Return the diagonal and the squared column norms of A⁻¹B, which must be symmetric."""
        columns = self._permuted(B).astype(self._dtype).tocsc()
        diagonal, squared_norms = np.zeros((2, len(self._order)))
        for start in range(0, len(self._order), _BLOCK_COLUMNS):
            part = slice(start, start + _BLOCK_COLUMNS)
            block = self._solve_in_place(columns[:, part].toarray(order="C"), start)
            square, below = block[part], block[part.stop :]
            diagonal[self._order[part]] = square.diagonal()
            # Each entry below the diagonal block also stands for its mirror image.
            squared_norms[self._order[part]] += np.einsum("ij,ij->j", block[start:], block[start:])
            squared_norms[self._order[part.stop :]] += np.vecdot(below, below)
        return diagonal, squared_norms

    def _permuted(self, A: sparse.csr_array) -> sparse.csr_array:
        return A[self._order][:, self._order]

    def _solve_in_place(self, Z: np.ndarray, first: int = 0) -> np.ndarray:
        """Solve in the solver's own order. Only the rows from `first` on come out right."""
        # Neighbouring columns of a sparse matrix reach few pieces and little of the core.
        core = Z[self._core]
        for rows, border, inverse, _, outward in self._pieces:
            if Z[rows].any():
                Z[rows] = inverse @ Z[rows]
                core[border] -= outward @ Z[rows]
        reached = np.flatnonzero(core.any(axis=1))
        used = reached if 2 * len(reached) < len(core) else slice(None)
        needed = slice(max(first - self._core.start, 0), None)
        core[needed] = self._core_columns[used, needed].T @ core[used]
        for rows, border, _, inward, _ in self._pieces:
            if rows.stop > first:
                Z[rows] -= inward @ core[border]
        return Z


def _invert_in_place(A: np.ndarray) -> None:
    """Invert by halves, which is all matrix products and so is faster than LAPACK's getri."""
    if len(A) <= _PIECE_ROWS:
        A[:] = np.linalg.inv(A)
        return
    top, end = slice(len(A) // 2), slice(len(A) // 2, None)
    _invert_in_place(A[top, top])
    inward, outward = A[top, top] @ A[top, end], A[end, top] @ A[top, top]
    A[end, end] -= A[end, top] @ inward
    _invert_in_place(A[end, end])
    A[top, end] = -(inward @ A[end, end])
    A[end, top] = -(A[end, end] @ outward)
    A[top, top] -= inward @ A[end, top]


def _dissect(pattern: sparse.csr_array) -> tuple[list[np.ndarray], np.ndarray]:
    """Return the pieces and the core. A row joins the pieces it touches, if they stay small."""
    piece_of = np.full(pattern.shape[0], -1)
    members: dict[int, np.ndarray] = {}
    core = []
    for row in _minimum_degree_order(pattern).tolist():
        neighbors = pattern.indices[pattern.indptr[row] : pattern.indptr[row + 1]]
        touched = sorted(set(piece_of[neighbors].tolist()) - {-1})
        if sum(len(members[piece]) for piece in touched) < _PIECE_ROWS:
            members[row] = np.concatenate([*map(members.pop, touched), [row]])
            piece_of[members[row]] = row
        else:
            core.append(row)
    # Tiny pieces share a block, since each block costs several calls in every solve.
    pieces: list[np.ndarray] = []
    for piece in sorted(members.values(), key=len):
        shares = pieces and len(pieces[-1]) < _FEWEST_ROWS
        pieces.append(np.concatenate([pieces.pop(), piece]) if shares else piece)
    return pieces, np.array(core, dtype=np.intp)


def _minimum_degree_order(pattern: sparse.csr_array) -> np.ndarray:
    # SciPy offers the ordering only with a factorisation, so ask for one that drops everything.
    dominant = pattern.sign() + sparse.eye_array(pattern.shape[0]) * 1e9
    factors = spilu(
        dominant.tocsc(),
        drop_tol=1,
        fill_factor=1,
        permc_spec="MMD_AT_PLUS_A",
        options={"SymmetricMode": True},
    )
    return np.argsort(factors.perm_c)
