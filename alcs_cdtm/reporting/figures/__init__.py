"""The figures that a config can ask for."""

from collections.abc import Callable, Iterator

import matplotlib

from alcs_cdtm.experiments.execution.plan import Plan
from alcs_cdtm.papers.alcs_figures import gamma_criteria_figure, picks_figure
from alcs_cdtm.papers.cdtm_figure import boundaries_figure
from alcs_cdtm.reporting.figures.critical_difference import rank_diagram
from alcs_cdtm.reporting.figures.curves import curve_figures, sweep_figures
from alcs_cdtm.reporting.figures.picture import STYLE, Picture
from alcs_cdtm.reporting.findings import Finding
from alcs_cdtm.reporting.result_frames import Scores


def draw_figures(plan: Plan, scores: Scores, findings: list[Finding]) -> list[Picture]:
    makers: dict[str, Callable[[], Iterator[Picture]]] = {
        "curves": lambda: curve_figures(plan, scores),
        "critical_difference": lambda: (
            rank_diagram(f.comparison, f.name, f.title, " ".join(plan.config.notes))
            for f in findings
            if f.comparison
        ),
        "sweep": lambda: sweep_figures(plan, findings),
        "gamma_criteria": gamma_criteria_figure,
        "picks": lambda: picks_figure(plan),
        "boundaries": boundaries_figure,
    }
    with matplotlib.rc_context(STYLE):
        return [picture for kind in plan.config.figures for picture in makers[kind]()]
