"""Seek: the rows of one class first, as when abstracts are screened for a review."""

from collections.abc import Hashable, Iterator, Mapping
from itertools import islice
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.svm import LinearSVC

from alcs_cdtm._numerics.threads import one_blas_thread
from alcs_cdtm.learners.bayesian_logistic import BalancedLogistic
from alcs_cdtm.learners.blend.sampling import class_sample, row_batches, row_sample
from alcs_cdtm.learners.feature_blocks import BlockWeights, FeatureBlocks
from alcs_cdtm.limits import LINEAR
from alcs_cdtm.selection.base import Queries, Selector
from alcs_cdtm.selection.cover.doubt_cover import DoubtCover

_REFIT_GROWTH = 50  # the model is refitted when the answers have grown by one part in this many
_SAMPLE_ROWS = 10_000
_VARIANCE_ROWS = 1000  # of the sample, to measure the variance of the ordinary columns
_MOST_LABELS_PER_CLASS = 1500
_SHARE_BESIDE_TERMS = 0.1
_SOUGHT_WEIGHT = 10  # of the sought class against all the others
_COST = 0.2  # the SVM's C


class Seek(Selector):
    """Asks for the row that is likeliest to be of one class.

    Until that class and another have turned up, it asks as `DoubtCover` does. On ordinary columns
    its model is a Bayesian logistic one, and on an embedding a linear SVM.

    Parameters
    ----------
    positive : label, optional
        The class to look for; by default the one with the fewest labels when two are first known.
    terms : sparse matrix of shape (n_rows, n_terms), optional
        The TF-IDF of each row's texts. It keeps the rare words that an embedding blurs.
    embedding_width : int, optional
        How many of the last columns are an embedding of texts or pictures; 0 if none are. By
        default an embedding is recognised by its rows, which all have one length.
    """

    limits = LINEAR

    def __init__(
        self, *, positive: Hashable = None, terms: Any = None, embedding_width: int | None = None
    ) -> None:
        self.positive = positive
        self.terms = terms
        self.embedding_width = embedding_width

    @property
    def first_label(self) -> Hashable:
        """`Labeling` gives this label the class number 0."""
        return self.positive

    def queries(self, X: np.ndarray, n_classes: int) -> Queries:
        return self.queries_after(X, n_classes, {})

    def queries_after(
        self, X: np.ndarray, n_classes: int, known: Mapping[int, int | None]
    ) -> Queries:
        answers = dict(known)
        opening = DoubtCover(embedding_width=self.embedding_width)
        search = opening.queries_after(X, max(n_classes, 2), known)
        reply = None
        while (found := self._found(answers)) is None and len(answers) < len(X):
            row = search.send(reply)
            answers[row] = reply = yield row
        search.close()
        if found is None:
            return
        sought, fitted_at = found
        sample = row_sample(X, _SAMPLE_ROWS, np.random.default_rng(0))
        blocks = FeatureBlocks.fit(sample, self.embedding_width)
        while len(answers) < len(X):
            while (refit_at := fitted_at + 1 + fitted_at // _REFIT_GROWTH) <= len(answers):
                fitted_at = refit_at
            is_sought = {
                row: int(answer == sought)
                for row, answer in islice(answers.items(), fitted_at)
                if answer is not None
            }
            with one_blas_thread():
                scores = self._scores(X, blocks, sample, is_sought)
            for row in islice(_best_first(scores, answers), refit_at - len(answers)):
                answers[row] = yield row

    def _found(self, answers: Mapping[int, int | None]) -> tuple[int, int] | None:
        """Return the sought class, and how many answers it took to know it and another."""
        classes = set()
        for count, answer in enumerate(answers.values(), start=1):
            if answer is None:
                continue
            classes.add(answer)
            sought = answer if self.positive is None else 0
            if len(classes) > 1 and sought in classes:
                return sought, count
        return None

    def _scores(
        self, X: np.ndarray, blocks: FeatureBlocks, sample: np.ndarray, is_sought: dict[int, int]
    ) -> np.ndarray:
        """Fit the sought class against the rest, and score every row of the pool."""
        rng = np.random.default_rng(0)
        codes = np.array(list(is_sought.values()))
        kept = class_sample(codes, _MOST_LABELS_PER_CLASS, rng)
        rows, codes = np.array(list(is_sought))[kept], codes[kept]
        if blocks.embedding_width:
            typical = blocks.transform(sample[:: 1 + len(sample) // _VARIANCE_ROWS])
            weights = BlockWeights(blocks, X, typical, is_sought)
            return self._svm_scores(X, blocks, weights, rows, codes)
        training = blocks.transform(X[rows]).columns
        model = BalancedLogistic.fit(training, codes, blocks.scaling.is_number, rng)
        batches = (blocks.transform(X[batch]).columns for batch in row_batches(len(X)))
        return np.vstack([model.scores(Z, n_classes=2) for Z in batches]) @ [-1, 1]

    def _svm_scores(
        self,
        X: np.ndarray,
        blocks: FeatureBlocks,
        weights: BlockWeights,
        rows: np.ndarray,
        codes: np.ndarray,
    ) -> np.ndarray:
        def points(some: np.ndarray | slice) -> np.ndarray:
            return weights.join(blocks.transform(X[some]))

        if self.terms is None:
            terms = sparse.csr_matrix((len(X), 1))
            term_share = 0.0
        else:
            terms = self.terms
            # The terms belong to the texts, so they give way to ordinary columns as those do.
            term_share = (1 - _SHARE_BESIDE_TERMS) * (1 - weights.column_share)
        point_scale, term_scale = np.sqrt([1 - term_share, term_share])
        features = sparse.hstack(
            [sparse.csr_matrix(point_scale * points(rows)), term_scale * terms[rows]]
        )
        row_weights = (np.array([1, _SOUGHT_WEIGHT]) / np.bincount(codes))[codes]
        svm = LinearSVC(C=_COST, random_state=0)
        svm.fit(features, codes, row_weights / row_weights.mean())
        on_points, on_terms = np.split(svm.coef_[0], [X.shape[1]])
        by_points = np.concatenate([points(batch) @ on_points for batch in row_batches(len(X))])
        return point_scale * by_points + term_scale * (terms @ on_terms)


def _best_first(scores: np.ndarray, answers: Mapping[int, int | None]) -> Iterator[int]:
    return (row for row in np.argsort(-scores, kind="stable").tolist() if row not in answers)
