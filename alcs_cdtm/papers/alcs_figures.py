"""ALCS at work on two-dimensional data, after the paper's Figures 2 and 4."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from sklearn.datasets import make_blobs
from sklearn.decomposition import PCA

from alcs_cdtm.experiments.execution.plan import Plan
from alcs_cdtm.experiments.execution.recipes import Recipe, make_recipe
from alcs_cdtm.experiments.protocols.cold_start import ColdStart, Pool
from alcs_cdtm.registry import SELECTORS
from alcs_cdtm.reporting.documents import Picture
from alcs_cdtm.reporting.figures.style import COLOURS, MARKERS, panels, save, styled
from alcs_cdtm.reporting.findings import Results
from alcs_cdtm.reporting.grid import file_stem
from alcs_cdtm.selection.density.alcs import gamma_values
from alcs_cdtm.selection.density.candidate_count import gamma_criteria

_BLOBS = "Three Blobs"
_SHOWN_RANKS = 25
_LABELS_PER_CLASS = (1, 3, 5)

# A picture's method and setting, then by dataset a pool, the selector's recipe and its seed.
_Trials = dict[tuple[str, str], dict[str, tuple[Pool, Recipe, int]]]


def three_blobs() -> tuple[np.ndarray, np.ndarray]:
    """The class sizes are the paper's; it gives no centres or spreads, so those are ours."""
    centres, spreads = [(0, 0), (6, 4), (6, -4)], [1.3, 0.5, 0.5]
    return make_blobs([800, 50, 50], centers=centres, cluster_std=spreads, random_state=0)


@styled
def gamma_criteria_figures(_: Results) -> Iterator[Picture]:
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
def picks_figures(results: Results) -> Iterator[Picture]:
    plan = results.plan
    trials = _first_runs(plan) if plan.config.all_protocols else _whole_datasets(plan)
    for (method, setting), by_dataset in trials.items():
        figure, axes = panels(len(_LABELS_PER_CLASS) * len(by_dataset))
        free_axes = iter(axes)
        for name, (pool, recipe, seed) in by_dataset.items():
            plane = _plane(pool.X)
            for per_class, ax in zip(_LABELS_PER_CLASS, free_axes, strict=False):
                rows = pool.pick(recipe.build(seed), per_class * pool.n_classes)
                counts = "/".join(map(str, np.bincount(pool.y[rows], minlength=pool.n_classes)))
                _scatter(ax, plane, pool.y, rows, f"{name}, {len(rows)} labels: {counts}")
        caption = f"The rows that {method} picks (stars) at L, 3L and 5L labels, counted by class"
        caption += f"; {setting}" if setting else ""
        if any(pool.X.shape[1] > 2 for pool, _, _ in by_dataset.values()):
            caption += ". Wider data is drawn on its first two principal components"
        name = file_stem("picks", method, setting)
        yield save(figure, name, caption, " ".join(plan.config.notes))


def _first_runs(plan: Plan) -> _Trials:
    """Take the pool, scaled and cut, and the seed of each method's first cell."""
    has_one_scale = len({protocol.scale for protocol in plan.config.all_protocols}) == 1
    trials: _Trials = {}
    for protocol, cell in plan.cells:
        setting = "" if has_one_scale else f"scale: {protocol.scale}"
        by_dataset = trials.setdefault((cell.method.name, setting), {})
        if cell.dataset not in by_dataset and isinstance(protocol, ColdStart):
            pool = protocol.pool(cell, plan.inputs[cell.dataset].workspace())
            by_dataset[cell.dataset] = pool, cell.method, cell.seed
    return trials


def _whole_datasets(plan: Plan) -> _Trials:
    """With no protocol, draw as the paper does: each dataset as it is, and the three blobs."""
    data = {name: (dataset.X, dataset.y) for name, dataset in plan.datasets.items()}
    data[_BLOBS] = three_blobs()
    trials: _Trials = {}
    for spec in plan.methods:
        for name, (X, y) in data.items():
            recipe = make_recipe(spec, SELECTORS, "selector", spec.per_dataset.get(name, {}))
            pool = Pool(X, y, X[:0], y[:0], int(y.max()) + 1)
            trials.setdefault((spec.name, ""), {})[name] = pool, recipe, 0
    return trials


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
