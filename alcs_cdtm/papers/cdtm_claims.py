"""The claims in the CDTM paper's prose, each tried against our runs, seed by seed."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import pandas as pd

from alcs_cdtm.experiments.execution.plan import Plan
from alcs_cdtm.papers.cdtm_folds import Clustering
from alcs_cdtm.reporting.comparison import Comparison
from alcs_cdtm.reporting.findings import Results, find
from alcs_cdtm.reporting.grid import Grid
from alcs_cdtm.reporting.result_frames import Scores
from alcs_cdtm.reporting.tables import dataset_facts
from alcs_cdtm.stats import ALPHA, wilcoxon

_RULES = ["Baseline", "THR", "OTHR", "ODOC", "CDTM"]
_PAPERS_DATASETS = 40
_COUNT_SLACK = 2
HIGH_IMBALANCE = 9
_SLIGHTLY_SLOWER = 1.5


@dataclass(frozen=True)
class Trial:
    """The five rules' results with one learner and one seed."""

    g_means: pd.DataFrame
    comparison: Comparison
    seconds: pd.Series
    imbalance: pd.Series
    clustering: Clustering


# Whether the claim holds in a trial, and the number that says so.
Verdict = tuple[bool, float]


def _best_on(method: str, claimed: int, trial: Trial) -> Verdict:
    count = trial.comparison.best_counts[method]
    return abs(count - claimed) <= _COUNT_SLACK, count


def _lowest_rank(trial: Trial) -> Verdict:
    ranks = trial.comparison.mean_ranks
    gap = ranks["CDTM"] - ranks.drop("CDTM").min()
    return gap < 0, gap


def _holm_pattern(beaten: set[str], trial: Trial) -> Verdict:
    tests = trial.comparison.holm.items()
    ours = {method for method, test in tests if test.statistic > 0 and test.p_value < ALPHA}
    return ours == beaten, len(ours)


def _beats(winner: str, loser: str, trial: Trial, least_imbalance: float = 0) -> Verdict:
    return _is_ahead(trial.g_means[trial.imbalance > least_imbalance], winner, loser)


def _beats_where_it_clustered(trial: Trial) -> Verdict:
    return _is_ahead(trial.clustering.clustered, "CDTM", "ODOC")


def _is_ahead(rows: pd.DataFrame, winner: str, loser: str) -> Verdict:
    gain = (rows[winner] - rows[loser]).mean()
    return gain > 0 and wilcoxon(*rows[[winner, loser]].to_numpy().T).p_value < ALPHA, gain


def _time_order(trial: Trial) -> Verdict:
    seconds, searches = trial.seconds, trial.seconds[["OTHR", "ODOC"]]
    in_order = seconds["Baseline"] < seconds["THR"] < searches.min()
    return in_order and searches.max() < seconds["CDTM"], seconds["CDTM"] / seconds["Baseline"]


def _slightly_slower(trial: Trial) -> Verdict:
    ratio = trial.seconds["CDTM"] / trial.seconds["ODOC"]
    return ratio <= _SLIGHTLY_SLOWER, ratio


_BOTH = ("SVM", "ELM")
_GAIN = ("gain in G-mean", "+.3f")
_COUNT = ("datasets", ".1f")
_BEATEN = ("rules beaten", ".0f")
_CLAIMS: list[tuple[str, tuple[str, ...], tuple[str, str], Callable[[Trial], Verdict]]] = [
    ("CDTM is best on 18 datasets", ("SVM",), _COUNT, partial(_best_on, "CDTM", 18)),
    ("ODOC is best on 13", ("SVM",), _COUNT, partial(_best_on, "ODOC", 13)),
    ("OTHR is best on 6", ("SVM",), _COUNT, partial(_best_on, "OTHR", 6)),
    ("CDTM is best on 22 datasets", ("ELM",), _COUNT, partial(_best_on, "CDTM", 22)),
    ("CDTM has the lowest mean rank", _BOTH, ("rank behind the best rival", "+.2f"), _lowest_rank),
    ("Holm: CDTM beats all but ODOC", ("SVM",), _BEATEN, partial(_holm_pattern, set(_RULES[:3]))),
    ("Holm: CDTM beats Baseline, THR", ("ELM",), _BEATEN, partial(_holm_pattern, set(_RULES[:2]))),
    ("OTHR beats THR", _BOTH, _GAIN, partial(_beats, "OTHR", "THR")),
    ("ODOC beats THR", _BOTH, _GAIN, partial(_beats, "ODOC", "THR")),
    ("ODOC beats OTHR", _BOTH, _GAIN, partial(_beats, "ODOC", "OTHR")),
    ("CDTM beats ODOC", _BOTH, _GAIN, partial(_beats, "CDTM", "ODOC")),
    ("CDTM beats ODOC where it clustered", _BOTH, _GAIN, _beats_where_it_clustered),
    (
        "CDTM beats ODOC at high imbalance",
        _BOTH,
        _GAIN,
        partial(_beats, "CDTM", "ODOC", least_imbalance=HIGH_IMBALANCE),
    ),
    ("Time: Baseline < THR < OTHR, ODOC < CDTM", _BOTH, ("CDTM / Baseline", ".2f"), _time_order),
    ("CDTM is only slightly slower", _BOTH, ("CDTM / ODOC", ".2f"), _slightly_slower),
]


def claims_grids(results: Results) -> list[Grid]:
    """Return the table of verdicts, unless the run lacks what the claims are about."""
    trials = _trials(results.plan, results.scores)
    grid = verdicts(trials, len(results.plan.inputs))
    return (
        [grid, *(_clusters_grid(each) for each in list(trials.values())[:1])] if grid.rows else []
    )


def _circumstances(learner: str, trials: list[Trial]) -> str:
    """Say what a verdict rests on: whether the learner works, and whether CDTM clustered."""

    def span(counts: Iterable[int]) -> str:
        seen = list(counts)
        return " to ".join(dict.fromkeys(f"{count:,}" for count in (min(seen), max(seen))))

    useless = span(int((trial.g_means["Baseline"] == 0).sum()) for trial in trials)
    fallbacks = span(trial.clustering.n_fallbacks for trial in trials)
    return (
        f"{learner} alone has a G-mean of 0 on {useless} of {len(trials[0].g_means)} datasets. "
        f"CDTM found under two clusters, and so was ODOC, in {fallbacks} of a seed's "
        f"{len(trials[0].clustering.folds):,} folds."
    )


def _clusters_grid(trials: list[Trial]) -> Grid:
    """The clusters do not depend on the learner."""
    folds = trials[0].clustering.folds
    rows = [
        [
            dataset,
            *(f"{count:.0f}" for count in each["clusters"].agg(["min", "median", "max"])),
            f"{each['fallback'].sum():.0f} of {len(each)}",
        ]
        for dataset, each in folds.groupby("dataset")
    ]
    return Grid(
        "clusters",
        "The clusters that CDTM found in a fold, with the first seed",
        ["Dataset", "Fewest", "Median", "Most", "Fell back to ODOC"],
        rows,
        footer=[["All", "", "", "", f"{trials[0].clustering.n_fallbacks:,} of {len(folds):,}"]],
    )


def verdicts(trials: dict[str, list[Trial]], n_datasets: int) -> Grid:
    rows = []
    for claim, learners, (unit, style), judge in _CLAIMS:
        for learner in learners:
            if learner in trials:
                holds, figures = zip(*map(judge, trials[learner]), strict=True)
                word = "holds" if all(holds) else "mixed" if any(holds) else "fails"
                measured = f"{unit}: {min(figures):{style}} to {max(figures):{style}}"
                verdict = f"{word} ({sum(holds)} of {len(holds)})"
                if (unit, style) == _COUNT and n_datasets != _PAPERS_DATASETS:
                    verdict = f"needs {_PAPERS_DATASETS} datasets"
                rows.append([claim, learner, measured, verdict])
    notes = [
        *(_circumstances(learner, its_trials) for learner, its_trials in trials.items()),
        f"A verdict counts the seeds on which the claim holds; n = {n_datasets} datasets.",
        f"The rules are ours: a count holds within {_COUNT_SLACK} datasets, tied methods splitting "
        f"the credit; 'beats' needs a higher mean and a Wilcoxon p below {ALPHA}; high imbalance "
        f"is a ratio above {HIGH_IMBALANCE}; 'slightly' is at most {_SLIGHTLY_SLOWER} times. "
        "Times include the base learner and vary with the machine.",
    ]
    header = ["Claim", "Learner", "Measured, range over seeds", "Verdict"]
    title = "The CDTM paper's claims"
    return Grid("claims", title, header, rows, notes=notes, text_columns=4)


def _trials(plan: Plan, scores: Scores) -> dict[str, list[Trial]]:
    learners = {
        cell.setting: cell.learner.name
        for _, cell in plan.cells
        if cell.learner and cell.method.name == "CDTM"
    }
    imbalance = dataset_facts(plan)["imbalance"]
    trials: dict[str, list[Trial]] = {}
    for setting, learner in learners.items():
        g_means = find(plan, scores, setting, "g_mean").means.reindex(columns=_RULES)
        if len(g_means) > 1 and g_means.notna().all(axis=None):
            decimals = plan.config.statistics.decimals
            comparison = Comparison(g_means, "CDTM", higher_is_better=True, decimals=decimals)
            seconds = scores.table(setting, "total_seconds").sum()
            trial = Trial(g_means, comparison, seconds, imbalance, Clustering.of(scores, setting))
            trials.setdefault(learner, []).append(trial)
    return trials
