"""Computing a config's metrics from the stored predictions. Nothing is fitted here."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace

import numpy as np

from alcs_cdtm.errors import InputError
from alcs_cdtm.experiments.execution.plan import Plan
from alcs_cdtm.experiments.predictions import Predictions, from_bytes
from alcs_cdtm.experiments.result_cells import Cell, Result


@dataclass
class Scored:
    """By cell key: results with their metrics, why a metric failed, and lost predictions."""

    results: dict[str, Result] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    lost: set[str] = field(default_factory=set)


def score(plan: Plan, results: dict[str, Result], load: Callable[[str], bytes | None]) -> Scored:
    """Add the metrics to each result. With pooling, a repeat's first cell gets them all."""
    scored = Scored()
    class_sizes = {name: np.bincount(data.y) for name, data in plan.datasets.items()}
    # A metric's warning about one small fold would come hundreds of times.
    with warnings.catch_warnings(action="ignore"):
        for cells in _scored_together(plan):
            if any(cell.key not in results for cell in cells):
                continue
            stored = {
                cell.key: load(cell.key) for cell in cells if results[cell.key].has_predictions
            }
            if lost := {key for key, content in stored.items() if content is None}:
                scored.lost |= lost
                continue
            folds = [fold for content in stored.values() if content for fold in from_bytes(content)]
            folds = [Predictions.pooled(folds)] if plan.config.pooled and folds else folds
            first = cells[0]
            try:
                scored.results[first.key] = _with_metrics(
                    plan, first, results[first.key], folds, class_sizes[first.dataset]
                )
            except InputError as error:
                scored.failures[first.key] = str(error)
    return scored


def _scored_together(plan: Plan) -> list[list[Cell]]:
    together: dict[Hashable, dict[str, Cell]] = defaultdict(dict)
    for protocol, cell in plan.cells:
        if protocol.keeps_predictions:
            repeat = (protocol.name, cell.dataset, cell.setting, cell.method.name, cell.repeat)
            together[repeat if plan.config.pooled else cell.key][cell.key] = cell
    return [list(cells.values()) for cells in together.values()]


def _with_metrics(
    plan: Plan, cell: Cell, result: Result, folds: list[Predictions], class_sizes: np.ndarray
) -> Result:
    scores, notes = [], []
    scorers = [plan.config.scorers[name] for name in cell.metrics if name in plan.config.scorers]
    for fold in folds:
        for scorer in scorers:
            if not np.isnan(value := scorer(fold, class_sizes)):
                scores.append((scorer.name, fold.fold, value))
            elif len(np.unique(fold.truth)) < len(class_sizes):
                notes.append(f"a fold lacks a class, so it has no {scorer.name}; see 'pooled'")
            else:
                notes.append(f"{scorer.name} is not a number on a fold, which was left out")
    budget = cell.options.get("budget")
    return replace(
        result,
        scores=sorted([*scores, *result.scores], key=lambda score: score[1]),
        curves={metric: [(budget, value)] for metric, _, value in scores if budget},
        notes=notes + result.notes,
    )
