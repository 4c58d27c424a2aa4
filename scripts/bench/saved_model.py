"""A saved model: how fast it answers, and how often it calls rows or columns unusual."""

import time
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from alcs_cdtm.data import load_dataset
from alcs_cdtm.features.preparation import Preparation
from alcs_cdtm.features.schema import Feature, Schema
from alcs_cdtm.io.kinds import NUMBER
from alcs_cdtm.prediction import Model
from alcs_cdtm.prediction.training_summary import TrainingSummary
from scripts.bench.commands import cost_of, generated_table, line_of
from scripts.bench.text import dataset_frame

_TRAINING_ROWS = 17_000
_LIGHTGBM = """
import sys, lightgbm, pandas
table = pandas.read_csv(sys.argv[1])
probabilities = lightgbm.Booster(model_file=sys.argv[2]).predict(table)
pandas.DataFrame(probabilities.round(6)).to_csv(sys.argv[1] + ".out")
"""
APPLIED = [("A saved model, one row", 1), ("A saved model, 1,000,000 × 20", 1_000_000)]
RECORDS = [("A saved model, one record of telco", "telco")]
RECORD_HEADER = ["In Python", "predict, ms", "predict_record, ms"]
TABLES = (
    "telco stroke nass-cds lending-club mlc-churn attrition hpc credit-default mammography "
    "annthyroid wilt campaign aloi"
)
CHECKED = [
    ("A saved model's checks, 200 training rows and 700 new", 200, 700),
    ("A saved model's checks, 700 training rows and 50 new", 700, 50),
    ("A saved model's checks, half and half", None, None),
]
CHECK_HEADER = [
    "On 13 real tables, 10 times each",
    "Files with a false warning",
    "Unusual rows",
    "On the worst table",
    "A column times 100 is named",
]
OFF_TOPIC = [
    ("A saved model, off-topic texts, sentence model", None),
    ("A saved model, off-topic texts, TF-IDF", "tfidf"),
]
OFF_TOPIC_HEADER = [
    "Trained on 2,000 Banking77 messages",
    "Other Banking77 messages",
    "SMS messages",
]


def applying(name: str, n_rows: int) -> list[str]:
    """One row is set beside starting Python with pandas, and many beside LightGBM's 300 trees."""
    ours_file, lightgbm_file = _models()
    path = generated_table(n_rows, 20, has_labels=False)
    ours = cost_of("-m", "alcs_cdtm", "predict", path, "--model", ours_file)
    if n_rows == 1:
        return line_of(
            name, "import pandas, pyarrow", ours, cost_of("-c", "import pandas, pyarrow")
        )
    return line_of(name, "LightGBM", ours, cost_of("-c", _LIGHTGBM, path, lightgbm_file, runs=1))


def one_record(name: str, dataset: str) -> list[str]:
    frame = dataset_frame(dataset).replace("", None).apply(_numbers_if_all_are)
    model, row = Model.train(frame, "Churn"), frame.head(1)
    record = row.iloc[0].to_dict()
    times = []
    for call in (lambda: model.predict(row), lambda: model.predict_record(record)):
        waits = []
        for _ in range(200):
            start = time.perf_counter()
            call()
            waits.append(time.perf_counter() - start)
        times.append(f"{1000 * np.median(waits):.1f}")
    return [name, *times]


def checks(name: str, n_training: int | None, n_new: int | None) -> list[str]:
    """Compare fresh samples of the same table, as they are and with one column in another unit."""
    false_warnings, shares, found = [], [], []
    for data in map(load_dataset, TABLES.split()):
        schema = data.schema or _all_numbers(data.feature_names)
        numbers = [at for at, feature in enumerate(schema.features) if feature.kind == NUMBER]
        for seed in range(10):
            rng = np.random.default_rng(seed)
            training, new = np.split(rng.permutation(data.X), [n_training or len(data.X) // 2])
            preparation, new = Preparation(schema).fit(training), new[:n_new]
            summary = TrainingSummary.of(schema, preparation, training)
            is_unusual, notes = summary.compare(schema, preparation, new, "")
            false_warnings.append(bool(notes))
            shares.append(is_unusual.mean())
            new[:, changed := rng.choice(numbers)] *= 100
            found.append(schema.names[changed] in summary.columns.changes(schema, new))
    worst = np.reshape(shares, (-1, 10)).mean(axis=1).max()
    return [name, *(f"{np.mean(each):.1%}" for each in (false_warnings, shares, worst, found))]


def off_topic(name: str, encoder: str | None) -> list[str]:
    banking = dataset_frame("banking77").sample(4000, random_state=0)
    model = Model.train(list(banking.text[:2000]), list(banking.category[:2000]), encoder=encoder)
    sms = max(
        (cells for _, cells in dataset_frame("sms-spam").items()), key=lambda cells: cells.nunique()
    )
    later = (list(banking.text[2000:]), list(sms[:2000]))
    return [name, *(f"{model.predict(texts).unusual.mean():.1%}" for texts in later)]


@cache
def _models() -> tuple[str, str]:
    import lightgbm

    path = generated_table(_TRAINING_ROWS, 20)
    ours, theirs = (str(Path(path).with_suffix(end)) for end in (".model", ".lightgbm"))
    cost_of("-m", "alcs_cdtm", "predict", path, "--label", "y", "--save", ours, runs=1)
    table = pd.read_csv(path)
    data = lightgbm.Dataset(table.drop(columns="y"), table.y)
    settings = {"objective": "multiclass", "num_class": 3, "verbose": -1}
    lightgbm.train(settings, data, 100).save_model(theirs)  # a tree for each class in each round
    return ours, theirs


def _numbers_if_all_are(cells: pd.Series) -> pd.Series:
    numbers = pd.to_numeric(cells, errors="coerce")
    return numbers if numbers.count() == cells.count() else cells


def _all_numbers(names: tuple[str, ...]) -> Schema:
    return Schema(features=tuple(Feature(name=name, kind=NUMBER) for name in names))
