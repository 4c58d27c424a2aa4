"""Every test of one datasets-by-methods table."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from alcs_cdtm import stats
from alcs_cdtm.reporting.pairs import Outcome, PairedScores

TESTS_HEADER = ("learner", "metric", "test", "method", "statistic", "p_value", "n_datasets")
# A median difference sorts a mean for every two datasets.
MAX_DATASETS_FOR_EFFECTS = 1_000


class Comparison(PairedScores):
    """Ranks and tests. Every cell of `table` must hold a score, so that the pairing is sound."""

    test_name = "wilcoxon"
    test_title = "the Wilcoxon signed-rank test"
    bayesian_title = "the Bayesian signed-rank test"
    difference_title = "median difference"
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
        ranks = stats.ranks(self.merits)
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
        return {other: pair.outcome.test for other, pair in self.against_control.items()}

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

    def _outcome(self, first: np.ndarray, second: np.ndarray) -> Outcome:
        difference = None
        if self.n_datasets <= MAX_DATASETS_FOR_EFFECTS:
            difference = self._in_units(stats.hodges_lehmann(first, second, self.alpha))
        lead = stats.rank_biserial(first, second)
        test = stats.wilcoxon(first, second, self._wilcoxon_method)
        return Outcome(test, lead, difference, rank_biserial=lead)

    def _chances(self, first: np.ndarray, second: np.ndarray) -> stats.Chances | None:
        if self.n_datasets > MAX_DATASETS_FOR_EFFECTS:
            return None
        return stats.bayesian_signed_rank(first, second, self.rope)
