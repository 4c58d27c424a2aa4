"""Tells the scores that the CDTM paper's constants presume from all others."""

import numpy as np

# Both of the paper's learners aim the majority class at -1.
_MARGIN_DEPTHS = (0.1, 2.0)


def score_unit(is_minority: np.ndarray, scores: np.ndarray) -> float:
    """Return 1 for margins near ±1, else how far the median majority score lies below 0."""
    depth = -float(np.median(scores[~is_minority]))
    return 1.0 if _MARGIN_DEPTHS[0] <= depth <= _MARGIN_DEPTHS[1] else depth


def search_interval(is_minority: np.ndarray, scores: np.ndarray) -> tuple[float, float]:
    """Return [0, 2] for margins near ±1, else the offsets that reach from score to score."""
    if score_unit(is_minority, scores) == 1:
        return 0.0, 2.0
    return -float(scores.max()), -float(scores.min())
