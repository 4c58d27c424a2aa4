"""One number for a whole learning curve."""

import numpy as np

from alcs_cdtm.runner.metric_catalog import AUBC


def area(name: str, budgets: np.ndarray, scores: np.ndarray) -> float:
    """Return the area called `name` under these scores, whose budgets must rise."""
    if name == AUBC:
        return _aubc(scores)
    if len(scores) == 1:
        return float(scores[0])
    return float(np.trapezoid(scores, budgets) / (budgets[-1] - budgets[0]))


def _aubc(percentages: np.ndarray) -> float:
    """Follow the NTU benchmark, which leaves out the start's score.

    It divides the trapezoids between Q scores by Q, though there are only Q - 1 of them. So it lies
    below the curve's mean height, and the more so the shorter the curve.
    """
    after_queries = percentages[1:] / 100
    return float(np.trapezoid(after_queries) / max(len(after_queries), 1))
