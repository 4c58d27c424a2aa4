"""Scores against the number of labels."""

from collections.abc import Iterator
from functools import partial

from alcs_cdtm.reporting.documents import Picture
from alcs_cdtm.reporting.figures.line_panels import Chart, draw, space_by_ratio
from alcs_cdtm.reporting.figures.style import styled
from alcs_cdtm.reporting.findings import Results
from alcs_cdtm.reporting.grid import file_stem

# These metrics sum up a curve of something else.
_CURVE_TITLES = {"dcc": "Classes found (%)"}


@styled
def curve_figures(results: Results) -> Iterator[Picture]:
    config, methods = results.plan.config, [method.name for method in results.plan.methods]
    curves = results.scores.curves.rename(columns={"method": "line", "labels": "x"})
    for (learner, metric), points in curves.groupby(["learner", "metric"], sort=False):
        title, drawn = _CURVE_TITLES.get(metric) or config.metric(metric).title, set(points["line"])
        chart = Chart(
            name=file_stem("curves", metric, learner),
            caption=f"{title} against labels, mean over runs" + f", {learner}" * bool(learner),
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
        yield from results.pictures(inputs, partial(draw, chart))
