"""The built-in methods and learners by name. Nothing heavy loads until one is built."""

import inspect
import pkgutil
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.limits import CHEAP, FACTORISED, LINEAR, MATRIX, PAIRWISE, Limits, limits_of

DEFAULT_SELECTOR, SEEKER = "DoubtCover", "Seek"


@dataclass(frozen=True)
class Entry:
    """A built-in name: the class it stands for, and what to tell users about it."""

    path: str
    summary: str
    params: dict[str, Any] = field(default_factory=dict)
    known_limits: Limits | None = None  # a selector's, for a refusal before its class is loaded

    @property
    def limits(self) -> Limits | None:
        return self.known_limits or limits_of(pkgutil.resolve_name(self.path))

    def build(self, **params: Any) -> Any:
        return pkgutil.resolve_name(self.path)(**{**self.params, **params})

    def seeded(self, seed: int) -> Any:
        """Build it with this `random_state`, if it takes one."""
        takes_seed = "random_state" in inspect.signature(pkgutil.resolve_name(self.path)).parameters
        return self.build(random_state=seed) if takes_seed else self.build()


def _selector(path: str, summary: str, limits: Limits) -> Entry:
    return Entry(f"alcs_cdtm.selection.{path}", summary, known_limits=limits)


def _rule(path: str, summary: str) -> Entry:
    return Entry(f"alcs_cdtm.thresholds.{path}", summary)


SELECTORS = {
    "Random": _selector("random_order:RandomOrder", "rows in random order", CHEAP),
    "HSAL": _selector("density.hsal:HSAL", "hierarchical sampling on a Ward tree", PAIRWISE),
    "ALEC": _selector("density.alec:ALEC", "density peaks, a fixed quota per block", PAIRWISE),
    "MAED": _selector("design.maed:MAED", "manifold-adaptive experimental design", FACTORISED),
    "FISTA-LOCP": _selector(
        "design.fista_locp:FistaLOCP", "exclusive sparsity; close to random as published", MATRIX
    ),
    "ALCS": _selector("density.alcs:ALCS", "cycles through merged density clusters", PAIRWISE),
    "BalancedCover": _selector(
        "cover.balanced_cover:BalancedCover",
        "class-balanced greedy medoids; nothing to tune",
        LINEAR,
    ),
    "DoubtCover": _selector(
        "cover.doubt_cover:DoubtCover",
        "finds the classes, then asks what a model most needs",
        LINEAR,
    ),
    "Margin": _selector(
        "model_based.margin:Margin", "smallest margin of a weighted logistic regression", LINEAR
    ),
    "US-C": _selector(
        "model_based.uncertainty:LearnerUncertainty", "nearest to the learner's boundary", LINEAR
    ),
    "US-NC": _selector(
        "model_based.uncertainty:LogisticUncertainty", "largest entropy of a logistic model", LINEAR
    ),
    "QBC": _selector(
        "model_based.committee:QueryByCommittee", "most divided vote of four classifiers", LINEAR
    ),
    "Core-Set": _selector(
        "model_based.core_set:FarthestFirst", "farthest from every labelled row", LINEAR
    ),
    "Hier": _selector("density.hsal:Hier", "HSAL that learns from the labels of a start", PAIRWISE),
    "Seek": _selector("seek:Seek", "the rows of one class first, for screening", LINEAR),
    "KMeans": _selector(
        "cover.kmeans_centres:KMeansCentres", "rows nearest k-means centres", LINEAR
    ),
    "TED": _selector("design.ted:TED", "transductive experimental design", MATRIX),
    "RRSS": _selector("design.rrss:RRSS", "robust representation, structured sparsity", PAIRWISE),
    "TypiClust": _selector("peers:TypiClust", "typical rows of clusters (extra: peers)", MATRIX),
    "MaxHerding": _selector("peers:MaxHerding", "kernel coverage (extra: peers)", MATRIX),
    "CoreSet": _selector("peers:CoreSet", "farthest row first (extra: peers)", LINEAR),
    "ProbCover": _selector("peers:ProbCover", "ball coverage (extra: peers)", MATRIX),
}

RULES = {
    "Baseline": _rule("global_rules.baseline:Baseline", "the classifier's own threshold"),
    "THR": _rule("global_rules.thr:THR", "a shift from the class counts"),
    "OTHR": _rule("global_rules.othr:OTHR", "best threshold below a missed minority row"),
    "ODOC": _rule("global_rules.odoc:ODOC", "golden-section or particle-swarm search for G-mean"),
    "CDTM": _rule("cdtm:CDTM", "ODOC per density cluster of the majority"),
    "Sweep": _rule("global_rules.sweep:Sweep", "the exact best threshold on the training scores"),
    "LocalThreshold": _rule(
        "local.local_threshold:LocalThreshold",
        "a threshold per row, from its neighbours",
    ),
    "NeighborScore": _rule(
        "local.neighbor_score:NeighborScore", "LocalThreshold's control: no classifier"
    ),
    "ObjectiveCut": _rule(
        "global_rules.objective_cut:ObjectiveCut", "the threshold for a goal, such as a precision"
    ),
    "TunedThreshold": _rule("peers:TunedThreshold", "scikit-learn's tuned threshold, by G-mean"),
    "ClassWeight": _rule("peers:ClassWeight", "refit with balanced class weights"),
    "SMOTE": _rule("peers:SMOTE", "refit on synthetic minority rows (extra: peers)"),
}

LEARNERS = {
    "BalancedBlend": Entry(
        "alcs_cdtm.learners.blend.balanced_blend:BalancedBlend",
        "Bayesian logistic model, boosting and a forest, weighed out of fold",
    ),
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


def find_selector(name: str) -> tuple[str, Entry]:
    """Return a selector's own spelling and its entry: a built-in one, or a user's module:Class."""
    if ":" not in name:
        known = canonical_name(name, SELECTORS)
        return known, SELECTORS[known]
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        found = pkgutil.resolve_name(name)
    except Exception as error:  # importing runs the user's code, which may raise anything
        raise InputError(
            f"The method '{name}' cannot be imported ({type(error).__name__}: {error}). Write "
            "module:Class, with the module installed or in the working folder."
        ) from error
    if not (inspect.isclass(found) and (hasattr(found, "queries") or hasattr(found, "select"))):
        raise InputError(f"'{name}' is no selector. Derive it from alcs_cdtm.selection.Strategy.")
    try:
        inspect.signature(found).bind()
    except TypeError as error:
        raise InputError(f"'{name}' must have a default for every argument: {error}.") from error
    return name, Entry(name, "a method of your own")
