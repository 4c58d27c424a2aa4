"""Each class's nearest labelled row, for classes that come in small, tight groups."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from alcs_cdtm.learners.blend.arrays import require
from alcs_cdtm.learners.blend.sampling import class_sample

_MOST_ROWS = 10_000
_FLOOR = 1e-3  # keeps the log of a copy's distance finite
_BLOCK_ROWS = 32


@dataclass(frozen=True)
class Nearest:
    """Scores a class by minus the log of the distance to its nearest row."""

    points: np.ndarray  # sorted by class
    starts: np.ndarray  # of the classes among them

    @classmethod
    def fit(
        cls, Z: np.ndarray, codes: np.ndarray, is_number: np.ndarray, rng: np.random.Generator
    ) -> Self:
        n_classes = codes.max() + 1
        rows = class_sample(codes, -(-_MOST_ROWS // n_classes), rng)
        return cls(Z[rows], np.searchsorted(codes[rows], np.arange(n_classes)))

    def scores(self, Z: np.ndarray, n_classes: int) -> np.ndarray:
        # With a column of ones, one product gives |point|² − 2 point·row.
        targets = np.vstack([-2 * self.points.T, np.square(self.points).sum(axis=1)])
        sources = np.column_stack([Z, np.ones(len(Z))])
        squares = np.empty((len(Z), n_classes))
        for start in range(0, len(Z), _BLOCK_ROWS):
            block = slice(start, start + _BLOCK_ROWS)
            squares[block] = np.minimum.reduceat(sources[block] @ targets, self.starts, axis=1)
        squares += np.square(Z).sum(axis=1, keepdims=True)
        return -np.log(np.abs(squares) + _FLOOR**2) / 2

    def check(self, n_columns: int, n_classes: int) -> None:
        require(self.points.shape[1:] == (n_columns,), "nearest rows")
        require(self.starts.shape == (n_classes,) and self.starts.dtype.kind == "i", "nearest rows")
        require((np.diff([*self.starts, len(self.points)]) > 0).all(), "nearest rows")
        require(self.starts[0] == 0, "nearest rows")
