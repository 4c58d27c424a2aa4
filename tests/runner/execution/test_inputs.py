"""Prepared datasets and test files, against scikit-learn's own preparation."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import MissingIndicator, SimpleImputer
from sklearn.metrics import average_precision_score
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

from tests.commands import read, run

CONFIG = """
protocol: {name: thresholding, folds: 2, repeats: 1}
methods: [SVM]
metrics: [average_precision]
datasets: [{name: d, path: train.csv, %s}]
"""


@pytest.fixture
def messy():
    rng = np.random.default_rng(0)
    y = rng.random(120) < 0.3
    return pd.DataFrame(
        {
            "id": np.arange(120),
            "age": np.where(rng.random(120) < 0.2, np.nan, rng.normal(40 + 5 * y, 9).round(1)),
            "size": rng.lognormal(y, 1.5).round(2),
            "town": np.where(rng.random(120) < 0.3 + 0.3 * y, "Oslo", rng.choice(["A", "B"], 120)),
            "y": np.where(y, "fraud", "ok"),
        }
    )


def expected(train, test):
    columns = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), ["age", "size"]),
        (OneHotEncoder(handle_unknown="ignore"), ["town"]),
        (MissingIndicator(), ["age"]),
    )
    model = make_pipeline(columns, SVC(gamma=0.01)).fit(train, train.y)
    return average_precision_score(test.y == "fraud", -model.decision_function(test))


def precisions(folder):
    return list(read(folder / "out").query("metric == 'average_precision'")["value"])


def test_a_dataset_is_prepared_within_each_fold(tmp_path, messy):
    messy.to_csv(tmp_path / "train.csv", index=False)
    assert "prepare" in run(tmp_path, CONFIG % "ignore: [id]").stderr
    run(tmp_path, CONFIG % "prepare: true")
    folds = StratifiedKFold(2, shuffle=True, random_state=0).split(messy, messy.y)
    scores = [expected(messy.iloc[train], messy.iloc[test]) for train, test in folds]
    assert precisions(tmp_path) == pytest.approx(scores)


def test_a_test_file_is_read_as_its_training_file_was(tmp_path, messy):
    train, test = messy[:80], messy[80:].replace({"town": {"B": "Bergen"}})
    train.to_csv(tmp_path / "train.csv", index=False)
    test.iloc[:, ::-1].to_csv(tmp_path / "test.csv", index=False)
    run(tmp_path, CONFIG % "prepare: true, test: test.csv")
    assert precisions(tmp_path) == pytest.approx([expected(train, test)])


@pytest.mark.parametrize(
    ("test", "outcome"),
    [
        ("b,a,y\n1,9,q\n0,8,q\n", "100.00 (1 run)"),
        ("b,y\n1,q\n0,q\n", "lacks columns of the training file: a"),
        ("a,b,y\n9,1,r\n8,0,q\n", "classes that the training file lacks: r"),
    ],
)
def test_a_test_files_columns_and_classes_are_matched_by_name(tmp_path, test, outcome):
    rows = "".join(f"{a},{a % 2},{'pq'[a > 4]}\n" for a in range(10))
    Path(tmp_path / "train.csv").write_text("a,b,y\n" + rows)
    Path(tmp_path / "test.csv").write_text(test)
    protocol = "{name: active_learning, budgets: [10], learner: Logistic}"
    datasets = "[{name: d, path: train.csv, test: test.csv}]"
    result = run(tmp_path, f"protocol: {protocol}\nmethods: [Random]\ndatasets: {datasets}")
    assert outcome in result.output
