"""A table's result in words."""

import math
from collections.abc import Iterator

import numpy as np

from alcs_cdtm._numerics.ties import TOLERANCE
from alcs_cdtm.reporting import phrases
from alcs_cdtm.reporting.comparisons import FoldComparison, PairedScores, RankComparison
from alcs_cdtm.reporting.score_tables import ScoreTable
from alcs_cdtm.wording import counted

_MOST_NAMES = 6


def conclusions(score_tables: list[ScoreTable]) -> list[str]:
    """Return a paragraph for each table that has two or more methods."""
    return [
        f"{score_table.title}. {' '.join(_sentences(score_table))}"
        for score_table in score_tables
        if score_table.means.shape[1] > 1
    ]


def _sentences(score_table: ScoreTable) -> Iterator[str]:
    paired = score_table.paired
    if paired is None:
        yield (
            "Nothing was tested: that takes two datasets with a score for every method, or one "
            "dataset with a finite score for each of its folds."
        )
        return
    if isinstance(paired, RankComparison):
        yield _standing_by_rank(paired, n_left_out=len(score_table.means) - paired.n_datasets)
    else:
        yield _standing_by_mean(paired, score_table)
    yield _verdicts(paired)
    if isinstance(paired, RankComparison) and _cannot_reject(paired):
        yield f"With {paired.n_datasets} datasets, that test could not have shown a difference."
    yield from _against_the_rival(paired, score_table.decimals)


def _standing_by_rank(comparison: RankComparison, n_left_out: int) -> str:
    p_value, form = comparison.exact_p, "exact"
    if p_value is None:
        p_value, form = comparison.iman_davenport.p_value, "Iman-Davenport"
    found = "a" if p_value < comparison.alpha else "no significant"
    left_out = f" ({n_left_out} more left out as incomplete)" if n_left_out else ""
    return (
        f"Over {comparison.n_datasets:,} datasets{left_out}, {_leaders(comparison, 'mean rank', 2)}"
        f", and Friedman's test finds {found} difference among the {len(comparison.methods)} "
        f"methods ({form} p = {phrases.p_text(p_value)})."
    )


def _standing_by_mean(folds: FoldComparison, score_table: ScoreTable) -> str:
    left_out = [method for method in score_table.means if method not in folds.methods]
    without = f", leaving out {_names(left_out)} for lack of finite scores" if left_out else ""
    return (
        f"Over {folds.n_rows:,} {folds.unit}s of {score_table.means.index[0]}{without}, "
        f"{_leaders(folds, 'mean', score_table.decimals)}."
    )


def _leaders(paired: PairedScores, measure: str, decimals: int) -> str:
    standings = paired.best_first
    best = standings.iloc[0]
    leaders = list(standings.index[np.isclose(standings, best, rtol=TOLERANCE, atol=0)])
    verb = "has" if len(leaders) == 1 else "share"
    return f"{_names(leaders)} {verb} the best {measure} ({phrases.number_text(best, decimals)})"


def _verdicts(paired: PairedScores) -> str:
    wordings = {1: "better than", -1: "worse than", 0: "not shown to differ from"}
    pairs, clauses = paired.against_control.values(), []
    for verdict, wording in wordings.items():
        others = [pair.other for pair in pairs if pair.significant_lead == verdict]
        if len(others) == len(pairs) > 2:
            clauses.append(f"{wording} {'each' if verdict else 'any'} of the {len(others)} others")
        elif others:
            clauses.append(f"{wording} {_names(others, 'and' if verdict else 'or')}")
    return f"By {phrases.test_text(paired)}, {paired.control} is {'; it is '.join(clauses)}."


def _cannot_reject(comparison: RankComparison) -> bool:
    """Say whether even a win on every dataset would not be significant."""
    is_exact = all(test.distribution == "exact" for test in comparison.wilcoxon.values())
    smallest_p = math.ldexp(len(comparison.methods) - 1, 1 - comparison.n_datasets)
    return is_exact and smallest_p >= comparison.alpha


def _against_the_rival(paired: PairedScores, decimals: int) -> Iterator[str]:
    rival = next(method for method in paired.best_first.index if method != paired.control)
    pair = paired.against_control[rival]
    wins, ties, losses = pair.counts
    which = ", the best of the others" if len(paired.methods) > 2 else ""
    sentence = (
        f"Against {rival}{which}, "
        f"{paired.control} wins on {counted(wins, paired.unit)}, ties on {ties:,} and loses on "
        f"{losses:,}"
    )
    if difference := pair.result.difference:
        value, low, high = (phrases.number_text(number, decimals) for number in difference)
        sentence += f", with a {paired.difference_in_prose} of {value}"
        if phrases.has_bounds(difference):
            sentence += f" ({phrases.level_text(paired)} {low} to {high})"
    yield f"{sentence}."
    if chances := paired.chances[rival]:
        better, equivalent, worse = map(phrases.chance_text, chances)
        yield (
            f"If {phrases.rope_text(paired)}, {paired.bayesian_title} gives a probability of "
            f"{better} that {paired.control} is the better of the two, {equivalent} that they are "
            f"equivalent and {worse} that it is the worse."
        )


def _names(names: list[str], conjunction: str = "and") -> str:
    if len(names) > _MOST_NAMES:
        names = [*names[: _MOST_NAMES - 1], f"{len(names) - _MOST_NAMES + 1} more"]
    *others, last = names
    return f"{', '.join(others)} {conjunction} {last}" if others else last
