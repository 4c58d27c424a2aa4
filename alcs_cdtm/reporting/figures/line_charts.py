"""Lines with error bands, in a panel for each dataset: learning curves and parameter sweeps."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from alcs_cdtm.reporting.figures import style
from alcs_cdtm.reporting.figures.style import (
    COLOURS,
    SMALL_SIZE,
    TEXT_SIZE,
    fitted,
    inches_of,
    styled,
)
from alcs_cdtm.reporting.report import FigureFiles
from alcs_cdtm.reporting.score_tables import RunResults, ScoreTable
from alcs_cdtm.reporting.text_table import file_stem
from alcs_cdtm.reporting.wrapping import even_runs
from alcs_cdtm.runner.specs import MethodSpec

_BANDS = {"std": "one standard deviation", "sem": "one standard error"}
# Their counts share no factor, so no two of the first 44 lines look alike, even in grey.
_MARKERS = "os^vDP<X>*h"
_DASHES: tuple[Any, ...] = ((0, (4, 1.5)), (0, (1, 1)), (0, (5, 1, 1, 1)), "-")
_MOST_COLUMNS = 5
_PANEL_HEIGHT = 2.7
_MOST_IN_LEGEND = 44
_HANDLE_INCHES = 0.48  # a legend's sample of a line, with the gaps around it
# These metrics sum up a curve of something else.
_CURVE_TITLES = {"dcc": "Classes found (%)"}
_MOST_NAMED_TICKS = 8


@dataclass(frozen=True)
class Chart:
    """`points` has the columns dataset, line, x, value, std and n."""

    name: str
    caption: str
    points: pd.DataFrame
    lines: list[str]  # in the legend's order
    x_label: str
    y_label: str
    set_axes: Callable[[Axes, pd.DataFrame], None]
    band: str
    footnote: str
    emphasised: str | None = None


def draw(chart: Chart) -> Iterator[FigureFiles]:
    datasets = list(chart.points["dataset"].unique())
    width, columns, row_height = style.panel_grid(len(datasets), _MOST_COLUMNS, _PANEL_HEIGHT)
    labels, n_legend_columns, legend_height = _legend(chart.lines, width)
    room = width / columns - 0.35
    titles = [style.inches_of_lines(fitted(name, room, TEXT_SIZE), TEXT_SIZE) for name in datasets]
    heights = [row_height + max(titles[i : i + columns]) for i in range(0, len(titles), columns)]
    x_label = fitted(chart.x_label, room, TEXT_SIZE)
    around = legend_height + style.inches_of_lines(x_label, TEXT_SIZE) + 0.1
    footnote = style.inches_of_lines(style.fitted_footnote(chart.footnote, width), SMALL_SIZE)
    pages = even_runs(heights, style.page_inches()[2] - around - footnote)
    looks = _looks(chart)
    by_dataset = dict(iter(chart.points.groupby("dataset", sort=False)))
    for number, page in enumerate(pages, start=1):
        shown = datasets[page.start * columns : page.stop * columns]
        figure, axes = style.panels(len(page) * columns, columns)
        figure.set_figheight(sum(heights[row] for row in page) + around)
        for unused in axes[len(shown) :]:
            unused.remove()
        for place, (ax, dataset) in enumerate(zip(axes, shown, strict=False)):
            _panel(ax, by_dataset[dataset], chart, looks)
            is_lowest = place + columns >= len(shown)
            ax.set(title=dataset, xlabel=x_label if is_lowest else "")
        y_room = figure.get_figheight() - around
        figure.supylabel(fitted(chart.y_label, y_room, TEXT_SIZE))
        if labels:
            figure.legend(
                [Line2D([], [], **looks[line]) for line in chart.lines[: len(labels)]],
                labels,
                loc="outside upper center",
                ncols=n_legend_columns,
                handlelength=2.8,
                columnspacing=1,
                handletextpad=0.5,
                labelspacing=0.3,
                borderpad=0,
            )
        which = f" Part {number} of {len(pages)}." if len(pages) > 1 else ""
        name = f"{chart.name}_part{number}" if number > 1 else chart.name
        yield style.save(figure, name, _caption(chart) + which, chart.footnote)


def _caption(chart: Chart) -> str:
    caption = f"{chart.caption}."
    if chart.band in _BANDS and (chart.points["std"] > 0).any():
        caption += f" Bands reach {_BANDS[chart.band]} to each side."
    if len(chart.lines) > _MOST_IN_LEGEND:
        caption += f" The legend names the first {_MOST_IN_LEGEND} of {len(chart.lines)} lines."
    return caption


def _legend(lines: list[str], width: float) -> tuple[list[str], int, float]:
    """Return the wrapped labels, how many stand side by side, and the legend's height."""
    if lines == [""]:
        return [], 1, 0.0
    room = width - 0.1
    widest = (room / 2 if len(lines) > 6 and width > 4 else room) - _HANDLE_INCHES
    labels = [fitted(line, widest, TEXT_SIZE) for line in lines[:_MOST_IN_LEGEND]]
    each = max(inches_of(label, TEXT_SIZE) for label in labels) + _HANDLE_INCHES
    n_rows = math.ceil(len(labels) / max(1, int(room / each)))
    heights = [style.inches_of_lines(label, TEXT_SIZE) + 0.02 for label in labels]
    tallest = max(sum(heights[i : i + n_rows]) for i in range(0, len(labels), n_rows))
    return labels, math.ceil(len(labels) / n_rows), tallest + 0.1


def _looks(chart: Chart) -> dict[str, dict[str, Any]]:
    """Tell the lines apart by marker and dash as well as by colour, for print in grey."""
    others = [line for line in chart.lines if line != chart.emphasised]
    colours = COLOURS[:-1]  # black is kept for the control
    looks = {
        line: {
            "color": colours[place % len(colours)],
            "marker": _MARKERS[place % len(_MARKERS)],
            "linestyle": _DASHES[place % len(_DASHES)] if len(chart.lines) > 1 else "-",
            "markerfacecolor": "white" if place % 2 else colours[place % len(colours)],
            "markeredgewidth": 0.7,
            "markersize": 3.2,
            "linewidth": 0.9,
        }
        for place, line in enumerate(others)
    }
    if chart.emphasised in chart.lines:
        bold = {"color": COLOURS[-1], "marker": "d", "markersize": 3, "linewidth": 1.4, "zorder": 3}
        looks[chart.emphasised] = bold
    return looks


def _panel(ax: Axes, points: pd.DataFrame, chart: Chart, looks: dict[str, dict[str, Any]]) -> None:
    opacity = min(0.2, 0.7 / len(chart.lines))
    x, values, stds, counts = (
        points[column].to_numpy(float) for column in ("x", "value", "std", "n")
    )
    for place, (line, rows) in enumerate(points.groupby("line", sort=False).indices.items()):
        rows = rows[np.argsort(x[rows], kind="stable")]
        step = max(1, len(rows) // 5)
        ax.plot(x[rows], values[rows], markevery=(place % step, step), **looks[line])
        margin = stds[rows]
        if chart.band == "sem":
            # The stds divide by n, so this is the sample's standard deviation over the root of n.
            margin = margin / np.sqrt(np.maximum(counts[rows] - 1, 1))
        if chart.band in _BANDS and (margin > 0).any():
            low, high = values[rows] - margin, values[rows] + margin
            ax.fill_between(x[rows], low, high, color=looks[line]["color"], alpha=opacity, lw=0)
    ax.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    ax.xaxis.set_major_locator(
        MaxNLocator(4, steps=[1, 2, 5, 10], integer=bool((x % 1 == 0).all()))
    )
    chart.set_axes(ax, points)


def space_by_ratio(ax: Axes, positions: pd.Series) -> None:
    """Use a logarithmic axis for positions such as 25, 50, 100, 200, which are more even on it."""
    ticks = np.unique(positions)
    if len(ticks) < 3 or ticks[0] <= 0 or ticks[-1] < 8 * ticks[0]:
        return
    steps, ratios = np.diff(ticks), np.diff(np.log(ticks))
    if ratios.max() / ratios.min() < steps.max() / steps.min():
        ax.set_xscale("log")
        shown = ticks[:: math.ceil(len(ticks) / 5)]
        ax.set_xticks(shown, [f"{tick:g}" for tick in shown])
        ax.set_xticks([], minor=True)


@styled
def curve_figures(results: RunResults) -> Iterator[FigureFiles]:
    config, methods = results.plan.config, [method.name for method in results.plan.methods]
    curves = results.scores.curves.rename(columns={"method": "line", "labels": "x"})
    for (learner, metric), points in curves.groupby(["learner", "metric"], sort=False):
        title = _CURVE_TITLES.get(metric) or config.metric(metric).title
        drawn = set(points["line"])
        chart = Chart(
            name=file_stem("curves", metric, learner),
            caption=f"{title} against labels, mean over runs" + (f", {learner}" if learner else ""),
            points=points,
            lines=[method for method in methods if method in drawn],
            x_label="Labels",
            y_label=title,
            set_axes=lambda ax, shown: space_by_ratio(ax, shown["x"]),
            band=config.layout.band,
            footnote=" ".join(config.notes),
            emphasised=config.control if config.control in methods else methods[-1],
        )
        inputs = [chart.name, title, chart.lines, chart.emphasised, points.reset_index(drop=True)]
        yield from results.cached_figures(inputs, partial(draw, chart))


@styled
def sweep_figures(results: RunResults) -> Iterator[FigureFiles]:
    config = results.plan.config
    for score_table in results.score_tables:
        for spec in config.methods:
            if spec.sweep and len(score_table.means):
                chart = sweep_chart(spec, score_table, config.notes)
                inputs = [chart.name, chart.caption, str(spec.sweep), *score_table.content]
                yield from results.cached_figures(inputs, partial(draw, chart))


def sweep_chart(spec: MethodSpec, score_table: ScoreTable, notes: list[str]) -> Chart:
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
            "value": score_table.means[variant.name],
            "std": score_table.stds[variant.name],
            "n": 1 if score_table.runs is None else score_table.runs[variant.name],
        }
        lines.append(pd.DataFrame(columns))
    points = pd.concat(lines).rename_axis("dataset").reset_index()
    is_mnic = score_table.metric == "mnic"
    if is_mnic and np.isinf(points["value"]).any():
        notes = ["A triangle on the top edge marks a run that did not find the classes.", *notes]
    return Chart(
        name=file_stem("sweep", spec.name, score_table.name),
        caption=f"{spec.name} against {parameter}. {score_table.title}",
        points=points,
        lines=list(points["line"].unique()),
        x_label=parameter,
        y_label=score_table.metric_info.title,
        set_axes=partial(_set_axes, names=names, is_mnic=is_mnic),
        band=score_table.layout.band,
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
