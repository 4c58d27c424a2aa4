"""Adapters for scikit-activeml's pool strategies, which need the `peers` extra.

The library's defaults presume embeddings of unit length. Tables have no such scale, so the named
adapters take their radii and bandwidths from the pool's own distances.
"""

import inspect
import pkgutil
import warnings
from collections.abc import Mapping
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np
from scipy.spatial.distance import pdist
from sklearn.base import clone
from sklearn.cluster import KMeans
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning

from alcs_cdtm.errors import InputError
from alcs_cdtm.limits import LINEAR, MATRIX
from alcs_cdtm.selection.base import BatchSelector, Queries, Selector

_SCALE_ROWS = 1000
_PROBCOVER_QUANTILE = 0.2
_NEED_THEIR_OWN_MODELS = ("ProbabilisticAL", "EpistemicUncertaintySampling", "FourDs")


def _library(module: str) -> ModuleType:
    try:
        return import_module(f"skactiveml.{module}")
    except ImportError as error:
        raise InputError(
            f'This method needs scikit-activeml ({error}). Install it with: pip install ".[peers]"'
        ) from error


def _distance_quantiles(X: np.ndarray, shares: Any) -> Any:
    """Return quantiles of the distances between unequal rows, from evenly spaced rows."""
    distances = pdist(X[:: -(-len(X) // _SCALE_ROWS)])
    return np.quantile(distances[distances > 0] if distances.any() else [1.0], shares)


def _rbf_options(X: np.ndarray) -> dict[str, float]:
    """Return the bandwidth of the median heuristic."""
    return {"gamma": float(_distance_quantiles(X, 0.5)) ** -2}


class _BatchPeer(BatchSelector):
    """Asks the library's strategy of the same name for one batch from an unlabelled pool."""

    def __init__(self, *, random_state: int | None = None) -> None:
        self.random_state = random_state

    def check_installed(self) -> None:
        """Raise InputError if scikit-activeml is missing."""
        _library("pool")

    def select(self, X: np.ndarray, n_classes: int, budget: int) -> np.ndarray:
        strategy = self._strategy(_library("pool"), X, n_classes)
        rows = np.empty(0, dtype=int)
        if budget > 0 and len(X) > 1:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", ConvergenceWarning)  # k-means on repeated rows
                # Given one radius, ProbCover measures no purity and still reports it as too low.
                warnings.filterwarnings("ignore", "The maximum purity was -1 ")
                rows = strategy.query(X, np.full(len(X), np.nan), batch_size=int(budget))
        # A strategy that runs out of distinct points repeats rows; random ones stand in.
        rows = np.append(rows, np.random.default_rng(self.random_state).permutation(len(X)))
        return rows[np.sort(np.unique(rows, return_index=True)[1])[:budget]]

    def _strategy(self, pool: ModuleType, X: np.ndarray, n_classes: int) -> Any:
        raise NotImplementedError


class TypiClust(_BatchPeer):
    """The densest row of each k-means cluster (Hacohen, Dekel and Weinshall, 2022)."""

    limits = MATRIX

    def _strategy(self, pool: ModuleType, X: np.ndarray, n_classes: int) -> Any:
        return pool.TypiClust(random_state=self.random_state)


class MaxHerding(_BatchPeer):
    """Greedy coverage under a Gaussian kernel (Bae, Noh and Sutherland, 2024).

    Rows keep their length, and the bandwidth is the median distance between them.
    """

    limits = MATRIX
    nested = True

    def _strategy(self, pool: ModuleType, X: np.ndarray, n_classes: int) -> Any:
        return pool.MaxHerding(
            normalize_samples=False, metric_dict=_rbf_options(X), random_state=self.random_state
        )


class CoreSet(_BatchPeer):
    """A random row, then always the row farthest from those taken (Sener and Savarese, 2018)."""

    limits = LINEAR
    nested = True

    def _strategy(self, pool: ModuleType, X: np.ndarray, n_classes: int) -> Any:
        return pool.CoreSet(random_state=self.random_state)


class ProbCover(_BatchPeer):
    """Greedy coverage by balls of one radius (Yehuda, Dekel, Hacohen and Weinshall, 2022).

    The radius is the 20% quantile of the pool's distances. The library's own choice, the widest
    radius that keeps balls within one k-means cluster, often finds none on tables.
    """

    limits = MATRIX
    nested = True

    def _strategy(self, pool: ModuleType, X: np.ndarray, n_classes: int) -> Any:
        radius = _distance_quantiles(X, [_PROBCOVER_QUANTILE])
        return pool.ProbCover(deltas=radius, random_state=self.random_state)


class ActiveMLStrategy(Selector):
    """Any scikit-activeml pool strategy for classification, as a selector.

    It sees every answer so far. If it needs a classifier it gets `estimator`, or else a Parzen
    window (a Gaussian mixture for FourDs). If it needs an ensemble it gets a random forest,
    unless `estimator` is one. Three strategies take only the library's own classifiers.

    Parameters
    ----------
    strategy : str
        The class's import path, such as ``"skactiveml.pool:UncertaintySampling"``.
    params : dict, optional
        Arguments for that class. `classes` and `missing_label` are set here.
    random_state : int, optional
        Seeds the strategy and its model, unless `params` holds a seed.
    batch_size : int
        How many rows to ask for between two fits. A resumed run starts a new batch.
    estimator : scikit-learn classifier, optional
        The model for a strategy that needs one.
    """

    def __init__(
        self,
        *,
        strategy: str = "skactiveml.pool:UncertaintySampling",
        params: dict[str, Any] | None = None,
        random_state: int | None = None,
        batch_size: int = 1,
        estimator: Any = None,
    ) -> None:
        self.strategy = strategy
        self.batch_size = batch_size
        self.estimator = estimator
        self.params = params
        self.random_state = random_state

    def check_installed(self) -> None:
        """Raise InputError if scikit-activeml is missing or the strategy cannot be used."""
        if self.batch_size < 1:
            raise InputError(f"batch_size must be at least 1, not {self.batch_size}.")
        self._build([0, 1])

    def queries(self, X: np.ndarray, n_classes: int) -> Queries:
        return self.queries_after(X, n_classes, {})

    def queries_after(
        self, X: np.ndarray, n_classes: int, known: Mapping[int, int | None]
    ) -> Queries:
        y = np.full(len(X), np.nan)
        y[list(known)] = np.array(list(known.values()), dtype=float)
        candidates = np.setdiff1d(np.arange(len(X)), list(known))
        kernel = _rbf_options(X)
        self.check_installed()
        while len(candidates):
            # Built afresh, so that each query depends on the answers alone and resuming is exact.
            classes = list(range(max(2, n_classes, int(np.nanmax(y, initial=0)) + 1)))
            strategy = self._build(classes)
            models = {
                name: self._model(name, strategy, classes, kernel) for name in _needs(strategy)
            }
            with warnings.catch_warnings():
                # A cold start has no label to fit on; the library then predicts by class counts.
                warnings.filterwarnings("ignore", ".*'base_estimator' could not be fitted")
                size = min(self.batch_size, len(candidates))
                batch = strategy.query(X, y, candidates=candidates, batch_size=size, **models)
            for row in dict.fromkeys(np.ravel(batch).tolist()):
                answer = yield row
                y[row] = np.nan if answer is None else answer
                candidates = candidates[candidates != row]

    def _build(self, classes: list[int]) -> Any:
        base = _library("base").SingleAnnotatorPoolQueryStrategy
        try:
            kind = pkgutil.resolve_name(self.strategy)
        except (ImportError, AttributeError, ValueError) as error:
            raise InputError(f"Cannot import the strategy '{self.strategy}': {error}.") from error
        if not (isinstance(kind, type) and issubclass(kind, base)):
            raise InputError(f"'{self.strategy}' is not a single-annotator pool strategy.")
        params = dict(self.params or {})
        imposed = {"classes": classes, "missing_label": np.nan}
        if params.get("random_state") is None:
            imposed["random_state"] = self.random_state
        accepted = inspect.signature(kind).parameters
        if "cluster_algo" in accepted and params.get("cluster_algo", KMeans) is KMeans:
            # Some strategies do not hand their seed to their k-means.
            seed = {"random_state": imposed.get("random_state", params.get("random_state"))}
            params["cluster_algo_dict"] = seed | (params.get("cluster_algo_dict") or {})
        try:
            strategy = kind(**params | {key: imposed[key] for key in imposed if key in accepted})
        except TypeError as error:
            raise InputError(f"Check the params of '{self.strategy}': {error}.") from error
        if unknown := set(_needs(strategy)) - {"clf", "estimator", "discriminator", "ensemble"}:
            raise InputError(
                f"'{self.strategy}' needs '{unknown.pop()}' for each query. Choose a strategy "
                "for classification that needs at most a classifier or an ensemble."
            )
        return strategy

    def _model(self, name: str, strategy: Any, classes: list[int], kernel: dict[str, float]) -> Any:
        models = _library("classifier")
        seed = self.random_state if strategy.random_state is None else strategy.random_state
        options = {"classes": None if name == "discriminator" else classes, "random_state": seed}
        if name == "ensemble":
            is_ensemble = any(
                hasattr(self.estimator, key) for key in ("n_estimators", "estimators")
            )
            forest = RandomForestClassifier(20, random_state=seed)
            return models.SklearnClassifier(
                clone(self.estimator) if is_ensemble else forest, **options
            )
        if isinstance(self.estimator, _library("base").SkactivemlClassifier):
            return clone(self.estimator).set_params(**options)
        strategy = _innermost(strategy)
        if self.estimator is not None and type(strategy).__name__ not in _NEED_THEIR_OWN_MODELS:
            return models.SklearnClassifier(clone(self.estimator), **options)
        if isinstance(strategy, _library("pool").FourDs):
            return models.MixtureModelClassifier(**options)
        return models.ParzenWindowClassifier(metric_dict=kernel, **options)


def _innermost(strategy: Any) -> Any:
    """A wrapper passes the models on to the strategy inside it."""
    inner = getattr(strategy, "query_strategy", None)
    return strategy if inner is None else _innermost(inner)


def _needs(strategy: Any) -> list[str]:
    """Return the arguments that the strategy's `query` requires besides the pool and labels."""
    return [
        name
        for name, argument in inspect.signature(_innermost(strategy).query).parameters.items()
        if argument.default is argument.empty
        and argument.kind is argument.POSITIONAL_OR_KEYWORD
        and name not in ("X", "y")
    ]


def adapt(method: Any) -> Any:
    """Wrap a scikit-activeml strategy as a selector. Any other object is returned as it is."""
    kind = type(method)
    if not any(base.__module__.startswith("skactiveml.") for base in kind.__mro__):
        return method
    params = method.get_params(deep=False)
    params.pop("missing_label", None)
    return ActiveMLStrategy(
        strategy=f"{kind.__module__}:{kind.__qualname__}",
        params=params,
        random_state=params.pop("random_state", None),
    )
