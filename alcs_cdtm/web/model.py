"""The model of the labels so far: its files, and what each objective would give on the pool."""

import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from alcs_cdtm.files import default_output_path
from alcs_cdtm.labeling.pool_file import PoolFile
from alcs_cdtm.labeling.stopping import LEAST_PER_CLASS
from alcs_cdtm.learners.blend.sampling import row_sample
from alcs_cdtm.notes import recorded_warnings
from alcs_cdtm.prediction.evaluation import ClassifiedFile
from alcs_cdtm.prediction.model import Model
from alcs_cdtm.prediction.output_files import OutputFiles
from alcs_cdtm.prediction.table_file import TableFile
from alcs_cdtm.thresholds.objectives import Cut, Objective, choose_cut
from alcs_cdtm.thresholds.tradeoff import Tradeoff
from alcs_cdtm.web.forms import ObjectiveQuery

ENDINGS = {"predictions": "predictions.csv", "model": "model", "report": "predictions.html"}
_SAMPLE_ROWS = 10_000
_CURVE_POINTS = 100


class ModelCache:
    """Trains one model at a time, and keeps the last, so that a download is what was shown."""

    def __init__(self, source: PoolFile) -> None:
        self._source = source
        self._lock = threading.RLock()
        self._last: tuple[tuple[int, ObjectiveQuery], ClassifiedFile] | None = None
        self._files: dict[str, bytes] = {}

    def result(self, labels_version: int, goal: ObjectiveQuery) -> ClassifiedFile:
        with self._lock:
            if self._last is None or self._last[0] != (labels_version, goal):
                self._last = None  # free the memory before the next fit
                self._files = {}
                pool = TableFile(self._source.path, self._source.reading)
                with recorded_warnings([]):  # the page has warnings of its own
                    model = Model.train_on_file(
                        pool,
                        self._source.label_path,
                        objective=goal.objective,
                        positive=goal.positive,
                    )
                    self._last = (labels_version, goal), model.predict_file(pool)
            return self._last[1]

    def file(self, kind: str, labels_version: int, goal: ObjectiveQuery) -> tuple[str, bytes]:
        """Return the name and the content of one of the files that `predict` would write."""
        with self._lock:
            result = self.result(labels_version, goal)
            if not self._files:
                with tempfile.TemporaryDirectory() as folder:
                    paths = {key: Path(folder, f"pool.{end}") for key, end in ENDINGS.items()}
                    files = OutputFiles(paths["predictions"], paths["report"], None, paths["model"])
                    files.write(result, result.model)
                    self._files = {key: path.read_bytes() for key, path in paths.items()}
            return default_output_path(
                self._source.path.absolute(), ENDINGS[kind]
            ).name, self._files[kind]


def tradeoffs(result: ClassifiedFile, objectives: Sequence[str]) -> dict[str, Any]:
    """Return the positive class's precision at each recall, and where each objective cuts."""
    model = result.model
    probabilities = _unseen_probabilities(result)
    assert model.cut is not None

    def point(cut: Cut) -> dict[str, Any]:
        return {"recall": cut.recall, "precision": cut.precision, "reached": cut.reached}

    def cut_for(text: str) -> Cut:
        objective = Objective.parse(text, model.positive)
        if model.cut and str(objective) == model.cut.objective:
            return model.cut
        return choose_cut(objective, probabilities, None, model.classifier.priors_)

    curve = Tradeoff(probabilities, None, model.positive)
    places = np.searchsorted(curve.recall, np.linspace(0.01, 1, _CURVE_POINTS))
    places = np.unique(places.clip(max=len(curve.recall) - 1))
    assert model.training_data is not None
    n_labels = int(model.training_data.training.counts[model.positive])
    label = str(model.classes[model.positive])
    audits = (each for each in result.evaluations if each.source == "audit")
    n_audited = sum(int((audit.truth == label).sum()) for audit in audits)
    return {
        "few_audited": n_audited if n_audited < LEAST_PER_CLASS else None,
        "few_labels": n_labels if n_labels < LEAST_PER_CLASS else None,
        "curve": np.column_stack([curve.recall, curve.precision])[places].round(4).tolist(),
        "chosen": point(model.cut),
        "others": {text: point(cut_for(text)) for text in objectives},
    }


def _unseen_probabilities(result: ClassifiedFile) -> np.ndarray:
    """The model knows its training rows by heart, so those get what they got out of fold."""
    assert result.scored.probabilities is not None
    probabilities = result.scored.probabilities.copy()
    for each in result.evaluations:
        if each.source == "cross_validation":
            probabilities[each.rows] = each.scored.probabilities
    return row_sample(probabilities[result.is_classified], _SAMPLE_ROWS, np.random.default_rng(0))
