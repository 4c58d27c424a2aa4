"""How many labels each method needs to reach a score, read off its learning curve."""

import numpy as np
import pandas as pd

from alcs_cdtm._numerics.ties import TOLERANCE

_CURVE = ["dataset", "learner", "method"]


def labels_needed(points: pd.DataFrame, target: float | str, higher_is_better: bool) -> pd.Series:
    """Return for each curve and repeat the first budget whose mean over folds reaches the target.

    `points` are those of one metric. A `target` that names a method is its mean at the last budget.
    Infinity stands for a curve that never gets there.
    """
    means = points.groupby([*_CURVE, "repeat", "labels"], sort=False)["value"].mean().reset_index()
    means["target"] = target
    if isinstance(target, str):
        own = means[means["method"] == target]
        last = own[own["labels"] == own.groupby(_CURVE)["labels"].transform("max")]
        last = last[["dataset", "learner", "repeat", "value"]].rename(columns={"value": "target"})
        means = means.drop(columns="target").merge(last)
    lead = (means["value"] - means["target"]) * (1 if higher_is_better else -1)
    means["value"] = means["labels"].where(lead >= -TOLERANCE * means["target"].abs(), np.inf)
    return means.groupby([*_CURVE, "repeat"], sort=False)["value"].min()
