"""The claims in the CDTM paper's prose, each tried against our runs, seed by seed."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from alcs_cdtm.bundled import bundled
from alcs_cdtm.reporting.comparisons import RankComparison
from alcs_cdtm.reporting.outputs import PaperComparison
from alcs_cdtm.reporting.score_tables import RunResults, score_table_of
from alcs_cdtm.reporting.scores import Scores
from alcs_cdtm.reporting.tables import dataset_facts
from alcs_cdtm.reporting.text_table import TextTable
from alcs_cdtm.runner.config.yaml_file import read_mapping
from alcs_cdtm.runner.execution.plan import Plan
from alcs_cdtm.stats import ALPHA, wilcoxon

_FOLD = ["dataset", "repeat", "fold"]
_RULES = ["Baseline", "THR", "OTHR", "ODOC", "CDTM"]
_NO_VERDICT = "needs 40 datasets"
_COUNT_SLACK = 2
HIGH_IMBALANCE = 9
_SLIGHTLY_SLOWER = 1.5


class Clustering(NamedTuple):
    """One row for each fold: `clusters`, `fallback` and the two rules' G-means."""

    folds: pd.DataFrame

    @classmethod
    def of(cls, scores: Scores, setting: str, method: str = "CDTM") -> "Clustering":
        details = scores.details.query("learner == @setting and method == @method")
        recorded = details.pivot(index=_FOLD, columns="name", values="value")
        values = scores.values.query("learner == @setting and metric == 'g_mean'")
        g_means = values[values["method"].isin(["ODOC", method])].pivot(
            index=_FOLD, columns="method", values="value"
        )
        folds = recorded.reindex(columns=["clusters", "fallback"]).astype(float)
        return cls(folds.join(g_means.rename(columns={method: "CDTM"}), how="inner"))

    @property
    def n_fallbacks(self) -> int:
        return int(self.folds["fallback"].sum())

    @property
    def clustered(self) -> pd.DataFrame:
        """Each dataset's means over the folds in which CDTM found two clusters or more."""
        return self.folds[self.folds["fallback"] == 0].groupby("dataset").mean()


@dataclass(frozen=True)
class Trial:
    """The five rules' results with one learner and one seed."""

    g_means: pd.DataFrame
    comparison: RankComparison
    seconds: pd.Series
    imbalance: pd.Series
    clustering: Clustering


class _Check(NamedTuple):
    """Whether a claim holds in one trial, and the figure that says so."""

    holds: bool
    figure: float


def _best_on(method: str, claimed: int, trial: Trial) -> _Check:
    count = trial.comparison.best_counts[method]
    return _Check(abs(count - claimed) <= _COUNT_SLACK, count)


def _lowest_rank(trial: Trial) -> _Check:
    ranks = trial.comparison.mean_ranks
    lead = ranks.drop("CDTM").min() - ranks["CDTM"]
    return _Check(lead > 0, lead)


def _beaten_by_holm(trial: Trial) -> set[str]:
    tests = trial.comparison.holm.items()
    return {method for method, test in tests if test.statistic > 0 and test.p_value < ALPHA}


def _holm_pattern(beaten: set[str], trial: Trial) -> _Check:
    return _Check(_beaten_by_holm(trial) == beaten, len(_beaten_by_holm(trial)))


def _no_significant_lead(trial: Trial) -> _Check:
    return _Check("ODOC" not in _beaten_by_holm(trial), trial.comparison.holm["ODOC"].p_value)


def _all_beat_the_baseline(trial: Trial) -> _Check:
    means = trial.g_means.mean()
    least_gain = means.drop("Baseline").min() - means["Baseline"]
    return _Check(least_gain > 0, least_gain)


def _leads(winner: str, loser: str, g_means: pd.DataFrame) -> _Check:
    gain = (g_means[winner] - g_means[loser]).mean()
    return _Check(gain > 0, gain)


def _leads_significantly(winner: str, loser: str, g_means: pd.DataFrame) -> _Check:
    leads, gain = _leads(winner, loser, g_means)
    test = wilcoxon(g_means[winner].to_numpy(), g_means[loser].to_numpy())
    return _Check(leads and test.p_value < ALPHA, gain)


def _at_high_imbalance(trial: Trial) -> _Check:
    return _leads_significantly("CDTM", "ODOC", trial.g_means[trial.imbalance > HIGH_IMBALANCE])


def _at_low_imbalance(trial: Trial) -> _Check:
    mild = trial.g_means[trial.imbalance <= HIGH_IMBALANCE]
    is_significant, gain = _leads_significantly("CDTM", "ODOC", mild)
    return _Check(not is_significant, gain)


def _time_order(trial: Trial) -> _Check:
    seconds, searches = trial.seconds, trial.seconds[["OTHR", "ODOC"]]
    in_order = seconds["Baseline"] < seconds["THR"] < searches.min()
    is_slowest = searches.max() < seconds["CDTM"]
    return _Check(in_order and is_slowest, seconds["CDTM"] / seconds["Baseline"])


def _slightly_slower(trial: Trial) -> _Check:
    ratio = trial.seconds["CDTM"] / trial.seconds["ODOC"]
    return _Check(ratio <= _SLIGHTLY_SLOWER, ratio)


class _Measure(NamedTuple):
    """What a claim's figure is, and the format in which it is shown."""

    name: str
    style: str


class _Claim(NamedTuple):
    section: str  # of the paper
    text: str
    measure: _Measure
    check: Callable[[Trial], _Check]
    learners: tuple[str, ...] = ("SVM", "ELM")


_SCORES, _TESTS, _TIMES = "4.3", "4.4", "4.5"
_GAIN = _Measure("gain in G-mean", "+.3f")
_COUNT = _Measure("datasets", ".1f")
_BEATEN = _Measure("rules beaten", ".0f")
_CLAIMS = [
    _Claim(
        _SCORES,
        "Every moved threshold beats the baseline",
        _Measure("least gain", "+.3f"),
        _all_beat_the_baseline,
    ),
    _Claim(
        _SCORES,
        "OTHR beats THR significantly",
        _GAIN,
        lambda trial: _leads_significantly("OTHR", "THR", trial.g_means),
    ),
    _Claim(
        _SCORES,
        "ODOC beats THR significantly",
        _GAIN,
        lambda trial: _leads_significantly("ODOC", "THR", trial.g_means),
    ),
    _Claim(_SCORES, "ODOC beats OTHR", _GAIN, lambda trial: _leads("ODOC", "OTHR", trial.g_means)),
    _Claim(_SCORES, "ODOC is best on 13 datasets", _COUNT, partial(_best_on, "ODOC", 13), ("SVM",)),
    _Claim(_SCORES, "OTHR is best on 6 datasets", _COUNT, partial(_best_on, "OTHR", 6), ("SVM",)),
    _Claim(_SCORES, "CDTM is best on 18 datasets", _COUNT, partial(_best_on, "CDTM", 18), ("SVM",)),
    _Claim(_SCORES, "CDTM is best on 22 datasets", _COUNT, partial(_best_on, "CDTM", 22), ("ELM",)),
    _Claim(_SCORES, "CDTM beats ODOC", _GAIN, lambda trial: _leads("CDTM", "ODOC", trial.g_means)),
    _Claim(_SCORES, "A significant lead over ODOC at high imbalance", _GAIN, _at_high_imbalance),
    _Claim(_SCORES, "No significant lead over ODOC at low imbalance", _GAIN, _at_low_imbalance),
    _Claim(_TESTS, "CDTM has the lowest mean rank", _Measure("lead in rank", "+.2f"), _lowest_rank),
    _Claim(
        _TESTS,
        "Holm: CDTM beats Baseline, THR and OTHR only",
        _BEATEN,
        partial(_holm_pattern, {"Baseline", "THR", "OTHR"}),
        ("SVM",),
    ),
    _Claim(
        _TESTS,
        "Holm: CDTM beats Baseline and THR only",
        _BEATEN,
        partial(_holm_pattern, {"Baseline", "THR"}),
        ("ELM",),
    ),
    _Claim(
        _TESTS,
        "CDTM is not significantly better than ODOC",
        _Measure("Holm p", ".2f"),
        _no_significant_lead,
    ),
    _Claim(
        _TIMES,
        "Time: Baseline < THR < OTHR, ODOC < CDTM",
        _Measure("CDTM / Baseline", ".2f"),
        _time_order,
    ),
    _Claim(
        _TIMES,
        "CDTM is only slightly slower than ODOC",
        _Measure("CDTM / ODOC", ".2f"),
        _slightly_slower,
    ),
]
_RULES_OF_VERDICTS = {
    _SCORES: f"A claimed number of wins holds if ours is within {_COUNT_SLACK} of it, and tied "
    "methods share a win. 'Beats' needs a higher mean, and 'significantly' also a Wilcoxon p below "
    f"{ALPHA}. High imbalance is a ratio above {HIGH_IMBALANCE}.",
    _TESTS: f"Holm's test compares the mean ranks at {ALPHA}. The paper itself concedes that "
    "CDTM's lead over ODOC is not significant.",
    _TIMES: f"We take 'slightly' for at most {_SLIGHTLY_SLOWER} times. Times include the base "
    "learner and vary with the machine.",
}


def beside_the_paper(results: RunResults) -> PaperComparison:
    """Set the claims beside the run, of those sections of the paper that its tables belong to."""
    config = results.plan.config
    sections = []
    if "scores" in config.tables and config.shows("g_mean"):
        sections.append(_SCORES)
    if "tests" in config.tables:
        sections.append(_TESTS)
    if "scores" in config.tables and config.shows("total_seconds"):
        sections.append(_TIMES)
    table = verdicts_table(_trials(results), _has_the_papers_datasets(results.plan), sections)
    if not table.rows:
        return PaperComparison()
    table.name = "paper_claims"
    table.notes.append("The config cdtm_claims tries each claim under five seeds.")
    return PaperComparison([table], verdict=_summary(table))


def _summary(table: TextTable) -> str:
    failing = [claim for _, claim, _, _, verdict in table.rows if verdict == "fails"]
    n_holding = sum(verdict == "holds" for *_, verdict in table.rows)
    summary = f"{n_holding} of {len(table.rows)} claims hold."
    if failing:
        summary += " Not these: " + "; ".join(f'"{claim}"' for claim in failing) + "."
    return summary


def claims_tables(results: RunResults) -> list[TextTable]:
    """Return the verdicts on all claims, unless the run lacks what the claims are about."""
    trials = _trials(results)
    table = verdicts_table(trials, _has_the_papers_datasets(results.plan))
    if not table.rows:
        return []
    table.notes += [_circumstances(learner, its_trials) for learner, its_trials in trials.items()]
    first_learners_trials = next(iter(trials.values()))
    return [table, _clusters_table(first_learners_trials[0].clustering)]


def verdicts_table(
    trials: dict[str, list[Trial]],
    has_all_datasets: bool,
    sections: Collection[str] = (_SCORES, _TESTS, _TIMES),
) -> TextTable:
    """Judge the claims of these sections. `trials` holds each learner's, one for each seed."""
    rows = []
    for claim in _CLAIMS:
        for learner in claim.learners:
            if learner in trials and claim.section in sections:
                checks = [claim.check(trial) for trial in trials[learner]]
                verdict = _verdict(checks) if has_all_datasets else _NO_VERDICT
                rows.append([claim.section, claim.text, learner, _measured(claim, checks), verdict])
    notes = [_RULES_OF_VERDICTS[section] for section in sections]
    if any(len(each) > 1 for each in trials.values()):
        notes.append("A figure is given as its range over the seeds, and a verdict counts them.")
    header = ["Section", "The paper says", "Learner", "We measure", "Verdict"]
    title = "The CDTM paper's claims beside our results"
    return TextTable("claims", title, header, rows, notes=notes, text_columns=5)


def _measured(claim: _Claim, checks: list[_Check]) -> str:
    name, style = claim.measure
    figures = [check.figure for check in checks]
    if np.isnan(figures).any():
        return "no such dataset"
    if len(figures) == 1:
        return f"{name}: {figures[0]:{style}}"
    return f"{name}: {min(figures):{style}} to {max(figures):{style}}"


def _verdict(checks: list[_Check]) -> str:
    n_holding = sum(check.holds for check in checks)
    word = "mixed"
    if n_holding == len(checks):
        word = "holds"
    elif n_holding == 0:
        word = "fails"
    return f"{word} ({n_holding} of {len(checks)})" if len(checks) > 1 else word


def _has_the_papers_datasets(plan: Plan) -> bool:
    papers = read_mapping(bundled("configs/cdtm_table1.yaml"))["datasets"]
    return (
        {name for name, given in plan.inputs.items() if given.is_builtin}
        == set(papers)
        == set(plan.inputs)
    )


def _circumstances(learner: str, trials: list[Trial]) -> str:
    """Say what a verdict rests on: whether the learner works, and whether CDTM clustered."""

    def span(counts: list[int]) -> str:
        least, most = min(counts), max(counts)
        return f"{least:,}" if least == most else f"{least:,} to {most:,}"

    useless = span([int((trial.g_means["Baseline"] == 0).sum()) for trial in trials])
    fallbacks = span([trial.clustering.n_fallbacks for trial in trials])
    text = (
        f"{learner} alone has a G-mean of 0 on {useless} of {len(trials[0].g_means)} datasets. "
        f"CDTM found under two clusters, and so was ODOC, in {fallbacks} of a seed's "
        f"{len(trials[0].clustering.folds):,} folds."
    )
    gains = [_leads("CDTM", "ODOC", trial.clustering.clustered).figure for trial in trials]
    if not np.isnan(gains).any():
        text += f" On the other folds its gain on ODOC is {min(gains):+.3f} to {max(gains):+.3f}."
    return text


def _clusters_table(clustering: Clustering) -> TextTable:
    """The clusters do not depend on the learner."""
    rows = [
        [
            dataset,
            *(f"{count:.0f}" for count in folds["clusters"].agg(["min", "median", "max"])),
            f"{folds['fallback'].sum():.0f} of {len(folds)}",
        ]
        for dataset, folds in clustering.folds.groupby("dataset")
    ]
    return TextTable(
        "clusters",
        "The clusters that CDTM found in a fold, with the first seed",
        ["Dataset", "Fewest", "Median", "Most", "Fell back to ODOC"],
        rows,
        footer=[["All", "", "", "", f"{clustering.n_fallbacks:,} of {len(clustering.folds):,}"]],
    )


def _trials(results: RunResults) -> dict[str, list[Trial]]:
    plan, scores = results.plan, results.scores
    learners = {
        cell.setting: cell.learner.name
        for protocol, cell in plan.cells
        if cell.learner and cell.method.name == "CDTM" and protocol.name == "thresholding"
    }
    imbalance = dataset_facts(plan)["imbalance"]
    trials: dict[str, list[Trial]] = {}
    for setting, learner in learners.items():
        g_means = score_table_of(plan, scores, setting, "g_mean").means.reindex(columns=_RULES)
        if len(g_means) > 1 and g_means.notna().all(axis=None):
            decimals = plan.config.statistics.decimals
            comparison = RankComparison(g_means, "CDTM", higher_is_better=True, decimals=decimals)
            seconds = scores.table(setting, "total_seconds").sum()
            trial = Trial(g_means, comparison, seconds, imbalance, Clustering.of(scores, setting))
            trials.setdefault(learner, []).append(trial)
    return trials
