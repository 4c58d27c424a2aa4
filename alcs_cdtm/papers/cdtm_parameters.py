"""Whether any radius and count, fixed or tuned, lets CDTM beat ODOC as its paper claims."""

from collections.abc import Iterator

import numpy as np

from alcs_cdtm.papers.cdtm_claims import HIGH_IMBALANCE
from alcs_cdtm.papers.cdtm_folds import Clustering
from alcs_cdtm.reporting.findings import Finding, Results
from alcs_cdtm.reporting.grid import Grid, file_stem
from alcs_cdtm.reporting.tables import dataset_facts, p_text
from alcs_cdtm.stats import ALPHA, holm, wilcoxon


def parameters_grids(results: Results) -> Iterator[Grid]:
    for finding in results.findings:
        means = finding.means.dropna()
        if finding.metric == "g_mean" and "ODOC" in means and min(means.shape) > 1:
            yield _grid(results, finding)


def _grid(results: Results, finding: Finding) -> Grid:
    means = finding.means.dropna()
    gains = means.drop(columns="ODOC").sub(means["ODOC"], axis=0)
    skewed = gains[dataset_facts(results.plan)["imbalance"][gains.index] > HIGH_IMBALANCE]
    columns, ahead = [], []
    for part in [gains, skewed] if len(skewed) > 1 else [gains]:
        p_values = np.array([wilcoxon(gain, 0 * gain).p_value for gain in part.to_numpy().T])
        columns += [
            [f"{gain:+.4f}" for gain in part.mean()],
            list(map(p_text, p_values)),
            list(map(p_text, holm(p_values))),
        ]
        is_ahead = part.mean().to_numpy() > 0
        counts = (np.count_nonzero(is_ahead & (p < ALPHA)) for p in (p_values, holm(p_values)))
        ahead.append(
            "On {} datasets, {} of the {} settings are ahead of ODOC: {} significantly, and {} "
            "after Holm's correction for trying them all.".format(
                len(part), is_ahead.sum(), part.shape[1], *counts
            )
        )
    fallbacks = [
        f"{Clustering.of(results.scores, finding.learner, method).folds['fallback'].mean():.0%}"
        for method in gains
    ]
    tests = ["Gain", "p", "Holm p", "Gain, skewed", "p", "Holm p"][: len(columns)]
    return Grid(
        file_stem("parameters", finding.learner),
        f"CDTM's settings against ODOC, whose mean is {means['ODOC'].mean():.4f}. {finding.title}",
        ["Setting", "Fell back", *tests],
        [list(row) for row in zip(gains, fallbacks, *columns, strict=True)],
        notes=[
            *ahead,
            "Gain is the mean over datasets, and p is Wilcoxon's, two-sided. Skewed datasets have "
            f"an imbalance ratio above {HIGH_IMBALANCE}. In a fallback, CDTM is ODOC.",
        ],
    )
