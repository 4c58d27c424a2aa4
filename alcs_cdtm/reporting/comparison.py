"""Every test of one datasets-by-methods table."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import pandas as pd

from alcs_cdtm import stats

TESTS_HEADER = ("learner", "metric", "test", "method", "statistic", "p_value", "n_datasets")


class Comparison:
    """Ranks and tests. Every cell of `table` must hold a score, so that the pairing is sound."""

    def __init__(
        self,
        table: pd.DataFrame,
        control: str,
        *,
        higher_is_better: bool,
        wilcoxon: stats.WilcoxonMethod = "auto",
        decimals: int | None = None,
    ) -> None:
        scores = (table if decimals is None else table.round(decimals)).to_numpy(float)
        scores = scores if higher_is_better else -scores
        ranks, at = stats.ranks(scores), list(table).index(control)
        self.control = control
        self.n_datasets = len(table)
        self.ranks = pd.DataFrame(ranks, index=table.index, columns=table.columns)
        self.is_best = self.ranks.eq(self.ranks.min(axis=1), axis=0)
        self.friedman = stats.friedman(ranks)
        self.iman_davenport = stats.iman_davenport(ranks)
        others = {method: column for column, method in enumerate(table) if column != at}
        self.wilcoxon = {
            method: stats.wilcoxon(scores[:, column], scores[:, at], wilcoxon)
            for method, column in others.items()
        }
        self.holm = dict(zip(others, stats.holm_against_control(ranks, at), strict=True))

    @cached_property
    def exact_p(self) -> float | None:
        """Friedman's exact p, if the table is small enough."""
        return stats.exact_friedman_p(self.ranks.to_numpy())

    @property
    def mean_ranks(self) -> pd.Series:
        return self.ranks.mean()

    @property
    def best_counts(self) -> pd.Series:
        """On how many datasets each method is best; tied methods split the credit."""
        return self.is_best.div(self.is_best.sum(axis=1), axis=0).sum()

    def csv_rows(self, learner: str, metric: str) -> Iterator[tuple[Any, ...]]:
        by_test = {"friedman": {"": self.friedman}, "wilcoxon": self.wilcoxon, "holm": self.holm}
        for name, tests in by_test.items():
            for method, test in tests.items():
                yield learner, metric, name, method, test.statistic, test.p_value, self.n_datasets
