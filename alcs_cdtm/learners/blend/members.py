"""The models of the blend, and how their scores are weighed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any, Self

import numpy as np
import scipy

from alcs_cdtm.learners.arrays import require
from alcs_cdtm.learners.bayesian_logistic import BalancedLogistic, log_loss
from alcs_cdtm.learners.blend.sampling import class_sample
from alcs_cdtm.learners.blend.trees import Boosting, Forest
from alcs_cdtm.learners.feature_blocks import FeatureBlocks, ScaledRows
from alcs_cdtm.learners.ridge import KernelRidge, Ridge

_WEIGHING_ROWS = 20_000
_WEIGHT_PULL = 15.0  # toward the usual weights: the precision of a normal prior
_OFFSET_PULL = 10.0
_LEAST_WEIGHT = 0.04  # a member with less is not worth its time and room

_NEAREST_ROWS = 10_000
_FLOOR = 1e-3  # keeps the log of a copy's distance finite
_BLOCK_ROWS = 32


@dataclass(frozen=True)
class Nearest:
    """Scores a class by minus the log of the distance to its nearest row.

    It helps with classes that come in small, tight groups.
    """

    points: np.ndarray  # sorted by class
    starts: np.ndarray  # of the classes among them

    @classmethod
    def fit(
        cls, Z: np.ndarray, codes: np.ndarray, is_number: np.ndarray, rng: np.random.Generator
    ) -> Self:
        n_classes = codes.max() + 1
        rows = class_sample(codes, ceil(_NEAREST_ROWS / n_classes), rng)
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


# Each member scores the classes in log odds, as if they were equally common. The names are keys
# of `weights_` and of model files.
COLUMN_MEMBERS = {
    "smooth": BalancedLogistic,
    "boosting": Boosting,
    "forest": Forest,
    "nearest": Nearest,
}
EMBEDDING_MEMBERS = {"ridge": Ridge, "kernel": KernelRidge}
_USUAL_WEIGHTS = {
    "smooth": 0.6,
    "boosting": 0.2,
    "forest": 0.15,
    "nearest": 0.0,
    "ridge": 1.0,
    "kernel": 0.0,
}


def members_for(blocks: FeatureBlocks) -> dict[str, Any]:
    """Return the classes of the members that these blocks call for, by name."""
    members: dict[str, Any] = {}
    if blocks.embedding_width:
        members |= EMBEDDING_MEMBERS
    if blocks.n_columns:
        members |= COLUMN_MEMBERS
    return members


def member_scores(members: Mapping[str, Any], rows: ScaledRows, n_classes: int) -> np.ndarray:
    """Return an array of members by rows by classes."""
    by_member = []
    for name, member in members.items():
        Z = rows.embedding if name in EMBEDDING_MEMBERS else rows.columns
        by_member.append(member.scores(Z, n_classes))
    scores = np.array(by_member)
    return scores - scores.mean(axis=2, keepdims=True)


def weigh(
    scores: np.ndarray, codes: np.ndarray, rng: np.random.Generator, names: Sequence[str]
) -> tuple[np.ndarray, np.ndarray]:
    """Return each member's weight and each class's offset, from out-of-fold `scores`."""
    usual = np.array([_USUAL_WEIGHTS[name] for name in names])
    n_classes = scores.shape[2]
    if len(np.unique(codes)) < 2:
        return usual, np.zeros(n_classes)
    rows = class_sample(codes, ceil(_WEIGHING_ROWS / n_classes), rng)
    scores, codes = scores[:, rows].astype(float), codes[rows]
    weights, _ = best_weights(scores, codes, usual, np.full(len(usual), np.inf))
    is_kept = (weights >= _LEAST_WEIGHT) | (np.arange(len(usual)) == weights.argmax())
    return best_weights(scores, codes, usual, np.where(is_kept, np.inf, 0))


def best_weights(
    scores: np.ndarray, codes: np.ndarray, usual: np.ndarray, most: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Minimise the class-balanced log loss, with a pull that few labels cannot overcome."""
    n_members, _, n_classes = scores.shape
    row_weights = 1 / np.bincount(codes)[codes]
    row_weights *= row_weights.sum() / np.square(row_weights).sum()  # to Kish's effective size
    targets = np.eye(n_classes)[codes] * row_weights[:, None]
    start = np.concatenate([usual, np.zeros(n_classes)])
    pulls = np.repeat([_WEIGHT_PULL, _OFFSET_PULL], [n_members, n_classes])

    def loss_and_gradient(point: np.ndarray) -> tuple[float, np.ndarray]:
        blended = np.tensordot(point[:n_members], scores, 1) + point[n_members:]
        loss, slopes = log_loss(blended, targets)
        gradient = np.concatenate([np.tensordot(scores, slopes, 2), slopes.sum(axis=0)])
        return loss + pulls @ (point - start) ** 2 / 2, gradient + pulls * (point - start)

    bounds = [(0, limit) for limit in most] + [(-np.inf, np.inf)] * n_classes
    best = scipy.optimize.minimize(
        loss_and_gradient, start, jac=True, method="L-BFGS-B", bounds=bounds
    ).x
    return best[:n_members], best[n_members:]
