"""The sign that it is time to stop: how many predictions the latest labels changed."""

from collections.abc import Hashable, Mapping
from itertools import islice
from typing import NamedTuple

from alcs_cdtm._numerics.threads import one_blas_thread
from alcs_cdtm.labeling.session import Session
from alcs_cdtm.learners.quick_model import QuickModel, ScaledPool

LATEST = 10


class Change(NamedTuple):
    """The `share` of the predictions that the `n_latest` of `n_labels` labels changed."""

    n_labels: int
    n_latest: int
    share: float


def latest_change(pool: ScaledPool, labels: Mapping[int, Hashable]) -> Change | None:
    """Compare a quick model's predictions with and without the latest tenth of the labels."""
    n_latest = max(LATEST, len(labels) // 10)
    if len(labels) < 2 * LATEST:
        return None
    earlier = dict(islice(labels.items(), len(labels) - n_latest))
    with one_blas_thread():
        before, after = QuickModel.fit(pool, earlier), QuickModel.fit(pool, labels)
    if before is None or after is None:
        return None
    is_changed = before.sample_predictions() != after.sample_predictions()
    return Change(len(labels), n_latest, float(is_changed.mean()))


def stability_note(session: Session) -> str | None:
    if session.audit_size is not None:
        return None
    if (change := latest_change(session.scaled_pool, session.training_labels())) is None:
        return None
    return (
        f"The last {change.n_latest} labels changed {change.share:.1%} of the predictions. "
        "Once this stays low, more labels gain little."
    )
