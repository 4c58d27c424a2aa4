"""The models of the blend, and how their scores are weighed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.optimize import minimize

from alcs_cdtm.learners.blend.arrays import require
from alcs_cdtm.learners.blend.boosting import Boosting
from alcs_cdtm.learners.blend.forest import Forest
from alcs_cdtm.learners.blend.nearest import Nearest
from alcs_cdtm.learners.blend.ridge import KernelRidge, Ridge
from alcs_cdtm.learners.blend.sampling import class_cap, class_sample
from alcs_cdtm.learners.blend.smooth import Smooth, log_loss
from alcs_cdtm.learners.feature_blocks import FeatureBlocks, ScaledRows

_SMOOTH_SAMPLE = {"ratio": 4, "least": 1000, "total": 12_000}
_WEIGHING_ROWS = 20_000
_WEIGHT_PULL = 15.0  # toward the usual weights: the precision of a normal prior
_OFFSET_PULL = 10.0
_LEAST_WEIGHT = 0.04  # a member with less is not worth its time and room
_BATCH_ROWS = 2048


@dataclass(frozen=True)
class BalancedSmooth:
    """The smooth model on a sample of the classes, with their shares taken out of its scores."""

    model: Smooth
    log_counts: np.ndarray

    @classmethod
    def fit(
        cls, Z: np.ndarray, codes: np.ndarray, is_number: np.ndarray, rng: np.random.Generator
    ) -> Self:
        rows = class_sample(codes, class_cap(codes, **_SMOOTH_SAMPLE), rng)
        model = Smooth.fit(Z[rows], codes[rows], is_number, rng)
        return cls(model, np.log(np.bincount(codes[rows])))

    def scores(self, Z: np.ndarray, n_classes: int) -> np.ndarray:
        return self.model.scores(Z) - self.log_counts

    def check(self, n_columns: int, n_classes: int) -> None:
        self.model.check(n_columns, n_classes)
        require(self.log_counts.shape == (n_classes,), "class counts")


# Each member scores the classes in log odds, as if they were equally common.
MEMBERS: dict[str, Any] = {
    "smooth": BalancedSmooth,
    "boosting": Boosting,
    "forest": Forest,
    "nearest": Nearest,
}
USUAL_WEIGHTS = {"smooth": 0.6, "boosting": 0.2, "forest": 0.15, "nearest": 0.0}
# These see an embedding, and the others the ordinary columns.
EMBEDDING_MEMBERS: dict[str, Any] = {"ridge": Ridge, "kernel": KernelRidge}
USUAL_WEIGHTS |= {"ridge": 1.0, "kernel": 0.0}


def members_for(blocks: FeatureBlocks) -> dict[str, Any]:
    return (EMBEDDING_MEMBERS if blocks.embedding_width else {}) | (
        MEMBERS if blocks.n_columns else {}
    )


def member_scores(members: Mapping[str, Any], parts: ScaledRows, n_classes: int) -> np.ndarray:
    """Return an array of members by rows by classes."""
    inputs = (parts.embedding if name in EMBEDDING_MEMBERS else parts.columns for name in members)
    pairs = zip(members.values(), inputs, strict=True)
    scores = np.array([member.scores(Z, n_classes) for member, Z in pairs])
    return scores - scores.mean(axis=2, keepdims=True)


def row_batches(n_rows: int) -> Iterator[slice]:
    return (slice(start, start + _BATCH_ROWS) for start in range(0, n_rows, _BATCH_ROWS))


def weigh(
    scores: np.ndarray, codes: np.ndarray, rng: np.random.Generator, names: Sequence[str] = ()
) -> tuple[np.ndarray, np.ndarray]:
    """Return each member's weight and each class's offset, from out-of-fold `scores`."""
    usual = np.array([USUAL_WEIGHTS[name] for name in names or MEMBERS])
    n_classes = scores.shape[2]
    if len(np.unique(codes)) < 2:
        return usual, np.zeros(n_classes)
    rows = class_sample(codes, -(-_WEIGHING_ROWS // n_classes), rng)
    scores, codes = scores[:, rows].astype(float), codes[rows]
    weights, _ = _best_weights(scores, codes, usual, np.full(len(usual), np.inf))
    is_kept = (weights >= _LEAST_WEIGHT) | (np.arange(len(usual)) == weights.argmax())
    return _best_weights(scores, codes, usual, np.where(is_kept, np.inf, 0))


def _best_weights(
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
    best = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    return best[:n_members], best[n_members:]
