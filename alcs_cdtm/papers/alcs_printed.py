"""The ALCS paper's printed numbers, and the rule by which ours match them."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from alcs_cdtm.bundled import bundled
from alcs_cdtm.experiments.config.yaml_file import read_mapping
from alcs_cdtm.reporting.findings import Finding, Results
from alcs_cdtm.reporting.grid import Grid
from alcs_cdtm.reporting.tables import dataset_facts, p_text
from alcs_cdtm.stats import ALPHA

CellName = tuple[str, str, str]  # dataset, method, metric


class Printed(NamedTuple):
    mean: float
    std: float

    def matches(self, ours: float) -> bool:
        """Within the printed deviation, at the printed precision; so equal, where that is 0."""
        return bool(round(abs(round(ours, 2) - self.mean), 2) <= self.std)


def printed_table(name: str) -> pd.DataFrame:
    return pd.read_csv(bundled(f"configs/published/alcs_{name}.csv"), keep_default_na=False)


@cache
def printed_cells() -> dict[CellName, Printed]:
    return {
        (row.dataset, row.method, row.metric): Printed(row.mean, row.std)
        for row in printed_table("cells").itertuples()
    }


class Cause(NamedTuple):
    status: str  # "tested" or "inferred"; "open" where none was found
    cause: str
    cells: dict[str, dict[str, list[str]]]  # datasets, by metric and method


@cache
def gap_causes() -> dict[str, Cause]:
    causes = read_mapping(bundled("configs/published/alcs_gaps.yaml"))
    return {name: Cause(**entry) for name, entry in causes.items()}


@cache
def known_gaps() -> dict[CellName, str]:
    """Return the cause of each cell that is known to lie outside the rule."""
    return {
        (dataset, method, metric): name
        for name, gap in gap_causes().items()
        for metric, by_method in gap.cells.items()
        for method, datasets in by_method.items()
        for dataset in datasets
    }


def printed_grids(results: Results) -> list[Grid]:
    """Set the printed numbers beside those of each table that the config shows."""
    shown = results.plan.config.tables
    grids = [_cells_grid(finding) for finding in results.findings if "scores" in shown]
    if shown:
        grids.append(_tests_grid(results.findings))
    if "datasets" in shown:
        grids.append(_datasets_grid(dataset_facts(results.plan)))
    return [grid for grid in grids if grid]


def _cells_grid(finding: Finding) -> Grid | None:
    rows = []
    causes: dict[str, Cause] = {}
    for (dataset, method), ours in finding.means.stack().dropna().items():
        if printed := printed_cells().get((dataset, method, finding.metric)):
            verdict = "match"
            if not printed.matches(ours):
                cause = known_gaps().get((dataset, method, finding.metric))
                verdict = f"gap: {cause or 'not listed'}"
                causes |= {cause: gap_causes()[cause]} if cause else {}
            shown = f"{ours:.2f}" if np.isfinite(ours) else "not reached"
            rows.append(
                [dataset, method, shown, f"{printed.mean:.2f} ± {printed.std:.2f}", verdict]
            )
    if not rows:
        return None
    matched = sum(row[-1] == "match" for row in rows)
    return Grid(
        f"printed_{finding.name}",
        f"Beside the paper: {matched} of {len(rows)} cells match. {finding.title}",
        ["Dataset", "Method", "Ours", "Printed", "Verdict"],
        rows,
        notes=[
            "A match lies within the printed standard deviation, so it is equal where that is 0.",
            *(f"{name} ({each.status}): {each.cause}" for name, each in causes.items()),
        ],
        text_columns=2,
    )


def _tests_grid(findings: list[Finding]) -> Grid | None:
    comparisons = {f.metric: f.comparison for f in findings if f.comparison}
    rows = []
    for row in printed_table("tests").itertuples():
        comparison = comparisons.get(row.metric)
        if comparison is None or comparison.control != "ALCS":
            continue
        test = comparison.wilcoxon.get(row.method) if row.method else comparison.friedman
        if test:
            same = (test.p_value < ALPHA) == (row.p_value < ALPHA)
            names = [row.metric, f"Wilcoxon, {row.method}" if row.method else "Friedman"]
            verdict = "same decision" if same else "other decision"
            rows.append([*names, p_text(test.p_value), p_text(row.p_value), verdict])
    if not rows:
        return None
    agreed = sum(row[-1] == "same decision" for row in rows)
    return Grid(
        "printed_tests",
        f"Beside the paper: {agreed} of {len(rows)} tests decide alike at {ALPHA}",
        ["Metric", "Test", "Our p", "Printed p", "Verdict"],
        rows,
        notes=["The printed Wilcoxon values are normal approximations that leave out Glass."],
        text_columns=2,
    )


def _datasets_grid(facts: pd.DataFrame) -> Grid | None:
    printed = printed_table("datasets").set_index("dataset")
    rows = []
    for name in facts.index.intersection(printed.index):
        pairs = {fact: (facts.at[name, fact], printed.at[name, fact]) for fact in facts}
        differing = [fact for fact, (ours, theirs) in pairs.items() if ours != theirs]
        cells = [f"{ours:g} / {theirs:g}" for ours, theirs in pairs.values()]
        rows.append([name, *cells, f"differs: {', '.join(differing)}" if differing else "match"])
    header = ["Dataset", *(fact.capitalize() for fact in facts), "Verdict"]
    title = "Beside the paper: ours / printed"
    return Grid("printed_datasets", title, header, rows) if rows else None
