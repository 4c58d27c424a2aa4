"""The light model behind the suggestions and the map, which sees a sample of the pool."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from alcs_cdtm.learners.blend.sampling import class_sample, row_sample
from alcs_cdtm.learners.blend.smooth import NEARLY_STRAIGHT, Smooth
from alcs_cdtm.learners.blend.taming import Taming

_SAMPLE_ROWS = 3000
_TRAINING_ROWS = 3000  # shared evenly among the classes


class Space:
    """A pool's matrix on one footing, with a fixed sample of its rows."""

    def __init__(self, X: np.ndarray) -> None:
        self.X = X
        self._sample = row_sample(X, _SAMPLE_ROWS, np.random.default_rng(0))

    @cached_property
    def taming(self) -> Taming:
        return Taming.fit(self._sample)

    @cached_property
    def sample(self) -> np.ndarray:
        return self.taming(self._sample)

    def tamed(self, rows: Any) -> np.ndarray:
        return self.taming(self.X[rows])


@dataclass(frozen=True, eq=False)
class QuickModel:
    """The model that DoubtCover asks by. `shares` are those of the `classes` in the pool."""

    classes: list[str]
    smooth: Smooth
    shares: np.ndarray

    @classmethod
    def fit(cls, space: Space, labels: Mapping[int, str]) -> Self | None:
        """Return None if there are fewer than two classes."""
        numbers = {label: number for number, label in enumerate(dict.fromkeys(labels.values()))}
        if len(numbers) < 2:
            return None
        rng = np.random.default_rng(0)
        rows, codes = np.array(list(labels)), np.array([numbers[a] for a in labels.values()])
        kept = class_sample(codes, max(_TRAINING_ROWS // len(numbers), 1), rng)
        Z, is_number = space.tamed(rows[kept]), space.taming.is_number
        smooth = Smooth.fit(Z, codes[kept], is_number, rng, NEARLY_STRAIGHT)
        shares = smooth.probabilities(space.sample).mean(axis=0).clip(np.finfo(float).tiny)
        return cls(list(numbers), smooth, shares)
