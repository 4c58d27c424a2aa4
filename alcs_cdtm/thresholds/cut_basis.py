"""The probabilities that a cut was chosen on. With them, another can be chosen without training."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from alcs_cdtm.thresholds.objectives import Cut, Objective, choose_cut

_KEY = "basis"
_KEPT_VALUES = 200_000
_RESAMPLED_VALUES = 400_000


@dataclass(frozen=True, eq=False)
class CutBasis:
    """The arguments of `choose_cut`, which explains them."""

    probabilities: np.ndarray
    truth: np.ndarray | None
    shares: np.ndarray

    def cut(self, objective: Objective) -> Cut:
        return choose_cut(objective, self.probabilities, self.truth, self.shares)

    def shifted(self, ratios: np.ndarray) -> Self:
        """Return rows for data in which each class's share is `ratios` times as large."""
        weights = self.probabilities @ ratios if self.truth is None else ratios[self.truth]
        n_rows = _RESAMPLED_VALUES // len(ratios)
        # Evenly spaced draws repeat each row as often as its weight asks, with no noise.
        rows = (weights.cumsum() / weights.sum()).searchsorted((np.arange(n_rows) + 0.5) / n_rows)
        truth = None if self.truth is None else self.truth[rows]
        shares = corrected(self.shares[None], ratios)[0]
        return type(self)(corrected(self.probabilities[rows], ratios), truth, shares)

    def to_arrays(self) -> dict[str, np.ndarray]:
        """The rows are shuffled, so that none can be traced to its place in the training table."""
        n_kept = _KEPT_VALUES // len(self.shares)
        rows = np.random.default_rng(0).permutation(len(self.probabilities))[:n_kept]
        arrays = {
            "probabilities": self.probabilities[rows].astype(np.float32),
            "shares": self.shares,
        }
        if self.truth is not None:
            arrays["truth"] = self.truth[rows].astype(np.int16)
        return {f"{_KEY}.{name}": array for name, array in arrays.items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], n_classes: int) -> Self | None:
        if f"{_KEY}.shares" not in arrays:
            return None
        probabilities = arrays[f"{_KEY}.probabilities"].astype(float).reshape(-1, n_classes)
        truth = arrays.get(f"{_KEY}.truth")
        if truth is not None:  # indexing refuses a class that the model lacks
            truth = np.arange(n_classes)[truth].reshape(len(probabilities))
        return cls(probabilities, truth, arrays[f"{_KEY}.shares"].astype(float).reshape(n_classes))


def corrected(probabilities: np.ndarray, ratios: np.ndarray) -> np.ndarray:
    """Return the probabilities by Bayes' rule, if each class's share is `ratios` times as large."""
    odds = probabilities * ratios
    return odds / odds.sum(axis=1, keepdims=True)
