"""Class coverage and classification scores. Classes are coded 0, 1, 2, …"""

import numpy as np


def classes_found(labels: np.ndarray) -> np.ndarray:
    """Return the number of distinct classes among the first 1, 2, … labels."""
    is_new = np.zeros(len(labels), dtype=int)
    is_new[np.unique(labels, return_index=True)[1]] = 1
    return np.cumsum(is_new)


def mnic(labels: np.ndarray, n_classes: int) -> float:
    """Return how many labels it takes to see `n_classes` classes; infinity if they never do."""
    enough = np.flatnonzero(classes_found(labels) >= n_classes)
    return float(enough[0] + 1) if len(enough) else np.inf


def accuracy(truth: np.ndarray, predicted: np.ndarray) -> float:
    return float(np.mean(truth == predicted))


def f1_macro(truth: np.ndarray, predicted: np.ndarray) -> float:
    """Average F1 over the classes in the truth or the prediction, as scikit-learn does."""
    size = max(truth.max(), predicted.max()) + 1
    hits = np.bincount(truth[truth == predicted], minlength=size)
    mentions = np.bincount(truth, minlength=size) + np.bincount(predicted, minlength=size)
    return float(np.mean(2 * hits[mentions > 0] / mentions[mentions > 0]))


def recalls(truth: np.ndarray, predicted: np.ndarray, n_classes: int) -> np.ndarray:
    """Return each class's recall; NaN for a class that the truth lacks."""
    hits = np.bincount(truth[truth == predicted], minlength=n_classes)
    sizes = np.bincount(truth, minlength=n_classes)
    return hits / np.where(sizes > 0, sizes, np.nan)


def g_mean(truth: np.ndarray, predicted: np.ndarray, n_classes: int) -> float:
    """Return the geometric mean of the recalls; NaN if the truth lacks a class."""
    return float(np.prod(recalls(truth, predicted, n_classes) ** (1 / n_classes)))


def balanced_accuracy(truth: np.ndarray, predicted: np.ndarray) -> float:
    """Average the recalls of the classes in the truth."""
    each = recalls(truth, predicted, truth.max() + 1)
    return float(each[~np.isnan(each)].mean())  # np.nanmean's set-up costs more than a small fold


def average_precision(is_positive: np.ndarray, scores: np.ndarray) -> float:
    """Average, over the positive rows, the precision of the cut at that row's score.

    NaN if no row is positive.
    """
    if not is_positive.any():
        return np.nan
    cuts = np.sort(scores[is_positive])
    hits = len(cuts) - np.searchsorted(cuts, cuts)
    flagged = len(scores) - np.searchsorted(np.sort(scores), cuts)
    return float(np.mean(hits / flagged))


def mcc(truth: np.ndarray, predicted: np.ndarray) -> float:
    """Return Matthews's correlation, in Gorodkin's form for any number of classes."""
    size = max(truth.max(), predicted.max()) + 1
    true = np.bincount(truth, minlength=size) / len(truth)
    said = np.bincount(predicted, minlength=size) / len(truth)
    spread = np.sqrt((1 - true @ true) * (1 - said @ said))
    return float((accuracy(truth, predicted) - true @ said) / spread) if spread > 0 else 0.0


def roc_auc(is_positive: np.ndarray, scores: np.ndarray) -> float:
    """Return the chance that a positive row outscores a negative one, a tie counting half.

    NaN if either kind of row is missing.
    """
    positives = scores[is_positive]
    negatives = np.sort(scores[~is_positive])
    if not (len(positives) and len(negatives)):
        return np.nan
    beaten = negatives.searchsorted(positives, "left") + negatives.searchsorted(positives, "right")
    return float(np.mean(beaten) / (2 * len(negatives)))
