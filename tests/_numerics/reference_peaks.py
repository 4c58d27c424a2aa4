"""Density peaks on a full distance matrix, one row at a time."""

import numpy as np

TIE = 1e-9


def falling(rows, values):
    """Sort `rows` by falling value; values within TIE of a run's first go by row."""
    runs = []
    for row in sorted(rows, key=lambda row: -values[row]):
        if not runs or abs(values[runs[-1][0]] - values[row]) > TIE * abs(values[runs[-1][0]]):
            runs.append([])
        runs[-1].append(row)
    return [row for run in runs for row in sorted(run)]


def nearest(D, row, among):
    lengths = D[row, among]
    return among[np.flatnonzero(lengths <= lengths.min() * (1 + TIE))[0]]


def gaussian_density(D, cutoff):
    terms = np.exp(-((D / cutoff) ** 2)) if cutoff else (D == 0) * 1.0
    np.fill_diagonal(terms, 0)
    sums = terms.sum(axis=1)
    return np.where(sums < 1e-270, 0, sums)


def leaders(D, order):
    """Return each row's leader and δ among the rows of `order`, which is densest first."""
    order = np.array(order)
    leader, delta = {}, {order[0]: D[order[0], order].max()}
    for place, row in enumerate(order[1:], start=1):
        leader[row] = nearest(D, row, order[:place])
        delta[row] = D[row, leader[row]]
    return leader, delta


def assign(order, leader, centres):
    """Give each row the group of its leader, unless `centres` gives it one."""
    groups = dict(centres)
    for row in order:
        if row not in groups:
            groups[row] = groups[leader[row]]
    return groups
