"""What tests and estimates return, and the adjustment of a family of p-values."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

ALPHA = 0.05
SMALLEST_P = float(np.finfo(float).tiny)


@dataclass(frozen=True)
class Test:
    """A test's result, and the distribution that its p-value was taken from."""

    statistic: float
    p_value: float
    distribution: str


class Difference(NamedTuple):
    """A difference with its confidence interval."""

    value: float
    low: float
    high: float


class Chances(NamedTuple):
    """Posterior probabilities that a method is practically better than another, equal or worse."""

    better: float
    equivalent: float
    worse: float


def holm(p_values: np.ndarray) -> np.ndarray:
    """Adjust p-values by Holm's step-down procedure."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)
