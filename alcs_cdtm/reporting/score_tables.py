"""Scores, sorted into the tables of datasets by methods that are shown and tested."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import pandas as pd

from alcs_cdtm.reporting.comparisons import FoldComparison, RankComparison, default_rope
from alcs_cdtm.reporting.figure_cache import FigureCache
from alcs_cdtm.reporting.report import FigureFiles
from alcs_cdtm.reporting.scores import Scores
from alcs_cdtm.reporting.text_table import file_stem
from alcs_cdtm.runner.config.presentation import Layout, Presentation
from alcs_cdtm.runner.execution.plan import Plan
from alcs_cdtm.runner.metric_catalog import Metric


@dataclass(frozen=True, eq=False)
class ScoreTable:
    """One metric under one learner, as datasets by methods. NaN marks a missing cell."""

    learner: str
    metric: str
    metric_info: Metric
    means: pd.DataFrame
    stds: pd.DataFrame
    comparison: RankComparison | None  # over the complete rows, given two of them and two methods
    runs: pd.DataFrame | None = None  # how many scores each mean has, if that is known
    values: pd.DataFrame | None = None  # those scores, as in `Scores.values`
    control: str = ""
    presentation: Presentation = field(default_factory=Presentation)
    test_shares: dict[str, float] = field(default_factory=dict)  # by dataset, if not k folds

    @property
    def name(self) -> str:
        return file_stem(self.metric, self.learner)

    @property
    def title(self) -> str:
        return (
            f"{self.metric_info.title}, {self.learner}" if self.learner else self.metric_info.title
        )

    @property
    def higher_is_better(self) -> bool:
        return self.metric_info.higher_is_better

    @property
    def layout(self) -> Layout:
        return self.presentation.layout

    @property
    def is_best(self) -> pd.DataFrame:
        """Whether each mean is the best of its dataset, at the decimals that are shown."""
        shown = self.means.round(self.decimals)
        best = shown.max(axis=1) if self.higher_is_better else shown.min(axis=1)
        return shown.eq(best, axis=0)

    @property
    def decimals(self) -> int:
        return self.layout.decimals_of(self.metric, self.metric_info.decimals)

    @property
    def content(self) -> list[Any]:
        """All that a figure of its means can depend on, but for the settings."""
        names = [self.name, self.metric, self.title, self.higher_is_better, self.control]
        return [*names, self.means, self.stds, self.runs]

    @cached_property
    def by_dataset(self) -> dict[str, FoldComparison]:
        """The tests over the folds of each dataset that has them."""
        if self.values is None or (self.values["fold"].nunique() < 2 and not self.test_shares):
            return {}
        options, means = self.presentation.statistics, self.means
        chosen_rope = options.rope_of(self.metric)
        shared_rope = default_rope(means.to_numpy(float)) if len(means) > 1 else None
        folds = self.values.pivot(
            index=["dataset", "repeat", "fold"], columns="method", values="value"
        ).reindex(columns=means.columns)
        # A method with a failed cell has no mean, and so takes no part.
        folds = folds.mask(means.isna().loc[folds.index.get_level_values("dataset")].to_numpy())
        found = {
            dataset: FoldComparison.if_possible(
                table,
                self.control,
                self.test_shares.get(dataset),
                higher_is_better=self.higher_is_better,
                alpha=options.alpha,
                rope=chosen_rope or shared_rope,
            )
            for dataset, table in folds.groupby("dataset")
        }
        return {dataset: each for dataset in means.index if (each := found.get(dataset))}

    @property
    def paired(self) -> RankComparison | FoldComparison | None:
        """The tests that speak for the whole table: over datasets, or over the only one's folds."""
        if len(self.means) == 1:
            return self.by_dataset.get(self.means.index[0])
        return self.comparison


@dataclass(frozen=True)
class RunResults:
    """What every table and figure is made from."""

    plan: Plan
    scores: Scores
    score_tables: list[ScoreTable]
    figure_cache: FigureCache = field(default_factory=FigureCache)

    @property
    def by_metric(self) -> dict[str, list[ScoreTable]]:
        """Each metric's table under every learner and setting, in the config's order."""
        by_metric: dict[str, list[ScoreTable]] = {}
        for score_table in self.score_tables:
            by_metric.setdefault(score_table.metric, []).append(score_table)
        return by_metric

    def cached_figures(
        self, inputs: Iterable[Any], draw: Callable[[], Iterable[FigureFiles]]
    ) -> list[FigureFiles]:
        """Draw, unless the last report did so from these `inputs` and the same settings."""
        config = self.plan.config
        settings = [config.notes, config.layout.model_dump(), config.statistics.model_dump()]
        return self.figure_cache.figures([*inputs, *settings], draw)


def all_score_tables(plan: Plan, scores: Scores) -> list[ScoreTable]:
    recorded = dict.fromkeys(
        (cell.setting, metric) for _, cell in plan.cells for metric in cell.metrics
    )
    recorded |= dict.fromkeys(
        (cell.curve, name)
        for name in (*plan.config.areas, *plan.config.targets)
        for protocol, cell in plan.cells
        if protocol.name == "active_learning"
    )
    return [
        score_table_of(plan, scores, learner, metric)
        for learner, metric in recorded
        if plan.config.shows(metric)
    ]


def score_table_of(plan: Plan, scores: Scores, learner: str, metric: str) -> ScoreTable:
    config, methods = plan.config, [method.name for method in plan.methods]
    score_table = tabulate_scores(
        scores,
        learner,
        metric,
        config.metric(metric),
        datasets=list(plan.datasets),
        methods=methods,
        control=config.control if config.control in methods else methods[-1],
        presentation=config,
    )
    protocols = {
        cell.dataset: protocol
        for protocol, cell in plan.cells
        if (protocol.test_size or protocol.splitter) and learner in (cell.setting, cell.curve)
    }
    shares = {name: plan.inputs[name].test_share(protocol) for name, protocol in protocols.items()}
    return replace(score_table, test_shares=shares)


def tabulate_scores(
    scores: Scores,
    learner: str,
    metric: str,
    metric_info: Metric,
    *,
    datasets: list[str],
    methods: list[str],
    control: str,
    presentation: Presentation,
) -> ScoreTable:
    """Tabulate and test the scores of one learner and metric."""
    means, stds, runs = (
        scores.table(learner, metric, column).reindex(index=datasets, columns=methods)
        for column in ("mean", "std", "n")
    )
    complete, options = means.dropna(), presentation.statistics
    comparison = None
    if min(complete.shape) >= 2:
        comparison = RankComparison(
            complete,
            control,
            higher_is_better=metric_info.higher_is_better,
            wilcoxon=options.wilcoxon,
            decimals=None if metric_info.is_time else options.decimals,
            alpha=options.alpha,
            rope=options.rope_of(metric),
        )
    values = scores.values
    values = values[(values["learner"] == learner) & (values["metric"] == metric)]
    return ScoreTable(
        learner, metric, metric_info, means, stds, comparison, runs, values, control, presentation
    )
