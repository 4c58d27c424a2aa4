"""The spaces in which ALCS can measure distance, besides the features as given."""

from collections.abc import Mapping

import numpy as np
from sklearn.decomposition import PCA

# A column's spreads within and between classes start from this many rows' worth of "no difference".
_PRIOR_ROWS = 5


def principal_components(X: np.ndarray, n_components: int) -> np.ndarray:
    """Return the rows on their leading principal axes, or as they are if that drops nothing."""
    if n_components >= min(X.shape) or (X[0] == X).all():
        return X
    return np.ascontiguousarray(PCA(n_components, random_state=0).fit_transform(X))


def standardised(X: np.ndarray) -> np.ndarray:
    shifted = X - X[0]  # exactly 0 in a constant column, where a mean would leave rounding error
    spreads = shifted.std(axis=0)
    return shifted / np.where(spreads > 0, spreads, 1)


def weighted_by_answers(X: np.ndarray, answers: Mapping[int, int | None]) -> np.ndarray:
    """Standardise, then stretch each column by the root of its F ratio among the labelled rows."""
    standard = standardised(X)
    labelled = {row: label for row, label in answers.items() if label is not None}
    rows, labels = standard[list(labelled)], np.array(list(labelled.values()))
    classes = [rows[labels == label] for label in np.unique(labels)]
    if len(classes) < 2:
        return standard
    within = sum(len(members) * members.var(axis=0) for members in classes)
    between = len(rows) * rows.var(axis=0) - within
    within = (within + _PRIOR_ROWS) / (len(rows) - len(classes) + _PRIOR_ROWS)
    between = (between + _PRIOR_ROWS) / (len(classes) - 1 + _PRIOR_ROWS)
    return standard * np.sqrt(between / within)
