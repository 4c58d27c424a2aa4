"""The report on a classified file: for the terminal, as a table, as an HTML page and as JSON.

All four take their numbers from `figures`. The HTML page has no script and needs no other file.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from alcs_cdtm.html import render
from alcs_cdtm.prediction.costs import cost_table
from alcs_cdtm.prediction.doubts import doubted_labels
from alcs_cdtm.prediction.evaluation import INCLUDES_TRAINING_SET, ClassifiedFile, Evaluation
from alcs_cdtm.thresholds.objectives import Objective
from alcs_cdtm.wording import counted

if TYPE_CHECKING:
    from alcs_cdtm.prediction.model import Model

_ALL = ""  # the class under which an estimate lists its means
_NAMED_CLASSES = 10
_SOURCES_BY_TRUST = ("audit", "truth", "cross_validation")
_UNMEASURED = "That is unmeasured, as there are no labels to score it against."
_FROM_TRAINING = (
    "This file has no labels. The figures were measured when the model was trained, and apply only "
    "if this file is similar."
)
GENERATOR = "alcs-cdtm predict"
LEGEND = (
    "Recall is the share of a class's rows that the model finds. Precision is the share of the "
    "rows given that class that really belong to it. Mean and G-mean are the ordinary and the "
    "geometric mean of the recalls. Brackets hold 95% intervals."
)
_CURVE_POINTS = 200
MOST_SHOWN = 15
# The rows that are predicted again for all columns together, and the least and most for one.
_SHUFFLED_ROWS, _ROWS_PER_COLUMN = 6000, (30, 400)
_WIDE_TABLE = 1000  # columns


class MetricValue(NamedTuple):
    """A metric with its 95% interval. NaN stands for what the labels say nothing about."""

    value: float
    low: float
    high: float

    def as_share(self) -> str:
        if np.isnan(self.value):
            return "n/a"
        return f"{self.value:.3f} ({self.low:.2f}-{self.high:.2f})"

    def as_count(self) -> str:
        if np.isnan(self.value):
            return "n/a"
        if self.low < self.high:
            return f"{self.value:,.0f} ({self.low:,.0f}-{self.high:,.0f})"
        return f"{self.value:,.0f}"

    def as_json(self) -> list[float] | None:
        return None if np.isnan(self).any() else list(self)


class PrecisionRecallCurve(NamedTuple):
    """Recall and precision of one class at every threshold, and at the chosen one."""

    label: str
    points: list[tuple[float, float]]
    chosen: tuple[float, float] | None
    share: float  # the precision of guessing


def figures(evaluation: Evaluation) -> dict[tuple[str, str], MetricValue]:
    """Return every figure by class and metric. The means are under the class `_ALL`."""
    lines = evaluation.estimate.metrics.itertuples(index=False)
    found = {
        (label, metric): MetricValue(float(value), float(low), float(high))
        for label, metric, value, low, high in lines
    }
    if not _has_means(evaluation):
        for metric in ("balanced_accuracy", "g_mean"):
            found[_ALL, metric] = MetricValue(np.nan, np.nan, np.nan)
    return found


def _has_means(evaluation: Evaluation) -> bool:
    """One class's recall is no mean: a model that predicts only that class would get 1."""
    return evaluation.estimate.recalls().count() > 1


def headline(result: ClassifiedFile) -> list[str]:
    """Return the sentences that open a report: how good the model is, then what it predicts."""
    model = result.model
    pools = model.training_data.pools if model.training_data else []
    findings = (pool.screening.audit_finding() for pool in pools if pool.screening)
    # Of several audited pools, the classified one is what the reader will act on.
    own_audit = [each for each in result.evaluations if each.file == result.table.source]
    answer = verdict(model, own_audit or result.evaluations)
    if answer is None and model.verdict:
        answer = f"{_FROM_TRAINING} {model.verdict}"
    answer = answer or _UNMEASURED
    return [*filter(None, findings), f"How good is it? {answer}", _predicted(result)]


def verdict(model: "Model", evaluations: Sequence[Evaluation]) -> str | None:
    """Say how good the model is, by the most trustworthy source: an audit if there is one."""
    if not evaluations:
        return None
    best = min(evaluations, key=_distrust)
    said = []
    if best.source == "cross_validation" and model.has_biased_labels:
        said.append("That has not been fairly measured yet.")
    for each in [e for e in evaluations if e.source == "audit"] or [best]:
        said.append(summary(each))
        name, found = str(model.classes[model.positive]), figures(each)
        recall, precision = found[name, "recall"].value, found[name, "precision"].value
        is_about_one_class = len(model.classes) == 2 or "=" in model.spec.objective
        if is_about_one_class and not (np.isnan(recall + precision) or each.follows_screening):
            said.append(
                f"It finds {recall:.0%} of the '{name}' rows, and is right about {precision:.0%} "
                f"of the rows that it calls '{name}'."
            )
        said += each.caveats
    if best.source == "cross_validation" and not best.caveats:
        said.append("That holds for new rows only if they are like the labelled ones.")
    return " ".join(dict.fromkeys(said))


def _distrust(evaluation: Evaluation) -> int:
    if INCLUDES_TRAINING_SET in evaluation.caveats:
        return len(_SOURCES_BY_TRUST)
    return _SOURCES_BY_TRUST.index(evaluation.source)


def summary(evaluation: Evaluation) -> str:
    """Give the mean recall in a sentence, and say if it rests on only some of the classes."""
    if not _has_means(evaluation):
        return f"{evaluation.title}, too few classes were measured to give a mean recall."
    mean = figures(evaluation)[_ALL, "balanced_accuracy"].as_share()
    recalls = evaluation.estimate.recalls()
    whose = "the classifier's" if evaluation.follows_screening else "the"
    over = ""
    if evaluation.unmeasured:
        over = f" over the {recalls.count()} of {len(recalls)} classes that were measured"
    return f"{evaluation.title}, {whose} mean recall is {mean}{over}."


def _predicted(result: ClassifiedFile) -> str:
    model = result.model
    objective = model.spec.objective
    is_macro_f1 = objective == "f1" and len(model.classes) > 2
    about = ""
    if model.cut and objective not in ("balanced", "accuracy") and not is_macro_f1:
        about = f" for '{model.classes[model.positive]}'"
    if model.rests_on_names:
        return (
            f"By the names of the classes, the model predicts: {_listed(result.predicted_counts)}."
        )
    return f"{model.spec}{about} predicts: {_listed(result.predicted_counts)}."


def unusual_note(result: ClassifiedFile) -> str | None:
    if not (n_unusual := int(np.sum(result.last_columns.get("unusual", 0)))):
        return None
    return (
        f"The column 'unusual' marks {counted(n_unusual, 'row')} "
        f"({n_unusual / len(result.table):.1%}) as unlike the training rows. About 5% is normal."
    )


def _listed(counts: dict[str, int]) -> str:
    """Of many classes, only the most predicted are named."""
    named = list(counts)
    if len(named) > _NAMED_CLASSES:
        named = sorted(filter(counts.get, named), key=lambda name: -counts[name])[:_NAMED_CLASSES]
    listed = ", ".join(f"{name} ({counts[name]:,})" for name in named)
    n_left = sum(counts.values()) - sum(counts[name] for name in named)
    return f"{listed}, and other classes ({n_left:,})" if n_left else listed


def target_notes(model: "Model", evaluations: Sequence[Evaluation] = ()) -> list[str]:
    """With chosen labels a target is only aimed at, so say what is known of the result."""
    asked = Objective.parse(model.spec.objective)
    if asked.goal not in ("precision", "recall") or not model.has_biased_labels:
        return []
    said = (
        "The labelled rows are no random sample, so the threshold comes from the model's own "
        "probabilities, and may miss your target."
    )
    findings = []
    for evaluation in evaluations:
        found = figures(evaluation)[str(model.classes[model.positive]), asked.goal]
        if evaluation.source == "audit" and not np.isnan(found.value):
            is_short = asked.target is not None and found.high < asked.target
            shortfall = ", short of the target" if is_short else ""
            audit = f"The audit of {evaluation.file}" if evaluation.file else "The audit"
            findings.append(f"{audit} finds a {asked.goal} of {found.as_share()}{shortfall}.")
    known = " ".join(findings) or f"An audit would measure its {asked.goal}."
    return [f"{said} {known}"]


def metric_table(evaluation: Evaluation) -> tuple[list[str], list[list[str]]]:
    """Return a header, and a line for each class and each mean. Brackets hold 95% intervals."""
    found = figures(evaluation)
    classes = evaluation.estimate.confusion.index
    recall_name = "classifier's recall" if evaluation.follows_screening else "recall"
    count_name = "estimated rows" if evaluation.source == "audit" else "rows"
    header = ["class", recall_name, "precision", count_name]
    lines = []
    for name in classes:
        recall, precision = found[name, "recall"], found[name, "precision"]
        lines.append(
            [name, recall.as_share(), precision.as_share(), found[name, "count"].as_count()]
        )
    for title, metric in (("G-mean", "g_mean"), ("Mean", "balanced_accuracy")):
        lines.append([title, found[_ALL, metric].as_share(), "", ""])
    if (baseline := evaluation.baseline_recalls) is not None:
        measured = baseline[~np.isnan(baseline)]
        means = [np.nan, np.nan]
        if _has_means(evaluation):
            means = [np.prod(measured ** (1 / len(measured))), measured.mean()]
        header.append("recall at the default threshold")
        for line, plain_recall in zip(lines, [*baseline, *means], strict=True):
            line.append("n/a" if np.isnan(plain_recall) else f"{plain_recall:.3f}")
    return header, lines


def metric_rows(evaluations: Sequence[Evaluation], decimals: int) -> Iterator[list[object]]:
    """Yield the header and the lines of the file of metrics."""
    names_files = any(evaluation.file for evaluation in evaluations)
    header: list[object] = ["source", "class", "metric", "value", "low", "high"]
    yield [*header, "file"] if names_files else header
    for evaluation in evaluations:
        file = [evaluation.file] if names_files else []
        for (label, metric), numbers in figures(evaluation).items():
            if metric != "count":
                shown = [None if np.isnan(n) else round(n, decimals) for n in numbers]
                yield [evaluation.source, label, metric, *shown, *file]


def report_as_json(result: ClassifiedFile) -> dict[str, Any]:
    model = result.model
    training = model.training_data.training if model.training_data else None
    notes = training.warnings() if training else []
    return {
        "headline": " ".join(headline(result)),
        "objective": model.spec.objective,
        "positive": str(model.classes[model.positive]),
        "trained_on": len(training.rows) if training else 0,
        "predicted": [{"name": name, "count": n} for name, n in result.predicted_counts.items()],
        "evaluations": [_evaluation_as_json(each) for each in result.evaluations],
        "warnings": notes
        + model.threshold_notes()
        + target_notes(result.model, result.evaluations),
    }


def _evaluation_as_json(evaluation: Evaluation) -> dict[str, Any]:
    found = {key: value.as_json() for key, value in figures(evaluation).items()}
    return {
        "source": evaluation.source,
        "title": evaluation.title,
        "summary": summary(evaluation),
        "caveat": evaluation.caveat,
        "unmeasured": evaluation.unmeasured,
        "missed": evaluation.missed,
        "classes": [
            {"name": name, **{m: found[name, m] for m in ("recall", "precision", "count")}}
            for name in evaluation.estimate.confusion.index
        ],
        "mean_recall": found[_ALL, "balanced_accuracy"],
    }


def render_page(result: ClassifiedFile) -> str:
    best = next(iter(result.evaluations), None)
    return render(
        "alcs_cdtm.prediction",
        "page.html",
        generator=GENERATOR,
        source=Path(result.table.source).name,
        headline=headline(result),
        unusual=unusual_note(result),
        notes=result.notes
        + result.model.threshold_notes()
        + target_notes(result.model, result.evaluations),
        tables=[(each, *metric_table(each)) for each in result.evaluations],
        legend=LEGEND,
        best=best,
        curve=precision_recall(result, best) if best else None,
        influences=influences(result),
        is_wide=result.values.shape[1] > _WIDE_TABLE,
        costs=cost_table(result),
        doubted=doubted_labels(result, MOST_SHOWN),
    )


def precision_recall(result: ClassifiedFile, evaluation: Evaluation) -> PrecisionRecallCurve | None:
    from sklearn.metrics import precision_recall_curve

    positive = result.model.positive
    label = str(result.model.classes[positive])
    if not (is_positive := evaluation.truth == label).any():
        return None
    weights = np.ones(len(is_positive)) if evaluation.weights is None else evaluation.weights
    margins = evaluation.scored.margins(positive)
    precision, recall, _ = precision_recall_curve(is_positive, margins, sample_weight=weights)
    kept = np.unique(np.searchsorted(-recall[:-1], np.linspace(-1, 0, _CURVE_POINTS), "right") - 1)
    flagged = evaluation.scored.codes == positive
    chosen = None
    if flagged.any():
        found = weights[flagged & is_positive].sum()
        chosen = found / weights[is_positive].sum(), found / weights[flagged].sum()
    points = list(zip(recall[kept].tolist(), precision[kept].tolist(), strict=True))
    return PrecisionRecallCurve(
        label, points, chosen, float(np.average(is_positive, weights=weights))
    )


def influences(result: ClassifiedFile) -> list[tuple[str, float]]:
    """Return how far shuffling a column moves the scores, as a share of the largest such move."""
    model, values = result.model, result.values
    if len(values) < 2:
        return []
    rng = np.random.default_rng(0)
    n_columns = values.shape[1]
    n_rows = int(np.clip(_SHUFFLED_ROWS // n_columns, *_ROWS_PER_COLUMN))
    # Every predicted class gets as many rows, or what tells a rare one apart would not show.
    codes = result.scored.codes
    probabilities = 1 / np.bincount(codes)[codes]
    rows, donors = rng.choice(len(values), (2, n_rows), p=probabilities / probabilities.sum())
    before = result.scored[rows].softmax()
    tried = _columns_to_shuffle(values[rows], codes[rows])
    moves = []
    for columns in np.array_split(tried, 1 + len(tried) // 50):
        shuffled = np.tile(values[rows], (len(columns), 1, 1))
        for copy, column in zip(shuffled, columns, strict=True):
            copy[:, column] = values[donors, column]
        after = model.classify(shuffled.reshape(-1, n_columns)).softmax().reshape(-1, *before.shape)
        moves += np.abs(after - before).mean(axis=(1, 2)).tolist()
    names = np.array(model.schema.names, dtype=object)[tried]
    ranked = sorted(zip(names, moves, strict=True), key=lambda pair: -pair[1])
    return [(name, move / ranked[0][1]) for name, move in ranked[:MOST_SHOWN] if move > 0]


def _columns_to_shuffle(values: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Return all columns; of a wide table, those that differ most between the predicted classes.

    Each shuffled column has whole rows predicted again, so the time grows with the width squared.
    """
    if values.shape[1] <= _WIDE_TABLE:
        return np.arange(values.shape[1])
    ranks = pd.DataFrame(values).rank(na_option="top")
    differences = ranks.groupby(codes).mean().var(ddof=0).to_numpy()
    return np.sort(np.argsort(-differences, kind="stable")[: 2 * MOST_SHOWN])
