"""One-versus-rest logistic regression, solved by Newton's method for all classes at once."""

import warnings
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, log_expit, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

_MAX_STEPS = 200
# Newton's method doubles its correct digits at each step, so the step that follows a predicted
# gain this small ends at rounding error.
_CONVERGED_GAIN = 1e-11
# Bounds the temporary array behind the Hessians, in values.
_BLOCK_VALUES = 4_000_000


class OneVsRestLogistic(ClassifierMixin, BaseEstimator):
    """The ALCS paper's learner: an L2 logistic model per class, intercept not penalised.

    It solves the same problem as ``OneVsRestClassifier(LogisticRegression(C=C))``, but to full
    convergence, so that results agree across machines. Given one class, it predicts that class.

    Parameters
    ----------
    C : float, default=1.0
        Inverse strength of the penalty.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from alcs_cdtm.learners import OneVsRestLogistic
    >>> X, y = make_blobs([90, 10], centers=[[0, 0], [4, 4]], random_state=0)
    >>> OneVsRestLogistic().fit(X, y).predict([[0, 0], [4, 4]]).tolist()
    [0, 1]
    """

    def __init__(self, *, C: float = 1.0) -> None:
        self.C = C

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        rows, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        if not self.C > 0:
            raise ValueError(f"C must be positive, not {self.C!r}.")
        weights = np.ones(len(rows)) if sample_weight is None else np.asarray(sample_weight, float)
        if weights.shape != (len(rows),) or weights.min() < 0 or not weights.any():
            raise ValueError("sample_weight needs one weight per row: none negative, not all zero.")
        self.classes_, codes = np.unique(labels, return_inverse=True)
        self.coef_, self.intercept_ = solve(rows, codes, len(self.classes_), self.C * weights)
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        scores = validate_data(self, X, reset=False) @ self.coef_.T + self.intercept_
        return scores[:, 1] if len(self.classes_) == 2 else scores

    def predict(self, X: ArrayLike) -> np.ndarray:
        scores = self.decision_function(X)
        return self.classes_[(scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(1)]

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        scores = self.decision_function(X)
        scores = np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
        # Normalising in logarithms keeps rows far from every class from becoming all zero.
        return softmax(log_expit(scores), axis=1)


def solve(
    X: np.ndarray, codes: np.ndarray, n_classes: int, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return one row of coefficients and one intercept per class, for C folded into `weights`."""
    if n_classes == 1:
        return np.zeros((1, X.shape[1])), np.zeros(1)
    centre = X.mean(axis=0)
    features = X - centre
    basis = None
    if X.shape[1] > len(X):  # the solution lies in the span of the rows
        basis = np.linalg.qr(features.T)[0]
        features = features @ basis
    modelled = np.arange(1 if n_classes == 2 else 0, n_classes)
    signs = np.where(codes == modelled[:, None], 1.0, -1.0)
    solution = _newton(np.column_stack([features, np.ones(len(X))]), signs, weights)
    if n_classes == 2:
        solution = np.vstack([-solution, solution])
    coef = solution[:, :-1] if basis is None else solution[:, :-1] @ basis.T
    return coef, solution[:, -1] - coef @ centre


def _newton(design: np.ndarray, signs: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Minimise every row of `signs`' penalised loss. The last column is the intercept's."""
    penalised = np.ones(design.shape[1])
    penalised[-1] = 0
    # The tiny term keeps the Hessian invertible when every probability has saturated.
    ridge = np.diag(penalised + 1e-12)

    def evaluate(solution: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        margins = signs * (solution @ design.T)
        return margins, 0.5 * (solution * solution) @ penalised - log_expit(margins) @ weights

    solution = np.zeros((len(signs), design.shape[1]))
    margins, loss = evaluate(solution)
    block = max(1, _BLOCK_VALUES // solution.size)
    for _ in range(_MAX_STEPS):
        errors = expit(-margins)
        gradient = solution * penalised - (signs * errors * weights) @ design
        curvature = errors * (1 - errors) * weights
        hessian = ridge
        for start in range(0, len(design), block):
            part = design[start : start + block]
            hessian = hessian + (part.T * curvature[:, None, start : start + block]) @ part
        step = np.linalg.solve(hessian, gradient[:, :, None])[:, :, 0]
        gain = (step * gradient).sum(axis=1)
        if (gain < _CONVERGED_GAIN * (1 + loss)).all():
            return solution - step
        length = np.ones(len(signs))
        for _ in range(50):
            trial = solution - length[:, None] * step
            margins, trial_loss = evaluate(trial)
            overshot = trial_loss > loss * (1 + 1e-12) - 1e-4 * length * gain
            if not overshot.any():
                break
            length[overshot] /= 2
        solution, loss = trial, trial_loss
    warnings.warn("Newton's method did not converge.", ConvergenceWarning, stacklevel=2)
    return solution
