"""The ALCS paper's printed numbers, and the known causes of our gaps from them."""

from functools import cache
from typing import NamedTuple

import pandas as pd

from alcs_cdtm.bundled import bundled
from alcs_cdtm.reporting.published import PrintedCell, read_published
from alcs_cdtm.reporting.score_tables import ScoreTable
from alcs_cdtm.runner.config.yaml_file import read_mapping
from alcs_cdtm.runner.execution.plan import Plan

DATASETS = (
    "glass", "ecoli", "jain", "r15", "aggregation", "wine", "robot", "electrical", "pendigits"
)  # fmt: skip
METHODS = ("Random", "HSAL", "ALEC", "MAED", "FISTA-LOCP", "ALCS")
# The paper's MNIC leaves out two tiny classes on each of these, whichever come last.
CLASSES_TO_COVER = {"ecoli": 6, "wine": 5}

CellName = tuple[str, str, str]  # dataset, method, metric


@cache
def printed_table(name: str) -> pd.DataFrame:
    return pd.read_csv(bundled(f"configs/published/alcs_{name}.csv"))


@cache
def printed_cells() -> dict[CellName, PrintedCell]:
    """Return the cells of Tables 2 to 4, each with its printed deviation as its tolerance."""
    rows = read_published(bundled("configs/published/alcs_cells.csv"))
    return {(row.dataset, row.method, row.metric): row.cell for row in rows}


class GapCause(NamedTuple):
    status: str  # "tested" or "inferred"; "open" where none was found
    cause: str
    cells: dict[str, dict[str, list[str]]]  # datasets, by metric and method


@cache
def gap_causes() -> dict[str, GapCause]:
    causes = read_mapping(bundled("configs/published/alcs_gaps.yaml"))
    return {name: GapCause(**entry) for name, entry in causes.items()}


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


def has_the_papers_rows(score_table: ScoreTable, plan: Plan) -> bool:
    """Tell whether a table's tests are over the paper's datasets, no more and no fewer."""
    complete = score_table.means.dropna().index
    return set(complete) == set(DATASETS) and all(plan.inputs[name].is_builtin for name in complete)
