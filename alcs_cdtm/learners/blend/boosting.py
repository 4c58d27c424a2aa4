"""Gradient boosting on class-balanced samples."""

from dataclasses import dataclass
from math import isqrt
from typing import Self

import numpy as np

from alcs_cdtm.learners.blend.sampling import class_cap, class_sample
from alcs_cdtm.learners.blend.trees import Trees

_SAMPLE = {"ratio": 3, "least": 300, "total": 40_000}
_ROUNDS = (60, 200)  # between these, the root of the rows
_MOST_TREES = 1000  # a round grows a tree for each class, so many classes get fewer, larger steps
_STEP = 0.1
_LARGEST_STEP = 0.3
_LEAVES = (8, 48)  # between these, a quarter of the root of the rows
_SETTINGS = {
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


@dataclass(frozen=True)
class Boosting:
    """The mean of two LightGBM models, one with the best splits and one with random ones."""

    trees: Trees

    @classmethod
    def fit(
        cls, Z: np.ndarray, codes: np.ndarray, is_number: np.ndarray, rng: np.random.Generator
    ) -> Self:
        trees = []
        for random_splits in (False, True):
            rows = class_sample(codes, class_cap(codes, **_SAMPLE), rng)
            text = _trained(Z[rows], codes[rows], random_splits, int(rng.integers(2**31)))
            trees += read_trees(text, codes.max() + 1, scale=1 / 2)
        return cls(Trees.joined(trees))

    def scores(self, Z: np.ndarray, n_classes: int) -> np.ndarray:
        return self.trees.totals(Z, n_classes)

    def check(self, n_columns: int, n_classes: int) -> None:
        self.trees.check(n_columns, n_classes)


def _trained(Z: np.ndarray, codes: np.ndarray, random_splits: bool, seed: int) -> str:
    import lightgbm

    counts = np.bincount(codes)
    wanted = int(np.clip(isqrt(len(Z)), *_ROUNDS))
    rounds = min(wanted, -(-_MOST_TREES // len(counts)))
    settings = {
        **_SETTINGS,
        "objective": "binary" if len(counts) == 2 else "multiclass",
        "num_class": 1 if len(counts) == 2 else len(counts),
        "learning_rate": min(_STEP * wanted / rounds, _LARGEST_STEP),
        "num_leaves": int(np.clip(isqrt(len(Z)) // 4, *_LEAVES)),
        "extra_trees": random_splits,
        "seed": seed,
    }
    data = lightgbm.Dataset(Z, codes, weight=(counts.mean() / counts)[codes])
    return lightgbm.train(settings, data, rounds, keep_training_booster=True).model_to_string()


def read_trees(text: str, n_classes: int, scale: float) -> list[Trees]:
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
