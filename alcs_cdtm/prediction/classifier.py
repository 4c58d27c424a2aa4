"""Which classifier the user's options stand for, and its scores in one form for all of them."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from pydantic import BaseModel, NonNegativeInt
from scipy.special import softmax
from sklearn.svm import SVC

from alcs_cdtm.errors import InputError
from alcs_cdtm.features.schema import FIRST_RELEASE, FULL, PLAIN, FeatureOptions
from alcs_cdtm.learners import BalancedBlend
from alcs_cdtm.learners.blend.named_blend import NamedBlend
from alcs_cdtm.learners.feature_blocks import with_embedding_width
from alcs_cdtm.limits import MAX_SVM_ROWS, check_size
from alcs_cdtm.registry import LEARNERS, RULES, canonical_name
from alcs_cdtm.thresholds import ObjectiveCut, ThresholdMover
from alcs_cdtm.thresholds.local.smoothing import as_columns
from alcs_cdtm.thresholds.objectives import Objective
from alcs_cdtm.thresholds.refit_methods import with_method

BLEND = "BalancedBlend"
_LEAST_PROBABILITY = 1e-300


class ClassifierSpec(BaseModel):
    """A learner, and the threshold `method` or else the `objective` that sets its threshold.

    It holds only built-in names, so that a model file can store it.
    """

    learner: str
    method: str | None
    objective: str
    seed: NonNegativeInt

    @classmethod
    def of(
        cls, learner: str | None, method: str | None, objective: str | None, seed: int = 0
    ) -> Self:
        """A method alone runs on SVM-scale, and a learner alone gets LocalThreshold."""
        if method and objective:
            raise InputError(
                "`method` and `objective` are two ways to choose the threshold. Give one."
            )
        learner = canonical_name(learner or ("SVM-scale" if method else BLEND), LEARNERS, "learner")
        if learner != BLEND and not objective:
            method = method or "LocalThreshold"
        if method:
            method = canonical_name(method, RULES)
        goal = str(Objective.parse("balanced" if objective is None else objective))
        return cls(learner=learner, method=method, objective=goal, seed=seed)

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
        options = FULL if self.learner == BLEND else PLAIN
        return options.with_texts_of(when_labelled or options)

    def plain_learner(self, embedding_width: int | None = None) -> Any:
        learner = LEARNERS[canonical_name(self.learner, LEARNERS, "learner")].seeded(self.seed)
        return with_embedding_width(learner, embedding_width)

    def classifier(self, positive: int | None, embedding_width: int | None) -> Any:
        """Return the unfitted classifier, for classes that are coded 0, 1, 2, …"""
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
        if isinstance(classifier, BalancedBlend | NamedBlend):
            return cls.through_cut(classifier.predict_proba(X), classifier.cut_)
        if isinstance(rule := getattr(classifier, "rule_", None), ObjectiveCut):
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
        return softmax(self.scores, axis=1)
