"""Scales each column mostly by its ranks, so that its units, skew and outliers do not matter."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy

from alcs_cdtm.learners.arrays import require

_KNOT_SCORES = np.concatenate([[-np.inf], np.linspace(-3.5, 3.5, 43), [np.inf]])  # standard normal
_FARTHEST = 5.0  # standard deviations; a wilder value counts as this
_RANK_SHARE = 0.85
NUMBER_SPREAD = 0.7  # a number column then weighs as much as an even category of two levels
EMBEDDING_COLUMNS = 64


@dataclass(frozen=True)
class RobustScaling:
    """A rising, piecewise linear map for each column.

    A number column goes to a mix of its standard score, which keeps gaps open, and the normal
    score of its rank, which spreads out a skewed column. A column of two values is only centred,
    with its values one apart, so that a rare level is not inflated.
    """

    exponents: np.ndarray  # each column is first divided by 2 to this power, which is exact
    knots: np.ndarray
    heights: np.ndarray  # the scaled value at each knot
    is_number: np.ndarray

    @classmethod
    def fit(cls, X: np.ndarray) -> Self:
        shares = scipy.special.ndtr(_KNOT_SCORES)
        exponents = np.frexp(np.abs(X).max(axis=0))[1]
        knots, heights = np.zeros((2, X.shape[1], len(shares)))
        is_number = np.zeros(X.shape[1], dtype=bool)
        spreads = np.zeros(X.shape[1])
        for j, exponent in enumerate(exponents):
            column = np.sort(np.ldexp(X[:, j], -exponent))
            is_number[j] = ((column > column[0]) & (column < column[-1])).any()
            knots[j] = column[np.rint(shares * (len(X) - 1)).astype(int)]
            if is_number[j]:
                heights[j] = _number_heights(column, knots[j])
            else:
                heights[j] = _flag_heights(column, knots[j])
            spreads[j] = np.ldexp(column.std(), exponent)
        if is_number.sum() >= EMBEDDING_COLUMNS:
            # So many numbers are an embedding, whose small columns are meant to count for little.
            kept = np.clip(spreads[is_number], np.finfo(float).tiny, 1)
            heights[is_number] *= (kept / kept.max())[:, None]
        return cls(exponents, knots, heights, is_number)

    def __call__(self, X: np.ndarray) -> np.ndarray:
        Z = np.empty(X.shape)
        with np.errstate(over="ignore"):  # a value far past the knots is held at the last one
            for j, exponent in enumerate(self.exponents):
                Z[:, j] = np.interp(np.ldexp(X[:, j], -exponent), self.knots[j], self.heights[j])
        return Z

    def check(self) -> None:
        require(self.knots.ndim == 2 and self.knots.shape[1] > 0, "knots")
        require(self.heights.shape == self.knots.shape, "knots")
        require(self.exponents.shape == self.is_number.shape == self.knots.shape[:1], "knots")
        require(self.exponents.dtype.kind == "i", "exponents")


def _flag_heights(column: np.ndarray, knots: np.ndarray) -> np.ndarray:
    return (knots > column[0]) - np.mean(column > column[0])


def _number_heights(column: np.ndarray, knots: np.ndarray) -> np.ndarray:
    midranks = (np.searchsorted(column, knots) + np.searchsorted(column, knots, "right")) / 2
    standard = np.clip((knots - column.mean()) / column.std(), -_FARTHEST, _FARTHEST)
    heights = (
        _RANK_SHARE * scipy.special.ndtri(midranks / len(column)) + (1 - _RANK_SHARE) * standard
    )
    scaled = np.interp(column, knots, heights)
    return NUMBER_SPREAD * (heights - scaled.mean()) / max(scaled.std(), NUMBER_SPREAD)
