"""A sweep over two parameters as a heat map of the gain on the control."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgb

from alcs_cdtm.reporting.figures.style import COLOURS, SMALL_SIZE, panels, save, styled
from alcs_cdtm.reporting.report import FigureFiles
from alcs_cdtm.reporting.score_tables import RunResults, ScoreTable
from alcs_cdtm.reporting.text_table import file_stem
from alcs_cdtm.runner.specs import MethodSpec

# Pale enough for black text, which carries the meaning where there is no colour.
_LOW, _HIGH = (0.4 + 0.6 * np.array(to_rgb(colour)) for colour in COLOURS[:2])
_SHADES = LinearSegmentedColormap.from_list("gain", [_LOW, "white", _HIGH])


def draw_heat_map(ax: Axes, values: pd.DataFrame, texts: pd.DataFrame, reach: float) -> None:
    """Shade the `values` from -`reach` to `reach`, and write the `texts` on them."""
    ax.imshow(values.to_numpy(float), _SHADES, vmin=-reach, vmax=reach, aspect="auto")
    for (row, column), text in np.ndenumerate(texts.mask(values.isna(), "").to_numpy()):
        ax.text(column, row, text, ha="center", va="center", fontsize=SMALL_SIZE)
    ax.set_xticks(range(values.shape[1]), list(map(str, values.columns)))
    ax.set_yticks(range(len(values)), list(map(str, values.index)))
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)


@styled
def heat_map_figures(results: RunResults) -> Iterator[FigureFiles]:
    for spec in results.plan.config.methods:
        if len(spec.sweep) != 2:
            continue
        for score_tables in results.by_metric.values():
            yield _figure(spec, score_tables)


def _figure(spec: MethodSpec, score_tables: list[ScoreTable]) -> FigureFiles:
    (down, across), first = spec.sweep, score_tables[0]
    tables = [_gains(spec, score_table) for score_table in score_tables]
    reach = np.nan_to_num(pd.concat(tables).abs().max(axis=None), posinf=1) or 1
    figure, axes = panels(len(score_tables), columns=2, height=3)
    for ax, score_table, gains in zip(axes, score_tables, tables, strict=True):
        texts = gains.map(f"{{:+.{score_table.decimals}f}}".format)
        draw_heat_map(ax, gains if first.higher_is_better else -gains, texts, reach)
        ax.set(title=score_table.learner, xlabel=across, ylabel=down)
    caption = f"{first.metric_info.title}: {spec.name} minus {first.control}, mean over datasets"
    return save(figure, file_stem("heat_map", spec.name, first.metric), caption)


def _gains(spec: MethodSpec, score_table: ScoreTable) -> pd.DataFrame:
    means = score_table.means.dropna().mean()
    by_values = {
        tuple(str(variant.params[name]) for name in spec.sweep): means[variant.name]
        for variant in spec.variants()
    }
    gains = pd.Series(by_values) - means[score_table.control]
    return gains.unstack().reindex(
        index=gains.index.unique(level=0), columns=gains.index.unique(level=1)
    )
