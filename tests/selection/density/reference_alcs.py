"""ALCS as the paper states it, on a full distance matrix, recomputing everything per cluster."""

from itertools import combinations

import numpy as np
from scipy.spatial.distance import cdist

from tests._numerics.reference_peaks import TIE, assign, falling, gaussian_density, leaders, nearest


def candidate_count(gamma):
    def gain(k):
        return sum(gamma[i] - gamma[k + i] for i in range(k))

    if len(gamma) < 8:
        return 2
    gains = {k: gain(k) for k in range(1, len(gamma) // 2)}
    growth = {k: gains[k] - gains[k - 1] for k in range(2, len(gamma) // 2)}
    diversity = {k: growth[k] - growth[k + 1] for k in range(2, len(gamma) // 2 - 1)}
    return min(k for k in diversity if diversity[k] >= max(diversity.values()) - TIE * gamma[1])


class Cluster:
    def __init__(self, D, rho, order, adaptive):
        self.order = order
        self.leader, delta = leaders(D, order)
        gamma = {row: rho[row] * delta[row] for row in order}
        self.ranked = falling(order, gamma)
        self.limit = candidate_count([gamma[r] for r in self.ranked]) if adaptive else len(order)


def precluster(D, n_classes, k, centres_per_class, merge):
    sigma = np.sort(D, axis=1)[:, min(k, len(D) - 1)]
    cutoff = sigma.mean() + sigma.std(ddof=1) if len(D) > 1 else 0
    rho = gaussian_density(D, cutoff)
    pool = Cluster(D, rho, falling(range(len(D)), rho), False)
    leading = set(pool.leader.values()) or {0}
    centres = [row for row in pool.ranked if row in leading][: centres_per_class * n_classes]
    groups = assign(pool.order, pool.leader, {row: row for row in centres})
    clusters = [{row for row in groups if groups[row] == centre} for centre in centres]
    is_close = cutoff * (1 - TIE) > D
    while merge and len(clusters) > n_classes:
        con = {
            (r, s): is_close[np.ix_(list(clusters[r]), list(clusters[s]))].sum()
            for r, s in combinations(range(len(clusters)), 2)
        }
        r, s = max(con, key=con.get)
        if con[r, s] == 0:
            break
        clusters[r] |= clusters.pop(s)
    return rho, [[row for row in pool.order if row in cluster] for cluster in clusters]


def split_by_label(D, rho, parents, asked, adaptive):
    clusters = []
    for cluster in parents:
        centres = {row: asked[row] for row in cluster.order if asked.get(row) is not None}
        if len(set(centres.values())) < 2:
            clusters.append(cluster)
            continue
        densest = cluster.order[0]
        centres.setdefault(densest, centres[nearest(D, densest, list(centres))])
        groups = assign(cluster.order, cluster.leader, centres)
        for label in dict.fromkeys(groups[row] for row in cluster.order):
            order = [row for row in cluster.order if groups[row] == label]
            clusters.append(Cluster(D, rho, order, adaptive))
    return clusters


def alcs_order(X, n_classes, answers, k, candidates="all", budget=None, known=(), **steps):
    D, adaptive, budget = cdist(X, X), candidates == "adaptive", budget or len(X)
    steps = {"centres_per_class": 3, "merge": True, "split": True} | steps
    rho, orders = precluster(D, n_classes, k, steps["centres_per_class"], steps["merge"])
    clusters = [Cluster(D, rho, order, adaptive) for order in orders]
    asked = {row: answers[row] for row in known}
    while len(asked) < budget:
        if steps["split"]:
            clusters = split_by_label(D, rho, clusters, asked, adaptive)
        before = len(asked)
        for cluster in clusters:
            for row in [row for row in cluster.ranked[: cluster.limit] if row not in asked][:1]:
                asked[row] = answers[row]
        if len(asked) == before:
            for cluster in clusters:
                cluster.limit += 1
    return list(asked)[:budget]
