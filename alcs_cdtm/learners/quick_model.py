"""The model that is refitted while a person labels: light enough to follow every few answers.

DoubtCover asks by it, the page suggests a class by it, and the sign to stop compares two of it.
"""

from collections.abc import Hashable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import softmax

from alcs_cdtm.learners.bayesian_logistic import NEARLY_STRAIGHT, BayesianLogistic
from alcs_cdtm.learners.blend.sampling import class_sample, row_sample
from alcs_cdtm.learners.feature_blocks import BlockWeights, FeatureBlocks, ScaledRows
from alcs_cdtm.learners.name_model import NameModel, are_names_useful, embedding_of
from alcs_cdtm.learners.ridge import Ridge
from alcs_cdtm.name_vectors import NameVectors

_SAMPLE_ROWS = 2000
_TRAINING_ROWS = 3000  # shared evenly among the classes
_RIDGE_SCALE_ROWS = 1000


def fit_on_columns(Z: np.ndarray, codes: np.ndarray, is_number: np.ndarray) -> BayesianLogistic:
    """Fit a nearly linear model, since on noisy tables a few labels cannot show curves."""
    return BayesianLogistic.fit(Z, codes, is_number, np.random.default_rng(0), NEARLY_STRAIGHT)


def fit_on_embedding(Z: np.ndarray, codes: np.ndarray, pool: np.ndarray) -> Ridge:
    """Fit a ridge model. It weighs the classes evenly, so add their log counts to its scores."""
    return Ridge.fit(Z, codes, pool[:: 1 + len(pool) // _RIDGE_SCALE_ROWS], None)


class ScaledPool:
    """A pool with its feature blocks, which are learned from a fixed sample of its rows.

    `names` are those of the declared classes, if the pool has texts to match them with.
    """

    def __init__(
        self, X: np.ndarray, embedding_width: int | None, names: NameVectors | None = None
    ) -> None:
        self.X = X
        self.names = names
        self.sample_rows = row_sample(np.arange(len(X)), _SAMPLE_ROWS, np.random.default_rng(0))
        self._embedding_width = embedding_width

    @cached_property
    def blocks(self) -> FeatureBlocks:
        return FeatureBlocks.fit(self.X[self.sample_rows], self._embedding_width)

    @cached_property
    def sample(self) -> ScaledRows:
        return self.scaled(self.sample_rows)

    @cached_property
    def sample_points(self) -> np.ndarray:
        return self.points(self.sample_rows)

    def scaled(self, rows: Any) -> ScaledRows:
        return self.blocks.transform(self.X[rows])

    def points(self, rows: Any) -> np.ndarray:
        """Return the rows as points whose distances depend on no label."""
        if self.blocks.embedding_width:
            return self._even_weights.join(self.scaled(rows))
        return self.scaled(rows).columns

    @cached_property
    def _even_weights(self) -> BlockWeights:
        return BlockWeights(self.blocks, self.X, self.sample, {})


class QuickModel:
    """A logistic model of a pool's ordinary columns or, if it has an embedding, a ridge model.

    Attributes
    ----------
    classes : the labels, in the order of the columns of probabilities.
    shares : each class's estimated share of the pool.
    """

    def __init__(self, pool: ScaledPool, labels: Mapping[int, Hashable]) -> None:
        self._pool = pool
        self.classes: list[Any] = list(dict.fromkeys(labels.values()))
        code_of = {label: code for code, label in enumerate(self.classes)}
        coded = {row: code_of[label] for row, label in labels.items()}
        rows, codes = np.array(list(coded)), np.array(list(coded.values()))
        most_per_class = max(_TRAINING_ROWS // len(self.classes), 1)
        kept = np.sort(class_sample(codes, most_per_class, np.random.default_rng(0)))
        training = pool.scaled(rows[kept])

        # The offsets give back the classes' sizes, which the weights or the sample evened out.
        self._model: Ridge | BayesianLogistic
        self._weights: BlockWeights | None = None
        if pool.blocks.embedding_width:
            self._weights = BlockWeights(pool.blocks, pool.X, pool.sample, coded)
            sample = self._weights.join(pool.sample)
            self._model = fit_on_embedding(self._weights.join(training), codes[kept], sample)
            self._offsets = np.log(np.bincount(codes))
        else:
            is_number = pool.blocks.scaling.is_number
            self._model = fit_on_columns(training.columns, codes[kept], is_number)
            self._offsets = np.log(np.bincount(codes) / np.bincount(codes[kept]))
        self._predict_the_sample()

    def _predict_the_sample(self) -> None:
        self._of_sample = self._probabilities(self._pool.sample)
        self.shares = self._of_sample.mean(axis=0).clip(np.finfo(float).tiny)

    @classmethod
    def fit(cls, pool: ScaledPool, labels: Mapping[int, Hashable]) -> "QuickModel | None":
        """Return the model of these labels and of the pool's names; None with too few of both."""
        plain = cls(pool, labels) if len(set(labels.values())) > 1 else None
        if pool.names is None or not pool.blocks.embedding_width:
            return plain
        # The labelled classes come first, in the order of the plain model's.
        names = pool.names.for_classes(dict.fromkeys([*labels.values(), *pool.names.labels]))
        code_of = {label: code for code, label in enumerate(names.labels)}
        codes = np.array([code_of[label] for label in labels.values()], dtype=int)
        texts = embedding_of(pool.X[list(labels)], names.width)
        if plain and not are_names_useful(names, texts, codes):
            return plain
        name_model = NameModel.fit(names, texts, codes, pool.sample.embedding)
        return _NamedQuickModel(pool, list(names.labels), name_model, plain)

    def probabilities(self, rows: list[int]) -> np.ndarray:
        return self._probabilities(self._pool.scaled(rows))

    @property
    def classes_(self) -> np.ndarray:
        return np.array(self.classes)

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """This and the next two methods let a `Strategy` use the model as any classifier."""
        return self._probabilities(self._pool.blocks.transform(np.asarray(X, dtype=float)))

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        logs = np.log(self.predict_proba(X).clip(np.finfo(float).tiny))
        return logs[:, 1] - logs[:, 0] if len(self.classes) == 2 else logs

    def sample_predictions(self) -> np.ndarray:
        """Return a label for each row of the pool's sample, as if all classes were as common."""
        return np.array(self.classes)[(self._of_sample / self.shares).argmax(axis=1)]

    def _probabilities(self, rows: ScaledRows) -> np.ndarray:
        return softmax(self._scores(rows) + self._offsets, axis=1)

    def _scores(self, rows: ScaledRows) -> np.ndarray:
        return self._model.scores(self._weights.join(rows) if self._weights else rows.columns)


class _NamedQuickModel(QuickModel):
    """The quick model of the classes that have labels, if there are two, with a `NameModel`."""

    def __init__(
        self, pool: ScaledPool, classes: list[Any], name_model: NameModel, plain: QuickModel | None
    ) -> None:
        self._pool = pool
        self.classes = classes
        self._name_model = name_model
        self._plain = plain
        self._predict_the_sample()

    def _probabilities(self, rows: ScaledRows) -> np.ndarray:
        label_scores = self._plain._scores(rows) if self._plain else None
        return self._name_model.probabilities(self._name_model.scores(rows.embedding), label_scores)
