"""Statistical comparisons of methods: over several datasets, or over the folds of one."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from alcs_cdtm import stats

# The number of pairs grows with the square of this, and a sweep may hold a thousand methods.
MAX_METHODS_IN_PAIRS = 50
TESTS_HEADER = ("learner", "metric", "test", "method", "statistic", "p_value", "n_datasets")
# A median difference sorts a mean for every two datasets.
MAX_DATASETS_FOR_EFFECTS = 1_000


@dataclass(frozen=True)
class PairTest:
    """A test of one method against another."""

    test: stats.Test
    lead: float  # above 0 if the first is ahead, by the test's own measure
    difference: stats.Difference | None  # the first minus the second, in the metric's units
    rank_biserial: float | None = None


@dataclass(frozen=True)
class PairResult:
    """A pair's test, with its p-value adjusted for the other pairs that were tested with it."""

    method: str
    other: str
    counts: tuple[int, int, int]  # the wins, ties and losses of `method`
    result: PairTest
    holm_p: float
    significant_lead: (
        int  # 1 if `method` is significantly better, -1 if significantly worse, else 0
    )


class PairedScores(ABC):
    """Scores with a column for each method, whose rows pair up. NaN leaves a row out of a pair."""

    test_name: str  # as the CSV files call it
    test_title: str
    bayesian_title: str
    difference_title: str
    difference_in_prose: str  # which has no table's legend to say how it is estimated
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
        # The scores, negated if lower is better, so that the statistics need know no direction.
        self.oriented = table.to_numpy(float) * (1 if higher_is_better else -1)
        self.is_rope_chosen = rope is not None
        self.rope = rope or default_rope(self.oriented)

    @property
    @abstractmethod
    def best_first(self) -> pd.Series:
        """Each method's standing, in order."""

    @abstractmethod
    def _test_pair(self, first: np.ndarray, second: np.ndarray) -> PairTest: ...

    @abstractmethod
    def _chances(self, first: np.ndarray, second: np.ndarray) -> stats.Chances | None: ...

    @cached_property
    def against_control(self) -> dict[str, PairResult]:
        """The control against each other method, adjusted for that many tests."""
        pairs = self._test_together([(self.control, other) for other in self._others])
        return {pair.other: pair for pair in pairs}

    @cached_property
    def all_pairs(self) -> list[PairResult]:
        """Every pair, adjusted for that many tests; none if the methods are too many."""
        if len(self.methods) > MAX_METHODS_IN_PAIRS:
            return []
        return self._test_together(list(combinations(self.methods, 2)))

    @cached_property
    def chances(self) -> dict[str, stats.Chances | None]:
        """The Bayesian test of the control against each other method."""
        return {other: self._chances(*self._columns(self.control, other)) for other in self._others}

    @property
    def _others(self) -> list[str]:
        return [method for method in self.methods if method != self.control]

    def _columns(self, method: str, other: str) -> tuple[np.ndarray, np.ndarray]:
        first, second = (self.oriented[:, self.methods.index(name)] for name in (method, other))
        shared = ~(np.isnan(first) | np.isnan(second))
        return first[shared], second[shared]

    def _in_units(self, gain: stats.Difference) -> stats.Difference:
        """Turn a difference of `oriented` scores into one in the metric's own direction."""
        if self.higher_is_better:
            return gain
        return stats.Difference(0 - gain.value, 0 - gain.high, 0 - gain.low)  # never -0.0

    def _test_together(self, names: list[tuple[str, str]]) -> list[PairResult]:
        columns = [self._columns(*pair) for pair in names]
        results = [self._test_pair(*scores) for scores in columns]
        adjusted = stats.holm(np.array([result.test.p_value for result in results]))
        pairs = []
        for (method, other), scores, result, p_value in zip(
            names, columns, results, adjusted.tolist(), strict=True
        ):
            significant_lead = int(np.sign(result.lead)) if p_value < self.alpha else 0
            counts = stats.win_tie_loss(*scores)
            pairs.append(PairResult(method, other, counts, result, p_value, significant_lead))
        return pairs


def default_rope(scores: np.ndarray) -> float:
    """Return a hundredth of the scores' scale: 0.01 for fractions, and 1 for percentages."""
    sizes = np.abs(scores[np.isfinite(scores) & (scores != 0)])
    scale = math.ceil(math.log10(np.median(sizes))) if len(sizes) else 0
    return 10.0 ** (scale - 2)


class RankComparison(PairedScores):
    """Ranks and tests. Every cell of `table` must hold a score, so that the pairing is sound."""

    test_name = "wilcoxon"
    test_title = "the Wilcoxon signed-rank test"
    bayesian_title = "the Bayesian signed-rank test"
    difference_title = "median difference"
    difference_in_prose = "Hodges-Lehmann median difference"
    unit = "dataset"

    def __init__(
        self,
        table: pd.DataFrame,
        control: str,
        *,
        higher_is_better: bool,
        wilcoxon: stats.WilcoxonMethod = "auto",
        decimals: int | None = None,
        alpha: float = stats.ALPHA,
        rope: float | None = None,
    ) -> None:
        rounded = table if decimals is None else table.round(decimals)
        super().__init__(
            rounded, control, higher_is_better=higher_is_better, alpha=alpha, rope=rope
        )
        ranks = stats.ranks(self.oriented)
        self._wilcoxon_method = wilcoxon
        self.n_datasets = len(table)
        self.ranks = pd.DataFrame(ranks, index=table.index, columns=table.columns)
        self.is_best = self.ranks.eq(self.ranks.min(axis=1), axis=0)
        self.friedman = stats.friedman(ranks)
        self.iman_davenport = stats.iman_davenport(ranks)
        by_rank = stats.holm_against_control(ranks, self.methods.index(control))
        self.holm = dict(zip(self._others, by_rank, strict=True))

    @property
    def wilcoxon(self) -> dict[str, stats.Test]:
        return {other: pair.result.test for other, pair in self.against_control.items()}

    @cached_property
    def exact_p(self) -> float | None:
        """Friedman's exact p, if the table is small enough."""
        return stats.exact_friedman_p(self.ranks.to_numpy())

    @property
    def mean_ranks(self) -> pd.Series:
        return self.ranks.mean()

    @property
    def best_first(self) -> pd.Series:
        return self.mean_ranks.sort_values(kind="stable")

    @property
    def best_counts(self) -> pd.Series:
        """On how many datasets each method is best; tied methods split the credit."""
        return self.is_best.div(self.is_best.sum(axis=1), axis=0).sum()

    def csv_rows(self, learner: str, metric: str) -> Iterator[tuple[Any, ...]]:
        by_test = {"friedman": {"": self.friedman}, "wilcoxon": self.wilcoxon, "holm": self.holm}
        for name, tests in by_test.items():
            for method, test in tests.items():
                yield learner, metric, name, method, test.statistic, test.p_value, self.n_datasets

    def _test_pair(self, first: np.ndarray, second: np.ndarray) -> PairTest:
        difference = None
        if self.n_datasets <= MAX_DATASETS_FOR_EFFECTS:
            difference = self._in_units(stats.hodges_lehmann(first, second, self.alpha))
        lead = stats.rank_biserial(first, second)
        test = stats.wilcoxon(first, second, self._wilcoxon_method)
        return PairTest(test, lead, difference, rank_biserial=lead)

    def _chances(self, first: np.ndarray, second: np.ndarray) -> stats.Chances | None:
        if self.n_datasets > MAX_DATASETS_FOR_EFFECTS:
            return None
        return stats.bayesian_signed_rank(first, second, self.rope)


class FoldComparison(PairedScores):
    """`table` has a row for each fold of each repeat, with `fold` as a level of its index.

    Splits that are not k folds, as in repeated hold-out, come with the `test_share` of their rows.
    The test then corrects as for 1 / `test_share` folds.
    """

    test_name = "corrected_t"
    test_title = "the corrected resampled t-test"
    bayesian_title = "the Bayesian correlated t-test"
    difference_title = difference_in_prose = "mean difference"
    unit = "fold"

    def __init__(
        self, table: pd.DataFrame, control: str, test_share: float | None = None, **options: Any
    ) -> None:
        super().__init__(table, control, **options)
        self.n_folds: float = len(table.index.unique("fold"))
        self.design = f"{self.n_folds}-fold cross-validation"
        if test_share:
            self.n_folds, self.unit = 1 / test_share, "split"
            self.design = f"splits that test on {test_share:.0%} of their rows"

    @classmethod
    def if_possible(
        cls, table: pd.DataFrame, control: str, test_share: float | None = None, **options: Any
    ) -> "FoldComparison | None":
        """Compare the methods whose scores are finite and share two or more folds."""
        scores = table.to_numpy(float)
        is_scored = ~np.isnan(scores)
        is_usable = ~np.isinf(scores).any(axis=0) & (is_scored.sum(axis=0) >= 2)
        shared = table.index[is_scored[:, is_usable].all(axis=1)]
        methods = table.columns[is_usable]
        n_splits = len(shared) if test_share else len(shared.unique("fold"))
        if control not in methods or len(methods) < 2 or n_splits < 2:
            return None
        return cls(table if is_usable.all() else table[methods], control, test_share, **options)

    @property
    def best_first(self) -> pd.Series:
        oriented = pd.Series(np.nanmean(self.oriented, axis=0), self.methods)
        ordered = oriented.sort_values(ascending=False, kind="stable")
        return ordered if self.higher_is_better else 0 - ordered

    def csv_rows(self, learner: str, metric: str) -> Iterator[tuple[Any, ...]]:
        for method, pair in self.against_control.items():
            test = pair.result.test
            yield learner, metric, self.test_name, method, test.statistic, test.p_value, 1

    def _test_pair(self, first: np.ndarray, second: np.ndarray) -> PairTest:
        t = stats.CorrectedT(first, second, self.n_folds)
        return PairTest(t.test(), t.mean, self._in_units(t.estimate(self.alpha)))

    def _chances(self, first: np.ndarray, second: np.ndarray) -> stats.Chances:
        return stats.CorrectedT(first, second, self.n_folds).chances(self.rope)
