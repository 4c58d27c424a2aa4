"""What each objective would give on the pool, by the model's own probabilities."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from alcs_cdtm.learners.blend.sampling import row_sample
from alcs_cdtm.prediction.outcome import Outcome
from alcs_cdtm.thresholds.objectives import Cut, Objective, choose_cut
from alcs_cdtm.thresholds.tradeoff import Tradeoff

_SAMPLE_ROWS = 10_000
_CURVE_POINTS = 100


def tradeoffs(outcome: Outcome, objectives: Sequence[str]) -> dict[str, Any]:
    """Return the positive class's precision at each recall, and where each objective cuts."""
    model, probabilities = outcome.model, _unseen_probabilities(outcome)
    assert model.cut is not None

    def point(cut: Cut) -> dict[str, Any]:
        return {"recall": cut.recall, "precision": cut.precision, "reached": cut.reached}

    def cut_for(text: str) -> Cut:
        objective = Objective.parse(text, model.positive)
        if model.cut and str(objective) == model.cut.objective:
            return model.cut
        return choose_cut(objective, probabilities, None, model.classifier.priors_)

    curve = Tradeoff(probabilities, None, model.positive)
    places = np.searchsorted(curve.recall, np.linspace(0.01, 1, _CURVE_POINTS))
    places = np.unique(places.clip(max=len(curve.recall) - 1))
    return {
        "curve": np.column_stack([curve.recall, curve.precision])[places].round(4).tolist(),
        "chosen": point(model.cut),
        "others": {text: point(cut_for(text)) for text in objectives},
    }


def _unseen_probabilities(outcome: Outcome) -> np.ndarray:
    """The model knows its training rows by heart, so those get what they got out of fold."""
    assert outcome.verdicts.probabilities is not None
    probabilities = outcome.verdicts.probabilities.copy()
    for each in outcome.evaluations:
        if each.source == "cross_validation":
            probabilities[each.rows] = each.verdicts.probabilities
    return row_sample(probabilities[outcome.is_classified], _SAMPLE_ROWS, np.random.default_rng(0))
