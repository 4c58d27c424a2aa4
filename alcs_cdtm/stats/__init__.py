"""Statistics for comparing methods. Higher scores are better throughout."""

from alcs_cdtm.stats.bayesian import bayesian_signed_rank
from alcs_cdtm.stats.outcomes import ALPHA, Chances, Difference, Test, holm
from alcs_cdtm.stats.paired import (
    WilcoxonMethod,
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
from alcs_cdtm.stats.resampled import CorrectedT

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
