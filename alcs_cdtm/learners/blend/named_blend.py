"""BalancedBlend for texts whose classes have names: it predicts a class before it has a label."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, clone

from alcs_cdtm._numerics.threads import one_blas_thread
from alcs_cdtm.copies import copy_groups
from alcs_cdtm.errors import InputError
from alcs_cdtm.folds import assign_folds, seeded_generator, splits
from alcs_cdtm.learners.arrays import flattened, numbers, rebuilt, require
from alcs_cdtm.learners.blend.balanced_blend import BalancedBlend, priors_and_basis
from alcs_cdtm.learners.blend.fitted_blend import stored_cut
from alcs_cdtm.learners.blend.members import best_weights
from alcs_cdtm.learners.blend.sampling import row_sample
from alcs_cdtm.learners.name_model import NameModel, are_names_useful, embedding_of
from alcs_cdtm.name_vectors import NameVectors
from alcs_cdtm.thresholds.cut_basis import CutBasis
from alcs_cdtm.thresholds.objectives import Objective

_POOL_ROWS = 10_000
_ENOUGH_LABELS = 200  # of every class; the names then add nothing but time
_TINY = 1e-300
_KEY = "named"  # with which its arrays begin in a model file


class NamedBlend(ClassifierMixin, BaseEstimator):
    """Joins a `NameModel` of all the classes with a `BalancedBlend` of those that have labels.

    Their weights are learned out of fold. If the labels contradict the names, the blend stands
    alone. The classes are the positions of the `names`, and the attributes those of the blend.

    Attributes
    ----------
    blend_ : BalancedBlend, or None while fewer than two classes have labels.
    name_model_ : NameModel, or None if the names are not used.
    names_disagree_ : bool
        Whether that is because the labels contradict them. A loaded model does not tell.
    """

    names_disagree_ = False

    def __init__(self, blend: BalancedBlend, names: NameVectors) -> None:
        self.blend = blend
        self.names = names

    def fit(self, X: ArrayLike, y: ArrayLike, pool: ArrayLike | None = None) -> Self:
        """`X` may have no rows, if the `pool` has some."""
        rows, codes = np.asarray(X, dtype=float), np.asarray(y, dtype=int)
        self.classes_ = np.arange(len(self.names.labels))
        self.n_features_in_ = rows.shape[1]
        self._labelled_classes, self._counts = np.unique(codes, return_counts=True)
        self.out_of_fold_proba_ = np.full((len(rows), len(self.classes_)), np.nan)
        self.blend_: BalancedBlend | None = None
        self.name_model_: NameModel | None = None
        self._weights = np.array([0.0, 1.0])
        positive = self.blend.positive
        if len(self._labelled_classes) > 1:
            has_label = positive is not None and positive in self._labelled_classes
            blend = clone(self.blend).set_params(positive=positive if has_label else None)
            self.blend_ = blend.fit(rows, codes, pool=pool)
            counts = np.bincount(codes, minlength=len(self.classes_))
            has_enough = counts.min() >= _ENOUGH_LABELS
            self.names_disagree_ = not (
                has_enough or are_names_useful(self.names, self._texts(rows), codes)
            )
            if has_enough or self.names_disagree_:
                self._follow_the_blend(blend)
                return self

        rng = seeded_generator(self.blend.random_state)
        pool_rows = None if pool is None else row_sample(np.asarray(pool), _POOL_ROWS, rng)
        texts = self._texts(row_sample(rows, _POOL_ROWS, rng) if pool_rows is None else pool_rows)
        with one_blas_thread():
            self.name_model_ = NameModel.fit(self.names, self._texts(rows), codes, texts)
            if self.blend_:
                self._weigh(self.name_model_, self.blend_, rows, codes, texts)
        objective = Objective.parse(self.blend.objective, positive)
        self.priors_, self.cut_basis_ = priors_and_basis(
            self.predict_proba, self.out_of_fold_proba_, rows, codes, pool_rows
        )
        self.cut_ = self.cut_basis_.cut(objective)
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        rows = np.asarray(X, dtype=float)
        of_blend = self.blend_.predict_proba(rows) if self.blend_ else None
        if self.name_model_ is None:
            assert of_blend is not None
            return self._for_all_classes(of_blend)
        with one_blas_thread():
            scores = self.name_model_.scores(embedding_of(rows, self._width))
        label_scores = None if of_blend is None else self._balanced_logs(of_blend)
        return self.name_model_.probabilities(scores, label_scores, self._weights)

    def predict(self, X: ArrayLike) -> np.ndarray:
        return self.cut_.apply(self.predict_proba(X))

    def to_arrays(self) -> dict[str, np.ndarray]:
        own = {
            "priors": self.priors_,
            "weights": self._weights,
            "labelled": self._labelled_classes,
            "counts": self._counts,
            "columns": np.array(self.n_features_in_),
            **flattened(self.cut_, "cut"),
            **(flattened(self.name_model_, "model") if self.name_model_ else {}),
        }
        arrays = {f"{_KEY}.{name}": array for name, array in own.items()}
        return arrays | (self.blend_.to_arrays() if self.blend_ else {})

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        """Return the model that `to_arrays` described. It predicts, but cannot be fitted again."""
        own = {name.removeprefix(f"{_KEY}."): arrays[name] for name in arrays if _KEY in name}
        model = cls.__new__(cls)
        model.priors_, model._weights = numbers(own, "priors"), numbers(own, "weights")
        model.classes_ = np.arange(len(model.priors_))
        model.cut_ = stored_cut(own, len(model.classes_))
        model.n_features_in_ = int(numbers(own, "columns"))
        model._labelled_classes, model._counts = numbers(own, "labelled"), numbers(own, "counts")
        model.blend_ = model.name_model_ = None
        if len(model._labelled_classes) > 1:
            model.blend_ = BalancedBlend.from_arrays(arrays)
            require(np.array_equal(model.blend_.classes_, model._labelled_classes), "classes")
        if "model.prototypes" in own or model.blend_ is None:
            model.name_model_ = rebuilt(NameModel, own, "model")
            model.name_model_.check(model.n_features_in_, len(model.classes_))
        return model

    @property
    def _width(self) -> int:
        return self.name_model_.prototypes.shape[1] if self.name_model_ else self.names.width

    def _texts(self, X: np.ndarray) -> np.ndarray:
        return embedding_of(X, self._width)

    def _follow_the_blend(self, blend: BalancedBlend) -> None:
        """Take over the blend's results. A class with no label is never predicted."""
        if blend.positive != self.blend.positive:
            raise InputError("No label is of the `positive` class yet. Label a row of it first.")
        self.out_of_fold_proba_ = self._for_all_classes(blend.out_of_fold_proba_)
        self.out_of_fold_proba_[np.isnan(blend.out_of_fold_proba_[:, 0])] = np.nan
        self.priors_, weights = self._for_all_classes(np.array([blend.priors_, blend.cut_.weights]))
        positive = int(self._labelled_classes[blend.cut_.positive])
        self.cut_ = replace(blend.cut_, weights=tuple(weights), positive=positive)
        basis = blend.cut_basis_
        truth = None if basis.truth is None else self._labelled_classes[basis.truth]
        self.cut_basis_ = CutBasis(self._for_all_classes(basis.probabilities), truth, self.priors_)

    def _weigh(
        self,
        whole: NameModel,
        blend: BalancedBlend,
        X: np.ndarray,
        codes: np.ndarray,
        pool_texts: np.ndarray,
    ) -> None:
        """Learn the two weights, and the probabilities of the rows that the blend held out."""
        texts = self._texts(X)
        folds = assign_folds(codes, self.blend.random_state, groups=copy_groups(X))
        scores = np.full(self.out_of_fold_proba_.shape, np.nan)
        for train, test in splits(folds):
            model = NameModel.fit(self.names, texts[train], codes[train], pool_texts)
            scores[test] = model.scores(texts[test])
        held = np.flatnonzero(~np.isnan(blend.out_of_fold_proba_[:, 0] + scores[:, 0]))
        scores, label_scores = scores[held], self._balanced_logs(blend.out_of_fold_proba_[held])
        self._weights = whole.usual_weights
        if len(np.unique(codes[held])) > 1:
            both = np.array([scores[:, self._labelled_classes], label_scores])
            truth = np.searchsorted(self._labelled_classes, codes[held])
            self._weights, _ = best_weights(both, truth, self._weights, np.full(2, np.inf))
        if len(held):
            self.out_of_fold_proba_[held] = whole.probabilities(scores, label_scores, self._weights)

    def _balanced_logs(self, of_blend: np.ndarray) -> np.ndarray:
        return np.log(of_blend.clip(_TINY) / self._counts)

    def _for_all_classes(self, of_blend: np.ndarray) -> np.ndarray:
        widened = np.zeros((len(of_blend), len(self.classes_)))
        widened[:, self._labelled_classes] = of_blend
        return widened


def with_class_names(learner: Any, names: NameVectors | None) -> Any:
    """Let a BalancedBlend use the names, for classes that are coded by their positions."""
    if names is not None and isinstance(learner, BalancedBlend):
        return NamedBlend(learner, names)
    return learner
