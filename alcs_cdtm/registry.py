"""The built-in methods and learners by name. Nothing heavy loads until one is built."""

import pkgutil
from dataclasses import dataclass, field
from typing import Any

from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.limits import MAX_VALUES, Limits


@dataclass(frozen=True)
class Entry:
    """A built-in name: the class it stands for, and what to tell users about it."""

    path: str
    summary: str
    limits: Limits | None = None
    params: dict[str, Any] = field(default_factory=dict)

    def build(self, **params: Any) -> Any:
        return pkgutil.resolve_name(self.path)(**{**self.params, **params})


def _selector(path: str, summary: str, limits: Limits) -> Entry:
    return Entry(f"alcs_cdtm.selection.{path}", summary, limits)


def _rule(path: str, summary: str, limits: Limits) -> Entry:
    return Entry(f"alcs_cdtm.thresholds.{path}", summary, limits)


_CHEAP = Limits(10_000_000, 10_000, seconds=10, gib=1)
_LINEAR = Limits(2_000_000, 5_000, seconds=60, gib=1)
_NEIGHBORS = Limits(1_000_000, 5_000, seconds=300, gib=1)
_PAIRWISE = Limits(200_000, 5_000, seconds=300, gib=0.3, time_power=2)
_MATRIX = Limits(15_000, 5_000, seconds=60, gib=5.5, time_power=2, memory_power=2)
_FACTORISED = Limits(20_000, 5_000, seconds=400, gib=6, time_power=3, memory_power=2)

SELECTORS = {
    "Random": _selector("random_order:RandomOrder", "rows in random order", _CHEAP),
    "HSAL": _selector("density.hsal:HSAL", "hierarchical sampling on a Ward tree", _PAIRWISE),
    "ALEC": _selector("density.alec:ALEC", "density peaks, a fixed quota per block", _PAIRWISE),
    "MAED": _selector("design.maed:MAED", "manifold-adaptive experimental design", _FACTORISED),
    "FISTA-LOCP": _selector(
        "design.fista_locp:FistaLOCP", "exclusive sparsity; close to random as published", _MATRIX
    ),
    "ALCS": _selector("density.alcs:ALCS", "cycles through merged density clusters", _PAIRWISE),
    "BalancedCover": _selector(
        "cover.balanced_cover:BalancedCover",
        "class-balanced greedy medoids; nothing to tune",
        _LINEAR,
    ),
    "KMeans": _selector(
        "cover.kmeans_centres:KMeansCentres", "rows nearest k-means centres", _LINEAR
    ),
    "TED": _selector("design.ted:TED", "transductive experimental design", _MATRIX),
    "TypiClust": _selector("peers:TypiClust", "typical rows of clusters (extra: peers)", _MATRIX),
    "MaxHerding": _selector("peers:MaxHerding", "kernel coverage (extra: peers)", _MATRIX),
    "CoreSet": _selector("peers:CoreSet", "farthest row first (extra: peers)", _LINEAR),
    "ProbCover": _selector("peers:ProbCover", "ball coverage (extra: peers)", _MATRIX),
}

RULES = {
    "Baseline": _rule("global_rules.baseline:Baseline", "the classifier's own threshold", _CHEAP),
    "THR": _rule("global_rules.thr:THR", "a shift from the class counts", _CHEAP),
    "OTHR": _rule("global_rules.othr:OTHR", "best cut below a missed minority row", _CHEAP),
    "ODOC": _rule(
        "global_rules.odoc:ODOC", "golden-section or particle-swarm search for G-mean", _CHEAP
    ),
    "CDTM": _rule("cdtm:CDTM", "ODOC per density cluster of the majority", _PAIRWISE),
    "Sweep": _rule("global_rules.sweep:Sweep", "the exact best cut on the training scores", _CHEAP),
    "LocalThreshold": _rule(
        "local.local_threshold:LocalThreshold",
        "a threshold per row, from its neighbours",
        _NEIGHBORS,
    ),
    "NeighborScore": _rule(
        "local.neighbor_score:NeighborScore", "LocalThreshold's control: no classifier", _NEIGHBORS
    ),
    "TunedThreshold": _rule("peers:TunedThreshold", "scikit-learn's tuned cut, by G-mean", _CHEAP),
    "ClassWeight": _rule("peers:ClassWeight", "refit with balanced class weights", _CHEAP),
    "SMOTE": _rule("peers:SMOTE", "refit on synthetic minority rows (extra: peers)", _PAIRWISE),
}

LEARNERS = {
    "Logistic": Entry(
        "alcs_cdtm.learners.logistic:OneVsRestLogistic", "one-versus-rest logistic regression"
    ),
    "SVM": Entry("sklearn.svm:SVC", "RBF SVM with the CDTM paper's γ", params={"gamma": 0.01}),
    "SVM-scale": Entry("sklearn.svm:SVC", "RBF SVM with γ from the data's variance"),
    "ELM": Entry("alcs_cdtm.learners.elm:ELMClassifier", "extreme learning machine, 20 units"),
}


def canonical_name(name: str, entries: dict[str, Entry], kind: str = "method") -> str:
    """Return the built-in spelling of `name`, whatever its letter case."""
    for known in entries:
        if known.casefold() == name.casefold():
            return known
    raise InputError(f"Unknown {kind} '{name}'. {suggestion(name, entries)}")


def check_size(method: object, n_rows: int, n_columns: int) -> None:
    """Refuse an input past a built-in method's limits. Other methods have none."""
    path = f"{type(method).__module__}:{type(method).__name__}"
    for entries, preferred in ((SELECTORS, ["BalancedCover", "Random"]), (RULES, ["ODOC"])):
        limits = {name: entry.limits for name, entry in entries.items() if entry.limits}
        for name, limit in limits.items():
            if entries[name].path != path or limit.admit(n_rows, n_columns):
                continue
            fitting = [other for other in preferred if limits[other].admit(n_rows, n_columns)]
            advice = f"{fitting[0]} fits this size." if fitting else "Use fewer rows or columns."
            raise InputError(
                f"{name} takes at most {limit} and {MAX_VALUES:,} values. These {n_rows:,} rows "
                f"by {n_columns:,} columns would need {limit.estimate(n_rows, n_columns)}. {advice}"
            )
