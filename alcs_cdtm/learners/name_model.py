"""A classifier of texts that starts from the names of the classes, and needs no label.

Each class has a *prototype*, a direction in the embedding. It begins as the sum of the class's name
and its labelled texts, and is then drawn toward the unlabelled texts that lie nearest to it.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import log_softmax, logsumexp, softmax
from sklearn.preprocessing import normalize

from alcs_cdtm.learners.arrays import require
from alcs_cdtm.name_vectors import NameVectors

_TEMPERATURE = 0.05  # the difference in cosine that makes one class e times as likely as another
_CATCH_ALL_COSINE = 0.15  # a text that is no nearer than this to any prototype is "other"
_LABELS_PER_NAME = 2.0  # what a good name is worth
_ROUNDS = 3
_STEP = 0.5  # how far a prototype with no label moves toward its texts
_LABELS_THAT_HALVE_THE_STEP = 10
_TEXTS_THAT_HALVE_THE_STEP = 2  # so that a class which the pool lacks takes no other's texts
_LABELS_THAT_MATCH_THE_NAMES = 4  # a class; with that many, the labels' own model weighs as much

_MISLEADING_SHARE = 0.25  # of the names in a useful list
_ODDS_OF_USEFUL_NAMES = 20  # before any label


@dataclass(frozen=True)
class NameModel:
    """A row of `prototypes` for each class, and a constant that is added to its cosines.

    `counts` are the classes' numbers of labels, and `priors` their estimated shares.
    """

    prototypes: np.ndarray
    constants: np.ndarray
    counts: np.ndarray
    priors: np.ndarray

    @classmethod
    def fit(cls, names: NameVectors, Z: np.ndarray, codes: np.ndarray, pool: np.ndarray) -> Self:
        """`Z` holds the labelled texts, and `codes` their positions among the names."""
        n_classes = len(names.labels)
        counts = np.bincount(codes, minlength=n_classes)
        sums = _sums_by_class(Z, codes, n_classes)
        odds = _agreements(names, sums) ** 2 / _MISLEADING_SHARE
        name_weights = _LABELS_PER_NAME * odds / (1 + odds)
        has_prototype = (names.is_named | (counts > 0)) & ~names.is_catch_all
        anchors = normalize(name_weights[:, None] * names.vectors + sums)
        anchors[~has_prototype] = 0
        # No cosine is below -1, so a class with neither a name nor a label is never predicted.
        constants = np.select([has_prototype, names.is_catch_all], [0, _CATCH_ALL_COSINE], -2)

        model = cls(anchors, constants, counts, np.full(n_classes, 1 / n_classes))
        for _ in range(_ROUNDS):
            memberships = softmax(model.scores(pool), axis=1)
            sizes = memberships.sum(axis=0, dtype=float)
            steps = _STEP * has_prototype / (1 + counts / _LABELS_THAT_HALVE_THE_STEP)
            steps *= sizes / (sizes + _TEXTS_THAT_HALVE_THE_STEP)
            centres = normalize(memberships.T @ pool)
            prototypes = normalize(anchors + steps[:, None] * (centres - anchors))
            priors = counts + n_classes * sizes / len(pool)  # the names count as a label a class
            model = cls(prototypes, constants, counts, priors / priors.sum())
        return model

    def scores(self, Z: np.ndarray) -> np.ndarray:
        """Return log odds, as if the classes were equally common."""
        cosines = Z @ self.prototypes.T.astype(Z.dtype) + self.constants.astype(Z.dtype)
        return cosines / _TEMPERATURE

    @property
    def usual_weights(self) -> np.ndarray:
        """The weights of the prototypes and of the labels' own model, which slowly takes over."""
        typical_count = np.median(self.counts[self.counts > 0]) if self.counts.any() else 0
        own = _LABELS_THAT_MATCH_THE_NAMES / (_LABELS_THAT_MATCH_THE_NAMES + typical_count)
        return np.array([own, 1 - own])

    def probabilities(
        self, scores: np.ndarray, label_scores: np.ndarray | None, weights: np.ndarray | None = None
    ) -> np.ndarray:
        """Join `scores` with those of a model that knows only the classes that have labels.

        The prototypes say how likely the other classes are, and both models share out the rest.
        """
        logs = log_softmax(scores, axis=1)
        if label_scores is not None:
            own, theirs = (self.usual_weights if weights is None else weights).tolist()
            is_labelled = self.counts > 0
            labelled = logs[:, is_labelled]
            shared_out = log_softmax(own * labelled + theirs * label_scores, axis=1)
            logs[:, is_labelled] = shared_out + logsumexp(labelled, axis=1, keepdims=True)
        log_priors = np.log(self.priors.clip(np.finfo(np.float32).tiny), dtype=logs.dtype)
        return softmax(logs + log_priors, axis=1)

    def check(self, n_columns: int, n_classes: int) -> None:
        require(self.prototypes.ndim == 2 and self.prototypes.shape[1] <= n_columns, "prototypes")
        lengths = {len(self.prototypes), self.constants.size, self.counts.size, self.priors.size}
        require(lengths == {n_classes}, "prototypes")


def are_names_useful(names: NameVectors, Z: np.ndarray, codes: np.ndarray) -> bool:
    """Tell whether the labels are likelier with meaningful names than with arbitrary ones."""
    agreements = _agreements(names, _sums_by_class(Z, codes, len(names.labels)))
    return bool(np.log(agreements).sum() + np.log(_ODDS_OF_USEFUL_NAMES) > 0)


def embedding_of(X: np.ndarray, width: int) -> np.ndarray:
    """Return the last `width` columns of `X`, each row with length 1."""
    return normalize(X[:, -width:]) if len(X) else X[:, -width:]


def _agreements(names: NameVectors, sums: np.ndarray) -> np.ndarray:
    """Return how much likelier than by chance each class's labelled texts point to its own name.

    A class's texts count as one observation, since they are alike. With no label it is 1.
    """
    cosines = normalize(sums) @ names.vectors.T + _CATCH_ALL_COSINE * names.is_catch_all
    lifts = len(sums) * softmax(cosines / _TEMPERATURE, axis=1).diagonal()
    is_tested = sums.any(axis=1) & names.is_named
    return np.where(is_tested, _MISLEADING_SHARE + (1 - _MISLEADING_SHARE) * lifts, 1)


def _sums_by_class(Z: np.ndarray, codes: np.ndarray, n_classes: int) -> np.ndarray:
    return (codes == np.arange(n_classes)[:, None]).astype(Z.dtype) @ Z
