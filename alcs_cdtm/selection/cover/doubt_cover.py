"""DoubtCover: find the classes, then ask what a Bayesian model most needs."""

from collections.abc import Mapping, Sequence
from itertools import islice

import numpy as np
from scipy.special import softmax

from alcs_cdtm._numerics.threads import one_blas_thread
from alcs_cdtm.learners.bayesian_logistic import BayesianLogistic, information, posterior_root
from alcs_cdtm.learners.blend.sampling import class_sample, row_sample
from alcs_cdtm.learners.feature_blocks import FeatureBlocks, coded_labels, embedding_width_of
from alcs_cdtm.learners.quick_model import QuickModel, ScaledPool, fit_on_columns
from alcs_cdtm.learners.robust_scaling import RobustScaling
from alcs_cdtm.limits import LINEAR
from alcs_cdtm.name_vectors import NameVectors
from alcs_cdtm.selection.base import Queries, Selector
from alcs_cdtm.selection.cover.balanced_cover import GreedyCover, standardised_columns
from alcs_cdtm.selection.cover.herding import Herding

_MOST_FITTED_ROWS = 4000
_OPENING = 5  # answers for each class found, before the model is trusted
# While a class is missing: answers since the latest new class, and one search in how many queries.
_SEARCH_INTERVALS = ((60, 2), (400, 8))
_REFIT_GROWTH = 8  # the model is refitted when the answers have grown by one part in this many
_LONGEST_REFIT_INTERVAL = 100  # or by this many, well before the candidates run out
_SCALING_ROWS = 10_000

_SAMPLE_ROWS = 6000
_CANDIDATES = 800
_TARGETS = 800
_BAND = 0.6  # log odds from the balanced cut, within which a row's class is in question
_RARITY_POWER = 0.5  # of three classes or more, each counts by 1 / its share to this power
_TINY = 1e-12


class DoubtCover(Selector):
    """Finds the classes as `BalancedCover` does, then asks for the labels that teach the most.

    Each later query is the row whose label would most lower a Bayesian logistic model's
    uncertainty near the threshold between the classes. It needs no tuning and takes no seed: the
    next row depends only on the pool and the answers in their order. Columns are scaled by their
    ranks first, so neither their units nor their skew matter.

    If the last columns are an embedding, each query is instead the row that lies nearest to the
    most uncertain and least covered rows.

    The labelled rows are no random sample. Give `BalancedBlend.fit` the pool along with them.

    Parameters
    ----------
    embedding_width : int, optional
        How many of the last columns are an embedding of texts or pictures; 0 if none are. By
        default an embedding is recognised by its rows, which all have one length.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from alcs_cdtm.selection import DoubtCover, Labeling
    >>> X, y = make_blobs([100, 20, 10], n_features=4, random_state=0)
    >>> answers = Labeling(DoubtCover(), X, n_classes=3, budget=9).run(y.item)
    >>> sorted(set(answers.values()))
    [0, 1, 2]
    """

    limits = LINEAR
    embedding_width: int | None = None  # for a subclass whose constructor does not set it
    name_vectors: NameVectors | None = None  # set by `with_declared_classes`

    def __init__(self, *, embedding_width: int | None = None) -> None:
        self.embedding_width = embedding_width

    def queries(self, X: np.ndarray, n_classes: int) -> Queries:
        return self.queries_after(X, n_classes, {})

    def queries_after(
        self, X: np.ndarray, n_classes: int, known: Mapping[int, int | None]
    ) -> Queries:
        width = embedding_width_of(X, self.embedding_width)
        blocks = FeatureBlocks.fit(row_sample(X, _SCALING_ROWS, np.random.default_rng(0)), width)
        strategy = (
            Herding(X, blocks, self.name_vectors)
            if width
            else _TableStrategy(X, blocks.scaling, n_classes)
        )
        for row, answer in known.items():
            strategy.record(row, answer)
        while len(strategy.answers) < len(X):
            with one_blas_thread():
                row = strategy.next_row()
            strategy.record(row, (yield row))

    def provisional_predictions(
        self, X: np.ndarray, known: Mapping[int, int | None]
    ) -> np.ndarray | None:
        """Return the class numbers that the selector's own model gives a fixed sample of `X`.

        The sample has at most 2,000 rows, and the cut balances the classes. Compare two results
        to see how much the answers between them changed. With fewer than two classes it is None.
        """
        labels = {row: answer for row, answer in known.items() if answer is not None}
        with one_blas_thread():
            model = QuickModel.fit(ScaledPool(X, self.embedding_width), labels)
        return model.sample_predictions() if model else None


class _TableStrategy:
    """DoubtCover on ordinary columns: search for the classes, cover them, then reduce variance.

    Recording an answer is cheap. The covers and the model take it in when they are next needed.
    """

    def __init__(self, X: np.ndarray, scaling: RobustScaling, n_classes: int) -> None:
        self.answers: dict[int, int | None] = {}
        self._Z = scaling(X)
        self._is_number = scaling.is_number
        self._n_classes = n_classes
        self._standard_cover = GreedyCover(standardised_columns(X, embedding_width=0))
        self._robust_cover = GreedyCover(self._Z)
        self._skipped_values: set[bytes] = set()
        self._classes: set[int] = set()
        self._reduction: VarianceReduction | None = None  # None while a refit is due
        # Numbers of answers: at the latest new class, in the model's fit, and known to the model.
        self._found_at = self._refit_at = self._n_modelled = 0

    def record(self, row: int, answer: int | None) -> None:
        self.answers[row] = answer
        self._standard_cover.record(row, answer)
        self._robust_cover.record(row, answer)
        count = len(self.answers)
        if answer is None:
            self._skipped_values.add(self._Z[row].tobytes())
        elif answer not in self._classes:
            self._classes.add(answer)
            self._found_at = count
        interval = min(self._refit_at // _REFIT_GROWTH, _LONGEST_REFIT_INTERVAL)
        if count == self._found_at or count >= self._refit_at + interval:
            self._refit_at = count
            self._reduction = None

    def next_row(self) -> int:
        count = len(self.answers)
        n_found = len(self._classes)
        if interval := self._search_interval():
            self._standard_cover.measure()  # now, so that no query has much to catch up on
            if count % interval == 1:
                return _covering_row(self._standard_cover, search=True)
        if n_found > 1 and count >= _OPENING * n_found:
            return self._most_informative_row()
        # Outliers draw the search on standardised columns away from a skewed column's short tail.
        search = n_found == 1 and (count < 2 * _OPENING or count % 4 == 2)
        return _covering_row(self._robust_cover, search)

    def _search_interval(self) -> int | None:
        """Return one in how many queries look for a missing class. A vain search dies down."""
        if len(self._classes) >= self._n_classes:
            return None
        if len(self._classes) == 1:
            return 2  # nothing else is worth asking
        waited = len(self.answers) - self._found_at
        for patience, interval in _SEARCH_INTERVALS:
            if waited < patience:
                return interval
        return None

    def _most_informative_row(self) -> int:
        if self._reduction is None:
            self._reduction = self._refitted()
            self._n_modelled = self._refit_at
        for row in islice(self.answers, self._n_modelled, None):
            self._reduction.record(row)
        self._n_modelled = len(self.answers)
        ranked = self._reduction.rows[np.argsort(-self._reduction.gains(), kind="stable")]
        ranked = ranked[~self._robust_cover.is_asked[ranked]]
        # Whoever could not label a row cannot label its copies. A labelled row's copy may be
        # asked: in a table of categories, equal rows often have different labels.
        for row in ranked:
            if self._Z[row].tobytes() not in self._skipped_values:
                return int(row)
        return int(ranked[0])

    def _refitted(self) -> "VarianceReduction":
        answers = dict(islice(self.answers.items(), self._refit_at))
        rows, codes = coded_labels(answers)
        rng = np.random.default_rng(self._refit_at)
        asked = informing = list(answers)
        if len(rows) > _MOST_FITTED_ROWS:  # so that the wait does not grow with the labels
            kept = class_sample(codes, max(_MOST_FITTED_ROWS // (codes.max() + 1) // 2, 2), rng)
            rows, codes = np.asarray(rows)[kept], codes[kept]
            informing = rows.tolist()
        model = fit_on_columns(self._Z[rows], codes, self._is_number)
        return VarianceReduction(model, self._Z, asked, rng, informing)


def _covering_row(cover: GreedyCover, search: bool) -> int:
    """Return the cover's choice, or the first unasked row once only copies are left."""
    row = cover.next_row(search)
    return int(cover.is_asked.argmin()) if row is None else row


class VarianceReduction:
    """Ranks candidate rows by how much their labels would lower a fitted model's variance.

    *Targets* are rows near the balanced cut, drawn so that each class weighs the same. A
    candidate's *gain* is how much its label would lower the variance of their scores. That
    depends on the row and not on the answer, so a batch spreads out with no answers at all.
    Noise that no label removes earns nothing.
    """

    def __init__(
        self,
        model: BayesianLogistic,
        Z: np.ndarray,
        asked: Sequence[int],
        rng: np.random.Generator,
        informing: Sequence[int] | None = None,
    ) -> None:
        """`informing` are the asked rows that have lowered the variance; by default all."""
        self.model = model
        self.Z = Z
        asked_features = model.features(Z[asked if informing is None else informing])
        self.root = posterior_root(asked_features, self.informations(asked_features))

        is_open = np.ones(len(Z), dtype=bool)
        is_open[asked] = False
        sample = rng.choice(
            np.flatnonzero(is_open), min(_SAMPLE_ROWS, is_open.sum()), replace=False
        )
        features = model.features(Z[sample])
        probabilities = softmax(features @ model.coefficients, axis=1) + _TINY
        shares = probabilities.mean(axis=0)

        worth = (
            (probabilities * (1 - probabilities) / shares**_RARITY_POWER).sum(axis=1).clip(_TINY)
        )
        worth *= self.informations(features).mean() / worth.mean()
        drawn = np.argsort(rng.exponential(size=len(sample)) / worth)[:_CANDIDATES]
        self.rows = sample[drawn]
        self.noises = 1 / worth[drawn]
        # In these coordinates the coefficients' covariance starts as the identity.
        self.candidates = features[drawn] @ self.root.T
        self.covariance = np.eye(len(self.root))
        self.variances = np.square(self.candidates).sum(axis=1)

        weights = _weights_near_the_cut(probabilities / shares)
        self.targets = features[rng.choice(len(sample), _TARGETS, p=weights)] @ self.root.T
        # Each candidate's squared products with all targets, summed, without forming them.
        through_targets = self.candidates @ (self.targets.T @ self.targets)
        self.overlaps = np.einsum("ij,ij->i", through_targets, self.candidates)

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
