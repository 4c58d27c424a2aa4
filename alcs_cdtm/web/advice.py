"""The model's suggestion for a row, and what makes the row worth a label."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import Any

import numpy as np
from sklearn.metrics import pairwise_distances_argmin_min

from alcs_cdtm.learners.quick_model import QuickModel, ScaledPool

LabelByRow = dict[int, str]

_SUGGESTED = 3
_LEAST_SHOWN = 0.02
_REFIT_GROWTH, _LONGEST_RUN = 20, 50  # refit when the labels grow by a twentieth, or by this many
_KEPT_MODELS = 4
_COMPARED_ROWS, _COMPARED_LABELS = 500, 1000
_FAR = 0.9  # the share of the pool that lies nearer to a labelled row
_LIKELY = 0.5
_RAISED = 1.2  # a probability over its class's share of the pool, from which it is worth a word
_CLOSE_CALL = 2.5  # the odds between two classes, within which the model is torn


def fitted_count(n_labels: int) -> int:
    """Return the latest count of labels, up to this one, at which the model is refitted."""
    count = 0
    while (after := count + min(1 + count // _REFIT_GROWTH, _LONGEST_RUN)) <= n_labels:
        count = after
    return count


class Adviser:
    """Refits in the background. A model takes effect one label after those that it learned from.

    So it is fitted while a person reads, and what it suggests never depends on timing.
    """

    def __init__(self, pool: ScaledPool) -> None:
        self._pool = pool
        self._worker = ThreadPoolExecutor(1)
        self._models: dict[tuple[tuple[int, str], ...], Future[QuickModel | None]] = {}
        self._lock = threading.Lock()

    def advise(self, row: int, labels: LabelByRow, sought: str | None) -> dict[str, Any]:
        model = self._model(labels, max(len(labels) - 1, 0)).result()
        point = self._pool.points([row])
        remoteness = self._remoteness(point, labels)
        self._model(labels, len(labels))
        # A class that was renamed or corrected away since the fit must not come back.
        classes = {*labels.values(), *(self._pool.names.labels if self._pool.names else ())}
        if model is None or not classes.issuperset(model.classes):
            return {"suggestions": [], "reason": _reason(remoteness, {"kind": "gap"})}
        probabilities = model.probabilities([row])[0]
        if sought in model.classes:
            reason = {"kind": "sought", "classes": [sought]}
        else:
            reason = _reason(remoteness, _doubt(model, probabilities))
        # Every class that the reason names has a bar, so that the two can be read together.
        suggestions = [
            {"label": model.classes[code], "probability": float(probabilities[code])}
            for place, code in enumerate(np.argsort(-probabilities))
            if place == 0
            or (place < _SUGGESTED and probabilities[code] >= _LEAST_SHOWN)
            or model.classes[code] in reason.get("classes", ())
        ]
        return {"suggestions": suggestions, "reason": reason}

    def _model(self, labels: LabelByRow, n_labels: int) -> Future[QuickModel | None]:
        learned = tuple(islice(labels.items(), fitted_count(n_labels)))
        with self._lock:
            if learned not in self._models:
                if len(self._models) == _KEPT_MODELS:
                    del self._models[next(iter(self._models))]
                fit = self._worker.submit(QuickModel.fit, self._pool, dict(learned))
                self._models[learned] = fit
            return self._models[learned]

    def _remoteness(self, point: np.ndarray, labels: LabelByRow) -> float | None:
        """Return the share of the pool that lies nearer to a labelled row than this one does."""
        if not labels:
            return None
        sample = self._pool.sample_points
        points = np.vstack([point, sample[:: 1 + len(sample) // _COMPARED_ROWS]])
        labelled = self._pool.points(list(labels)[-_COMPARED_LABELS:])
        gaps = pairwise_distances_argmin_min(points, labelled)[1]
        return float(np.mean(gaps[1:] < gaps[0]))


def _doubt(model: QuickModel, probabilities: np.ndarray) -> dict[str, Any]:
    """Say in which way the model is in doubt, by the very probabilities that the page shows."""
    second, first = np.argsort(probabilities)[-2:]
    if probabilities[first] + probabilities[second] < _LIKELY:
        return {"kind": "unsure"}
    if probabilities[first] < _CLOSE_CALL * probabilities[second]:
        return {"kind": "border", "classes": [model.classes[first], model.classes[second]]}
    lifts = probabilities / model.shares
    rare = int(np.argmax(np.where(np.arange(len(lifts)) == first, 0, lifts)))
    if lifts[rare] > _RAISED and probabilities[rare] >= _LEAST_SHOWN:
        return {"kind": "rare", "classes": [model.classes[first], model.classes[rare]]}
    return {"kind": "leaning", "classes": [model.classes[first]]}


def _reason(remoteness: float | None, doubt: dict[str, Any]) -> dict[str, Any]:
    """A selector gives no reasons, so this is what sets its row apart from the labelled ones."""
    if remoteness is None:
        return {"kind": "first"}
    return {"kind": "far", "share": remoteness} if remoteness >= _FAR else doubt
