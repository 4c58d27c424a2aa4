"""Figures for the ALCS paper: its Figures 2 and 4, and its printed cells among our seeds."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch, Rectangle
from sklearn.datasets import make_blobs
from sklearn.decomposition import PCA

from alcs_cdtm.papers.alcs_seeds import cell_places, shares_alike
from alcs_cdtm.registry import SELECTORS
from alcs_cdtm.reporting.figures.heat_maps import draw_heat_map
from alcs_cdtm.reporting.figures.style import COLOURS, MARKERS, SMALL_SIZE, panels, save, styled
from alcs_cdtm.reporting.report import FigureFiles
from alcs_cdtm.reporting.score_tables import RunResults
from alcs_cdtm.reporting.text_table import file_stem
from alcs_cdtm.runner.execution.factories import EstimatorFactory, make_factory
from alcs_cdtm.runner.execution.plan import Plan
from alcs_cdtm.runner.protocols.cold_start import ColdStart, PoolSplit
from alcs_cdtm.selection.density.alcs import gamma_values
from alcs_cdtm.selection.density.candidate_count import gamma_criteria

_BLOBS = "Three Blobs"
_SHOWN_RANKS = 25
_LABELS_PER_CLASS = (1, 3, 5)

# A picture's method and setting, then by dataset a pool, the selector's factory and its seed.
_Panels = dict[tuple[str, str], dict[str, tuple[PoolSplit, EstimatorFactory, int]]]
_BOX: dict[str, Any] = {"fill": False, "edgecolor": "black", "linewidth": 0.9}
_KEYS: dict[str, dict[str, Any]] = {
    "seed noise": {"facecolor": "white", "edgecolor": "#bbbbbb"},
    "▲ printed is really higher": {"facecolor": COLOURS[1], "alpha": 0.6},
    "▼ really lower": {"facecolor": COLOURS[0], "alpha": 0.6},
    "a gap at seed 0": _BOX,
}


def three_blobs() -> tuple[np.ndarray, np.ndarray]:
    """The class sizes are the paper's; it gives no centres or spreads, so those are ours."""
    centres, spreads = [(0, 0), (6, 4), (6, -4)], [1.3, 0.5, 0.5]
    return make_blobs([800, 50, 50], centers=centres, cluster_std=spreads, random_state=0)


@styled
def gamma_criteria_figures(_: RunResults) -> Iterator[FigureFiles]:
    X, y = three_blobs()
    rows, gamma = gamma_values(X, n_neighbors=8)
    criteria = gamma_criteria(gamma)
    curves = {
        "(b) γ, in falling order": np.append(np.nan, gamma),
        "(c) γ gain (Eq. 6)": criteria.gain,
        "(d) its growth (Eq. 7)": criteria.growth,
        "(e) diversity (Eq. 8)": criteria.diversity,
    }
    figure, (first, *middle, last) = panels(6)
    _scatter(first, X, y, [], f"(a) {_BLOBS}")
    for ax, (title, curve) in zip(middle, curves.items(), strict=True):
        ax.plot(
            curve[: _SHOWN_RANKS + 1], color=COLOURS[0], marker="o", markersize=2, linewidth=0.8
        )
        ax.axvline(criteria.n_candidates, color=COLOURS[5], linestyle="--", linewidth=1)
        ax.set(title=title, xlabel="k")
    chosen = list(rows[: criteria.n_candidates])
    _scatter(last, X, y, chosen, f"(f) the {len(chosen)} candidates")
    caption = "How ALCS counts a cluster's candidates: the k of largest diversity (dashed)"
    source = "Generated data: Gaussian blobs of the paper's sizes, with our centres and spreads."
    yield save(figure, "gamma_criteria", caption, source)


@styled
def picks_figures(results: RunResults) -> Iterator[FigureFiles]:
    plan = results.plan
    by_figure = _first_runs(plan) if plan.config.all_protocols else _whole_datasets(plan)
    for (method, setting), by_dataset in by_figure.items():
        figure, axes = panels(len(_LABELS_PER_CLASS) * len(by_dataset))
        free_axes = iter(axes)
        for name, (pool, factory, seed) in by_dataset.items():
            plane = _plane(pool.X)
            for per_class, ax in zip(_LABELS_PER_CLASS, free_axes, strict=False):
                rows = pool.pick(factory.build(seed), per_class * pool.n_classes)
                counts = "/".join(map(str, np.bincount(pool.y[rows], minlength=pool.n_classes)))
                _scatter(ax, plane, pool.y, rows, f"{name}, {len(rows)} labels: {counts}")
        caption = f"The rows that {method} picks (stars) at L, 3L and 5L labels, counted by class"
        caption += f"; {setting}" if setting else ""
        if any(pool.X.shape[1] > 2 for pool, _, _ in by_dataset.values()):
            caption += ". Wider data is drawn on its first two principal components"
        name = file_stem("picks", method, setting)
        yield save(figure, name, caption, " ".join(plan.config.notes))


def _first_runs(plan: Plan) -> _Panels:
    """Take the pool, scaled and cut, and the seed of each method's first cell."""
    has_one_scale = len({protocol.scale for protocol in plan.config.all_protocols}) == 1
    by_figure: _Panels = {}
    for protocol, cell in plan.cells:
        setting = "" if has_one_scale else f"scale: {protocol.scale}"
        by_dataset = by_figure.setdefault((cell.method.name, setting), {})
        if cell.dataset not in by_dataset and isinstance(protocol, ColdStart):
            pool = protocol.pool(cell, plan.inputs[cell.dataset].workspace())
            by_dataset[cell.dataset] = pool, cell.method, cell.seed
    return by_figure


def _whole_datasets(plan: Plan) -> _Panels:
    """With no protocol, draw as the paper does: each dataset as it is, and the three blobs."""
    data = {name: (dataset.X, dataset.y) for name, dataset in plan.datasets.items()}
    data[_BLOBS] = three_blobs()
    by_figure: _Panels = {}
    for spec in plan.methods:
        for name, (X, y) in data.items():
            factory = make_factory(spec, SELECTORS, "selector", spec.per_dataset.get(name, {}))
            pool = PoolSplit(X, y, X[:0], y[:0], int(y.max()) + 1)
            by_figure.setdefault((spec.name, ""), {})[name] = pool, factory, 0
    return by_figure


def _plane(X: np.ndarray) -> np.ndarray:
    if X.shape[1] == 1:
        return np.column_stack([X, np.zeros(len(X))])
    return X if X.shape[1] == 2 else PCA(2, random_state=0).fit_transform(X)


def _scatter(ax: Axes, X: np.ndarray, y: np.ndarray, picked: list[int], title: str) -> None:
    for label in np.unique(y):
        colour, marker = COLOURS[label % len(COLOURS)], MARKERS[label % len(MARKERS)]
        across, up = X[y == label].T
        ax.scatter(across, up, s=3.5, color=colour, marker=marker, alpha=0.55, linewidths=0)
    across, up = X[picked].T
    ax.scatter(across, up, s=50, marker="*", color="#F0E442", edgecolors="black", linewidths=0.5)
    ax.set(title=title, xticks=[], yticks=[])


@styled
def seeds_figures(results: RunResults) -> Iterator[FigureFiles]:
    places, shares = cell_places(results), shares_alike(results)
    if not len(places):
        return
    n_panels = places["metric"].nunique() + (1 if len(shares) else 0)
    figure, axes = panels(n_panels, columns=2, height=2.9)
    for ax, (metric, cells) in zip(axes, places.groupby("metric", sort=False), strict=False):
        _draw_places(ax, cells)
        ax.set_title(f"{metric}: {cells['is_noise'].sum()} of {len(cells)} are noise")
    if len(shares):
        alike = _table(shares.assign(share=shares["alike"] / shares["seeds"]), "metric", "test")
        draw_heat_map(axes[-1], alike("share") - 1, alike("alike").map("{:.0f}".format), reach=1)
        axes[-1].set_title("Tests: seeds that decide alike")
    for ax in axes:
        for label in ax.get_xticklabels():
            label.set(rotation=25, rotation_mode="anchor", horizontalalignment="right")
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
    side = (cells["below"] > cells["above"]).map({True: 1, False: -1}).mask(cells["is_noise"], 0)
    text = cells["below"].astype(str).mask(cells["below"] + cells["above"] == 0, "=")
    text += side.map({1: "▲", 0: "", -1: "▼"})
    table = _table(cells.assign(side=side, text=text), "dataset", "method")
    draw_heat_map(ax, table("side"), table("text"), reach=1)
    for row, column in zip(*table("is_gap").eq(True).to_numpy().nonzero(), strict=True):
        ax.add_patch(Rectangle((column - 0.44, row - 0.42), 0.88, 0.84, **_BOX))
