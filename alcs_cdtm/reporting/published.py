"""Any paper's printed scores: reading them, and showing ours beside them."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.reader import read_table
from alcs_cdtm.io.table import Table
from alcs_cdtm.io.writing import escape_formula
from alcs_cdtm.reporting.outputs import PaperComparison
from alcs_cdtm.reporting.score_tables import RunResults, ScoreTable
from alcs_cdtm.reporting.tables import protocol_notes, stand_ins
from alcs_cdtm.reporting.text_table import Best, TextTable
from alcs_cdtm.runner.config.keys import Config
from alcs_cdtm.wording import listed

DIFFERS = "≠"
# What `check` reads of a run: each compared cell, its printed mean, and how far ours may lie.
PRINTED_CELLS = "printed_cells.csv"
_HEADER = ["dataset", "learner", "method", "metric", "printed", "tolerance", "decimals", "gap"]
_MOST_DECIMALS = 8


class PrintedCell(NamedTuple):
    """`tolerance` is how far our mean may lie from it, and `gap` the known cause if it does not."""

    mean: float
    tolerance: float
    decimals: int = 2
    gap: str = ""

    def matches(self, ours: float) -> bool:
        """Within the tolerance, at the printed precision; so equal, where that is 0."""
        distance = round(abs(round(ours, self.decimals) - self.mean), self.decimals)
        return bool(distance <= self.tolerance)


class PrintedRow(NamedTuple):
    """A row of a file of printed scores. A blank metric or learner stands for any."""

    dataset: str
    method: str
    metric: str
    learner: str
    cell: PrintedCell  # with the printed standard deviation as its tolerance


PrintedCells = dict[tuple[str, str], PrintedCell]  # of one table, by dataset and method


def read_published(path: Path) -> list[PrintedRow]:
    table = read_table(path, expected=["dataset", "method", "mean"])
    names = [_texts(table, column) for column in ("dataset", "method", "metric", "learner")]
    for column in ("dataset", "method"):
        table.resolve_name(column)
    means, stds = table.numbers(table.resolve_name("mean")), np.zeros(len(table))
    if std := table.find_name("std"):
        stds = np.nan_to_num(table.numbers(std))
    metrics = np.array(names[2])
    decimals = {metric: _decimals(means[metrics == metric]) for metric in set(names[2])}
    rows: dict[tuple[str, ...], PrintedRow] = {}
    for row, (*name, gap) in enumerate(zip(*names, _texts(table, "gap"), strict=True)):
        if (key := tuple(part.casefold() for part in name)) in rows:
            raise InputError(
                f"{table.locate(table.resolve_name('mean'), row)}: '{name[1]}' on '{name[0]}' is "
                "there twice. Tell the rows apart in a column called metric or learner."
            )
        if not np.isnan(means[row]):
            cell = PrintedCell(float(means[row]), float(stds[row]), decimals[name[2]], gap)
            rows[key] = PrintedRow(name[0], name[1], name[2], name[3], cell)
    return list(rows.values())


def _texts(table: Table, name: str) -> list[str]:
    column = table.find_name(name)
    return table[column].tolist() if column else [""] * len(table)


def _decimals(means: np.ndarray) -> int:
    means = means[~np.isnan(means)]
    exact = (n for n in range(_MOST_DECIMALS) if np.allclose(means.round(n), means, 1e-12, 0))
    return next(exact, _MOST_DECIMALS)


def check_published(config: Config) -> None:
    """Refuse, before any work, a file that does not say which of the run's scores it holds."""
    path, shown = Path(str(config.published)), config.shown_metrics
    metrics = {row.metric.casefold() for row in read_published(path)}
    if "" in metrics and len(shown) > 1:
        raise InputError(
            f"{path} names no metric, and the run shows {listed(shown)}. Give the file a column "
            "'metric', or list only one under 'metrics'."
        )
    if not metrics & {"", *(name.casefold() for name in shown)}:
        raise InputError(f"{path} holds none of the run's metrics: {listed(shown)}.")


def beside_published(results: RunResults) -> PaperComparison:
    """Set each table beside the file that the config names under `published`."""
    rows = read_published(Path(str(results.plan.config.published)))
    tables, verdicts, compared = [], [], io.StringIO()
    writer = csv.writer(compared, lineterminator="\n")
    writer.writerow(_HEADER)
    for score_table in results.score_tables:
        if not (printed := _printed_for(score_table, rows, results.plan.config)):
            continue
        table = cells_table(score_table, printed, results)
        verdicts.append(f"{agreement(score_table, printed)}.")
        rule = f"{DIFFERS} marks a mean of ours that is further from the printed mean than"
        table.notes.insert(0, f"{verdicts[-1]} {rule} {_tolerance_text(results.plan.config)}.")
        table.notes += _gap_notes(score_table, printed)
        tables.append(table)
        for (dataset, method), cell in printed.items():
            names = (dataset, score_table.learner, method, score_table.metric)
            writer.writerow([*map(escape_formula, names), *cell[:3], escape_formula(cell.gap)])
    files = {PRINTED_CELLS: compared.getvalue().encode()}
    notes = list(_not_run(rows, results))
    return PaperComparison(tables, notes=notes, verdict=" ".join(verdicts), files=files)


def _printed_for(score_table: ScoreTable, rows: list[PrintedRow], config: Config) -> PrintedCells:
    """Return the printed cell of each score in the table, with the config's tolerance."""
    by_names = {
        (row.dataset.casefold(), row.method.casefold()): row.cell
        for row in rows
        if row.metric.casefold() in ("", score_table.metric.casefold())
        and row.learner.casefold() in ("", score_table.learner.casefold())
    }
    printed = {}
    for dataset, method in score_table.means.stack().dropna().index:
        if cell := by_names.get((dataset.casefold(), method.casefold())):
            n_runs = 1 if score_table.runs is None else score_table.runs.at[dataset, method]
            tolerance = config.tolerance_of(method, std=cell.tolerance, n_runs=n_runs)
            printed[dataset, method] = cell._replace(tolerance=tolerance)
    return printed


def _tolerance_text(config: Config) -> str:
    def amount(tolerance: float | str) -> str:
        if isinstance(tolerance, str):
            return f"{tolerance.removesuffix('se').strip()} standard errors"
        return f"{tolerance:g}"

    own = [f"{amount(value)} for {name}" for name, value in config.tolerance.items() if name != "*"]
    rest = amount(config.tolerance["*"]) if "*" in config.tolerance else "the printed deviation"
    return ", ".join([*own, f"and otherwise {rest}"]) if own else rest


def _gap_notes(score_table: ScoreTable, printed: PrintedCells) -> list[str]:
    cells_by_cause: dict[str, list[str]] = {}
    for (dataset, method), cell in printed.items():
        if cell.gap and not cell.matches(score_table.means.at[dataset, method]):
            cells_by_cause.setdefault(cell.gap, []).append(f"{method} on {dataset}")
    return [f"{', '.join(cells)}: {cause}" for cause, cells in cells_by_cause.items()]


def _not_run(rows: list[PrintedRow], results: RunResults) -> Iterator[str]:
    plan = results.plan
    ran = {"dataset": list(plan.inputs), "method": [method.name for method in plan.methods]}
    for kind, names in ran.items():
        folded = {name.casefold() for name in names}
        published = dict.fromkeys(getattr(row, kind) for row in rows)
        if others := [name for name in published if name.casefold() not in folded]:
            yield f"Published {kind}s that were not run: {listed(others, most=40)}."


def side_by_side(ours: str, printed: str, *, differs: bool = False) -> str:
    return f"{DIFFERS} {ours} ({printed})" if differs else f"{ours} ({printed})"


def agreement(score_table: ScoreTable, printed: PrintedCells) -> str:
    n_matching = sum(cell.matches(score_table.means.at[names]) for names, cell in printed.items())
    return f"{n_matching} of {len(printed)} cells match"


def cells_table(score_table: ScoreTable, printed: PrintedCells, results: RunResults) -> TextTable:
    """Return our means, each with the printed one in brackets and a mark if the two differ."""
    means, is_best = score_table.means, score_table.is_best
    no_scores = stand_ins(score_table, results.scores)
    decimals = max(cell.decimals for cell in printed.values())
    rows = []
    for dataset in means.index:
        row = [dataset]
        for method, ours in means.loc[dataset].items():
            text = no_scores.get((dataset, method), f"{ours:.{decimals}f}")
            if cell := printed.get((dataset, method)):
                theirs = f"{cell.mean:.{decimals}f}"
                text = side_by_side(text, theirs, differs=not cell.matches(ours))
            row.append(Best(text) if is_best.at[dataset, method] and np.isfinite(ours) else text)
        rows.append(row)
    return TextTable(
        f"printed_{score_table.name}",
        f"{score_table.title}. Ours, with the printed value in brackets",
        ["Dataset", *means],
        rows,
        notes=protocol_notes(score_table, results),
    )
