"""How many rows represent a cluster: Equations 6 to 8 of the ALCS paper."""

from typing import NamedTuple

import numpy as np

from alcs_cdtm._numerics.ties import TOLERANCE


class GammaCriteria(NamedTuple):
    """The three curves, each with its value for k at index k (NaN where undefined), and RN."""

    gain: np.ndarray
    growth: np.ndarray
    diversity: np.ndarray
    n_candidates: int


def gamma_criteria(gamma: np.ndarray) -> GammaCriteria:
    """Find the k after which a cluster's γ values, given in falling order, level off.

    RN is the k from 2 to ⌊m/2⌋ − 2 of largest diversity, the lowest of several. With fewer than
    8 rows it is 2.
    """
    sums = np.concatenate([[0], np.cumsum(gamma)])
    k = np.arange(len(gamma) // 2 + 1)
    gain = np.where(k > 0, 2 * sums[k] - sums[2 * k], np.nan)
    growth = np.diff(gain, prepend=np.nan)
    diversity = -np.diff(growth, append=np.nan)
    if len(gamma) < 8:
        return GammaCriteria(gain, growth, diversity, 2)
    eligible = diversity[2:-2]
    # Differences carry the error of the γ values they come from, the largest being the second.
    is_best = eligible >= eligible.max() - TOLERANCE * gamma[1]
    return GammaCriteria(gain, growth, diversity, 2 + int(is_best.argmax()))
