"""FISTA-LOCP on the whole n × n matrix."""

import numpy as np


def shrink(C, groups, zeta, most_kept=np.inf):
    W, a = C.copy(), np.linalg.norm(C, axis=1)
    for group in groups:
        falling = sorted(a[group], reverse=True)
        theta = [sum(falling[:j]) / (j + 1 / zeta) for j in range(1, len(group) + 1)]
        J = max((j + 1 for j in range(len(group)) if falling[j] > theta[j]), default=0)
        if 0 < J <= most_kept:
            for i in group[a[group] > 0]:
                W[i] *= max(0, 1 - theta[J - 1] / a[i])
    return W


def literal_short_run(X, groups, W):
    G, eta = X @ X.T, min(1e-6, np.linalg.norm(X, 2) ** -2)
    Y, tau = W, 1
    for _ in range(10):
        new = shrink(Y - eta * (G @ Y - G), groups, 1, most_kept=3)
        next_tau = (1 + np.sqrt(1 + 4 * tau)) / 2
        Y, W, tau = new + (tau - 1) / next_tau * (new - W), new, next_tau
    return W


def literal_optimum(X, groups):
    """Plain proximal gradient descent, with no momentum."""
    G = X @ X.T / np.linalg.norm(X, 2) ** 2
    W = np.zeros_like(G)
    while True:
        W, old = shrink(W - (G @ W - G), groups, 1), W
        if np.linalg.norm(W - old) < 1e-11 * np.linalg.norm(W):
            return W
