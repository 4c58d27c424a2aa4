"""ODOC: search for the offsets with the best training G-mean (Yu et al., 2016)."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np

from alcs_cdtm.limits import CHEAP
from alcs_cdtm.thresholds.base import GlobalRule, score_unit

_GOLDEN = (5**0.5 - 1) / 2
_GOLDEN_STEPS = 30
_PARTICLES, _FLIGHTS = 20, 100
_INERTIA, _PULL = 0.7298, 1.4962  # the usual constriction values, under which a swarm settles


class ODOC(GlobalRule):
    """Golden-section search for two classes, a particle swarm for more.

    The paper names the two searches and their objective; the rest is our choice. Golden section
    takes 30 steps over [0, 2], or over the range of the scores if they are not margins near ±1.
    G-mean is flat over wide stretches, so a tie moves toward the side that evens the two recalls.
    The swarm flies 20 particles 100 times, and one of them starts at no shift.

    Parameters
    ----------
    random_state : int or None, default=0
        Seed of the swarm. Two classes need none.

    Examples
    --------
    >>> from sklearn.datasets import make_classification
    >>> from sklearn.svm import SVC
    >>> from alcs_cdtm.thresholds import ODOC, ThresholdMover
    >>> X, y = make_classification(300, 4, weights=[0.9], class_sep=0.5, random_state=0)
    >>> model = ThresholdMover(SVC(), ODOC()).fit(X, y)
    >>> bool(model.predict(X).sum() > model.estimator_.predict(X).sum())  # rows called rare
    True
    """

    limits = CHEAP
    multiclass = True

    def __init__(self, *, random_state: int | None = 0) -> None:
        self.random_state = random_state

    def fit(self, X: np.ndarray, y: np.ndarray, scores: np.ndarray) -> Self:
        self.offset_ = best_offsets(y, scores, [slice(None)], self.random_state)[0]
        return self


def best_offsets(
    y: np.ndarray, scores: np.ndarray, subsets: Iterable[Any], seed: int | None
) -> np.ndarray:
    """Return ODOC's result on each subset of the rows. All search the same interval."""
    if scores.ndim == 2:
        found = [_swarm(y[rows], scores[rows], np.random.default_rng(seed)) for rows in subsets]
        return np.array(found)
    low, high = _search_interval(y, scores)
    offsets = []
    for rows in subsets:
        is_minority, own = y[rows], scores[rows]
        minority, majority = np.sort(own[is_minority]), np.sort(own[~is_minority])
        offsets.append(golden_section(minority, majority, low, high))
    return np.array(offsets)


def _search_interval(is_minority: np.ndarray, scores: np.ndarray) -> tuple[float, float]:
    """Return [0, 2] for margins near ±1, else the offsets that reach from score to score."""
    if score_unit(is_minority, scores) == 1:
        return 0.0, 2.0
    return -float(scores.max()), -float(scores.min())


def golden_section(minority: np.ndarray, majority: np.ndarray, low: float, high: float) -> float:
    """Return an offset between `low` and `high`, given each class's sorted scores."""

    def probe(offset: float) -> tuple[float, int, bool]:
        """Return the offset, a number that orders as its G-mean, and if minority recall lags."""
        found = len(minority) - int(minority.searchsorted(-offset, "right"))
        rejected = int(majority.searchsorted(-offset, "right"))
        # Whole numbers keep ties exact.
        return offset, found * rejected, found * len(majority) < rejected * len(minority)

    left, right = probe(high - _GOLDEN * (high - low)), probe(low + _GOLDEN * (high - low))
    for _ in range(_GOLDEN_STEPS):
        left_offset, left_merit, minority_lags = left
        right_offset, right_merit, _ = right
        if right_merit > left_merit or (right_merit == left_merit and minority_lags):
            low = left_offset
            left, right = right, probe(low + _GOLDEN * (high - low))
        else:
            high = right_offset
            left, right = probe(high - _GOLDEN * (high - low)), left
    return right[0] if right[1] > left[1] else left[0]


def _swarm(codes: np.ndarray, scores: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    n_classes = scores.shape[1]

    def merit(offsets: np.ndarray) -> float:
        hits = np.bincount(codes, (scores + offsets).argmax(axis=1) == codes, n_classes)
        # Orders offsets as G-mean does, but still tells them apart while a class has no hit.
        return np.log(hits + 1e-9).sum()

    reach = np.median(np.ptp(scores, axis=1))
    position = rng.uniform(-reach / 2, reach / 2, (_PARTICLES, n_classes))
    position[0] = 0
    velocity = np.zeros_like(position)
    best, best_merit = position.copy(), np.full(_PARTICLES, -np.inf)
    for _ in range(_FLIGHTS):
        merits = np.array([merit(offsets) for offsets in position])
        improved = merits > best_merit
        best[improved], best_merit[improved] = position[improved], merits[improved]
        own, social = _PULL * rng.random((2, *position.shape))
        leader = best[best_merit.argmax()]
        velocity = _INERTIA * velocity + own * (best - position) + social * (leader - position)
        position = position + velocity
    return best[best_merit.argmax()]
