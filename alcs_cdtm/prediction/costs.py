"""Under a cost, what the chosen threshold is expected to cost beside other thresholds."""

from typing import NamedTuple

import numpy as np

from alcs_cdtm.prediction.evaluation import ClassifiedFile
from alcs_cdtm.thresholds.objectives import Objective

_PER_ROWS = 1000


class CostTable(NamedTuple):
    title: str
    header: list[str]
    lines: list[list[str]]


def cost_table(result: ClassifiedFile) -> CostTable | None:
    """Count by labels of these very rows if there are any, and else by their probabilities."""
    model, probabilities = result.model, result.scored.probabilities
    objective = Objective.parse(model.spec.objective)
    if objective.goal != "cost" or not (objective.target and model.cut) or probabilities is None:
        return None
    cost, positive, name = objective.target, model.positive, str(model.classes[model.positive])
    members, weights, source = probabilities[:, positive], None, "by the model's probabilities"
    for each in result.evaluations:
        if each.source != "cross_validation" and each.scored.probabilities is not None:
            probabilities, weights = each.scored.probabilities, each.weights
            members, source = (
                (each.truth == name).astype(float),
                each.title[0].lower() + each.title[1:],
            )
            break

    def line(rule: str, threshold: str, is_flagged: np.ndarray) -> list[str]:
        counts = is_flagged, members * ~is_flagged, (1 - members) * is_flagged
        flagged, missed, false_alarms = (_PER_ROWS * np.average(c, weights=weights) for c in counts)
        figures = flagged, missed, false_alarms, cost * missed + false_alarms
        return [rule, threshold, *(f"{figure:,.1f}" for figure in figures)]

    own, rival = probabilities[:, positive], np.delete(probabilities, positive, axis=1).max(axis=1)
    chosen = model.cut.weights[positive]
    rules = {
        f"cost={cost:g} (chosen)": chosen,
        "a lower threshold": 2 * chosen,
        "a higher threshold": chosen / 2,
        "accuracy": 1.0,
    }
    if len(model.classes) == 2:
        rules["balanced"] = model.priors[1 - positive] / model.priors[positive]
    lines = [line(rule, f"{1 / (1 + w):.3g}", own * w > rival) for rule, w in rules.items()]
    lines.append(line("flag no row", "", np.zeros(len(own), dtype=bool)))
    lines.append(line("flag every row", "", np.ones(len(own), dtype=bool)))
    rivals = "" if len(model.classes) == 2 else ", against the likeliest other class,"
    title = (
        f"Expected cost per {_PER_ROWS:,} rows, {source}. A row is flagged if its probability of "
        f"'{name}'{rivals} is above the threshold. A miss costs {cost:g}, and a false alarm 1"
    )
    return CostTable(
        title, ["rule", "threshold", "flagged", "missed", "false alarms", "cost"], lines
    )
