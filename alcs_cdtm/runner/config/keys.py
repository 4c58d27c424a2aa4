"""The keys of a config, the checks between them, and narrowing it to some datasets or methods."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    BeforeValidator,
    Field,
    FiniteFloat,
    ValidationError,
    field_validator,
    model_validator,
)

from alcs_cdtm.data.catalog import catalog, group_members
from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.limits import MAX_SEEDS
from alcs_cdtm.registry import LEARNERS, RULES, SELECTORS, canonical_name
from alcs_cdtm.runner.config.files import ConfigFile, read_config
from alcs_cdtm.runner.config.presentation import EVERY, Presentation, by_name
from alcs_cdtm.runner.metric_catalog import AUBC, METRICS, Metric
from alcs_cdtm.runner.protocols import PROTOCOLS, protocol_class
from alcs_cdtm.runner.protocols.active_curve import ActiveCurve
from alcs_cdtm.runner.protocols.active_learning import ActiveLearning
from alcs_cdtm.runner.protocols.base import Protocol
from alcs_cdtm.runner.scorers import Scorer, is_of_predictions, scorer_for
from alcs_cdtm.runner.specs import DatasetSpec, MethodSpec, MetricSpec, Name, is_plain
from alcs_cdtm.wording import counted

_METHODS = SELECTORS | RULES | LEARNERS
_AREA = "area_"


def _protocol(content: Any) -> Protocol:
    options = {"name": content} if isinstance(content, str) else content
    if not isinstance(options, dict) or "name" not in options:
        raise ValueError(f"Give the protocol a 'name': one of {', '.join(PROTOCOLS)}.")
    name = str(options["name"]).casefold()
    if name not in PROTOCOLS:
        raise ValueError(f"Unknown protocol '{options['name']}'. {suggestion(name, PROTOCOLS)}")
    return protocol_class(name, options).model_validate({**options, "name": name})


_WHO_PREDICTS = " Any metric of predictions needs classification, active_learning or thresholding."
_Tolerance = (
    Annotated[float, Field(ge=0, allow_inf_nan=False)]
    | Annotated[str, Field(pattern=r"^\d+(\.\d+)? ?se$")]  # standard errors
)
_AnyProtocol = Annotated[Protocol, BeforeValidator(_protocol)]


class Config(Presentation):
    """The top level of a config: what to run, and what to show.

    Attributes
    ----------
    extends
        A config to start from. Each key replaces the inherited one, but `notes` add up. The title
        is dropped if the protocol, the datasets or the methods change.
    title
        The heading of the tables and the report.
    notes
        Sentences that stand below every table and inside every figure.
    protocol
        How the methods are measured: a protocol's name, or a mapping of `name` and its options.
    protocols
        A list of protocols, in place of one. The options in which they differ are shown in the
        column `learner`.
    seeds
        Runs each protocol under this many seeds, counting on from its own.
    datasets
        The datasets, each a built-in name, a group such as `keel`, a folder, or a mapping.
    methods
        The methods to compare, each a name from `alcs-cdtm methods` in any letter case, or a
        mapping.
    control
        The method that the others are tested against. By default it is the last method.
    metrics
        The metrics to tabulate, each a name or a mapping. By default they are the protocol's own,
        without the running times.
    pooled
        Joins each repeat's test folds and scores them once. Use it when a class is too small to
        reach every fold.
    reach
        A target for a metric, such as `{balanced_accuracy: 70}`. It adds a table of the labels that
        each method needs to get there. A method's name in place of the number stands for that
        method's last score.
    tables
        The tables to show: `scores`, `overview` (each method's mean and mean rank under every
        setting), `tests`, `effects`, `pairs`, `wilcoxon` and `datasets`. The papers also have
        `alcs_seeds`, `cdtm_claims` and `cdtm_parameters`.
    figures
        The figures to draw: `curves`, `critical_difference`, `differences`, `sweep`, `heat_map` (a
        sweep of two parameters, against the control), `picks` (the rows picked in the first run)
        and `alcs_seeds`. `gamma_criteria` and `boundaries` illustrate the papers on data of their
        own, so a config with datasets or methods may not name them.
    published
        A file of a paper's printed scores, to be shown beside yours. The words `alcs` and `cdtm`
        stand for those two papers.
    tolerance
        How far a mean may lie from the printed one: a number, or standard errors such as `3 se`, or
        either by method, as in `{US-C: 0.002, "*": 3 se}`. By default it is the printed standard
        deviation.
    statistics
        The settings of the significance tests.
    layout
        How the tables and figures look.
    """

    extends: str | None = None
    title: str | None = None
    notes: list[str] = Field(default_factory=list)
    protocol: _AnyProtocol | None = None
    protocols: list[_AnyProtocol] = Field(default_factory=list)
    seeds: Annotated[int, Field(gt=0, le=MAX_SEEDS)] = 1
    datasets: list[DatasetSpec] = Field(default_factory=list)
    methods: list[MethodSpec] = Field(default_factory=list)
    control: str | None = None
    metrics: list[MetricSpec] | None = None
    pooled: bool = False
    reach: dict[Name, FiniteFloat | Name] = Field(default_factory=dict)
    tables: list[Name] = Field(default=["scores"])
    figures: list[Name] = Field(default=["curves", "critical_difference"])
    published: Name | None = None
    tolerance: Annotated[dict[str, _Tolerance], BeforeValidator(by_name)] = Field(
        default_factory=dict
    )

    @property
    def has_published_file(self) -> bool:
        return bool(self.published and Path(self.published).suffix)

    def tolerance_of(self, method: str, std: float, n_runs: int) -> float:
        """Return how far the method's mean may lie from a printed one with this deviation."""
        by_method = {name.casefold(): value for name, value in self.tolerance.items()}
        tolerance = by_method.get(method.casefold(), by_method.get(EVERY, std))
        if isinstance(tolerance, str):
            return float(tolerance.removesuffix("se")) * std / math.sqrt(n_runs)
        return tolerance

    @property
    def shown_metrics(self) -> list[str]:
        recorded = [name for each in self.all_protocols for name in each.metrics]
        names = [*recorded, *self.scorers, *self.areas, *self.targets]
        return [name for name in dict.fromkeys(names) if self.shows(name)]

    @cached_property
    def all_protocols(self) -> list[Protocol]:
        """Each protocol under each of the seeds, which count on from its own."""
        return [
            each.model_copy(update={"seed": (each.seed + step) % 2**32})
            for each in ([self.protocol] if self.protocol else self.protocols)
            for step in range(self.seeds)
        ]

    @field_validator("datasets")
    @classmethod
    def _each_dataset_of_a_group(cls, datasets: list[DatasetSpec]) -> list[DatasetSpec]:
        listed = []
        for spec in datasets:
            members = [] if spec.is_own or spec.builtin else group_members(spec.name)
            listed += [spec.model_copy(update={"name": name}) for name in members] or [spec]
        return listed

    @field_validator("methods", mode="before")
    @classmethod
    def _accept_objects_by_name(cls, methods: Any) -> Any:
        if isinstance(methods, dict) and not any(map(is_plain, methods.values())):
            return [{"name": name, "class": method} for name, method in methods.items()]
        return methods

    @field_validator("methods")
    @classmethod
    def _one_method_for_each_learner(cls, methods: list[MethodSpec]) -> list[MethodSpec]:
        return [paired for method in methods for paired in method.with_each_learner()]

    @model_validator(mode="after")
    def _check_parts(self) -> Self:
        if self.protocol and self.protocols:
            raise ValueError("Give 'protocol' or 'protocols', not both.")
        if not self.all_protocols and set(self.tables) - {"datasets"}:
            raise ValueError(f"The key 'protocol' is missing: one of {', '.join(PROTOCOLS)}.")
        for key, specs in (("datasets", self.datasets), ("methods", self.methods)):
            if self.all_protocols and not specs:
                raise ValueError(f"List at least one entry under '{key}'.")
            for name, count in Counter(spec.name.casefold() for spec in specs).items():
                if count > 1:
                    raise ValueError(f"'{name}' is listed twice under '{key}'; rename one.")
        self._check_metrics()
        if self.tolerance and not self.has_published_file:
            raise ValueError("'tolerance' is for the file of printed scores under 'published'.")
        own = {
            each.name.casefold(): each.name for each in self.datasets if each.is_own or each.builtin
        }
        known = list(({name: name for name in catalog()} | own).values())
        mentioned = [name for method in self.methods for name in method.per_dataset]
        for protocol in self.all_protocols:
            mentioned += getattr(protocol, "classes_to_cover", None) or []
        for name in mentioned:
            if name not in known:
                raise ValueError(f"No dataset is called '{name}'. {suggestion(name, known)}")
        return self

    def _check_metrics(self) -> None:
        own = [name for each in self.all_protocols for name in each.metrics]
        gives_any_metric = any(each.gives_any_metric for each in self.all_protocols)
        self._check_areas()
        for spec in self.metrics or []:
            if spec.function and spec.name in METRICS:
                raise ValueError(f"'{spec.name}' is a built-in metric. Give yours another name.")
            if any(other.name == spec.name and other != spec for other in self.metrics or []):
                raise ValueError(f"'{spec.name}' is listed twice under 'metrics'; rename one.")
            is_given = spec.name in own or spec.name in self.areas
            if not is_given and not (gives_any_metric and is_of_predictions(spec.name)):
                advice = "" if gives_any_metric else _WHO_PREDICTS
                raise ValueError(
                    f"The protocol has no '{spec.name}'. {suggestion(spec.name, own)}{advice}"
                )
        named = [*own, *(spec.name for spec in self.metrics or []), *self.areas.values()]
        methods = [variant.name.casefold() for spec in self.methods for variant in spec.variants()]
        for metric, target in self.reach.items():
            if all(each.name != "active_learning" for each in self.all_protocols):
                raise ValueError("'reach' counts labels, so it needs the protocol active_learning.")
            if metric not in named or not is_of_predictions(metric):
                raise ValueError(f"reach: '{metric}' is no score under 'metrics'. List it there.")
            if isinstance(target, str) and target.casefold() not in methods:
                raise ValueError(f"reach: '{target}' is neither a number nor one of the methods.")
        if self.pooled and any(each.scores_predictions for each in self.all_protocols):
            raise ValueError("A curve keeps no predictions for 'pooled'. List the budgets instead.")
        if self.pooled and not gives_any_metric:
            raise ValueError(f"The protocol has no predictions for 'pooled'.{_WHO_PREDICTS}")

    def _check_areas(self) -> None:
        active = [each for each in self.all_protocols if isinstance(each, ActiveLearning)]
        for name, metric in self.areas.items():
            if not active:
                raise ValueError(f"'{name}' is an area under a curve of active_learning.")
            if not is_of_predictions(metric):
                raise ValueError(f"'{name}': '{metric}' is no score of predictions.")
        if AUBC in self.areas:
            for each in active:
                if not (isinstance(each, ActiveCurve) and each.start_labels):
                    raise ValueError(f"'{AUBC}' needs 'budgets: all' and 'start_labels'.")

    @cached_property
    def areas(self) -> dict[str, str]:
        """Each metric that is an area under a learning curve, with the metric of that curve."""
        names = [spec.name for spec in self.metrics or [] if not spec.function]
        if not self.metrics and any(isinstance(each, ActiveCurve) for each in self.all_protocols):
            names = [f"{_AREA}balanced_accuracy"]
        areas = {name: name.removeprefix(_AREA) for name in names if name.startswith(_AREA)}
        return areas | {AUBC: "accuracy"} if AUBC in names else areas

    @cached_property
    def scorers(self) -> dict[str, Scorer]:
        """The metrics that come from predictions. The first use imports the user's own."""
        own = [MetricSpec(name=name) for each in self.all_protocols for name in each.metrics]
        of_areas = [MetricSpec(name=name) for name in self.areas.values()]
        listed = [spec for spec in self.metrics or [] if spec.name not in self.areas]
        specs = {spec.name: spec for spec in [*own, *of_areas, *listed]}.values()
        return {spec.name: scorer_for(spec) for spec in specs if is_of_predictions(spec.name)}

    @property
    def targets(self) -> dict[str, tuple[str, float | str]]:
        """Each metric under `reach` with its target, by the name of the labels that it takes."""
        spelt = {
            each.name.casefold(): each.name for spec in self.methods for each in spec.variants()
        }
        return {
            f"labels_to_{metric}": (metric, spelt.get(str(target).casefold(), target))
            for metric, target in self.reach.items()
        }

    def metric(self, name: str) -> Metric:
        if self.reach and name in self.targets:
            metric, target = self.targets[name]
            goal = (
                f"the last {metric} of {target}"
                if isinstance(target, str)
                else f"{metric} {target:g}"
            )
            return Metric(f"Labels needed to reach {goal}", decimals=1, higher_is_better=False)
        if name in self.areas and name != AUBC:
            of_curve = self.scorers[self.areas[name]].metric_info
            return replace(of_curve, title=f"{of_curve.title}: mean height of the learning curve")
        return self.scorers[name].metric_info if name in self.scorers else METRICS[name]

    def shows(self, metric: str) -> bool:
        if metric in self.targets or metric in self.areas:
            return True
        if self.metrics:
            return any(spec.name == metric for spec in self.metrics)
        is_of_a_table = any(metric in each.metrics for each in self.all_protocols)
        return is_of_a_table and not METRICS[metric].is_time


def load_config(path: Path) -> Config:
    return validated(read_config(path))


def validated(file: ConfigFile) -> Config:
    """Check every key, and give the built-in methods their own spelling."""
    try:
        config = Config.model_validate(file.content)
    except ValidationError as error:
        problems = "\n".join(_explain(problem) for problem in error.errors())
        raise InputError(f"{file.where}: {problems}") from error
    named = [_with_builtin_spelling(spec) for spec in config.methods]
    shown = [variant for spec in named for variant in spec.variants()]
    control = _pick(shown, [config.control], {}, MethodSpec)[0].name if config.control else None
    return config.model_copy(update={"methods": named, "control": control})


def narrowed(config: Config, datasets: Sequence[str] = (), methods: Sequence[str] = ()) -> Config:
    """Pick from the config's datasets and methods, or add built-in ones. The title says so."""
    own = _names(config.datasets)
    datasets = [
        member
        for name in datasets
        for member in ([] if name.casefold() in own else group_members(name)) or [name]
    ]
    picked: dict[str, Any] = {
        "datasets": _pick(config.datasets, datasets, catalog(), DatasetSpec),
        "methods": _pick(config.methods, methods, _METHODS, MethodSpec),
    }
    changes = [
        counted(len(specs), f"chosen {key.removesuffix('s')}")
        for key, specs in picked.items()
        if getattr(config, key) and _names(specs) != _names(getattr(config, key))
    ]
    if config.title and changes:
        picked["title"] = f"{config.title} (run on {' and '.join(changes)})"
    return config.model_copy(update=picked)


def _names(specs: list[Any]) -> set[str]:
    return {spec.name.casefold() for spec in specs}


def _explain(problem: Any) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in problem["loc"])
    key = "".join(steps).lstrip(".")
    if problem["type"] == "value_error":
        reason = str(problem["ctx"]["error"])
    elif problem["type"] == "missing":
        reason = "This key is required."
    else:
        reason = f"{problem['msg']}, not {str(problem['input'])[:60]!r}."
    return f"{key}: {reason}" if key else reason


def _with_builtin_spelling(spec: MethodSpec) -> MethodSpec:
    if spec.source or spec.steps or ":" in spec.name:
        return spec
    return spec.model_copy(update={"name": canonical_name(spec.name, _METHODS)})


def _pick(specs: list[Any], names: Sequence[str], builtin: dict[str, Any], kind: Any) -> list[Any]:
    if not names:
        return specs
    available = {name.casefold(): kind(name=name) for name in builtin}
    available |= {spec.name.casefold(): spec for spec in specs}
    for name in names:
        if name.casefold() not in available:
            choices = [spec.name for spec in [*specs, *available.values()]]
            noun = "dataset" if kind is DatasetSpec else "method"
            raise InputError(f"Unknown {noun} '{name}'. {suggestion(name, choices)}")
    return [available[name] for name in dict.fromkeys(name.casefold() for name in names)]
