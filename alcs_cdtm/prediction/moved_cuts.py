"""Moving a trained model's threshold: for another objective, or for other shares of the classes."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.io.spelling import matcher
from alcs_cdtm.prediction.classifier import ClassScores, with_cut
from alcs_cdtm.prediction.evaluation import ClassifiedFile
from alcs_cdtm.prediction.shares import Shares, new_shares, share_ratios
from alcs_cdtm.thresholds.cut_basis import CutBasis, corrected
from alcs_cdtm.thresholds.objectives import Cut, Objective
from alcs_cdtm.wording import listed

if TYPE_CHECKING:
    from alcs_cdtm.prediction.model import Model

DOUBTFUL_ESTIMATE = (
    "The estimate of the shares holds only if the new shares are what changed those columns. If a "
    "column has another unit or meaning now, the estimate is wrong: mend the column first."
)


def with_objective(model: "Model", objective: str | None, positive: Any) -> "Model":
    _cut_or_refusal(model, "`objective`")
    place: int | None = model.positive
    if positive is not None:
        names = list(map(str, model.classes))
        if (place := matcher(names)(str(positive))) is None:
            raise InputError(
                f"The model has no class '{positive}'. {suggestion(str(positive), names)}"
            )
    goal = Objective.parse(model.spec.objective if objective is None else objective, place)
    cut = _basis_for(model, goal).cut(goal)
    return replace(
        model,
        classifier=with_cut(model.classifier, cut),
        spec=model.spec.model_copy(update={"objective": str(goal)}),
        positive=cut.positive,
        verdict=_expectation(model, cut),
        training_data=None,
        evaluations=[],  # they were those of the earlier threshold
    )


def correct_for_shares(result: ClassifiedFile, shares: Shares) -> None:
    """Give the result other probabilities, and a threshold for the same objective."""
    model, probabilities = result.model, result.scored.probabilities
    cut = _cut_or_refusal(model, "`shares`")
    assert probabilities is not None
    wanted = new_shares(shares, model.classes, model.priors, probabilities[result.is_classified])
    ratios = share_ratios(wanted, model.priors)
    goal = Objective.parse(model.spec.objective, model.positive)
    keeps_predictions = goal.goal in ("balanced", "recall")  # a recall is the same at any share
    if keeps_predictions:
        cut = replace(cut, weights=tuple(cut.weights / ratios))
    else:
        cut = _basis_for(model, goal).shifted(ratios).cut(goal)
    result.model = replace(model, classifier=with_cut(model.classifier, cut), share_ratios=ratios)
    result.scored = ClassScores.through_cut(corrected(probabilities, ratios), cut)

    by_change = np.argsort(-np.abs(np.log(ratios)), kind="stable")
    changes = (
        f"'{model.classes[c]}' {wanted[c]:.1%} (in training {model.priors[c]:.1%})"
        for c in by_change
    )
    how = "estimated" if isinstance(shares, str) else "given"
    result.notes.append(f"The probabilities are corrected for the {how} shares: {listed(changes)}.")
    if keeps_predictions:
        result.notes.append(
            f"The objective {goal} does not depend on the shares, so the predictions stay as they "
            "were. To change them too, give an `objective` of accuracy, f1, a precision or a cost."
        )
    result.notes += [note for note in result.model.notes if note not in model.notes]


def needs_saving_afresh(what: str) -> InputError:
    return InputError(
        f"{what} needs a summary of the training data, which the earlier release that saved this "
        "model did not keep. Train the model and save it again."
    )


def _cut_or_refusal(model: "Model", option: str) -> Cut:
    if model.cut is None or model.spec.method not in (None, "ObjectiveCut"):
        raise InputError(
            f"{option} works on probabilities, and a model with the `method` {model.spec.method} "
            "has none. Train it with an `objective` instead."
        )
    return model.cut


def _basis_for(model: "Model", goal: Objective) -> CutBasis:
    if model.cut_basis:
        return model.cut_basis
    is_binary_cost = goal.goal == "cost" and len(model.classes) == 2
    if goal.goal not in ("balanced", "accuracy") and not is_binary_cost:
        raise needs_saving_afresh(f"Moving the threshold for the objective {goal}")
    return CutBasis(model.priors[None], None, model.priors)  # these need nothing but the shares


def _expectation(model: "Model", cut: Cut) -> str | None:
    if model.cut_basis is None or model.rests_on_names:
        return None
    said = (
        f"With the threshold moved to {cut.objective}, '{model.classes[cut.positive]}' is expected "
        f"to get a recall of {cut.recall:.2f} and a precision of {cut.precision:.2f}"
    )
    if model.cut_basis.truth is None:
        return f"{said}. That rests on the model's own probabilities, which may be off."
    return f"{said}, by cross-validation on the training labels."
