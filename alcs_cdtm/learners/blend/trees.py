"""Decision trees as plain arrays, which outlive the library that grew them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from alcs_cdtm.learners.blend.arrays import require, require_positions

_WALKERS = 30_000  # pairs of a row and a tree that are walked at once, within the cache
_STRIDE = 3  # steps between two sweeps of the walkers that have reached a leaf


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

    def totals(self, Z: np.ndarray, n_classes: int) -> np.ndarray:
        """Return, for each row and class, the sum of the values of the leaves that it reaches."""
        totals = np.empty((len(Z), n_classes))
        is_split = self.children[:, 0] != np.arange(len(self.children))
        step = max(_WALKERS // len(self.roots), 1)
        for start in range(0, len(Z), step):
            block = Z[start : start + step]
            rows = np.repeat(np.arange(len(block)), len(self.roots))
            leaves = self._leaves(block, rows, is_split)
            cells = rows * n_classes + self.classes.take(leaves)
            sums = np.bincount(cells, self.values.take(leaves), len(block) * n_classes)
            totals[start : start + step] = sums.reshape(-1, n_classes)
        return totals

    def _leaves(self, Z: np.ndarray, rows: np.ndarray, is_split: np.ndarray) -> np.ndarray:
        cells, children = Z.ravel(), self.children.ravel()
        reached = np.tile(self.roots, len(Z))
        walking, nodes, row_starts = np.arange(len(reached)), reached, rows * Z.shape[1]
        while len(walking):
            for _ in range(_STRIDE):
                values = cells.take(row_starts + self.columns.take(nodes))
                nodes = children.take(2 * nodes + (values > self.thresholds.take(nodes)))
            reached[walking] = nodes
            going = np.flatnonzero(is_split.take(nodes))
            walking, nodes, row_starts = walking[going], nodes[going], row_starts[going]
        return reached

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
