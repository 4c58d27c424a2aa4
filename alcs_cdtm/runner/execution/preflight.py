"""Checks that find a config's mistakes before any cell is computed."""

import warnings
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, is_regressor

from alcs_cdtm.errors import InputError
from alcs_cdtm.limits import check_size
from alcs_cdtm.registry import LEARNERS
from alcs_cdtm.runner.execution.factories import EstimatorFactory
from alcs_cdtm.runner.execution.inputs import DatasetInput
from alcs_cdtm.runner.predictions import Predictions
from alcs_cdtm.runner.protocols.active_learning import ActiveLearning
from alcs_cdtm.runner.protocols.base import Protocol
from alcs_cdtm.runner.protocols.thresholding import Thresholding
from alcs_cdtm.runner.scorers import Scorer
from alcs_cdtm.selection.staged import Staged
from alcs_cdtm.selection.strategy import StrategySelector


def check_learner(factory: EstimatorFactory) -> None:
    learner = factory.build(0)
    if not (hasattr(learner, "fit") and hasattr(learner, "predict")):
        raise InputError(f"The learner '{factory.name}' needs fit and predict methods.")
    if isinstance(learner, BaseEstimator) and is_regressor(learner):
        raise InputError(f"The learner '{factory.name}' is a regressor. Name a classifier.")
    is_ours = factory.cls.__module__.startswith("alcs_cdtm.")
    if (
        factory.params
        and not hasattr(learner, "steps")
        and (is_ours or factory.cls.__module__.startswith("sklearn."))
    ):
        try:
            with warnings.catch_warnings(action="ignore"):
                learner.fit(*_toy_data(2))
        except (ValueError, TypeError) as error:
            # Another library's model may refuse the toy data itself, which proves nothing.
            if is_ours or type(error).__name__ == "InvalidParameterError":
                raise InputError(f"The learner '{factory.name}' cannot run: {error}") from error


def check_method(
    protocol: Protocol, method: EstimatorFactory, learner: EstimatorFactory | None
) -> None:
    built = learner.build(0) if learner else None
    try:
        if hasattr(method.cls, "fit_resample") and learner:
            return  # it works before any learner, under any protocol that has one
        protocol.check_method(method.build(0), built)
        if method.cls in (Staged, StrategySelector) or (method.limits and method.params):
            with warnings.catch_warnings(action="ignore"):
                protocol.try_method(method.build(0), *_toy_data(2), built)
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(f"The method '{method.name}' cannot run: {error}") from error


def check_metrics(scorers: Iterable[Scorer], name: str, classifier: Any, n_classes: int) -> None:
    """Try each metric on made-up predictions, with only the scores that this classifier has."""
    X, y = _toy_data(n_classes)
    chances = softmax(np.eye(n_classes)[y] + X[:, :1] * np.arange(n_classes), axis=1)
    made_up = Predictions(0, y, np.where(X[:, 1] < 0.8, y, np.roll(y, 1)), probabilities=chances)
    made_up = replace(
        made_up,
        decisions=made_up.ranking if hasattr(classifier, "decision_function") else None,
        probabilities=chances if hasattr(classifier, "predict_proba") else None,
    )
    for scorer in scorers:
        try:
            with warnings.catch_warnings(action="ignore"):
                scorer(made_up, np.bincount(y))
        except InputError as error:
            raise InputError(
                f"'{name}' cannot be scored on {n_classes} classes. {error}"
            ) from error


def check_dataset(protocol: Protocol, given: DatasetInput, method: EstimatorFactory) -> None:
    data = given.dataset
    if len(data.classes) < 2:
        raise InputError(f"The dataset '{data.name}' has one class. Is its label the right column?")
    if given.declared and not isinstance(protocol, ActiveLearning):
        raise InputError(f"The 'class_names' of '{data.name}' need the protocol active_learning.")
    n_folds = 0 if protocol.splitter else protocol.folds or 0
    if data.groups is not None and n_folds > (n_groups := data.groups.max() + 1):
        raise InputError(f"'{data.name}' has only {n_groups} groups. Lower 'folds' to that.")
    if not given.splits and n_folds > np.bincount(data.y).max():
        raise InputError(
            f"No class of '{data.name}' has the {protocol.folds} rows that {protocol.folds} folds "
            "need. Lower 'folds', or check that its label is the right column."
        )
    n_rows = len(data.X) - (len(data.X) // n_folds if n_folds else 0)
    n_rows = int(n_rows * (1 - (protocol.test_size or 0)))
    n_rows = max(len(train) for train, _ in given.splits) if given.splits else n_rows
    try:
        pool_rows = min(n_rows, protocol.max_rows or n_rows)
        check_size(method.build(0), pool_rows, data.X.shape[1])
        is_builtin_rule = method.limits and not hasattr(method.cls, "predict")
        if isinstance(protocol, Thresholding) and is_builtin_rule and len(data.classes) > 2:
            toy = _toy_data(len(data.classes))  # a rule for two classes refuses it
            protocol.try_method(method.build(0), *toy, LEARNERS["Logistic"].build())
    except InputError as error:
        raise InputError(f"The dataset '{data.name}': {error}") from error


def _toy_data(n_classes: int) -> tuple[np.ndarray, np.ndarray]:
    """Return a few random rows, with twice as many in class 0 as in each other."""
    y = (np.arange(12 * (n_classes + 1)) % (n_classes + 1)) % n_classes
    return np.random.default_rng(0).random((len(y), 2)), y
