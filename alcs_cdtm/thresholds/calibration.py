"""Turns any classifier's scores into probabilities that keep its ranking."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, ndtri

_LEAST_SLOPE = 0.01  # per standard deviation; above 0, so that no two scores come to tie
_KNOTS = 200
_PULL = 1.0  # of each class's slopes toward their mean over the classes


class Calibration:
    """Platt's scaling for any number of classes, on the scores and on their ranks.

    A class's log odds are an offset, plus a slope times its score, plus a slope times that score's
    rank on the normal scale. The ranks matter where scores pile up, as an SVM's votes do, or naive
    Bayes's probabilities near 0 and 1. Give it held-out scores, with a column per class.
    """

    def __init__(self, scores: np.ndarray, codes: np.ndarray) -> None:
        self._centre = scores.mean(axis=0)
        self._unit = float((scores - self._centre).std()) or 1.0
        self._knots = [_normal_ranks(column) for column in scores.T]
        features, sizes = self._features(scores), np.bincount(codes)
        # Platt's targets give each class one row's worth of doubt, so that the slopes stay finite
        # when the scores separate the classes.
        doubt = 1 / (sizes[codes] + 2)
        targets = np.repeat(doubt[:, None] / (len(sizes) - 1), len(sizes), axis=1)
        targets[np.arange(len(codes)), codes] = 1 - doubt

        def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
            slopes, offsets = values.reshape(3, -1)[:2], values.reshape(3, -1)[2]
            logs = log_softmax(np.einsum("frc,fc->rc", features, slopes) + offsets, axis=1)
            errors = np.exp(logs) - targets
            strays = slopes - slopes.mean(axis=1, keepdims=True)
            by_slope = np.einsum("frc,rc->fc", features, errors) + _PULL * strays
            total = _PULL * np.sum(strays**2) / 2 - np.sum(targets * logs)
            return total, np.append(by_slope, errors.sum(axis=0))

        start = np.append(np.full(2 * len(sizes), 0.5), np.log(sizes / len(codes)))
        bounds = [(least, None) for least in (_LEAST_SLOPE, 0, None) for _ in sizes]
        best = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x.reshape(3, -1)
        self._slopes, self._offsets = best[:2], best[2]

    def log_probabilities(self, scores: np.ndarray) -> np.ndarray:
        log_odds = np.einsum("frc,fc->rc", self._features(scores), self._slopes) + self._offsets
        return log_softmax(log_odds, axis=1)

    def _features(self, scores: np.ndarray) -> np.ndarray:
        pairs = zip(scores.T, self._knots, strict=True)
        ranks = np.column_stack([np.interp(column, *knots) for column, knots in pairs])
        return np.stack([(scores - self._centre) / self._unit, ranks])


def _normal_ranks(column: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return some of the column's values, dense in its tails, and their ranks as normal scores."""
    levels, counts = np.unique(column, return_counts=True)
    ranks = ndtri((counts.cumsum() - counts / 2) / len(column))
    kept = np.unique(ranks.searchsorted(np.linspace(ranks[0], ranks[-1], _KNOTS)))
    return levels[kept], ranks[kept]
