"""Write the tables that the configs beside this script read, into results/data/.

Run it from the repository's root, as ``python -m scripts.ablation_data``.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit
from sklearn.datasets import load_digits, make_classification

from alcs_cdtm.data import Dataset, load_dataset
from alcs_cdtm.features.schema import NUMBER

Data = tuple[np.ndarray | pd.DataFrame, np.ndarray]

FOLDER = Path("results/data")
GENERATED_ROWS = 9000
LEVEL_COUNTS = [2, 2, 2, 3, 3, 4, 5, 7, 12, 25]
RARE_SHARES = [0.04, 0.07, 0.1, 0.15, 0.25]
# A real table, the column that becomes its label if any, and the strong columns that it loses.
NOISIER = [
    ("nass-cds", None, ["dvcat", "weight"]),
    ("nass-cds", "seatbelt", []),
    ("telco", None, ["tenure", "Contract", "TotalCharges", "MonthlyCharges", "InternetService"]),
    ("telco", "SeniorCitizen", []),
    ("lending-club", None, ["int_rate", "sub_grade"]),
    ("attrition", None, ["OverTime"]),
    ("stroke", "hypertension", []),
    ("mlc-churn", None, ["total_day_minutes", "total_day_charge"]),
]
TEXTS = ["banking77-tail", "sms-spam", "nagtegaal", "kitchenham"]
CATEGORIES_SEED = 100  # not used while the methods were developed
RARE_CLASS_SIZES = [600_000, 300_000, 98_900, 1000, 100]


def tables() -> Iterator[tuple[str, Data]]:
    """Yield each table with its path in the folder."""
    for number, (name, label, dropped) in enumerate(NOISIER):
        yield f"noisy/noisier-{number}-{name}", noisier(name, label, dropped)
    for number in range(8):
        rng = np.random.default_rng([CATEGORIES_SEED, number])
        yield f"noisy/generated-{number}", categories(rng, by_rules=number >= 5)
    for seed in range(10):
        yield f"mixtures/mixture-{seed}", mixture(seed)
        yield f"digits/digits-{seed}", long_tailed_digits(seed)
    for separation in (4, 6, 8):
        yield f"rare/{separation}-apart", rare_classes(separation)
    for name in TEXTS:
        data = load_dataset(name)
        yield f"texts/{name}", (text_columns(data), data.y)


def noisier(name: str, label: str | None, dropped: list[str]) -> Data:
    """Return a real table as categories alone, with its numbers cut into quarters."""
    data = load_dataset(name)
    table = pd.DataFrame(data.X, columns=data.feature_names).drop(columns=dropped)
    y = pd.factorize(table.pop(label))[0] if label else data.y
    numbers = [feature.name for feature in data.schema.features if feature.kind == NUMBER]
    for column in table.columns[table.columns.isin(numbers) & (table.nunique() > 6)]:
        table[column] = pd.qcut(table[column], 4, duplicates="drop")
    return one_hot(table), y


def categories(rng: np.random.Generator, by_rules: bool) -> Data:
    """Return correlated categories with uneven levels, and a weakly related rare class.

    The log odds are mostly a sum of the columns' effects, or else a sum of rules on two columns.
    """
    factors = rng.normal(size=(GENERATED_ROWS, rng.integers(2, 5)))
    levels, effects = [], []
    for _ in range(rng.integers(6, 22)):
        shared, link = standard(factors @ rng.normal(size=factors.shape[1])), rng.uniform(0, 0.8)
        hidden = link**0.5 * shared + (1 - link) ** 0.5 * rng.normal(size=GENERATED_ROWS)
        n_levels = rng.choice(LEVEL_COUNTS)
        shares = rng.dirichlet(np.full(n_levels, 1.2))
        levels.append(np.searchsorted(np.quantile(hidden, shares.cumsum()[:-1]), hidden))
        trend = rng.normal() * np.linspace(-1.5, 1.5, n_levels)
        effects.append((trend + rng.normal(size=n_levels))[levels[-1]])
    parts = np.column_stack(effects)
    parts -= parts.mean(axis=0)
    pairs = [rng.choice(len(levels), 2, replace=False) for _ in range(4)]
    rules = standard(sum(rng.normal() * (parts[:, pair] > 0).all(axis=1) for pair in pairs))
    strengths = rng.normal(size=len(levels)) * rng.exponential(size=len(levels))
    sums = standard(parts @ strengths) + rng.uniform(0, 0.6) * factors[:, 0]
    odds = rng.uniform(0.45, 1.4) * standard(rules + 0.3 * sums if by_rules else sums + 0.3 * rules)
    share = rng.choice(RARE_SHARES)
    offset = brentq(lambda shift: expit(odds + shift).mean() - share, -20, 20)
    y = rng.random(GENERATED_ROWS) < expit(odds + offset)
    return one_hot(pd.DataFrame(np.column_stack(levels))), y.astype(int)


def mixture(seed: int) -> Data:
    """Return imbalanced Gaussian classes. The seed draws their number, sizes and overlap."""
    rng = np.random.default_rng(seed)
    n_classes, n_features = int(rng.integers(2, 9)), int(rng.integers(4, 17))
    shares = np.geomspace(1, 1 / rng.uniform(2, 30), n_classes)
    return make_classification(
        int(rng.integers(300, 1500)),
        n_features,
        n_informative=n_features,
        n_redundant=0,
        n_classes=n_classes,
        n_clusters_per_class=int(rng.integers(1, 3)),
        weights=list(shares / shares.sum()),
        flip_y=0,
        class_sep=rng.uniform(1, 3),
        random_state=seed,
    )


def long_tailed_digits(seed: int) -> Data:
    """Return digits of 64 pixels, with the classes thinned to 10 : 1 in a random order."""
    X, y = load_digits(return_X_y=True)
    rng = np.random.default_rng(seed)
    is_kept = rng.random(len(y)) < rng.permutation(np.geomspace(1, 0.1, 10))[y]
    return X[is_kept], y[is_kept]


def rare_classes(separation: float) -> Data:
    """Return a million rows of five unit Gaussians, whose centres are all `separation` apart."""
    rng = np.random.default_rng(0)
    y = rng.permutation(np.repeat(np.arange(5), RARE_CLASS_SIZES))
    centres = np.linalg.qr(rng.normal(size=(16, 5)))[0].T * separation / np.sqrt(2)
    return (centres[y] + rng.normal(size=(len(y), 16))).astype(np.float32), y


def text_columns(data: Dataset) -> pd.DataFrame:
    """Return the texts of a built-in dataset, whose `X` holds only keys to them."""
    columns = zip(data.schema.features, data.X.T, strict=True)
    return pd.DataFrame({feature.name: feature.contents.texts(keys) for feature, keys in columns})


def one_hot(table: pd.DataFrame) -> np.ndarray:
    return pd.get_dummies(table, columns=table.columns).to_numpy(float)


def standard(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / (values.std() or 1)


if __name__ == "__main__":
    for name, (X, y) in tables():
        path = FOLDER / f"{name}.parquet"
        path.parent.mkdir(parents=True, exist_ok=True)
        pd.DataFrame(X).rename(columns=str).assign(label=y).to_parquet(path, index=False)
