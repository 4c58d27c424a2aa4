"""Training on one split's rows, and predicting the rows that it holds out."""

import time
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from alcs_cdtm.learners.feature_blocks import with_embedding_width
from alcs_cdtm.runner.predictions import Predictions
from alcs_cdtm.thresholds.base import Rule
from alcs_cdtm.thresholds.refit_methods import with_method
from alcs_cdtm.thresholds.shared_fit import SharedFit

_HOLD_A_FITTED_PART = ("best_estimator_", "estimator_", "rule_")
_fit_takes = lru_cache(has_fit_parameter)  # by class, as a curve asks at every step


class FoldResult(NamedTuple):
    predictions: Predictions
    seconds: float
    base_seconds: float  # of the learner's fit, if the method shares one
    details: dict[str, Any]
    note: str | None = None


@dataclass
class HeldOut:
    """One fold. Rules that are tried on it with one `learner_key` share that learner's fit."""

    number: int
    X: np.ndarray
    y: np.ndarray
    X_test: np.ndarray
    y_test: np.ndarray
    n_classes: int  # of the whole dataset, even if this fold lacks some
    extras: dict[str, Any] = field(default_factory=dict)  # for a `fit` that takes them
    embedding_width: int | None = None
    _fits: dict[str, SharedFit] = field(default_factory=dict)

    def try_method(self, method: Any, learner: Any = None, learner_key: str = "") -> FoldResult:
        """Try a rule or a resampler with its learner, or a whole classifier with none."""
        if isinstance(method, Rule) and np.bincount(self.y, minlength=self.n_classes).all():
            if learner_key not in self._fits:
                learner = with_embedding_width(learner, self.embedding_width)
                self._fits[learner_key] = SharedFit(learner, *self._copies())
            return self._try_rule(method, self._fits[learner_key])
        if learner is None:
            model = with_embedding_width(method, self.embedding_width)
        else:
            model = with_method(learner, method)
        X, y, X_test = self._copies()
        start = time.perf_counter()
        fit(model, X, y, **self.extras)
        predicted = model.predict(X_test)
        seconds = time.perf_counter() - start
        predictions = Predictions.of(
            model, self.X_test, predicted, self.y_test, self.n_classes, self.number
        )
        return FoldResult(predictions, seconds, 0.0, details_of(model))

    def _copies(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """A model may work in place, and the next must get the same rows."""
        return self.X.copy(), self.y.copy(), self.X_test.copy()

    def _try_rule(self, rule: Rule, shared: SharedFit) -> FoldResult:
        ruled = shared.predict(rule)
        predictions = Predictions(self.number, self.y_test, ruled.labels, ruled.decisions)
        details = details_of(shared.model) | details_of(ruled.rule)
        return FoldResult(predictions, ruled.seconds, shared.base_seconds, details, ruled.note)


def fit(model: Any, X: np.ndarray, y: np.ndarray, **extras: Any) -> None:
    """Fit the model, with those `extras` that are given and that it takes."""
    given = {name: value for name, value in extras.items() if value is not None}
    model.fit(X, y, **{name: given[name] for name in given if _fit_takes(type(model), name)})


def can_rank(model: Any) -> bool:
    return hasattr(model, "decision_function") or hasattr(model, "predict_proba")


def details_of(model: Any) -> dict[str, Any]:
    """Return the values that tuning chose, and the `details_`, of a model and of those inside."""
    attributes = getattr(model, "__dict__", {})
    parts = [attributes[name] for name in _HOLD_A_FITTED_PART if name in attributes]
    details: dict[str, Any] = {}
    for part in [step for _, step in model.steps] if isinstance(model, Pipeline) else parts:
        details |= details_of(part)
    for name in ("best_params_", "details_"):
        if isinstance(attributes.get(name), dict):
            details |= {str(key): _plain(value) for key, value in attributes[name].items()}
    return details


def _plain(value: Any) -> float | str:
    value = value.item() if isinstance(value, np.generic) else value
    return value if type(value) in (int, float) else str(value)
