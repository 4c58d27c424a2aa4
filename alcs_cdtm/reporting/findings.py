"""A run's scores, sorted into the tables that its config shows and tested."""

from dataclasses import dataclass

import pandas as pd

from alcs_cdtm.experiments.execution.plan import Plan
from alcs_cdtm.experiments.metric_catalog import Metric
from alcs_cdtm.reporting.comparison import Comparison
from alcs_cdtm.reporting.grid import file_stem
from alcs_cdtm.reporting.result_frames import Scores


@dataclass(frozen=True, eq=False)
class Finding:
    """One metric under one learner, as datasets by methods. NaN marks a missing cell."""

    learner: str
    metric: str
    about: Metric
    means: pd.DataFrame
    stds: pd.DataFrame
    comparison: Comparison | None  # over the complete rows, given two of them and two methods

    @property
    def name(self) -> str:
        return file_stem(self.metric, self.learner)

    @property
    def title(self) -> str:
        return f"{self.about.title}, {self.learner}" if self.learner else self.about.title


@dataclass(frozen=True)
class Results:
    """What every table and figure is made from."""

    plan: Plan
    scores: Scores
    findings: list[Finding]


def find_all(plan: Plan, scores: Scores) -> list[Finding]:
    shown = dict.fromkeys(
        (cell.setting, metric)
        for _, cell in plan.cells
        for metric in cell.metrics
        if plan.config.shows(metric)
    )
    return [find(plan, scores, learner, metric) for learner, metric in shown]


def find(plan: Plan, scores: Scores, learner: str, metric: str) -> Finding:
    methods = [method.name for method in plan.methods]
    means, stds = (
        scores.table(learner, metric, column).reindex(index=list(plan.datasets), columns=methods)
        for column in ("mean", "std")
    )
    about, complete, options = plan.config.metric(metric), means.dropna(), plan.config.statistics
    comparison = None
    if min(complete.shape) >= 2:
        comparison = Comparison(
            complete,
            plan.config.control if plan.config.control in methods else methods[-1],
            higher_is_better=about.higher_is_better,
            wilcoxon=options.wilcoxon,
            decimals=None if about.is_time else options.decimals,
        )
    return Finding(learner, metric, about, means, stds, comparison)
