"""Measure DoubtCover and BalancedBlend with their parts taken out or replaced.

Run as ``python -m scripts.ablate_real_data [few | many | classes]``. It needs the extra `peers`.
"""

import argparse
from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from imblearn.ensemble import BalancedRandomForestClassifier
from lightgbm import LGBMClassifier
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, balanced_accuracy_score
from sklearn.model_selection import train_test_split

from alcs_cdtm.data import load_dataset
from alcs_cdtm.learners import BalancedBlend
from alcs_cdtm.learners.blend import members
from alcs_cdtm.selection import BalancedCover, DoubtCover, Labeling, RandomOrder
from alcs_cdtm.selection.margin import Margin
from scripts.noisy_tables import tables

SEEDS = [100, 101, 102]  # none was used in development
MULTI_CLASS = "glass ecoli wine pendigits yeast page-blocks newthyroid dermatology segment balance"
SEARCH_BUDGET = 100

Result = tuple[str, str, float]  # a line of the table, a column, and one value of their cell


def split(X: np.ndarray, y: np.ndarray, most: int, seed: int) -> list[np.ndarray]:
    sizes = {"train_size": min(most, len(y) * 6 // 10), "test_size": min(8000, len(y) * 4 // 10)}
    return train_test_split(X, y, stratify=y, random_state=seed, **sizes)


def stock_models(leaves: int, trees: int) -> dict[str, Any]:
    boosting = {"num_leaves": leaves, "n_estimators": trees, "min_child_samples": 10}
    return {
        "weighted logistic": LogisticRegression(class_weight="balanced", max_iter=1000),
        "balanced forest": BalancedRandomForestClassifier(random_state=0),
        "weighted boosting": LGBMClassifier(class_weight="balanced", verbose=-1, **boosting),
    }


def few() -> Iterator[Result]:
    for seed in SEEDS:
        for group, (X, y) in tables(seed):
            pool, X_test, truth, y_test = split(X, y, 3000, seed)
            for name, budget, model in trained_on_few(pool, truth, seed):
                score = 100 * balanced_accuracy_score(y_test, model.predict(X_test))
                yield name, f"{group} {budget}", score


def trained_on_few(X: np.ndarray, y: np.ndarray, seed: int) -> Iterator[tuple[str, int, Any]]:
    def trained(model: Any, rows: list[int], **pool: np.ndarray) -> Any:
        if len(set(y[rows])) < 2:
            return DummyClassifier().fit(X[rows], y[rows])
        return model.fit(X[rows], y[rows], **pool)

    selectors = [RandomOrder(random_state=seed), Margin(random_state=seed), BalancedCover()]
    random, margin, cover, doubt = (
        list(Labeling(selector, X, y.max() + 1, budget=400).run(y.item))
        for selector in (*selectors, DoubtCover())
    )
    for budget in (100, 400):
        for name, model in stock_models(leaves=2, trees=30).items():
            yield f"Random, {name}", budget, trained(model, random[:budget])
        chosen = {
            "Random": random[:budget],
            "Margin": margin[:budget],
            "BalancedCover": cover[:budget],
            "DoubtCover": doubt[:budget],
            "DoubtCover, half the labels": doubt[: budget // 2],
        }
        for name, rows in chosen.items():
            yield name, budget, trained(BalancedBlend(), rows, pool=X)
        yield "DoubtCover, no pool", budget, trained(BalancedBlend(), doubt[:budget])


def many() -> Iterator[Result]:
    def without(*names: str) -> Any:
        kept = {name: kind for name, kind in members.MEMBERS.items() if name not in names}
        return patch.dict(members.MEMBERS, kept, clear=True)

    for group, (X, y) in tables(SEEDS[0]):
        X_train, X_test, y_train, y_test = split(X, y, 6000, SEEDS[0])
        changes = {
            "BalancedBlend": nullcontext(),
            **{f"No {name}": without(name) for name in members.MEMBERS},
            "Fixed weights": patch.multiple(members, _WEIGHT_PULL=1e9, _OFFSET_PULL=1e9),
        }
        models = dict.fromkeys(changes, BalancedBlend()) | stock_models(leaves=6, trees=60)
        rare = np.bincount(y).argmin()
        for name, model in models.items():
            with changes.get(name, nullcontext()):
                model.fit(X_train, y_train)
            chances = model.predict_proba(X_test)[:, rare]
            yield name, group, 100 * balanced_accuracy_score(y_test, model.predict(X_test))
            yield name, "average precision", 100 * average_precision_score(y_test == rare, chances)


def classes() -> Iterator[Result]:
    """Count the queries until every class is found, up to the budget."""
    bundled = [("multi-class", load_dataset(name)) for name in MULTI_CLASS.split()]
    for seed in range(SEEDS[0], SEEDS[0] + 8):
        for group, (X, y) in [*((group, (d.X, d.y)) for group, d in bundled), *tables(seed)]:
            rows = np.random.default_rng(seed).permutation(len(y))[: min(1500, len(y) * 4 // 5)]
            n_classes = len(set(y[rows]))
            for selector in (DoubtCover(), BalancedCover(), RandomOrder(random_state=seed)):
                labeling = Labeling(selector, X[rows], n_classes, budget=SEARCH_BUDGET)
                while (row := labeling.ask()) is not None:
                    labeling.tell(y[rows[row]])
                    if len(set(labeling.answers.values())) == n_classes:
                        break
                yield type(selector).__name__, group, len(labeling.answers)


if __name__ == "__main__":
    studies = {"few": few, "many": many, "classes": classes}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", nargs="?", choices=studies, default="few")
    results = pd.DataFrame(
        studies[parser.parse_args().study](), columns=["line", "column", "value"]
    )
    means = results.pivot_table("value", "line", "column", sort=False)
    print(means.to_markdown(tablefmt="github", floatfmt=".1f"))
