"""FISTA-LOCP: selection by self-representation under an exclusive sparsity norm."""

import numpy as np
from sklearn.cluster import KMeans

from alcs_cdtm.errors import InputError
from alcs_cdtm.limits import MATRIX
from alcs_cdtm.selection.base import Queries, Selector
from alcs_cdtm.selection.design.exclusive_sparsity import converged_order
from alcs_cdtm.selection.design.short_fista import short_run_scores


class FistaLOCP(Selector):
    """Asks first for the rows that weigh most in rebuilding the pool, across k-means groups.

    With one group g per class, and w_i the rows of an n × n matrix W, the model minimises

        ½ ‖Xᵀ − XᵀW‖² + (λ/2) Σ_g (Σ_(i∈g) ‖w_i‖₂)²

    and ranks the rows by falling ‖w_i‖₁. It reads no label.

    Parameters
    ----------
    converged : bool
        False follows the code of the ALCS paper's first author: ten tiny steps from a random W.
        **That is close to random sampling**, since the start decides most of the order. True
        solves the model, which is quick but often covers the classes poorly.
    random_state : int, optional
        Seeds k-means (ten restarts) and the random start.
    """

    limits = MATRIX

    def __init__(self, *, converged: bool = False, random_state: int | None = None) -> None:
        self.converged = converged
        self.random_state = random_state

    def queries(self, X: np.ndarray, n_classes: int) -> Queries:
        if not isinstance(self.converged, bool | np.bool_):
            raise InputError(
                f"FISTA-LOCP's converged must be true or false, not {self.converged!r}."
            )
        seeds = np.random.default_rng(self.random_state).integers(2**32, size=2).tolist()
        groups = _kmeans_groups(X, n_classes, seeds[0])
        if self.converged:
            order = converged_order(X, groups)
        else:
            order = np.argsort(-short_run_scores(X, groups, seeds[1]), kind="stable")
        for row in order:
            yield int(row)


def _kmeans_groups(X: np.ndarray, n_groups: int, seed: int) -> list[np.ndarray]:
    n_groups = min(n_groups, len(np.unique(X, axis=0)))
    labels = KMeans(n_groups, n_init=10, random_state=seed).fit_predict(X)
    return [np.flatnonzero(labels == label) for label in np.unique(labels)]
