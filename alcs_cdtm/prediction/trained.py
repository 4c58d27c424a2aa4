"""A schema, a fitted preparation and a fitted classifier: what a model consists of."""

from copy import copy
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from pydantic import BaseModel

from alcs_cdtm.features.preparation import Preparation
from alcs_cdtm.features.schema import Schema
from alcs_cdtm.prediction.recipe import Recipe
from alcs_cdtm.prediction.training_set import TrainingSet
from alcs_cdtm.prediction.verdicts import Verdicts
from alcs_cdtm.progress import busy, tracked
from alcs_cdtm.thresholds.objectives import Cut

_BLOCK_VALUES = 4_000_000
_REMEMBERED_ROWS = 200


class Roles(BaseModel):
    """The training table's label and id columns, which a later table may have too."""

    label: str | None = None
    id: str | None = None
    renamed: dict[str, str] = {}  # the classes that the label column calls otherwise


@dataclass(frozen=True, eq=False)
class Trained:
    """`classifier` knows the `classes` by their positions, as `positive` does.

    Attributes
    ----------
    marks : a number for each of some training rows, by which to know them again.
    examples : the matrix and classes that it learned from, if only they can restore it.
    named_positive : `positive` if the user named it, and None if it is merely the rarest class.
    """

    schema: Schema
    preparation: Preparation
    recipe: Recipe
    classifier: Any
    classes: tuple[Any, ...]
    positive: int
    roles: Roles
    marks: np.ndarray
    examples: tuple[np.ndarray, np.ndarray] | None
    named_positive: int | None = None

    @classmethod
    @busy("Fitting the model")
    def fit(
        cls,
        training: TrainingSet,
        recipe: Recipe,
        positive: Any,
        roles: Roles,
    ) -> Self:
        named = place = training.position(positive)
        preparation = Preparation(training.schema)
        values = training.values if recipe.is_blend else training.labelled(training.values)
        recipe.check_size(len(training.y), len(preparation.fit(values).sources()))
        classifier = recipe.classifier(place, preparation.embedding_width)
        X, examples = preparation.transform(values), None
        if recipe.is_blend:
            classifier.fit(training.labelled(X), training.y, pool=X if training.is_chosen else None)
        else:
            examples = X, training.y
            classifier.fit(*examples)
        if place is None:
            cut = _cut_of(classifier)
            place = cut.positive if cut else int(training.counts.argmin())
        step = 1 + len(training.rows) // _REMEMBERED_ROWS
        marks = _marks(training.values[training.rows[::step]])
        fitted = (training.schema, preparation, recipe, classifier, training.classes)
        return cls(*fitted, place, roles, marks, examples, named)

    def unread(self) -> Self:
        """Return a copy for one more table, so that the model never piles up their texts."""
        schema = self.schema.unread()
        preparation = copy(self.preparation)
        preparation.schema = schema
        return replace(self, schema=schema, preparation=preparation)

    @property
    def cut(self) -> Cut | None:
        return _cut_of(self.classifier)

    def notes(self) -> list[str]:
        """Say if the objective is out of reach, or the rule fell back to something simpler."""
        note = getattr(getattr(self.classifier, "rule_", None), "note_", None)
        if self.cut:
            return list(filter(None, [self.cut.shortfall(self.classes)]))
        return [f"{self.recipe.method} used {note}."] if note else []

    def judge(self, values: np.ndarray) -> Verdicts:
        """Classify rows as `schema.read` returns them."""
        step = 1 + _BLOCK_VALUES // len(self.preparation.sources())
        blocks = [
            Verdicts.of(self.classifier, self.preparation.transform(values[start : start + step]))
            for start in tracked(range(0, len(values), step), "Predicting")
        ]
        return Verdicts.joined(blocks)

    def figures(self, verdicts: Verdicts) -> dict[str, np.ndarray]:
        """Return the columns that go beside a prediction."""
        if (probabilities := verdicts.probabilities) is None:
            return {
                "score": verdicts.leads(self.positive if len(self.classes) == 2 else verdicts.codes)
            }
        confidence = probabilities[np.arange(len(probabilities)), verdicts.codes]
        names = (f"p_{label}" for label in self.classes)
        return {"confidence": confidence, **dict(zip(names, probabilities.T, strict=True))}

    def has_learned(self, values: np.ndarray) -> bool:
        """Return whether these rows hold the whole training set, as far as `marks` tell."""
        return bool(np.isin(self.marks, _marks(values)).all())


def _cut_of(classifier: Any) -> Cut | None:
    return getattr(getattr(classifier, "rule_", classifier), "cut_", None)


def _marks(values: np.ndarray) -> np.ndarray:
    marks = np.zeros(len(values))
    for place, column in enumerate(values.T):
        marks += np.nan_to_num(column) * np.sqrt(place + 2)
    return marks
