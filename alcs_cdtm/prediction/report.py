"""The figures of a prediction as text, which the terminal and the page both show."""

from typing import Any

import numpy as np

from alcs_cdtm.prediction.evaluation import Evaluation
from alcs_cdtm.prediction.outcome import Outcome
from alcs_cdtm.thresholds.objectives import Objective

_NAMED_CLASSES = 10


def headline(outcome: Outcome) -> str:
    model = outcome.model
    is_about_one = model.recipe.objective not in ("balanced", "accuracy") and model.cut
    is_macro = model.recipe.objective == "f1" and len(model.classes) > 2
    about = f" for '{model.classes[model.positive]}'" if is_about_one and not is_macro else ""
    return f"{model.recipe}{about} predicts: {_listed(outcome.predicted_counts)}."


def _listed(counts: dict[str, int]) -> str:
    """Of many classes, only the most predicted are named."""
    named = list(counts)
    if len(named) > _NAMED_CLASSES:
        named = sorted(filter(counts.get, named), key=lambda name: -counts[name])[:_NAMED_CLASSES]
    listed = ", ".join(f"{name} ({counts[name]:,})" for name in named)
    n_left = sum(counts.values()) - sum(counts[name] for name in named)
    return f"{listed}, and other classes ({n_left:,})" if n_left else listed


def target_note(outcome: Outcome) -> str | None:
    """With chosen labels a target is only aimed at, so say what is known of the result."""
    model, asked = outcome.model, Objective.parse(outcome.model.recipe.objective)
    if asked.goal not in ("precision", "recall") or not outcome.file:
        return None
    if not outcome.file.training.is_chosen:
        return None
    said = "With chosen labels the cut rests on the model's own probabilities, which may be off."
    for evaluation in outcome.evaluations:
        metrics = evaluation.estimate.metrics.set_index(["class", "metric"])
        found = metrics.loc[str(model.classes[model.positive]), asked.goal]
        if evaluation.source == "audit" and not np.isnan(found["value"]):
            verdict = ", short of the target" * bool(found["high"] < asked.target)
            return f"{said} The audit finds a {asked.goal} of {_with_interval(found)}{verdict}."
    return f"{said} An audit would measure its {asked.goal}."


def metric_table(evaluation: Evaluation) -> tuple[list[str], list[list[str]]]:
    """Return a header, and a line for each class and each mean. Brackets hold 95% intervals."""
    metrics = evaluation.estimate.metrics.set_index(["class", "metric"])
    classes = evaluation.estimate.confusion.index

    def cell(label: str, metric: str) -> str:
        return _with_interval(metrics.loc[label, metric], is_count=metric == "count")

    header = ["class", "recall", "precision", "rows"]
    lines = [[name, *(cell(name, m) for m in ("recall", "precision", "count"))] for name in classes]
    means = {"G-mean": "g_mean", "Mean": "balanced_accuracy"}
    is_measured = metrics["value"].xs("recall", level="metric").count() > 1
    lines += [[name, cell("", m) if is_measured else "n/a", "", ""] for name, m in means.items()]
    if (unmoved := evaluation.unmoved_recalls) is not None:
        measured = unmoved[~np.isnan(unmoved)]
        plain_means = [np.prod(measured ** (1 / len(measured))), measured.mean()]
        header.append("recall with no move")
        for line, recall in zip(
            lines, [*unmoved, *(plain_means if is_measured else [np.nan] * 2)], strict=True
        ):
            line.append("n/a" if np.isnan(recall) else f"{recall:.3f}")
    return header, lines


def _with_interval(line: Any, *, is_count: bool = False) -> str:
    value, low, high = line[["value", "low", "high"]]
    if np.isnan(value):
        return "n/a"
    if is_count:
        return f"{value:,.0f}" + (f" ({low:,.0f}-{high:,.0f})" if low < high else "")
    return f"{value:.3f} ({low:.2f}-{high:.2f})"
