"""The light model behind the suggestions, and the space that it shares with the map."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy.special import softmax

from alcs_cdtm.learners.blend.footing import Footing
from alcs_cdtm.learners.blend.ridge import Ridge
from alcs_cdtm.learners.blend.sampling import class_sample, row_sample
from alcs_cdtm.learners.blend.smooth import NEARLY_STRAIGHT, Smooth
from alcs_cdtm.selection.cover.herding import Joiner

_SAMPLE_ROWS = 3000
_TRAINING_ROWS = 3000  # shared evenly among the classes


class Space:
    """A pool's rows as points, with its columns and any embedding on one footing."""

    def __init__(self, X: np.ndarray) -> None:
        self._X = X
        self._sampled = row_sample(np.arange(len(X)), _SAMPLE_ROWS, np.random.default_rng(0))

    @cached_property
    def footing(self) -> Footing:
        return Footing.fit(self._X[self._sampled])

    @cached_property
    def sample(self) -> np.ndarray:
        return self.points(self._sampled)

    def points(self, rows: Any) -> np.ndarray:
        parts = self.footing(self._X[rows])
        return self._joiner(parts) if self.footing.width else parts.tamed

    @cached_property
    def _joiner(self) -> Joiner:
        return Joiner(self.footing, self._X, self.footing(self._X[self._sampled]), {})


@dataclass(frozen=True, eq=False)
class QuickModel:
    """A model of the kind that DoubtCover asks by. `shares` are the classes' in the pool."""

    classes: list[str]
    probabilities: Callable[[np.ndarray], np.ndarray]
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
        Z, counts = space.points(rows[kept]), np.bincount(codes)
        model: Ridge | Smooth
        # The offsets give back the classes' sizes, which the weights or the sample evened out.
        if space.footing.width:
            model, offsets = Ridge.fit(Z, codes[kept], space.sample, None), np.log(counts)
        else:
            model = Smooth.fit(Z, codes[kept], space.footing.taming.is_number, rng, NEARLY_STRAIGHT)
            offsets = np.log(counts / np.bincount(codes[kept]))

        def probabilities(points: np.ndarray) -> np.ndarray:
            return softmax(model.scores(points) + offsets, axis=1)

        shares = probabilities(space.sample).mean(axis=0).clip(np.finfo(float).tiny)
        return cls(list(numbers), probabilities, shares)
