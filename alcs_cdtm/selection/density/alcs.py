"""ALCS: cycle through merged density-peak clusters, and split those that prove impure."""

from collections.abc import Mapping
from itertools import islice

import numpy as np

from alcs_cdtm._numerics.densities import Pairs
from alcs_cdtm._numerics.density_peaks import Peaks, find_peaks
from alcs_cdtm._numerics.neighbors import nearest_neighbors
from alcs_cdtm.limits import PAIRWISE
from alcs_cdtm.selection.base import Queries, Selector
from alcs_cdtm.selection.density.alcs_cluster import Cluster
from alcs_cdtm.selection.density.automatic_k import automatic_k
from alcs_cdtm.selection.density.spaces import principal_components, weighted_by_answers
from alcs_cdtm.selection.parameters import check_choice, check_count, check_flag

_CENTRES_PER_CLASS = 3
_FEWEST_LISTED = 8  # with this many neighbours listed, most rows find their leader among them
_TRIAL_PICKS_PER_CLASS = 5
_ANSWERS_PER_CLASS_FOR_A_METRIC = 2


class ALCS(Selector):
    """The two-stage clustering cold start of the ALCS paper.

    Stage 1 finds 3L density peaks (Equations 1 to 4) and merges their clusters by the number of
    close pairs between them (Equation 5), down to L if it can. Stage 2 visits the clusters in turn
    and asks for each one's unasked row of largest γ (Equation 9). After each round, a cluster that
    holds several labels is split by label.

    Parameters
    ----------
    n_neighbors : int, optional
        K of Equation 4, at most the number of other rows. The picks are very sensitive to it.
        By default it is chosen from the features alone, by a rule that is not the paper's.
    candidates : {"all", "adaptive"}, default="all"
        "adaptive" retires a cluster after the RN rows of Equations 6 to 8, as Algorithm 2 says;
        when all are retired, every limit rises by one. "all" sets no limit, which is the reading
        that reproduces the paper's tables.
    centres_per_class : int, default=3
        N_init / L: how many peaks stage 1 starts from.
    merge, split : bool, default=True
        False leaves that step out, for an ablation.
    n_components : int, optional
        For many columns: work on this many principal components. Not in the paper.
    learn_metric : bool, default=False
        After 2L answers, and whenever they have doubled, weigh the columns by how well they part
        the classes, and cluster again. Not in the paper.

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

    def __init__(
        self,
        *,
        n_neighbors: int | None = None,
        candidates: str = "all",
        centres_per_class: int = _CENTRES_PER_CLASS,
        merge: bool = True,
        split: bool = True,
        n_components: int | None = None,
        learn_metric: bool = False,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.candidates = candidates
        self.centres_per_class = centres_per_class
        self.merge = merge
        self.split = split
        self.n_components = n_components
        self.learn_metric = learn_metric

    def queries(self, X: np.ndarray, n_classes: int) -> Queries:
        self._check_parameters()
        if self.n_components:
            X = principal_components(X, self.n_components)

        def unanswered_picks(k: int) -> list[int]:
            picks = self._cycle(X, n_classes, k, {})
            return list(islice(picks, _TRIAL_PICKS_PER_CLASS * n_classes))

        k = self.n_neighbors or automatic_k(X, n_classes, unanswered_picks)
        if self.learn_metric:
            return self._cycles_in_learned_metrics(X, n_classes, k)
        return self._cycle(X, n_classes, k, {})

    def _check_parameters(self) -> None:
        for name in ("n_neighbors", "n_components"):
            if getattr(self, name) is not None:
                check_count(name, getattr(self, name))
        check_count("centres_per_class", self.centres_per_class)
        check_choice("candidates", self.candidates, ("all", "adaptive"))
        for name in ("merge", "split", "learn_metric"):
            check_flag(name, getattr(self, name))

    def _cycles_in_learned_metrics(self, X: np.ndarray, n_classes: int, k: int) -> Queries:
        answers: dict[int, int | None] = {}
        space, due_at = X, _ANSWERS_PER_CLASS_FOR_A_METRIC * n_classes
        while len(answers) < len(X):
            cycle, answer = self._cycle(space, n_classes, k, dict(answers)), None
            while len(answers) < min(due_at, len(X)):
                row = cycle.send(answer)
                answers[row] = answer = yield row
            space, due_at = weighted_by_answers(X, answers), 2 * due_at

    def _cycle(
        self, X: np.ndarray, n_classes: int, k: int, known: Mapping[int, int | None]
    ) -> Queries:
        n_centres = self.centres_per_class * n_classes
        clusters = [
            Cluster(peaks, _by_place(known, peaks), self.candidates == "adaptive")
            for peaks in precluster(X, n_centres, n_classes if self.merge else n_centres, k)
        ]
        while clusters := self._open_parts(clusters, X):
            due = [cluster for cluster in clusters if cluster.has_candidate()]
            if not due:
                for cluster in clusters:
                    cluster.limit += 1
            for cluster in due:
                row = cluster.next_row()
                cluster.record((yield row))

    def _open_parts(self, clusters: list[Cluster], X: np.ndarray) -> list[Cluster]:
        unspent = [cluster for cluster in clusters if not cluster.is_spent()]
        return [part for cluster in unspent for part in cluster.split(X)] if self.split else unspent


def _by_place(answers: Mapping[int, int | None], peaks: Peaks) -> dict[int, int | None]:
    places = np.flatnonzero(np.isin(peaks.rows, list(answers))).tolist()
    return {place: answers[int(peaks.rows[place])] for place in places}


def precluster(X: np.ndarray, n_centres: int, n_clusters: int, n_neighbors: int) -> list[Peaks]:
    """Return the clusters of Algorithm 1 in the order of their visits."""
    peaks, pairs, cutoff = _pool_peaks(X, n_neighbors)
    leads = np.zeros(len(X), dtype=bool)
    leads[peaks.leader] = True
    others = peaks.by_gamma[leads[peaks.by_gamma] & (peaks.by_gamma > 0)]
    centres = np.append(0, others)[:n_centres]
    turns = np.empty(len(X), dtype=np.intp)
    turns[centres] = np.arange(len(centres))
    turns = turns[peaks.follow(centres)]
    turns = _merge(pairs.links(turns[np.argsort(peaks.rows)], cutoff), n_clusters)[turns]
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


def _merge(links: np.ndarray, n_clusters: int) -> np.ndarray:
    """Merge the tightest pairs, using up `links`. Return the cluster that each ends in."""
    merged_into = np.arange(len(links))
    for _ in range(len(links) - n_clusters):
        kept, dropped = np.unravel_index(links.argmax(), links.shape)
        if links[kept, dropped] == 0:
            break
        links[kept] += links[dropped]
        links[:, kept] = links[kept]
        links[dropped] = links[:, dropped] = links[kept, kept] = 0
        merged_into[merged_into == dropped] = kept
    return merged_into
