"""Hierarchical sampling for active learning (Dasgupta and Hsu, 2008)."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from math import floor, sqrt

import numpy as np

from alcs_cdtm._numerics.ward_tree import ward_merges
from alcs_cdtm.limits import PAIRWISE
from alcs_cdtm.selection.base import Queries, Selector


class HSAL(Selector):
    """Samples where a pruning of the Ward tree may still mislabel the most rows.

    The pruning is a set of nodes that partitions the pool, at first the root alone. Each query
    draws one of them in proportion to its error bound, then one of its unasked rows uniformly.
    A node with an admissible label gives way to its children once their bounds add up to less than
    its own.

    The bounds are those of libact's implementation, including its rounding down of costs. Our
    choices: a node with no unasked row is never drawn, and a row answered "cannot tell" leaves
    the pool. `random_state` seeds the draws.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from alcs_cdtm.selection import HSAL, Labeling
    >>> X, y = make_blobs([100, 20, 10], n_features=4, random_state=0)
    >>> answers = Labeling(HSAL(random_state=0), X, n_classes=3, budget=40).run(y.item)
    >>> sorted(set(answers.values()))
    [0, 1, 2]
    """

    limits = PAIRWISE

    def __init__(self, *, random_state: int | None = None) -> None:
        self.random_state = random_state

    def queries(self, X: np.ndarray, n_classes: int) -> Queries:
        rng = np.random.default_rng(self.random_state)
        tree = _SampledTree(ward_merges(X), n_classes)
        while tree.pruning:
            row = tree.draw_row(rng)
            tree.record(row, (yield row))


class Hier(HSAL):
    """HSAL that also learns from labels that it did not ask for, such as a random start's.

    Each draw is seeded anew, so that it depends only on the answers before it. HSAL keeps one
    stream of draws, and can therefore go on only from its own queries.
    """

    limits = PAIRWISE

    def queries(self, X: np.ndarray, n_classes: int) -> Queries:
        return self.queries_after(X, n_classes, {})

    def queries_after(
        self, X: np.ndarray, n_classes: int, known: Mapping[int, int | None]
    ) -> Queries:
        tree = _SampledTree(ward_merges(X), n_classes)
        for row, answer in known.items():
            tree.record(row, answer)
        seeds = np.random.default_rng(self.random_state).integers(2**63, size=len(X))
        for seed in seeds[len(known) :]:
            row = tree.draw_row(np.random.default_rng(seed))
            tree.record(row, (yield row))


class _SampledTree:
    """The answers below each node, and the bounds that follow from them."""

    def __init__(self, merges: np.ndarray, n_classes: int) -> None:
        n_rows = len(merges) + 1
        self.pruning = [2 * n_rows - 2]  # the root
        self.unasked = [1] * n_rows
        self._children = dict(enumerate(merges.tolist(), start=n_rows))
        self._parents = {}
        for node, (left, right) in self._children.items():
            self.unasked.append(self.unasked[left] + self.unasked[right])
            self._parents[left] = self._parents[right] = node
        self.errors = np.array(self.unasked, dtype=float)
        self._costs = self.unasked.copy()
        self._counts: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self._labels: dict[int, int] = {}
        self._split: set[int] = set()
        self._n_classes = n_classes

    def draw_row(self, rng: np.random.Generator) -> int:
        ends = np.cumsum(self.errors[self.pruning])
        node = self.pruning[int(np.searchsorted(ends[:-1], rng.random() * ends[-1], side="right"))]
        return self._unasked_row(node, int(rng.integers(self.unasked[node])))

    def _unasked_row(self, node: int, rank: int) -> int:
        """Return the `rank`-th unasked row below `node`, from the left."""
        while node in self._children:
            node, right = self._children[node]
            if rank >= self.unasked[node]:
                node, rank = right, rank - self.unasked[node]
        return node

    def record(self, row: int, label: int | None) -> None:
        """Pass an answer up from its row to the pruning's node, and split that node if it pays."""
        if label is not None:
            self._n_classes = max(self._n_classes, label + 1)
        path, places = [row], {node: place for place, node in enumerate(self.pruning)}
        while path[-1] not in places:
            path.append(self._parents[path[-1]])
        for node in path:
            self.unasked[node] -= 1
            if label is not None:
                self._counts[node][label] += 1
            self.errors[node] = error = self._relabel(node)
            self._costs[node] = floor(error)
            if node in self._children and node in self._labels:
                cost_apart = sum(self._costs[child] for child in self._children[node])
                if cost_apart < error:
                    self._split.add(node)
                    self._costs[node] = cost_apart
        place = places[path[-1]]
        self.pruning[place : place + 1] = self._open_parts(path[-1])

    def _open_parts(self, node: int) -> list[int]:
        """Return the unsplit nodes at or below `node` that have unasked rows, left to right."""
        parts, waiting = [], [node]
        while waiting:
            node = waiting.pop()
            if node in self._split:
                waiting.extend(reversed(self._children[node]))
            elif self.unasked[node]:
                parts.append(node)
        return parts

    def _relabel(self, node: int) -> float:
        """Update the node's label, and return a bound on the rows that it would mislabel."""
        counts = self._counts[node]
        answered = counts.total()
        size = answered + self.unasked[node]
        if not answered:
            return size
        unseen = 1 - answered / size
        low, high = [], []
        for label in range(self._n_classes):
            count = counts[label]
            share = count / answered
            margin = unseen / answered + sqrt(unseen * share * (1 - share) / answered)
            low.append(max(count, share * size - margin * size))
            high.append(min(size - answered + count, share * size + margin * size))
        for label in sorted(counts, key=lambda label: (-counts[label], label)):
            if all(low[label] > 2 * rival - size for rival in high[:label] + high[label + 1 :]):
                self._labels[node] = label
                break
        return size - low[self._labels[node]] if node in self._labels else size
