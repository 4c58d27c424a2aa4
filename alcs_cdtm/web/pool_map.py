"""A flat map of the pool: its two principal components."""

from functools import cached_property
from typing import Any

import numpy as np
from sklearn.utils.extmath import randomized_svd

from alcs_cdtm.learners.blend.sampling import class_sample
from alcs_cdtm.learners.quick_model import ScaledPool

_MOST_MARKS = 1200  # shared evenly among the classes


class PoolMap:
    """The axes come from the pool alone, so no row moves as the labels grow."""

    def __init__(self, pool: ScaledPool) -> None:
        self._pool = pool

    def draw(self, labels: dict[int, str]) -> dict[str, Any]:
        """Return places from 0 to 1: of a sample of the pool, and of the labelled rows."""
        sample, rows = self._pool.sample_points, np.array(list(labels), dtype=int)
        if len(rows) > _MOST_MARKS:
            classes, codes = np.unique(list(labels.values()), return_inverse=True)
            rng = np.random.default_rng(0)
            rows = rows[class_sample(codes, max(_MOST_MARKS // len(classes), 1), rng)]
        pool = sample @ self._axes
        low, span = pool.min(axis=0), np.ptp(pool, axis=0)

        def placed(points: np.ndarray) -> list[list[float]]:
            places = np.where(span > 1e-9, (points - low) / np.maximum(span, 1e-9), 0.5)
            return places.astype(float).clip(0, 1).round(3).tolist()

        marks = zip(rows.tolist(), placed(self._pool.points(rows) @ self._axes), strict=True)
        return {
            "pool": placed(pool),
            "marks": [{"row": row, "label": labels[row], "at": at} for row, at in marks],
        }

    @cached_property
    def _axes(self) -> np.ndarray:
        centred = self._pool.sample_points - self._pool.sample_points.mean(axis=0)
        found = randomized_svd(centred, min(2, *centred.shape), random_state=0)[2].T
        return np.pad(found, [(0, 0), (0, 2 - found.shape[1])])
