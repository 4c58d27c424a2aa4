"""The contract between a threshold rule and the estimator that applies it."""

from typing import Any, ClassVar, Self

import numpy as np
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, clone
from sklearn.utils import check_array

from alcs_cdtm.errors import InputError
from alcs_cdtm.thresholds.training import Training, read_only

# Both of the CDTM paper's learners aim the majority class at -1.
_MARGIN_DEPTHS = (0.1, 2.0)


class Rule(BaseEstimator):
    """Decides what to add to a classifier's scores. Subclasses write `fit` and `offsets`.

    With two classes, `fit` receives y as booleans, true for the rarer class, and one score per
    row; a row is predicted to be of the rarer class when its score plus its offset is above 0.

    A rule that refits the classifier or needs held-out scores writes `fit_training` in place of
    `fit`. One that replaces the scores writes `move_scores` in place of `offsets`.

    Attributes
    ----------
    multiclass : bool
        Set it to true to take more than two classes as well. Then y holds the codes 0, 1, 2, …,
        scores and offsets have one column per class, and the largest sum wins.
    uses_features : bool
        True if X must be a dense array of finite floats. If false, X comes as the user gave it,
        so text, blanks and sparse matrices work.
    trusts_training_scores : bool
        True if the rule learns from the classifier's scores for its own training rows, so that
        `ThresholdMover` should warn when those are perfect.
    note_ : str or None
        A short phrase that `fit` may set, to say that the rule fell back to something simpler.
    details_ : dict, optional
        Numbers that `fit` may set, such as a count of clusters. Experiments record them by fold.

    Examples
    --------
    >>> import numpy as np
    >>> from alcs_cdtm.thresholds import Rule
    >>> class LowestRareScore(Rule):
    ...     def fit(self, X, y, scores):
    ...         self.threshold_ = scores[y].min()
    ...         return self
    ...     def offsets(self, X):
    ...         return np.full(len(X), -self.threshold_)
    >>> X, y, scores = np.zeros((3, 1)), np.array([False, True, True]), np.array([-2, -0.5, 1])
    >>> LowestRareScore().fit(X, y, scores).offsets(X).tolist()
    [0.5, 0.5, 0.5]
    """

    multiclass: ClassVar[bool] = False
    uses_features: ClassVar[bool] = True
    trusts_training_scores: ClassVar[bool] = True
    note_: str | None
    details_: dict[str, Any]

    def fit(self, X: np.ndarray, y: np.ndarray, scores: np.ndarray) -> Self:
        """Learn from the training rows, their classes and the classifier's scores for them."""
        raise NotImplementedError(f"{type(self).__name__} must define fit(X, y, scores).")

    def offsets(self, X: np.ndarray) -> np.ndarray:
        """Return what to add to the scores of these rows, in a shape that broadcasts to theirs."""
        raise NotImplementedError(f"{type(self).__name__} must define offsets(X).")

    def fit_training(self, training: Training) -> None:
        """Learn from the whole training run. By default, call `fit` with its rows and scores."""
        self.fit(self.checked_features(training.X), read_only(training.target), training.scores)

    def move_scores(self, X: Any, scores: np.ndarray) -> np.ndarray:
        """Return the scores to predict by, given the classifier's. By default, add `offsets`."""
        offsets = np.asarray(self.offsets(self.checked_features(X)), dtype=float)
        if offsets.shape not in (scores.shape, scores.shape[1:]) or np.isnan(offsets).any():
            raise InputError(
                f"{type(self).__name__}.offsets must return numbers of shape {scores.shape}, with "
                f"no NaN. It returned shape {offsets.shape} with {np.isnan(offsets).sum()} NaN."
            )
        return scores + offsets

    def checked_features(self, X: Any) -> Any:
        """Return X in the form that `uses_features` asks for."""
        if not self.uses_features:
            return X
        if isinstance(X, np.ndarray) and X.dtype == float and X.ndim == 2 and np.isfinite(X).all():
            return read_only(np.asarray(X))  # check_array takes longer than most rules
        try:
            return read_only(check_array(X.toarray() if issparse(X) else X, dtype=np.float64))
        except ValueError as error:
            raise InputError(
                f"{type(self).__name__} needs finite numbers as features "
                f"({str(error).splitlines()[0]}). Put the encoder or imputer before the "
                "ThresholdMover in a Pipeline, or use Sweep, which reads only the scores."
            ) from error


class GlobalRule(Rule):
    """A rule whose offset, `offset_`, is the same for every row."""

    uses_features = False
    offset_: Any

    def offsets(self, X: Any) -> np.ndarray:
        n_rows = X.shape[0] if hasattr(X, "shape") else len(np.asarray(X, dtype=object))
        return np.full((n_rows, *np.shape(self.offset_)), self.offset_)

    def move_scores(self, X: Any, scores: np.ndarray) -> np.ndarray:
        return scores + self.offset_


def fit_rule(rule: Rule, training: Training) -> Rule:
    """Return a fitted copy of `rule`."""
    if not rule.multiclass:
        require_two_classes(rule, len(training.scorer.classes))
    fitted = clone(rule)
    fitted.fit_training(training)
    return fitted


def moved_scores(rule: Rule, X: Any, scores: np.ndarray) -> np.ndarray:
    """Apply a fitted rule, and check what it returns."""
    moved = np.asarray(rule.move_scores(X, scores), dtype=float)
    if moved.shape != scores.shape or np.isnan(moved).any():
        raise InputError(
            f"{type(rule).__name__}.move_scores must return numbers of shape {scores.shape}, with "
            f"no NaN. It returned shape {moved.shape} with {np.isnan(moved).sum()} NaN."
        )
    return moved


def require_two_classes(method: object, n_classes: int) -> None:
    if n_classes > 2:
        raise InputError(
            f"Only binary classification is supported. {type(method).__name__} takes two classes "
            f"and these rows have {n_classes}. LocalThreshold, ODOC and Sweep take any number."
        )


def score_unit(is_minority: np.ndarray, scores: np.ndarray) -> float:
    """Return 1 for margins near ±1, else how far the median majority score lies below 0.

    The constants of THR and ODOC presume such margins.
    """
    depth = -float(np.median(scores[~is_minority]))
    return 1.0 if _MARGIN_DEPTHS[0] <= depth <= _MARGIN_DEPTHS[1] else depth
