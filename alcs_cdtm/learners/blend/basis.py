"""The curves that the smooth model adds up: lines, bumps along a column, and kernels."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import cholesky
from scipy.linalg.lapack import dtrtri

from alcs_cdtm.learners.blend.arrays import require, require_positions
from alcs_cdtm.learners.robust_scaling import EMBEDDING_COLUMNS, NUMBER_SPREAD

LINE, BUMP, KERNEL, INTERCEPT = range(4)

_MOST_COLUMNS = 1500
_LANDMARKS = 150
_BUMP_CENTRES = NUMBER_SPREAD * np.array([-1.5, -0.5, 0.5, 1.5])
_BUMP_WIDTH = NUMBER_SPREAD * 0.8
_KERNEL_DECAY = 0.4  # per squared distance, where the columns' variances sum to 1
_JITTER = 1e-4  # lets landmarks be copies of each other


@dataclass(frozen=True)
class Basis:
    """Turns tamed rows into features. The kernel is Gaussian, in Nyström's approximation."""

    columns: np.ndarray
    bumpy: np.ndarray  # positions in `columns`
    weights: np.ndarray  # of the columns in the kernel's distance
    landmarks: np.ndarray
    whitening: np.ndarray

    @classmethod
    def choose(
        cls, Z: np.ndarray, codes: np.ndarray, is_number: np.ndarray, rng: np.random.Generator
    ) -> Self:
        """Choose the columns and the landmarks, evenly from the classes. `weighted` comes next."""
        counts = np.bincount(codes)
        columns = np.arange(Z.shape[1])
        if len(columns) > _MOST_COLUMNS:
            means = np.array([Z[codes == code].mean(axis=0) for code in range(len(counts))])
            columns = np.sort(np.argsort(-means.var(axis=0), kind="stable")[:_MOST_COLUMNS])
        bumpy = np.flatnonzero(is_number[columns] & (is_number.sum() < EMBEDDING_COLUMNS))
        rows = np.argsort(rng.random(len(Z)) * counts[codes])[:_LANDMARKS]
        return cls(columns, bumpy, np.ones(len(columns)), Z[rows][:, columns], np.eye(len(rows)))

    def weighted(self, weights: np.ndarray) -> Self:
        kernel = _kernel(self.landmarks * weights, self.landmarks * weights)
        whitening = inverse_root(kernel + _JITTER * np.eye(len(kernel))).T
        return type(self)(self.columns, self.bumpy, weights, self.landmarks, whitening)

    def __call__(self, Z: np.ndarray) -> np.ndarray:
        lines = Z[:, self.columns]
        numbers = lines[:, self.bumpy]
        bumps = [np.exp(-0.5 * ((numbers - centre) / _BUMP_WIDTH) ** 2) for centre in _BUMP_CENTRES]
        kernels = _kernel(lines * self.weights, self.landmarks * self.weights) @ self.whitening
        return np.hstack([lines, *bumps, kernels, np.ones((len(Z), 1))])

    def kinds(self) -> np.ndarray:
        """Return each feature's kind."""
        sizes = [len(self.columns), len(self.bumpy) * len(_BUMP_CENTRES), len(self.landmarks), 1]
        return np.repeat([LINE, BUMP, KERNEL, INTERCEPT], sizes)

    def sources(self) -> np.ndarray:
        """Return the column of each line and bump, as a position in `columns`."""
        lines = np.arange(len(self.columns))
        return np.concatenate([lines, np.tile(self.bumpy, len(_BUMP_CENTRES))])

    def check(self, n_columns: int) -> None:
        require(self.columns.ndim == self.bumpy.ndim == 1, "columns")
        require_positions(self.columns, n_columns, "columns")
        require_positions(self.bumpy, len(self.columns), "columns")
        require(self.weights.shape == self.landmarks.shape[1:] == self.columns.shape, "landmarks")
        require(self.whitening.shape == (len(self.landmarks),) * 2, "landmarks")


def inverse_root(matrix: np.ndarray) -> np.ndarray:
    """Return the triangular R for which RᵀR is the inverse of a positive definite matrix."""
    return dtrtri(cholesky(matrix, lower=True, check_finite=False), lower=True)[0]


def _kernel(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    exponents = A @ (2 * _KERNEL_DECAY * B.T)
    exponents -= _KERNEL_DECAY * np.square(A).sum(axis=1, keepdims=True)
    exponents -= _KERNEL_DECAY * np.square(B).sum(axis=1)
    return np.exp(exponents, out=exponents)
