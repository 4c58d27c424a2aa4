"""One way to turn a classifier and any method, rule or not, into a classifier."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from alcs_cdtm.errors import InputError
from alcs_cdtm.limits import check_size
from alcs_cdtm.thresholds.base import Rule
from alcs_cdtm.thresholds.mover import ThresholdMover, checked_training_data


class Refit(BaseEstimator):
    """A method that trains the classifier in its own way, and so cannot share a fit."""

    def check(self, estimator: Any) -> None:
        """Raise InputError if the method cannot work with `estimator`, whatever the data."""

    def train(self, estimator: Any, X: Any, y: np.ndarray) -> Any:
        """Return a fitted classifier, leaving `estimator` as it is."""
        raise NotImplementedError


class Resampling(Refit):
    """Fit on what any object with `fit_resample`, as in imbalanced-learn, makes of the rows."""

    def __init__(self, sampler: Any) -> None:
        self.sampler = sampler

    def train(self, estimator: Any, X: Any, y: np.ndarray) -> Any:
        model = clone(estimator, safe=False)
        model.fit(*clone(self.sampler, safe=False).fit_resample(X, y))
        return model


def _estimator_has(method: str) -> Any:
    return available_if(lambda self: hasattr(getattr(self, "estimator_", self.estimator), method))


class RefitClassifier(ClassifierMixin, MetaEstimatorMixin, BaseEstimator):
    """Puts off a `Refit` method until the class sizes, which its settings depend on, are known."""

    def __init__(self, estimator: Any, method: Refit) -> None:
        self.estimator = estimator
        self.method = method

    def fit(self, X: Any, y: ArrayLike) -> Self:
        X, labels = checked_training_data(self, X, y)
        check_size(self.method, len(labels), getattr(self, "n_features_in_", 1))
        self.estimator_ = self.method.train(self.estimator, X, labels)
        self.classes_ = np.unique(labels)
        return self

    def predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "estimator_")
        return self.estimator_.predict(X)

    @_estimator_has("decision_function")
    def decision_function(self, X: Any) -> np.ndarray:
        return self.estimator_.decision_function(X)

    @_estimator_has("predict_proba")
    def predict_proba(self, X: Any) -> np.ndarray:
        return self.estimator_.predict_proba(X)


def with_method(estimator: Any, method: Any) -> ThresholdMover | RefitClassifier:
    """Return an unfitted classifier: a rule, a `Refit` or a resampler applied to `estimator`."""
    if isinstance(method, Rule):
        return ThresholdMover(estimator, rule=method)
    if hasattr(method, "fit_resample"):
        method = Resampling(method)
    if not isinstance(method, Refit):
        raise InputError(
            f"{type(method).__name__} is not a threshold method. "
            "Subclass alcs_cdtm.thresholds.Rule, or name a built-in method such as ODOC."
        )
    method.check(estimator)
    return RefitClassifier(estimator, method)
