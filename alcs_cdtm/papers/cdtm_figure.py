"""One global threshold beside CDTM's several, after the CDTM paper's Figure 4."""

from collections.abc import Iterator

import numpy as np
from matplotlib.lines import Line2D
from sklearn.datasets import make_blobs
from sklearn.preprocessing import minmax_scale
from sklearn.svm import SVC

from alcs_cdtm.metrics import g_mean
from alcs_cdtm.reporting.figures.style import COLOURS, panels, save, styled
from alcs_cdtm.reporting.report import FigureFiles
from alcs_cdtm.reporting.score_tables import RunResults
from alcs_cdtm.thresholds.cdtm import CDTM
from alcs_cdtm.thresholds.global_rules.baseline import Baseline
from alcs_cdtm.thresholds.global_rules.odoc import ODOC
from alcs_cdtm.thresholds.mover import ThresholdMover

_Pair = tuple[float, float]
# The size, centre and spreads of each blob. The last one is the minority.
_LAYOUTS: dict[str, list[tuple[int, _Pair, _Pair]]] = {
    "Two majority clusters": [
        (300, (-4, 0), (0.5, 2.5)),
        (300, (0.5, 0), (0.5, 0.5)),
        (80, (2, 0), (1.8, 3.5)),
    ],
    "Three majority clusters": [
        (300, (0.8, -3), (0.4, 0.4)),
        (200, (-2.5, 1.5), (0.6, 0.6)),
        (150, (0.8, 6), (0.6, 0.6)),
        (80, (2, 1.5), (1.7, 1.7)),
    ],
}


@styled
def boundaries_figures(_: RunResults) -> Iterator[FigureFiles]:
    rules = {"No move": Baseline(), "One threshold (ODOC)": ODOC(), "CDTM": CDTM()}
    figure, axes = panels(len(_LAYOUTS) * len(rules), height=3)
    free_axes = iter(axes)
    ticks = np.linspace(-0.05, 1.05, 250)
    mesh = np.stack(np.meshgrid(ticks, ticks), axis=-1).reshape(-1, 2)
    for layout, blobs in _LAYOUTS.items():
        sizes, centres, spreads = zip(*blobs, strict=True)
        X, blob = make_blobs(list(sizes), centers=centres, cluster_std=spreads, random_state=0)
        X, y = minmax_scale(X), (blob == len(blobs) - 1).astype(int)
        for (name, rule), ax in zip(rules.items(), free_axes, strict=False):
            model = ThresholdMover(SVC(kernel="linear"), rule=rule).fit(X, y)
            side = model.predict(mesh).reshape(len(ticks), -1)
            ax.contourf(ticks, ticks, side, levels=[0.5, 1.5], colors=[COLOURS[1]], alpha=0.2)
            ax.contour(ticks, ticks, side, levels=[0.5], colors=[COLOURS[1]], linewidths=1)
            ax.scatter(X[y == 0, 0], X[y == 0, 1], s=3, color=COLOURS[0], linewidths=0)
            ax.scatter(X[y == 1, 0], X[y == 1, 1], s=10, color=COLOURS[5], marker="^", linewidths=0)
            score = g_mean(y, model.predict(X), 2)
            ax.set(title=name, xlabel=f"training G-mean {score:.3f}", xticks=[], yticks=[])
            ax.set_ylabel(layout if isinstance(rule, Baseline) else "")
    keys = {
        "majority": Line2D([], [], color=COLOURS[0], marker="o", markersize=3, linestyle=""),
        "minority": Line2D([], [], color=COLOURS[5], marker="^", linestyle=""),
        "predicted minority": Line2D([], [], color=COLOURS[1], alpha=0.2, linewidth=9),
    }
    figure.legend(list(keys.values()), list(keys), loc="outside upper center", ncols=3)
    caption = "A linear SVM's boundary on generated data: unmoved, moved once, moved per cluster"
    footnote = "The data was designed to show the mechanism. It is no evidence that CDTM gains."
    yield save(figure, "boundaries", caption, footnote)
