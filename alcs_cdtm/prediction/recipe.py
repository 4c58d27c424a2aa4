"""Which learner, threshold method and objective the user's options stand for."""

from typing import Any, Self

from pydantic import BaseModel, NonNegativeInt
from sklearn.svm import SVC

from alcs_cdtm.errors import InputError
from alcs_cdtm.features.schema import FIRST_RELEASE, FULL, PLAIN, Options
from alcs_cdtm.learners.feature_blocks import with_embedding_width
from alcs_cdtm.limits import MAX_SVM_ROWS, check_size
from alcs_cdtm.registry import LEARNERS, RULES, canonical_name
from alcs_cdtm.thresholds import ObjectiveCut, ThresholdMover
from alcs_cdtm.thresholds.objectives import Objective
from alcs_cdtm.thresholds.refit_methods import with_method

BLEND = "BalancedBlend"


class Recipe(BaseModel):
    """Built-in names only, so a model file can hold it. With no `method`, the objective cuts."""

    learner: str
    method: str | None
    objective: str
    seed: NonNegativeInt

    @classmethod
    def of(
        cls, learner: str | None, method: str | None, objective: str | None, seed: int = 0
    ) -> Self:
        """A learner or a method that is named alone keeps the partner that it has always had."""
        if method and objective:
            raise InputError("`method` and `objective` are two ways to choose the cut. Give one.")
        learner = canonical_name(learner or ("SVM-scale" if method else BLEND), LEARNERS, "learner")
        if learner != BLEND and not objective:
            method = method or "LocalThreshold"
        method = method and canonical_name(method, RULES)
        goal = str(Objective.parse("balanced" if objective is None else objective))
        return cls(learner=learner, method=method, objective=goal, seed=seed)

    @property
    def is_blend(self) -> bool:
        return self.learner == BLEND and self.method is None

    def __str__(self) -> str:
        return f"{self.learner} with {self.method or f'the objective {self.objective}'}"

    def preparation(self, of_the_labels: Options | None) -> Options:
        """The learners of the first release get the features that they had."""
        if self.learner != BLEND and of_the_labels == FIRST_RELEASE:
            return FIRST_RELEASE
        options = FULL if self.learner == BLEND else PLAIN
        return options.with_texts_of(of_the_labels or options)

    def plain_learner(self, embedding_width: int | None = None) -> Any:
        learner = LEARNERS[canonical_name(self.learner, LEARNERS, "learner")].seeded(self.seed)
        return with_embedding_width(learner, embedding_width)

    def classifier(self, positive: int | None, embedding_width: int | None) -> Any:
        """Return the unfitted classifier, for classes that are coded 0, 1, 2, …"""
        goal: dict[str, Any] = {"objective": self.objective, "positive": positive}
        learner = self.plain_learner(embedding_width)
        if self.is_blend:
            return learner.set_params(**goal)
        if self.method is None:
            return ThresholdMover(learner, ObjectiveCut(**goal, random_state=self.seed))
        if self.method == "SMOTE":  # its new rows lie between others, so they are no embedding's
            learner = self.plain_learner()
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
