"""The tables of mean scores and of datasets, and the preview of a run."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

import numpy as np
import pandas as pd

from alcs_cdtm.reporting import phrases
from alcs_cdtm.reporting.comparisons import RankComparison
from alcs_cdtm.reporting.score_tables import RunResults, ScoreTable
from alcs_cdtm.reporting.scores import Scores
from alcs_cdtm.reporting.text_table import Best, TextTable, file_stem
from alcs_cdtm.runner.execution.plan import Plan
from alcs_cdtm.wording import listed

# What stands in a cell that has no finite score, by dataset and method.
StandIns = Mapping[tuple[str, str], str]


def means_tables(results: RunResults) -> Iterator[TextTable]:
    plan, scores = results.plan, results.scores
    for score_table in results.score_tables:
        table = means_table(score_table, stand_ins(score_table, scores), plan.absent)
        table.notes += protocol_notes(score_table, results)
        table.notes += _unrepeated_notes(score_table, plan)
        table.notes += scores.notes.get(score_table.learner, [])
        yield table


def stand_ins(score_table: ScoreTable, scores: Scores) -> StandIns:
    """Say of each cell without a finite score why it has none."""
    means, texts = score_table.means, {}
    for row, column in zip(*np.nonzero(~np.isfinite(means.to_numpy(float))), strict=True):
        dataset, method = means.index[row], means.columns[column]
        names = (dataset, score_table.learner, method)
        if np.isnan(means.iat[row, column]):
            texts[dataset, method] = "failed" if names in scores.failed else "not scored"
        elif names in scores.queries:
            texts[dataset, method] = f"> {scores.queries[names]}"
    return texts


def means_table(
    score_table: ScoreTable, stand_ins: StandIns | None = None, absent: Iterable[str] = ()
) -> TextTable:
    """Tabulate the means, with the ranks and the marks of significance."""
    layout, means = score_table.layout, score_table.means
    has_spread = layout.spread and bool(score_table.stds.notna().any(axis=None))
    rows = list(_mean_rows(score_table, stand_ins or {}, has_spread))
    rows += [[dataset, *["absent"] * means.shape[1]] for dataset in absent]
    table = TextTable(score_table.name, score_table.title, ["Dataset", *means], rows)
    if comparison := score_table.comparison:
        table.footer = _footer(score_table, comparison)
        table.notes.append(phrases.friedman_text(comparison))
        if left_out := list(means.index.difference(comparison.ranks.index)):
            table.notes.append(f"Statistics leave out the incomplete rows: {', '.join(left_out)}.")
        table.notes.append(
            f"Wins, ties and losses are those of {comparison.control} against each other method."
        )
    if layout.marks:
        table.notes += _legend(score_table)
    spread = " Mean ± standard deviation over the runs." if has_spread else ""
    table.caption = f"{score_table.title}.{spread} The best on each dataset is in bold."
    return table.transposed("Method") if layout.transpose else table


def _mean_rows(
    score_table: ScoreTable, stand_ins: StandIns, has_spread: bool
) -> Iterator[list[str]]:
    decimals, runs = score_table.decimals, score_table.runs
    means, stds = score_table.means.to_numpy(float), score_table.stds.to_numpy(float)
    is_best = score_table.is_best.to_numpy()
    ran_once = np.zeros(means.shape, dtype=bool) if runs is None else runs.to_numpy() == 1
    for row, dataset in enumerate(score_table.means.index):
        folds = score_table.by_dataset.get(dataset) if score_table.layout.marks else None
        cells = [dataset]
        for column, method in enumerate(score_table.means):
            mean, std = means[row, column], stds[row, column]
            text = "-" if np.isnan(mean) else phrases.number_text(mean, decimals)
            if not np.isfinite(mean):
                cells.append(stand_ins.get((dataset, method), text))
                continue
            if has_spread and np.isfinite(std):
                text += " (1 run)" if ran_once[row, column] else f" ± {std:.{decimals}f}"
            if folds:
                text = phrases.marked(text, folds.against_control.get(method))
            cells.append(Best(text) if is_best[row, column] else text)
        yield cells


def _footer(score_table: ScoreTable, comparison: RankComparison) -> list[list[str]]:
    means = [
        phrases.number_text(mean, score_table.decimals) if np.isfinite(mean) else "-"
        for mean in score_table.means.dropna().mean()
    ]
    counts = {
        other: phrases.marked(phrases.counts_text(pair), pair if score_table.layout.marks else None)
        for other, pair in comparison.against_control.items()
    }
    return [
        ["Mean", *means],
        ["Mean rank", *(f"{rank:.2f}" for rank in comparison.mean_ranks)],
        ["Win/tie/loss", *(counts.get(method, "control") for method in comparison.methods)],
    ]


def _legend(score_table: ScoreTable) -> list[str]:
    """Say what was tested even if nothing is marked, as that is a result too."""
    over_folds = next(iter(score_table.by_dataset.values()), None)
    over_datasets = score_table.comparison
    legend = []
    if over_folds:
        legend.append(phrases.marks_text(over_folds, " on that dataset"))
    if over_datasets and over_folds:
        legend.append(f"Any mark beside the wins is from {phrases.test_text(over_datasets)}.")
    elif over_datasets:
        legend.append(phrases.marks_text(over_datasets, " over all datasets"))
    return legend


def protocol_notes(score_table: ScoreTable, results: RunResults) -> list[str]:
    """Return what a reader must know of how this table's scores were measured."""
    plan, notes = results.plan, []
    if results.scores.queries and np.isinf(score_table.means.to_numpy(float)).any():
        goal = "found the classes" if score_table.metric == "mnic" else "reached the score"
        notes.append(f"> n: some run had not {goal} after n labels; it ranks last.")
    for protocol, cell in plan.cells_of(score_table.learner, score_table.metric):
        n_classes = len(plan.inputs[cell.dataset].dataset.classes)
        if remark := protocol.remark(score_table.metric, cell, n_classes):
            notes.append(remark)
    return list(dict.fromkeys(notes))


def _unrepeated_notes(score_table: ScoreTable, plan: Plan) -> list[str]:
    """Say why a method ran once although the config asks for repeats."""
    if (runs := score_table.runs) is None:
        return []
    own_repeats = {method.name: method.repeats for method in plan.methods}
    ran_once = set(runs.columns[(runs == 1).any()])
    unrepeated = []
    for protocol, cell in plan.cells_of(score_table.learner, score_table.metric):
        repeats = own_repeats[cell.method.name] or protocol.repeats
        if cell.method.name in ran_once and repeats > 1 and not cell.method.takes_seed:
            unrepeated.append(cell.method.name)
    if not unrepeated:
        return []
    return [
        f"Not repeated: {', '.join(dict.fromkeys(unrepeated))}. A method is repeated only if "
        "it takes a random_state that the config leaves open."
    ]


def overview_tables(results: RunResults) -> Iterator[TextTable]:
    """Yield a table for each metric: every method's mean and mean rank under every setting."""
    layout = results.plan.config.layout
    methods = [method.name for method in results.plan.methods]
    for metric, score_tables in results.by_metric.items():
        columns = [_overview_column(each) for each in score_tables]
        comparisons = [each.comparison for each in score_tables if each.comparison]
        table = TextTable(
            file_stem("overview", metric),
            f"{score_tables[0].metric_info.title}: mean over datasets (mean rank)",
            ["Method", *(each.learner or "Mean" for each in score_tables)],
            [[method, *(column[method] for column in columns)] for method in methods],
            footer=[["Datasets", *(str(len(each.means.dropna())) for each in score_tables)]],
            notes=[phrases.marks_text(comparisons[0])] if comparisons and layout.marks else [],
            best_in="column",
        )
        yield table.transposed("Setting") if layout.transpose else table


def _overview_column(score_table: ScoreTable) -> dict[str, str]:
    decimals, comparison = score_table.decimals, score_table.comparison
    means = score_table.means.dropna().mean().round(decimals)
    best = means.max() if score_table.higher_is_better else means.min()
    column = {}
    for method, mean in means.items():
        text = "-" if np.isnan(mean) else f"{mean:.{decimals}f}"
        if comparison:
            text += f" ({comparison.mean_ranks[method]:.2f})"
            if score_table.layout.marks:
                text = phrases.marked(text, comparison.against_control.get(method))
        column[method] = Best(text) if mean == best else text
    return column


def dataset_facts(plan: Plan) -> pd.DataFrame:
    facts = {}
    for name, dataset in plan.datasets.items():
        counts = np.bincount(dataset.y)
        facts[name] = (*dataset.X.shape, len(counts), round(counts.max() / counts.min(), 2))
    return pd.DataFrame(facts, index=["rows", "features", "classes", "imbalance"]).T


def datasets_tables(results: RunResults) -> Iterator[TextTable]:
    plan = results.plan
    rows = [
        [
            name,
            *(f"{facts[count]:.0f}" for count in ("rows", "features", "classes")),
            f"{facts['imbalance']:.2f}",
            ", ".join(map(str, sorted(np.bincount(plan.datasets[name].y), reverse=True))),
        ]
        for name, facts in dataset_facts(plan).iterrows()
    ]
    rows += [[name, *["absent"] * 5] for name in plan.absent]
    header = ["Dataset", "Rows", "Features", "Classes", "Imbalance ratio", "Class sizes"]
    yield TextTable("datasets", "Datasets", header, rows)


def preview_table(plan: Plan, stored: set[str]) -> TextTable:
    """Tabulate what a run would find in the store, and what it would compute."""
    keys = {cell.key for _, cell in plan.cells}  # two methods may share their cells
    n_cells = Counter(cell.method.name for _, cell in plan.cells)
    missing = [cell for _, cell in plan.cells if cell.key not in stored]
    rows = []
    for method, count in n_cells.items():
        lacking = [cell.dataset for cell in missing if cell.method.name == method]
        datasets = list(dict.fromkeys(lacking))
        where = "all" if len(datasets) == len(plan.inputs) > 1 else listed(datasets) or "none"
        rows.append([method, where, f"{count - len(lacking):,}", f"{len(lacking):,}"])
    title = f"{plan.name}: {len(keys & stored):,} cells stored, {len(keys - stored):,} to compute"
    header = ["Method", "Would run on", "Stored", "To compute"]
    return TextTable("preview", title, header, rows, text_columns=2)
