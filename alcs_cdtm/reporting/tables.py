"""The tables of scores and of datasets."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from alcs_cdtm.reporting import phrases
from alcs_cdtm.reporting.comparison import Comparison
from alcs_cdtm.reporting.findings import Finding, Results
from alcs_cdtm.reporting.grid import Best, Grid
from alcs_cdtm.reporting.phrases import p_text as p_text
from alcs_cdtm.reporting.result_frames import Scores

if TYPE_CHECKING:
    from alcs_cdtm.experiments.execution.plan import Plan


def scores_grids(results: Results) -> Iterator[Grid]:
    plan, scores = results.plan, results.scores
    for finding in results.findings:
        grid = scores_grid(finding, partial(_no_number, finding, scores), plan.absent)
        if scores.queries and np.isinf(finding.means.to_numpy(float)).any():
            goal = "found the classes" if finding.metric == "mnic" else "reached the score"
            grid.notes.append(f"> n: some run had not {goal} after n labels; it ranks last.")
        grid.notes += _remarks(finding, plan, scores.table(finding.learner, finding.metric, "n"))
        grid.notes += scores.notes.get(finding.learner, [])
        yield grid


def _no_number(finding: Finding, scores: Scores, dataset: str, method: str) -> str | None:
    names = (dataset, finding.learner, method)
    if np.isnan(finding.means.at[dataset, method]):
        return "failed" if names in scores.failed else "not scored"
    return f"> {scores.queries[names]}" if names in scores.queries else None


def scores_grid(
    finding: Finding,
    explain: Callable[[str, str], str | None] = lambda dataset, method: None,
    absent: Iterable[str] = (),
) -> Grid:
    """Tabulate the means. `explain` words a dataset's and method's cell that is not finite."""
    layout, means, comparison = finding.presentation.layout, finding.means, finding.comparison
    has_spread = layout.spread and bool(finding.stds.notna().any(axis=None))
    rows = list(_score_rows(finding, explain, has_spread))
    rows += [[dataset, *["absent"] * means.shape[1]] for dataset in absent]
    grid = Grid(finding.name, finding.title, ["Dataset", *means], rows)
    if comparison:
        grid.footer = _footer(finding, comparison)
        grid.notes.append(phrases.friedman_text(comparison))
        if left_out := list(means.index.difference(comparison.ranks.index)):
            grid.notes.append(f"Statistics leave out the incomplete rows: {', '.join(left_out)}.")
        grid.notes.append(f"Wins, ties and losses are those of {comparison.control}.")
    if layout.marks:
        grid.notes += _legend(finding)
    grid.caption = (
        f"{finding.title}.{' Mean ± standard deviation over the runs.' * has_spread} "
        "The best on each dataset is in bold."
    )
    return grid.transposed("Method") if layout.transpose else grid


def _score_rows(
    finding: Finding, explain: Callable[[str, str], str | None], has_spread: bool
) -> Iterator[list[str]]:
    decimals, stds = finding.decimals, finding.stds.to_numpy(float)
    means = finding.means.to_numpy(float)
    shown = finding.means.round(decimals)
    best = shown.max(axis=1) if finding.about.higher_is_better else shown.min(axis=1)
    is_best = shown.eq(best, axis=0).to_numpy()
    ran_once = np.zeros(means.shape) if finding.runs is None else finding.runs.to_numpy() == 1
    for row, dataset in enumerate(finding.means.index):
        folds = finding.by_dataset.get(dataset) if finding.presentation.layout.marks else None
        cells = [dataset]
        for column, method in enumerate(finding.means):
            mean, std = means[row, column], stds[row, column]
            text = "-" if np.isnan(mean) else phrases.number_text(mean, decimals)
            if not np.isfinite(mean):
                cells.append(explain(dataset, method) or text)
                continue
            if has_spread and np.isfinite(std):
                text += " (1 run)" if ran_once[row, column] else f" ± {std:.{decimals}f}"
            text = phrases.marked(text, folds.against_control.get(method) if folds else None)
            cells.append(Best(text) if is_best[row, column] else text)
        yield cells


def _footer(finding: Finding, comparison: Comparison) -> list[list[str]]:
    means = [
        phrases.number_text(mean, finding.decimals) if np.isfinite(mean) else "-"
        for mean in finding.means.dropna().mean()
    ]
    has_marks = finding.presentation.layout.marks
    counts = {
        other: phrases.marked(phrases.counts_text(pair), pair if has_marks else None)
        for other, pair in comparison.against_control.items()
    }
    return [
        ["Mean", *means],
        ["Mean rank", *(f"{rank:.2f}" for rank in comparison.mean_ranks)],
        ["Win/tie/loss", *(counts.get(method, "control") for method in comparison.methods)],
    ]


def _legend(finding: Finding) -> list[str]:
    """Say what was tested even if nothing is marked, as that is a result too."""
    folds, overall = next(iter(finding.by_dataset.values()), None), finding.comparison
    legend = [phrases.marks_text(folds, " on that dataset")] if folds else []
    if overall and folds:
        return [*legend, f"Beside the counts, the marks are from {phrases.test_text(overall)}."]
    return [phrases.marks_text(overall, " over all datasets")] if overall else legend


def _remarks(finding: Finding, plan: "Plan", runs: pd.DataFrame) -> list[str]:
    """Return the protocol's remarks on a table, and say why a method was not repeated."""
    own_repeats = {method.name: method.repeats for method in plan.methods}
    ran_once = set(runs.columns[(runs == 1).any()])
    remarks, unrepeated = [], []
    for protocol, cell in plan.cells:
        if cell.setting == finding.learner and finding.metric in cell.metrics:
            n_classes = len(plan.inputs[cell.dataset].dataset.classes)
            remarks.append(protocol.remark(finding.metric, cell, n_classes))
            repeats = own_repeats[cell.method.name] or protocol.repeats
            if cell.method.name in ran_once and repeats > 1 and not cell.method.takes_seed:
                unrepeated.append(cell.method.name)
    if unrepeated:
        remarks.append(
            f"Not repeated: {', '.join(dict.fromkeys(unrepeated))}. A method is repeated only if "
            "it takes a random_state that the config leaves open."
        )
    return [remark for remark in dict.fromkeys(remarks) if remark]


def dataset_facts(plan: "Plan") -> pd.DataFrame:
    facts = {}
    for name, dataset in plan.datasets.items():
        counts = np.bincount(dataset.y)
        facts[name] = (*dataset.X.shape, len(counts), round(counts.max() / counts.min(), 2))
    return pd.DataFrame(facts, index=["rows", "features", "classes", "imbalance"]).T


def datasets_grids(results: Results) -> Iterator[Grid]:
    plan = results.plan
    rows = [
        [
            name,
            *(f"{fact:.0f}" for fact in facts.iloc[:3]),
            f"{facts['imbalance']:.2f}",
            ", ".join(map(str, sorted(np.bincount(plan.datasets[name].y), reverse=True))),
        ]
        for name, facts in dataset_facts(plan).iterrows()
    ]
    rows += [[name, *["absent"] * 5] for name in plan.absent]
    header = ["Dataset", "Rows", "Features", "Classes", "Imbalance ratio", "Class sizes"]
    yield Grid("datasets", "Datasets", header, rows)
