"""Choosing a method's parameters by cross-validation among its training rows."""

import warnings
from copy import deepcopy
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.metaestimators import available_if

from alcs_cdtm.folds import Split, assign_folds, group_splits, splits
from alcs_cdtm.runner.held_out import HeldOut, fit
from alcs_cdtm.runner.scorers import Scorer
from alcs_cdtm.thresholds.refit_methods import with_method


def _chosen_has(method: str) -> Any:
    def has(tuned: "Tuned") -> bool:
        fitted = hasattr(tuned, "best_estimator_")
        return hasattr(tuned.best_estimator_ if fitted else tuned.classifier(0), method)

    return available_if(has)


class Tuned(ClassifierMixin, BaseEstimator):
    """The candidate with the best mean score over inner folds; the first of equals.

    It chooses as `GridSearchCV` does, but rules share each fit of their learner, the classes need
    not be scikit-learn's, and a class's only row is never held out.

    Parameters
    ----------
    candidates : list
        Whole classifiers; or with a `learner`, rules or resamplers.
    values : list of dict
        What sets each candidate apart. The chosen one's is `best_params_`.
    class_sizes : ndarray, optional
        Those of the whole dataset. They say which class is the rare one, as resampled or chosen
        rows do not.
    """

    def __init__(
        self,
        *,
        candidates: list[Any],
        values: list[dict[str, Any]],
        scorer: Scorer,
        n_folds: int,
        learner: Any = None,
        class_sizes: np.ndarray | None = None,
        random_state: int | None = None,
    ) -> None:
        self.candidates = candidates
        self.values = values
        self.scorer = scorer
        self.n_folds = n_folds
        self.learner = learner
        self.class_sizes = class_sizes
        self.random_state = random_state

    def classifier(self, number: int) -> Any:
        candidate = deepcopy(self.candidates[number])
        return candidate if self.learner is None else with_method(self.learner, candidate)

    def fit(self, X: np.ndarray, y: np.ndarray, groups: Any = None, pool: Any = None) -> Self:
        self.classes_, codes, sizes = np.unique(y, return_inverse=True, return_counts=True)
        sizes = sizes if self.class_sizes is None else self.class_sizes[self.classes_]
        scores = np.full((self.n_folds, len(self.candidates)), np.nan)
        for fold, (kept, held) in enumerate(self._splits(codes, groups)):
            extras = {"pool": pool, "groups": None if groups is None else groups[kept]}
            split = HeldOut(fold, X[kept], codes[kept], X[held], codes[held], len(sizes), extras)
            scores[fold] = [self._score(each, split, sizes) for each in self.candidates]
        best = self._best(scores)
        self.best_params_, self.best_estimator_ = self.values[best], self.classifier(best)
        fit(self.best_estimator_, X, y, groups=groups, pool=pool)
        return self

    def _splits(self, codes: np.ndarray, groups: np.ndarray | None) -> list[Split]:
        if groups is None:
            return list(splits(assign_folds(codes, self.random_state, self.n_folds)))
        return group_splits(codes, groups, self.n_folds, self.random_state)

    def _score(self, candidate: Any, split: HeldOut, class_sizes: np.ndarray) -> float:
        try:
            predictions = split.try_method(deepcopy(candidate), self.learner).predictions
        except ValueError as error:  # such as more neighbours than an inner fold has rows
            warnings.warn(f"a value failed while tuning: {error}", stacklevel=1)
            return -np.inf
        score = self.scorer(predictions, class_sizes)
        return score if self.scorer.metric_info.higher_is_better else -score

    def _best(self, scores: np.ndarray) -> int:
        usable = scores[np.isfinite(scores).any(axis=1)]
        if not len(usable):
            warnings.warn("too few rows to tune on, so the first values were taken", stacklevel=1)
            return 0
        return int(np.nan_to_num(usable.mean(axis=0), nan=-np.inf).argmax())

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.best_estimator_.predict(X)

    @_chosen_has("decision_function")
    def decision_function(self, X: np.ndarray) -> np.ndarray:
        return self.best_estimator_.decision_function(X)

    @_chosen_has("predict_proba")
    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self.best_estimator_.predict_proba(X)
