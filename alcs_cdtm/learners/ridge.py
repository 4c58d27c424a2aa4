"""Class-weighted ridge regression on an embedding: a straight one, and one with a narrow kernel."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy

from alcs_cdtm.learners.arrays import require
from alcs_cdtm.learners.blend.sampling import class_sample

_PENALTY = 4.0  # so strong that a class of few labels is little more than their mean
_KERNEL_PENALTY = 0.1
_KERNEL_DECAY = 2.0
_KERNEL_ROWS = 4000
# The standard deviation of the log odds over the pool, until held-out labels say otherwise.
_SPREAD = 1.5


@dataclass(frozen=True)
class Ridge:
    """A weight for each column and class. The last row of `coefficients` is the intercept."""

    coefficients: np.ndarray

    @classmethod
    def fit(
        cls, Z: np.ndarray, codes: np.ndarray, pool: np.ndarray, rng: np.random.Generator | None
    ) -> Self:
        """Fit rows of length 1. Those of the `pool` set the scale of the scores."""
        features, targets = _weighted(Z, codes)
        if len(Z) > features.shape[1]:
            coefficients = _solved(features.T @ features, _PENALTY, features.T @ targets)
        else:
            coefficients = features.T @ _solved(features @ features.T, _PENALTY, targets)
        return cls(coefficients * _scale(cls(coefficients).scores(pool)))

    def scores(self, Z: np.ndarray, n_classes: int | None = None) -> np.ndarray:
        coefficients = self.coefficients.astype(Z.dtype, copy=False)
        return Z @ coefficients[:-1] + coefficients[-1]

    def check(self, n_columns: int, n_classes: int) -> None:
        require(self.coefficients.shape == (n_columns + 1, n_classes), "ridge")


@dataclass(frozen=True)
class KernelRidge:
    """Ridge regression with a Gaussian kernel. It follows curved borders, given many labels."""

    points: np.ndarray
    coefficients: np.ndarray

    @classmethod
    def fit(
        cls, Z: np.ndarray, codes: np.ndarray, pool: np.ndarray, rng: np.random.Generator
    ) -> Self:
        # The largest cap on a class's rows that keeps within the total.
        caps = np.arange(1, _KERNEL_ROWS + 1)
        totals = np.minimum(np.bincount(codes), caps[:, None]).sum(axis=1)
        rows = class_sample(codes, int(caps[totals <= _KERNEL_ROWS].max(initial=1)), rng)
        points = Z[rows]
        roots = _root_weights(codes[rows])
        gram = roots * _kernel(points, points) * roots.T
        coefficients = roots * _solved(gram, _KERNEL_PENALTY, roots * _targets(codes[rows]))
        return cls(points, coefficients * _scale(cls(points, coefficients).scores(pool)))

    def scores(self, Z: np.ndarray, n_classes: int | None = None) -> np.ndarray:
        return _kernel(Z, self.points) @ self.coefficients

    def check(self, n_columns: int, n_classes: int) -> None:
        require(self.points.shape[1:] == (n_columns,), "kernel")
        require(self.coefficients.shape == (len(self.points), n_classes), "kernel")


def held_out_error(Z: np.ndarray, codes: np.ndarray) -> float:
    """Return `Ridge`'s weighted squared error when each row is left out in turn."""
    features, targets = _weighted(Z, codes)
    inverse = _solved(features @ features.T, _PENALTY, np.eye(len(Z)))
    return float(np.square(inverse @ targets / np.diag(inverse)[:, None]).sum())


def _weighted(Z: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    roots = _root_weights(codes)
    return roots * np.column_stack([Z, np.ones(len(Z))]), roots * _targets(codes)


def _root_weights(codes: np.ndarray) -> np.ndarray:
    counts = np.bincount(codes)
    return np.sqrt(counts.mean() / counts)[codes, None]


def _targets(codes: np.ndarray) -> np.ndarray:
    n_classes = codes.max() + 1
    return np.eye(n_classes)[codes] - 1 / n_classes


def _solved(gram: np.ndarray, penalty: float, targets: np.ndarray) -> np.ndarray:
    gram[np.diag_indices_from(gram)] += penalty
    factor = scipy.linalg.cho_factor(gram.T, overwrite_a=True, check_finite=False)
    return scipy.linalg.cho_solve(factor, targets)


def _scale(scores: np.ndarray) -> float:
    """Return the factor to the usual spread. Scores that are rounding alone are not blown up."""
    return _SPREAD / max(float(scores.std()), 1e-6)


def _kernel(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    exponents = A @ (_KERNEL_DECAY * B.T)
    exponents -= _KERNEL_DECAY
    return np.exp(exponents, out=exponents)
