"""The sign that it is time to stop: how many predictions the latest labels changed."""

from collections.abc import Hashable, Mapping
from itertools import islice
from typing import NamedTuple

import numpy as np

from alcs_cdtm.labeling.session import Session
from alcs_cdtm.selection import DoubtCover

LATEST = 10


class Change(NamedTuple):
    """The `share` of the predictions that the `n_latest` of `n_labels` labels changed."""

    n_labels: int
    n_latest: int
    share: float


def latest_change(X: np.ndarray, labels: Mapping[int, Hashable]) -> Change | None:
    """Compare a quick model's predictions with and without the latest tenth of the labels."""
    n_latest = max(LATEST, len(labels) // 10)
    if len(labels) < 2 * LATEST:
        return None
    numbers = {label: number for number, label in enumerate(dict.fromkeys(labels.values()))}
    now = {row: numbers[label] for row, label in labels.items()}
    earlier = dict(islice(now.items(), len(now) - n_latest))
    before, after = (DoubtCover().provisional_predictions(X, k) for k in (earlier, now))
    if before is None or after is None:
        return None
    return Change(len(labels), n_latest, float((before != after).mean()))


def stability_note(session: Session) -> str | None:
    if session.audit_size is not None:
        return None
    if (change := latest_change(session.X, session.training_labels())) is None:
        return None
    return (
        f"The last {change.n_latest} labels changed {change.share:.1%} of the predictions. "
        "Once this stays low, more labels gain little."
    )
