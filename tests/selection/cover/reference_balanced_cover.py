"""BalancedCover as its manual page words it: every distance stored, nothing carried over."""

from collections import Counter
from math import isqrt

import numpy as np

TIE = 1e-9


def reference_order(X, n_classes, answers, budget, known=(), sample_rows=1024):
    """Return the `known` rows and then `budget` queries, each answered from `answers`."""
    n = len(X)
    varying = [column - column[0] for column in X.T if len(set(column)) > 1] or [np.zeros(n)]
    Z = np.column_stack([(column - column.mean()) / (column.std() or 1) for column in varying])
    plain = np.array([np.linalg.norm(Z - row, axis=1) for row in Z])
    reach = np.sqrt((plain**2).mean(axis=1))
    relative = plain / np.where(reach > 0, reach, 1)[:, None]
    shuffled = np.random.default_rng(0).permutation(n).tolist()

    asked = list(known)
    while len(asked) < min(n, len(known) + budget):
        open_rows = [row for row in range(n) if (plain[asked, row] > 0).all()]
        given = [answers[row] for row in asked]
        counts = Counter(given)
        if not asked:
            asked.append(_first_least(range(n), reach))
            continue
        if not open_rows:
            asked.append(min(set(range(n)) - set(asked)))
            continue

        if len(set(given) - {None}) < n_classes and len(asked) % 2 == 1:
            far = plain[asked].min(axis=0)
            cut = sorted(far[open_rows], reverse=True)[isqrt(len(open_rows)) - 1]
            group = {row for row in open_rows if far[row] >= cut * (1 - TIE)}
        else:
            counts[None] = max(counts.values())
            held = {row: counts[_first_least(given, relative[asked, row])] for row in open_rows}
            fewest = min(held.values())
            group = {row for row in open_rows if held[row] == fewest}

        sample = sorted([row for row in shuffled if row in group][:sample_rows])
        totals = [relative[[*asked, row]][:, sample].min(axis=0).sum() for row in sample]
        asked.append(_first_least(sample, totals))
    return asked


def _first_least(names, values):
    limit = min(values) * (1 + TIE)
    return next(name for name, value in zip(names, values, strict=True) if value <= limit)
