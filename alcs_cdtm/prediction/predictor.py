"""Training on a user's labels, moving the threshold, and predicting another table's rows."""

from collections.abc import Iterable, Sequence

import numpy as np
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from alcs_cdtm.data.table import Table
from alcs_cdtm.errors import InputError
from alcs_cdtm.features.preparation import Preparation
from alcs_cdtm.folds import assign_folds
from alcs_cdtm.labeling.label_file import output_name
from alcs_cdtm.labeling.pool_labeling import seeded
from alcs_cdtm.limits import MAX_SVM_ROWS, check_size
from alcs_cdtm.prediction.evaluation import held_out_recalls
from alcs_cdtm.prediction.training_set import TrainingSet
from alcs_cdtm.registry import LEARNERS, RULES, canonical_name
from alcs_cdtm.thresholds.refit_methods import with_method


class Predictor:
    """A learner with and without a threshold method; both prepare the columns as they fit."""

    def __init__(self, *, learner: str, method: str, seed: int) -> None:
        self.learner = canonical_name(learner, LEARNERS, "learner")
        self.method = canonical_name(method, RULES)
        self._seed = seed
        self._rule = seeded(RULES[self.method].build(), seed)
        self._plain = seeded(LEARNERS[self.learner].build(), seed)
        self._moved = with_method(self._plain, self._rule)

    def check_size(self, n_labels: int, n_columns: int) -> None:
        """Refuse a training set past the learner's or the method's limits, naming both at once."""
        reasons = []
        if isinstance(self._plain, SVC) and n_labels > MAX_SVM_ROWS:
            reasons.append(
                f"{self.learner} takes at most {MAX_SVM_ROWS:,} labelled rows, as its time grows "
                f"with their square. These {n_labels:,} would take about "
                f"{(n_labels / MAX_SVM_ROWS) ** 2:,.1f} times as long. --learner Logistic fits."
            )
        try:
            check_size(self._rule, n_labels, n_columns)
        except InputError as error:
            reasons.append(str(error))
        if reasons:
            raise InputError(" ".join(reasons))

    def predict(self, training: TrainingSet, values: np.ndarray) -> tuple[list[str], list[str]]:
        """Train on every label. Return each row's class, and a note if the rule fell back."""
        model = make_pipeline(Preparation(training.schema), self._moved)
        codes = model.fit(training.X, training.y).predict(values)
        note = getattr(getattr(model[-1], "rule_", None), "note_", None)
        notes = [f"{self.method} used {note}."] if note else []
        return [training.classes[code] for code in codes], notes

    def cross_validate(self, training: TrainingSet) -> tuple[np.ndarray, np.ndarray, list[str]]:
        """Return each class's recall without and with the move, and notes on what is missing."""
        folds = assign_folds(training.y, self._seed)

        def recalls(classifier: object) -> np.ndarray:
            model = make_pipeline(Preparation(training.schema), classifier)
            return held_out_recalls(model, training.X, training.y, folds)

        plain = recalls(self._plain)
        try:
            return plain, recalls(self._moved), []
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
        columns[output_name(id_column)] = table[id_column].tolist()
    if given:
        columns["label"] = (given.get(row, "") for row in rows)
    return [list(columns), *zip(*columns.values(), strict=True)]
