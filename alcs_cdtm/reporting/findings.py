"""A run's scores, sorted into the tables that its config shows and tested."""

from dataclasses import dataclass

import pandas as pd

from alcs_cdtm.experiments.execution.plan import Plan
from alcs_cdtm.experiments.metric_catalog import MEASURES, Measure
from alcs_cdtm.reporting.comparison import Comparison
from alcs_cdtm.reporting.grid import file_stem
from alcs_cdtm.reporting.result_frames import Scores


@dataclass(frozen=True, eq=False)
class Finding:
    """One metric under one learner, as datasets by methods. NaN marks a missing cell."""

    learner: str
    metric: str
    measure: Measure
    means: pd.DataFrame
    stds: pd.DataFrame
    comparison: Comparison | None  # over the complete rows, given two of them and two methods

    @property
    def name(self) -> str:
        return file_stem(self.metric, self.learner)

    @property
    def title(self) -> str:
        return f"{self.measure.title}, {self.learner}" if self.learner else self.measure.title


def find_all(plan: Plan, scores: Scores) -> list[Finding]:
    shown = dict.fromkeys(
        (cell.setting, metric)
        for protocol, cell in plan.cells
        for metric in protocol.metrics
        if plan.config.shows(metric)
    )
    return [find(plan, scores, learner, metric) for learner, metric in shown]


def find(plan: Plan, scores: Scores, learner: str, metric: str) -> Finding:
    methods = [method.name for method in plan.methods]
    means, stds = (
        scores.table(learner, metric, column).reindex(index=list(plan.datasets), columns=methods)
        for column in ("mean", "std")
    )
    measure, complete, options = MEASURES[metric], means.dropna(), plan.config.statistics
    comparison = None
    if min(complete.shape) >= 2:
        comparison = Comparison(
            complete,
            plan.config.control if plan.config.control in methods else methods[-1],
            higher_is_better=measure.higher_is_better,
            wilcoxon=options.wilcoxon,
            decimals=None if measure.is_time else options.decimals,
        )
    return Finding(learner, metric, measure, means, stds, comparison)
