"""Tables for developing the default methods: real ones, noisier versions, and generated ones."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit

from alcs_cdtm.data import load_dataset
from alcs_cdtm.data.catalog import catalog
from alcs_cdtm.features.preparation import Preparation
from alcs_cdtm.features.schema import NUMBER

Data = tuple[np.ndarray, np.ndarray]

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


def tables(seed: int) -> Iterator[tuple[str, Data]]:
    """Yield each table with the name of its group. The seed draws the generated ones."""
    for name, entry in catalog().items():
        if entry.group == "real":
            data = load_dataset(name)
            yield "real", (Preparation(data.schema).fit_transform(data.X), data.y)
    for name, label, dropped in NOISIER:
        yield "noisier", noisier(name, label, dropped)
    for number in range(8):
        yield "generated", generated(np.random.default_rng([seed, number]), by_rules=number >= 5)


def noisier(name: str, label: str | None, dropped: list[str]) -> Data:
    """Return a real table as categories alone, with its numbers cut into quarters."""
    data = load_dataset(name)
    table = pd.DataFrame(data.X, columns=data.feature_names).drop(columns=dropped)
    y = pd.factorize(table.pop(label))[0] if label else data.y
    numbers = [feature.name for feature in data.schema.features if feature.kind == NUMBER]
    for column in table.columns[table.columns.isin(numbers) & (table.nunique() > 6)]:
        table[column] = pd.qcut(table[column], 4, duplicates="drop")
    return one_hot(table), y


def generated(rng: np.random.Generator, by_rules: bool) -> Data:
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


def one_hot(table: pd.DataFrame) -> np.ndarray:
    return pd.get_dummies(table, columns=table.columns).to_numpy(float)


def standard(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / (values.std() or 1)
