"""RRSS as its definition reads, with the whole of A and one system for each of its columns."""

import numpy as np

from alcs_cdtm.selection.design.rrss import SMOOTHING


def norms(rows):
    return np.sqrt((rows**2).sum(axis=1) + SMOOTHING)


def objective(pool, A, gamma):
    return norms(pool - A.T @ pool).sum() + gamma * norms(A).sum()


def representation(pool, gamma, n_iter):
    X, n = pool.T, len(pool)
    u, V = np.ones(n), np.eye(n)
    for _ in range(n_iter):
        A = np.column_stack(
            [u[i] * np.linalg.solve(u[i] * X.T @ X + gamma * V, X.T @ X[:, i]) for i in range(n)]
        )
        V, u = np.diag(1 / (2 * norms(A))), 1 / (2 * norms((X - X @ A).T))
    return A
