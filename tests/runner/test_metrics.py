"""Any metric, computed from stored predictions, against scikit-learn's `cross_validate`."""

import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from alcs_cdtm.data import load_dataset
from alcs_cdtm.runner.predictions import Predictions, from_bytes, to_bytes
from tests.commands import read, run

LOGISTIC = "{name: LR, class: 'sklearn.linear_model:LogisticRegression', params: {C: 30}}"
MODEL = make_pipeline(MinMaxScaler(), LogisticRegression(C=30))
FOLDS = StratifiedKFold(3, shuffle=True, random_state=0)
PROTOCOL = "{name: thresholding, folds: 3, repeats: 1, learner: SVM}"
f2 = metrics.make_scorer(metrics.fbeta_score, beta=2)


def misses(y_true, y_pred, price=1):
    return price * np.sum((y_true == 1) & (y_pred == 0))


def top_score(y_true, y_score):
    return y_score.max()


def breaks_on_real_folds(y_true, y_pred):
    return 1 / (len(y_true) < 50)


def config(names, dataset="haberman", methods=LOGISTIC, protocol=PROTOCOL):
    return (
        f"protocol: {protocol}\ndatasets: [{dataset}]\nmethods: [{methods}]\nmetrics: [{names}]\n"
    )


def values(folder, metric):
    return list(read(folder / "out").query("metric == @metric")["value"])


@pytest.mark.parametrize(
    ("dataset", "scoring"),
    [
        (
            "haberman",
            {name: name for name in ("roc_auc", "f1", "neg_log_loss", "neg_brier_score")}
            | {
                "mcc": "matthews_corrcoef",
                f"{__name__}:f2": f2,
                f"{__name__}:misses": metrics.make_scorer(misses),
                f"{__name__}:top_score": lambda model, X, y: model.decision_function(X).max(),
                "sklearn.metrics:log_loss": metrics.make_scorer(
                    metrics.log_loss, response_method="predict_proba"
                ),
            },
        ),
        (
            "newthyroid",
            {name: name for name in ("recall_weighted", "roc_auc_ovo", "top_k_accuracy")}
            | {"mcc": "matthews_corrcoef", "roc_auc": "roc_auc_ovr"},
        ),
    ],
)
def test_scores_equal_cross_validates(tmp_path, dataset, scoring):
    assert run(tmp_path, config(", ".join(map(repr, scoring)), dataset)).exit_code == 0
    data = load_dataset(dataset)
    expected = cross_validate(MODEL, data.X, data.y, cv=FOLDS, scoring=scoring)
    for name in scoring:
        assert values(tmp_path, name) == pytest.approx(expected[f"test_{name}"]), name


def test_the_rarer_class_is_the_positive_one_whatever_its_name(tmp_path):
    data = load_dataset("haberman")
    pd.DataFrame(data.X).add_prefix("x").assign(y=np.where(data.y, "fraud", "ok")).to_csv(
        tmp_path / "d.csv", index=False
    )
    run(tmp_path, config("recall, average_precision, neg_brier_score", "d.csv, haberman"))
    for metric in ("recall", "average_precision", "neg_brier_score"):
        both = values(tmp_path, metric)
        assert both[:3] == pytest.approx(both[3:], rel=1e-3)


@pytest.mark.parametrize(
    "protocol", ["thresholding", "classification", "active_learning, budgets: [20, 40]"]
)
def test_a_new_metric_or_pooling_fits_nothing_again(tmp_path, protocol):
    protocol = f"{{name: {protocol}, folds: 3, repeats: 1, learner: Logistic}}"
    methods = "THR, SMOTE, SVM" if "thresh" in protocol else "Random, SVM"
    first = run(tmp_path, config("accuracy", methods=methods, protocol=protocol))
    assert " 0 reused, 0 failed" in first.stderr
    more = config(f"mcc, roc_auc, '{__name__}:misses'", methods=methods, protocol=protocol)
    for text in (more, more + "pooled: true"):
        assert ": 0 cells computed" in run(tmp_path, text).stderr
        assert min(len(values(tmp_path, "roc_auc")), len(values(tmp_path, "mcc"))) >= 2


def test_each_metric_has_its_direction(tmp_path):
    own = f"name: cost, function: '{__name__}:misses', params: {{price: 5}}, direction: lower"
    names = f"{{{own}}}, recall, 'sklearn.metrics:zero_one_loss', accuracy"
    said = run(tmp_path, config(names, "haberman, glass1", "Baseline, Sweep")).stdout
    z = read(tmp_path / "out", "tests").query("test == 'holm'").set_index("metric")["statistic"]
    assert z["cost"] == z["recall"] > 0
    assert z["sklearn.metrics:zero_one_loss"] == z["accuracy"]
    assert "cost (lower is better)" in said and set(np.remainder(values(tmp_path, "cost"), 5)) == {
        0
    }


@pytest.mark.filterwarnings("ignore:The least populated", "ignore:Number of classes")
def test_pooling_scores_classes_that_miss_some_folds(tmp_path):
    text = config("balanced_accuracy, mcc", "ecoli")
    assert "a fold lacks a class" in run(tmp_path, text).stdout
    assert "pooled" in run(tmp_path, text + "pooled: true").stdout
    data = load_dataset("ecoli")
    predicted = cross_val_predict(MODEL, data.X, data.y, cv=FOLDS)
    assert values(tmp_path, "mcc") == pytest.approx([metrics.matthews_corrcoef(data.y, predicted)])


def test_a_metric_that_fails_is_named_and_costs_no_fit(tmp_path):
    result = run(tmp_path, config(f"'{__name__}:breaks_on_real_folds'"))
    assert result.exit_code == 1 and "failed: ZeroDivisionError" in result.stderr
    assert "0 cells computed, 1 reused" in run(tmp_path, config("mcc")).stderr


@pytest.mark.parametrize(
    "damage", ["DELETE FROM predictions", "UPDATE predictions SET content = 7"]
)
def test_damaged_predictions_are_computed_again(tmp_path, damage):
    run(tmp_path, config("mcc"))
    before = values(tmp_path, "mcc")
    with closing(sqlite3.connect(tmp_path / "out/store.sqlite")) as connection, connection:
        connection.execute(damage)
    assert "1 cells computed, 0 reused" in run(tmp_path, config("mcc")).stderr
    assert values(tmp_path, "mcc") == before


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (config("roc_acu"), "Did you mean 'roc_auc'?"),
        (config("{name: f1, params: {average: macro}}"), "takes no 'params'"),
        (config("mnic"), "has no 'mnic'"),
        (config("mcc", methods="Random", protocol="coverage"), "needs classification"),
        (config("mnic", methods="Random", protocol="coverage") + "pooled: true", "'pooled'"),
        (config("f1", "glass"), "cannot be scored on 6 classes"),
        (config("neg_log_loss", methods="THR"), "predict_proba"),
        (config("'nowhere:metric'"), "cannot use 'nowhere:metric'"),
        (config(f"{{name: mcc, function: '{__name__}:misses'}}"), "is a built-in metric"),
        (config("f1, {name: f1, direction: lower}"), "listed twice"),
        (config("mcc") + "reach: {mcc: 0.5}", "needs the protocol active_learning"),
    ],
)
def test_a_metric_that_cannot_be_given_is_refused_before_any_work(tmp_path, text, message):
    result = run(tmp_path, text)
    assert result.exit_code == 2 and message in result.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("n_classes", [2, 3, 128, 129, 300])
def test_predictions_come_back_exactly(n_classes):
    rng = np.random.default_rng(n_classes)
    shape = () if n_classes == 2 else (n_classes,)
    folds = [
        Predictions(
            fold,
            np.full(n, n_classes - 1),
            rng.integers(n_classes, size=n),
            rng.random((n, *shape)),
        )
        for fold, n in ((0, 5), (2, 1), (200, 9))
    ]
    for before, after in zip(folds, from_bytes(to_bytes(folds)), strict=True):
        np.testing.assert_equal(vars(after), vars(before))
