"""Scores for the training rows from classifiers that have not seen them."""

import numpy as np
from sklearn.frozen import FrozenEstimator

from alcs_cdtm.folds import NEVER_HELD_OUT, assign_folds, splits
from alcs_cdtm.thresholds.training import Training, take


def out_of_fold_scores(training: Training, rng: np.random.Generator) -> np.ndarray | None:
    """Score each of 5 stratified folds with a classifier fitted to the others.

    Return None if the rows are too few for that. A frozen model keeps its scores. A class's only
    row is never held out: it borrows the scores of the other row that most favour its class.
    """
    if isinstance(training.estimator, FrozenEstimator):
        return training.scores
    codes = training.codes
    _, first_rows, sizes = np.unique(codes, return_index=True, return_counts=True)
    if np.count_nonzero(sizes > 1) < 2:
        return None
    folds = assign_folds(codes, rng)
    held_out = np.flatnonzero(folds != NEVER_HELD_OUT)

    scores = np.empty(len(codes) if len(sizes) == 2 else (len(codes), len(sizes)))
    for kept, rows in splits(folds):
        try:
            scorer = training.refit(kept)
            scores[rows] = scorer(take(training.X, rows))
        except ValueError:  # it took all the rows, so it is this smaller set that it refuses
            return None
    for code in np.flatnonzero(sizes == 1):
        lead = scores[held_out, code] - scores[held_out].mean(axis=1)
        scores[first_rows[code]] = scores[held_out[lead.argmax()]]
    return scores
