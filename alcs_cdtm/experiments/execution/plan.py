"""From a config to the cells that it asks for. Everything is checked; nothing is computed."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from alcs_cdtm.data.catalog import DatasetUnavailable, load_dataset
from alcs_cdtm.data.dataset import Dataset, read_dataset
from alcs_cdtm.errors import InputError
from alcs_cdtm.experiments.config.keys import Config, config_folders, spec_variants
from alcs_cdtm.experiments.execution.fingerprint import fingerprint, is_library, module_location
from alcs_cdtm.experiments.execution.preflight import check_dataset, check_learner, check_method
from alcs_cdtm.experiments.execution.recipes import Recipe, make_recipe
from alcs_cdtm.experiments.protocols.base import Protocol
from alcs_cdtm.experiments.protocols.cold_start import ColdStart
from alcs_cdtm.experiments.result_cells import Cell, digest, seed_from
from alcs_cdtm.experiments.specs import DatasetSpec, MethodSpec
from alcs_cdtm.registry import LEARNERS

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
    _make_importable(config, [*config_folders(path), Path.cwd()])
    methods = [variant for spec in config.methods for variant in spec_variants(spec)]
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
    cells, labels = [], set()
    for protocol in config.all_protocols:
        for setting, learner in _learners(protocol, config.all_protocols):
            # File names keep only the letters and digits of a setting.
            if (label := (protocol.name, *re.findall(r"[^\W_]+", setting.casefold()))) in labels:
                raise InputError(
                    f"'{setting or protocol.name}' is listed twice. Give each learner a name of "
                    "its own, which differs in a letter or a digit."
                )
            labels.add(label)
            for method in methods:
                recipes = _recipes(protocol, method, learner, list(datasets))
                for name, dataset in datasets.items():
                    options = protocol.dataset_options(name, name in builtin, len(dataset.classes))
                    shared = {"setting": setting, "learner": learner, "options": options}
                    made = _cells(protocol, dataset, recipes[name], method.repeats, shared)
                    cells += [(protocol, cell) for cell in made]
    return Plan(path, config, methods, datasets, absent, cells)


def _make_importable(config: Config, folders: list[Path]) -> None:
    """Let the config's own modules be found, and refuse one that another would stand in for."""
    sys.path += [str(folder) for folder in dict.fromkeys(folders) if str(folder) not in sys.path]
    learners = [spec for each in config.all_protocols for spec in getattr(each, "learners", [])]
    for spec in (*config.methods, *learners):
        named = re.match(r"(\w+)[.:]", spec.source or spec.name)
        if not named or named[1] == "alcs_cdtm" or is_library(named[1]):
            continue
        files = (f"{named[1]}.py", f"{named[1]}/__init__.py")
        own = [folder / file for folder in folders for file in files if (folder / file).is_file()]
        if own and (found := module_location(named[1])) and not own[0].samefile(found):
            raise InputError(f"{found} would be imported in place of {own[0]}. Rename one.")


def _load(spec: DatasetSpec) -> Dataset:
    if spec.path is None:
        return load_dataset(spec.name)
    try:
        return read_dataset(spec.path, name=spec.name, **spec.file_options)
    except InputError as error:
        if " --" not in str(error):
            raise
        raise InputError(f"{error} In a config, that is a key beside the 'path'.") from error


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
        check_learner(recipe)
    suffix = f" ({differing})" if differing else ""
    return [(recipe.name + suffix, recipe) for recipe in recipes] or [(differing, None)]


def _recipes(
    protocol: Protocol, spec: MethodSpec, learner: Recipe | None, datasets: list[str]
) -> dict[str, Recipe]:
    """Return the method's recipe for each dataset, having tried each distinct one."""

    def checked(overrides: dict[str, Any]) -> Recipe:
        recipe = make_recipe(spec, protocol.builtin_methods, f"{protocol.name} method", overrides)
        check_method(protocol, recipe, learner.build(0) if learner else None)
        return recipe

    common = checked({})
    return {
        name: checked(spec.per_dataset[name]) if name in spec.per_dataset else common
        for name in datasets
    }


def _cells(
    protocol: Protocol, data: Dataset, method: Recipe, repeats: int | None, shared: dict[str, Any]
) -> Iterator[Cell]:
    check_dataset(protocol, data, method)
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
