"""From a config to the cells that it asks for. Everything is checked; nothing is computed."""

import re
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from alcs_cdtm.data.catalog import DATA_VARIABLE, find_entry, local_file
from alcs_cdtm.data.dataset import Dataset
from alcs_cdtm.errors import InputError
from alcs_cdtm.limits import MAX_CELLS
from alcs_cdtm.runner.config.files import ConfigFile
from alcs_cdtm.runner.config.keys import Config
from alcs_cdtm.runner.execution.fingerprint import (
    described,
    fingerprint,
    forget_edited_modules,
    is_library,
    module_location,
)
from alcs_cdtm.runner.execution.inputs import DatasetInput, load_inputs
from alcs_cdtm.runner.execution.pairing import (
    MethodAndLearner,
    checked_learner,
    pairs_by_dataset,
)
from alcs_cdtm.runner.execution.preflight import check_dataset, check_metrics
from alcs_cdtm.runner.protocols.active_learning import ActiveLearning
from alcs_cdtm.runner.protocols.base import Protocol
from alcs_cdtm.runner.protocols.cold_start import ColdStart
from alcs_cdtm.runner.result_cells import Cell, digest
from alcs_cdtm.runner.sampling import built_splitter
from alcs_cdtm.runner.scorers import Scorer
from alcs_cdtm.runner.specs import MethodSpec
from alcs_cdtm.runner.tuning import Tuned

# These options say how many cells there are; they do not change what any one of them holds.
_NOT_IN_KEY = {"repeats", "learners", "budgets", "classes_to_cover", "timeout"}


@dataclass(frozen=True)
class Plan:
    name: str
    paths: list[Path]  # of the config, then of those that it extends
    config: Config
    methods: list[MethodSpec]  # with each sweep spelt out
    inputs: dict[str, DatasetInput]
    absent: dict[str, str]  # datasets that could not be had, and why
    cells: list[tuple[Protocol, Cell]]
    is_narrowed: bool = False  # whether the user chose other datasets or methods than the config's

    @property
    def datasets(self) -> dict[str, Dataset]:
        return {name: given.dataset for name, given in self.inputs.items()}

    def cells_of(self, setting: str, metric: str) -> Iterator[tuple[Protocol, Cell]]:
        """Yield the cells behind one table of scores."""
        for protocol, cell in self.cells:
            if cell.setting == setting and metric in cell.metrics:
                yield protocol, cell

    def absence_notes(self) -> list[str]:
        """Say how to get the absent datasets. Several failed downloads share one note."""
        specs = [each for each in self.config.datasets if each.name in self.absent]
        entries = {
            spec.name: find_entry(spec.builtin or spec.name) for spec in specs if not spec.openml
        }
        downloads = [name for name, entry in entries.items() if entry.url and not local_file(entry)]
        if len(downloads) < 2:
            return [f"Absent: {reason}" for reason in self.absent.values()]
        return [
            f"Absent, as they could not be downloaded: {', '.join(downloads)}. Run this again "
            f"online, or set {DATA_VARIABLE} to a folder with their files ('alcs-cdtm datasets "
            "NAME' gives each address).",
            *(f"Absent: {reason}" for name, reason in self.absent.items() if name not in downloads),
        ]

    @property
    def files_read(self) -> list[Path]:
        data = [path for spec in self.config.datasets for path in spec.files]
        printed = [Path(str(self.config.published))] if self.config.has_published_file else []
        return [*self.paths, *data, *printed]


@dataclass(frozen=True)
class _Series:
    """The cells of one method on one dataset, under one protocol and learner."""

    protocol: Protocol
    data: DatasetInput
    pair: MethodAndLearner
    repeats: int
    learner_name: str
    differences: dict[str, Any]  # the options that tell the protocol from others of its kind

    @property
    def n_cells(self) -> int:
        positions = self.protocol.cell_positions(1, self.pair.method.takes_seed)
        return self.repeats * len(positions) * len(self.protocol.stages())


def make_plan(
    file: ConfigFile, config: Config, classes_to_cover: Mapping[str, int] | None = None
) -> Plan:
    """Plan a config. `classes_to_cover` gives that option's default for built-in datasets."""
    methods = [variant for spec in config.methods for variant in spec.variants()]
    inputs, absent = load_inputs(config.datasets)
    all_series = list(_all_series(config, methods, inputs))
    if (n_cells := sum(series.n_cells for series in all_series)) > MAX_CELLS:
        raise InputError(
            f"{file.where} asks for {n_cells:,} cells, and a config has at most {MAX_CELLS:,}. "
            "Lower 'repeats', or split it."
        )
    cells = []
    for series in all_series:
        protocol, data = series.protocol, series.data
        target = (classes_to_cover or {}).get(data.name) if data.is_builtin else None
        options = protocol.dataset_options(data.name, len(data.dataset.classes), target)
        if data.needs_every_fold(protocol, config.pooled):
            options = options | {"every_fold": True}
        if protocol.splitter:
            options = options | {"splitter": described(built_splitter(protocol.splitter, 0))}
        for stage in protocol.stages():
            cells += [(protocol, cell) for cell in _cells(series, stage, options, config.scorers)]
    return Plan(file.name, file.paths, config, methods, inputs, absent, cells)


def _all_series(
    config: Config, methods: list[MethodSpec], inputs: dict[str, DatasetInput]
) -> Iterator[_Series]:
    file_names = set()
    for protocol in config.all_protocols:
        differences = _differences(protocol, config.all_protocols)
        adapted = {name: data.adapted(protocol) for name, data in inputs.items()}
        for learner in map(checked_learner, getattr(protocol, "learners", [None])):
            pairs = [pairs_by_dataset(protocol, spec, learner, inputs) for spec in methods]
            is_used = any(pair.uses_protocols_learner for each in pairs for pair in each.values())
            name = learner.name if learner and is_used else ""
            setting = _setting(name, differences)
            # File names keep only the letters and digits of a setting.
            file_name = (protocol.name, *re.findall(r"[^\W_]+", setting.casefold()))
            if file_name in file_names:
                raise InputError(
                    f"'{setting or protocol.name}' is listed twice. Give each learner a name of "
                    "its own, which differs in a letter or a digit."
                )
            file_names.add(file_name)
            for spec, by_dataset in zip(methods, pairs, strict=True):
                if protocol.gives_any_metric:
                    _check_metrics(config, by_dataset, inputs)
                for dataset, pair in by_dataset.items():
                    check_dataset(adapted[dataset], inputs[dataset], pair.method)
                    # With folds, all methods get the same repeats, so that they stay paired.
                    own_repeats = None if protocol.folds or protocol.test_size else spec.repeats
                    repeats = own_repeats or adapted[dataset].repeats
                    yield _Series(
                        adapted[dataset], inputs[dataset], pair, repeats, name, differences
                    )
            if not is_used:
                break  # every method brings its own learner, so the others would change nothing


def _check_metrics(
    config: Config, pairs: dict[str, MethodAndLearner], inputs: dict[str, DatasetInput]
) -> None:
    by_class_count = {len(inputs[name].dataset.classes): pair for name, pair in pairs.items()}
    for n_classes, pair in by_class_count.items():
        tuned_by = [
            each.params["scorer"]
            for each in (pair.method, pair.learner)
            if each and each.cls is Tuned
        ]
        check_metrics(
            [*config.scorers.values(), *tuned_by], pair.method.name, pair.classifier(), n_classes
        )


def _differences(protocol: Protocol, protocols: list[Protocol]) -> dict[str, Any]:
    siblings = [other.model_dump() for other in protocols if other.name == protocol.name]
    return {
        option: value
        for option, value in protocol.model_dump(exclude={"learners"}).items()
        if any(sibling[option] != value for sibling in siblings)
    }


def _setting(learner: str, options: dict[str, Any]) -> str:
    """Return the `learner` column of the output, such as "Logistic (budget: 100)"."""
    listed = ", ".join(f"{option}: {value}" for option, value in options.items())
    return f"{learner} ({listed})" if learner and listed else learner or listed


def _cells(
    series: _Series, stage: dict[str, Any], options: dict[str, Any], scorers: dict[str, Scorer]
) -> Iterator[Cell]:
    """Yield a series' cells at one stage, each with the keys under which the store holds it."""
    protocol, options = series.protocol, options | stage
    sizes = np.bincount(series.data.dataset.y)
    method = series.pair.method.with_params_for(Tuned, class_sizes=sizes)
    learner = series.pair.learner
    if learner:
        learner = learner.with_params_for(Tuned, class_sizes=sizes)
    data_and_method = digest(series.data.digest, method.identity)
    # With no rows to draw, a method that takes no seed gives one result under every seed.
    is_drawn = protocol.draws_rows or protocol.max_test_rows
    excluded = _NOT_IN_KEY | (set() if is_drawn or learner or method.takes_seed else {"seed"})
    is_active = isinstance(protocol, ActiveLearning)
    picks_module = ActiveLearning.__module__ if is_active else ColdStart.__module__
    selection_hash = digest(
        data_and_method,
        protocol.picks_identity(method.build(0), options),
        fingerprint(picks_module),
    )
    own_scorers = tuple(scorers.values()) if protocol.scores_predictions else ()
    result_hash = digest(
        data_and_method,
        protocol.model_dump(exclude=excluded),
        options,
        learner.identity if learner else None,
        fingerprint(type(protocol).__module__),
        described(own_scorers),
    )
    template = Cell(
        key="",
        picks_key="",
        dataset=series.data.name,
        method=method,
        repeat=0,
        fold=None,
        seed=0,
        learner=learner,
        setting=_setting(series.learner_name, series.differences | stage),
        curve=_setting(series.learner_name, series.differences),
        options=options,
        metrics=protocol.recorded_metrics(scorers),
        scorers=own_scorers,
    )
    for repeat, fold in protocol.cell_positions(series.repeats, method.takes_seed):
        seed = 0
        if method.takes_seed:
            seed = protocol.method_seed(template.dataset, method.name, repeat, fold)
        key, picks_key = (
            digest(part, repeat, fold, seed) for part in (result_hash, selection_hash)
        )
        yield replace(template, key=key, picks_key=picks_key, repeat=repeat, fold=fold, seed=seed)


def make_importable(config: Config, folders: list[Path]) -> None:
    """Let the config's own modules be found, and refuse one that another module shadows."""
    sys.path += [str(folder) for folder in dict.fromkeys(folders) if str(folder) not in sys.path]
    forget_edited_modules()
    learners = [spec for each in config.all_protocols for spec in getattr(each, "learners", [])]
    learners += [method.learner for method in config.methods if method.learner]
    sources = [spec.source or spec.name for spec in (*config.methods, *learners)]
    for source in (*sources, *(spec.function or spec.name for spec in config.metrics or [])):
        named = re.match(r"(\w+)[.:]", source) if isinstance(source, str) else None
        if not named or named[1] == "alcs_cdtm" or is_library(named[1]):
            continue
        fingerprint(str(source).partition(":")[0])  # which notes its files, to see a later edit
        files = (f"{named[1]}.py", f"{named[1]}/__init__.py")
        own = [folder / file for folder in folders for file in files if (folder / file).is_file()]
        if own and (found := module_location(named[1])) and not own[0].samefile(found):
            raise InputError(f"{found} would be imported in place of {own[0]}. Rename one.")
