"""What runs for a method: which object, and with the protocol's learner, its own, or none."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from alcs_cdtm.errors import InputError
from alcs_cdtm.registry import LEARNERS, SELECTORS
from alcs_cdtm.runner.execution.factories import (
    EstimatorFactory,
    factory_of,
    is_active_ml_strategy,
    make_factory,
)
from alcs_cdtm.runner.execution.preflight import check_learner, check_method
from alcs_cdtm.runner.protocols.base import Protocol
from alcs_cdtm.runner.protocols.cold_start import ColdStart
from alcs_cdtm.runner.scorers import is_of_predictions, scorer_for
from alcs_cdtm.runner.specs import EstimatorSpec, MethodSpec, TunableSpec, combinations
from alcs_cdtm.runner.tuning import Tuned
from alcs_cdtm.selection.base import is_selector
from alcs_cdtm.selection.staged import Staged
from alcs_cdtm.selection.strategy import Strategy, StrategySelector
from alcs_cdtm.thresholds.refit_methods import RefitClassifier, Resampling, with_method


class MethodAndLearner(NamedTuple):
    method: EstimatorFactory
    learner: EstimatorFactory | None
    uses_protocols_learner: bool = False

    def classifier(self) -> Any:
        """Return an unfitted object like the one that will predict the test rows."""
        method = self.method.build(0)
        if self.learner is None or isinstance(method, Tuned):
            return method
        learner = self.learner.build(0)
        return learner if is_selector(method) else with_method(learner, method)


def checked_learner(spec: TunableSpec | None) -> EstimatorFactory | None:
    if spec is None:
        return None
    candidates = _candidates(spec, LEARNERS, "learner", {})
    for candidate in candidates:
        check_learner(candidate)
    return _tuned(spec, candidates, None) if spec.tune else candidates[0]


def pairs_by_dataset(
    protocol: Protocol, spec: MethodSpec, learner: EstimatorFactory | None, datasets: Iterable[str]
) -> dict[str, MethodAndLearner]:
    """Return what the method runs on each dataset, having tried each distinct pair."""
    common = _pair(protocol, spec, learner, {})
    overrides = spec.per_dataset
    return {
        name: _pair(protocol, spec, learner, overrides[name]) if name in overrides else common
        for name in datasets
    }


def _pair(
    protocol: Protocol, spec: MethodSpec, shared: EstimatorFactory | None, overrides: dict[str, Any]
) -> MethodAndLearner:
    """`shared` is the protocol's learner, and `overrides` are one dataset's parameters."""
    # If the protocol trains nothing, neither does any method.
    builtin = protocol.builtin_methods | (LEARNERS if shared else {})
    candidates = _candidates(spec, builtin, f"{protocol.name} method", overrides)
    first = candidates[0]
    if shared and _is_whole_classifier(first.cls):
        if spec.learner:
            raise InputError(
                f"The method '{spec.name}' is a whole classifier, so it takes no learner."
            )
        for candidate in candidates:
            check_learner(candidate)
        return _as_classifier(
            protocol, spec, _tuned(spec, candidates, None) if spec.tune else first
        )
    learner = (checked_learner(spec.learner) or shared) if shared else None
    is_resampler = hasattr(first.cls, "fit_resample")
    if not learner or (isinstance(protocol, ColdStart) and not is_resampler):
        selector = _selector(protocol, spec, first, learner)
        check_method(protocol, selector, learner)
        return MethodAndLearner(selector, learner, learner is shared)
    for candidate in candidates:
        check_method(protocol, candidate, learner)
    if spec.tune:
        first = _tuned(spec, candidates, learner)
    elif isinstance(protocol, ColdStart):
        resampling = factory_of(spec.name, Resampling, {"sampler": first})
        first = factory_of(spec.name, RefitClassifier, {"estimator": learner, "method": resampling})
    pair = _as_classifier(protocol, spec, first)
    return MethodAndLearner(pair.method, pair.learner or learner, learner is shared)


def _as_classifier(
    protocol: Protocol, spec: MethodSpec, method: EstimatorFactory
) -> MethodAndLearner:
    """Where labels are few, a method that picks no rows trains on random ones."""
    if keys := spec.staging_keys:
        raise InputError(f"The method '{spec.name}' picks no rows, so it takes no '{keys[0]}'.")
    if not isinstance(protocol, ColdStart):
        return MethodAndLearner(method, None)
    random_rows = make_factory(EstimatorSpec(name="Random"), SELECTORS, "selector", {})
    random_rows = replace(random_rows, name=method.name)
    random_rows = _selector(protocol, MethodSpec(name=spec.name), random_rows, None)
    check_method(protocol, random_rows, method)
    return MethodAndLearner(random_rows, method)


def _candidates(
    spec: TunableSpec, builtin: dict[str, Any], kind: str, overrides: dict[str, Any]
) -> list[EstimatorFactory]:
    return [make_factory(spec, builtin, kind, overrides | each) for each in combinations(spec.tune)]


def _tuned(
    spec: TunableSpec, candidates: list[EstimatorFactory], learner: EstimatorFactory | None
) -> EstimatorFactory:
    if not is_of_predictions(spec.tuning.metric.name):
        raise InputError(f"'{spec.name}' cannot be tuned by '{spec.tuning.metric.name}'.")
    params = {
        "candidates": candidates,
        "values": combinations(spec.tune),
        "scorer": scorer_for(spec.tuning.metric),
        "n_folds": spec.tuning.folds,
        "learner": learner,
    }
    return replace(factory_of(candidates[0].name, Tuned, params), limits=candidates[0].limits)


def _selector(
    protocol: Protocol,
    spec: MethodSpec,
    selector: EstimatorFactory,
    learner: EstimatorFactory | None,
) -> EstimatorFactory:
    """Return the selector with its start, its batches and its model. Its own keys win."""
    if spec.tune:
        raise InputError(f"The selector '{spec.name}' has no labels to be tuned on. Use 'sweep'.")
    shared_start = getattr(protocol, "start_labels", None)
    if spec.start_labels and not (spec.start or shared_start):
        raise InputError(
            f"The method '{spec.name}': 'start_labels' is the length of a cold start, so name a "
            "'start'."
        )
    is_active_ml = is_active_ml_strategy(selector.cls)
    if not (hasattr(selector.cls, "queries") or is_active_ml):
        if spec.staging_keys:
            raise InputError(
                f"'{spec.name}' picks one batch and reads no label. It can be a 'start'."
            )
        return selector

    batch_size = spec.batch_size or getattr(protocol, "batch_size", None)
    model = make_factory(spec.model, LEARNERS, "model", {}) if spec.model else learner
    params = {
        "start": make_factory(spec.start, SELECTORS, "start", {}) if spec.start else None,
        "start_labels": spec.start_labels or shared_start,
        "batch_size": batch_size or 1,
    }
    if is_active_ml:
        params |= {"strategy__estimator": model, "strategy__batch_size": batch_size or 1}
    elif issubclass(selector.cls, Strategy) and selector.cls.needs_model:
        selector = _driven(selector, batch_size, model=model, model_is_learner=not spec.model)
    elif spec.model:
        raise InputError(f"'model' is for a strategy that uses one, and '{spec.name}' does not.")
    elif issubclass(selector.cls, Strategy):
        selector = _driven(selector, batch_size)
    if not (spec.staging_keys or shared_start or batch_size):
        return selector
    staged = factory_of(selector.name, Staged, params | {"strategy": selector})
    return replace(staged, limits=selector.limits)


def _driven(strategy: EstimatorFactory, batch_size: int | None, **params: Any) -> EstimatorFactory:
    params |= {"strategy": strategy, "batch_size": batch_size or 1}
    if "random_state" in strategy.params:
        params["random_state"] = strategy.params["random_state"]
    return replace(factory_of(strategy.name, StrategySelector, params), limits=strategy.limits)


def _is_whole_classifier(cls: type) -> bool:
    has_other_role = is_selector(cls) or hasattr(cls, "offsets")
    return hasattr(cls, "fit") and hasattr(cls, "predict") and not has_other_role
