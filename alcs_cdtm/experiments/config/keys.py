"""The keys of a config, and the checks between them."""

from collections import Counter
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from alcs_cdtm.data.catalog import catalog
from alcs_cdtm.errors import suggestion
from alcs_cdtm.experiments.config.presentation import Presentation
from alcs_cdtm.experiments.metric_catalog import METRICS, Metric
from alcs_cdtm.experiments.protocols import PROTOCOLS
from alcs_cdtm.experiments.protocols.base import Protocol
from alcs_cdtm.experiments.specs import DatasetSpec, MethodSpec, Name


def _protocol(content: Any) -> Protocol:
    options = {"name": content} if isinstance(content, str) else content
    if not isinstance(options, dict) or "name" not in options:
        raise ValueError(f"Give the protocol a 'name': one of {', '.join(PROTOCOLS)}.")
    name = str(options["name"]).casefold()
    if name not in PROTOCOLS:
        raise ValueError(f"Unknown protocol '{options['name']}'. {suggestion(name, PROTOCOLS)}")
    return PROTOCOLS[name].model_validate({**options, "name": name})


_AnyProtocol = Annotated[Protocol, BeforeValidator(_protocol)]


class Config(Presentation):
    """What to run and what to show. `docs/experiments.md` describes each key."""

    extends: str | None = None
    title: str | None = None
    notes: list[str] = Field(default_factory=list)
    protocol: _AnyProtocol | None = None
    protocols: list[_AnyProtocol] = Field(default_factory=list)
    datasets: list[DatasetSpec] = Field(default_factory=list)
    methods: list[MethodSpec] = Field(default_factory=list)
    control: str | None = None
    metrics: list[str] | None = None
    tables: list[Name] = Field(default=["scores"])
    figures: list[Name] = Field(default=["curves", "critical_difference"])
    published: Name | None = None

    @property
    def all_protocols(self) -> list[Protocol]:
        return [self.protocol] if self.protocol else self.protocols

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
        measured = [
            name for each in self.all_protocols for name in (*each.metrics, *each.optional_metrics)
        ]
        for metric in self.metrics or []:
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
        return self

    def metric(self, name: str) -> Metric:
        return METRICS[name]

    def shows(self, metric: str) -> bool:
        return metric in self.metrics if self.metrics else not METRICS[metric].is_time
