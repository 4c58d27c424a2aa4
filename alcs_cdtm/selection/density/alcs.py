"""ALCS: cycle through merged density-peak clusters, and split those that prove impure."""

from collections.abc import Callable, Mapping
from itertools import islice

import numpy as np
from sklearn.decomposition import PCA

from alcs_cdtm._numerics.densities import Pairs
from alcs_cdtm._numerics.density_peaks import Peaks, find_peaks
from alcs_cdtm._numerics.neighbors import nearest_neighbors
from alcs_cdtm._numerics.ties import first_smallest
from alcs_cdtm._numerics.tiles import distances
from alcs_cdtm.limits import PAIRWISE
from alcs_cdtm.selection.base import Queries, Selector, check_choice, check_count, check_flag
from alcs_cdtm.selection.density.candidate_count import gamma_criteria

_CENTRES_PER_CLASS = 3
_FEWEST_LISTED = 8  # with this many neighbours listed, most rows find their leader among them
_TRIAL_PICKS_PER_CLASS = 5
_ANSWERS_PER_CLASS_FOR_A_METRIC = 2

_TRIED_K = (3, 4, 6, 8, 12, 16, 24, 30)
# Each trial is a whole run of ALCS, so larger pools take a fixed K (docs/methods/alcs.md).
_MOST_ROWS_FOR_TRIALS = 5000
_LARGE_POOL_K = 6

# A column's spreads within and between classes start from this many rows' worth of "no difference".
_PRIOR_ROWS = 5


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

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from alcs_cdtm.selection import ALCS, Labeling
    >>> X, y = make_blobs([100, 20, 10], n_features=4, random_state=0)
    >>> answers = Labeling(ALCS(), X, n_classes=3, budget=15).run(y.item)
    >>> sorted(set(answers.values()))
    [0, 1, 2]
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
        space = X
        due_at = _ANSWERS_PER_CLASS_FOR_A_METRIC * n_classes
        while len(answers) < len(X):
            cycle = self._cycle(space, n_classes, k, dict(answers))
            answer = None
            while len(answers) < min(due_at, len(X)):
                row = cycle.send(answer)
                answers[row] = answer = yield row
            space = weighted_by_answers(X, answers)
            due_at *= 2

    def _cycle(
        self, X: np.ndarray, n_classes: int, k: int, known: Mapping[int, int | None]
    ) -> Queries:
        n_centres = self.centres_per_class * n_classes
        clusters = [
            _Cluster(peaks, _by_place(known, peaks), self.candidates == "adaptive")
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

    def _open_parts(self, clusters: list["_Cluster"], X: np.ndarray) -> list["_Cluster"]:
        unspent = [cluster for cluster in clusters if not cluster.is_spent()]
        if not self.split:
            return unspent
        return [part for cluster in unspent for part in cluster.split(X)]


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


class _Cluster:
    """A cluster's rows in γ order, with the answers given for them so far."""

    def __init__(self, peaks: Peaks, answers: dict[int, int | None], adaptive: bool) -> None:
        self._peaks = peaks
        self._answers = answers  # by position in `peaks`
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
        peaks = self._peaks
        answers = self._answers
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


def automatic_k(X: np.ndarray, n_classes: int, picks_with: Callable[[int], list[int]]) -> int:
    """Return the K for `X`, the lowest of equals. ``picks_with(k)`` gives its first 5L picks."""
    if len(X) > _MOST_ROWS_FOR_TRIALS:
        return _LARGE_POOL_K
    standard = standardised(X)  # judged in raw units, the widest column would decide alone
    costs = [_cover_cost(standard, picks_with(k), n_classes) for k in _TRIED_K]
    return _TRIED_K[first_smallest(np.array(costs))]


def _cover_cost(X: np.ndarray, picks: list[int], n_classes: int) -> float:
    """Return the root-mean-square distance to the nearest pick, summed from L picks on."""
    nearest = np.full(len(X), np.inf)
    costs = []
    for row in picks:
        nearest = np.minimum(nearest, distances(X[[row]], X)[0])
        costs.append(np.sqrt(np.mean(nearest**2)))
    return sum(costs[n_classes - 1 :])


def principal_components(X: np.ndarray, n_components: int) -> np.ndarray:
    """Return the rows on their leading principal axes, or as they are if that drops nothing."""
    if n_components >= min(X.shape) or (X[0] == X).all():
        return X
    return np.ascontiguousarray(PCA(n_components, random_state=0).fit_transform(X))


def standardised(X: np.ndarray) -> np.ndarray:
    shifted = X - X[0]  # exactly 0 in a constant column, where a mean would leave rounding error
    spreads = shifted.std(axis=0)
    return shifted / np.where(spreads > 0, spreads, 1)


def weighted_by_answers(X: np.ndarray, answers: Mapping[int, int | None]) -> np.ndarray:
    """Standardise, then stretch each column by the root of its F ratio among the labelled rows."""
    standard = standardised(X)
    labelled = {row: label for row, label in answers.items() if label is not None}
    rows, labels = standard[list(labelled)], np.array(list(labelled.values()))
    classes = [rows[labels == label] for label in np.unique(labels)]
    if len(classes) < 2:
        return standard
    within = sum(len(members) * members.var(axis=0) for members in classes)
    between = len(rows) * rows.var(axis=0) - within
    within = (within + _PRIOR_ROWS) / (len(rows) - len(classes) + _PRIOR_ROWS)
    between = (between + _PRIOR_ROWS) / (len(classes) - 1 + _PRIOR_ROWS)
    return standard * np.sqrt(between / within)
