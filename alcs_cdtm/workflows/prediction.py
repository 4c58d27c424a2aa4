"""Training on a user's labels, moving the threshold, and predicting another table's rows."""

from collections.abc import Iterable, Sequence

import numpy as np
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from alcs_cdtm.data.table import Table
from alcs_cdtm.errors import InputError
from alcs_cdtm.registry import LEARNERS, RULES, canonical_name, check_size
from alcs_cdtm.thresholds.compose import with_method
from alcs_cdtm.workflows.evaluation import assign_folds, held_out_recalls
from alcs_cdtm.workflows.features import Features
from alcs_cdtm.workflows.label_file import output_name
from alcs_cdtm.workflows.pool_labeling import seeded
from alcs_cdtm.workflows.training_set import TrainingSet

MAX_SVM_ROWS = 20_000


class Predictor:
    """A learner with and without a threshold method; both prepare the columns as they fit."""

    def __init__(self, training: TrainingSet, *, learner: str, method: str, seed: int) -> None:
        self.learner = canonical_name(learner, LEARNERS, "learner")
        self.method = canonical_name(method, RULES)
        base = seeded(LEARNERS[self.learner].build(), seed)
        rule = seeded(RULES[self.method].build(), seed)
        n_rows = len(training.y)
        check_size(rule, n_rows, training.features.width)
        if isinstance(base, SVC) and n_rows > MAX_SVM_ROWS:
            raise InputError(
                f"{self.learner} takes at most {MAX_SVM_ROWS:,} labelled rows, as its time grows "
                f"with their square. These {n_rows:,} would take about "
                f"{(n_rows / MAX_SVM_ROWS) ** 2:,.1f} times as long. --learner Logistic fits."
            )
        self._training, self._seed = training, seed
        self._plain = make_pipeline(training.features.preparation(), base)
        self._moved = make_pipeline(training.features.preparation(), with_method(base, rule))

    def predict(self, features: Features) -> list[str]:
        """Train on every label, and return the class of each row."""
        try:
            model = self._moved.fit(self._training.X, self._training.y)
        except InputError as error:
            raise InputError(f"{error} {self._training.shortfall() or ''}".strip()) from None
        return [self._training.classes[code] for code in model.predict(features.values)]

    def cross_validate(self) -> tuple[np.ndarray, np.ndarray, list[str]]:
        """Return each class's recall without and with the move, and notes on what is missing."""
        X, y = self._training.X, self._training.y
        folds = assign_folds(y, self._seed)
        plain = held_out_recalls(self._plain, X, y, folds)
        try:
            return plain, held_out_recalls(self._moved, X, y, folds), []
        except InputError as error:
            note = f"{self.method} cannot be cross-validated on so few labels. In one fold: {error}"
            return plain, np.full_like(plain, np.nan), [note]


def prediction_rows(
    table: Table, predictions: list[str], id_column: str | None, given: dict[int, str] | None
) -> list[Sequence[object]]:
    """Lay out PREDICTIONS.csv. `given` holds the labels that the user gave to these same rows."""
    rows = range(len(predictions))
    columns: dict[str, Iterable[object]] = {"row": rows, "prediction": predictions}
    if id_column:
        columns[output_name(id_column)] = table.frame[id_column]
    if given:
        columns["label"] = (given.get(row, "") for row in rows)
    return [list(columns), *zip(*columns.values(), strict=True)]
