"""Statistics for comparing methods. Higher scores are better throughout."""

from alcs_cdtm.stats.base import ALPHA, Chances, Difference, Test, holm
from alcs_cdtm.stats.paired import (
    CorrectedT,
    WilcoxonMethod,
    bayesian_signed_rank,
    hodges_lehmann,
    rank_biserial,
    wilcoxon,
    win_tie_loss,
)
from alcs_cdtm.stats.ranking import (
    critical_difference,
    exact_friedman_p,
    friedman,
    holm_against_control,
    iman_davenport,
    ranks,
)

__all__ = [
    "ALPHA",
    "Chances",
    "CorrectedT",
    "Difference",
    "Test",
    "WilcoxonMethod",
    "bayesian_signed_rank",
    "critical_difference",
    "exact_friedman_p",
    "friedman",
    "hodges_lehmann",
    "holm",
    "holm_against_control",
    "iman_davenport",
    "rank_biserial",
    "ranks",
    "wilcoxon",
    "win_tie_loss",
]
