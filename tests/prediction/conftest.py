import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def customers(tmp_path, monkeypatch):
    """A noisy table of mixed columns, saved as train.csv (1,500 rows) and test.csv (3,000)."""
    monkeypatch.chdir(tmp_path)
    rng, n = np.random.default_rng(0), 4500
    frame = pd.DataFrame(
        {
            "id": [f"C{row}" for row in range(n)],
            "spend": rng.lognormal(5, 1, n).round(2),
            "noise": rng.normal(size=n).round(4),
            "plan": rng.choice(["basic", "plus", "<b>max</b>"], n),
            "joined": (np.datetime64("2023-01-01") + rng.integers(0, 700, n)).astype(str),
        }
    )
    is_weekend = pd.to_datetime(frame.joined).dt.day_of_week > 4
    odds = 2.2 * (np.log(frame.spend) - 5) + (frame.plan == "basic") + 2 * is_weekend - 4.5
    frame["churn"] = np.where(odds + rng.logistic(size=n) > 0, "yes", "no")
    frame[:1500].to_csv("train.csv", index=False)
    frame[1500:].to_csv("test.csv", index=False)
    return frame
