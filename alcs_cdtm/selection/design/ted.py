"""Sequential transductive experimental design (Yu, Bi and Tresp, 2006)."""

import numpy as np
from scipy.linalg.blas import dsymv
from sklearn.metrics.pairwise import rbf_kernel

from alcs_cdtm.limits import MATRIX
from alcs_cdtm.selection.base import Queries, Selector, check_positive
from alcs_cdtm.selection.design.greedy_design import Kernel, greedy_order


class TED(Selector):
    """Asks for the rows from which a kernel ridge regression best rebuilds the whole pool.

    Each query is the row j with the largest ‖K_·j‖² / (K_jj + α), after which K loses the part
    that this row explains. It reads no label and holds the n × n kernel.

    Parameters
    ----------
    width : float, optional
        The t of the kernel exp(−‖x − x′‖² / 2t²). By default 2t² is the mean squared distance
        between rows, so that the order does not depend on the unit of measurement.
    alpha : float
        The ridge α.
    """

    limits = MATRIX

    def __init__(self, *, width: float | None = None, alpha: float = 0.1) -> None:
        self.width = width
        self.alpha = alpha

    def queries(self, X: np.ndarray, n_classes: int) -> Queries:
        check_positive(self, "alpha")
        centred = X - X.mean(axis=0)
        if self.width is None:
            spread = 2 * centred.var(axis=0).sum() or 1.0
        else:
            check_positive(self, "width")
            spread = 2 * self.width**2
        K = rbf_kernel(centred, gamma=1 / spread)
        # The product waits on memory, and dsymv reads only one triangle.
        kernel = Kernel(lambda z: dsymv(1.0, K.T, z), K.diagonal(), np.vecdot(K, K))
        return greedy_order(kernel, self.alpha)
