"""Gets weights and other arguments of `fit` to the classifier that they are meant for."""

from typing import Any

import numpy as np
from sklearn import get_config
from sklearn.exceptions import UnsetMetadataPassedError
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import GridSearchCV, RandomizedSearchCV
from sklearn.pipeline import Pipeline
from sklearn.utils.metadata_routing import process_routing
from sklearn.utils.validation import has_fit_parameter

from alcs_cdtm.errors import InputError


def weight_argument(estimator: Any) -> str | None:
    """Return the name under which `fit` takes row weights without metadata routing, if any."""
    if isinstance(estimator, Pipeline):
        step, last = estimator.steps[-1]
        argument = weight_argument(last)
        return argument and f"{step}__{argument}"
    if isinstance(estimator, GridSearchCV | RandomizedSearchCV):
        return weight_argument(estimator.estimator)
    return "sample_weight" if has_fit_parameter(estimator, "sample_weight") else None


def arguments_for_estimator(wrapper: Any, y: np.ndarray, params: dict[str, Any]) -> dict[str, Any]:
    """Return what `wrapper.estimator.fit` gets of the arguments that `wrapper.fit` was given."""
    params = {name: value for name, value in params.items() if value is not None}
    if not params:
        return params
    if isinstance(wrapper.estimator, FrozenEstimator):
        raise InputError(f"A frozen model is not fitted again, so {min(params)} has no use.")
    if "sample_weight" in params:
        params["sample_weight"] = _checked_weights(params["sample_weight"], y)
    if get_config()["enable_metadata_routing"]:
        try:
            return dict(process_routing(wrapper, "fit", **params).estimator.fit)
        except (UnsetMetadataPassedError, TypeError) as error:
            raise InputError(str(error)) from error
    if "sample_weight" in params:
        argument = weight_argument(wrapper.estimator)
        if argument is None:
            raise InputError(f"{type(wrapper.estimator).__name__} takes no sample_weight.")
        params[argument] = params.pop("sample_weight")
    return params


def _checked_weights(sample_weight: Any, y: np.ndarray) -> np.ndarray:
    try:
        weights = np.broadcast_to(np.asarray(sample_weight, dtype=float), y.shape).copy()
    except (TypeError, ValueError):
        raise InputError(f"sample_weight must hold a number for each of {len(y)} rows.") from None
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError("sample_weight must hold finite numbers from 0.")
    if len(np.unique(y[weights > 0])) < len(np.unique(y)):
        raise InputError("sample_weight is zero for every row of a class. Leave that class out.")
    return weights
