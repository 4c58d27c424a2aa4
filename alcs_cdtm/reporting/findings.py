"""Scores, sorted into the tables that are shown and tested."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd

from alcs_cdtm.experiments.config.presentation import Presentation
from alcs_cdtm.experiments.metric_catalog import Metric
from alcs_cdtm.reporting.comparison import Comparison
from alcs_cdtm.reporting.documents import Picture
from alcs_cdtm.reporting.fold_comparison import FoldComparison
from alcs_cdtm.reporting.gallery import Gallery
from alcs_cdtm.reporting.grid import file_stem
from alcs_cdtm.reporting.pairs import default_rope
from alcs_cdtm.reporting.result_frames import Scores

if TYPE_CHECKING:
    from alcs_cdtm.experiments.execution.plan import Plan


@dataclass(frozen=True, eq=False)
class Finding:
    """One metric under one learner, as datasets by methods. NaN marks a missing cell."""

    learner: str
    metric: str
    about: Metric
    means: pd.DataFrame
    stds: pd.DataFrame
    comparison: Comparison | None  # over the complete rows, given two of them and two methods
    runs: pd.DataFrame | None = None  # how many scores each mean has, if that is known
    values: pd.DataFrame | None = None  # those scores, as in `Scores.values`
    control: str = ""
    presentation: Presentation = field(default_factory=Presentation)

    @property
    def name(self) -> str:
        return file_stem(self.metric, self.learner)

    @property
    def title(self) -> str:
        return f"{self.about.title}, {self.learner}" if self.learner else self.about.title

    @property
    def decimals(self) -> int:
        return self.presentation.layout.decimals_of(self.metric, self.about.decimals)

    @property
    def content(self) -> list[Any]:
        """All that a figure of its means can depend on, but for the settings."""
        names = [self.name, self.metric, self.title, self.about.higher_is_better, self.control]
        return [*names, self.means, self.stds, self.runs]

    @cached_property
    def by_dataset(self) -> dict[str, FoldComparison]:
        """The tests over the folds of each dataset that has them."""
        if self.values is None or self.values["fold"].nunique() < 2:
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
                higher_is_better=self.about.higher_is_better,
                alpha=options.alpha,
                rope=chosen_rope or shared_rope,
            )
            for dataset, table in folds.groupby("dataset")
        }
        return {dataset: each for dataset in means.index if (each := found.get(dataset))}

    @property
    def paired(self) -> Comparison | FoldComparison | None:
        """The tests that speak for the whole table: over datasets, or over the only one's folds."""
        if len(self.means) == 1:
            return self.by_dataset.get(self.means.index[0])
        return self.comparison


@dataclass(frozen=True)
class Results:
    """What every table and figure is made from."""

    plan: "Plan"
    scores: Scores
    findings: list[Finding]
    gallery: Gallery = field(default_factory=Gallery)

    def pictures(
        self, inputs: Iterable[Any], draw: Callable[[], Iterable[Picture]]
    ) -> list[Picture]:
        """Draw, unless the last report did so from these `inputs` and the same settings."""
        config = self.plan.config
        settings = [config.notes, config.layout.model_dump(), config.statistics.model_dump()]
        return self.gallery.pictures([*inputs, *settings], draw)


def find_all(plan: "Plan", scores: Scores) -> list[Finding]:
    recorded = dict.fromkeys(
        (cell.setting, metric) for _, cell in plan.cells for metric in cell.metrics
    )
    recorded |= dict.fromkeys(
        (cell.curve, name)
        for name in plan.config.targets
        for _, cell in plan.cells
        if "budget" in cell.options
    )
    return [
        find(plan, scores, learner, metric)
        for learner, metric in recorded
        if plan.config.shows(metric)
    ]


def find(plan: "Plan", scores: Scores, learner: str, metric: str) -> Finding:
    config, methods = plan.config, [method.name for method in plan.methods]
    return find_among(
        scores,
        (learner, metric),
        config.metric(metric),
        datasets=list(plan.datasets),
        methods=methods,
        control=config.control if config.control in methods else methods[-1],
        presentation=config,
    )


def find_among(
    scores: Scores,
    names: tuple[str, str],
    about: Metric,
    *,
    datasets: list[str],
    methods: list[str],
    control: str,
    presentation: Presentation,
) -> Finding:
    """Tabulate and test the scores of one learner and metric, which `names` gives."""
    learner, metric = names
    means, stds, runs = (
        scores.table(learner, metric, column).reindex(index=datasets, columns=methods)
        for column in ("mean", "std", "n")
    )
    complete, options, comparison = means.dropna(), presentation.statistics, None
    if min(complete.shape) >= 2:
        comparison = Comparison(
            complete,
            control,
            higher_is_better=about.higher_is_better,
            wilcoxon=options.wilcoxon,
            decimals=None if about.is_time else options.decimals,
            alpha=options.alpha,
            rope=options.rope_of(metric),
        )
    values = scores.values
    values = values[(values["learner"] == learner) & (values["metric"] == metric)]
    return Finding(
        learner, metric, about, means, stds, comparison, runs, values, control, presentation
    )
