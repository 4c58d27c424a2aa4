"""DoubtCover: find the classes, then ask what a Bayesian model most needs."""

from collections.abc import Mapping
from itertools import islice

import numpy as np

from alcs_cdtm._numerics.threads import one_blas_thread
from alcs_cdtm.learners.blend.sampling import row_sample
from alcs_cdtm.learners.feature_blocks import FeatureBlocks, embedding_width_of
from alcs_cdtm.learners.quick_model import QuickModel, ScaledPool, fit_on_columns
from alcs_cdtm.learners.robust_scaling import RobustScaling
from alcs_cdtm.limits import LINEAR
from alcs_cdtm.selection.base import Queries, Selector
from alcs_cdtm.selection.cover.balanced_cover import _Cover
from alcs_cdtm.selection.cover.doubt import Doubt
from alcs_cdtm.selection.cover.herding import Herding

_OPENING = 5  # answers for each class found, before the model is trusted
# While a class is missing: answers since the latest new class, and one search in how many queries.
_SEARCH_PACES = ((60, 2), (400, 8))
_REFIT_GROWTH = 8  # the model is refitted when the answers have grown by one part in this many
_LONGEST_RUN = 100  # or by this many, well before the candidates run out
_TAMING_ROWS = 10_000


class DoubtCover(Selector):
    """Finds the classes as `BalancedCover` does, then asks for the labels that teach the most.

    Each later query is the row whose label would most lower a Bayesian logistic model's
    uncertainty near the cut between the classes. It needs no tuning and takes no seed: the next
    row depends only on the pool and the answers in their order. Columns are tamed first, so
    neither their units nor their skew matter.

    If the last columns are an embedding, each query is instead the row
    that covers the most doubt: see `Herding`.

    The labelled rows are no random sample. Give `BalancedBlend.fit` the pool along with them.

    Parameters
    ----------
    embedding_width : int, optional
        How many of the last columns are an embedding of texts or pictures; 0 if none are. By
        default an embedding is recognised by its rows, which all have one length.
    """

    limits = LINEAR
    embedding_width: int | None = None  # for a subclass whose constructor does not set it

    def __init__(self, *, embedding_width: int | None = None) -> None:
        self.embedding_width = embedding_width

    def queries(self, X: np.ndarray, n_classes: int) -> Queries:
        return self.queries_after(X, n_classes, {})

    def queries_after(
        self, X: np.ndarray, n_classes: int, known: Mapping[int, int | None]
    ) -> Queries:
        inquiry: Herding | _Inquiry
        if width := embedding_width_of(X, self.embedding_width):
            inquiry = Herding(
                X, FeatureBlocks.fit(row_sample(X, _TAMING_ROWS, np.random.default_rng(0)), width)
            )
        else:
            inquiry = _Inquiry(X, n_classes)
        for row, answer in known.items():
            inquiry.record(row, answer)
        while len(inquiry.answers) < len(X):
            with one_blas_thread():
                row = inquiry.next_row()
            inquiry.record(row, (yield row))

    def provisional_predictions(
        self, X: np.ndarray, known: Mapping[int, int | None]
    ) -> np.ndarray | None:
        """Return the class numbers that the selector's own model gives a fixed sample of `X`.

        The sample has at most 2,000 rows, and the cut balances the classes. Compare two results
        to see how much the answers between them changed. With fewer than two classes it is None.
        """
        with one_blas_thread():
            model = QuickModel.fit(ScaledPool(X, self.embedding_width), _labels(known))
        return model.sample_predictions() if model else None


class _LazyCover(_Cover):
    """BalancedCover's state, told when to search. It learns of answers only when it is updated."""

    searches = False

    def is_searching(self) -> bool:
        return self.searches

    def update(self, answers: Mapping[int, int | None]) -> None:
        for row, answer in islice(answers.items(), int(self.is_asked.sum()), None):
            self.record(row, answer)

    def choose(self, answers: Mapping[int, int | None], searches: bool) -> int:
        self.update(answers)
        self.searches = searches
        is_open = self.plain_gaps > 0
        return self.next_row(is_open) if is_open.any() else int(self.is_asked.argmin())


class _TamedCover(_LazyCover):
    def scaled(self, X: np.ndarray) -> np.ndarray:
        return X


class _Inquiry:
    """The answers so far. The cover and the model catch up with them only when they are needed."""

    def __init__(self, X: np.ndarray, n_classes: int) -> None:
        self.taming = RobustScaling.fit(row_sample(X, _TAMING_ROWS, np.random.default_rng(0)))
        self.Z = self.taming(X)
        self.n_classes = n_classes
        self.answers: dict[int, int | None] = {}
        self.is_asked = np.zeros(len(X), dtype=bool)
        self.skipped: set[bytes] = set()
        self.classes: set[int] = set()
        self.found_at = self.refit_at = 0  # numbers of answers
        self.plain_cover = _LazyCover(X, n_classes, embedding_width=0)
        self.tamed_cover = _TamedCover(self.Z, n_classes, embedding_width=0)
        self.doubt: Doubt | None = None
        self.n_doubted = 0

    def record(self, row: int, answer: int | None) -> None:
        self.answers[row], self.is_asked[row] = answer, True
        count = len(self.answers)
        if answer is None:
            self.skipped.add(self.Z[row].tobytes())
        elif answer not in self.classes:
            self.classes.add(answer)
            self.found_at = count
        run = min(self.refit_at // _REFIT_GROWTH, _LONGEST_RUN)
        if count == self.found_at or count >= self.refit_at + run:
            self.refit_at, self.doubt = count, None

    def next_row(self) -> int:
        count = len(self.answers)
        if pace := self.search_pace():
            self.plain_cover.update(self.answers)  # now, so that no query has much to catch up on
            if count % pace == 1:
                return self.plain_cover.choose(self.answers, searches=True)
        if len(self.classes) > 1 and count >= _OPENING * len(self.classes):
            return self.doubted_row()
        # Wild values hold the plain search, which then misses the short tail of a skewed column.
        searches = len(self.classes) == 1 and (count < 2 * _OPENING or count % 4 == 2)
        return self.tamed_cover.choose(self.answers, searches)

    def search_pace(self) -> int | None:
        """Return one in how many queries look for a missing class. A vain search dies down."""
        if len(self.classes) >= self.n_classes:
            return None
        if len(self.classes) == 1:
            return 2  # nothing else is worth asking
        waited = len(self.answers) - self.found_at
        return next((pace for patience, pace in _SEARCH_PACES if waited < patience), None)

    def doubted_row(self) -> int:
        if self.doubt is None:
            self.doubt, self.n_doubted = self.refitted(), self.refit_at
        for row in islice(self.answers, self.n_doubted, None):
            self.doubt.record(row)
        self.n_doubted = len(self.answers)
        ranked = self.doubt.rows[np.argsort(-self.doubt.gains(), kind="stable")]
        ranked = ranked[~self.is_asked[ranked]]
        # Whoever could not label a row cannot label its copies. A labelled row's copy is fair
        # game: in a table of categories, equal rows often have different labels.
        fresh = (row for row in ranked if self.Z[row].tobytes() not in self.skipped)
        return int(next(fresh, ranked[0]))

    def refitted(self) -> Doubt:
        answers = dict(islice(self.answers.items(), self.refit_at))
        labels = _labels(answers)
        codes = np.unique(list(labels.values()), return_inverse=True)[1]
        model = fit_on_columns(self.Z[list(labels)], codes, self.taming.is_number)
        return Doubt(model, self.Z, list(answers), np.random.default_rng(self.refit_at))


def _labels(answers: Mapping[int, int | None]) -> dict[int, int]:
    return {row: answer for row, answer in answers.items() if answer is not None}
