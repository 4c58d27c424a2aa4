"""A classifier's training run, with everything that a rule may ask about it."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator
from sklearn.utils import _safe_indexing, get_tags  # the first is public, despite its name

from alcs_cdtm.copies import copy_groups
from alcs_cdtm.errors import InputError
from alcs_cdtm.folds import NEVER_HELD_OUT, assign_folds, seeded_generator, splits
from alcs_cdtm.thresholds.local.smoothing import as_columns
from alcs_cdtm.thresholds.scorer import ScoreFunction

_ALIGNING_ROWS = 200
_PROBED_ROWS = 50  # of each class, to see what a model's scores mean


class Training:
    """A classifier fitted to X and y. `Rule.fit_training` receives one.

    Attributes
    ----------
    estimator, X, y : the classifier, the rows and the labels, as the user gave them.
    fit_params : the other arguments of the classifier's `fit`, such as `sample_weight`.
    codes : each row's class, as a position among the sorted labels.
    target : the classes in the form that `Rule.fit` takes.
    scorer : gives the fitted classifier's scores for any rows, in the form that `Rule.fit` takes.
    is_frozen : whether the classifier came fitted, and cannot be fitted again.

    Examples
    --------
    >>> from sklearn.datasets import make_classification
    >>> from sklearn.svm import SVC
    >>> from alcs_cdtm.thresholds import Training
    >>> X, y = make_classification(300, 4, weights=[0.9], class_sep=0.5, random_state=0)
    >>> Training(SVC(), X, y).out_of_fold_scores().shape
    (300,)
    """

    def __init__(
        self, estimator: Any, X: Any, y: np.ndarray, fit_params: dict[str, Any] | None = None
    ) -> None:
        self.estimator = estimator
        self.X = X
        self.y = y
        self.fit_params = fit_params or {}
        self.is_frozen = isinstance(estimator, FrozenEstimator)
        classes = np.unique(y)
        self.codes = classes.searchsorted(y)  # `return_inverse` would take longer than Sweep does
        counts = np.bincount(self.codes)
        if len(classes) < 2:
            raise InputError(
                f"Threshold moving needs two classes or more, and the rows have {len(classes)} "
                "class. Label at least one row of another class."
            )
        model = clone(estimator).fit(X, y, **self.fit_params)
        if not (hasattr(model, "decision_function") or hasattr(model, "predict_proba")):
            raise InputError(
                f"{type(model).__name__} has neither decision_function nor predict_proba, so it "
                "has no threshold to move. Use a classifier that has one of them."
            )
        if not np.array_equal(getattr(model, "classes_", classes), classes):
            raise InputError(
                f"The classifier knows the classes {np.asarray(model.classes_).tolist()}, but the "
                f"rows have {classes.tolist()}. Give rows of exactly the classifier's classes."
            )
        self.scorer = ScoreFunction(model, classes, minority=int(counts[1] <= counts[0]))
        self.target = self.codes == self.scorer.minority if len(classes) == 2 else self.codes
        if len(classes) == 3 and not self.scorer.reads_probabilities:
            probed = [np.flatnonzero(self.codes == code)[:_PROBED_ROWS] for code in range(3)]
            self.scorer.refuse_scores_of_pairs(take(X, np.concatenate(probed)))

    @cached_property
    def scores(self) -> np.ndarray:
        """The model's scores for its own training rows; read-only, because rules share them."""
        return read_only(self.scorer(self.X))

    def refit(self, rows: np.ndarray) -> Callable[[Any], np.ndarray]:
        """Fit a copy of the classifier to the numbered rows, and return its `scorer`.

        The rows must include every class, and may repeat.
        """
        if self.is_frozen:
            raise InputError("This rule refits the classifier: give it unfrozen.")
        if len(np.unique(self.codes[rows])) < len(self.scorer.classes):
            raise InputError("The rows of a refit must include every class.")
        X = take(self.X, rows)
        is_kernel = _takes_a_kernel(self.estimator)
        params = {
            name: take(value, rows) if np.shape(value)[:1] == self.y.shape else value
            for name, value in self.fit_params.items()
        }
        if is_kernel:
            X = _safe_indexing(X, rows, axis=1)
        model = clone(self.estimator).fit(X, self.y[rows], **params)
        scorer = ScoreFunction(model, self.scorer.classes, self.scorer.minority)
        return partial(_score_kernel_columns, scorer, rows) if is_kernel else scorer

    def out_of_fold_scores(
        self, random_state: int | None = 0, *, align: bool = True
    ) -> np.ndarray | None:
        """Score each of 5 stratified folds with a classifier fitted to the others.

        Return None if the rows are too few for that. A frozen model keeps its scores. Copies of a
        row stay in one fold. A class's only row is never held out: it borrows the scores of the row
        that most favour its class.

        An underfitted model's margins vary more from fit to fit than from row to row. `align` moves
        each fold's so that they agree with the fitted model's on rows that both have seen.
        """
        rng = seeded_generator(random_state)
        if self.is_frozen:
            return self.scores
        folds = assign_folds(self.codes, rng, groups=copy_groups(self.X))
        is_held_out = folds != NEVER_HELD_OUT
        if len(np.unique(self.codes[is_held_out])) < 2:
            return None
        n_classes = len(self.scorer.classes)
        scores = np.empty(len(folds) if n_classes == 2 else (len(folds), n_classes))
        for kept, rows in splits(folds):
            try:
                scorer = self.refit(kept)
                scores[rows] = scorer(take(self.X, rows))
            except (ValueError, IndexError):  # it took all the rows, so it refuses just these few
                return None
            if align and not self.scorer.reads_probabilities:
                seen = take(self.X, kept[:: len(kept) // _ALIGNING_ROWS + 1])
                scores[rows] += np.median(self.scorer(seen) - scorer(seen), axis=0)
        held_out = scores[is_held_out]
        columns = as_columns(self.scorer.orient(held_out))
        for code in np.unique(self.codes[~is_held_out]):
            lead = columns[:, code] - columns.mean(axis=1)
            scores[~is_held_out & (self.codes == code)] = held_out[lead.argmax()]
        return scores


def _score_kernel_columns(scorer: ScoreFunction, columns: np.ndarray, X: Any) -> np.ndarray:
    """Score the rows of a precomputed kernel with a model that was fitted to some of them."""
    return scorer(_safe_indexing(X, columns, axis=1))


def _takes_a_kernel(estimator: Any) -> bool:
    return hasattr(estimator, "__sklearn_tags__") and get_tags(estimator).input_tags.pairwise


def take(X: Any, rows: np.ndarray) -> Any:
    """Return the numbered rows of an array, a DataFrame, a sparse matrix or a list."""
    return _safe_indexing(X, rows)


def read_only(values: np.ndarray) -> np.ndarray:
    view = values.view()
    view.flags.writeable = False
    return view
