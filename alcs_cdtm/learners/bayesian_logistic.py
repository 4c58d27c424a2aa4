"""Bayesian logistic regression on curved features, with the shrinkage learned from the labels."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy

from alcs_cdtm._numerics.softmax import softmax
from alcs_cdtm.learners.arrays import require, require_positions
from alcs_cdtm.learners.blend.sampling import class_cap, class_sample, most_telling_columns
from alcs_cdtm.learners.robust_scaling import EMBEDDING_COLUMNS, NUMBER_SPREAD

# The variance that lines, bumps, kernels and the intercept are each expected to add to a score.
CURVED = (0.3, 0.25, 1.0, 9.0)
NEARLY_STRAIGHT = (0.3, 0.08, 0.15, 9.0)
_KIND_PULL = 1.0  # toward the usual variance, in well-measured coefficients
_COLUMN_PULL = 1.0  # toward equal relevance, likewise
_LEAST_VARIANCE = 0.25  # of all columns together, so that near copies are not blown apart
_ROUNDS = 4
_REWEIGHING_ROUND = 2  # in which the kernel takes up the columns' relevance
_SOLVER = {"maxiter": 30, "gtol": 0.02}  # the gradient is in posterior standard deviations

LINE, BUMP, KERNEL, INTERCEPT = range(4)

_MOST_COLUMNS = 1500
_MANY_FEATURES = 1200
_LANDMARKS = 150
_BUMP_CENTRES = NUMBER_SPREAD * np.array([-1.5, -0.5, 0.5, 1.5])
_BUMP_WIDTH = NUMBER_SPREAD * 0.8
_KERNEL_DECAY = 0.4  # per squared distance, where the columns' variances sum to 1
_CACHED_ROWS = 2048
_JITTER = 1e-4  # lets landmarks be copies of each other


@dataclass(frozen=True)
class Basis:
    """Expands robustly scaled rows into the features that the model adds up.

    They are the columns (*lines*), four Gaussian *bumps* along each number column, a Gaussian
    kernel in Nyström's approximation, and the intercept.
    """

    columns: np.ndarray
    bumpy: np.ndarray  # the positions in `columns` of those that get bumps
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
            columns = most_telling_columns(Z, codes, _MOST_COLUMNS)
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
        # A person waits for this at each refit, so every part is written straight into its place.
        features = np.empty((len(Z), len(self.kinds())), order="F")
        end = lines.shape[1]
        features[:, :end] = lines
        for centre in _BUMP_CENTRES:
            bump = features[:, end : end + numbers.shape[1]]
            np.subtract(numbers, centre, out=bump)
            bump /= _BUMP_WIDTH
            np.square(bump, out=bump)
            bump *= -0.5
            np.exp(bump, out=bump)
            end += numbers.shape[1]
        kernels = _kernel(lines * self.weights, self.landmarks * self.weights)
        np.matmul(kernels, self.whitening, out=features[:, end:-1])
        features[:, -1] = 1
        return features

    def times(self, Z: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
        """Return `self(Z) @ coefficients`, three times as fast, without forming the features."""
        of_lines, of_bumps, of_kernels, intercept = np.split(
            coefficients, self._sizes().cumsum()[:-1]
        )
        of_kernels = self.whitening @ of_kernels
        landmarks = self.landmarks * self.weights
        # With two more columns, one product gives the exponents of the kernels.
        targets = np.vstack(
            [2 * landmarks.T, -np.square(landmarks).sum(axis=1), -np.ones(len(landmarks))]
        )
        targets *= _KERNEL_DECAY
        scores = np.empty((len(Z), coefficients.shape[1]))
        for start in range(0, len(Z), _CACHED_ROWS):
            lines = Z[start : start + _CACHED_ROWS, self.columns]
            bumps = np.tile(lines[:, self.bumpy], len(_BUMP_CENTRES))
            bumps -= np.repeat(_BUMP_CENTRES, len(self.bumpy))
            np.square(bumps, out=bumps)
            bumps *= -0.5 / _BUMP_WIDTH**2
            points = lines * self.weights
            lengths = np.einsum("ij,ij->i", points, points)
            kernels = np.column_stack([points, np.ones(len(points)), lengths]) @ targets
            scores[start : start + _CACHED_ROWS] = (
                lines @ of_lines
                + np.exp(bumps, out=bumps) @ of_bumps
                + np.exp(kernels, out=kernels) @ of_kernels
            )
        return scores + intercept

    def kinds(self) -> np.ndarray:
        """Return each feature's kind."""
        return np.repeat([LINE, BUMP, KERNEL, INTERCEPT], self._sizes())

    def _sizes(self) -> np.ndarray:
        n_bumps = len(self.bumpy) * len(_BUMP_CENTRES)
        return np.array([len(self.columns), n_bumps, len(self.landmarks), 1])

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


@dataclass(frozen=True)
class BayesianLogistic:
    """Multinomial logistic regression on a `Basis`, with standard normal priors.

    `scales` multiply the features. They follow MacKay's updates toward the largest marginal
    likelihood, with one variance for each kind of feature and one relevance for each column.
    """

    basis: Basis
    scales: np.ndarray
    coefficients: np.ndarray

    @classmethod
    def fit(
        cls,
        Z: np.ndarray,
        codes: np.ndarray,
        is_number: np.ndarray,
        rng: np.random.Generator,
        usual_variances: tuple[float, ...] = CURVED,
    ) -> Self:
        """Fit robustly scaled rows, whose `codes` hold every class from 0 up, and two at least."""
        basis = Basis.choose(Z, codes, is_number, rng)
        prior = _Prior(basis, Z.var(axis=0)[basis.columns], np.array(usual_variances))
        targets = np.eye(codes.max() + 1)[codes]
        shares = targets.mean(axis=0)
        probabilities = np.tile(shares, (len(Z), 1))
        unscaled = np.outer(basis.kinds() == INTERCEPT, np.log(shares) - np.log(shares).mean())
        for round_number in range(_ROUNDS):
            if round_number in (0, _REWEIGHING_ROUND):
                basis = basis.weighted(np.sqrt(prior.column_variances()))
                features = basis(Z)
            scales = prior.scales()
            scaled = features * scales
            root = posterior_root(scaled, information(probabilities))
            coefficients = _most_probable(scaled, targets, root, unscaled / scales[:, None])
            unscaled = coefficients * scales[:, None]
            probabilities = softmax(scaled @ coefficients)
            prior.update(coefficients, root)
        return cls(basis, scales, coefficients)

    def features(self, Z: np.ndarray) -> np.ndarray:
        features = self.basis(Z)
        features *= self.scales
        return features

    def scores(self, Z: np.ndarray) -> np.ndarray:
        """Return the log of each class's probability, up to a constant for each row."""
        return self.basis.times(Z, self.scales[:, None] * self.coefficients)

    def check(self, n_columns: int, n_classes: int) -> None:
        self.basis.check(n_columns)
        require(self.scales.shape == self.basis.kinds().shape, "scales")
        require(self.coefficients.shape == (len(self.scales), n_classes), "coefficients")


@dataclass(frozen=True)
class BalancedLogistic:
    """That model on a sample of each class, with the classes' shares taken out of its scores."""

    model: BayesianLogistic
    log_counts: np.ndarray

    @classmethod
    def fit(
        cls, Z: np.ndarray, codes: np.ndarray, is_number: np.ndarray, rng: np.random.Generator
    ) -> Self:
        rows = class_sample(codes, class_cap(codes, ratio=4, least=1000, total=12_000), rng)
        model = BayesianLogistic.fit(Z[rows], codes[rows], is_number, rng)
        return cls(model, np.log(np.bincount(codes[rows])))

    def scores(self, Z: np.ndarray, n_classes: int) -> np.ndarray:
        return self.model.scores(Z) - self.log_counts

    def check(self, n_columns: int, n_classes: int) -> None:
        self.model.check(n_columns, n_classes)
        require(self.log_counts.shape == (n_classes,), "class counts")


def information(probabilities: np.ndarray) -> np.ndarray:
    """Return what a label tells of a row's scores: its mean Fisher information per contrast."""
    return (probabilities * (1 - probabilities)).sum(axis=1) / (probabilities.shape[1] - 1)


def posterior_root(features: np.ndarray, informations: np.ndarray) -> np.ndarray:
    """Return R, where RᵀR is Laplace's covariance of the coefficients. The classes share it."""
    weighted = features * np.sqrt(informations)[:, None]
    if features.shape[1] > max(_MANY_FEATURES, 4 * len(features)):
        # Few rows move the prior in few directions, so no large matrix needs to be factored.
        _, sizes, directions = np.linalg.svd(weighted, full_matrices=False)
        shrinkage = 1 - 1 / np.sqrt(1 + sizes**2)
        return np.eye(features.shape[1]) - (directions.T * shrinkage) @ directions
    return inverse_root(weighted.T @ weighted + np.eye(features.shape[1]))


def log_loss(scores: np.ndarray, targets: np.ndarray) -> tuple[float, np.ndarray]:
    """Return the summed loss and its gradient in the scores. Targets may carry row weights."""
    shifted = scores - scores.max(axis=1, keepdims=True)
    logs = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    return -np.vdot(logs, targets), np.exp(logs) * targets.sum(axis=1, keepdims=True) - targets


def _most_probable(
    features: np.ndarray, targets: np.ndarray, root: np.ndarray, start: np.ndarray
) -> np.ndarray:
    """Search in coordinates in which the posterior is nearly round, so that few steps do."""

    def moved(step: np.ndarray) -> np.ndarray:
        return start + root.T @ step.reshape(start.shape)

    def loss_and_gradient(step: np.ndarray) -> tuple[float, np.ndarray]:
        coefficients = moved(step)
        loss, slopes = log_loss(features @ coefficients, targets)
        gradient = root @ (features.T @ slopes + coefficients)
        return loss + np.vdot(coefficients, coefficients) / 2, gradient.ravel()

    found = scipy.optimize.minimize(
        loss_and_gradient, np.zeros(start.size), jac=True, method="L-BFGS-B", options=_SOLVER
    )
    return moved(found.x)


class _Prior:
    """The variance of each kind of feature, and the relevance of each column."""

    def __init__(self, basis: Basis, spreads: np.ndarray, usual: np.ndarray) -> None:
        self.kinds = basis.kinds()
        self.sources = basis.sources()
        self.spreads = spreads
        self.variances = self.usual = usual
        self.relevances = np.ones(len(spreads))

    def column_variances(self) -> np.ndarray:
        return self.relevances / max(self.relevances @ self.spreads, _LEAST_VARIANCE)

    def scales(self) -> np.ndarray:
        variances = self.variances[self.kinds]
        variances[: len(self.sources)] *= self.column_variances()[self.sources]
        return np.sqrt(variances)

    def update(self, coefficients: np.ndarray, root: np.ndarray) -> None:
        """Set each variance to its squared coefficients over the number that the labels fix."""
        squares = np.square(coefficients).sum(axis=1)
        fixed = (1 - np.square(root).sum(axis=0)) * (coefficients.shape[1] - 1)
        variances = self.variances * np.bincount(self.kinds, squares, len(self.variances))
        variances += _KIND_PULL * self.usual
        variances /= np.bincount(self.kinds, fixed, len(self.variances)) + _KIND_PULL
        variances[INTERCEPT] = self.usual[INTERCEPT]

        own = slice(len(self.sources))
        unexplained = (squares * (self.variances / variances)[self.kinds])[own]
        relative = self.column_variances() * max(self.spreads.sum(), _LEAST_VARIANCE)
        self.relevances = relative * np.bincount(self.sources, unexplained) + _COLUMN_PULL
        self.relevances /= np.bincount(self.sources, fixed[own]) + _COLUMN_PULL
        self.variances = variances


def inverse_root(matrix: np.ndarray) -> np.ndarray:
    """Return the triangular R for which RᵀR is the inverse of a positive definite matrix."""
    root = scipy.linalg.cholesky(matrix, lower=True, check_finite=False)
    return scipy.linalg.lapack.dtrtri(root, lower=True)[0]


def _kernel(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    exponents = A @ (2 * _KERNEL_DECAY * B.T)
    exponents -= _KERNEL_DECAY * np.square(A).sum(axis=1, keepdims=True)
    exponents -= _KERNEL_DECAY * np.square(B).sum(axis=1)
    return np.exp(exponents, out=exponents)
