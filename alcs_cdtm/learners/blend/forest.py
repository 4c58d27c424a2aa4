"""A forest of deep trees on class-balanced samples."""

from dataclasses import dataclass
from itertools import cycle, islice
from typing import Self

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from alcs_cdtm.learners.blend.sampling import class_cap, class_sample
from alcs_cdtm.learners.blend.trees import Trees

_SAMPLE = {"ratio": 2, "least": 20, "total": 8000}
_KEPT_SHARE = 0.7  # of a tree's sample, so that the trees differ in their rare rows too
_TREES = 32
_DEPTH = 24  # on a column of many levels a tree would peel them off one by one
_RANDOM_SPLIT_SHARE = 0.3  # of the columns, tried at each split; best splits try their root
_MOST_TRIES = 32
_STRAY_VOTES = 0.02  # spread over the classes, so that a class with no vote is not impossible


@dataclass(frozen=True)
class Forest:
    """Trees that vote. Half take the best splits, and half take random ones."""

    trees: Trees

    @classmethod
    def fit(
        cls, Z: np.ndarray, codes: np.ndarray, is_number: np.ndarray, rng: np.random.Generator
    ) -> Self:
        Z, cap, trees = Z.astype(np.float32), class_cap(codes, **_SAMPLE), []
        is_scarce = np.bincount(codes) < 3
        tries = {"best": Z.shape[1] ** 0.5, "random": _RANDOM_SPLIT_SHARE * Z.shape[1]}
        for splitter in islice(cycle(tries), _TREES):
            rows = class_sample(codes, cap, rng)
            is_kept = (rng.random(len(rows)) < _KEPT_SHARE) | is_scarce[codes[rows]]
            rows = rows[is_kept] if is_kept.any() else rows
            model = DecisionTreeClassifier(
                splitter=splitter,
                max_depth=_DEPTH,
                max_features=int(np.clip(tries[splitter], 1, _MOST_TRIES)),
                random_state=int(rng.integers(2**31)),
            )
            weights = 1 / np.bincount(codes[rows])[codes[rows]]
            trees.append(read_tree(model.fit(Z[rows], codes[rows], weights, check_input=False)))
        return cls(Trees.joined(trees))

    def scores(self, Z: np.ndarray, n_classes: int) -> np.ndarray:
        votes = self.trees.totals(Z, n_classes) / len(self.trees.roots)
        return np.log(np.abs(votes) + _STRAY_VOTES / n_classes)

    def check(self, n_columns: int, n_classes: int) -> None:
        self.trees.check(n_columns, n_classes)


def read_tree(model: DecisionTreeClassifier) -> Trees:
    """Return a scikit-learn tree whose leaves each cast one vote."""
    tree = model.tree_
    children = np.column_stack([tree.children_left, tree.children_right])
    classes = model.classes_[tree.value[:, 0].argmax(axis=1)]
    return Trees.single(tree.feature, tree.threshold, children, classes, np.ones(len(classes)))
