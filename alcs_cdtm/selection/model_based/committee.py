"""Query by committee (Seung, Opper and Sompolinsky, 1992)."""

import warnings
from contextlib import suppress
from typing import Any

import numpy as np
from scipy.special import entr
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.svm import SVC

from alcs_cdtm.learners.logistic import OneVsRestLogistic
from alcs_cdtm.limits import LINEAR
from alcs_cdtm.selection.strategy import Strategy, unlabelled


class QueryByCommittee(Strategy):
    """Asks for the rows on which the votes of four classifiers are most divided, by their entropy.

    The members are logistic regression, a linear SVM, an RBF SVM and linear discriminant analysis.
    Each is trained on its own bootstrap sample of the labelled rows, drawn again until it holds two
    classes. Four votes often tie, and `random_state` breaks the ties and seeds the samples.
    """

    limits = LINEAR
    needs_model = False

    def __init__(self, *, random_state: int | None = None) -> None:
        self.random_state = random_state

    def query(
        self, X: np.ndarray, labelled: np.ndarray, labels: np.ndarray, model: Any, n: int
    ) -> np.ndarray:
        # Seeding by the number of labels makes a resumed run go on as it would have.
        seed = None if self.random_state is None else [self.random_state, len(labelled)]
        rng = np.random.default_rng(seed)
        rows = rng.permutation(unlabelled(len(X), labelled))
        votes = np.zeros((len(rows), labels.max() + 1))
        for member in _members():
            sample = _bootstrap_sample(labels, rng)
            # Discriminant analysis fails on a class without spread, and then has no vote.
            with suppress(ValueError, IndexError), warnings.catch_warnings(action="ignore"):
                member.fit(X[labelled[sample]], labels[sample])
                votes[np.arange(len(rows)), member.predict(X[rows])] += 1
        # Sorting makes the sum the same for equal splits of the votes, whichever classes got them.
        division = entr(np.sort(votes, axis=1) / max(votes[0].sum(), 1)).sum(axis=1)
        return rows[np.argsort(-division, kind="stable")[:n]]


def _members() -> list[Any]:
    return [
        OneVsRestLogistic(),
        SVC(kernel="linear"),
        SVC(gamma="auto"),
        LinearDiscriminantAnalysis(),
    ]


def _bootstrap_sample(labels: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    while True:
        sample = rng.integers(len(labels), size=len(labels))
        if (labels[sample] != labels[sample[0]]).any():
            return sample
