"""From a metric's name to a function of predictions: ours, scikit-learn's or the user's own."""

import inspect
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import get_scorer, get_scorer_names
from sklearn.utils.metaestimators import available_if

from alcs_cdtm import metrics
from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.runner.metric_catalog import METRICS, Metric
from alcs_cdtm.runner.predictions import Predictions
from alcs_cdtm.runner.specs import MetricSpec, PythonObject

# It gets the predictions, with the rarer of two classes as class 1, and the number of classes.
Measure = Callable[[Predictions, int], float]

# scikit-learn's own conventions for the names of metrics, and of their second argument.
_LOWER_IS_BETTER = ("_loss", "_error", "_deviance")
_NEEDS_BY_NAME = {"prob": "probabilities", "score": "scores", "decision": "scores"}


@dataclass(frozen=True)
class Scorer:
    name: str
    metric_info: Metric
    measure: Measure

    def __call__(self, predictions: Predictions, class_sizes: np.ndarray) -> float:
        """Return the value; NaN if it is not defined on these rows."""
        n_classes = len(class_sizes)
        try:
            return float(self.measure(predictions.with_rarer_second(class_sizes), n_classes))
        except Exception as error:  # the user's code may raise anything
            if isinstance(error, ValueError) and len(np.unique(predictions.truth)) < n_classes:
                return np.nan
            kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
            raise InputError(f"The metric '{self.name}' failed: {kind}{error}") from error


def scorer_for(spec: MetricSpec) -> Scorer:
    source = spec.function or spec.name
    if isinstance(source, PythonObject) or ":" in source or "." in source:
        measure, is_higher_better = _own_metric(spec, source)
    elif spec.params or spec.needs:
        raise InputError(
            f"The metric '{source}' takes no 'params' or 'needs'. Give a 'function' that does, "
            "such as 'sklearn.metrics:f1_score'."
        )
    elif source in _BUILT_IN:
        measure, is_higher_better = _BUILT_IN[source], True
    elif source in get_scorer_names():
        measure, is_higher_better = partial(_ask_scorer, get_scorer(source)), True
    else:
        known = [*METRICS, *get_scorer_names()]
        raise InputError(f"Unknown metric '{source}'. {suggestion(source, known)}")
    if spec.direction:
        is_higher_better = spec.direction == "higher"
    title = f"{spec.name} ({'higher' if is_higher_better else 'lower'} is better)"
    metric_info = (
        METRICS[spec.name] if source == spec.name and source in _BUILT_IN else Metric(title, 4)
    )
    return Scorer(spec.name, replace(metric_info, higher_is_better=is_higher_better), measure)


def _scores(predictions: Predictions) -> np.ndarray:
    if predictions.ranking is None:
        raise InputError(
            "it needs one score for each class, by decision_function or predict_proba."
        )
    return predictions.ranking


def _probabilities(predictions: Predictions) -> np.ndarray:
    if (values := predictions.probabilities) is None:
        raise InputError("it needs probabilities, by predict_proba.")
    return values[:, 1] if values.shape[1] == 2 else values


def _each_class_against_the_rest(
    metric: Callable[[np.ndarray, np.ndarray], float], truth: np.ndarray, scores: np.ndarray
) -> float:
    """Return the metric of class 1 of two, or its mean over the classes in the truth."""
    if scores.ndim == 1:
        return metric(truth == 1, scores)
    return float(np.mean([metric(truth == k, scores[:, k]) for k in np.unique(truth)]))


def _roc_auc(each: Predictions, n_classes: int) -> float:
    """Of more than two classes, scikit-learn's `roc_auc_ovr` ranks by the probabilities."""
    uses_probabilities = n_classes > 2 and each.probabilities is not None
    scores = _probabilities(each) if uses_probabilities else _scores(each)
    return _each_class_against_the_rest(metrics.roc_auc, each.truth, scores)


_BUILT_IN: dict[str, Measure] = {
    "accuracy": lambda p, _: 100 * metrics.accuracy(p.truth, p.predicted),
    "balanced_accuracy": lambda p, _: 100 * metrics.balanced_accuracy(p.truth, p.predicted),
    "f1_macro": lambda p, _: 100 * metrics.f1_macro(p.truth, p.predicted),
    "g_mean": lambda p, n_classes: metrics.g_mean(p.truth, p.predicted, n_classes),
    "mcc": lambda p, _: metrics.mcc(p.truth, p.predicted),
    "average_precision": lambda p, _: _each_class_against_the_rest(
        metrics.average_precision, p.truth, _scores(p)
    ),
    "roc_auc": _roc_auc,
}
_SECOND_ARGUMENT: dict[str, Callable[[Predictions], np.ndarray]] = {
    "predictions": lambda predictions: predictions.predicted,
    "scores": _scores,
    "probabilities": _probabilities,
}


def is_of_predictions(name: str) -> bool:
    """Tell such a metric from one that only a protocol can measure, as MNIC or a time."""
    return name in _BUILT_IN or name not in METRICS


def _own_metric(spec: MetricSpec, source: str | PythonObject) -> tuple[Measure, bool]:
    """Return a function's or a scorer's measure, and whether a higher value is better."""
    try:
        function = (
            source.value if isinstance(source, PythonObject) else pkgutil.resolve_name(source)
        )
        arguments = inspect.signature(function).parameters
    except Exception as error:  # importing runs the user's code, which may raise anything
        raise InputError(
            f"The metric '{spec.name}': cannot use '{source}' ({type(error).__name__}: {error}). "
            "Write 'module:function', with the module installed or beside the config."
        ) from error
    second_name = list(arguments)[1] if len(arguments) > 1 else ""
    if second_name.startswith("X"):  # a scorer, which takes (estimator, X, y)
        return partial(_ask_scorer, partial(function, **spec.params)), True
    own_name = getattr(getattr(function, "func", function), "__name__", "")
    second_argument = _SECOND_ARGUMENT[spec.needs or _guessed_needs(own_name, second_name)]

    def measure(predictions: Predictions, n_classes: int) -> float:
        return function(predictions.truth, second_argument(predictions), **spec.params)

    return measure, not own_name.endswith(_LOWER_IS_BETTER)


def _guessed_needs(function_name: str, second_argument: str) -> str:
    if function_name == "log_loss":  # which calls its probabilities y_pred
        return "probabilities"
    for part, needs in _NEEDS_BY_NAME.items():
        if part in second_argument:
            return needs
    return "predictions"


def _ask_scorer(scorer: Callable[..., float], predictions: Predictions, n_classes: int) -> float:
    """The features are not stored, so a scorer that reads them fails."""
    return scorer(StoredClassifier(predictions, n_classes), None, predictions.truth)


class StoredClassifier(ClassifierMixin, BaseEstimator):
    """Stands in for the fitted model before a scikit-learn scorer."""

    def __init__(self, predictions: Any, n_classes: int) -> None:
        self.predictions = predictions
        self.n_classes = n_classes
        self.classes_ = np.arange(n_classes)

    def predict(self, X: Any) -> np.ndarray:
        return self.predictions.predicted

    @available_if(lambda self: self.predictions.decisions is not None)
    def decision_function(self, X: Any) -> np.ndarray:
        return self.predictions.decisions

    @available_if(lambda self: self.predictions.probabilities is not None)
    def predict_proba(self, X: Any) -> np.ndarray:
        return self.predictions.probabilities
