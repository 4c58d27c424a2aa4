"""The greedy loop of transductive experimental design, which TED and MAED share."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from numbers import Real

import numpy as np

from alcs_cdtm.errors import InputError
from alcs_cdtm.selection.base import Queries

# Duplicate rows tie exactly, and rounding would otherwise choose between them.
TIE = 1e-9


@dataclass(frozen=True)
class Kernel:
    """All that the loop reads of a symmetric matrix M, which need not be stored."""

    times: Callable[[np.ndarray], np.ndarray]
    diagonal: np.ndarray
    squared_norms: np.ndarray


class Residual:
    """What the picks so far leave unexplained: R = M − Σ uuᵀ, with one vector u per pick.

    R itself is never formed. A pick costs two products with M.
    """

    def __init__(self, kernel: Kernel, ridge: float) -> None:
        self._times = kernel.times
        self._diagonal = kernel.diagonal.copy()
        self._squared_norms = kernel.squared_norms.copy()
        self._ridge = ridge
        self._vectors = np.empty((16, len(kernel.diagonal)))
        self.picks: list[int] = []

    def scores(self) -> np.ndarray:
        """Return ‖column j of R‖² / (R_jj + ridge) for each row j; −∞ once it is picked."""
        scores = self._squared_norms / (np.maximum(self._diagonal, 0) + self._ridge)
        scores[self.picks] = -np.inf
        return scores

    def remove(self, row: int) -> None:
        unit = np.zeros_like(self._diagonal)
        unit[row] = 1
        column = self._residual_times(unit)
        u = column / np.sqrt(max(column[row], 0) + self._ridge)
        self._squared_norms += u * (u * (u @ u) - 2 * self._residual_times(u))
        self._diagonal -= u * u
        if len(self.picks) == len(self._vectors):
            self._vectors = np.concatenate([self._vectors, np.empty_like(self._vectors)])
        self._vectors[len(self.picks)] = u
        self.picks.append(row)

    def _residual_times(self, z: np.ndarray) -> np.ndarray:
        vectors = self._vectors[: len(self.picks)]
        return self._times(z) - (vectors @ z) @ vectors


def first_best(scores: np.ndarray) -> int:
    """Return the lowest index whose score ties with the best."""
    best = scores.max()
    return int(np.argmax(scores >= best - TIE * abs(best)))


def greedy_order(kernel: Kernel, ridge: float) -> Queries:
    """Yield every row, each time the one that explains most of the residual."""
    residual = Residual(kernel, ridge)
    for _ in kernel.diagonal:
        row = first_best(residual.scores())
        yield row
        residual.remove(row)


def check_positive(method: object, *names: str) -> None:
    for name in names:
        value = getattr(method, name)
        if not isinstance(value, Real) or not 0 < float(value) < inf:
            raise InputError(
                f"{type(method).__name__}'s {name} must be a positive number, not {value!r}."
            )
