"""How statistics are written, in tables and in sentences alike."""

import math

from alcs_cdtm import stats
from alcs_cdtm.reporting.comparisons import PairedScores, PairResult, RankComparison

WORSE, BETTER = "•", "◦"


def p_text(p_value: float) -> str:
    return f"{p_value:.4f}" if p_value >= 0.001 else f"{p_value:.2e}"


def chance_text(chance: float) -> str:
    """Never claim certainty from a sample or a model."""
    return "< 0.01" if chance < 0.005 else "> 0.99" if chance >= 0.995 else f"{chance:.2f}"


def number_text(number: float, decimals: int) -> str:
    return f"{number:z.{decimals}f}".replace("inf", "∞")


def counts_text(pair: PairResult) -> str:
    return "/".join(map(str, pair.counts))


def marked(text: str, pair: PairResult | None) -> str:
    """Mark a cell of `pair.other` if that method differs significantly from `pair.method`."""
    if pair is None or not pair.significant_lead:
        return text
    return f"{WORSE if pair.significant_lead > 0 else BETTER} {text}"


def marks_text(paired: PairedScores, where: str = "") -> str:
    return (
        f"Any score marked {WORSE} is worse, and any marked {BETTER} is better than "
        f"{paired.control}{where}, by {test_text(paired)}."
    )


def test_text(paired: PairedScores) -> str:
    return f"{paired.test_title} with Holm's correction at {paired.alpha:g}"


def level_text(paired: PairedScores) -> str:
    return f"{100 * (1 - paired.alpha):g}% interval"


def has_bounds(estimate: stats.Difference) -> bool:
    return math.isfinite(estimate.low) or math.isfinite(estimate.high)


def rope_text(paired: PairedScores) -> str:
    source = "" if paired.is_rope_chosen else " (a default for scores of this size)"
    return f"differences within ±{paired.rope:g} count as equivalent{source}"


def friedman_text(comparison: RankComparison) -> str:
    plain, adjusted = comparison.friedman, comparison.iman_davenport
    if comparison.exact_p is None:
        refined = f"Iman-Davenport p = {p_text(adjusted.p_value)} (F {adjusted.statistic:.2f})"
    else:
        refined = f"exact p = {p_text(comparison.exact_p)}"
    return (
        f"Friedman p = {p_text(plain.p_value)} (chi-squared {plain.statistic:.2f}), "
        f"{refined}; n = {comparison.n_datasets} datasets."
    )
