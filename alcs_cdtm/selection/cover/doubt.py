"""Which label would remove the most doubt about where the classes part."""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from alcs_cdtm.learners.blend.smooth import Smooth, information, posterior_root

_SAMPLE_ROWS = 6000
_CANDIDATES = 800
_TARGETS = 800
_BAND = 0.6  # log odds from the balanced cut, within which a row's class is in question
_LEAN = 0.5  # among three classes or more, doubt of one counts by 1 / its share to this power
_TINY = 1e-12


class Doubt:
    """A fitted model's uncertainty, which shrinks with each row that is asked.

    *Targets* are rows near the balanced cut, drawn so that each class weighs the same. A
    candidate's *gain* is how much its label would lower the variance of their scores. That
    depends on the row and not on the answer, so a batch spreads out with no answers at all.
    Noise that no label removes earns nothing.
    """

    def __init__(
        self,
        model: Smooth,
        Z: np.ndarray,
        asked: Sequence[int],
        rng: np.random.Generator,
    ) -> None:
        self.model, self.Z = model, Z
        asked_features = model.features(Z[asked])
        self.root = posterior_root(asked_features, self.informations(asked_features))

        is_open = np.ones(len(Z), dtype=bool)
        is_open[asked] = False
        sample = rng.choice(np.flatnonzero(is_open), min(_SAMPLE_ROWS, is_open.sum()), False)
        features = model.features(Z[sample])
        probabilities = softmax(features @ model.coefficients, axis=1) + _TINY
        shares = probabilities.mean(axis=0)

        worth = (probabilities * (1 - probabilities) / shares**_LEAN).sum(axis=1).clip(_TINY)
        worth *= self.informations(features).mean() / worth.mean()
        drawn = np.argsort(rng.exponential(size=len(sample)) / worth)[:_CANDIDATES]
        self.rows, self.noises = sample[drawn], 1 / worth[drawn]
        # In these coordinates the coefficients' covariance starts as the identity.
        self.candidates = features[drawn] @ self.root.T
        self.covariance = np.eye(len(self.root))
        self.variances = np.square(self.candidates).sum(axis=1)

        weights = _weights_near_the_cut(probabilities / shares)
        self.targets = features[rng.choice(len(sample), _TARGETS, p=weights)] @ self.root.T
        self.overlaps = np.square(self.candidates @ self.targets.T).sum(axis=1)

    def informations(self, features: np.ndarray) -> np.ndarray:
        return information(softmax(features @ self.model.coefficients, axis=1)) + _TINY

    def gains(self) -> np.ndarray:
        """Return the gain of each of `rows`."""
        return self.overlaps / (self.variances + self.noises)

    def record(self, row: int) -> None:
        """Lower the uncertainty as a label of `row` would. It need not be a candidate."""
        features = self.model.features(self.Z[[row]])
        point = self.root @ features[0]
        step = self.covariance @ point
        step /= np.sqrt(point @ step + 1 / self.informations(features)[0])
        on_candidates, on_targets = self.candidates @ step, self.targets @ step
        crossed = self.candidates @ (self.covariance @ (on_targets @ self.targets))
        self.overlaps += on_candidates * (on_candidates * (on_targets @ on_targets) - 2 * crossed)
        self.variances -= np.square(on_candidates)
        self.covariance -= np.outer(step, step)


def _weights_near_the_cut(lifts: np.ndarray) -> np.ndarray:
    """Weigh rows by `lifts`, their probabilities over the classes' shares."""
    second, first = np.log(np.sort(lifts, axis=1)[:, -2:]).T
    weights = lifts.sum(axis=1) * (np.exp(-0.5 * ((first - second) / _BAND) ** 2) + _TINY)
    return weights / weights.sum()
