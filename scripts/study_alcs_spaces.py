"""Compare ALCS in other spaces with ALCS as it is. Prints the table of docs/alcs.md."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.stats import wilcoxon
from sklearn.datasets import load_digits

from alcs_cdtm.selection import ALCS, RandomOrder
from alcs_cdtm.selection.base import Queries
from alcs_cdtm.selection.density.spaces import standardised
from scripts.study_alcs_k import Case, cases, generated_cases, real_cases, scores

NOISE_COLUMNS = 100
N_TAILS = 20


class Standardised(ALCS):
    """The simplest rival of a learned metric."""

    def queries(self, X: np.ndarray, n_classes: int) -> Queries:
        return super().queries(standardised(X), n_classes)


SELECTORS = {
    "ALCS": ALCS(),
    "Random": RandomOrder(),
    "standardised columns": Standardised(),
    "learn_metric": ALCS(learn_metric=True),
    "n_components=5": ALCS(n_components=5),
    "n_components=10": ALCS(n_components=10),
    "n_components=20": ALCS(n_components=20),
}


def noisy_cases() -> Iterator[Case]:
    """The real datasets, standardised, among columns of noise with the same spread."""
    rng = np.random.default_rng(0)
    for name, X, y, pool, test in real_cases():
        noise = rng.normal(size=(len(X), NOISE_COLUMNS))
        yield name, np.hstack([standardised(X), noise]), y, pool, test


def digit_cases() -> Iterator[Case]:
    """64 pixels, with the classes thinned to a tail of 10 : 1 in a random order."""
    X, y = load_digits(return_X_y=True)
    for seed in range(N_TAILS):
        rng = np.random.default_rng(seed)
        kept = rng.random(len(y)) < rng.permutation(np.geomspace(1, 0.1, 10))[y]
        yield next(cases(str(seed), X[kept], y[kept], seed))


def study(all_cases: Iterator[Case]) -> pd.Series:
    """Return "DCC / F1" for each selector. A star marks a Wilcoxon p below 0.05 against ALCS."""
    records = []
    for seed, case in enumerate(all_cases):
        SELECTORS["Random"].set_params(random_state=seed)
        records += [(name, case[0], *scores(case, each)) for name, each in SELECTORS.items()]
    frame = pd.DataFrame(records, columns=["selector", "dataset", "DCC", "F1"])
    means = frame.groupby(["selector", "dataset"]).mean().sort_index()

    def text(name: str, metric: str) -> str:
        gains = means.loc[name, metric] - means.loc["ALCS", metric]
        differs = gains.any() and wilcoxon(gains).pvalue < 0.05
        return f"{means.loc[name, metric].mean():.1f}{'*' * int(differs)}"

    return pd.Series({name: f"{text(name, 'DCC')} / {text(name, 'F1')}" for name in SELECTORS})


if __name__ == "__main__":
    parts = {
        "Real": real_cases(),
        "Generated": generated_cases(),
        "Noisy": noisy_cases(),
        "Digits": digit_cases(),
    }
    print(pd.DataFrame({name: study(part) for name, part in parts.items()}).to_markdown())
