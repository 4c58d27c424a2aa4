"""All of the ALCS paper's printed cells and tests against our seeds, in one picture."""

from collections.abc import Callable, Iterator
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch, Rectangle

from alcs_cdtm.papers.alcs_seeds import cell_places, shares_alike
from alcs_cdtm.reporting.documents import Picture
from alcs_cdtm.reporting.figures.heat_maps import draw_heat_map
from alcs_cdtm.reporting.figures.style import COLOURS, SMALL_SIZE, panels, save, styled
from alcs_cdtm.reporting.findings import Results

_BOX: dict[str, Any] = {"fill": False, "edgecolor": "black", "linewidth": 0.9}
_KEYS: dict[str, dict[str, Any]] = {
    "seed noise": {"facecolor": "white", "edgecolor": "#bbbbbb"},
    "▲ printed is really higher": {"facecolor": COLOURS[1], "alpha": 0.6},
    "▼ really lower": {"facecolor": COLOURS[0], "alpha": 0.6},
    "a gap at seed 0": _BOX,
}


@styled
def seeds_figures(results: Results) -> Iterator[Picture]:
    places, shares = cell_places(results), shares_alike(results)
    if not len(places):
        return
    figure, axes = panels(places["metric"].nunique() + bool(len(shares)), columns=2, height=2.9)
    for ax, (metric, cells) in zip(axes, places.groupby("metric", sort=False), strict=False):
        _draw_places(ax, cells)
        ax.set_title(f"{metric}: {cells['is_noise'].sum()} of {len(cells)} are noise")
    if len(shares):
        alike = _table(shares.assign(share=shares["alike"] / shares["seeds"]), "metric", "test")
        draw_heat_map(axes[-1], alike("share") - 1, alike("alike").map("{:.0f}".format), reach=1)
        axes[-1].set_title("Tests: seeds that decide alike")
    for ax in axes:
        ax.tick_params("x", labelrotation=25, labelrotation_mode="xtick")
    keys = [Patch(label=label, **style) for label, style in _KEYS.items()]
    figure.legend(handles=keys, loc="outside upper center", ncols=4, fontsize=SMALL_SIZE)
    n_seeds = places["seeds"].iloc[0]
    footnote = (
        f"A number counts those of our {n_seeds} seeds that lie below the printed mean; = says "
        "that all equal it. Noise: the printed mean is in their 95% prediction interval."
    )
    yield save(figure, "seeds", f"The ALCS paper's cells among {n_seeds} seeds", footnote)


def _table(frame: pd.DataFrame, rows: str, columns: str) -> Callable[[str], pd.DataFrame]:
    order = {"index": frame[rows].unique(), "columns": frame[columns].unique()}
    return lambda values: frame.pivot(index=rows, columns=columns, values=values).reindex(**order)


def _draw_places(ax: Axes, cells: pd.DataFrame) -> None:
    side = (~cells["is_noise"]) * (2 * (cells["below"] > cells["above"]) - 1)
    text = cells["below"].astype(str).mask(cells["below"] + cells["above"] == 0, "=")
    text += side.map({1: "▲", 0: "", -1: "▼"})
    table = _table(cells.assign(side=side, text=text), "dataset", "method")
    draw_heat_map(ax, table("side"), table("text"), reach=1)
    for row, column in zip(*table("is_gap").eq(True).to_numpy().nonzero(), strict=True):
        ax.add_patch(Rectangle((column - 0.44, row - 0.42), 0.88, 0.84, **_BOX))
