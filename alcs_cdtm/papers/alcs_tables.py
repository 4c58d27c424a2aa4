"""The ALCS paper's tables in its own layout, with each printed value beside ours."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from alcs_cdtm.papers.alcs_printed import (
    DATASETS,
    METHODS,
    gap_causes,
    has_the_papers_rows,
    known_gaps,
    printed_cells,
    printed_table,
)
from alcs_cdtm.reporting.comparisons import RankComparison
from alcs_cdtm.reporting.outputs import PaperComparison
from alcs_cdtm.reporting.phrases import p_text
from alcs_cdtm.reporting.published import (
    DIFFERS,
    PrintedCells,
    agreement,
    cells_table,
    side_by_side,
)
from alcs_cdtm.reporting.score_tables import RunResults, ScoreTable
from alcs_cdtm.reporting.tables import dataset_facts
from alcs_cdtm.reporting.text_table import TextTable
from alcs_cdtm.runner.execution.plan import Plan
from alcs_cdtm.stats import ALPHA

_COLUMN_TITLES = {
    "mnic": "MNIC",
    "accuracy": "Acc",
    "f1_macro": "F1-macro",
    "alc_accuracy": "ALC-Acc",
    "alc_f1_macro": "ALC-F1-macro",
}
_NO_VERDICT = (
    "This run gives no verdict on the paper's significance tests, which need its nine datasets "
    "and six methods."
)


class _Judged(NamedTuple):
    table: TextTable
    verdict: str


def beside_the_paper(results: RunResults) -> PaperComparison:
    """Return the paper's form of each table that the config shows."""
    plan, shown = results.plan, results.plan.config.tables
    leading, details, notes = [], [], []
    if "datasets" in shown and (datasets := _datasets_table(plan)):
        leading.append(datasets)
    if "scores" in shown:
        for score_table in results.score_tables:
            if printed := _printed_for(score_table, plan):
                leading.append(_cells_table(score_table, printed, results))
                details += _gaps_tables(score_table, printed)
    tests = _tests_table(results)
    if tests and "wilcoxon" in shown:
        leading.append(tests)
    elif tests and shown:
        details.append(tests.table)
    elif "wilcoxon" in shown:
        notes.append(_NO_VERDICT)

    is_the_papers = {method.name for method in plan.methods} <= set(METHODS) and all(
        given.is_builtin and name in DATASETS for name, given in plan.inputs.items()
    )
    covers_the_run = (
        is_the_papers
        and shown in (["scores"], ["wilcoxon"])
        and {each.metric for each in results.score_tables} <= set(_COLUMN_TITLES)
        and bool(leading)
    )
    return PaperComparison(
        tables=[each.table for each in leading],
        details=details,
        notes=notes,
        verdict=" ".join(each.verdict for each in leading),
        covers_the_run=covers_the_run,
    )


def _printed_for(score_table: ScoreTable, plan: Plan) -> PrintedCells:
    """Return the printed cell of each dataset and method that this table has a score for."""
    return {
        (dataset, method): printed
        for dataset, method in score_table.means.stack().dropna().index
        if plan.inputs[dataset].is_builtin
        and (printed := printed_cells().get((dataset, method, score_table.metric)))
    }


def _cells_table(
    score_table: ScoreTable,
    printed: PrintedCells,
    results: RunResults,
) -> _Judged:
    """Lay out one metric of Tables 2 to 4."""
    table, verdict = cells_table(score_table, printed, results), agreement(score_table, printed)
    for row in table.rows:
        if results.plan.inputs[row[0]].is_builtin:
            row[0] = row[0].capitalize()
    table.notes.insert(
        0,
        f"{verdict}. {DIFFERS} marks a mean of ours that is further from the printed mean than "
        "the printed standard deviation. Where that deviation is 0, the two must be equal.",
    )
    if comparison := _papers_comparison(score_table, results.plan):
        if len(score_table.means.columns) == len(METHODS):  # one more would move every rank
            table.footer = _footer(score_table, comparison)
        table.notes.append(_friedman_note(score_table.metric, comparison))
    else:
        table.notes.append(_NO_VERDICT)
    return _Judged(table, f"{_COLUMN_TITLES[score_table.metric]}: {verdict}.")


def _papers_comparison(score_table: ScoreTable, plan: Plan) -> RankComparison | None:
    """Return the tests of the paper's methods, if the table has them on the paper's datasets."""
    if score_table.metric not in _COLUMN_TITLES or not set(METHODS) <= set(score_table.means):
        return None
    if not has_the_papers_rows(score_table, plan):
        return None
    return RankComparison(
        score_table.means.dropna()[list(METHODS)],
        "ALCS",
        higher_is_better=score_table.higher_is_better,
        wilcoxon=score_table.presentation.statistics.wilcoxon,
    )


def _footer(score_table: ScoreTable, comparison: RankComparison) -> list[list[str]]:
    summaries = printed_table("summaries")
    printed = summaries[summaries["metric"] == score_table.metric].set_index("method")
    footer = []
    for heading, ours, theirs in [
        ("Mean", score_table.means.mean(), printed["mean"]),
        ("Mean rank", comparison.mean_ranks, printed["rank"]),
    ]:
        if theirs.notna().all():  # Table 2 prints no means
            cells = [
                side_by_side(f"{ours[name]:.2f}", f"{theirs[name]:.2f}")
                for name in score_table.means
            ]
            footer.append([heading, *cells])
    return footer


def _printed_p(metric: str, method: str | None) -> float:
    """Return the p-value of a method's Wilcoxon test, or with no method of Friedman's test."""
    tests = printed_table("tests").fillna({"method": ""}).set_index(["metric", "method"])
    return float(tests.at[(metric, method or ""), "p_value"])


def _friedman_note(metric: str, comparison: RankComparison) -> str:
    ours, printed = comparison.friedman.p_value, _printed_p(metric, None)
    likeness = "as in the paper" if (ours < ALPHA) == (printed < ALPHA) else "unlike in the paper"
    found = "differ" if ours < ALPHA else "do not differ"
    return (
        f"Friedman's p is {p_text(ours)} (printed: {p_text(printed)}), so at {ALPHA} the methods "
        f"{found} significantly, {likeness}."
    )


def _gaps_tables(score_table: ScoreTable, printed: PrintedCells) -> list[TextTable]:
    """List the cells that do not match, with the cause of each."""
    rows_by_cause = defaultdict(list)
    for (dataset, method), cell in printed.items():
        if not cell.matches(ours := score_table.means.at[dataset, method]):
            cause = known_gaps().get((dataset, method, score_table.metric), "not listed")
            shown = f"{ours:.2f}" if np.isfinite(ours) else "not reached"
            theirs = f"{cell.mean:.2f} ± {cell.tolerance:.2f}"
            rows_by_cause[cause].append([cause, dataset, method, shown, theirs])
    if not rows_by_cause:
        return []
    causes = {name: gap for name, gap in gap_causes().items() if name in rows_by_cause}
    return [
        TextTable(
            f"gaps_{score_table.name}",
            f"Why cells differ from the paper. {score_table.title}",
            ["Cause", "Dataset", "Method", "Ours", "Printed"],
            [row for rows in rows_by_cause.values() for row in rows],
            notes=[f"{name} ({gap.status}): {gap.cause}" for name, gap in causes.items()],
            text_columns=3,
        )
    ]


def _tests_table(results: RunResults) -> _Judged | None:
    """Lay out Table 5, with Friedman's test below it."""
    title = "p-values of the Wilcoxon tests against ALCS. Ours, with the printed value in brackets"
    comparisons = {
        score_table.metric: comparison
        for score_table in results.score_tables
        if (comparison := _papers_comparison(score_table, results.plan))
    }
    if not comparisons:
        return None

    rows, are_alike = [], []
    for method in [*(name for name in METHODS if name != "ALCS"), None]:
        row = [method or "Friedman"]
        for metric, comparison in comparisons.items():
            ours = (comparison.wilcoxon[method] if method else comparison.friedman).p_value
            printed = _printed_p(metric, method)
            are_alike.append((ours < ALPHA) == (printed < ALPHA))
            row.append(side_by_side(p_text(ours), p_text(printed), differs=not are_alike[-1]))
        rows.append(row)
    verdict = f"{sum(are_alike)} of {len(are_alike)} tests decide alike at {ALPHA}."
    notes = [
        f"{verdict} {DIFFERS} marks a test that is significant for us or in the paper, but not "
        "both. The last row is Friedman's test of all six methods, from below Tables 2 to 4.",
        "The printed Wilcoxon values are normal approximations that leave out Glass.",
    ]
    header = ["Method", *(_COLUMN_TITLES[metric] for metric in comparisons)]
    *wilcoxon, friedman = rows
    table = TextTable("printed_tests", title, header, wilcoxon, footer=[friedman], notes=notes)
    return _Judged(table, verdict)


def _datasets_table(plan: Plan) -> _Judged | None:
    """Lay out Table 1."""
    facts, printed = dataset_facts(plan), printed_table("datasets").set_index("dataset")
    rows, differences = [], []
    for name in facts.index.intersection(printed.index):
        if not plan.inputs[name].is_builtin:
            continue
        row = [name.capitalize()]
        for fact in facts:
            ours, theirs = facts.at[name, fact], printed.at[name, fact]
            row.append(side_by_side(f"{ours:g}", f"{theirs:g}", differs=ours != theirs))
            if ours != theirs:
                differences.append(f"{name.capitalize()}'s {fact} ({ours:g}, printed {theirs:g})")
        rows.append(row)
    if not rows:
        return None
    exceptions = f", but for {', '.join(differences)}" if differences else ""
    verdict = f"The datasets are as printed{exceptions}."
    header = ["Dataset", "Rows", "Features", "Classes", "Imbalance ratio"]
    title = "The datasets. Ours, with the printed value in brackets"
    return _Judged(TextTable("printed_datasets", title, header, rows, notes=[verdict]), verdict)
