"""The tables of scores, tests and datasets."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from alcs_cdtm import stats
from alcs_cdtm.experiments.execution.plan import Plan
from alcs_cdtm.reporting.comparison import Comparison
from alcs_cdtm.reporting.findings import Finding, Results
from alcs_cdtm.reporting.grid import Best, Grid
from alcs_cdtm.reporting.result_frames import Scores


def p_text(p_value: float) -> str:
    return f"{p_value:.4f}" if p_value >= 0.001 else f"{p_value:.2e}"


def scores_grids(results: Results) -> Iterator[Grid]:
    return (_scores_grid(finding, results.scores, results.plan) for finding in results.findings)


def _scores_grid(finding: Finding, scores: Scores, plan: Plan) -> Grid:
    means, comparison, decimals = finding.means, finding.comparison, finding.about.decimals
    shown, runs = means.round(decimals), scores.table(finding.learner, finding.metric, "n")
    best = shown.max(axis=1) if finding.about.higher_is_better else shown.min(axis=1)

    def cell(dataset: str, method: str) -> str:
        mean, names = means.at[dataset, method], (dataset, finding.learner, method)
        if np.isnan(mean):
            return "failed" if names in scores.failed else "not scored"
        if np.isinf(mean):
            return f"> {scores.queries[names]}"
        spread = f"± {finding.stds.at[dataset, method]:.{decimals}f}"
        text = f"{mean:.{decimals}f} {spread if runs.at[dataset, method] > 1 else '(1 run)'}"
        return Best(text) if shown.at[dataset, method] == best[dataset] else text

    rows = [[dataset, *(cell(dataset, method) for method in means)] for dataset in means.index]
    rows += [[dataset, *["absent"] * means.shape[1]] for dataset in plan.absent]
    grid = Grid(finding.name, finding.title, ["Dataset", *means], rows)
    if comparison:
        overall = means.dropna().mean()
        grid.footer = [
            ["Mean", *(f"{mean:.{decimals}f}" if np.isfinite(mean) else "-" for mean in overall)],
            ["Mean rank", *(f"{rank:.2f}" for rank in comparison.mean_ranks)],
        ]
        grid.notes.append(friedman_text(comparison))
        if left_out := list(means.index.difference(comparison.ranks.index)):
            grid.notes.append(f"Statistics leave out the incomplete rows: {', '.join(left_out)}.")
    if np.isinf(means.to_numpy(float)).any():
        grid.notes.append("> n: some run had not found the classes after n labels; it ranks last.")
    grid.notes += _remarks(finding, plan, runs)
    grid.notes += scores.notes.get(finding.learner, [])
    return grid


def _remarks(finding: Finding, plan: Plan, runs: pd.DataFrame) -> list[str]:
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


def friedman_text(comparison: Comparison) -> str:
    plain, adjusted = comparison.friedman, comparison.iman_davenport
    if comparison.exact_p is None:
        refined = f"Iman-Davenport p = {p_text(adjusted.p_value)} (F {adjusted.statistic:.2f})"
    else:
        refined = f"exact p = {p_text(comparison.exact_p)}"
    return (
        f"Friedman p = {p_text(plain.p_value)} (chi-squared {plain.statistic:.2f}), "
        f"{refined}; n = {comparison.n_datasets} datasets."
    )


def tests_grids(results: Results) -> Iterator[Grid]:
    return (tests_grid(f.comparison, f.name, f.title) for f in results.findings if f.comparison)


def tests_grid(comparison: Comparison, name: str, title: str) -> Grid:
    wilcoxon_p = np.array([test.p_value for test in comparison.wilcoxon.values()])
    adjusted = dict(zip(comparison.wilcoxon, stats.holm(wilcoxon_p), strict=True))
    rows = []
    for method, rank in comparison.mean_ranks.items():
        row = [method, f"{rank:.2f}", f"{comparison.best_counts[method]:.1f}"]
        if method == comparison.control:
            rows.append([*row, "control", "", "", ""])
            continue
        holm, wilcoxon = comparison.holm[method], comparison.wilcoxon[method]
        row += [f"{holm.statistic:.2f}", p_text(holm.p_value)]
        row += [f"{p_text(wilcoxon.p_value)} ({wilcoxon.distribution})", p_text(adjusted[method])]
        rows.append(row)
    return Grid(
        f"tests_{name}",
        f"Tests against {comparison.control}. {title}",
        ["Method", "Mean rank", "Best on", "z", "Holm p", "Wilcoxon p", "Wilcoxon-Holm p"],
        rows,
        notes=[
            friedman_text(comparison),
            "Tests are two-sided. z compares mean ranks; above 0, the control is ahead.",
        ],
    )


def wilcoxon_grids(results: Results) -> Iterator[Grid]:
    """Put the Wilcoxon p-values of several metrics side by side."""
    tested = {f: f.comparison for f in results.findings if f.comparison}
    if not tested:
        return
    first = next(iter(tested.values()))
    learners_differ = len({finding.metric for finding in tested}) < len(tested)
    used = {test.distribution for each in tested.values() for test in each.wilcoxon.values()}
    yield Grid(
        "wilcoxon",
        f"Wilcoxon signed-rank p-values against {first.control}",
        ["Method", *(f"{f.metric} {f.learner}" if learners_differ else f.metric for f in tested)],
        [
            [method, *(p_text(each.wilcoxon[method].p_value) for each in tested.values())]
            for method in first.wilcoxon
        ],
        footer=[["Datasets", *(str(each.n_datasets) for each in tested.values())]],
        notes=[f"Two-sided, from the {' or '.join(sorted(used))} distribution; not adjusted."],
    )


def dataset_facts(plan: Plan) -> pd.DataFrame:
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
