"""Hierarchical sampling with every count made afresh from sets of rows."""

from math import floor, sqrt

import numpy as np


def rows_below(merges):
    rows = [[row] for row in range(len(merges) + 1)]
    for left, right in merges:
        rows.append(rows[left] + rows[right])
    return rows


def literal_hsal(merges, y, n_classes, seed):
    """Return the whole order. `y` holds class numbers below `n_classes`."""
    rng = np.random.default_rng(seed)
    n, rows = len(y), rows_below(merges)
    error, cost = [len(below) for below in rows], [len(below) for below in rows]
    label, split, pruning, order = {}, set(), [len(rows) - 1], []
    while len(order) < n:
        unasked = [[row for row in rows[v] if row not in order] for v in pruning]
        ends = np.cumsum([error[v] * bool(left) for v, left in zip(pruning, unasked, strict=True)])
        place = np.argmax(ends > rng.random() * ends[-1])
        order.append(unasked[place][rng.integers(len(unasked[place]))])
        for u in [u for u in range(pruning[place] + 1) if order[-1] in rows[u]]:
            c = np.bincount(y[np.intersect1d(rows[u], order)], minlength=n_classes)
            s, m = len(rows[u]), c.sum()
            p, f = c / m, 1 - m / s
            delta = np.array([f / m + sqrt(f * q * (1 - q) / m) for q in p])
            lo, hi = np.maximum(c, p * s - delta * s), np.minimum(s - m + c, p * s + delta * s)
            admissible = [(lo[k] > 2 * np.delete(hi, k) - s).all() for k in range(n_classes)]
            if (c * admissible).any():
                label[u] = np.argmax(c * admissible)
            error[u] = s - lo[label[u]] if u in label else s
            apart = sum(cost[child] for child in merges[u - n]) if u >= n else np.inf
            if u in label and apart < error[u]:
                split.add(u)
                cost[u] = apart
            else:
                cost[u] = floor(error[u])
        while split.intersection(pruning):
            pruning = [u for v in pruning for u in (merges[v - n] if v in split else [v])]
    return order
