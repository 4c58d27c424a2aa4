"""The scikit-learn estimator that applies a threshold rule to a classifier."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin
from sklearn.utils import Tags, assert_all_finite, column_or_1d, get_tags, indexable
from sklearn.utils.metadata_routing import MetadataRouter, MethodMapping
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from alcs_cdtm.errors import InputError
from alcs_cdtm.limits import check_size
from alcs_cdtm.thresholds.base import Rule, fit_rule, moved_scores
from alcs_cdtm.thresholds.global_rules.sweep import OutOfFoldSweep
from alcs_cdtm.thresholds.sample_weights import arguments_for_estimator
from alcs_cdtm.thresholds.training import Training

_TELLING_ROWS = 5  # any model may score fewer rare rows than this perfectly
_SLIP = 0.01  # the share of errors that still counts as perfect: equal rows may differ in label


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
        check_size(
            rule, len(labels), getattr(self, "n_features_in_", 1) if rule.uses_features else 1
        )
        training = Training(
            self.estimator, X, labels, arguments_for_estimator(self, labels, params)
        )
        self.rule_ = fit_rule(rule, training)
        if rule.trusts_training_scores and not training.is_frozen and _is_perfect(training):
            warnings.warn(
                f"{type(self.estimator).__name__} scores its own training rows perfectly, and "
                f"{type(rule).__name__} learns its cut from those scores. Unless the classes are "
                "that easy to tell apart, it will miss rare rows. LocalThreshold, ObjectiveCut and "
                "ThresholdMover with no rule learn from held-out scores.",
                PerfectScoresWarning,
                stacklevel=2,
            )
        self._scorer = training.scorer
        self.estimator_, self.classes_ = training.scorer.model, training.scorer.classes
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        """Return the shifted scores: positive for `classes_[1]`, or one column per class."""
        check_is_fitted(self, "rule_")
        scores = self._scorer(X)
        validate_data(self, X, reset=False, skip_check_array=True)
        return self._scorer.orient(moved_scores(self.rule_, X, scores))

    def predict(self, X: Any) -> np.ndarray:
        decisions = self.decision_function(X)
        return self._scorer.labels(decisions)

    def get_metadata_routing(self) -> MetadataRouter:
        mapping = MethodMapping().add(caller="fit", callee="fit")
        router = MetadataRouter(owner=type(self).__name__)
        return router.add(estimator=self.estimator, method_mapping=mapping)

    def _rule(self) -> Rule:
        return OutOfFoldSweep() if self.rule is None else self.rule

    def __sklearn_tags__(self) -> Tags:
        tags, accepted, rule = super().__sklearn_tags__(), get_tags(self.estimator), self._rule()
        tags.input_tags.sparse = accepted.input_tags.sparse
        if isinstance(rule, Rule):  # anything else is reported by fit
            tags.classifier_tags.multi_class = rule.multiclass
            tags.input_tags.allow_nan = accepted.input_tags.allow_nan and not rule.uses_features
            tags.input_tags.pairwise = accepted.input_tags.pairwise and not rule.uses_features
        return tags


def _is_perfect(training: Training) -> bool:
    scores, target = training.scores, training.target
    if len(target) - np.bincount(target).max() < _TELLING_ROWS:
        return False
    if scores.ndim == 1:
        rare = scores[target]
        false_alarms = np.count_nonzero(scores[~target] >= np.quantile(rare, _SLIP, method="lower"))
        return bool(false_alarms <= _SLIP * len(rare))
    misses = np.bincount(target, scores.argmax(axis=1) != target)
    return bool((misses <= _SLIP * np.bincount(target)).all())


def checked_training_data(wrapper: BaseEstimator, X: Any, y: Any) -> tuple[Any, np.ndarray]:
    """Check the labels and record X's columns. X's values are for the wrapped model to judge."""
    validate_data(wrapper, X, y, skip_check_array=True)
    labels = column_or_1d(y, warn=True)
    assert_all_finite(labels, input_name="y")
    check_classification_targets(labels)
    return indexable(X, labels)[0], labels
