"""Draw the pictures that open the manual's pages on the methods, from generated data.

python -m scripts.manual.pictures
"""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from sklearn.datasets import make_blobs
from sklearn.linear_model import LogisticRegression

from alcs_cdtm.selection import BalancedCover, DoubtCover, Labeling, RandomOrder
from alcs_cdtm.thresholds import Sweep, ThresholdMover

FOLDER = Path(__file__).parents[2] / "docs" / "pictures"
COLOURS = np.array(["#b4b9c0", "#e69f00", "#0072b2"])
N_PICKS = 40


def picks() -> Figure:
    centres = [[0, 0], [3.2, 2], [-2.5, -3]]
    X, y = make_blobs([1400, 80, 20], centers=centres, cluster_std=[1.1, 0.7, 0.4], random_state=0)
    selectors = {
        "Random": RandomOrder(random_state=0),
        "BalancedCover": BalancedCover(),
        "DoubtCover": DoubtCover(),
    }
    figure = Figure(figsize=(9, 3.2), layout="constrained")
    for axes, (name, selector) in zip(figure.subplots(1, 3), selectors.items(), strict=True):
        rows = list(Labeling(selector, X, n_classes=3, budget=N_PICKS).run(y.item))
        axes.scatter(*X.T, c=COLOURS[y], s=6, linewidths=0)
        axes.scatter(*X[rows].T, c=COLOURS[y[rows]], s=36, edgecolors="black")
        counts = ", ".join(map(str, np.bincount(y[rows], minlength=3)))
        axes.set(title=name, xlabel=f"Labels in each class: {counts}", xticks=[], yticks=[])
    return figure


def threshold() -> Figure:
    X, y = make_blobs([5500, 500], centers=[[0, 0], [1.2, 1.2]], random_state=0)
    model = ThresholdMover(LogisticRegression(), Sweep()).fit(X, y)
    scores = model.estimator_.decision_function(X)
    moved = scores[0] - model.decision_function(X)[0]
    figure = Figure(figsize=(7, 3), layout="constrained")
    axes = figure.subplots()
    bins = np.linspace(*np.quantile(scores, [0.002, 0.998]), 60)
    for code, name in enumerate(["Common class", "Rare class"]):
        axes.hist(scores[y == code], bins, color=COLOURS[code], alpha=0.85, label=name)
    for name, place, style in (("Default", 0, "--"), ("Moved", moved, "-")):
        label = f"{name} threshold: finds {np.mean(scores[y == 1] > place):.0%} of the rare class"
        axes.axvline(place, color="black", linestyle=style, label=label)
    axes.set(xlabel="The classifier's score", ylabel="Rows")
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    return figure


if __name__ == "__main__":
    for draw in (picks, threshold):
        draw().savefig(FOLDER / f"{draw.__name__}.png", dpi=110)
