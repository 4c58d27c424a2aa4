"""Lines with error bands, in a panel for each dataset and on as many pages as that takes."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from alcs_cdtm.reporting.documents import Picture
from alcs_cdtm.reporting.figures import style
from alcs_cdtm.reporting.figures.lettering import fitted, inches_of
from alcs_cdtm.reporting.figures.style import COLOURS, SMALL_SIZE, TEXT_SIZE
from alcs_cdtm.reporting.fitting import even_runs

_BANDS = {"std": "one standard deviation", "sem": "one standard error"}
# Their counts share no factor, so no two of the first 44 lines look alike, even in grey.
_MARKERS = "os^vDP<X>*h"
_DASHES: tuple[Any, ...] = ((0, (4, 1.5)), (0, (1, 1)), (0, (5, 1, 1, 1)), "-")
_MOST_COLUMNS = 5
_PANEL_HEIGHT = 2.7
_MOST_IN_LEGEND = 44
_HANDLE_INCHES = 0.48  # a legend's sample of a line, with the gaps around it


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


def draw(chart: Chart) -> Iterator[Picture]:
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
            ax.set(title=dataset, xlabel=x_label * (place + columns >= len(shown)))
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
        which = f" Part {number} of {len(pages)}." * (len(pages) > 1)
        name = chart.name + f"_part{number}" * (number > 1)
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
