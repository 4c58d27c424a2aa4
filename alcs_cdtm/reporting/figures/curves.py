"""Scores against the number of labels or against a parameter, one panel per dataset."""

from collections.abc import Iterator

import numpy as np
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from alcs_cdtm.experiments.metric_catalog import METRICS
from alcs_cdtm.reporting.documents import Picture
from alcs_cdtm.reporting.figures.style import COLOURS, MARKERS, panels, save, styled
from alcs_cdtm.reporting.findings import Results
from alcs_cdtm.reporting.grid import file_stem

_AXES = {name: metric.title for name, metric in METRICS.items()} | {"dcc": "Classes found (%)"}


@styled
def curve_figures(results: Results) -> Iterator[Picture]:
    plan, scores = results.plan, results.scores
    methods = [method.name for method in plan.methods]
    for (learner, metric), curves in scores.curves.groupby(["learner", "metric"], sort=False):
        figure, axes = panels(curves["dataset"].nunique())
        lines = {}
        for ax, (dataset, rows) in zip(axes, curves.groupby("dataset", sort=False), strict=True):
            for method, points in rows.groupby("method", sort=False):
                place = methods.index(method)
                (lines[method],) = ax.plot(
                    points["labels"],
                    points["value"],
                    color=COLOURS[place % len(COLOURS)],
                    marker=MARKERS[place % len(MARKERS)],
                    linestyle="-" if place < len(COLOURS) else "--",
                    markevery=(place % 3, max(1, len(points) // 7)),
                    markersize=4,
                    linewidth=1.1,
                )
            ax.set(title=dataset, xlabel="Labels", ylabel=_AXES[metric])
            ax.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        columns = min(len(lines), 7 if len(axes) > 2 else 3)
        figure.legend(list(lines.values()), list(lines), loc="outside upper center", ncols=columns)
        caption = f"{_AXES[metric]} against labels, mean over runs" + f", {learner}" * bool(learner)
        name = file_stem("curves", metric, learner)
        yield save(figure, name, caption, " ".join(plan.config.notes))


@styled
def sweep_figures(results: Results) -> Iterator[Picture]:
    plan = results.plan
    sweeps = [(spec, *sweep) for spec in plan.config.methods for sweep in spec.sweep.items()]
    for finding in results.findings:
        for spec, parameter, values in sweeps:
            table = finding.means[[spec.variant_name(parameter, value) for value in values]]
            positions = [v if isinstance(v, int | float) else str(v) for v in values]
            figure, axes = panels(len(table))
            for ax, (dataset, means) in zip(axes, table.iterrows(), strict=True):
                ax.plot(positions, means, color=COLOURS[0], marker="o", markersize=3, linewidth=1)
                edge = ax.get_xaxis_transform()
                for unreached in np.array(positions)[np.isinf(means)]:
                    ax.plot(unreached, 1, "^", color=COLOURS[5], transform=edge, clip_on=False)
                ax.set(title=dataset, xlabel=parameter, ylabel=finding.metric)
                if finding.metric == "mnic":
                    ax.set_yscale("log")
                    ax.set_ylim(bottom=1)
                    ax.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
                    ax.yaxis.set(major_formatter="{x:g}", minor_formatter=NullFormatter())
            caption = f"{spec.name} against {parameter}. {finding.title}"
            footnote = "A triangle marks a run that did not find the classes."
            name = file_stem("sweep", spec.name, finding.name)
            yield save(figure, name, caption, footnote * bool(np.isinf(table).any(axis=None)))
