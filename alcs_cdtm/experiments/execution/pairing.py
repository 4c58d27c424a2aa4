"""Which learner a method runs with: the protocol's, its own, or none."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from alcs_cdtm.errors import InputError
from alcs_cdtm.experiments.execution.preflight import check_learner, check_method, check_ranking
from alcs_cdtm.experiments.execution.recipes import Recipe, make_recipe
from alcs_cdtm.experiments.protocols.base import Protocol
from alcs_cdtm.experiments.protocols.cold_start import ColdStart
from alcs_cdtm.experiments.specs import EstimatorSpec, MethodSpec
from alcs_cdtm.registry import LEARNERS, SELECTORS


class Pair(NamedTuple):
    method: Recipe
    learner: Recipe | None


def checked_learner(spec: EstimatorSpec | None) -> Recipe | None:
    if spec is None:
        return None
    recipe = make_recipe(spec, LEARNERS, "learner", {})
    check_learner(recipe)
    return recipe


def pairs_by_dataset(
    protocol: Protocol,
    spec: MethodSpec,
    learner: Recipe | None,
    datasets: Iterable[str],
    metrics: tuple[str, ...],
) -> dict[str, Pair]:
    """Return what the method runs on each dataset, having tried each distinct pair."""

    def checked(overrides: dict[str, Any]) -> Pair:
        pair = _pair(protocol, spec, learner, overrides)
        check_method(protocol, pair.method, pair.learner.build(0) if pair.learner else None)
        if "average_precision" in metrics:
            check_ranking(pair.learner or pair.method)
        return pair

    common = checked({})
    return {
        name: checked(spec.per_dataset[name]) if name in spec.per_dataset else common
        for name in datasets
    }


def _pair(
    protocol: Protocol, spec: MethodSpec, learner: Recipe | None, overrides: dict[str, Any]
) -> Pair:
    if learner is None:  # the protocol trains nothing, so neither does any method
        return Pair(make_recipe(spec, SELECTORS, f"{protocol.name} method", overrides), None)
    builtin = protocol.builtin_methods | LEARNERS
    method = make_recipe(spec, builtin, f"{protocol.name} method", overrides)
    if not _is_whole_classifier(method.cls):
        return Pair(method, checked_learner(spec.learner) or learner)
    if spec.learner:
        raise InputError(f"The method '{spec.name}' is a whole classifier, so it takes no learner.")
    check_learner(method)
    if not isinstance(protocol, ColdStart):
        return Pair(method, None)
    random_rows = make_recipe(EstimatorSpec(name="Random"), SELECTORS, "selector", {})
    return Pair(replace(random_rows, name=method.name), method)


def _is_whole_classifier(cls: type) -> bool:
    has_other_role = any(hasattr(cls, name) for name in ("queries", "select", "offsets"))
    return hasattr(cls, "fit") and hasattr(cls, "predict") and not has_other_role
