"""Cross-validated recall, made to work with the few labels that a cold start yields."""

from typing import Any

import numpy as np
from sklearn.base import clone

from alcs_cdtm.folds import splits
from alcs_cdtm.metrics import recalls


def held_out_recalls(model: Any, X: np.ndarray, y: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """Return each class's recall over all folds together; NaN for a class never held out."""
    predicted = np.zeros_like(y)
    for train, test in splits(folds):
        predicted[test] = clone(model).fit(X[train], y[train]).predict(X[test])
    return recalls(y[folds >= 0], predicted[folds >= 0], y.max() + 1)


def means(class_recalls: np.ndarray) -> tuple[float, float]:
    """Return the geometric and the plain mean of the measured recalls; NaN if under two.

    One missed class makes the first 0, which is common with few labels, so both are reported.
    """
    measured = class_recalls[~np.isnan(class_recalls)]
    if len(measured) < 2:
        return np.nan, np.nan
    return float(np.prod(measured ** (1 / len(measured)))), float(measured.mean())
