"""Compare rules on one split while fitting and scoring the classifier only once."""

from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from alcs_cdtm.limits import check_size
from alcs_cdtm.thresholds.base import Rule, fit_rule, moved_scores
from alcs_cdtm.thresholds.training import Training, read_only


class RulePredictions(NamedTuple):
    """A rule's test predictions, its own wall time, and its note if it fell back."""

    labels: np.ndarray
    seconds: float
    note: str | None
    decisions: np.ndarray  # as `decision_function` gives them
    rule: Rule  # the fitted copy


class SharedFit:
    """Gives the predictions of `ThresholdMover(estimator, rule)` for one rule after another.

    `base_seconds` is the time to fit the classifier and to score the training and test rows.
    """

    def __init__(
        self, estimator: Any, X_train: np.ndarray, y_train: np.ndarray, X_test: np.ndarray
    ) -> None:
        start = perf_counter()
        self._training = Training(estimator, X_train, y_train)
        self._training.scores  # noqa: B018 (computed now, so that no method is charged for it)
        self._X_test = X_test
        self._test_scores = read_only(self._training.scorer(X_test))
        self.model = self._training.scorer.model
        self.base_seconds = perf_counter() - start

    def predict(self, method: Rule) -> RulePredictions:
        training, scorer = self._training, self._training.scorer
        check_size(method, len(training.y), training.X.shape[1] if method.uses_features else 1)
        start = perf_counter()
        rule = fit_rule(method, training)
        decisions = scorer.orient(moved_scores(rule, self._X_test, self._test_scores))
        labels = scorer.labels(decisions)
        note = getattr(rule, "note_", None)
        return RulePredictions(labels, perf_counter() - start, note, decisions, rule)
