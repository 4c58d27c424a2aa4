"""Which classifier the user's options stand for, and its scores in one form for all of them."""

from copy import copy
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from pydantic import BaseModel, Field, NonNegativeInt

from alcs_cdtm._numerics.softmax import softmax
from alcs_cdtm.errors import InputError
from alcs_cdtm.features.schema import FIRST_RELEASE, FULL, PLAIN, FeatureOptions
from alcs_cdtm.learners.feature_blocks import with_embedding_width
from alcs_cdtm.limits import MAX_SVM_ROWS, check_size
from alcs_cdtm.registry import LEARNERS, RULES, canonical_name
from alcs_cdtm.thresholds.cut_basis import CutBasis
from alcs_cdtm.thresholds.local.smoothing import as_columns
from alcs_cdtm.thresholds.objectives import Cut, Objective

BLEND = "BalancedBlend"
_LEAST_PROBABILITY = 1e-300


class ClassifierSpec(BaseModel):
    """A learner, and the threshold `method` or else the `objective` that sets its threshold.

    It holds only built-in names, so that a model file can store it, unless a program gave its
    `own_estimator`.
    """

    learner: str
    method: str | None
    objective: str
    seed: NonNegativeInt
    own_estimator: Any = Field(default=None, exclude=True)

    @classmethod
    def of(cls, learner: Any, method: str | None, objective: str | None, seed: int = 0) -> Self:
        """A method alone runs on SVM-scale, and a built-in learner alone gets LocalThreshold."""
        if method and objective:
            raise InputError(
                "`method` and `objective` are two ways to choose the threshold. Give one."
            )
        own = None if learner is None or isinstance(learner, str) else _checked_estimator(learner)
        if own is not None:
            learner = f"Your {type(own).__name__}"
        else:
            learner = canonical_name(
                learner or ("SVM-scale" if method else BLEND), LEARNERS, "learner"
            )
            if learner != BLEND and not objective:
                method = method or "LocalThreshold"
        if method:
            method = canonical_name(method, RULES)
        goal = str(Objective.parse("balanced" if objective is None else objective))
        return cls(learner=learner, method=method, objective=goal, seed=seed, own_estimator=own)

    @property
    def uses_builtin_threshold(self) -> bool:
        """Whether BalancedBlend runs alone, with its own cross-validation and threshold."""
        return self.learner == BLEND and self.method is None

    def __str__(self) -> str:
        return f"{self.learner} with {self.method or f'the objective {self.objective}'}"

    def preparation(self, when_labelled: FeatureOptions | None) -> FeatureOptions:
        """Choose the preparation. A pool that the first release labelled keeps its own."""
        if self.learner != BLEND and when_labelled == FIRST_RELEASE:
            return FIRST_RELEASE
        options = FULL if self.learner == BLEND or self.own_estimator is not None else PLAIN
        return options.with_texts_of(when_labelled or options)

    def plain_learner(self, embedding_width: int | None = None) -> Any:
        if self.own_estimator is not None:
            from sklearn.base import clone

            return with_embedding_width(clone(self.own_estimator), embedding_width)
        learner = LEARNERS[canonical_name(self.learner, LEARNERS, "learner")].seeded(self.seed)
        return with_embedding_width(learner, embedding_width)

    def classifier(self, positive: int | None, embedding_width: int | None) -> Any:
        """Return the unfitted classifier, for classes that are coded 0, 1, 2, …"""
        from alcs_cdtm.thresholds import ObjectiveCut, ThresholdMover
        from alcs_cdtm.thresholds.refit_methods import with_method

        goal: dict[str, Any] = {"objective": self.objective, "positive": positive}
        if self.method == "SMOTE":
            # Its new rows lie between others, so their columns no longer are an embedding.
            embedding_width = None
        learner = self.plain_learner(embedding_width)
        if self.uses_builtin_threshold:
            return learner.set_params(**goal)
        if self.method is None:
            return ThresholdMover(learner, ObjectiveCut(**goal, random_state=self.seed))
        return with_method(learner, self._rule())

    def check_size(self, n_labels: int, n_columns: int) -> None:
        """Refuse a training set past the learner's or the method's limits, naming both at once."""
        from sklearn.svm import SVC

        reasons = []
        if isinstance(self.plain_learner(), SVC) and n_labels > MAX_SVM_ROWS:
            reasons.append(
                f"{self.learner} takes at most {MAX_SVM_ROWS:,} labelled rows, as its time grows "
                f"with their square. These {n_labels:,} would take about "
                f"{(n_labels / MAX_SVM_ROWS) ** 2:,.1f} times as long. `learner` {BLEND} or "
                "Logistic fits."
            )
        try:
            check_size(self._rule() if self.method else self.plain_learner(), n_labels, n_columns)
        except InputError as error:
            reasons.append(str(error))
        if reasons:
            raise InputError(" ".join(reasons))

    def _rule(self) -> Any:
        return RULES[canonical_name(str(self.method), RULES)].seeded(self.seed)


def _checked_estimator(learner: Any) -> Any:
    gives_scores = hasattr(learner, "predict_proba") or hasattr(learner, "decision_function")
    if isinstance(learner, type) or not (hasattr(learner, "get_params") and gives_scores):
        raise InputError(
            "`learner` takes a name, or a scikit-learn classifier with predict_proba or "
            f"decision_function, such as LogisticRegression(); not {learner!r}."
        )
    return learner


@dataclass(frozen=True)
class ClassScores:
    """Each row's class, its score for every class, and calibrated probabilities if there are any.

    The scores include the cut, so the largest is that of the predicted class.
    """

    codes: np.ndarray
    scores: np.ndarray
    probabilities: np.ndarray | None = None

    @classmethod
    def of(cls, classifier: Any, X: np.ndarray) -> Self:
        if hasattr(classifier, "cut_"):
            return cls.through_cut(classifier.predict_proba(X), classifier.cut_)
        if rule := _calibrating_rule(classifier):
            return cls.through_cut(rule.probabilities(X), rule.cut_)
        if hasattr(classifier, "decision_function"):
            scores = as_columns(classifier.decision_function(X))
            return cls(scores.argmax(axis=1), scores)
        model = classifier.estimator_  # refitted by a peer, and perhaps with a cut of its own
        scorer = getattr(model, "decision_function", None) or model.predict_proba
        return cls(classifier.predict(X), as_columns(scorer(X)))

    @classmethod
    def through_cut(cls, probabilities: np.ndarray, cut: Any) -> Self:
        scores = np.log(np.maximum(probabilities * cut.weights, _LEAST_PROBABILITY))
        return cls(cut.apply(probabilities), scores, probabilities)

    @classmethod
    def joined(cls, blocks: list["ClassScores"]) -> Self:
        codes = np.concatenate([block.codes for block in blocks])
        scores = np.concatenate([block.scores for block in blocks])
        probabilities = [block.probabilities for block in blocks if block.probabilities is not None]
        return cls(codes, scores, np.concatenate(probabilities) if probabilities else None)

    def __getitem__(self, rows: Any) -> "ClassScores":
        probabilities = None if self.probabilities is None else self.probabilities[rows]
        return ClassScores(self.codes[rows], self.scores[rows], probabilities)

    def margins(self, codes: np.ndarray | int) -> np.ndarray:
        """Return by how much each row's score for the given class exceeds the best other."""
        own = np.arange(len(self.codes)), codes
        others = self.scores.copy()
        others[own] = -np.inf
        return self.scores[own] - others.max(axis=1)

    def softmax(self) -> np.ndarray:
        return softmax(self.scores)


def _calibrating_rule(classifier: Any) -> Any:
    """Return a ThresholdMover's ObjectiveCut, or None. Its class would load scikit-learn."""
    rule = getattr(classifier, "rule_", None)
    return rule if hasattr(rule, "held_out_probabilities_") else None


def cut_of(classifier: Any) -> Cut | None:
    owner = getattr(classifier, "rule_", classifier)  # a ThresholdMover keeps it in its rule
    return getattr(owner, "cut_", None)


def with_cut(classifier: Any, cut: Cut) -> Any:
    """Return a copy of a fitted classifier that has a `cut_of`, with this one instead."""
    owner = classifier = copy(classifier)
    if hasattr(classifier, "rule_"):
        owner = classifier.rule_ = copy(classifier.rule_)
    owner.cut_ = cut
    return classifier


def cut_basis_of(classifier: Any, y: np.ndarray) -> CutBasis | None:
    """Return what a classifier that was just fitted on the classes `y` chose its cut on."""
    if rule := _calibrating_rule(classifier):
        return CutBasis(rule.held_out_probabilities_, y, np.bincount(y) / len(y))
    return getattr(classifier, "cut_basis_", None)
