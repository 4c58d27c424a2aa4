"""The control's difference from each other method, with its interval: a forest plot."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from alcs_cdtm.reporting import phrases
from alcs_cdtm.reporting.figures import style
from alcs_cdtm.reporting.figures.style import TEXT_SIZE, fitted, inches_of, inches_of_lines, styled
from alcs_cdtm.reporting.report import FigureFiles
from alcs_cdtm.reporting.score_tables import RunResults, ScoreTable

_MOST_FOR_NAMES = 0.45  # of the width


@styled
def difference_figures(results: RunResults) -> Iterator[FigureFiles]:
    for score_table in results.score_tables:
        draw = partial(difference_figure, score_table, " ".join(results.plan.config.notes))
        # The values' row numbers would change with every metric that is added.
        values = None if score_table.values is None else score_table.values.reset_index(drop=True)
        yield from results.cached_figures(["differences", *score_table.content, values], draw)


def difference_figure(score_table: ScoreTable, footnote: str) -> Iterator[FigureFiles]:
    """Yield the figure, if the table has intervals to show."""
    paired = score_table.paired
    if paired is None or not paired.all_pairs:
        return
    pairs = [paired.against_control[m] for m in paired.best_first.index if m != paired.control]
    estimates = [pair.result.difference for pair in pairs if pair.result.difference]
    if not any(map(phrases.has_bounds, estimates)):
        return
    column, text, _ = style.page_inches()
    longest = max(inches_of(fitted(pair.other, text, TEXT_SIZE), TEXT_SIZE) for pair in pairs)
    width = column if longest <= _MOST_FOR_NAMES * column else text
    names = [fitted(pair.other, _MOST_FOR_NAMES * width, TEXT_SIZE) for pair in pairs]
    heights = np.array([inches_of_lines(name, TEXT_SIZE) + 0.04 for name in names])
    depths = heights.cumsum() - heights / 2
    label = f"{score_table.title}: {paired.control} minus the other"
    label = fitted(label, (1 - _MOST_FOR_NAMES) * width - 0.2, TEXT_SIZE)
    height = heights.sum() + inches_of_lines(label, TEXT_SIZE) + 0.3
    figure = Figure(figsize=(width, height), layout="constrained")
    ax = figure.add_subplot()

    numbers = np.append(estimates, [-paired.rope, paired.rope])
    finite = numbers[np.isfinite(numbers)]
    limits = finite.min() - 0.05 * np.ptp(finite), finite.max() + 0.05 * np.ptp(finite)
    values, lows, highs = np.clip(estimates, *limits).T
    ax.axvspan(-paired.rope, paired.rope, color="#dddddd", linewidth=0)
    ax.axvline(0, color="#555555", linewidth=0.6)
    ax.hlines(depths, lows, highs, color="black", linewidth=0.9)
    fills = ["black" if pair.significant_lead else "white" for pair in pairs]
    ax.scatter(values, depths, s=14, c=fills, edgecolors="black", linewidths=0.8, zorder=3)
    ax.set_yticks(depths, names, size=TEXT_SIZE)
    ax.set(xlim=limits, ylim=(heights.sum(), 0), xlabel=label)
    ax.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    caption = (
        f"{score_table.title}. The {paired.difference_in_prose} between {paired.control} and "
        f"each other method over {paired.n_rows} {paired.unit}s, with its "
        f"{phrases.level_text(paired)}; "
        f"{paired.control} is ahead {'above' if paired.higher_is_better else 'below'} 0. A filled "
        f"point is significant by {phrases.test_text(paired)}. In the grey band, "
        f"{phrases.rope_text(paired)}."
    )
    yield style.save(figure, f"differences_{score_table.name}", caption, footnote)
