"""When to stop labelling."""

from collections.abc import Hashable, Mapping
from itertools import islice
from typing import NamedTuple

from alcs_cdtm._numerics.threads import one_blas_thread
from alcs_cdtm.learners.quick_model import QuickModel, ScaledPool

CHECK_EVERY = 10  # labels between two checks of whether to stop


class StabilityCheck(NamedTuple):
    """The `share` of the predictions that the `n_latest` of `n_labels` labels changed."""

    n_labels: int
    n_latest: int
    share: float


def check_stability(pool: ScaledPool, labels: Mapping[int, Hashable]) -> StabilityCheck | None:
    """Compare a quick model's predictions with and without the latest tenth of the labels."""
    n_latest = max(CHECK_EVERY, len(labels) // 10)
    if len(labels) < 2 * CHECK_EVERY:
        return None
    earlier = dict(islice(labels.items(), len(labels) - n_latest))
    with one_blas_thread():
        before, after = QuickModel.fit(pool, earlier), QuickModel.fit(pool, labels)
    if before is None or after is None:
        return None
    is_changed = before.sample_predictions() != after.sample_predictions()
    return StabilityCheck(len(labels), n_latest, float(is_changed.mean()))
