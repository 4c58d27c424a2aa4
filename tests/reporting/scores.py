"""Made-up scores, and the score_tables that come of them."""

import numpy as np
import pandas as pd

from alcs_cdtm.reporting.score_tables import tabulate_scores
from alcs_cdtm.reporting.scores import CELL, Scores, summarise
from alcs_cdtm.runner.config.presentation import Presentation
from alcs_cdtm.runner.metric_catalog import Metric

HARD_METHODS = [
    *["Baseline", "SVM with LocalThreshold + Balanced forest", "a_b&c", "<script>|*x*", "=1+1"],
    *[r"[$\oops{%#~^γ$", "Случайный лес", "随机森林", 'Rückgabe "ę" --x', "SMOTE", "RUSBoost"],
    *["BalancedRandomForestClassifierWithAVeryLongName", "_EasyEnsemble", "Ours"],
]
HARD_DATASETS = [
    *(f"dataset{number}" for number in range(36)),
    *[
        "ecoli-0-1-4-7_vs_2-3-5-6",
        "a_long_name_from_a_repository_with_id_12345_v2",
        "数据",
        "Ελλάς",
    ],
]


def fold_scores(datasets, methods, n_folds=5, step=0.01):
    """Return rows as in scores.csv. Each method is `step` above the last, but for noise."""
    rng = np.random.default_rng(0)
    rows = [
        (dataset, "", method, "g_mean", 0, fold, level + step * place + rng.normal(0, 0.02))
        for dataset, level in zip(datasets, rng.uniform(0.5, 0.7, len(datasets)), strict=True)
        for place, method in enumerate(methods)
        for fold in range(n_folds)
    ]
    return pd.DataFrame(rows, columns=[*CELL, "repeat", "fold", "value"])


def score_table_of(values, control=None, higher_is_better=True, **presentation):
    methods = list(values["method"].unique())
    return tabulate_scores(
        Scores(values, summarise(values, CELL), pd.DataFrame(), {}, set(), {}),
        "",
        "g_mean",
        Metric("G-mean", decimals=4, higher_is_better=higher_is_better),
        datasets=list(values["dataset"].unique()),
        methods=methods,
        control=control or methods[-1],
        presentation=Presentation.model_validate(presentation),
    )
