"""The tables and figures that a config can name, and the hook for adding others."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.experiments.config.keys import Config
from alcs_cdtm.experiments.metric_catalog import METRICS
from alcs_cdtm.reporting.findings import Results


@dataclass(frozen=True)
class Kind:
    """A function from `Results` to grids or pictures, imported on use as matplotlib is slow."""

    path: str
    # Says why this cannot show a config, if so.
    objection: Callable[[Config], str | None] = lambda config: None
    has_own_tests: bool = False  # so that the general ones, table by table, would only bury it

    def make(self, results: Results) -> list[Any]:
        return list(pkgutil.resolve_name(self.path)(results))


@dataclass(frozen=True)
class Kinds:
    """What may stand under each of these three keys of a config."""

    tables: dict[str, Kind] = field(default_factory=dict)
    figures: dict[str, Kind] = field(default_factory=dict)
    published: dict[str, Kind] = field(default_factory=dict)

    def __or__(self, other: "Kinds") -> "Kinds":
        return Kinds(
            self.tables | other.tables,
            self.figures | other.figures,
            self.published | other.published,
        )

    def check(self, config: Config) -> None:
        """Refuse a name that is unknown, or that cannot show what the config describes."""
        named = {
            "tables": config.tables,
            "figures": config.figures,
            "published": [config.published] if config.published else [],
        }
        for key, names in named.items():
            known = getattr(self, key)
            for name in names:
                if name not in known:
                    raise InputError(f"{key}: There is no '{name}'. {suggestion(name, known)}")
                if objection := known[name].objection(config):
                    raise InputError(f"{key}: '{name}' {objection}.")
        for key, metrics in config.metrics_with_settings.items():
            for metric in sorted(metrics):
                try:
                    config.metric(metric)
                except (KeyError, ValueError) as error:
                    hint = suggestion(metric, [*config.scorers, *METRICS])
                    raise InputError(f"{key}: There is no metric '{metric}'. {hint}") from error


def _needs_two_swept(config: Config) -> str | None:
    has_grid = any(len(method.sweep) == 2 for method in config.methods)
    return None if has_grid else "needs a method that sweeps two parameters"


GENERAL_KINDS = Kinds(
    tables={
        "scores": Kind("alcs_cdtm.reporting.tables:scores_grids"),
        "tests": Kind("alcs_cdtm.reporting.significance_tables:tests_grids"),
        "effects": Kind("alcs_cdtm.reporting.significance_tables:effects_grids"),
        "pairs": Kind("alcs_cdtm.reporting.significance_tables:pairs_grids"),
        "wilcoxon": Kind("alcs_cdtm.reporting.significance_tables:wilcoxon_grids"),
        "datasets": Kind("alcs_cdtm.reporting.tables:datasets_grids"),
        "overview": Kind("alcs_cdtm.reporting.overview:overview_grids"),
    },
    figures={
        "curves": Kind("alcs_cdtm.reporting.figures.curves:curve_figures"),
        "critical_difference": Kind(
            "alcs_cdtm.reporting.figures.critical_difference:rank_diagrams"
        ),
        "differences": Kind("alcs_cdtm.reporting.figures.differences:difference_figures"),
        "heat_map": Kind(
            "alcs_cdtm.reporting.figures.heat_maps:heat_map_figures", _needs_two_swept
        ),
        "sweep": Kind("alcs_cdtm.reporting.figures.sweeps:sweep_figures"),
    },
)
