"""Measure BalancedCover with each part taken out or replaced, and on rare classes in a big pool.

Run as ``python -m scripts.ablate_balanced_cover [parts | rare]``.
"""

import argparse
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from sklearn.datasets import make_classification
from sklearn.preprocessing import StandardScaler
from tabulate import tabulate

from alcs_cdtm.data import load_dataset
from alcs_cdtm.data.catalog import catalog
from alcs_cdtm.experiments.protocols.classification import Classification
from alcs_cdtm.experiments.protocols.cold_start import LABELS_PER_CLASS, Pool
from alcs_cdtm.learners.logistic import OneVsRestLogistic
from alcs_cdtm.metrics import classes_found, f1_macro
from alcs_cdtm.selection import ALCS, BalancedCover, Labeling, RandomOrder, Selector
from alcs_cdtm.selection.base import Queries
from alcs_cdtm.selection.cover.balanced_cover import _SAMPLE_ROWS, _Cover

Data = tuple[np.ndarray, np.ndarray]
Picker = Callable[[Pool, int], list[int]]

POOL_ROWS = 1000


class NoScaling(_Cover):
    def scaled(self, X: np.ndarray) -> np.ndarray:
        return X - X.mean(axis=0)


class NoReach(_Cover):
    def record(self, row: int, answer: int | None) -> None:
        self.reach = np.ones(len(self.Z))  # only now, so that the first query stays the same
        super().record(row, answer)


class NoTurns(_Cover):
    def poorest(self, is_open: np.ndarray) -> np.ndarray:
        return is_open


class NoSearch(_Cover):
    def is_searching(self) -> bool:
        return False


class SingleFarthest(_Cover):
    def farthest(self, is_open: np.ndarray) -> np.ndarray:
        return self.plain_gaps == self.plain_gaps.max()


class NoMedoid(_Cover):
    def best_cover(self, rows: np.ndarray, gaps: np.ndarray) -> int:
        return int(rows[self.shuffled[rows].argmin()])


class Variant(Selector):
    def __init__(self, cover: type[_Cover]) -> None:
        self.cover = cover

    def queries(self, X: np.ndarray, n_classes: int) -> Queries:
        return self.cover(X, n_classes).queries_after({})


def variant(cover: type[_Cover]) -> Picker:
    return lambda pool, budget: pool.pick(Variant(cover), budget)


def random_rows(pool: Pool, budget: int) -> list[int]:
    seed = int(pool.y @ np.arange(len(pool.y)))  # differs from pool to pool
    return pool.pick(RandomOrder(random_state=seed), budget)


def miscounted(pool: Pool, budget: int, factor: float) -> list[int]:
    n_classes = int(factor * pool.n_classes)
    return list(Labeling(BalancedCover(), pool.X, n_classes, budget=budget).run(pool.y.item))


def after_density_peaks(pool: Pool, budget: int) -> list[int]:
    X, n_classes = StandardScaler().fit_transform(pool.X), pool.n_classes
    known = Labeling(ALCS(n_neighbors=8), X, n_classes, budget=n_classes).run(pool.y.item)
    rest = Labeling(BalancedCover(), X, n_classes, known=known, budget=budget - len(known))
    return list(rest.run(pool.y.item))


def from_one_sample(pool: Pool, budget: int) -> list[int]:
    rows = np.random.default_rng(0).choice(len(pool.X), _SAMPLE_ROWS, replace=False)
    labeling = Labeling(BalancedCover(), pool.X[rows], pool.n_classes, budget=budget)
    return rows[list(labeling.run(pool.y[rows].item))].tolist()


PARTS: dict[str, Picker] = {
    "BalancedCover": variant(_Cover),
    "Columns not standardised": variant(NoScaling),
    "No reach": variant(NoReach),
    "No turns: the group is all rows": variant(NoTurns),
    "No search": variant(NoSearch),
    "Search takes the one farthest row": variant(SingleFarthest),
    "Any row of the group": variant(NoMedoid),
    "First L rows from ALCS": after_density_peaks,
    "Told half the classes": partial(miscounted, factor=0.5),
    "Told twice the classes": partial(miscounted, factor=2),
    "Random": random_rows,
}


def built_in(*groups: str) -> Iterator[Data]:
    for name, entry in catalog().items():
        if entry.group in groups:
            dataset = load_dataset(name)
            yield dataset.X, np.unique(dataset.y, return_inverse=True)[1]


def class_shares(rng: np.random.Generator) -> np.ndarray:
    shares = np.geomspace(1, 1 / rng.choice([3, 10, 40]), rng.integers(3, 11))
    return shares / shares.sum()


def tables() -> Iterator[Data]:
    """Yield overlapping classes with noise columns; some skewed, some in mixed units."""
    for seed in range(100, 120):
        rng = np.random.default_rng(seed)
        shares, n_informative = class_shares(rng), rng.integers(5, 10)
        X, y = make_classification(
            1000,
            n_informative + rng.integers(4, 14),
            n_informative=n_informative,
            n_classes=len(shares),
            n_clusters_per_class=rng.integers(1, 3),
            weights=list(shares),
            class_sep=rng.uniform(1, 2.5),
            random_state=seed,
        )
        if seed % 3 == 0:
            X = np.exp(0.7 * X / X.std(axis=0))
        yield X * (rng.lognormal(size=X.shape[1]) if seed % 2 else 1), y


def embeddings() -> Iterator[Data]:
    """Yield 384 noisy mixtures of 32 hidden factors; some rectified, some of one length."""
    for seed in range(100, 110):
        rng = np.random.default_rng(seed)
        shares = class_shares(rng)
        y = rng.choice(len(shares), 1000, p=shares)
        hidden = rng.uniform(0.5, 1) * rng.normal(size=(len(shares), 32))[y]
        hidden += rng.uniform(0.7, 1.3, len(shares))[y, None] * rng.normal(size=hidden.shape)
        X = hidden @ rng.normal(size=(32, 384))
        X = X / X.std() + 0.7 * rng.normal(size=X.shape)
        if seed % 3 == 0:
            X = np.maximum(X + rng.normal(size=384) - 0.5, 0)
        yield (5 * X / np.linalg.norm(X, axis=1, keepdims=True) if seed % 2 else X), y


def folds(X: np.ndarray, y: np.ndarray) -> Iterator[Pool]:
    rng = np.random.default_rng(0)
    for train, test in Classification(name="classification", folds=5).split(y, 0):
        train = np.sort(rng.permutation(train)[:POOL_ROWS])
        yield Pool(X[train], y[train], X[test], y[test], y.max() + 1)


def dcc_and_f1(picker: Picker, pool: Pool) -> tuple[float, float]:
    rows = picker(pool, LABELS_PER_CLASS * pool.n_classes)
    found = classes_found(pool.y[rows])[pool.n_classes - 1 :]
    predicted = OneVsRestLogistic().fit(pool.X[rows], pool.y[rows]).predict(pool.X_test)
    return 100 * found.mean() / pool.n_classes, 100 * f1_macro(pool.y_test, predicted)


def parts() -> str:
    suites = {
        "15 sets": built_in("alcs", "extra"),
        "40 KEEL sets": built_in("keel"),
        "20 tables": tables(),
        "10 embeddings": embeddings(),
    }
    lines = [[name] for name in PARTS]
    for suite in suites.values():
        pools = [pool for data in suite for pool in folds(*data)]
        for line, picker in zip(lines, PARTS.values(), strict=True):
            dcc, f1 = np.mean([dcc_and_f1(picker, pool) for pool in pools], axis=0)
            line.append(f"{dcc:.1f} / {f1:.1f}")
    return tabulate(lines, ["DCC / F1, %", *suites], tablefmt="github")


def rare() -> str:
    """Count the pools, of five, in which 50 queries find a class of 0.1% and one of 0.01%."""
    pickers = {
        "BalancedCover": variant(_Cover),
        "No search": variant(NoSearch),
        "On one uniform sample": from_one_sample,
        "Random": random_rows,
    }
    y = np.repeat(np.arange(5), [600_000, 300_000, 98_900, 1000, 100])
    separations = [12, 8, 6, 4]
    found = np.zeros((len(pickers), len(separations), 2), dtype=int)
    for seed in range(5):
        rng = np.random.default_rng(seed)
        y = rng.permutation(y)  # or a fixed sample would hold the same classes in every pool
        noise = rng.normal(size=(len(y), 16))
        corners = np.linalg.qr(rng.normal(size=(16, 5)))[0].T / np.sqrt(2)  # each 1 from the rest
        for column, separation in enumerate(separations):
            X = noise + separation * corners[y]
            for line, picker in enumerate(pickers.values()):
                rows = picker(Pool(X, y, X[:0], y[:0], 5), 50)
                found[line, column] += np.isin([3, 4], y[rows])
    lines = [
        [name, *(f"{scarce} / {scarcer}" for scarce, scarcer in counts)]
        for name, counts in zip(pickers, found, strict=True)
    ]
    headers = ["Found, 0.1% / 0.01%", *(f"{separation}σ apart" for separation in separations)]
    return tabulate(lines, headers, tablefmt="github")


if __name__ == "__main__":
    studies = {"parts": parts, "rare": rare}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", nargs="?", choices=studies, default="parts")
    print(studies[parser.parse_args().study]())
