"""Draws of the hits and errors that a sample leaves plausible, under Jeffreys' prior.

Tables here have a row for each true class and a column for each predicted one.
"""

from typing import NamedTuple, Self

import numpy as np

_DRAWS = 4_000
_PRIOR_ROWS = 0.5  # Jeffreys' prior adds half a row to each outcome


class Counts(NamedTuple):
    """Each class against the rest, with a row for each draw and a column for each class."""

    found: np.ndarray
    false_alarms: np.ndarray
    missed: np.ndarray
    accuracy: np.ndarray

    @classmethod
    def of(cls, confusion: np.ndarray) -> Self:
        found, errors = _split(confusion)
        accuracy = np.array([found.sum() / confusion.sum()])
        return cls(found[None], errors.sum(axis=0)[None], errors.sum(axis=1)[None], accuracy)


def draws_from_sample(confusion: np.ndarray, rng: np.random.Generator) -> Counts:
    """Draw for an endless population, of which `confusion` counts a simple random sample."""
    hits, errors = _split(confusion)
    shape = _DRAWS, len(confusion)
    found = rng.gamma(hits + _PRIOR_ROWS, size=shape)
    false_alarms = rng.gamma(errors.sum(axis=0) + _PRIOR_ROWS, size=shape)
    missed = rng.gamma(errors.sum(axis=1) + _PRIOR_ROWS, size=shape)
    if len(confusion) == 2:
        missed = false_alarms[:, ::-1]  # one class's false alarms are the other's misses
    accuracy = rng.beta(hits.sum() + _PRIOR_ROWS, errors.sum() + _PRIOR_ROWS, _DRAWS)
    return Counts(found, false_alarms, missed, accuracy)


class WeightedSample:
    """A pool whose labelled rows count as they are, and whose audited rows stand for the rest.

    Parameters
    ----------
    known : table of the labelled rows.
    weights, squares : tables of the sums of the audited rows' weights, and of their squares.
    unknown : how many rows without a label each class is predicted for.

    Attributes
    ----------
    unseen : for each class, whether it is predicted only for rows that no audited row stands for.
    """

    def __init__(
        self, known: np.ndarray, weights: np.ndarray, squares: np.ndarray, unknown: np.ndarray
    ) -> None:
        represented = weights.sum(axis=0)
        self.unseen = (represented == 0) & (unknown > 0)
        # The number of rows with each prediction is known, so the weights are made to sum to it.
        scales = unknown / np.where(represented > 0, represented, np.inf)
        self._known, self._unknown = known, unknown
        self._weights, self._squares = weights * scales, squares * scales**2
        # Rows that the weights fall short of may lie in a stratum of which none was drawn.
        self._shortfalls = np.maximum(unknown - represented, 0)

    def confusion(self) -> np.ndarray:
        """Return the estimated table. Unseen predictions are taken to be as right as the others."""
        table = self._known + self._weights
        accuracy, class_sizes = table.trace() / table.sum(), table.sum(axis=1)
        for code in np.flatnonzero(self.unseen):
            others = np.where(np.arange(len(table)) == code, 0, class_sizes)
            wrong = self._unknown[code] * (1 - accuracy) * others / max(others.sum(), 1)
            table[:, code] += wrong
            table[code, code] += self._unknown[code] - wrong.sum()
        return table

    def draws(self, rng: np.random.Generator) -> Counts:
        """Draw the labels that are not known, and count the whole pool."""
        n_classes = len(self._known)
        is_hit = np.eye(n_classes, dtype=bool)
        found, missed = np.empty((2, _DRAWS, n_classes))
        for code, is_own in enumerate(is_hit):
            members = np.broadcast_to(is_own[:, None], is_hit.shape)
            found[:, code] = self._draw_count(members, is_own, rng)
            missed[:, code] = self._draw_count(members, ~is_own, rng)
        n_predicted = self._known.sum(axis=0) + self._unknown
        false_alarms = n_predicted - found
        if n_classes == 2:
            missed = false_alarms[:, ::-1]
        hits = self._draw_count(is_hit, np.ones(n_classes, dtype=bool), rng)
        return Counts(found, false_alarms, missed, hits / n_predicted.sum())

    def _draw_count(
        self, cells: np.ndarray, columns: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        """Draw how many of the rows with the predictions `columns` lie in `cells`."""
        n_known, n_unknown = self._known[cells & columns].sum(), self._unknown[columns].sum()
        if n_unknown == 0:
            return np.full(_DRAWS, n_known)
        # The prior's half rows weigh what a row picked blindly from these would, had it been drawn.
        squares = self._squares[:, columns].sum() + (self._shortfalls[columns] ** 2).sum()
        prior_weight = squares / n_unknown
        inside = self._draw_weight(cells & columns, prior_weight, rng)
        outside = self._draw_weight(~cells & columns, prior_weight, rng)
        return n_known + rng.binomial(n_unknown, inside / (inside + outside))

    def _draw_weight(
        self, cells: np.ndarray, prior_weight: float, rng: np.random.Generator
    ) -> np.ndarray:
        """Draw from the gamma law with the mean and variance of the cells' Bayesian bootstrap."""
        mean = self._weights[cells].sum() + _PRIOR_ROWS * prior_weight
        variance = self._squares[cells].sum() + _PRIOR_ROWS * prior_weight**2
        return rng.gamma(mean**2 / variance, variance / mean, _DRAWS)


def _split(confusion: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return a table's diagonal, and the table without it."""
    hits = confusion.diagonal()
    return hits, confusion - np.diag(hits)
