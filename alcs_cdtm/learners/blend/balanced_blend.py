"""BalancedBlend: four kinds of model, weighed out of fold, and a cut for the stated objective."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from alcs_cdtm._numerics.threads import one_blas_thread
from alcs_cdtm.copies import copy_groups
from alcs_cdtm.errors import InputError
from alcs_cdtm.folds import NEVER_HELD_OUT, assign_folds, seeded_generator
from alcs_cdtm.learners.blend.fitted_blend import FittedBlend
from alcs_cdtm.learners.blend.members import EMBEDDING_MEMBERS, member_scores, members_for, weigh
from alcs_cdtm.learners.blend.sampling import class_sample, row_batches, row_sample
from alcs_cdtm.learners.feature_blocks import FeatureBlocks
from alcs_cdtm.progress import tracked
from alcs_cdtm.thresholds.cut_basis import CutBasis
from alcs_cdtm.thresholds.objectives import Objective, position_of_positive

_TRAINING_ROWS = 80_000  # shared evenly among the classes; the members sample from these
_SCALING_ROWS = 10_000
_POOL_ROWS = 10_000
_RIDGE_SCALE_ROWS = 1000  # on which the spread of the ridge scores is measured
_HELD_OUT_SCORES = 2_000_000  # rows times classes
_LEAST_UNLABELLED_SHARE = 0.25  # of an even share


class BalancedBlend(ClassifierMixin, BaseEstimator, FittedBlend):
    """A classifier for imbalanced tables, from a handful of labels to a million.

    It blends a Bayesian logistic model with curves, gradient boosting, a forest and each class's
    nearest row. Their weights are learned out of fold. The probabilities are those of the user's
    data, not rebalanced, and `predict` sets a threshold on them for the objective. The columns need
    no scaling, and the result does not depend on the number of threads.

    If the last columns are an embedding, two ridge models take those.

    Parameters
    ----------
    objective : str, default="balanced"
        `balanced`, `f1`, `accuracy`, or a target such as `precision=0.8`, `recall=0.9` or
        `cost=20`.
    positive : class label, optional
        The class that the objective is about; by default the rarest.
    random_state : int or None, default=0
        Seed of the folds and the samples.
    embedding_width : int, optional
        How many of the last columns are an embedding of texts or pictures; 0 if none are. By
        default an embedding is recognised by its rows, which all have one length.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    priors_ : ndarray of shape (n_classes,)
        The classes' estimated shares: in the pool if one was given, or else in the labels.
    weights_ : dict of str to float
        The weight of each member that earned one.
    out_of_fold_proba_ : ndarray of shape (n_labels, n_classes)
        Each labelled row's probabilities from members that saw neither it nor a copy of it. A
        class's only row has NaN, as have its copies, and the rows beyond a random
        2,000,000 / n_classes. A loaded model lacks this.
    cut_ : Cut
        The classes' weights in `predict`, with the precision and recall that they should give.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from alcs_cdtm.learners import BalancedBlend
    >>> X, y = make_blobs([90, 10], centers=[[0, 0], [4, 4]], random_state=0)
    >>> BalancedBlend(objective="recall=0.9").fit(X, y).predict([[0, 0], [4, 4]]).tolist()
    [0, 1]
    """

    embedding_width: int | None = None  # for a subclass whose constructor does not set it

    def __init__(
        self,
        *,
        objective: str = "balanced",
        positive: Any = None,
        random_state: int | None = 0,
        embedding_width: int | None = None,
    ) -> None:
        self.objective = objective
        self.positive = positive
        self.random_state = random_state
        self.embedding_width = embedding_width

    def fit(self, X: ArrayLike, y: ArrayLike, pool: ArrayLike | None = None) -> Self:
        """Learn from the labelled rows.

        If they were chosen and not drawn at random, pass all the rows that they were chosen from
        as `pool`. The class shares and the cut then come from it.
        """
        rows, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise InputError("The labels hold only one class, and at least two are needed.")
        objective = Objective.parse(
            self.objective, position_of_positive(self.positive, self.classes_)
        )
        rng = seeded_generator(self.random_state)
        pool_rows = None
        if pool is not None:
            whole_pool = validate_data(self, pool, dtype=np.float64, reset=False)
            pool_rows = row_sample(whole_pool, _POOL_ROWS, rng)
        with one_blas_thread():
            self._fit_members(rows, codes, pool_rows, rng)
        self.priors_, self.cut_basis_ = priors_and_basis(
            self._probabilities, self.out_of_fold_proba_, rows, codes, pool_rows
        )
        self.cut_ = self.cut_basis_.cut(objective)
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Return each row's probability of each of `classes_`."""
        check_is_fitted(self)
        return self._probabilities(validate_data(self, X, dtype=np.float64, reset=False))

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return each row's class under `cut_`, which need not be its likeliest."""
        probabilities = self.predict_proba(X)
        return self.classes_[self.cut_.apply(probabilities)]

    def to_arrays(self) -> dict[str, np.ndarray]:
        """Return the fitted model as arrays of numbers and text, for `from_arrays`."""
        check_is_fitted(self)
        return super().to_arrays()

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        """Return the model that `to_arrays` described, or raise ValueError or KeyError."""
        model = super().from_arrays(arrays)
        model.objective = model.cut_.objective
        model.positive = model.classes_.tolist()[model.cut_.positive]
        return model

    def _fit_members(
        self, X: np.ndarray, codes: np.ndarray, pool: np.ndarray | None, rng: np.random.Generator
    ) -> None:
        n_classes = len(self.classes_)
        folds = assign_folds(codes, rng, groups=copy_groups(X))
        training = class_sample(codes, max(_TRAINING_ROWS // n_classes, 100), rng)
        sample = X[row_sample(training, _SCALING_ROWS, rng)]
        self._blocks = blocks = FeatureBlocks.fit(
            sample if pool is None else np.vstack([sample, pool]), self.embedding_width
        )
        scaled = blocks.transform(X[training])
        kinds = members_for(blocks)
        typical = sample if pool is None else pool
        typical = blocks.transform(typical[:: 1 + len(typical) // _RIDGE_SCALE_ROWS]).embedding

        def fitted(names: Iterable[str], rows: np.ndarray | slice) -> dict[str, Any]:
            columns, embedding = scaled.take(rows)
            y = codes[training][rows]
            members = {}
            for name in names:
                if name in EMBEDDING_MEMBERS:
                    members[name] = kinds[name].fit(embedding, y, typical, rng)
                else:
                    members[name] = kinds[name].fit(columns, y, blocks.scaling.is_number, rng)
            return members

        held = np.flatnonzero(folds != NEVER_HELD_OUT)
        held = row_sample(held, _HELD_OUT_SCORES // n_classes, rng)
        scores = np.empty((len(kinds), len(held), n_classes))
        for fold in tracked(range(folds.max() + 1), "Training"):
            members = fitted(kinds, folds[training] != fold)
            places = np.flatnonzero(folds[held] == fold)
            for batch in row_batches(len(places)):
                held_out = blocks.transform(X[held[places[batch]]])
                scores[:, places[batch]] = member_scores(members, held_out, n_classes)

        weights, offsets = weigh(scores, codes[held], rng, list(kinds))
        self._offsets = offsets + np.log(np.bincount(codes) / len(codes))
        self.out_of_fold_proba_ = np.full((len(X), n_classes), np.nan)
        self.out_of_fold_proba_[held] = self._blended(weights, scores)
        # The first member stays even with no weight, so that a model is never empty.
        first = next(iter(kinds))
        named = zip(kinds, weights.tolist(), strict=True)
        self.weights_ = {name: weight for name, weight in named if weight or name == first}
        self._members = fitted(self.weights_, slice(None))


def priors_and_basis(
    predict: Callable[[np.ndarray], np.ndarray],
    out_of_fold: np.ndarray,
    X: np.ndarray,
    codes: np.ndarray,
    pool: np.ndarray | None,
) -> tuple[np.ndarray, CutBasis]:
    """Return the classes' shares and what to choose the cut on, for a model that can `predict`."""
    held = np.flatnonzero(~np.isnan(out_of_fold[:, 0]))
    counts = np.bincount(codes, minlength=out_of_fold.shape[1])
    truth = None
    if pool is not None:
        probabilities = predict(pool)
        # The trees know their own rows by heart, which would promise too much of new ones.
        for place, row in _matches(pool, X, held):
            probabilities[place] = out_of_fold[row]
        priors = probabilities.mean(axis=0)
    else:
        priors = counts / len(codes)
        if len(np.unique(codes[held])) > 1:
            probabilities, truth = out_of_fold[held], codes[held]
        else:
            probabilities = predict(X)
    # A class that is known only by its name may not occur at all, and must not get a huge weight.
    shares = np.where(counts > 0, priors, priors.clip(_LEAST_UNLABELLED_SHARE / len(counts)))
    return priors, CutBasis(probabilities, truth, shares)


def _matches(pool: np.ndarray, X: np.ndarray, rows: np.ndarray) -> list[tuple[int, int]]:
    """Pair each row of `pool` with an equal one among the `rows` of `X`, if there is any."""
    keys = [values.tobytes() for values in pool]
    wanted = set(keys)
    found = {key: row for row in rows if (key := X[row].tobytes()) in wanted}
    return [(place, found[key]) for place, key in enumerate(keys) if key in found]
