"""ObjectiveCut: the cut that serves a stated goal, such as a precision or a cost."""

from typing import Any

import numpy as np

from alcs_cdtm.errors import InputError
from alcs_cdtm.limits import CHEAP
from alcs_cdtm.thresholds.base import Rule
from alcs_cdtm.thresholds.calibration import Calibration
from alcs_cdtm.thresholds.local.smoothing import as_columns, as_margin
from alcs_cdtm.thresholds.objectives import Objective, choose_cut
from alcs_cdtm.thresholds.training import Training

# Added to a probability before its log, as a share of the rarest class's: a forest gives zeros.
_FLOOR_SHARE = 0.2
_IN_SAMPLE = "The rows are too few to hold any out, so the cut was learned from training scores."


class ObjectiveCut(Rule):
    """Calibrate the classifier's scores, and cut the probabilities where the objective asks.

    Both are learned from out-of-fold scores, which costs 5 more fits of the classifier. A frozen
    model's scores are taken as they are, so give it rows that it was not trained on. The rows
    must be a fair sample of those to be predicted.

    Parameters
    ----------
    objective : str, default="balanced"
        `balanced` (every class's recall counts alike), `f1`, `accuracy`, `precision=0.8`,
        `recall=0.9` or `cost=20` (a miss costs 20 false alarms).
    positive : label or None, default=None
        The class that a precision, a recall, a cost or a two-class F1 is about. None is the rarest.
    random_state : int or None, default=0
        Seed of the folds.

    Attributes
    ----------
    cut_ : Cut
        Its `precision` and `recall` are what the positive class is expected to get on new rows,
        and `reached` is false if the target is out of reach.
    note_ : str or None
        Says in full sentences that the target is out of reach, or that no rows could be held out.
    held_out_probabilities_ : ndarray of shape (n_rows, n_classes)
        The calibrated probabilities from which the cut was learned.
    """

    limits = CHEAP
    multiclass = True
    uses_features = False
    trusts_training_scores = False

    def __init__(
        self, objective: str = "balanced", positive: Any = None, random_state: int | None = 0
    ) -> None:
        self.objective = objective
        self.positive = positive
        self.random_state = random_state

    def fit_training(self, training: Training) -> None:
        self._scorer, classes = training.scorer, training.scorer.classes
        objective = Objective.parse(self.objective, self._position_of_positive(classes.tolist()))
        self._floor = _FLOOR_SHARE * np.bincount(training.codes).min() / len(training.codes)
        held_out = training.out_of_fold_scores(self.random_state)
        columns = self._columns(training.scores if held_out is None else held_out)
        self._calibration = Calibration(columns, training.codes)
        self.held_out_probabilities_ = np.exp(self._calibration.log_probabilities(columns))
        self.cut_ = choose_cut(objective, self.held_out_probabilities_, training.codes)
        notes = [_IN_SAMPLE if held_out is None else None, self.cut_.shortfall(classes)]
        self.note_ = " ".join(filter(None, notes)) or None

    def move_scores(self, X: Any, scores: np.ndarray) -> np.ndarray:
        logs = self._calibration.log_probabilities(self._columns(scores))
        return self._scorer.orient(as_margin(logs + np.log(self.cut_.weights)))

    def probabilities(self, X: Any) -> np.ndarray:
        """Return calibrated probabilities, a column per class. The objective does not move them."""
        return np.exp(self._calibration.log_probabilities(self._columns(self._scorer(X))))

    def _columns(self, scores: np.ndarray) -> np.ndarray:
        """Return a column for each class in sorted order, on the scale of log odds."""
        scores = self._scorer.orient(scores)
        if not self._scorer.reads_probabilities:
            return as_columns(scores)
        if scores.ndim == 1:
            scores = np.column_stack([-scores, scores])
        return np.log(np.maximum((scores + 1) / 2, 0) + self._floor)

    def _position_of_positive(self, classes: list[Any]) -> int | None:
        if self.positive is None:
            return None
        if self.positive not in classes:
            advice = f"Choose from: {', '.join(map(repr, classes))}."
            raise InputError(f"positive={self.positive!r} is none of the classes. {advice}")
        return classes.index(self.positive)
