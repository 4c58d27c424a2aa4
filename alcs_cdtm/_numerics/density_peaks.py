"""The tree of density peaks (Rodriguez and Laio, 2014) that ALCS and ALEC share."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from alcs_cdtm._numerics.threads import map_on_cores
from alcs_cdtm._numerics.ties import TOLERANCE, falling_order, first_smallest
from alcs_cdtm._numerics.tiles import distances, distinct_rows

_STRIP_VALUES = 500_000  # distances held at once, per thread, in the search for leaders

Neighbors = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Peaks:
    """Some rows of a pool, densest first, each following the nearest row before it.

    Attributes
    ----------
    rows : ndarray
        The pool's row at each *place* of that order. The other arrays go by place as well.
    density : ndarray
        ρ.
    leader : ndarray
        The place of the nearest earlier row; the earliest of several. Place 0 leads itself.
    delta : ndarray
        δ, the distance to the leader. For place 0 it is the distance to the farthest row.
    """

    rows: np.ndarray
    density: np.ndarray
    leader: np.ndarray
    delta: np.ndarray

    @property
    def gamma(self) -> np.ndarray:
        return self.density * self.delta

    @cached_property
    def by_gamma(self) -> np.ndarray:
        """The places by falling γ, ties to the lowest row."""
        return falling_order(self.gamma, self.rows)

    def follow(self, centres: np.ndarray) -> np.ndarray:
        """Return the first of `centres` that each place's leaders reach; place 0 if none."""
        ends = self.leader.copy()
        ends[centres] = centres
        while not np.array_equal(further := ends[ends], ends):
            ends = further
        return ends

    def part(self, X: np.ndarray, is_member: np.ndarray) -> "Peaks":
        """Return the peaks among some places alone, with Euclidean distances and the same ρ."""
        rows, old_leader = self.rows[is_member], self.leader[is_member]
        leader, delta = (np.cumsum(is_member) - 1)[old_leader], self.delta[is_member]
        # A leader that is in the part is still the nearest, so few rows need a search.
        _search_leaders(X[rows], np.flatnonzero(~is_member[old_leader]), leader, delta, "euclidean")
        return Peaks(rows, self.density[is_member], leader, delta)


def find_peaks(
    X: np.ndarray,
    density: np.ndarray,
    neighbors: Neighbors | None = None,
    metric: str = "euclidean",
) -> Peaks:
    """Order the pool by falling `density`, ties to the lowest row, and find every leader.

    `neighbors`, the distances and indices of each row's nearest rows, only saves time.
    """
    rows = falling_order(density)
    ordered, places = X[rows], np.arange(len(X))
    firsts, kinds, _ = distinct_rows(ordered)
    leader, delta = firsts[kinds], np.zeros(len(X))  # a copy follows the first of its kind
    unsettled = leader == places
    if neighbors is not None and neighbors[0].size:
        lengths, near = neighbors[0][rows], np.argsort(rows)[neighbors[1][rows]]
        to_earlier = np.where(near < places[:, None], lengths, np.inf)
        nearest = to_earlier.min(axis=1)
        is_tied = to_earlier <= nearest[:, None] * (1 + TOLERANCE)
        # A tie that reaches the end of the list may go on beyond it.
        listed = unsettled & (nearest * (1 + 2 * TOLERANCE) < lengths[:, -1])
        leader[listed] = np.where(is_tied, near, len(X)).min(axis=1)[listed]
        delta[listed] = nearest[listed]
        unsettled &= ~listed
    _search_leaders(ordered, np.flatnonzero(unsettled), leader, delta, metric)
    return Peaks(rows, density[rows], leader, delta)


def _search_leaders(
    ordered: np.ndarray, places: np.ndarray, leader: np.ndarray, delta: np.ndarray, metric: str
) -> None:
    """Fill in `leader` and `delta` at place 0 and at the rising `places`, from all distances."""

    def search(some: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        lengths = distances(ordered[some], ordered[: some[-1]], metric)
        for to_all, place in zip(lengths, some, strict=True):
            to_all[place:] = np.inf
        return first_smallest(lengths), lengths.min(axis=1)

    leader[0], delta[0] = 0, distances(ordered[:1], ordered, metric).max()
    places, step = places[places > 0], max(4, _STRIP_VALUES // len(ordered))
    strips = [places[start : start + step] for start in range(0, len(places), step)]
    for some, found in zip(strips, map_on_cores(search, strips), strict=True):
        leader[some], delta[some] = found
