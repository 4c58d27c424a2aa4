"""The scikit-learn estimator that applies a threshold rule to a classifier."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn import get_config
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin
from sklearn.exceptions import UnsetMetadataPassedError
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import GridSearchCV, RandomizedSearchCV
from sklearn.pipeline import Pipeline
from sklearn.utils import Tags, assert_all_finite, column_or_1d, get_tags, indexable
from sklearn.utils.metadata_routing import MetadataRouter, MethodMapping, process_routing
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, has_fit_parameter, validate_data

from alcs_cdtm.errors import InputError
from alcs_cdtm.limits import check_size
from alcs_cdtm.thresholds.base import Rule, fit_rule, moved_scores
from alcs_cdtm.thresholds.global_rules.sweep import OutOfFoldSweep
from alcs_cdtm.thresholds.training import Training

_FEWEST_RARE_ROWS = 5  # any model may score fewer rare rows than this perfectly
_ERROR_SHARE = 0.01  # still counts as perfect, since equal rows may differ in label


class PerfectScoresWarning(UserWarning):
    """A rule learned from the scores of a classifier that may have memorised its rows."""


class ThresholdMover(ClassifierMixin, MetaEstimatorMixin, BaseEstimator):
    """Fit a classifier, then shift its scores so that rare classes are predicted too.

    The rarer of two classes is found by count. There is no `predict_proba`, since the shifted
    scores are not probabilities.

    Parameters
    ----------
    estimator : classifier
        Anything with `decision_function` or `predict_proba`; the first is preferred. Wrap a model
        that is already fitted in `sklearn.frozen.FrozenEstimator`.
    rule : Rule or None, default=None
        How to choose the shift. None means `Sweep` on out-of-fold scores, which costs 5 more fits
        unless `estimator` is frozen, and takes any input that `estimator` does.

    Attributes
    ----------
    estimator_, rule_ : the fitted copies of `estimator` and `rule`.
    classes_ : ndarray of shape (n_classes,)

    Examples
    --------
    >>> from sklearn.datasets import make_classification
    >>> from sklearn.svm import SVC
    >>> from alcs_cdtm.thresholds import ThresholdMover
    >>> X, y = make_classification(300, 4, weights=[0.9], class_sep=0.5, random_state=0)
    >>> model = ThresholdMover(SVC()).fit(X, y)
    >>> bool(model.predict(X).sum() > model.estimator_.predict(X).sum())  # rows called rare
    True
    """

    def __init__(self, estimator: Any, rule: Rule | None = None) -> None:
        self.estimator = estimator
        self.rule = rule

    def fit(self, X: Any, y: ArrayLike, **params: Any) -> Self:
        """Fit the classifier, then the rule.

        `params`, such as `sample_weight`, go to every fit of the classifier. The rule counts each
        row once.
        """
        rule = self._rule()
        if not isinstance(rule, Rule):
            raise InputError(f"rule must be an instance of Rule, such as ODOC(), not {rule!r}.")
        X, labels = checked_training_data(self, X, y)
        n_columns = getattr(self, "n_features_in_", 1) if rule.uses_features else 1
        check_size(rule, len(labels), n_columns)
        training = Training(self.estimator, X, labels, _fit_params(self, labels, params))
        self.rule_ = fit_rule(rule, training)
        if rule.trusts_training_scores and not training.is_frozen and _is_perfect(training):
            warnings.warn(
                f"{type(self.estimator).__name__} scores its own training rows perfectly, and "
                f"{type(rule).__name__} learns its threshold from those scores. Unless the classes "
                "are that easy to tell apart, it will miss rare rows. LocalThreshold, ObjectiveCut "
                "and ThresholdMover with no rule learn from held-out scores.",
                PerfectScoresWarning,
                stacklevel=2,
            )
        self._score_function = training.scorer
        self.estimator_, self.classes_ = training.scorer.model, training.scorer.classes
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        """Return the shifted scores: positive for `classes_[1]`, or one column per class."""
        check_is_fitted(self, "rule_")
        scores = self._score_function(X)
        validate_data(self, X, reset=False, skip_check_array=True)
        return self._score_function.orient(moved_scores(self.rule_, X, scores))

    def predict(self, X: Any) -> np.ndarray:
        decisions = self.decision_function(X)
        return self._score_function.labels(decisions)

    def get_metadata_routing(self) -> MetadataRouter:
        mapping = MethodMapping().add(caller="fit", callee="fit")
        router = MetadataRouter(owner=type(self).__name__)
        return router.add(estimator=self.estimator, method_mapping=mapping)

    def _rule(self) -> Rule:
        return OutOfFoldSweep() if self.rule is None else self.rule

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        accepted = get_tags(self.estimator)
        rule = self._rule()
        tags.input_tags.sparse = accepted.input_tags.sparse
        if isinstance(rule, Rule):  # anything else is reported by fit
            tags.classifier_tags.multi_class = rule.multiclass
            tags.input_tags.allow_nan = accepted.input_tags.allow_nan and not rule.uses_features
            tags.input_tags.pairwise = accepted.input_tags.pairwise and not rule.uses_features
        return tags


def _is_perfect(training: Training) -> bool:
    scores, target = training.scores, training.target
    if len(target) - np.bincount(target).max() < _FEWEST_RARE_ROWS:
        return False
    if scores.ndim == 1:
        rare = scores[target]
        false_alarms = np.count_nonzero(
            scores[~target] >= np.quantile(rare, _ERROR_SHARE, method="lower")
        )
        return bool(false_alarms <= _ERROR_SHARE * len(rare))
    misses = np.bincount(target, scores.argmax(axis=1) != target)
    return bool((misses <= _ERROR_SHARE * np.bincount(target)).all())


def checked_training_data(wrapper: BaseEstimator, X: Any, y: Any) -> tuple[Any, np.ndarray]:
    """Check the labels and record X's columns. X's values are for the wrapped model to judge."""
    validate_data(wrapper, X, y, skip_check_array=True)
    labels = column_or_1d(y, warn=True)
    assert_all_finite(labels, input_name="y")
    check_classification_targets(labels)
    return indexable(X, labels)[0], labels


def weight_argument(estimator: Any) -> str | None:
    """Return the name under which `fit` takes row weights without metadata routing, if any."""
    if isinstance(estimator, Pipeline):
        step, last = estimator.steps[-1]
        argument = weight_argument(last)
        return None if argument is None else f"{step}__{argument}"
    if isinstance(estimator, GridSearchCV | RandomizedSearchCV):
        return weight_argument(estimator.estimator)
    return "sample_weight" if has_fit_parameter(estimator, "sample_weight") else None


def _fit_params(wrapper: Any, y: np.ndarray, params: dict[str, Any]) -> dict[str, Any]:
    """Return what `wrapper.estimator.fit` gets of the arguments that `wrapper.fit` was given."""
    params = {name: value for name, value in params.items() if value is not None}
    if not params:
        return params
    if isinstance(wrapper.estimator, FrozenEstimator):
        raise InputError(f"A frozen model is not fitted again, so {min(params)} has no use.")
    if "sample_weight" in params:
        params["sample_weight"] = _checked_weights(params["sample_weight"], y)
    if get_config()["enable_metadata_routing"]:
        try:
            return dict(process_routing(wrapper, "fit", **params).estimator.fit)
        except (UnsetMetadataPassedError, TypeError) as error:
            raise InputError(str(error)) from error
    if "sample_weight" in params:
        argument = weight_argument(wrapper.estimator)
        if argument is None:
            raise InputError(f"{type(wrapper.estimator).__name__} takes no sample_weight.")
        params[argument] = params.pop("sample_weight")
    return params


def _checked_weights(sample_weight: Any, y: np.ndarray) -> np.ndarray:
    try:
        weights = np.broadcast_to(np.asarray(sample_weight, dtype=float), y.shape).copy()
    except (TypeError, ValueError):
        raise InputError(f"sample_weight must hold a number for each of {len(y)} rows.") from None
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError("sample_weight must hold finite numbers from 0.")
    if len(np.unique(y[weights > 0])) < len(np.unique(y)):
        raise InputError("sample_weight is zero for every row of a class. Leave that class out.")
    return weights
