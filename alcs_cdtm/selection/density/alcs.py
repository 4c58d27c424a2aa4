"""ALCS: cycle through merged density-peak clusters, and split those that prove impure."""

from itertools import islice

import numpy as np

from alcs_cdtm._numerics.densities import Pairs
from alcs_cdtm._numerics.density_peaks import Peaks, find_peaks
from alcs_cdtm._numerics.neighbors import nearest_neighbors
from alcs_cdtm._numerics.ties import first_smallest
from alcs_cdtm._numerics.tiles import distances
from alcs_cdtm.limits import PAIRWISE
from alcs_cdtm.selection.base import Queries, Selector
from alcs_cdtm.selection.density.automatic_k import automatic_k
from alcs_cdtm.selection.density.candidate_count import gamma_criteria
from alcs_cdtm.selection.parameters import check_choice, check_count

_CENTRES_PER_CLASS = 3
_FEWEST_LISTED = 8  # with this many neighbours listed, most rows find their leader among them
_TRIAL_PICKS_PER_CLASS = 5


class ALCS(Selector):
    """The two-stage clustering cold start of the ALCS paper.

    Stage 1 finds 3L density peaks (Equations 1 to 4) and merges their clusters by the number of
    close pairs between them (Equation 5), down to L. Stage 2 visits the clusters in turn and asks
    for each one's unasked row of largest γ (Equation 9). After each round, a cluster that holds
    several labels is split by label.

    Parameters
    ----------
    n_neighbors : int, optional
        K of Equation 4, at most the number of other rows. The picks are very sensitive to it.
        By default it is chosen from the features alone, by a rule that is not the paper's.
    candidates : {"all", "adaptive"}, default="all"
        "adaptive" retires a cluster after the RN rows of Equations 6 to 8, as Algorithm 2 says;
        when all are retired, every limit rises by one. "all" sets no limit, which is the reading
        that reproduces the paper's tables.

    Notes
    -----
    What the paper leaves open:

    - Distances are Euclidean on the features as given, and a row is not its own neighbour.
    - Ties in ρ or γ go to the lowest row, and a tie between leaders to the denser one.
    - Only a row that leads another can be a centre. Clusters are visited by their best centre's
      γ, and of equally tight pairs the earliest merges first.
    - A cluster keeps the pool's ρ, but takes δ, leaders and γ among its own rows.
    - A split's parts take the parent's turn, densest first. A densest row with no label joins the
      nearest labelled row. A row answered "cannot tell" uses up its turn and has no label.
    """

    limits = PAIRWISE

    def __init__(self, *, n_neighbors: int | None = None, candidates: str = "all") -> None:
        self.n_neighbors = n_neighbors
        self.candidates = candidates

    def queries(self, X: np.ndarray, n_classes: int) -> Queries:
        if self.n_neighbors is not None:
            check_count("n_neighbors", self.n_neighbors)
        check_choice("candidates", self.candidates, ("all", "adaptive"))

        def unanswered_picks(k: int) -> list[int]:
            return list(islice(self._cycle(X, n_classes, k), _TRIAL_PICKS_PER_CLASS * n_classes))

        k = self.n_neighbors or automatic_k(X, n_classes, unanswered_picks)
        return self._cycle(X, n_classes, k)

    def _cycle(self, X: np.ndarray, n_classes: int, k: int) -> Queries:
        adaptive = self.candidates == "adaptive"
        clusters = [_Cluster(peaks, {}, adaptive) for peaks in precluster(X, n_classes, k)]
        while clusters:
            due = [cluster for cluster in clusters if cluster.has_candidate()]
            if not due:
                for cluster in clusters:
                    cluster.limit += 1
            for cluster in due:
                row = cluster.next_row()
                cluster.record((yield row))
            clusters = [
                part for cluster in clusters if not cluster.is_spent() for part in cluster.split(X)
            ]


def precluster(X: np.ndarray, n_classes: int, n_neighbors: int) -> list[Peaks]:
    """Return the clusters of Algorithm 1 in the order of their visits."""
    peaks, pairs, cutoff = _pool_peaks(X, n_neighbors)
    leads = np.zeros(len(X), dtype=bool)
    leads[peaks.leader] = True
    others = peaks.by_gamma[leads[peaks.by_gamma] & (peaks.by_gamma > 0)]
    centres = np.append(0, others)[: _CENTRES_PER_CLASS * n_classes]
    turns = np.empty(len(X), dtype=np.intp)
    turns[centres] = np.arange(len(centres))
    turns = turns[peaks.follow(centres)]
    turns = _merge(pairs.links(turns[np.argsort(peaks.rows)], cutoff), n_classes)[turns]
    return [peaks.part(X, turns == turn) for turn in np.unique(turns)]


def gamma_values(X: np.ndarray, n_neighbors: int) -> tuple[np.ndarray, np.ndarray]:
    """Treat `X` as one cluster. Return its rows by falling γ, and their γ."""
    peaks = _pool_peaks(X, n_neighbors)[0]
    return peaks.rows[peaks.by_gamma], peaks.gamma[peaks.by_gamma]


def _pool_peaks(X: np.ndarray, n_neighbors: int) -> tuple[Peaks, Pairs, float]:
    k = min(n_neighbors, len(X) - 1)
    neighbors = nearest_neighbors(X, min(max(k, _FEWEST_LISTED), len(X) - 1))
    sigma = neighbors[0][:, k - 1] if k else np.zeros(2)
    cutoff = float(sigma.mean() + sigma.std(ddof=1))
    pairs = Pairs(X)
    return find_peaks(X, pairs.gaussian_density(cutoff), neighbors), pairs, cutoff


def _merge(links: np.ndarray, n_classes: int) -> np.ndarray:
    """Merge the tightest pairs, using up `links`. Return the cluster that each ends in."""
    merged_into = np.arange(len(links))
    for _ in range(len(links) - n_classes):
        kept, dropped = np.unravel_index(links.argmax(), links.shape)
        if links[kept, dropped] == 0:
            break
        links[kept] += links[dropped]
        links[:, kept] = links[kept]
        links[dropped] = links[:, dropped] = links[kept, kept] = 0
        merged_into[merged_into == dropped] = kept
    return merged_into


class _Cluster:
    """A cluster's rows in γ order, with the answers given for them so far."""

    def __init__(self, peaks: Peaks, answers: dict[int, int | None], adaptive: bool) -> None:
        self._peaks = peaks
        self._answers = answers  # by place
        self._labels = set(answers.values()) - {None}
        self._adaptive = adaptive
        self._rank = 0  # of the first unasked row, in γ order
        self._skip_answered()
        self.limit = len(peaks.rows)
        if adaptive:
            self.limit = gamma_criteria(peaks.gamma[peaks.by_gamma]).n_candidates

    def has_candidate(self) -> bool:
        return self._rank < self.limit

    def is_spent(self) -> bool:
        return self._rank == len(self._peaks.rows)

    def next_row(self) -> int:
        return int(self._peaks.rows[self._peaks.by_gamma[self._rank]])

    def record(self, label: int | None) -> None:
        """Take the answer for `next_row`."""
        self._answers[int(self._peaks.by_gamma[self._rank])] = label
        if label is not None:
            self._labels.add(label)
        self._skip_answered()

    def split(self, X: np.ndarray) -> list["_Cluster"]:
        """Return a part for each label, without the spent ones; a pure cluster stays whole."""
        if len(self._labels) < 2:
            return [self]
        peaks, answers = self._peaks, self._answers
        centres = np.array(sorted(place for place in answers if answers[place] is not None))
        labels = np.empty(len(peaks.rows), dtype=np.intp)
        labels[centres] = np.array([answers[place] for place in centres])
        if centres[0] != 0:
            to_centres = distances(X[peaks.rows[:1]], X[peaks.rows[centres]])[0]
            labels[0] = labels[centres[first_smallest(to_centres)]]
        labels = labels[peaks.follow(centres)]
        parts = []
        for densest in np.sort(np.unique(labels, return_index=True)[1]):
            is_member = labels == labels[densest]
            moved = np.cumsum(is_member) - 1
            kept = {int(moved[place]): answers[place] for place in answers if is_member[place]}
            if len(kept) < is_member.sum():
                parts.append(_Cluster(peaks.part(X, is_member), kept, self._adaptive))
        return parts

    def _skip_answered(self) -> None:
        while not self.is_spent() and self._peaks.by_gamma[self._rank] in self._answers:
            self._rank += 1
