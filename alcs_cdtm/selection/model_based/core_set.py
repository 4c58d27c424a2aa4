"""The greedy core set: the row farthest from all labelled ones (Sener and Savarese, 2018)."""

from typing import Any

import numpy as np

from alcs_cdtm.limits import LINEAR
from alcs_cdtm.selection.strategy import Strategy


class FarthestFirst(Strategy):
    """Asks for the row with the largest Euclidean distance to its nearest labelled row.

    Within a batch, the rows before it count as labelled. Ties go to the first row.
    """

    limits = LINEAR
    needs_model = False

    # Each row's squared distance to the nearest of the first `_n_measured` labelled rows.
    _gaps: np.ndarray | float = np.inf
    _n_measured = 0

    def query(
        self, X: np.ndarray, labelled: np.ndarray, labels: np.ndarray, model: Any, n: int
    ) -> list[int]:
        for row in labelled[self._n_measured :]:
            self._gaps = _with_row(X, self._gaps, row)
        self._n_measured = len(labelled)
        gaps, batch = self._gaps, [int(np.argmax(self._gaps))]
        while len(batch) < n:
            gaps = _with_row(X, gaps, batch[-1])
            batch.append(int(gaps.argmax()))
        return batch


def _with_row(X: np.ndarray, gaps: np.ndarray | float, row: int) -> np.ndarray:
    """Return the gaps once this row is labelled too. Its own is -1, so it is not asked again."""
    offsets = X - X[row]
    narrowed = np.minimum(gaps, np.einsum("ij,ij->i", offsets, offsets))
    narrowed[row] = -1
    return narrowed
