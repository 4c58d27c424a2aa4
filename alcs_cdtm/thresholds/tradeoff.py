"""What each cut through calibrated probabilities would find, miss and wrongly flag.

A count has two sources. The labels are unbiased, but noisy when rare rows are few. The
probabilities are steady, but only as right as their calibration. So a count starts at what the
probabilities expect, and moves to what the labels show as the rows behind it grow in number.
"""

from itertools import product

import numpy as np

from alcs_cdtm._numerics.ties import TOLERANCE

# The labels and the probabilities count alike at this many flagged rows, or this many misses.
_EVEN_FLAGGED = 10
_EVEN_MISSED = 1
_UNSEEN_FALSE_ALARMS = 0.5
_LEAST_FLAGGED = 10  # a precision among fewer rows is not believed, unless the class is tiny
_NEGLIGIBLE = 0.005  # a relative gain in precision or recall that is worth no loss of the other
_MAX_LOG_WEIGHT = 700.0  # its exponential is still a finite float
_MACRO_ROWS = 50_000  # a sample this large settles the weights
_WEIGHT_STEPS = (2.0, 2.0, 1.4, 1.2)  # the factors tried in each round of the search for macro F1


class Tradeoff:
    """The precision-recall curve of one class against the rest.

    It has a point for every distinct weight of that class, from the strictest to the loosest.
    """

    def __init__(self, probabilities: np.ndarray, truth: np.ndarray | None, positive: int) -> None:
        own = probabilities[:, positive]
        rival = np.delete(probabilities, positive, axis=1).max(axis=1)
        with np.errstate(divide="ignore"):
            needed = np.log(rival) - np.log(own)  # the log weight above which a row is flagged
        order = np.argsort(needed, kind="stable")
        log_weights = _between(needed)
        self.weights = np.exp(log_weights)
        self.flagged = needed[order].searchsorted(log_weights)

        self.expected = _split_sums(own[order], self.flagged)
        observed = self.expected
        if truth is not None:
            observed = _split_sums(truth[order] == positive, self.flagged)
        self.found, self.missed = _blend(self.flagged, self.expected, observed)
        self.precision = _precision(self.found, self.flagged, truth)
        self.recall = _ratio(self.found, self.found + self.missed)
        self._class_size = observed[0][0] + observed[1][0]

    def best_f1(self) -> float:
        f1 = _ratio(2 * self.found, self.flagged + self.found + self.missed)
        return self.weights[f1.argmax()]

    def least_cost(self, cost_of_miss: float) -> float:
        """Return the weight nearest to the Bayes rule, which asks only the probabilities."""
        found, missed = self.expected
        return self.weights[(cost_of_miss * missed + self.flagged - found).argmin()]

    def at_precision(self, target: float) -> tuple[float, bool]:
        """Return the weight with the best recall at this precision, and whether there is one."""
        least = np.clip(self._class_size // 2, 1, _LEAST_FLAGGED)
        believed = self.flagged >= min(least, self.flagged[-1])
        reaching = believed & (self.precision >= target - TOLERANCE)
        if not reaching.any():
            nearest = _near_best(self.precision, believed)[-1]
            return self.weights[nearest], False
        return self.weights[_near_best(self.recall, reaching)[0]], True

    def at_recall(self, target: float) -> tuple[float, bool]:
        """Return the weight with the best precision at this recall, and whether there is one."""
        reaching = self.recall >= target - TOLERANCE
        if not reaching.any():
            return self.weights[self.recall.argmax()], False
        return self.weights[_near_best(self.precision, reaching)[-1]], True


def one_against_rest(
    probabilities: np.ndarray, truth: np.ndarray | None, positive: int, flagged: np.ndarray
) -> tuple[float, float]:
    """Return the precision and recall to expect of a cut that flags these rows as `positive`."""
    own = probabilities[:, positive]
    members = own if truth is None else truth == positive
    expected = own[flagged].sum(), own[~flagged].sum()
    observed = members[flagged].sum(), members[~flagged].sum()
    found, missed = _blend(flagged.sum(), expected, observed)
    return float(_precision(found, flagged.sum(), truth)), float(_ratio(found, found + missed))


def best_macro_f1(probabilities: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Return weights with a high expected mean F1, by moving one class's weight at a time.

    It asks only the probabilities: a weight per class would follow the labels' noise.
    """
    if len(probabilities) > _MACRO_ROWS:
        probabilities = np.random.default_rng(0).choice(probabilities, _MACRO_ROWS, replace=False)
    rows, n_classes = np.arange(len(probabilities)), len(shares)
    sizes = probabilities.sum(axis=0)

    def macro_f1(predicted: np.ndarray) -> float:
        found = np.bincount(predicted, probabilities[rows, predicted], n_classes)
        return _ratio(2 * found, np.bincount(predicted, minlength=n_classes) + sizes).mean()

    weights = np.sqrt(shares.max() / shares)  # halfway between accuracy and balanced accuracy
    predicted = (probabilities * weights).argmax(axis=1)
    best = macro_f1(predicted)
    for step, moved in product(_WEIGHT_STEPS, range(n_classes)):
        for factor in (step, 1 / step):
            tried = weights.copy()
            tried[moved] *= factor
            leading = probabilities[rows, predicted] * weights[predicted]
            may_change = (predicted == moved) | (probabilities[:, moved] * tried[moved] >= leading)
            changed = predicted.copy()
            changed[may_change] = (probabilities[may_change] * tried).argmax(axis=1)
            if (merit := macro_f1(changed)) > best:
                weights, predicted, best = tried, changed, merit
                break
    return weights


def _between(needed: np.ndarray) -> np.ndarray:
    """Return a value below, between and above the distinct finite values of `needed`."""
    distinct = np.unique(needed[np.abs(needed) < _MAX_LOG_WEIGHT])
    distinct = distinct[np.diff(distinct, prepend=-np.inf) > TOLERANCE]
    if len(distinct) == 0:
        return np.zeros(1)
    middles = (distinct[:-1] + distinct[1:]) / 2
    return np.concatenate([[distinct[0] - 1], middles, [distinct[-1] + 1]])


def _split_sums(values: np.ndarray, splits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the sums of the values before each split, and from it on."""
    running = np.concatenate([[0], np.cumsum(values)])
    return running[splits], running[-1] - running[splits]


def _blend(flagged: np.ndarray, expected: tuple, observed: tuple) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows found and missed, given both counts by the probabilities and the labels."""
    (expected_found, expected_missed), (observed_found, observed_missed) = expected, observed
    trust = flagged / (flagged + _EVEN_FLAGGED)
    found = expected_found + trust * (observed_found - expected_found)
    misses = np.maximum(expected_missed, observed_missed)
    trust = misses / (misses + _EVEN_MISSED)
    return found, expected_missed + trust * (observed_missed - expected_missed)


def _precision(found: np.ndarray, flagged: np.ndarray, truth: np.ndarray | None) -> np.ndarray:
    # A cut that was picked by the labels flatters itself, most of all where it flags few rows.
    return _ratio(found, flagged + (0 if truth is None else _UNSEEN_FALSE_ALARMS))


def _near_best(values: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """Return the allowed positions whose value is all but the best of them."""
    return np.flatnonzero(allowed & (values >= values[allowed].max() * (1 - _NEGLIGIBLE)))


def _ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return part / np.where(whole > 0, whole, 1)
