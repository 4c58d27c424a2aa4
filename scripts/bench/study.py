"""What the runner adds to a study's fits, and what one more metric costs."""

import tempfile
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from joblib import Parallel, cpu_count, delayed
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import RepeatedStratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC

from alcs_cdtm import experiments
from alcs_cdtm.data import Dataset, load_dataset

HEADER = ["Study", "Bare loop, s", "Cold run, s", "Ratio", "A new metric, s", "Share of the run"]
_DATASETS = "glass0 glass1 ecoli1 ecoli2 haberman pima wisconsin yeast1 yeast3 vehicle0"
_PENALTIES = [0.1, 0.3, 1.0, 3.0, 10.0]
_FOLDS = 5
_RUNS = 3


def cheap_cells(name: str, repeats: int) -> list[str]:
    """A cell is five folds of a logistic regression. Both sides start with their workers ready."""
    datasets = [load_dataset(each) for each in _DATASETS.split()]
    config = {
        "protocol": {"name": "thresholding", "folds": _FOLDS, "repeats": repeats},
        "datasets": datasets,
        "methods": [{"class": LogisticRegression, "sweep": {"C": _PENALTIES}}],
        "metrics": ["balanced_accuracy"],
        "figures": [],
    }
    times = []
    for _ in range(_RUNS):
        _bare_loop(datasets, 1)
        bare = _seconds(_bare_loop, datasets, repeats)
        with tempfile.TemporaryDirectory() as warm_up, tempfile.TemporaryDirectory() as out:
            experiments.run(config | {"datasets": datasets[:1]}, warm_up)
            cold = _seconds(experiments.run, config, out)
            more = _seconds(
                experiments.run, config | {"metrics": ["balanced_accuracy", "mcc"]}, out
            )
        times.append((bare, cold, more))
    bare, cold, more = map(min, zip(*times, strict=True))
    ratios = f"{cold / bare:.2f}", f"{more / cold:.3f}"
    return [name, f"{bare:.1f}", f"{cold:.1f}", ratios[0], f"{more:.2f}", ratios[1]]


def _seconds(job: Callable[..., Any], *arguments: Any) -> float:
    start = time.perf_counter()
    job(*arguments)
    return time.perf_counter() - start


def _bare_loop(datasets: list[Dataset], repeats: int) -> None:
    splitter = RepeatedStratifiedKFold(n_splits=_FOLDS, n_repeats=repeats, random_state=0)
    Parallel(cpu_count())(
        delayed(_fold_score)(make_pipeline(MinMaxScaler(), LogisticRegression(C=C)), data, *split)
        for data in datasets
        for split in splitter.split(data.X, data.y)
        for C in _PENALTIES
    )


def _fold_score(model: Any, data: Dataset, train: Any, test: Any) -> float:
    fitted = clone(model).fit(data.X[train], data.y[train])
    return float(balanced_accuracy_score(data.y[test], fitted.predict(data.X[test])))


CURVE_HEADER = ["Learning curves", "Bare loop, s", "The runner, s", "Ratio"]
_START = 20


def curves(name: str, repeats: int) -> list[str]:
    """Uncertainty sampling with an SVM, scored after every label. Both sides use every core."""
    data = load_dataset("ecoli1")
    protocol = {"name": "active_learning", "test_size": 0.4, "repeats": repeats, "budgets": "all"}
    protocol |= {"start_labels": _START, "learners": [SVC(gamma="auto")]}
    config = {"protocol": protocol, "datasets": [data], "methods": ["US-C"], "figures": []}
    config["metrics"] = ["area_accuracy"]

    def bare_loop(n_trials: int) -> None:
        Parallel(cpu_count())(delayed(_bare_curve)(data, trial) for trial in range(n_trials))

    times = []
    for _ in range(_RUNS):
        bare_loop(cpu_count())
        bare = _seconds(bare_loop, repeats)
        with tempfile.TemporaryDirectory() as warm_up, tempfile.TemporaryDirectory() as out:
            experiments.run(config | {"protocol": protocol | {"repeats": cpu_count()}}, warm_up)
            times.append((bare, _seconds(experiments.run, config, out)))
    bare, ours = map(min, zip(*times, strict=True))
    return [name, f"{bare:.1f}", f"{ours:.1f}", f"{ours / bare:.2f}"]


def _bare_curve(data: Dataset, trial: int) -> list[float]:
    rows = np.random.default_rng(trial).permutation(len(data.y))
    pool, test = np.split(rows, [int(0.6 * len(rows))])
    X, y = StandardScaler().fit(data.X[pool]).transform(data.X), data.y
    shuffled = np.random.default_rng(trial).permutation(pool).tolist()
    labelled, others, scores = shuffled[:_START], shuffled[_START:], []
    while True:
        model = SVC(gamma="auto").fit(X[labelled], y[labelled])
        scores.append(float(np.mean(model.predict(X[test]) == y[test])))
        if not others:
            return scores
        labelled.append(others.pop(np.abs(model.decision_function(X[others])).argmin()))
