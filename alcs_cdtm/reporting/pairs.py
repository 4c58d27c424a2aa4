"""Methods two at a time: what comparisons over datasets and over folds have in common."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from alcs_cdtm import stats

# The number of pairs grows with the square of this, and a sweep may hold a thousand methods.
MAX_METHODS_IN_PAIRS = 50


@dataclass(frozen=True)
class Outcome:
    """A test of one method against another."""

    test: stats.Test
    lead: float  # above 0 if the first is ahead, by the test's own measure
    difference: stats.Estimate | None  # the first minus the second, in the metric's units
    rank_biserial: float | None = None


@dataclass(frozen=True)
class Pair:
    """An outcome within its family of tests."""

    method: str
    other: str
    counts: tuple[int, int, int]  # the wins, ties and losses of `method`
    outcome: Outcome
    holm_p: float
    verdict: int  # 1 if `method` is significantly better, -1 if significantly worse, else 0


class PairedScores(ABC):
    """Scores with a column for each method, whose rows pair up. NaN leaves a row out of a pair."""

    test_name: str  # as the CSV files call it
    test_title: str
    bayesian_title: str
    difference_title: str
    unit: str  # what a row is

    def __init__(
        self,
        table: pd.DataFrame,
        control: str,
        *,
        higher_is_better: bool,
        alpha: float,
        rope: float | None,
    ) -> None:
        self.methods: list[str] = list(table)
        self.n_rows = len(table)
        self.control = control
        self.alpha = alpha
        self.higher_is_better = higher_is_better
        self.merits = table.to_numpy(float) * (1 if higher_is_better else -1)
        self.is_rope_chosen = rope is not None
        self.rope = rope or default_rope(self.merits)

    @property
    @abstractmethod
    def best_first(self) -> pd.Series:
        """Each method's standing, in order."""

    @abstractmethod
    def _outcome(self, first: np.ndarray, second: np.ndarray) -> Outcome: ...

    @abstractmethod
    def _chances(self, first: np.ndarray, second: np.ndarray) -> stats.Chances | None: ...

    @cached_property
    def against_control(self) -> dict[str, Pair]:
        """The control against each other method, adjusted for that many tests."""
        family = self._family([(self.control, other) for other in self._others])
        return {pair.other: pair for pair in family}

    @cached_property
    def all_pairs(self) -> list[Pair]:
        """Every pair, adjusted for that many tests; none if the methods are too many."""
        if len(self.methods) > MAX_METHODS_IN_PAIRS:
            return []
        return self._family(list(combinations(self.methods, 2)))

    @cached_property
    def chances(self) -> dict[str, stats.Chances | None]:
        """The Bayesian test of the control against each other method."""
        return {other: self._chances(*self._columns(self.control, other)) for other in self._others}

    @property
    def _others(self) -> list[str]:
        return [method for method in self.methods if method != self.control]

    def _columns(self, method: str, other: str) -> tuple[np.ndarray, np.ndarray]:
        first, second = (self.merits[:, self.methods.index(name)] for name in (method, other))
        shared = ~(np.isnan(first) | np.isnan(second))
        return first[shared], second[shared]

    def _in_units(self, gain: stats.Estimate) -> stats.Estimate:
        """Turn a difference in merit into a difference in score."""
        if self.higher_is_better:
            return gain
        return stats.Estimate(0 - gain.value, 0 - gain.high, 0 - gain.low)  # never -0.0

    def _family(self, names: list[tuple[str, str]]) -> list[Pair]:
        columns = [self._columns(*pair) for pair in names]
        outcomes = [self._outcome(*scores) for scores in columns]
        adjusted = stats.holm(np.array([outcome.test.p_value for outcome in outcomes]))
        pairs = []
        for (method, other), scores, outcome, p_value in zip(
            names, columns, outcomes, adjusted.tolist(), strict=True
        ):
            verdict = int(np.sign(outcome.lead)) if p_value < self.alpha else 0
            counts = stats.win_tie_loss(*scores)
            pairs.append(Pair(method, other, counts, outcome, p_value, verdict))
        return pairs


def default_rope(scores: np.ndarray) -> float:
    """Return a hundredth of the scores' scale: 0.01 for fractions, and 1 for percentages."""
    sizes = np.abs(scores[np.isfinite(scores) & (scores != 0)])
    scale = math.ceil(math.log10(np.median(sizes))) if len(sizes) else 0
    return 10.0 ** (scale - 2)
