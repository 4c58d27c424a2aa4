"""What CDTM did in each fold: how many clusters it found, and what they gained on ODOC."""

from typing import NamedTuple

import pandas as pd

from alcs_cdtm.reporting.result_frames import Scores

_FOLD = ["dataset", "repeat", "fold"]


class Clustering(NamedTuple):
    """One row for each fold: `clusters`, `fallback` and the two rules' G-means."""

    folds: pd.DataFrame

    @classmethod
    def of(cls, scores: Scores, setting: str, method: str = "CDTM") -> "Clustering":
        details = scores.details.query("learner == @setting and method == @method")
        recorded = details.pivot(index=_FOLD, columns="name", values="value")
        values = scores.values.query("learner == @setting and metric == 'g_mean'")
        g_means = values[values["method"].isin(["ODOC", method])].pivot(
            index=_FOLD, columns="method", values="value"
        )
        folds = recorded.reindex(columns=["clusters", "fallback"]).astype(float)
        return cls(folds.join(g_means.rename(columns={method: "CDTM"}), how="inner"))

    @property
    def n_fallbacks(self) -> int:
        return int(self.folds["fallback"].sum())

    @property
    def clustered(self) -> pd.DataFrame:
        """Each dataset's means over the folds in which CDTM found two clusters or more."""
        return self.folds[self.folds["fallback"] == 0].groupby("dataset").mean()
