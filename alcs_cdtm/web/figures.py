"""An outcome of `predict` as plain data."""

import math
from typing import Any

from alcs_cdtm.prediction.evaluation import Evaluation
from alcs_cdtm.prediction.outcome import Outcome
from alcs_cdtm.prediction.report import target_note


def figures(outcome: Outcome) -> dict[str, Any]:
    model = outcome.model
    training = outcome.file.training if outcome.file else None
    warnings = [*(training.warnings() if training else []), *model.notes(), target_note(outcome)]
    return {
        "objective": model.recipe.objective,
        "positive": str(model.classes[model.positive]),
        "trained_on": len(training.rows) if training else 0,
        "predicted": [{"name": name, "count": n} for name, n in outcome.predicted_counts.items()],
        "evaluations": [_evaluation(each) for each in outcome.evaluations],
        "warnings": list(filter(None, warnings)),
    }


def _evaluation(evaluation: Evaluation) -> dict[str, Any]:
    metrics = evaluation.estimate.metrics.set_index(["class", "metric"])

    def interval(label: str, metric: str) -> list[float] | None:
        numbers = [float(n) for n in metrics.loc[(label, metric), ["value", "low", "high"]]]
        return None if any(map(math.isnan, numbers)) else numbers

    return {
        "source": evaluation.source,
        "title": evaluation.title,
        "caveat": evaluation.caveat,
        "classes": [
            {"name": name, **{m: interval(name, m) for m in ("recall", "precision", "count")}}
            for name in evaluation.estimate.confusion.index
        ],
        "mean_recall": interval("", "balanced_accuracy"),
    }
