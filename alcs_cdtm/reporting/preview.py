"""What a run would find in the store, and what it would compute."""

from collections import Counter

from alcs_cdtm.experiments.execution.plan import Plan
from alcs_cdtm.reporting.grid import Grid
from alcs_cdtm.wording import listed


def preview_grid(plan: Plan, stored: set[str]) -> Grid:
    keys = {cell.key for _, cell in plan.cells}  # two methods may share their cells
    n_cells = Counter(cell.method.name for _, cell in plan.cells)
    missing = [cell for _, cell in plan.cells if cell.key not in stored]
    rows = []
    for method, count in n_cells.items():
        lacking = [cell.dataset for cell in missing if cell.method.name == method]
        datasets = list(dict.fromkeys(lacking))
        where = "all" if len(datasets) == len(plan.inputs) > 1 else listed(datasets)
        rows.append([method, where, f"{count - len(lacking):,}", f"{len(lacking):,}"])
    title = f"{plan.name}: {len(keys & stored):,} cells stored, {len(keys - stored):,} to compute"
    header = ["Method", "Would run on", "Stored", "To compute"]
    return Grid("preview", title, header, rows, text_columns=2)
