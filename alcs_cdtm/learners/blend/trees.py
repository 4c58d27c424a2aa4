"""The blend's two tree ensembles, on class-balanced samples.

Their trees are kept as plain arrays, so a saved model outlives the library that grew them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import cycle, islice
from math import ceil, isqrt
from typing import Any, Self

import numpy as np

from alcs_cdtm.learners.arrays import require, require_positions
from alcs_cdtm.learners.blend.sampling import class_cap, class_sample, most_telling_columns
from alcs_cdtm.learners.blend.tree_shortcuts import MOST_COLUMNS, TreeShortcuts

_PATHS = 30_000  # pairs of a row and a tree that are followed at once, within the cache
_SHORTCUT_BLOCKS = 3  # so many times as many go through the shortcuts, as few walk on
_STRIDE = 3  # steps down the trees, after which the paths that have reached a leaf are dropped

# Boosting
_ROUNDS = (60, 200)  # between these, the root of the rows
_MOST_BOOSTED_TREES = 1000  # a round grows a tree per class: many classes get fewer rounds
_STEP = 0.1
_LARGEST_STEP = 0.3
_LEAVES = (8, 48)  # between these, a quarter of the root of the rows
_WIDE_TABLE, _COLUMNS_OF_WIDE_TABLE = 2500, 500
_LIGHTGBM_SETTINGS = {
    "min_data_in_leaf": 5,
    "bagging_fraction": 0.7,
    "bagging_freq": 1,
    "feature_fraction": 0.6,
    "lambda_l2": 3,
    "max_bin": 127,
    "min_data_in_bin": 1,
    "use_missing": False,
    "feature_pre_filter": False,
    "force_col_wise": True,
    "deterministic": True,
    "num_threads": 1,
    "verbose": -1,
}

# The forest
_KEPT_SHARE = 0.7  # of a tree's sample, so that the trees differ in their rare rows too
_FOREST_TREES = 32
_DEPTH = 24  # on a column of many levels a tree would peel them off one by one
_RANDOM_SPLIT_SHARE = 0.3  # of the columns, tried at each split; best splits try their root
_MOST_TRIES = 32
_STRAY_VOTES = 0.02  # spread over the classes, so that a class with no vote is not impossible


@dataclass(frozen=True)
class Trees:
    """Nodes of many trees. A leaf is its own child, and adds its value to one class's total."""

    roots: np.ndarray
    columns: np.ndarray
    thresholds: np.ndarray
    children: np.ndarray  # for values up to the threshold, and for those above it
    classes: np.ndarray
    values: np.ndarray

    @classmethod
    def single(
        cls,
        columns: np.ndarray,
        thresholds: np.ndarray,
        children: np.ndarray,
        classes: np.ndarray,
        values: np.ndarray,
    ) -> Self:
        """Return one tree from nodes that follow their parents. A leaf's children are negative."""
        children = np.where(children < 0, np.arange(len(children))[:, None], children)
        return cls(np.zeros(1, dtype=int), columns.clip(0), thresholds, children, classes, values)

    @classmethod
    def joined(cls, trees: Sequence[Self]) -> Self:
        sizes = [len(tree.values) for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]])
        return cls(
            roots,
            np.concatenate([tree.columns for tree in trees]),
            np.concatenate([tree.thresholds for tree in trees]),
            np.concatenate([tree.children for tree in trees]) + np.repeat(roots, sizes)[:, None],
            np.concatenate([tree.classes for tree in trees]),
            np.concatenate([tree.values for tree in trees]),
        )

    def prepare_for_many_rows(self, sample: np.ndarray) -> None:
        """Build shortcuts, which take a moment but then make `totals` several times as fast."""
        if not self._shortcuts and len(np.unique(self.columns)) <= MOST_COLUMNS:
            self._shortcuts.append(TreeShortcuts.of(self, sample))

    @cached_property
    def _shortcuts(self) -> list[TreeShortcuts]:
        return []

    @cached_property
    def _is_split(self) -> np.ndarray:
        return self.children[:, 0] != np.arange(len(self.children))

    def totals(self, Z: np.ndarray, n_classes: int) -> np.ndarray:
        """Return, for each row and class, the sum of the values of the leaves that it reaches."""
        totals = np.empty((len(Z), n_classes))
        step = max(_PATHS // len(self.roots), 1) * (_SHORTCUT_BLOCKS if self._shortcuts else 1)
        for start in range(0, len(Z), step):
            block = Z[start : start + step]
            leaves = self._leaves(block)
            cells = self.classes.take(leaves)
            cells += np.arange(0, len(block) * n_classes, n_classes)[:, None]
            values = self.values.take(leaves).ravel()
            sums = np.bincount(cells.ravel(), values, len(block) * n_classes)
            totals[start : start + step] = sums.reshape(-1, n_classes)
        return totals

    def _leaves(self, Z: np.ndarray) -> np.ndarray:
        """Return the leaf of each row in each tree."""
        cells, children, is_split = Z.ravel(), self.children.ravel(), self._is_split
        if self._shortcuts:
            reached = self._shortcuts[0].reached(Z).ravel()
        else:
            reached = np.tile(self.roots, len(Z))
        walking = np.flatnonzero(is_split.take(reached))
        nodes = reached[walking]
        row_starts = walking // len(self.roots) * Z.shape[1]
        while len(walking):
            for _ in range(_STRIDE):
                values = cells.take(row_starts + self.columns.take(nodes))
                nodes = children.take(2 * nodes + (values > self.thresholds.take(nodes)))
            reached[walking] = nodes
            going = np.flatnonzero(is_split.take(nodes))
            walking, nodes, row_starts = walking[going], nodes[going], row_starts[going]
        return reached.reshape(len(Z), -1)

    def check(self, n_columns: int, n_classes: int) -> None:
        n_nodes = self.values.size
        require(self.roots.ndim == 1 and self.roots.size > 0, "roots")
        flat = (self.columns, self.thresholds, self.classes, self.values)
        require(all(array.shape == (n_nodes,) for array in flat), "nodes")
        require(self.children.shape == (n_nodes, 2), "children")
        require_positions(self.roots, n_nodes, "roots")
        require_positions(self.children, n_nodes, "children")
        require_positions(self.columns, n_columns, "split columns")
        require_positions(self.classes, n_classes, "leaf classes")
        ahead = self.children - np.arange(n_nodes)[:, None]
        # Otherwise a walk could go round for ever.
        require(((ahead > 0).all(axis=1) | (ahead == 0).all(axis=1)).all(), "children")


@dataclass(frozen=True)
class Boosting:
    """The mean of two LightGBM models, one with the best splits and one with random ones."""

    trees: Trees

    @classmethod
    def fit(
        cls, Z: np.ndarray, codes: np.ndarray, is_number: np.ndarray, rng: np.random.Generator
    ) -> Self:
        columns = np.arange(Z.shape[1])
        if len(columns) > max(_WIDE_TABLE, 10 * len(Z)):  # LightGBM's time then goes into columns
            columns = most_telling_columns(Z, codes, _COLUMNS_OF_WIDE_TABLE)
            Z = Z[:, columns]
        trees = []
        for random_splits in (False, True):
            rows = class_sample(codes, class_cap(codes, ratio=3, least=300, total=40_000), rng)
            text = _lightgbm_model(Z[rows], codes[rows], random_splits, int(rng.integers(2**31)))
            trees += read_lightgbm_trees(text, codes.max() + 1, scale=1 / 2)
        joined = Trees.joined(trees)
        return cls(replace(joined, columns=columns[joined.columns]))

    def scores(self, Z: np.ndarray, n_classes: int) -> np.ndarray:
        return self.trees.totals(Z, n_classes)

    def check(self, n_columns: int, n_classes: int) -> None:
        self.trees.check(n_columns, n_classes)


def _lightgbm_model(Z: np.ndarray, codes: np.ndarray, random_splits: bool, seed: int) -> str:
    import lightgbm

    counts = np.bincount(codes)
    wanted = int(np.clip(isqrt(len(Z)), *_ROUNDS))
    rounds = min(wanted, ceil(_MOST_BOOSTED_TREES / len(counts)))
    settings = {
        **_LIGHTGBM_SETTINGS,
        "objective": "binary" if len(counts) == 2 else "multiclass",
        "num_class": 1 if len(counts) == 2 else len(counts),
        "learning_rate": min(_STEP * wanted / rounds, _LARGEST_STEP),
        "num_leaves": int(np.clip(isqrt(len(Z)) // 4, *_LEAVES)),
        "extra_trees": random_splits,
        "seed": seed,
    }
    data = lightgbm.Dataset(Z, codes, weight=(counts.mean() / counts)[codes])
    return lightgbm.train(settings, data, rounds, keep_training_booster=True).model_to_string()


def read_lightgbm_trees(text: str, n_classes: int, scale: float) -> list[Trees]:
    """Return the trees of a LightGBM text model, with their values times `scale`."""
    trees = []
    for number, block in enumerate(text.partition("end of trees")[0].split("\nTree=")[1:]):
        lines = dict(line.split("=") for line in block.splitlines()[1:] if line)
        leaves = np.array(lines["leaf_value"].split(), dtype=float)
        n_splits, n_nodes = len(leaves) - 1, 2 * len(leaves) - 1
        columns, thresholds = np.zeros(n_nodes, dtype=int), np.zeros(n_nodes)
        children, values = np.full((n_nodes, 2), -1), np.zeros(n_nodes)
        columns[:n_splits] = lines["split_feature"].split()
        thresholds[:n_splits] = lines["threshold"].split()
        links = np.array([lines["left_child"].split(), lines["right_child"].split()], dtype=int).T
        children[:n_splits] = np.where(links < 0, n_splits + ~links, links)  # leaf i is written ~i
        values[n_splits:] = scale * leaves
        classes = np.full(n_nodes, 1 if n_classes == 2 else number % n_classes)
        trees.append(Trees.single(columns, thresholds, children, classes, values))
    return trees


@dataclass(frozen=True)
class Forest:
    """Trees that vote. Half take the best splits, and half take random ones."""

    trees: Trees

    @classmethod
    def fit(
        cls, Z: np.ndarray, codes: np.ndarray, is_number: np.ndarray, rng: np.random.Generator
    ) -> Self:
        from sklearn.tree import DecisionTreeClassifier

        Z = Z.astype(np.float32)
        cap = class_cap(codes, ratio=2, least=20, total=8000)
        trees = []
        is_scarce = np.bincount(codes) < 3
        tries = {"best": Z.shape[1] ** 0.5, "random": _RANDOM_SPLIT_SHARE * Z.shape[1]}
        for splitter in islice(cycle(tries), _FOREST_TREES):
            rows = class_sample(codes, cap, rng)
            is_kept = (rng.random(len(rows)) < _KEPT_SHARE) | is_scarce[codes[rows]]
            if is_kept.any():
                rows = rows[is_kept]
            model = DecisionTreeClassifier(
                splitter=splitter,
                max_depth=_DEPTH,
                max_features=int(np.clip(tries[splitter], 1, _MOST_TRIES)),
                random_state=int(rng.integers(2**31)),
            )
            weights = 1 / np.bincount(codes[rows])[codes[rows]]
            trees.append(
                read_sklearn_tree(model.fit(Z[rows], codes[rows], weights, check_input=False))
            )
        return cls(Trees.joined(trees))

    def scores(self, Z: np.ndarray, n_classes: int) -> np.ndarray:
        votes = self.trees.totals(Z, n_classes) / len(self.trees.roots)
        return np.log(np.abs(votes) + _STRAY_VOTES / n_classes)

    def check(self, n_columns: int, n_classes: int) -> None:
        self.trees.check(n_columns, n_classes)


def read_sklearn_tree(model: Any) -> Trees:
    """Return a scikit-learn tree whose leaves each cast one vote."""
    tree = model.tree_
    children = np.column_stack([tree.children_left, tree.children_right])
    classes = model.classes_[tree.value[:, 0].argmax(axis=1)]
    thresholds = _in_double_precision(tree.threshold)
    return Trees.single(tree.feature, thresholds, children, classes, np.ones(len(classes)))


def _in_double_precision(thresholds: np.ndarray) -> np.ndarray:
    """Return the largest value that goes left at each of scikit-learn's thresholds.

    scikit-learn rounds a value to single precision before it compares, and `Trees` does not.
    """
    nearest = thresholds.astype(np.float32)
    below = np.where(nearest > thresholds, np.nextafter(nearest, np.float32(-np.inf)), nearest)
    halfway = (below.astype(float) + np.nextafter(below, np.float32(np.inf))) / 2
    rounds_down = halfway.astype(np.float32) == below
    return np.where(rounds_down, halfway, np.nextafter(halfway, -np.inf))
