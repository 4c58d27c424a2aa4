"""ALCS at work on two-dimensional data, after the paper's Figures 2 and 4."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from sklearn.datasets import make_blobs

from alcs_cdtm.experiments.execution.plan import Plan
from alcs_cdtm.experiments.execution.recipes import make_recipe
from alcs_cdtm.registry import SELECTORS
from alcs_cdtm.reporting.figures.picture import COLOURS, MARKERS, Picture, panels, save
from alcs_cdtm.reporting.grid import file_stem
from alcs_cdtm.selection.density.alcs import gamma_values
from alcs_cdtm.selection.density.candidate_count import gamma_criteria
from alcs_cdtm.selection.labeling import Labeling

_BLOBS = "Three Blobs"
_SHOWN_RANKS = 25


def three_blobs() -> tuple[np.ndarray, np.ndarray]:
    """The class sizes are the paper's; it gives no centres or spreads, so those are ours."""
    centres, spreads = [(0, 0), (6, 4), (6, -4)], [1.3, 0.5, 0.5]
    return make_blobs([800, 50, 50], centers=centres, cluster_std=spreads, random_state=0)


def gamma_criteria_figure() -> Iterator[Picture]:
    X, y = three_blobs()
    rows, gamma = gamma_values(X, n_neighbors=8)
    criteria = gamma_criteria(gamma)
    curves = {
        "(b) γ, in falling order": np.append(np.nan, gamma),
        "(c) γ gain (Equation 6)": criteria.gain,
        "(d) its growth (Equation 7)": criteria.growth,
        "(e) its diversity (Equation 8)": criteria.diversity,
    }
    figure, (first, *middle, last) = panels(6)
    _scatter(first, X, y, [], f"(a) {_BLOBS}")
    for ax, (title, curve) in zip(middle, curves.items(), strict=True):
        ax.plot(curve[: _SHOWN_RANKS + 1], color=COLOURS[0], marker="o", markersize=3, linewidth=1)
        ax.axvline(criteria.n_candidates, color=COLOURS[5], linestyle="--", linewidth=1)
        ax.set(title=title, xlabel="k")
    chosen = list(rows[: criteria.n_candidates])
    _scatter(last, X, y, chosen, f"(f) the {len(chosen)} candidates")
    caption = "How ALCS counts a cluster's candidates: the k of largest diversity (dashed)"
    yield save(figure, "gamma_criteria", caption)


def picks_figure(plan: Plan) -> Iterator[Picture]:
    pools = {name: (d.X, d.y) for name, d in plan.datasets.items() if d.X.shape[1] == 2}
    pools[_BLOBS] = three_blobs()
    for spec in plan.methods:
        figure, axes = panels(3 * len(pools))
        for place, (name, (X, y)) in enumerate(pools.items()):
            recipe = make_recipe(spec, SELECTORS, "selector", spec.per_dataset.get(name, {}))
            n_classes = y.max() + 1
            for ax, per_class in zip(axes[3 * place :], (1, 3, 5), strict=False):
                labeling = Labeling(recipe.build(0), X, n_classes, budget=per_class * n_classes)
                rows = list(labeling.run(y.item))
                counts = "/".join(map(str, np.bincount(y[rows], minlength=n_classes)))
                _scatter(ax, X, y, rows, f"{name}, {len(rows)} labels: {counts}")
        caption = (
            f"The rows that {spec.name} picks (stars) at L, 3L and 5L labels, counted by class"
        )
        yield save(figure, file_stem("picks", spec.name), caption, " ".join(plan.config.notes))


def _scatter(ax: Axes, X: np.ndarray, y: np.ndarray, picked: list[int], title: str) -> None:
    for label in np.unique(y):
        colour, marker = COLOURS[label % len(COLOURS)], MARKERS[label % len(MARKERS)]
        across, up = X[y == label].T
        ax.scatter(across, up, s=7, color=colour, marker=marker, alpha=0.55, linewidths=0)
    across, up = X[picked].T
    ax.scatter(across, up, s=100, marker="*", color="#F0E442", edgecolors="black", linewidths=0.7)
    ax.set(title=title, xticks=[], yticks=[])
