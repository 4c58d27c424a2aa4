"""Scores against a swept parameter, with a line for each combination of the other ones."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullFormatter

from alcs_cdtm.experiments.specs import MethodSpec
from alcs_cdtm.reporting.documents import Picture
from alcs_cdtm.reporting.figures.lettering import fitted
from alcs_cdtm.reporting.figures.line_panels import Chart, draw, space_by_ratio
from alcs_cdtm.reporting.figures.style import COLOURS, SMALL_SIZE, styled
from alcs_cdtm.reporting.findings import Finding, Results
from alcs_cdtm.reporting.grid import file_stem

_MOST_NAMED_TICKS = 8


@styled
def sweep_figures(results: Results) -> Iterator[Picture]:
    config = results.plan.config
    for finding in results.findings:
        for spec in config.methods:
            if spec.sweep and len(finding.means):
                chart = sweep_chart(spec, finding, config.notes)
                inputs = [chart.name, chart.caption, str(spec.sweep), *finding.content]
                yield from results.pictures(inputs, partial(draw, chart))


def sweep_chart(spec: MethodSpec, finding: Finding, notes: list[str]) -> Chart:
    """Put the parameter with the most values on the axis; of equals, the first."""
    parameter = max(spec.sweep, key=lambda key: len(spec.sweep[key]))
    values = spec.sweep[parameter]
    are_numbers = all(type(value) in (int, float) and math.isfinite(value) for value in values)
    names = [] if are_numbers else list(dict.fromkeys(map(str, values)))
    others, lines = [key for key in spec.sweep if key != parameter], []
    for variant in spec.variants():
        value = variant.params[parameter]
        columns = {
            "line": ", ".join(f"{key}={variant.params[key]}" for key in others),
            "x": value if are_numbers else names.index(str(value)),
            "value": finding.means[variant.name],
            "std": finding.stds[variant.name],
            "n": 1 if finding.runs is None else finding.runs[variant.name],
        }
        lines.append(pd.DataFrame(columns))
    points = pd.concat(lines).rename_axis("dataset").reset_index()
    is_mnic = finding.metric == "mnic"
    if is_mnic and np.isinf(points["value"]).any():
        notes = ["A triangle on the top edge marks a run that did not find the classes.", *notes]
    return Chart(
        name=file_stem("sweep", spec.name, finding.name),
        caption=f"{spec.name} against {parameter}. {finding.title}",
        points=points,
        lines=list(points["line"].unique()),
        x_label=parameter,
        y_label=finding.about.title,
        set_axes=partial(_set_axes, names=names, is_mnic=is_mnic),
        band=finding.presentation.layout.band,
        footnote=" ".join(notes),
    )


def _set_axes(ax: Axes, points: pd.DataFrame, *, names: list[str], is_mnic: bool) -> None:
    if names:
        places = range(0, len(names), math.ceil(len(names) / _MOST_NAMED_TICKS))
        labels = [fitted(names[place], 0.6, SMALL_SIZE) for place in places]
        ax.set_xticks(places, labels, rotation=40, ha="right", rotation_mode="anchor")
    else:
        space_by_ratio(ax, points["x"])
    if is_mnic:
        unreached = points["x"][np.isinf(points["value"])]
        (marks,) = ax.plot(
            unreached, np.ones(len(unreached)), "^", transform=ax.get_xaxis_transform()
        )
        marks.set(color=COLOURS[5], markersize=3, clip_on=False, in_layout=False)
        if np.isfinite(points["value"]).any():
            ax.set_yscale("log")
            ax.set_ylim(1, 1.3 * ax.get_ylim()[1])  # room for the triangles
            ax.yaxis.set_major_locator(LogLocator(subs=(1, 3)))
            ax.yaxis.set(major_formatter="{x:g}", minor_formatter=NullFormatter())
        else:
            ax.set_yticks([])
