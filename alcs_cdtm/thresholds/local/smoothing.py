"""Offsets that maximise a smoothed G-mean, which is steady even when minority rows are few.

Scores here have one column per class, also for two classes.
"""

import numpy as np
import scipy

# Silverman's bandwidth factor, 1.06, for a logistic kernel of the same width as a normal one.
_BANDWIDTH = 1.06 / 1.7


def class_moments(values: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the means and variances of the columns, with one row per class."""
    groups = [values[codes == code] for code in range(codes.max() + 1)]
    return np.array([g.mean(axis=0) for g in groups]), np.array([g.var(axis=0) for g in groups])


def spread(scores: np.ndarray, codes: np.ndarray) -> float:
    """Return the scores' standard deviation within classes, every class counting alike."""
    means, variances = class_moments(scores - scores.mean(axis=1, keepdims=True), codes)
    # The second term stands in when the scores are constant within each class.
    return float(np.sqrt(variances.mean() + 1e-4 * means.var(axis=0).mean())) or 1.0


def smoothed_offsets(scores: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Return an offset per class, counting each row as a hit by its softmax probability."""
    unit = spread(scores, codes)
    sizes = np.bincount(codes)
    rows = np.arange(len(codes))
    means, _ = class_moments(scores, codes)
    start = -means.mean(axis=0)
    standard = np.ascontiguousarray((scores + start).T) / unit
    # Two columns that move against each other put twice the spread into their difference.
    sharpness = (sizes**0.2 / (2 * _BANDWIDTH))[codes]

    def loss(offsets: np.ndarray) -> tuple[float, np.ndarray]:
        logits = (standard + offsets[:, None]) * sharpness
        shares = np.exp(logits - logits.max(axis=0))
        shares /= shares.sum(axis=0)
        hit = shares[codes, rows]
        # Any larger guard against log(0) would make it cheap to give a class up altogether.
        hits = np.bincount(codes, hit) + 1e-300
        pull = sharpness * hit / hits[codes]
        return -np.log(hits / sizes).sum(), shares @ pull - np.bincount(codes, pull)

    return (
        start
        + unit * scipy.optimize.minimize(loss, np.zeros(len(sizes)), jac=True, method="L-BFGS-B").x
    )


def as_columns(scores: np.ndarray) -> np.ndarray:
    """Turn a two-class margin into two columns that differ by it."""
    return np.column_stack([-scores, scores]) / 2 if scores.ndim == 1 else scores


def as_margin(columns: np.ndarray) -> np.ndarray:
    """Undo `as_columns`."""
    return columns[:, 1] - columns[:, 0] if columns.shape[1] == 2 else columns
