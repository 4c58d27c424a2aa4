"""Demšar's diagram: mean ranks on an axis, with bars over methods that do not differ."""

from collections.abc import Iterator

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

from alcs_cdtm.reporting.comparison import Comparison
from alcs_cdtm.reporting.documents import Picture
from alcs_cdtm.reporting.figures.style import COLOURS, STYLE, save, styled
from alcs_cdtm.reporting.findings import Results
from alcs_cdtm.stats import ALPHA, critical_difference


@styled
def rank_diagrams(results: Results) -> Iterator[Picture]:
    footnote = " ".join(results.plan.config.notes)
    for finding in results.findings:
        if finding.comparison:
            yield rank_diagram(finding.comparison, finding.name, finding.title, footnote)


@rc_context(STYLE)
def rank_diagram(comparison: Comparison, name: str, title: str, footnote: str) -> Picture:
    legend = f"Bars join methods that Nemenyi's test does not separate at {ALPHA}."
    caption = f"Mean ranks, 1 being best. {title}"
    return save(_diagram(comparison, title), f"ranks_{name}", caption, f"{legend} {footnote}")


def cliques(ranks: np.ndarray, gap: float) -> list[tuple[int, int]]:
    """Return the first and last place of each longest run of sorted ranks within `gap`."""
    ends = np.searchsorted(ranks, ranks + gap, side="right") - 1
    return [
        (first, int(last))
        for first, last in enumerate(ends)
        if last > first and (first == 0 or last > ends[first - 1])
    ]


def _diagram(comparison: Comparison, title: str) -> Figure:
    ranks = comparison.mean_ranks.sort_values(kind="stable")
    n_methods, half = len(ranks), (len(ranks) + 1) // 2
    gap = critical_difference(comparison.n_datasets, n_methods)
    bars = cliques(ranks.to_numpy(), gap)
    top = 0.4 * len(bars) + 1
    figure = Figure(figsize=(8, 1.7 + 0.24 * (top + half)), layout="constrained")
    ax = figure.add_subplot()
    for place, (method, rank) in enumerate(ranks.items()):
        on_left = place < half
        depth = top + (place if on_left else n_methods - 1 - place)
        edge = 1 if on_left else n_methods
        ax.plot([rank, rank, edge], [0, depth, depth], color="#555555", lw=0.8, clip_on=False)
        text = f" {method} ({rank:.2f}) "
        ax.text(edge, depth, text, ha="right" if on_left else "left", va="center")
    for level, (first, last) in enumerate(bars, start=1):
        ends = ranks.iloc[[first, last]]
        ax.plot(ends, [0.4 * level] * 2, color=COLOURS[0], lw=3, clip_on=False)
    ax.set(
        xlim=(1, n_methods), ylim=(top + half - 0.5, 0), xticks=range(1, n_methods + 1), yticks=[]
    )
    ax.xaxis.tick_top()
    ax.spines[["left", "bottom"]].set_visible(False)
    ax.spines["top"].set_visible(True)
    ax.set_title(f"{title}\n{comparison.n_datasets} datasets, critical difference {gap:.2f}")
    return figure
