from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import recall_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from alcs_cdtm.folds import assign_folds
from alcs_cdtm.thresholds import Sweep, ThresholdMover

PREDICT = "predict new.csv --train pool.csv --label truth --out p.csv"


def test_columns_are_matched_by_name_and_ids_are_the_users(pool, run, cells):
    new = pool[::-1].assign(extra="x", ticket=[f"={i:03}" for i in range(60)])
    new.loc[59, "region"], new.loc[pool.index[pool.truth == "ok"][0], "age"] = "west", np.nan
    new.drop(columns="truth").iloc[:, ::-1].rename(columns=str.title).to_csv("new.csv", index=False)
    said = run(PREDICT).stderr
    predictions = cells("p.csv")
    assert list(predictions) == [
        "row",
        "prediction",
        "Ticket",
        "confidence",
        "p_007",
        "p_fraud",
        "p_ok",
        "decision",
        "unusual",
    ]
    assert list(predictions.Ticket) == [f"'{ticket}" for ticket in new.ticket]
    assert np.mean(predictions.prediction.to_numpy() == new.truth.to_numpy()) > 0.95
    assert "filled 1 blank" in said and "values of region: 'west'" in said


def test_the_report_equals_scikit_learns_cross_validation(pool, run):
    rng = np.random.default_rng(1)
    y = (np.arange(150) >= 15).astype(int)
    X = rng.lognormal(size=(150, 2)) + (y == 0)[:, None]
    frame = pd.DataFrame(X, columns=["a", "b"]).assign(truth=np.where(y, "ok", "fraud"))
    frame.to_csv("pool.csv", index=False)
    report = run("predict pool.csv --label truth --method sweep").stdout
    lines = {words[0]: words[1:] for line in report.splitlines() if (words := line.split())}
    for place, model in [(-1, SVC()), (0, ThresholdMover(SVC(), Sweep()))]:
        folds = PredefinedSplit(assign_folds(y, 0))
        held_out = cross_val_predict(make_pipeline(StandardScaler(), model), X, y, cv=folds)
        recalls = recall_score(y, held_out, average=None)
        assert [lines["fraud"][place], lines["ok"][place]] == [f"{r:.3f}" for r in recalls]
        assert lines["G-mean"][place] == f"{np.sqrt(recalls.prod()):.3f}"


def test_a_pool_with_its_label_file_never_sees_the_oracle_column(pool, run, cells):
    run("label pool.csv --classes 3 --oracle truth --out l.csv")
    pool.drop(columns="truth").to_csv("new.csv", index=False)
    assert "on 15 labels" in run(f"{PREDICT} --labels l.csv").stdout
    run("predict pool.csv --labels l.csv")
    predictions = cells("pool.predictions.csv")
    assert predictions.prediction.equals(cells("p.csv").prediction)
    assert sum(predictions.label != "") == 15
    assert np.mean(predictions.prediction == pool.truth) >= 0.9
    assert (
        "is a label file" in run("predict pool.csv --labels l.csv --train l.csv", status=2).stderr
    )
    assert (
        "overwrite" in run("predict pool.csv --labels l.csv --out l.csv.journal", status=2).stderr
    )
    assert "is a label file" in run("predict pool.csv --label truth --out l.csv", status=2).stderr


@pytest.mark.parametrize("method", ["LocalThreshold", "Sweep", "CDTM"])
@pytest.mark.parametrize("n_rare", [1, 2])
def test_very_few_labels_give_predictions_and_say_what_is_missing(pool, run, cells, method, n_rare):
    kept = [*pool.index[pool.truth == "ok"][:12], *pool.index[pool.truth == "fraud"][:n_rare]]
    pool.assign(truth=pool.truth[kept]).to_csv("pool.csv", index=False)
    result = run(f"predict pool.csv --label truth --method {method} --out p.csv")
    assert f"label {5 - n_rare} more of 'fraud'" in result.stderr
    assert ("fraud n/a" in " ".join(result.stdout.split())) == (n_rare == 1)
    assert set(cells("p.csv").prediction) == {"ok", "fraud"}


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda pool: pool.assign(truth="ok"), "", "only the class 'ok'"),
        (lambda pool: pool.assign(truth=""), "", "holds no labels"),
        (lambda pool: pool.assign(truth=pool.ticket), "", "ids or measurements"),
        (lambda pool: pool.assign(size=pool.age), "", "lacks columns that the model needs: size"),
        (lambda pool: pool.assign(age=["old", *pool.age[1:]]), "", "line 2, column 'age': 'old'"),
        (lambda pool: pool, "--method OTHR", "two classes"),
        (lambda pool: pool, "--learner logistics", "Did you mean 'Logistic'"),
        (lambda pool: pool, "--label new.csv", "write --labels"),
        (lambda pool: pool, "--out new.csv", "would overwrite"),
    ],
)
def test_mistakes_are_named_and_nothing_is_written(pool, run, change, options, message):
    pool.to_csv("new.csv", index=False)
    change(pool).to_csv("pool.csv", index=False)
    assert message in run(f"{PREDICT} {options}", status=2).stderr
    assert not Path("p.csv").exists()


def test_too_many_rows_for_an_svm_name_a_learner_that_fits(pool, run, monkeypatch):
    monkeypatch.setattr("alcs_cdtm.prediction.classifier.MAX_SVM_ROWS", 30)
    said = run("predict pool.csv --label truth --learner SVM", status=2).stderr
    assert "--learner BalancedBlend or Logistic fits" in said
    run("predict pool.csv --label truth --learner Logistic")


def test_a_rule_that_falls_back_says_so(pool, run):
    pool.query("truth != '007'").to_csv("pool.csv", index=False)
    said = run("predict pool.csv --label truth --method CDTM").stderr
    assert "CDTM used one global threshold." in said


def test_the_decision_is_the_users_answer_or_else_the_prediction(pool, run, cells):
    answers = pool.truth[:30].copy()
    answers[pool.index[pool.truth == "ok"][0]] = "fraud"  # which the model will not believe
    answers.rename("label").to_csv("l.csv", index_label="row")
    run("predict pool.csv --labels l.csv --ignore truth --learner Logistic --method Baseline")
    written = cells("pool.predictions.csv")
    assert list(written)[-2] == "decision" and (written.prediction[:30] != answers).any()
    assert list(written.decision) == [*answers, *written.prediction[30:]]


def test_a_users_column_named_decision_keeps_its_name(pool, run, cells):
    pool.rename(columns={"ticket": "Decision"}).to_csv("new.csv", index=False)
    run(f"{PREDICT} --id decision --learner Logistic")
    written = cells("p.csv")
    assert list(written.Decision) == list(map(str, pool.ticket))
    assert written.label_decision.equals(written.prediction)
