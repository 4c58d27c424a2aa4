"""Ranking several methods over datasets, and the tests of their mean ranks."""

import math
from functools import cache
from itertools import permutations

import numpy as np
from scipy import stats

from alcs_cdtm._numerics.ties import TOLERANCE
from alcs_cdtm.stats.base import ALPHA, SMALLEST_P, Test, holm

# Friedman's exact distribution is worked out only while no more sums than these lie ahead.
_EXACT_SUMS = 500_000


def ranks(scores: np.ndarray) -> np.ndarray:
    """Rank each row of a datasets-by-methods array: 1 is best, and ties share their mean rank."""
    if np.isnan(scores).any():
        raise ValueError("Ranks need a score in every cell.")
    return np.array([tolerant_ranks(-row, np.abs(row)) for row in scores])


def friedman(table_ranks: np.ndarray) -> Test:
    """Test that all methods rank alike, with the correction for ties."""
    n_methods = table_ranks.shape[1]
    centred = table_ranks - (n_methods + 1) / 2
    spread = (centred**2).sum()
    statistic = (n_methods - 1) * (centred.sum(axis=0) ** 2).sum() / spread if spread else 0.0
    return Test(
        statistic, max(float(stats.chi2.sf(statistic, n_methods - 1)), SMALLEST_P), "chi-squared"
    )


def exact_friedman_p(table_ranks: np.ndarray) -> float | None:
    """Return Friedman's p over every reordering of each row; None if there are too many."""
    n_methods = table_ranks.shape[1]
    halves = np.rint(2 * table_ranks).astype(np.int64)
    if _all_agree(table_ranks):
        return _chance_of_agreement(table_ranks)
    # The statistic ignores which method has which rank sum, so sorted sums are one state.
    sums = np.sort(halves[:1])
    chances: np.ndarray = np.ones(1)
    for n_done, row in enumerate(halves[1:], start=1):
        if len(sums) * math.factorial(n_methods) * (len(halves) - n_done) > _EXACT_SUMS:
            return None
        orders = np.array(list(set(permutations(row))))
        reached = np.sort(sums[:, None] + orders, axis=-1).reshape(-1, n_methods)
        sums, chances = _merge_equal_rows(reached, np.repeat(chances, len(orders)) / len(orders))
    as_extreme = (sums**2).sum(axis=1) >= (halves.sum(axis=0) ** 2).sum()
    return min(1.0, max(float(chances[as_extreme].sum()), SMALLEST_P))


def _merge_equal_rows(rows: np.ndarray, chances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    order = np.lexsort(rows.T)  # several times faster than np.unique along an axis
    rows = rows[order]
    starts = np.flatnonzero(np.r_[True, (rows[1:] != rows[:-1]).any(axis=1)])
    return rows[starts], np.add.reduceat(chances[order], starts)


def _all_agree(table_ranks: np.ndarray) -> bool:
    return bool((table_ranks == table_ranks[0]).all())


def _chance_of_agreement(table_ranks: np.ndarray) -> float:
    """Return a chance that no p can be below: that all rows are ordered alike."""
    log_orders = [
        math.lgamma(len(row) + 1)
        - sum(math.lgamma(tied + 1) for tied in np.unique(row, return_counts=True)[1])
        for row in table_ranks
    ]
    return max(math.exp(max(log_orders) - sum(log_orders)), SMALLEST_P)


def iman_davenport(table_ranks: np.ndarray) -> Test:
    """Friedman's test in its less conservative F form."""
    n_datasets, n_methods = table_ranks.shape
    chi2 = friedman(table_ranks).statistic
    disagreement = n_datasets * (n_methods - 1) - chi2
    statistic = (n_datasets - 1) * chi2 / disagreement if disagreement > TOLERANCE else np.inf
    freedom = (n_methods - 1, (n_methods - 1) * (n_datasets - 1))
    # Near full agreement F grows without bound, and its tail falls below what is possible.
    p_value = max(float(stats.f.sf(statistic, *freedom)), _chance_of_agreement(table_ranks))
    return Test(statistic, p_value, "F")


def holm_against_control(table_ranks: np.ndarray, control: int) -> list[Test]:
    """Test each other method's mean rank against the control's; z > 0 means it ranks worse."""
    mean_ranks = table_ranks.mean(axis=0)
    z = (np.delete(mean_ranks, control) - mean_ranks[control]) / _rank_error(*table_ranks.shape)
    adjusted = holm(np.maximum(2 * stats.norm.sf(np.abs(z)), SMALLEST_P))
    return [Test(float(a), float(b), "normal") for a, b in zip(z, adjusted, strict=True)]


@cache
def critical_difference(n_datasets: int, n_methods: int, alpha: float = ALPHA) -> float:
    """Return the gap in mean rank that Nemenyi's test calls significant at `alpha`."""
    quantile = stats.studentized_range.ppf(1 - alpha, n_methods, np.inf) / np.sqrt(2)
    return float(quantile * _rank_error(n_datasets, n_methods))


def _rank_error(n_datasets: int, n_methods: int) -> float:
    return np.sqrt(n_methods * (n_methods + 1) / (6 * n_datasets))


def tolerant_ranks(values: np.ndarray, magnitudes: np.ndarray) -> np.ndarray:
    """Rank upwards, tying neighbours that differ by less than the tolerance of their magnitude."""
    order = np.argsort(values, kind="stable")
    ordered, slack = values[order], TOLERANCE * np.nan_to_num(magnitudes[order], posinf=0)
    levels = np.zeros(len(values))
    levels[order[1:]] = np.cumsum(ordered[1:] > ordered[:-1] + np.maximum(slack[1:], slack[:-1]))
    return stats.rankdata(levels)
