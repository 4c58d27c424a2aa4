"""Cross-validated recall, made to work with the few labels that a cold start yields."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from alcs_cdtm.metrics import recalls

FOLDS = 5


def assign_folds(y: np.ndarray, seed: int) -> np.ndarray:
    """Deal each class's rows round the folds. A class's only row gets -1: it is never held out.

    scikit-learn's stratified splitter would hold that row out, and so train without its class.
    """
    order = np.random.default_rng(seed).permutation(len(y))
    order = order[np.argsort(y[order], kind="stable")]
    order = order[np.bincount(y)[y[order]] > 1]
    folds = np.full(len(y), -1)
    folds[order] = np.arange(len(order)) % FOLDS
    return folds


def held_out_recalls(model: Any, X: pd.DataFrame, y: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """Return each class's recall over all folds together; NaN for a class never held out."""
    predicted = np.zeros_like(y)
    for fold in np.unique(folds[folds >= 0]):
        test = folds == fold
        predicted[test] = clone(model).fit(X[~test], y[~test]).predict(X[test])
    return recalls(y[folds >= 0], predicted[folds >= 0], y.max() + 1)


def means(class_recalls: np.ndarray) -> tuple[float, float]:
    """Return the geometric and the plain mean of the measured recalls; NaN if under two.

    One missed class makes the first 0, which is common with few labels, so both are reported.
    """
    measured = class_recalls[~np.isnan(class_recalls)]
    if len(measured) < 2:
        return np.nan, np.nan
    return float(np.prod(measured ** (1 / len(measured)))), float(measured.mean())
