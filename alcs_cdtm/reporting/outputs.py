"""The tables and figures that a config can name, and what a paper adds to a run."""

import pkgutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.reporting import significance_tables, tables
from alcs_cdtm.reporting.comparisons import MAX_METHODS_IN_PAIRS
from alcs_cdtm.reporting.score_tables import RunResults
from alcs_cdtm.reporting.text_table import TextTable
from alcs_cdtm.runner.config.keys import Config
from alcs_cdtm.runner.metric_catalog import METRICS


@dataclass(frozen=True)
class Output:
    """A kind of table or figure.

    Attributes
    ----------
    make : yields the tables or figures of this kind for a run.
    why_unsupported : says why this kind cannot show what a config describes, or returns None.
    needs : what a run must have for there to be any, which only its results may tell.
    has_own_tests : the general tests, table by table, would only bury those of this kind.
    """

    make: Callable[[RunResults], Iterable[Any]]
    why_unsupported: Callable[[Config], str | None] = lambda config: None
    needs: str = "scores that this run lacks"
    has_own_tests: bool = False


@dataclass(frozen=True)
class PaperComparison:
    """A run beside what its paper printed or claimed.

    Attributes
    ----------
    tables : the paper's own tables with our results in them. They lead every output.
    details : further tables, which stay in the files.
    notes : what must stand wherever the results do.
    verdict : one sentence on how far the run agrees with the paper.
    covers_the_run : `tables` show all of the run's results, so the terminal needs no others.
    files : further files for the output folder, by name.
    """

    tables: list[TextTable] = field(default_factory=list)
    details: list[TextTable] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    verdict: str = ""
    covers_the_run: bool = False
    files: dict[str, bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class OutputCatalog:
    """What may stand under each of these three keys of a config."""

    tables: dict[str, Output]
    figures: dict[str, Output]
    published: dict[str, Callable[[RunResults], PaperComparison]]

    def check(self, config: Config) -> None:
        """Refuse a name that is unknown, or that cannot show what the config describes."""
        if config.published and not config.has_published_file:
            _check_name("published", config.published, self.published)
        for key, names, known in [
            ("tables", config.tables, self.tables),
            ("figures", config.figures, self.figures),
        ]:
            for name in names:
                _check_name(key, name, known)
                if reason := known[name].why_unsupported(config):
                    raise InputError(f"{key}: '{name}' {reason}.")
        for key, metrics in config.metrics_with_settings.items():
            for metric in sorted(metrics):
                try:
                    config.metric(metric)
                except (KeyError, ValueError) as error:
                    hint = suggestion(metric, [*config.scorers, *METRICS])
                    raise InputError(f"{key}: There is no metric '{metric}'. {hint}") from error


def _check_name(key: str, name: str, known: Iterable[str]) -> None:
    if name not in known:
        raise InputError(f"{key}: There is no '{name}'. {suggestion(name, known)}")


def drawn_by(path: str) -> Callable[[RunResults], Iterable[Any]]:
    """Stand for a function that draws. It is imported on use, since matplotlib is slow to load."""
    return lambda results: pkgutil.resolve_name(path)(results)


def _needs_two_swept(config: Config) -> str | None:
    has_grid = any(len(method.sweep) == 2 for method in config.methods)
    return None if has_grid else "needs a method that sweeps two parameters"


_TWO_DATASETS = "two or more methods with scores on two or more datasets"
_PAIRED = f"{_TWO_DATASETS}, or on the folds of one"
GENERAL_TABLES = {
    "scores": Output(tables.means_tables),
    "tests": Output(significance_tables.tests_tables, needs=_PAIRED),
    "effects": Output(significance_tables.effects_tables, needs=_PAIRED),
    "pairs": Output(significance_tables.pairs_tables, needs=_PAIRED),
    "wilcoxon": Output(significance_tables.wilcoxon_tables, needs=_TWO_DATASETS),
    "datasets": Output(tables.datasets_tables),
    "overview": Output(tables.overview_tables),
}
_FIGURES = "alcs_cdtm.reporting.figures"
GENERAL_FIGURES = {
    "curves": Output(
        drawn_by(f"{_FIGURES}.line_charts:curve_figures"),
        needs="the protocol coverage, learning_curve or active_learning",
    ),
    "critical_difference": Output(
        drawn_by(f"{_FIGURES}.critical_difference:rank_diagrams"), needs=_TWO_DATASETS
    ),
    "differences": Output(
        drawn_by(f"{_FIGURES}.differences:difference_figures"),
        needs=f"2 to {MAX_METHODS_IN_PAIRS} methods, and enough datasets to bound an interval (six "
        "at the level 0.05) or the folds of a single dataset",
    ),
    "heat_map": Output(drawn_by(f"{_FIGURES}.heat_maps:heat_map_figures"), _needs_two_swept),
    "sweep": Output(
        drawn_by(f"{_FIGURES}.line_charts:sweep_figures"), needs="a method with a 'sweep'"
    ),
}
