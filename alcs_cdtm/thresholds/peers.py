"""What a practitioner would use instead of our rules, each through its own library."""

from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator
from sklearn.metrics import make_scorer
from sklearn.model_selection import StratifiedKFold, TunedThresholdClassifierCV
from sklearn.utils.class_weight import compute_sample_weight

from alcs_cdtm.copies import copy_groups
from alcs_cdtm.errors import InputError
from alcs_cdtm.folds import assign_folds, splits
from alcs_cdtm.limits import CHEAP, PAIRWISE
from alcs_cdtm.thresholds.base import require_two_classes
from alcs_cdtm.thresholds.mover import weight_argument
from alcs_cdtm.thresholds.refit_methods import Refit

_FOLDS = 5
_SMOTE_NEIGHBORS = 5


class TunedThreshold(Refit):
    """scikit-learn's `TunedThresholdClassifierCV`: the best G-mean of 100 cuts. Two classes only.

    It uses 5 shuffled folds, or as many as the rarer class has rows. Copies of a row stay in one
    fold, if each class has several distinct rows. A frozen model is tuned on the rows as they are.
    """

    limits = CHEAP

    def __init__(self, *, random_state: int | None = 0) -> None:
        self.random_state = random_state

    def train(self, estimator: Any, X: Any, y: np.ndarray) -> Any:
        require_two_classes(self, len(np.unique(y)))
        tuner = TunedThresholdClassifierCV(estimator, scoring=make_scorer(_binary_g_mean))
        if isinstance(estimator, FrozenEstimator):
            return tuner.set_params(cv="prefit", refit=False).fit(X, y)
        n_folds = min(_FOLDS, _smallest_class(self, y))
        folds = StratifiedKFold(n_folds, shuffle=True, random_state=self.random_state)
        if (groups := copy_groups(X)) is not None:
            grouped = splits(assign_folds(y, self.random_state, n_folds, groups=groups))
            # A G-mean needs both classes among the held-out rows.
            folds = [
                (kept, held) for kept, held in grouped if len(np.unique(y[held])) == 2
            ] or folds
        return tuner.set_params(cv=folds).fit(X, y)


class ClassWeight(Refit):
    """Fit with each row weighted inversely to the size of its class."""

    limits = CHEAP

    def check(self, estimator: Any) -> None:
        _refuse_frozen(self, estimator)
        self._argument(estimator)

    def train(self, estimator: Any, X: Any, y: np.ndarray) -> Any:
        weights = {self._argument(estimator): compute_sample_weight("balanced", y)}
        # These weights are ours, so the user's classifier has made no request for them.
        with config_context(enable_metadata_routing=False):
            return clone(estimator).fit(X, y, **weights)

    def _argument(self, estimator: Any) -> str:
        if argument := weight_argument(estimator):
            return argument
        raise InputError(
            f"ClassWeight needs a classifier that takes sample_weight, and this "
            f"{type(estimator).__name__} does not. Use SMOTE or LocalThreshold."
        )


class SMOTE(Refit):
    """imbalanced-learn's SMOTE: fit after filling every class up to the largest one's size.

    New rows lie between a row and one of its 5 nearest classmates, or fewer in a tiny class.
    """

    limits = PAIRWISE

    def __init__(self, *, random_state: int | None = 0) -> None:
        self.random_state = random_state

    def check(self, estimator: Any) -> None:
        _refuse_frozen(self, estimator)
        _smote_class()

    def train(self, estimator: Any, X: Any, y: np.ndarray) -> Any:
        n_neighbors = min(_SMOTE_NEIGHBORS, _smallest_class(self, y) - 1)
        sampler = _smote_class()(k_neighbors=n_neighbors, random_state=self.random_state)
        return clone(estimator).fit(*sampler.fit_resample(X, y))


def _smote_class() -> Any:
    try:
        from imblearn import over_sampling
    except ImportError as error:
        if isinstance(error, ModuleNotFoundError) and error.name == "imblearn":
            raise InputError('SMOTE needs imbalanced-learn: pip install ".[peers]"') from error
        raise InputError(
            f"imbalanced-learn is installed, but importing it failed: {error}. "
            "Try: pip install --upgrade imbalanced-learn"
        ) from error
    return over_sampling.SMOTE


def _binary_g_mean(truth: np.ndarray, predicted: np.ndarray) -> float:
    correct, in_one_class = truth == predicted, truth == truth[0]
    return float(np.sqrt(correct[in_one_class].mean() * correct[~in_one_class].mean()))


def _smallest_class(method: Refit, y: np.ndarray) -> int:
    counts = np.unique(y, return_counts=True)[1]
    if counts.min() < 2:
        raise InputError(
            f"{type(method).__name__} needs 2 rows of every class. Label 1 more row of each class "
            "that has only one, or use LocalThreshold."
        )
    return int(counts.min())


def _refuse_frozen(method: Refit, estimator: Any) -> None:
    if isinstance(estimator, FrozenEstimator):
        raise InputError(f"{type(method).__name__} refits the classifier: give it unfrozen.")
