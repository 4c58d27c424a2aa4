"""Seek: the rows of one class first, as when abstracts are screened for a review."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from copy import copy
from itertools import islice
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.svm import LinearSVC

from alcs_cdtm._numerics.threads import one_blas_thread
from alcs_cdtm.errors import InputError
from alcs_cdtm.features.terms import term_matrix
from alcs_cdtm.learners.bayesian_logistic import BalancedLogistic
from alcs_cdtm.learners.blend.sampling import class_sample, row_batches, row_sample
from alcs_cdtm.learners.feature_blocks import BlockWeights, FeatureBlocks
from alcs_cdtm.limits import LINEAR
from alcs_cdtm.selection.base import Queries, Selector
from alcs_cdtm.selection.cover.doubt_cover import DoubtCover

_REFIT_GROWTH = 50  # the model is refitted when the labels have grown by one part in this many
_SAMPLE_ROWS = 10_000
_VARIANCE_ROWS = 1000  # of the sample, to measure the variance of the ordinary columns
_MOST_LABELS_PER_CLASS = 3000
_SHARE_BESIDE_TERMS = 0.1
_LONG_TEXT = 300  # terms, or about 40 words; an embedding adds nothing to so many
_SOUGHT_WEIGHT = 10  # of the sought class against all the others
_COST = 0.11  # the SVM's C


class Seek(Selector):
    """Asks for the row that is likeliest to be of one class.

    On texts and pictures its model is a linear SVM, and on ordinary columns a Bayesian logistic
    model. Until it has something to go by, it asks as `DoubtCover` does.

    Parameters
    ----------
    positive : label, optional
        The class to look for; by default the one with the fewest labels when two are first known.
    terms : sparse matrix of shape (n_rows, n_terms), optional
        The TF-IDF of each row's texts. `with_texts` computes it.
    embedding_width : int, optional
        How many of the last columns are an embedding of texts or pictures; 0 if none are. By
        default an embedding is recognised by its rows, which all have one length.
    """

    limits = LINEAR
    _described: Any = None  # the terms of the user's own words

    def __init__(
        self, *, positive: Hashable = None, terms: Any = None, embedding_width: int | None = None
    ) -> None:
        self.positive = positive
        self.terms = terms
        self.embedding_width = embedding_width

    def with_texts(self, texts: Sequence[str], words: str | None = None) -> Self:
        """Return a copy that reads each row's text. `words` count as one text of the class."""
        informed = copy(self)
        informed.terms = terms = term_matrix([*texts, words] if words else texts)
        if words and terms is not None:
            informed.terms, informed._described = terms[:-1], terms[-1]
        if words and (terms is None or not informed._likeness([]).any()):
            raise InputError(f"No row has any of the `words` '{words}'. Try others.")
        return informed

    def model_in_words(self, X: np.ndarray) -> str:
        """Name the model that ranks this pool, for a methods section."""
        terms = "the TF-IDF of words, pairs of words and parts of words"
        if self._has_only_long_texts(X):
            return f"a linear support vector machine on {terms}"
        if not self.embedding_width:
            return "a Bayesian logistic regression"
        beside = "" if self.terms is None else f" and {terms}"
        return f"a linear support vector machine on an embedding{beside}"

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
        while (start := self._start(answers)) is None and len(answers) < len(X):
            row = search.send(reply)
            answers[row] = reply = yield row
        search.close()
        if start is None:
            return
        sought, n_fitted = start
        is_sought = {
            row: int(label == sought) for row, label in answers.items() if label is not None
        }
        while len(answers) < len(X):
            while (refit_at := n_fitted + 1 + n_fitted // _REFIT_GROWTH) <= len(is_sought):
                n_fitted = refit_at
            with one_blas_thread():
                scores = self._scores(X, dict(islice(is_sought.items(), n_fitted)))
            for row in _best_first(scores, answers):
                answers[row] = label = yield row
                if label is not None:
                    is_sought[row] = int(label == sought)
                if len(is_sought) == refit_at:
                    break

    def _start(self, answers: Mapping[int, int | None]) -> tuple[int, int] | None:
        """Return the sought class, and how many labels it took until the rows could be ranked."""
        if self._described is not None:
            return 0, 0
        # Texts can be ranked by their likeness to one example. Anything else takes a contrast.
        n_needed = 1 if self.terms is not None and self.positive is not None else 2
        classes = set()
        labels = (label for label in answers.values() if label is not None)
        for count, label in enumerate(labels, start=1):
            classes.add(label)
            sought = label if self.positive is None else 0
            if len(classes) >= n_needed and sought in classes:
                return sought, count
        return None

    def _scores(self, X: np.ndarray, is_sought: dict[int, int]) -> np.ndarray:
        """Fit the sought class against the rest, and score every row of the pool."""
        if all(is_sought.values()):
            return self._likeness(list(is_sought))
        rng = np.random.default_rng(0)
        codes = np.array(list(is_sought.values()))
        kept = class_sample(codes, _MOST_LABELS_PER_CLASS, rng)
        rows, codes = np.array(list(is_sought))[kept], codes[kept]
        has_only_words = not codes.any()  # which have no features but their terms
        if has_only_words or self._has_only_long_texts(X):
            return np.asarray(self.terms @ _svm_weights(*self._with_description(rows, codes)))
        sample = row_sample(X, _SAMPLE_ROWS, np.random.default_rng(0))
        blocks = FeatureBlocks.fit(sample, self.embedding_width)
        if blocks.embedding_width:
            typical = blocks.transform(sample[:: 1 + len(sample) // _VARIANCE_ROWS])
            weights = BlockWeights(blocks, X, typical, is_sought)
            return self._scores_with_embedding(X, blocks, weights, rows, codes)
        training = blocks.transform(X[rows]).columns
        model = BalancedLogistic.fit(training, codes, blocks.scaling.is_number, rng)
        batches = (blocks.transform(X[batch]).columns for batch in row_batches(len(X)))
        return np.vstack([model.scores(Z, n_classes=2) for Z in batches]) @ [-1, 1]

    def _likeness(self, rows: Sequence[int]) -> np.ndarray:
        """Return each row's summed cosine with these rows, and with the user's words."""
        examples, _ = self._with_description(np.array(rows, dtype=int), np.ones(len(rows)))
        return np.asarray(self.terms @ np.asarray(examples.sum(axis=0)).ravel())

    def _has_only_long_texts(self, X: np.ndarray) -> bool:
        is_only_text = self.terms is not None and self.embedding_width == X.shape[1]
        return is_only_text and bool(self.terms.nnz >= _LONG_TEXT * len(X))

    def _with_description(self, rows: np.ndarray, codes: np.ndarray) -> tuple[Any, np.ndarray]:
        if self._described is None:
            return self.terms[rows], codes
        return sparse.vstack([self.terms[rows], self._described], format="csr"), np.append(codes, 1)

    def _scores_with_embedding(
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
        features = [sparse.csr_matrix(point_scale * points(rows)), term_scale * terms[rows]]
        coefficients = _svm_weights(sparse.hstack(features, format="csr"), codes)
        on_points, on_terms = np.split(coefficients, [X.shape[1]])
        by_points = np.concatenate([points(batch) @ on_points for batch in row_batches(len(X))])
        return point_scale * by_points + term_scale * (terms @ on_terms)


def _svm_weights(features: Any, codes: np.ndarray) -> np.ndarray:
    """Return the weight of each feature. Only the few that these rows have are fitted."""
    is_used = np.zeros(features.shape[1], dtype=bool)
    is_used[features.indices] = True
    columns = (np.cumsum(is_used, dtype=np.int32) - 1)[features.indices]
    used = sparse.csr_matrix((features.data, columns, features.indptr.astype(np.int32)))
    row_weights = (np.array([1, _SOUGHT_WEIGHT]) / np.bincount(codes))[codes]
    svm = LinearSVC(C=_COST, tol=0.01, random_state=0)
    svm.fit(used, codes, row_weights / row_weights.mean())
    weights = np.zeros(len(is_used), dtype=np.float32)
    weights[is_used] = svm.coef_[0]
    return weights


def _best_first(scores: np.ndarray, answers: Mapping[int, int | None]) -> Iterator[int]:
    return (row for row in np.argsort(-scores, kind="stable").tolist() if row not in answers)
