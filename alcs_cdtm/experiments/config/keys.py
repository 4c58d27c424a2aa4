"""From a YAML file to a validated config."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, NonNegativeInt, ValidationError, model_validator

from alcs_cdtm.bundled import bundled
from alcs_cdtm.data.catalog import catalog
from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.experiments.config.yaml_file import read_mapping
from alcs_cdtm.experiments.metric_catalog import MEASURES
from alcs_cdtm.experiments.protocols import PROTOCOLS
from alcs_cdtm.experiments.protocols.base import Protocol
from alcs_cdtm.experiments.specs import DatasetSpec, MethodSpec, Section
from alcs_cdtm.registry import RULES, SELECTORS, canonical_name
from alcs_cdtm.stats import WilcoxonMethod

_METHODS = SELECTORS | RULES
# Replacing an inherited key also drops those that spoke about it.
_OUTDATES = {
    "protocol": ("protocols", "metrics"),
    "protocols": ("protocol", "metrics"),
    "methods": ("control",),
}

TableKind = Literal["datasets", "scores", "tests", "wilcoxon", "cdtm_claims"]
FigureKind = Literal[
    "curves", "critical_difference", "sweep", "gamma_criteria", "picks", "boundaries"
]


def _protocol(content: Any) -> Protocol:
    options = {"name": content} if isinstance(content, str) else content
    if not isinstance(options, dict) or "name" not in options:
        raise ValueError(f"Give the protocol a 'name': one of {', '.join(PROTOCOLS)}.")
    name = str(options["name"]).casefold()
    if name not in PROTOCOLS:
        raise ValueError(f"Unknown protocol '{options['name']}'. {suggestion(name, PROTOCOLS)}")
    return PROTOCOLS[name].model_validate({**options, "name": name})


_AnyProtocol = Annotated[Protocol, BeforeValidator(_protocol)]


class Statistics(Section):
    wilcoxon: WilcoxonMethod = "auto"
    decimals: NonNegativeInt | None = None


class Config(Section):
    """What to run and what to show. `docs/experiments.md` describes each key."""

    extends: str | None = None
    title: str | None = None
    notes: list[str] = Field(default_factory=list)
    protocol: _AnyProtocol | None = None
    protocols: list[_AnyProtocol] = Field(default_factory=list)
    datasets: list[DatasetSpec] = Field(default_factory=list)
    methods: list[MethodSpec] = Field(default_factory=list)
    control: str | None = None
    statistics: Statistics = Statistics()
    metrics: list[str] | None = None
    tables: list[TableKind] = Field(default=["scores"])
    figures: list[FigureKind] = Field(default=["curves", "critical_difference"])
    published: Literal["alcs"] | None = None

    @property
    def all_protocols(self) -> list[Protocol]:
        return [self.protocol] if self.protocol else self.protocols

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
        for metric in self.metrics or []:
            measured = [name for protocol in self.all_protocols for name in protocol.metrics]
            if metric not in measured:
                raise ValueError(f"The protocol has no '{metric}'. {suggestion(metric, measured)}")
        own = {spec.name.casefold(): spec.name for spec in self.datasets if spec.path}
        known = list(({name: name for name in catalog()} | own).values())
        mentioned = [name for method in self.methods for name in method.per_dataset]
        for protocol in self.all_protocols:
            mentioned += getattr(protocol, "classes_to_cover", None) or []
        for name in mentioned:
            if name not in known:
                raise ValueError(f"No dataset is called '{name}'. {suggestion(name, known)}")
        if "picks" in self.figures and any(p.name == "thresholding" for p in self.all_protocols):
            raise ValueError("The figure 'picks' shows selectors, which 'thresholding' lacks.")
        return self

    def shows(self, metric: str) -> bool:
        return metric in self.metrics if self.metrics else not MEASURES[metric].is_time


def find_config(given: str, folder: Path = Path()) -> Path:
    """Return the file `given` if it exists, else the bundled config of that name."""
    if (folder / given).is_file():
        return folder / given
    shipped = {path.stem: path for path in sorted(bundled("configs").glob("*.yaml"))}
    stem = Path(given).stem
    # A mistyped folder must not quietly run the bundled config in place of the user's.
    if stem in shipped and Path(given).parent in (Path(), Path("configs")):
        return shipped[stem]
    raise InputError(f"No config '{given}', on disk or bundled. {suggestion(stem, shipped)}")


def load_config(path: Path, datasets: Sequence[str] = (), methods: Sequence[str] = ()) -> Config:
    """Read and validate a config. `datasets` and `methods` pick from it, or add built-in ones."""
    try:
        config = Config.model_validate(_read_with_parents(path, ()))
    except ValidationError as error:
        problems = "\n".join(_explain(problem) for problem in error.errors())
        raise InputError(f"{path}: {problems}") from error
    named = [_with_builtin_spelling(spec) for spec in config.methods]
    shown = [variant for spec in named for variant in spec_variants(spec)]
    control = _pick(shown, [config.control], {}, MethodSpec)[0].name if config.control else None
    return config.model_copy(
        update={
            "datasets": _pick(config.datasets, datasets, catalog(), DatasetSpec),
            "methods": _pick(named, methods, _METHODS, MethodSpec),
            "control": control,
        }
    )


def spec_variants(spec: MethodSpec) -> list[MethodSpec]:
    """Return a method for each value of its sweep, or the method itself."""
    variants = [
        spec.model_copy(
            update={
                "name": spec.variant_name(parameter, value),
                "source": spec.source or spec.name,
                "params": spec.params | {parameter: value},
            }
        )
        for parameter, values in spec.sweep.items()
        for value in {str(value): value for value in values}.values()
    ]
    return variants or [spec]


def config_folders(path: Path) -> list[Path]:
    """Return the folders of a valid config and of those that it extends."""
    parent = read_mapping(path).get("extends")
    inherited = config_folders(find_config(parent, path.parent)) if isinstance(parent, str) else []
    return [path.parent.resolve(), *inherited]


def _read_with_parents(path: Path, children: tuple[Path, ...]) -> dict[str, Any]:
    """Return the file's keys on top of those of the config that it extends."""
    content = read_mapping(path)
    for dataset in content["datasets"] if isinstance(content.get("datasets"), list) else []:
        if isinstance(dataset, dict) and isinstance(dataset.get("path"), str):
            dataset["path"] = path.parent / Path(dataset["path"].replace("\\", "/")).expanduser()
    if not isinstance(content.get("extends"), str):
        return content
    if path.resolve() in children:
        raise InputError(f"{path} extends itself. Give your config a name of its own.")
    parent = find_config(content["extends"], path.parent)
    inherited = _read_with_parents(parent, (*children, path.resolve()))
    outdated = {old for key in content for old in _OUTDATES.get(key, ())}
    inherited = {key: value for key, value in inherited.items() if key not in outdated}
    if isinstance(content.get("notes"), list) and isinstance(inherited.get("notes"), list):
        # Notes carry disclosures, so a child adds to them and cannot drop them.
        content["notes"] = inherited["notes"] + content["notes"]
    return inherited | content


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
    if spec.source or ":" in spec.name:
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
