"""Compare every fixed K of ALCS with rules that choose K without labels.

Prints the table of docs/alcs.md. `--cache DIR` keeps the runs; empty it after changing ALCS.
"""

import argparse
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from joblib import Memory
from sklearn.datasets import make_classification
from sklearn.model_selection import StratifiedKFold

from alcs_cdtm._numerics.neighbors import nearest_neighbors
from alcs_cdtm.data.catalog import catalog, load_dataset
from alcs_cdtm.learners.logistic import OneVsRestLogistic
from alcs_cdtm.metrics import classes_found, f1_macro
from alcs_cdtm.selection.density.alcs import ALCS
from alcs_cdtm.selection.density.automatic_k import automatic_k
from alcs_cdtm.selection.labeling import Labeling

FIXED = range(2, 31)
POOL_ROWS = 1300
N_GENERATED = 30

# A dataset's name, its features and labels, and the rows of one pool and of its test set.
Case = tuple[str, np.ndarray, np.ndarray, np.ndarray, np.ndarray]


def natural_neighbors(X: np.ndarray, n_classes: int) -> float:
    """The first K that makes no further row anyone's neighbour."""
    indices = nearest_neighbors(X, FIXED[-1])[1]
    reached = [len(np.unique(indices[:, :k])) for k in range(1, FIXED[-1] + 1)]
    return next((k for k in FIXED if reached[k - 1] == reached[k - 2]), FIXED[-1])


def best_cover(X: np.ndarray, n_classes: int) -> float:
    """The K that ALCS takes by default."""

    def picks_with(k: int) -> list[int]:
        loop = Labeling(ALCS(n_neighbors=k), X, n_classes, budget=5 * n_classes)
        return list(loop.run(lambda row: None))

    return automatic_k(X, n_classes, picks_with)


RULES: dict[str, Callable[[np.ndarray, int], float]] = {
    "log₂ n": lambda X, n_classes: np.log2(len(X)),
    "2% of n": lambda X, n_classes: 0.02 * len(X),
    "√(n / L)": lambda X, n_classes: np.sqrt(len(X) / n_classes),
    "natural neighbours": natural_neighbors,
    "best cover (the default)": best_cover,
}


def chosen_k(rule: str, X: np.ndarray, n_classes: int) -> int:
    return int(np.clip(round(RULES[rule](X, n_classes)), FIXED[0], FIXED[-1]))


def scores(case: Case, selector: Any) -> tuple[float, float]:
    """Return the mean DCC from L to 5L labels, and the macro F1 at 5L, in per cent."""
    _, X, y, pool, test = case
    n_classes = y.max() + 1
    loop = Labeling(selector, X[pool], n_classes, budget=5 * n_classes)
    picks = pool[list(loop.run(lambda row: y[pool[row]]))]
    predicted = OneVsRestLogistic().fit(X[picks], y[picks]).predict(X[test])
    dcc = classes_found(y[picks])[n_classes - 1 :].mean() / n_classes
    return 100 * dcc, 100 * f1_macro(y[test], predicted)


def cases(name: str, X: np.ndarray, y: np.ndarray, seed: int) -> Iterator[Case]:
    rng = np.random.default_rng(seed)
    for train, test in StratifiedKFold(5, shuffle=True, random_state=seed).split(X, y):
        yield name, X, y, np.sort(rng.permutation(train)[:POOL_ROWS]), test


def real_cases() -> Iterator[Case]:
    for name, entry in catalog().items():
        if entry.group in ("alcs", "extra"):
            dataset = load_dataset(name)
            yield from cases(name, dataset.X, dataset.y, seed=0)


def generated_cases() -> Iterator[Case]:
    """Imbalanced Gaussian mixtures of varied size, shape and overlap; one fold of each."""
    for seed in range(N_GENERATED):
        rng = np.random.default_rng(seed)
        n_classes, n_features = int(rng.integers(2, 9)), int(rng.integers(4, 17))
        shares = np.geomspace(1, 1 / rng.uniform(2, 30), n_classes)
        X, y = make_classification(
            int(rng.integers(300, 1500)),
            n_features,
            n_informative=n_features,
            n_redundant=0,
            n_classes=n_classes,
            n_clusters_per_class=int(rng.integers(1, 3)),
            weights=list(shares / shares.sum()),
            flip_y=0,
            class_sep=rng.uniform(1, 3),
            random_state=seed,
        )
        yield next(cases(str(seed), X, y, seed))


def study(all_cases: Iterator[Case], memory: Memory) -> pd.DataFrame:
    """Return each choice's mean scores. A rule's are looked up among those of the fixed K."""
    records = []
    for case in all_cases:
        name, X, y, pool, _ = case
        by_k = memory.cache(scores_by_k)(case)
        choices = {f"K = {k}": k for k in FIXED}
        choices |= {rule: memory.cache(chosen_k)(rule, X[pool], y.max() + 1) for rule in RULES}
        records += [(choice, name, *by_k[k]) for choice, k in choices.items()]
    frame = pd.DataFrame(records, columns=["choice", "dataset", "DCC", "F1"])
    return frame.groupby(["choice", "dataset"], sort=False).mean()


def scores_by_k(case: Case) -> dict[int, tuple[float, float]]:
    return {k: scores(case, ALCS(n_neighbors=k)) for k in FIXED}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", metavar="DIR")
    memory = Memory(parser.parse_args().cache, verbose=0)
    parts = {"real": study(real_cases(), memory), "generated": study(generated_cases(), memory)}
    means = [
        part.groupby("choice", sort=False).mean().add_suffix(f", {name}")
        for name, part in parts.items()
    ]
    print(pd.concat(means, axis=1).to_markdown(floatfmt=".1f"))


if __name__ == "__main__":
    main()
