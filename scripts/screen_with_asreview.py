"""ASReview's default on one review, from the same first two labels as compare_texts.py.

ASReview needs an older pandas, so run this with the Python of another environment:
python screen_with_asreview.py Nagtegaal_2019.csv SEEDS
"""

import sys

import asreview
import numpy as np
import pandas as pd
from asreview.models.models import get_ai_config


def share_read(records, y, seed):
    rng = np.random.default_rng(seed)
    asked = [int(rng.choice(np.flatnonzero(y == label))) for label in (1, 0)]
    cycle = asreview.ActiveLearningCycle.from_meta(get_ai_config()["value"])
    X = cycle.transform(records)
    while y[asked].sum() < 0.95 * y.sum():
        cycle.fit(X[asked], y[asked])
        others = np.setdiff1d(np.arange(len(y)), asked)
        asked.append(int(others[cycle.rank(X[others])[0]]))
    return 100 * len(asked) / len(y)


if __name__ == "__main__":
    frame = pd.read_csv(sys.argv[1])
    records, y = frame[["title", "abstract"]].fillna(""), frame["label_included"].to_numpy()
    shares = [share_read(records, y, seed) for seed in range(int(sys.argv[2]))]
    print(f"ASReview {asreview.__version__}, {get_ai_config()['name']}:", np.round(shares, 1))
