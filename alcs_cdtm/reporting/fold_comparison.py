"""Every test of the methods on the folds of one dataset."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from alcs_cdtm import stats
from alcs_cdtm.reporting.pairs import Outcome, PairedScores


class FoldComparison(PairedScores):
    """`table` has a row for each fold of each repeat, with `fold` as a level of its index."""

    test_name = "corrected_t"
    test_title = "the corrected resampled t-test"
    bayesian_title = "the Bayesian correlated t-test"
    difference_title = "mean difference"
    unit = "fold"

    def __init__(self, table: pd.DataFrame, control: str, **options: Any) -> None:
        super().__init__(table, control, **options)
        self.n_folds = len(table.index.unique("fold"))

    @classmethod
    def if_possible(
        cls, table: pd.DataFrame, control: str, **options: Any
    ) -> "FoldComparison | None":
        """Compare the methods whose scores are finite and share two or more folds."""
        scores = table.to_numpy(float)
        is_scored = ~np.isnan(scores)
        is_usable = ~np.isinf(scores).any(axis=0) & (is_scored.sum(axis=0) >= 2)
        shared = table.index[is_scored[:, is_usable].all(axis=1)]
        methods = table.columns[is_usable]
        if control not in methods or len(methods) < 2 or len(shared.unique("fold")) < 2:
            return None
        return cls(table if is_usable.all() else table[methods], control, **options)

    @property
    def best_first(self) -> pd.Series:
        merits = pd.Series(np.nanmean(self.merits, axis=0), self.methods)
        ordered = merits.sort_values(ascending=False, kind="stable")
        return ordered if self.higher_is_better else 0 - ordered

    def csv_rows(self, learner: str, metric: str) -> Iterator[tuple[Any, ...]]:
        for method, pair in self.against_control.items():
            test = pair.outcome.test
            yield learner, metric, self.test_name, method, test.statistic, test.p_value, 1

    def _outcome(self, first: np.ndarray, second: np.ndarray) -> Outcome:
        t = stats.CorrectedT(first, second, self.n_folds)
        return Outcome(t.test(), t.mean, self._in_units(t.estimate(self.alpha)))

    def _chances(self, first: np.ndarray, second: np.ndarray) -> stats.Chances:
        return stats.CorrectedT(first, second, self.n_folds).chances(self.rope)
