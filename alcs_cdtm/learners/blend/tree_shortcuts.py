"""Finding where many rows end up in many trees, with one table look-up for each column.

The idea is QuickScorer's (Lucchese and others, 2015). A tree's *exits* are up to 64 of its nodes,
from left to right, each with a bit. A value above a split's threshold clears the bits of the exits
on its left, and the first bit that is left marks the exit that the row reaches.
"""

import heapq
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

if TYPE_CHECKING:
    from alcs_cdtm.learners.blend.trees import Trees

_MOST_EXITS = 64
MOST_COLUMNS = 64  # with more, the look-ups take as long as walking down the trees


@dataclass(frozen=True)
class TreeShortcuts:
    """`exits` has a row for each tree. Each column in use has its sorted `thresholds`, and in
    `masks` the bits that each tree keeps for a value above so many of them.
    """

    exits: np.ndarray
    thresholds: dict[int, np.ndarray]
    masks: dict[int, np.ndarray]

    @classmethod
    def of(cls, trees: "Trees", sample: np.ndarray) -> Self:
        """In a large tree, the exits lie deepest where most rows of the `sample` go."""
        splits: list[tuple[int, int, int]] = []  # the node, its tree, and the bits on its left
        exits_by_tree = []
        for tree, root in enumerate(trees.roots.tolist()):
            exits: list[int] = []
            _number_exits(trees, root, _busiest_splits(trees, root, sample), tree, exits, splits)
            exits_by_tree.append(exits)
        width = max(map(len, exits_by_tree))
        word = np.min_scalar_type(2**width - 1)
        nodes, of_tree = (np.array([split[k] for split in splits], dtype=int) for k in (0, 1))
        kept = ~np.array([split[2] for split in splits], dtype=word)
        thresholds, masks = {}, {}
        for column in np.unique(trees.columns[nodes]).tolist():
            is_own = trees.columns[nodes] == column
            cuts, places = np.unique(trees.thresholds[nodes[is_own]], return_inverse=True)
            mask = np.full((len(cuts) + 1, len(trees.roots)), np.iinfo(word).max, dtype=word)
            np.bitwise_and.at(mask, (places + 1, of_tree[is_own]), kept[is_own])
            thresholds[column], masks[column] = cuts, np.bitwise_and.accumulate(mask)
        padded = [exits + exits[-1:] * (width - len(exits)) for exits in exits_by_tree]
        return cls(np.array(padded), thresholds, masks)

    def reached(self, Z: np.ndarray) -> np.ndarray:
        """Return the exit of each row in each tree. It is a leaf, unless the tree is large."""
        places = np.arange(0, self.exits.size, self.exits.shape[1])
        bits = None
        for column, cuts in self.thresholds.items():
            kept = self.masks[column].take(cuts.searchsorted(Z[:, column]), axis=0)
            bits = kept if bits is None else np.bitwise_and(bits, kept, out=bits)
        if bits is None:  # no tree has a split
            return np.tile(self.exits[:, 0], (len(Z), 1))
        return self.exits.take(places + np.bitwise_count(~bits & (bits - 1)))


def _busiest_splits(trees: "Trees", root: int, sample: np.ndarray) -> set[int]:
    chosen: set[int] = set()
    waiting = [(0, root, np.arange(len(sample)))]
    while waiting and len(chosen) < _MOST_EXITS - 1:
        _, node, rows = heapq.heappop(waiting)
        left, right = trees.children[node].tolist()
        if left != node:
            chosen.add(node)
            is_above = sample[rows, trees.columns[node]] > trees.thresholds[node]
            for child, own in ((left, rows[~is_above]), (right, rows[is_above])):
                heapq.heappush(waiting, (-len(own), child, own))
    return chosen


def _number_exits(
    trees: "Trees",
    node: int,
    chosen: set[int],
    tree: int,
    exits: list[int],
    splits: list[tuple[int, int, int]],
) -> None:
    """Add the exits below a node from left to right, and each split with the bits on its left."""
    if node not in chosen:
        exits.append(node)
        return
    left, right = trees.children[node].tolist()
    first = len(exits)
    _number_exits(trees, left, chosen, tree, exits, splits)
    splits.append((node, tree, 2 ** len(exits) - 2**first))
    _number_exits(trees, right, chosen, tree, exits, splits)
