"""A sweep over two parameters as a heat map of the gain on the control."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgb

from alcs_cdtm.experiments.specs import MethodSpec
from alcs_cdtm.reporting.documents import Picture
from alcs_cdtm.reporting.figures.style import COLOURS, SMALL_SIZE, panels, save, styled
from alcs_cdtm.reporting.findings import Finding, Results
from alcs_cdtm.reporting.grid import file_stem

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
def heat_map_figures(results: Results) -> Iterator[Picture]:
    for spec in results.plan.config.methods:
        if len(spec.sweep) != 2:
            continue
        for metric in dict.fromkeys(finding.metric for finding in results.findings):
            findings = [each for each in results.findings if each.metric == metric]
            yield _figure(spec, findings)


def _figure(spec: MethodSpec, findings: list[Finding]) -> Picture:
    (down, across), first = spec.sweep, findings[0]
    tables = [_gains(spec, finding) for finding in findings]
    reach = np.nan_to_num(pd.concat(tables).abs().max(axis=None), posinf=1) or 1
    figure, axes = panels(len(findings), columns=2, height=3)
    for ax, finding, gains in zip(axes, findings, tables, strict=True):
        texts = gains.map(f"{{:+.{finding.decimals}f}}".format)
        draw_heat_map(ax, gains if first.about.higher_is_better else -gains, texts, reach)
        ax.set(title=finding.learner, xlabel=across, ylabel=down)
    caption = f"{first.about.title}: {spec.name} minus {first.control}, mean over datasets"
    return save(figure, file_stem("heat_map", spec.name, first.metric), caption)


def _gains(spec: MethodSpec, finding: Finding) -> pd.DataFrame:
    means = finding.means.dropna().mean()
    by_values = {
        tuple(str(variant.params[name]) for name in spec.sweep): means[variant.name]
        for variant in spec.variants()
    }
    gains = pd.Series(by_values) - means[finding.control]
    return gains.unstack().reindex(
        index=gains.index.unique(level=0), columns=gains.index.unique(level=1)
    )
