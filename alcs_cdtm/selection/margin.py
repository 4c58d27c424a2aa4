"""Margin sampling, the textbook active learner."""

from collections.abc import Mapping

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from alcs_cdtm.learners.feature_blocks import standardised_in_blocks
from alcs_cdtm.limits import LINEAR
from alcs_cdtm.selection.base import Queries, Selector


class Margin(Selector):
    """Asks for the row whose two likeliest classes are closest in probability.

    The model is scikit-learn's logistic regression with balanced class weights, refitted after
    every label. Until two classes are known the rows are random, seeded by `random_state`.
    Columns are standardised, except those of 0 and 1. An embedding is scaled as one block.
    """

    limits = LINEAR

    def __init__(
        self, *, random_state: int | None = None, embedding_width: int | None = None
    ) -> None:
        self.random_state = random_state
        self.embedding_width = embedding_width

    def queries(self, X: np.ndarray, n_classes: int) -> Queries:
        return self.queries_after(X, n_classes, {})

    def queries_after(
        self, X: np.ndarray, n_classes: int, known: Mapping[int, int | None]
    ) -> Queries:
        is_flag = ((X == 0) | (X == 1)).all(axis=0)
        Z = standardised_in_blocks(X, np.where(is_flag, X, scale(X)), self.embedding_width)
        labels = {row: answer for row, answer in known.items() if answer is not None}
        is_asked = np.isin(np.arange(len(X)), list(known))
        shuffled = np.random.default_rng(self.random_state).permutation(len(X))
        while not is_asked.all():
            rows = shuffled[~is_asked[shuffled]]
            if len(set(labels.values())) > 1:
                rows = rows[np.argsort(_margins(Z, labels)[rows], kind="stable")]
            for row in map(int, rows):
                is_asked[row] = True
                if (answer := (yield row)) is not None:
                    labels[row] = answer
                    break


def _margins(Z: np.ndarray, labels: dict[int, int]) -> np.ndarray:
    model = LogisticRegression(class_weight="balanced", max_iter=1000)
    probabilities = model.fit(Z[list(labels)], list(labels.values())).predict_proba(Z)
    second, first = np.sort(probabilities, axis=1)[:, -2:].T
    return first - second
