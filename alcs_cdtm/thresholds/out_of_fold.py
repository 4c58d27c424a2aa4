"""Scores for the training rows from classifiers that have not seen them."""

import numpy as np
from sklearn.frozen import FrozenEstimator

from alcs_cdtm.thresholds.scoring import Training, take

_FOLDS = 5


def out_of_fold_scores(training: Training, rng: np.random.Generator) -> np.ndarray:
    """Score each of 5 stratified folds with a classifier fitted to the others.

    A class's only row is never held out, and a frozen model cannot be refitted: these keep the
    scores of the full fit.
    """
    if isinstance(training.estimator, FrozenEstimator):
        return training.scores
    codes = training.codes
    n_classes = len(training.scorer.classes)
    # Ordering the classes by first appearance makes the folds independent of their names.
    first_rows = np.unique(codes, return_index=True)[1]
    folds = np.empty(len(codes), dtype=int)
    folds[np.lexsort((rng.random(len(codes)), first_rows[codes]))] = np.arange(len(codes)) % _FOLDS
    is_alone = np.bincount(codes)[codes] == 1
    folds[is_alone] = -1

    scores = np.empty(len(codes) if n_classes == 2 else (len(codes), n_classes))
    for fold in np.unique(folds):
        scorer = training.scorer if fold < 0 else training.refit(np.flatnonzero(folds != fold))
        rows = np.flatnonzero(folds == fold)
        scores[rows] = scorer(take(training.X, rows))
    return scores
