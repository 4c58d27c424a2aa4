"""Seek: the rows of one class first, as when abstracts are screened for a review."""

from collections.abc import Hashable, Iterator, Mapping
from itertools import islice
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.svm import LinearSVC

from alcs_cdtm._numerics.threads import one_blas_thread
from alcs_cdtm.learners.blend.members import BalancedSmooth, row_batches
from alcs_cdtm.learners.blend.sampling import class_sample, row_sample
from alcs_cdtm.learners.feature_blocks import BlockWeights, FeatureBlocks
from alcs_cdtm.limits import LINEAR
from alcs_cdtm.selection.base import Queries, Selector
from alcs_cdtm.selection.cover.doubt_cover import DoubtCover

_REFIT_GROWTH = 50  # the model is refitted when the answers have grown by one part in this many
_SAMPLE_ROWS = 10_000
_MOST_LABELS_A_SIDE = 1500
_SHARE_BESIDE_TERMS = 0.1
_SOUGHT_WEIGHT = 10  # of the sought class against all the others
_COST = 0.2  # the SVM's C


class Seek(Selector):
    """Asks for the row that is likeliest to be of one class.

    Until that class and another have turned up, it asks as `DoubtCover` does. On ordinary columns
    its model is the blend's smooth one, and on an embedding a linear SVM.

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
        answers, reply = dict(known), None
        search = DoubtCover(embedding_width=self.embedding_width).queries_after(
            X, max(n_classes, 2), known
        )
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
            labels = {r: a for r, a in islice(answers.items(), fitted_at) if a is not None}
            sides = {row: int(answer == sought) for row, answer in labels.items()}
            with one_blas_thread():
                scores = self._scores(X, blocks, sample, sides)
            for row in islice(_best_first(scores, answers), refit_at - len(answers)):
                answers[row] = yield row

    def _found(self, answers: Mapping[int, int | None]) -> tuple[int, int] | None:
        """Return the sought class, and how many answers it took to know it and another."""
        classes: dict[int, None] = {}
        for count, answer in enumerate(answers.values(), start=1):
            if answer is not None:
                classes[answer] = None
                if len(classes) > 1 and (self.positive is None or 0 in classes):
                    return answer if self.positive is None else 0, count
        return None

    def _scores(
        self, X: np.ndarray, blocks: FeatureBlocks, sample: np.ndarray, sides: dict[int, int]
    ) -> np.ndarray:
        rng, codes = np.random.default_rng(0), np.array(list(sides.values()))
        kept = class_sample(codes, _MOST_LABELS_A_SIDE, rng)
        rows, codes = np.array(list(sides))[kept], codes[kept]
        parts = blocks.transform(X[rows])
        if not blocks.embedding_width:
            model = BalancedSmooth.fit(parts.columns, codes, blocks.scaling.is_number, rng)
            scores = [
                model.scores(blocks.transform(X[block]).columns, 2) for block in row_batches(len(X))
            ]
            return np.vstack(scores) @ [-1, 1]
        weights = BlockWeights(
            blocks, X, blocks.transform(sample[:: 1 + len(sample) // 1000]), sides
        )
        # The terms belong to the texts, so they give way to ordinary columns as those do.
        term_share = (
            0 if self.terms is None else (1 - _SHARE_BESIDE_TERMS) * (1 - weights.column_share)
        )
        terms = sparse.csr_matrix((len(X), 1)) if self.terms is None else self.terms
        dense, of_terms = np.sqrt([1 - term_share, term_share])
        features = sparse.hstack(
            [sparse.csr_matrix(dense * weights.join(parts)), of_terms * terms[rows]]
        )
        row_weights = (np.array([1, _SOUGHT_WEIGHT]) / np.bincount(codes))[codes]
        svm = LinearSVC(C=_COST, random_state=0).fit(
            features, codes, row_weights / row_weights.mean()
        )
        on_columns, on_terms = np.split(svm.coef_[0], [X.shape[1]])
        by_columns = [
            weights.join(blocks.transform(X[block])) @ on_columns for block in row_batches(len(X))
        ]
        return dense * np.concatenate(by_columns) + of_terms * (terms @ on_terms)


def _best_first(scores: np.ndarray, answers: Mapping[int, int | None]) -> Iterator[int]:
    return (row for row in np.argsort(-scores, kind="stable").tolist() if row not in answers)
