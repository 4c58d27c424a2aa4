"""From a config to the cells that it asks for. Everything is checked; nothing is computed."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from alcs_cdtm.data.catalog import DatasetUnavailable, load_dataset
from alcs_cdtm.data.dataset import Dataset, read_dataset
from alcs_cdtm.errors import InputError
from alcs_cdtm.experiments.cells import Cell, digest, seed_from
from alcs_cdtm.experiments.config import Config
from alcs_cdtm.experiments.estimators import Recipe, make_recipe
from alcs_cdtm.experiments.fingerprint import fingerprint
from alcs_cdtm.experiments.protocols.base import Protocol
from alcs_cdtm.experiments.protocols.cold_start import ColdStart
from alcs_cdtm.experiments.schema import DatasetSpec, MethodSpec
from alcs_cdtm.registry import LEARNERS, check_size

# These options say how many cells there are; they do not change what any one of them holds.
_NOT_IN_KEY = {"repeats", "learners", "classes_to_cover"}


@dataclass(frozen=True)
class Plan:
    path: Path
    config: Config
    methods: list[MethodSpec]  # with each sweep spelt out
    datasets: dict[str, Dataset]
    absent: dict[str, str]  # datasets that could not be had, and why
    cells: list[tuple[Protocol, Cell]]


def make_plan(path: Path, config: Config) -> Plan:
    for folder in (path.parent.resolve(), Path.cwd()):  # where a user's own module may be
        if str(folder) not in sys.path:
            sys.path.append(str(folder))
    methods = [variant for spec in config.methods for variant in _spell_out_sweep(spec)]
    datasets, builtin, absent = {}, set(), {}
    for spec in config.datasets:
        try:
            dataset = _load(spec)
        except DatasetUnavailable as error:
            absent[spec.name] = str(error)
            continue
        datasets[dataset.name] = dataset
        builtin |= set() if spec.path else {dataset.name}
    if absent and not datasets:
        raise InputError("No dataset is available. " + " ".join(absent.values()))
    cells = []
    for protocol in config.all_protocols:
        for setting, learner in _learners(protocol, config.all_protocols):
            for method in methods:
                recipes = _recipes(protocol, method, learner, list(datasets))
                for name, dataset in datasets.items():
                    options = protocol.dataset_options(name, name in builtin, len(dataset.classes))
                    shared = {"setting": setting, "learner": learner, "options": options}
                    made = _cells(protocol, dataset, recipes[name], method.repeats, shared)
                    cells += [(protocol, cell) for cell in made]
    return Plan(path, config, methods, datasets, absent, cells)


def _load(spec: DatasetSpec) -> Dataset:
    if spec.path is None:
        return load_dataset(spec.name)
    try:
        return read_dataset(spec.path, name=spec.name, **spec.file_options)
    except InputError as error:
        if " --" not in str(error):
            raise
        raise InputError(f"{error} In a config, that is a key beside the 'path'.") from error


def _spell_out_sweep(spec: MethodSpec) -> list[MethodSpec]:
    variants = [
        spec.model_copy(
            update={
                "name": spec.variant_name(parameter, value),
                "source": spec.source or spec.name,
                "params": spec.params | {parameter: value},
            }
        )
        for parameter, values in spec.sweep.items()
        for value in dict.fromkeys(values)
    ]
    return variants or [spec]


def _learners(protocol: Protocol, protocols: list[Protocol]) -> list[tuple[str, Recipe | None]]:
    """Return each learner under a label that tells this protocol from others of its kind."""
    siblings = [other.model_dump() for other in protocols if other.name == protocol.name]
    differing = ", ".join(
        f"{option}: {value}"
        for option, value in protocol.model_dump(exclude={"learners"}).items()
        if any(sibling[option] != value for sibling in siblings)
    )
    specs = getattr(protocol, "learners", [])
    recipes = [make_recipe(spec, LEARNERS, "learner", {}) for spec in specs]
    for recipe in recipes:
        if not (hasattr(recipe.cls, "fit") and hasattr(recipe.cls, "predict")):
            raise InputError(f"The learner '{recipe.name}' needs fit and predict methods.")
        if sum(other.name == recipe.name for other in recipes) > 1:
            raise InputError(f"The learner '{recipe.name}' is listed twice; rename one.")
    suffix = f" ({differing})" if differing else ""
    return [(recipe.name + suffix, recipe) for recipe in recipes] or [(differing, None)]


def _recipes(
    protocol: Protocol, spec: MethodSpec, learner: Recipe | None, datasets: list[str]
) -> dict[str, Recipe]:
    """Return the method's recipe for each dataset, having tried each distinct one."""

    def checked(overrides: dict[str, Any]) -> Recipe:
        recipe = make_recipe(spec, protocol.builtin_methods, f"{protocol.name} method", overrides)
        base = learner.build(0) if learner else None
        try:
            protocol.check_method(recipe.build(0), base)
            if recipe.limits and recipe.params:
                X, y = np.random.default_rng(0).random((40, 2)), np.arange(40) % 3 // 2
                protocol.try_method(recipe.build(0), X, y, base)
        except (ValueError, TypeError) as error:
            raise InputError(f"The method '{spec.name}' cannot run: {error}") from error
        return recipe

    common = checked({})
    return {
        name: checked(spec.per_dataset[name]) if name in spec.per_dataset else common
        for name in datasets
    }


def _cells(
    protocol: Protocol, data: Dataset, method: Recipe, repeats: int | None, shared: dict[str, Any]
) -> Iterator[Cell]:
    _check_shape(protocol, data, method)
    choice = digest(data.digest, method.identity)
    picks = digest(
        choice, protocol.picks_identity(method.build(0)), fingerprint(ColdStart.__module__)
    )
    whole = digest(
        choice,
        protocol.model_dump(exclude=_NOT_IN_KEY),
        shared["options"],
        shared["learner"] and shared["learner"].identity,
        fingerprint(type(protocol).__module__),
    )
    # With folds, every method gets the same repeats, so that comparisons stay paired.
    repeats = repeats if repeats and not protocol.folds else protocol.repeats
    for repeat, fold in protocol.cell_positions(repeats, method.takes_seed):
        names = (protocol.seed, data.name, method.name, repeat, fold)
        seed = seed_from(*names) if method.takes_seed else 0
        key, picks_key = (digest(part, repeat, fold, seed) for part in (whole, picks))
        yield Cell(key, picks_key, data.name, method, repeat, fold, seed, **shared)


def _check_shape(protocol: Protocol, data: Dataset, method: Recipe) -> None:
    if len(data.classes) < 2:
        raise InputError(f"The dataset '{data.name}' has one class. Is its label the right column?")
    if protocol.folds and protocol.folds > np.bincount(data.y).max():
        raise InputError(
            f"No class of '{data.name}' has the {protocol.folds} rows that {protocol.folds} folds "
            "need. Lower 'folds', or check that its label is the right column."
        )
    n_rows = len(data.X) - (len(data.X) // protocol.folds if protocol.folds else 0)
    try:
        pool_rows = min(n_rows, getattr(protocol, "max_rows", None) or n_rows)
        check_size(method.build(0), pool_rows, data.X.shape[1])
    except InputError as error:
        raise InputError(f"The dataset '{data.name}': {error}") from error
