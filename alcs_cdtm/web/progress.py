"""How the labelling has gone: the classes found, a map of the pool, and the sign to stop."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.utils.extmath import randomized_svd

from alcs_cdtm.labeling.file_session import FileSession
from alcs_cdtm.labeling.screening.status import Screening
from alcs_cdtm.labeling.stopping import LOW_CHANGE, check_counts
from alcs_cdtm.learners.blend.sampling import class_sample
from alcs_cdtm.learners.quick_model import ScaledPool

_SHOWN_CHECKS = 12
_MOST_LABELLED_POINTS = 1200  # shared evenly among the classes


def discoveries(
    initial_labels: Mapping[int, Any], answers: Mapping[int, Any]
) -> list[dict[str, Any]]:
    """Return each class with the number of the answer that found it; 0 if the pool brought it."""
    found = dict.fromkeys((label for row, label in initial_labels.items() if row not in answers), 0)
    for number, label in enumerate(answers.values(), start=1):
        found.setdefault(label, number)
    return [{"label": label, "at": at} for label, at in found.items() if label is not None]


def stopping_chart(session: FileSession, labels: dict[int, str], n_initial: int) -> dict[str, Any]:
    """Return the latest checks of the model's stability."""
    n_own = sum(count > n_initial for count in check_counts(len(labels))[:-1])
    checks = session.stopping.latest_checks(labels, min(max(n_own, 1), _SHOWN_CHECKS))
    return {"checks": [check._asdict() for check in checks], "low": LOW_CHANGE}


def screening_progress(screening: Screening) -> dict[str, Any]:
    """Return with which labels the sought class came, how near the stop is, and the counts."""
    return {
        "finds": screening.finds,
        "labels": len(screening.decisions),
        "to_go": screening.records_to_go,
        "caveats": screening.caveats(),
        "flow": list(screening.flow().items()),
        "audit": screening.audit_finding(),
    }


class PoolMap:
    """The pool on its first two principal components, so no row moves as the labels grow."""

    def __init__(self, pool: ScaledPool) -> None:
        self._pool = pool

    def draw(self, labels: dict[int, str]) -> dict[str, Any]:
        """Return places from 0 to 1: of a sample of the pool, and of the labelled rows."""
        sample, rows = self._pool.sample_points, np.array(list(labels), dtype=int)
        if len(rows) > _MOST_LABELLED_POINTS:
            classes, codes = np.unique(list(labels.values()), return_inverse=True)
            rng = np.random.default_rng(0)
            rows = rows[class_sample(codes, max(_MOST_LABELLED_POINTS // len(classes), 1), rng)]
        pool = sample @ self._axes
        low, span = pool.min(axis=0), np.ptp(pool, axis=0)

        def placed(points: np.ndarray) -> list[list[float]]:
            places = np.where(span > 1e-9, (points - low) / np.maximum(span, 1e-9), 0.5)
            return places.astype(float).clip(0, 1).round(3).tolist()

        points = zip(rows.tolist(), placed(self._pool.points(rows) @ self._axes), strict=True)
        return {
            "pool": placed(pool),
            "marks": [{"row": row, "label": labels[row], "at": at} for row, at in points],
        }

    @cached_property
    def _axes(self) -> np.ndarray:
        centred = self._pool.sample_points - self._pool.sample_points.mean(axis=0)
        found = randomized_svd(centred, min(2, *centred.shape), random_state=0)[2].T
        return np.pad(found, [(0, 0), (0, 2 - found.shape[1])])
