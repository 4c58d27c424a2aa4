"""What is timed. Each function prepares its input and returns the call to put on the clock."""

from collections.abc import Callable

import numpy as np
from sklearn.datasets import make_blobs
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import make_scorer
from sklearn.model_selection import TunedThresholdClassifierCV
from sklearn.multiclass import OneVsRestClassifier

from alcs_cdtm.bundled import bundled
from alcs_cdtm.data import load_dataset
from alcs_cdtm.learners import OneVsRestLogistic
from alcs_cdtm.metrics import g_mean
from alcs_cdtm.registry import RULES, SELECTORS
from alcs_cdtm.runner.config.keys import load_config
from alcs_cdtm.runner.protocols.cold_start import PoolSplit
from alcs_cdtm.runner.protocols.learning_curve import LearningCurve, entropy_sampling
from alcs_cdtm.runner.result_cells import Workspace
from alcs_cdtm.selection import ALCS, MAED, Labeling, Selector
from alcs_cdtm.selection.base import Queries
from alcs_cdtm.selection.design.greedy_design import greedy_order
from alcs_cdtm.selection.design.maed import dense_route, graph_laplacian, upper_kernel
from alcs_cdtm.thresholds import ThresholdMover

N_PICKS = 50
N_COLUMNS = 16

Call = Callable[[], object]


class _DenseMAED(MAED):
    def queries(self, X: np.ndarray, n_classes: int) -> Queries:
        upper, mean_distance = upper_kernel(X, self.width)
        laplacian = graph_laplacian(X, self.n_neighbors, mean_distance)
        return greedy_order(dense_route(upper, self.beta * laplacian), self.alpha)


def select(method: str, n_rows: int | None = None) -> Call:
    """Make 50 picks from Pendigits, or from `n_rows` generated rows."""
    return _picks(SELECTORS[method].build(), *(_blobs(n_rows) if n_rows else _pendigits()))


def dense_maed() -> Call:
    return _picks(_DenseMAED(), *_pendigits())


def pydpc_cluster() -> Call:
    from pydpc import Cluster

    X = np.array(_pendigits()[0])
    return lambda: Cluster(X, autoplot=False)


def table4(use_wrapper: bool) -> Call:
    """Run Table 4's entropy sampling on each dataset's first fold, from ALCS's 2L picks."""
    starts = []
    for spec in load_config(bundled("configs/table4.yaml")).datasets:
        data = load_dataset(spec.name)
        train, test = LearningCurve(name="learning_curve").split(Workspace(data.X, data.y), 0)[0]
        pool = PoolSplit(
            data.X[train], data.y[train], data.X[test], data.y[test], len(data.classes)
        )
        starts.append((pool, pool.pick(ALCS(), 2 * pool.n_classes), 3 * pool.n_classes + 1))

    def wrapper() -> OneVsRestClassifier:
        # Enough steps to converge, as the table's learner must; the default 100 stops short.
        return OneVsRestClassifier(LogisticRegression(max_iter=10_000))

    learner = wrapper if use_wrapper else OneVsRestLogistic
    return lambda: [entropy_sampling(learner, *start) for start in starts]


def fit_rule(rule: str, n_rows: int, prefit: bool = False) -> Call:
    """Fit a rule on a logistic regression, which is fitted off the clock if `prefit`."""
    X, y = _two_classes(n_rows)
    model = FrozenEstimator(LogisticRegression().fit(X, y)) if prefit else LogisticRegression()
    return lambda: ThresholdMover(model, RULES[rule].build()).fit(X, y)


def tuned_threshold(n_rows: int, lean: bool) -> Call:
    """Tune with the default scorer or, if `lean`, with our G-mean, which checks no input."""
    X, y = _two_classes(n_rows)
    model = LogisticRegression().fit(X, y)
    scorer = make_scorer(g_mean, n_classes=2) if lean else "balanced_accuracy"
    tuned = TunedThresholdClassifierCV(model, scoring=scorer, cv="prefit", refit=False)
    return lambda: tuned.fit(X, y)


def _picks(selector: Selector, X: np.ndarray, y: np.ndarray) -> Call:
    return lambda: Labeling(selector, X, y.max() + 1, budget=N_PICKS).run(y.item)


def _pendigits() -> tuple[np.ndarray, np.ndarray]:
    data = load_dataset("pendigits")
    return data.X, data.y


def _blobs(n_rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Return ten overlapping Gaussian classes, the largest 100 times the smallest."""
    shares = np.geomspace(100, 1, 10)
    sizes = np.diff(np.round(n_rows * shares.cumsum() / shares.sum()), prepend=0).astype(int)
    return make_blobs(sizes, N_COLUMNS, center_box=(-2, 2), random_state=0)


def _two_classes(n_rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Return blobs so tight that CDTM's radius holds thousands of rows, with 4% positives."""
    X, blob = _blobs(n_rows)
    return 0.5 + 0.03 * X, (blob >= 6).astype(int)
