"""The sign that it is time to stop: how many predictions the latest labels changed."""

from itertools import islice

from alcs_cdtm.labeling.session import Session
from alcs_cdtm.selection import DoubtCover

LATEST = 10


def stability_note(session: Session) -> str | None:
    """Compare a quick model's predictions with and without the latest tenth of the labels."""
    labels = session.training_labels()
    n_latest = max(LATEST, len(labels) // 10)
    if session.audit_size is not None or len(labels) < 2 * LATEST:
        return None
    numbers = {label: number for number, label in enumerate(dict.fromkeys(labels.values()))}
    now = {row: numbers[label] for row, label in labels.items()}
    earlier = dict(islice(now.items(), len(now) - n_latest))
    before, after = (DoubtCover().provisional_predictions(session.X, k) for k in (earlier, now))
    if before is None or after is None:
        return None
    return (
        f"The last {n_latest} labels changed {(before != after).mean():.1%} of the predictions. "
        "Once this stays low, more labels gain little."
    )
