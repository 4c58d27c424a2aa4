"""ALEC on a full distance matrix, one block at a time."""

from itertools import count

from scipy.spatial.distance import cdist

from tests._numerics.reference_peaks import TIE, assign, falling, gaussian_density, leaders


def alec_order(
    X,
    answers,
    metric="manhattan",
    radius_ratio=0.1,
    n_blocks=3,
    queries_per_block=3,
    density="count",
):
    D = cdist(X, X, metric.replace("manhattan", "cityblock"))
    cutoff, rows = radius_ratio * D.max(), range(len(X))
    if density == "count":
        rho = (cutoff * (1 - TIE) > D).sum(axis=1) - (cutoff > 0)
    else:
        rho = gaussian_density(D, cutoff)
    order = falling(rows, rho)
    master, delta = leaders(D, order)
    delta[order[0]] = D.max()
    priority = falling(rows, {row: rho[row] * delta[row] for row in rows})
    asked, closed = [], {}
    for k in count(n_blocks):
        groups = assign(order, master, {row: row for row in priority[:k]})
        blocks = {centre: [] for centre in priority[:k]}
        for row in priority:
            blocks[groups[row]].append(row)
        for block in blocks.values():
            for row in [row for row in block if row not in closed][:queries_per_block]:
                asked.append(row)
                closed[row] = answers[row]
            labels = {closed.get(row) for row in block} - {None}
            if len(labels) == 1:
                closed = dict.fromkeys(block, *labels) | closed
        if len(closed) == len(X):
            return list(dict.fromkeys(asked + priority))
