"""Take each part out of LocalThreshold in turn, and print the table of docs/thresholds.md.

`--cache DIR` keeps the classifiers' scores; empty it after changing a learner or the folds.
"""

import argparse
from collections.abc import Iterator

import numpy as np
import pandas as pd
from joblib import Memory
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import MinMaxScaler

from alcs_cdtm.data.catalog import catalog, load_dataset
from alcs_cdtm.metrics import g_mean
from alcs_cdtm.registry import LEARNERS
from alcs_cdtm.thresholds import Sweep
from alcs_cdtm.thresholds.local.closeness import Closeness
from alcs_cdtm.thresholds.local.feature_space import FeatureSpace
from alcs_cdtm.thresholds.local.local_threshold import fisher_weight
from alcs_cdtm.thresholds.local.smoothing import as_columns, smoothed_offsets, spread
from alcs_cdtm.thresholds.training import Training

MULTICLASS = [
    *("glass", "ecoli", "wine", "pendigits", "yeast"),
    *("page-blocks", "newthyroid", "dermatology", "segment", "balance"),
]
FOLDS, MAX_ROWS, NOISE_COLUMNS = 5, 1200, 20

# Values for the training rows, and for the test rows.
Pair = tuple[np.ndarray, np.ndarray]


def problems() -> Iterator[tuple[str, list[str], np.ndarray, np.ndarray]]:
    """Yield each dataset's group, learners, features and class codes."""
    keel = [n for n, e in catalog().items() if e.group == "keel" and len(e.class_counts) == 2]
    for name in keel:
        data = load_dataset(name)
        yield "KEEL", ["SVM", "SVM-scale", "ELM"], data.X, np.unique(data.y, return_inverse=True)[1]
    for name in MULTICLASS:
        yield "Multi-class", ["SVM-scale", "ELM", "Forest"], *sample(name)
    for name in keel[::3]:
        X, y = sample(name)
        noise = np.random.default_rng(0).normal(size=(len(X), NOISE_COLUMNS))
        yield "Noisy", ["SVM-scale", "ELM", "Forest"], np.hstack([X, noise]), y


def sample(name: str) -> Pair:
    """Return some rows of a dataset, without the classes that cannot be in every fold."""
    data = load_dataset(name)
    rows = np.random.default_rng(0).permutation(len(data.y))[:MAX_ROWS]
    _, codes, sizes = np.unique(data.y[rows], return_inverse=True, return_counts=True)
    rows = rows[sizes[codes] >= FOLDS]
    return data.X[rows], np.unique(data.y[rows], return_inverse=True)[1]


def classifier_scores(name: str, seed: int, X: Pair, y: np.ndarray) -> list[np.ndarray]:
    """Return the out-of-fold, in-sample and test scores."""
    learner = RandomForestClassifier(30) if name == "Forest" else LEARNERS[name].build()
    training = Training(learner.set_params(random_state=seed), X[0], y)
    unseen = training.out_of_fold_scores(align=False)
    scores = unseen, training.scores, training.scorer(X[1])
    return [as_columns(training.scorer.orient(values)) for values in scores]


def closeness_variants(X: Pair, y: np.ndarray) -> dict[str, Pair]:
    space = FeatureSpace(X[0], y)
    arguments = {
        "LocalThreshold": [space],
        "No feature weights": [lambda rows: space.by_range(rows) + space.by_rank(rows)],
        "No ranks": [lambda rows: space.weights * space.by_range(rows)],
        "No ranges": [lambda rows: space.weights * space.by_rank(rows)],
        "Euclidean distance": [space, "euclidean"],
    }
    fitted = {name: Closeness(X[0], y, *rest) for name, rest in arguments.items()}
    return {name: (one.left_out(X[0]), one(X[1])) for name, one in fitted.items()}


def exact_offsets(scores: np.ndarray, y: np.ndarray) -> np.ndarray:
    if scores.shape[1] > 2:
        return Sweep().fit(scores, y, scores).offset_
    return np.array([0, Sweep().fit(scores, y == 1, scores[:, 1] - scores[:, 0]).offset_])


def predictions(
    scores: list[np.ndarray], variants: dict[str, Pair], y: np.ndarray
) -> dict[str, np.ndarray]:
    unseen, seen, test = scores

    def blend(own=unseen, near=variants["LocalThreshold"], weigh=fisher_weight):
        weight = weigh(near[0], y) / weigh(own, y)
        return own + weight * near[0], test + weight * near[1]

    def cut(pair: Pair, choose=smoothed_offsets) -> np.ndarray:
        return (pair[1] + choose(pair[0], y)).argmax(axis=1)

    return {
        **{name: cut(blend(near=near)) for name, near in variants.items()},
        "In-sample scores": cut(blend(own=seen)),
        "Equal weights": cut(blend(weigh=lambda values, y: 1 / spread(values, y))),
        "No smoothing": cut(blend(), exact_offsets),
        "No neighbours": cut((unseen, test)),
        "No classifier (NeighborScore)": cut(variants["LocalThreshold"]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", metavar="DIR")
    score = Memory(parser.parse_args().cache, verbose=0).cache(classifier_scores)

    records = []
    for group, learners, X, y in problems():
        folds = StratifiedKFold(FOLDS, shuffle=True, random_state=1).split(X, y)
        for fold, (train, test) in enumerate(folds):
            scaler = MinMaxScaler().fit(X[train])
            rows = scaler.transform(X[train]), scaler.transform(X[test])
            variants = closeness_variants(rows, y[train])
            for learner in learners:
                scores = score(learner, fold, rows, y[train])
                column = f"{group}, {learner}" if group == "KEEL" else group
                for name, labels in predictions(scores, variants, y[train]).items():
                    records.append((name, column, g_mean(y[test], labels, y.max() + 1)))
    table = pd.DataFrame(records, columns=["variant", "data", "g_mean"]).pivot_table(
        "g_mean", "variant", "data", sort=False
    )
    print(table.to_string(float_format="{:.3f}".format))


if __name__ == "__main__":
    main()
