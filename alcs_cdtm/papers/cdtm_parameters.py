"""Whether any radius and count, fixed or tuned, lets CDTM beat ODOC as its paper claims."""

from collections.abc import Iterator

import numpy as np

from alcs_cdtm.papers.cdtm_claims import HIGH_IMBALANCE, Clustering
from alcs_cdtm.reporting.phrases import p_text
from alcs_cdtm.reporting.score_tables import RunResults, ScoreTable
from alcs_cdtm.reporting.tables import dataset_facts
from alcs_cdtm.reporting.text_table import TextTable, file_stem
from alcs_cdtm.stats import ALPHA, holm, wilcoxon


def parameters_tables(results: RunResults) -> Iterator[TextTable]:
    for score_table in results.score_tables:
        means = score_table.means.dropna()
        if score_table.metric == "g_mean" and "ODOC" in means and min(means.shape) > 1:
            yield _table(results, score_table)


def _table(results: RunResults, score_table: ScoreTable) -> TextTable:
    means = score_table.means.dropna()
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
        n_significant = np.count_nonzero(is_ahead & (p_values < ALPHA))
        n_after_holm = np.count_nonzero(is_ahead & (holm(p_values) < ALPHA))
        ahead.append(
            f"On {len(part)} datasets, {is_ahead.sum()} of the {part.shape[1]} settings are ahead "
            f"of ODOC: {n_significant} significantly, and {n_after_holm} after Holm's correction "
            "for trying them all."
        )
    fallbacks = [
        f"{Clustering.of(results.scores, score_table.learner, method).folds['fallback'].mean():.0%}"
        for method in gains
    ]
    tests = ["Gain", "p", "Holm p", "Gain, skewed", "p", "Holm p"][: len(columns)]
    return TextTable(
        file_stem("parameters", score_table.learner),
        f"CDTM's settings against ODOC, whose mean is {means['ODOC'].mean():.4f}. "
        + score_table.title,
        ["Setting", "Fell back", *tests],
        [list(row) for row in zip(gains, fallbacks, *columns, strict=True)],
        notes=[
            *ahead,
            "Gain is the mean over datasets, and p is Wilcoxon's, two-sided. Skewed datasets have "
            f"an imbalance ratio above {HIGH_IMBALANCE}. In a fallback, CDTM is ODOC.",
        ],
    )
