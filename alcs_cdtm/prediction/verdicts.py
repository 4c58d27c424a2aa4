"""What any classifier says of some rows, in one form."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import softmax

from alcs_cdtm.learners import BalancedBlend
from alcs_cdtm.thresholds import ObjectiveCut
from alcs_cdtm.thresholds.local.smoothing import as_columns

_LEAST_PROBABILITY = 1e-300


@dataclass(frozen=True)
class Verdicts:
    """Each row's class, its score for every class, and calibrated probabilities if there are any.

    The scores include the cut, so the largest is that of the predicted class.
    """

    codes: np.ndarray
    scores: np.ndarray
    probabilities: np.ndarray | None = None

    @classmethod
    def of(cls, classifier: Any, X: np.ndarray) -> Self:
        if isinstance(classifier, BalancedBlend):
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
    def joined(cls, blocks: list["Verdicts"]) -> Self:
        codes, scores = (
            np.concatenate([getattr(b, part) for b in blocks]) for part in ("codes", "scores")
        )
        chances = [block.probabilities for block in blocks if block.probabilities is not None]
        return cls(codes, scores, np.concatenate(chances) if chances else None)

    def __getitem__(self, rows: Any) -> "Verdicts":
        probabilities = None if self.probabilities is None else self.probabilities[rows]
        return Verdicts(self.codes[rows], self.scores[rows], probabilities)

    def leads(self, codes: np.ndarray | int) -> np.ndarray:
        """Return by how much each row's score for the given class exceeds the best other."""
        own = np.arange(len(self.codes)), codes
        others = self.scores.copy()
        others[own] = -np.inf
        return self.scores[own] - others.max(axis=1)

    def shares(self) -> np.ndarray:
        return softmax(self.scores, axis=1)
