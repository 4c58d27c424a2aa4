"""A Bayesian logistic model that learns from its labels how far to trust them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from alcs_cdtm.learners.blend.arrays import require
from alcs_cdtm.learners.blend.basis import INTERCEPT, Basis, inverse_root

# The variance that lines, bumps, kernels and the intercept are each expected to add to a score.
CURVED = (0.3, 0.25, 1.0, 9.0)
NEARLY_STRAIGHT = (0.3, 0.08, 0.15, 9.0)
_KIND_PULL = 1.0  # toward the usual variance, in well-measured coefficients
_COLUMN_PULL = 1.0  # toward equal relevance, likewise
_LEAST_VARIANCE = 0.25  # of all columns together, so that near copies are not blown apart
_ROUNDS = 4
_REWEIGHING_ROUND = 2  # in which the kernel takes up the columns' relevance
_SOLVER = {"maxiter": 30, "gtol": 0.02}  # the gradient is in posterior standard deviations


@dataclass(frozen=True)
class Smooth:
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
        """Fit tamed rows, whose `codes` hold every class from 0 up, and two at least."""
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
            probabilities = softmax(scaled @ coefficients, axis=1)
            prior.update(coefficients, root)
        return cls(basis, scales, coefficients)

    def features(self, Z: np.ndarray) -> np.ndarray:
        return self.basis(Z) * self.scales

    def scores(self, Z: np.ndarray) -> np.ndarray:
        """Return the log of each class's probability, up to a constant for each row."""
        return self.basis(Z) @ (self.scales[:, None] * self.coefficients)

    def probabilities(self, Z: np.ndarray) -> np.ndarray:
        return softmax(self.scores(Z), axis=1)

    def check(self, n_columns: int, n_classes: int) -> None:
        self.basis.check(n_columns)
        require(self.scales.shape == self.basis.kinds().shape, "scales")
        require(self.coefficients.shape == (len(self.scales), n_classes), "coefficients")


def information(probabilities: np.ndarray) -> np.ndarray:
    """Return what a label tells of a row's scores: its mean Fisher information per contrast."""
    return (probabilities * (1 - probabilities)).sum(axis=1) / (probabilities.shape[1] - 1)


def posterior_root(features: np.ndarray, informations: np.ndarray) -> np.ndarray:
    """Return R, where RᵀR is Laplace's covariance of the coefficients. The classes share it."""
    weighted = features * np.sqrt(informations)[:, None]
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

    found = minimize(
        loss_and_gradient, np.zeros(start.size), jac=True, method="L-BFGS-B", options=_SOLVER
    )
    return moved(found.x)


class _Prior:
    """The variance of each kind of feature, and the relevance of each column."""

    def __init__(self, basis: Basis, spreads: np.ndarray, usual: np.ndarray) -> None:
        self.kinds, self.sources, self.spreads = basis.kinds(), basis.sources(), spreads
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
