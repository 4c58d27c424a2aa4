"""Demšar's diagram: mean ranks on an axis, with bars over methods that do not differ."""

from collections.abc import Iterator
from functools import partial
from itertools import accumulate

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from alcs_cdtm.reporting import phrases
from alcs_cdtm.reporting.comparisons import RankComparison
from alcs_cdtm.reporting.figures import style
from alcs_cdtm.reporting.figures.style import (
    SMALL_SIZE,
    TEXT_SIZE,
    fitted,
    inches_of,
    inches_of_lines,
    styled,
)
from alcs_cdtm.reporting.report import FigureFiles
from alcs_cdtm.reporting.score_tables import RunResults, ScoreTable
from alcs_cdtm.stats import critical_difference

# In inches, which are also the diagram's coordinates, from its top left corner.
_MARGIN, _BAR_STEP, _TICK, _RANK_ROOM = 0.05, 0.07, 0.04, 0.33
_MOST_FOR_NAMES = 0.24  # of the width, on each side


@styled
def rank_diagrams(results: RunResults) -> Iterator[FigureFiles]:
    footnote = " ".join(results.plan.config.notes)
    for score_table in results.score_tables:
        draw = partial(rank_diagram, score_table, footnote)
        yield from results.cached_figures(["ranks", *score_table.content], draw)


def rank_diagram(score_table: ScoreTable, footnote: str) -> Iterator[FigureFiles]:
    """Yield the figure, if the table has ranks."""
    if (comparison := score_table.comparison) is None:
        return
    ranks, gap = comparison.best_first, None
    if score_table.presentation.statistics.post_hoc == "wilcoxon" and comparison.all_pairs:
        bars = pairwise_cliques(comparison)
        test = f"that are not separated by {phrases.test_text(comparison)}, over all pairs"
    else:
        gap = critical_difference(comparison.n_datasets, len(ranks), comparison.alpha)
        bars = cliques(ranks.to_numpy(), gap)
        test = (
            f"that Nemenyi's test does not separate at {comparison.alpha:g}: the critical "
            f"difference (CD) is {gap:.2f}"
        )
    caption = (
        f"{score_table.title}. Mean ranks over {comparison.n_datasets} datasets, 1 being best. "
        f"Bars join methods {test}."
    )
    figure = _diagram(dict(ranks.items()), bars, gap, f"Mean rank. {score_table.title}", footnote)
    yield style.as_files(figure, f"ranks_{score_table.name}", caption)


def cliques(ranks: np.ndarray, gap: float) -> list[tuple[int, int]]:
    """Return the first and last place of each longest run of sorted ranks within `gap`."""
    return _longest_runs((np.searchsorted(ranks, ranks + gap, side="right") - 1).tolist())


def pairwise_cliques(comparison: RankComparison) -> list[tuple[int, int]]:
    """Return the longest runs of methods, in order of rank, of which no two differ."""
    places = {method: place for place, method in enumerate(comparison.best_first.index)}
    ends = [len(places) - 1] * len(places)
    for pair in comparison.all_pairs:
        if pair.significant_lead:
            first, last = sorted((places[pair.method], places[pair.other]))
            ends[first] = min(ends[first], last - 1)
    return _longest_runs(list(accumulate(reversed(ends), min))[::-1])


def _longest_runs(ends: list[int]) -> list[tuple[int, int]]:
    return [
        (first, last)
        for first, last in enumerate(ends)
        if last > first and (first == 0 or last > ends[first - 1])
    ]


def _diagram(
    ranks: dict[str, float],
    bars: list[tuple[int, int]],
    gap: float | None,
    title: str,
    footnote: str,
) -> Figure:
    """Place everything by hand, which is several times quicker than axes with a layout engine."""
    column, text, _ = style.page_inches()
    longest = max(inches_of(fitted(name, text, TEXT_SIZE), TEXT_SIZE) for name in ranks)
    width = column if longest <= _MOST_FOR_NAMES * column and len(ranks) <= 10 else text
    side = min(longest + 0.01, _MOST_FOR_NAMES * width)
    left, right = side + _MARGIN + _RANK_ROOM, width - side - _MARGIN - _RANK_ROOM
    scale = (right - left) / (len(ranks) - 1)
    places = [left + scale * (rank - 1) for rank in ranks.values()]
    figure = Figure()
    ax = figure.add_axes((0, 0, 1, 1), frameon=False)
    ax.set_axis_off()

    title = fitted(title, width - 2 * _MARGIN, TEXT_SIZE)
    ax.text(width / 2, _MARGIN / 2, title, ha="center", va="top")
    axis = inches_of_lines(title, TEXT_SIZE) + 0.24
    thin = []
    if gap:
        # With few datasets the gap is longer than the axis, and a cut ruler would mislead.
        fits, ruler = gap <= len(ranks) - 1, axis - 0.13
        label = f"CD = {gap:.2f}"
        if not fits:
            label += ", more than any two ranks can differ"
        ax.text(left - 0.05 if fits else width / 2, ruler, label, size=SMALL_SIZE, va="center",
                ha="right" if fits else "center")  # fmt: skip
        if fits:
            ends = (left, left + scale * gap)
            thin += [[(x, ruler - _TICK / 2), (x, ruler + _TICK / 2)] for x in ends]
            thin.append([(x, ruler) for x in ends])
        axis += 0.14
    thin.append([(left, axis), (right, axis)])
    locator = MaxNLocator(max(1, int((right - left) / 0.16)), steps=[1, 2, 5, 10], integer=True)
    for tick in {1, *map(int, locator.tick_values(1, len(ranks)))} & set(range(1, len(ranks) + 1)):
        x = left + scale * (tick - 1)
        thin.append([(x, axis), (x, axis - _TICK)])
        ax.text(x, axis - _TICK - 0.01, str(tick), size=SMALL_SIZE, ha="center", va="bottom")

    entries, half = list(zip(ranks.items(), places, strict=True)), (len(ranks) + 1) // 2
    bottom = top = axis + _BAR_STEP * (len(bars) + 1)
    for group, edge, outwards in ((entries[:half], left, -1), (entries[half:][::-1], right, 1)):
        depth, end = top, edge + outwards * (_RANK_ROOM - 0.03)
        towards_axis, away = ("left", "right") if outwards < 0 else ("right", "left")
        for (method, rank), x in group:
            name = fitted(method, side, TEXT_SIZE)
            height = inches_of_lines(name, TEXT_SIZE) + 0.04
            y, depth = depth + height / 2, depth + height
            thin.append([(x, axis), (x, y), (end, y)])
            ax.text(end, y, f"{rank:.2f}", size=SMALL_SIZE, ha=towards_axis, va="bottom")
            ax.text(end + outwards * 0.03, y, name, ha=away, va="center")
        bottom = max(bottom, depth)
    thick = [
        [
            (places[first] - 0.02, axis + _BAR_STEP * level),
            (places[last] + 0.02, axis + _BAR_STEP * level),
        ]
        for level, (first, last) in enumerate(bars, start=1)
    ]
    ax.add_collection(LineCollection(thin, colors="black", linewidths=0.6))
    ax.add_collection(LineCollection(thick, colors="black", linewidths=2.5))

    footnote = style.fitted_footnote(footnote, width)
    ax.text(
        width / 2,
        bottom + _MARGIN,
        footnote,
        size=SMALL_SIZE,
        color="#444444",
        ha="center",
        va="top",
    )
    height = bottom + _MARGIN + inches_of_lines(footnote, SMALL_SIZE)
    ax.set(xlim=(0, width), ylim=(height, 0))
    figure.set_size_inches(width, height)
    return figure
