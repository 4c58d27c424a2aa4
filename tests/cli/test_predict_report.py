from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import precision_score, recall_score

from alcs_cdtm.prediction import Model
from alcs_cdtm.prediction.report import report_as_json
from tests.prediction import conftest

customers = conftest.customers
PREDICT = "predict test.csv --train train.csv --label churn --out p.csv --metrics m.csv"
LABEL = "label train.csv --classes 2 --oracle churn --out l.csv"


def figure(source, label, metric):
    metrics = pd.read_csv("m.csv").fillna({"class": ""})
    return metrics.set_index(["source", "class", "metric"]).loc[source, label, metric]


def test_probabilities_and_the_figures_against_the_truth(customers, run):
    said = run(PREDICT).stdout
    predicted, truth = pd.read_csv("p.csv"), pd.read_csv("test.csv").churn
    assert list(predicted) == [
        "row",
        "prediction",
        "id",
        "confidence",
        "p_no",
        "p_yes",
        "decision",
        "unusual",
    ]
    own = np.where(predicted.prediction == "yes", predicted.p_yes, predicted.p_no)
    assert np.allclose(predicted.p_no + predicted.p_yes, 1) and (predicted.confidence == own).all()
    assert predicted.p_yes.mean() == pytest.approx((truth == "yes").mean(), abs=0.02)
    assert list(pd.read_csv("m.csv")) == ["source", "class", "metric", "value", "low", "high"]
    for metric, score in (("recall", recall_score), ("precision", precision_score)):
        ours = figure("truth", "yes", metric)
        assert ours.value == pytest.approx(
            score(truth, predicted.prediction, pos_label="yes"), abs=1e-6
        )
        assert ours.low < ours.value < ours.high and f"{ours.value:.3f}" in said
    assert figure("cross_validation", "", "balanced_accuracy").value > 0.75 and "biased" not in said


@pytest.mark.parametrize("learner", ["BalancedBlend", "Logistic"])
@pytest.mark.parametrize(
    ("options", "label", "metric", "target"),
    [
        ("precision=0.7", "yes", "precision", 0.7),
        ("recall=0.95", "yes", "recall", 0.95),
        ("recall=0.99 --positive no", "no", "recall", 0.99),
    ],
)
def test_new_rows_come_near_the_target(customers, run, learner, options, label, metric, target):
    run(f"{PREDICT} --learner {learner} --objective {options}")
    assert figure("truth", label, metric).value > target - (1 - target) / 2
    assert figure("truth", "", "balanced_accuracy").value > 0.52  # not just one class for all


def test_a_target_out_of_reach_is_said_to_be_so(customers, run):
    said = run(f"{PREDICT} --ignore spend --objective precision=0.95").stderr
    assert "A precision of 0.95 for 'yes' is out of reach. The nearest is" in said


def test_a_method_with_no_probabilities_writes_a_score(customers, run):
    for method in ("Sweep", "ClassWeight"):
        run(f"{PREDICT} --learner Logistic --method {method}")
        predicted = pd.read_csv("p.csv")
        assert list(predicted)[3:] == ["score", "decision", "unusual"]
        assert ((predicted.score > 0) == (predicted.prediction == "yes")).all()


def test_an_audit_tests_the_model_and_never_trains_it(customers, run, cells):
    said = run(f"{LABEL} --budget 60").stderr
    assert "the last 10 labels changed" in said
    assert "biased" in run("predict train.csv --labels l.csv --out before.csv").stdout
    for size in (120, 120, 200):
        run(f"{LABEL} --audit {size}")
    assert list(cells("l.csv").audit) == [""] * 60 + ["yes"] * 200
    run("predict train.csv --labels l.csv --out p.csv --metrics m.csv")
    assert cells("p.csv").p_yes.equals(cells("before.csv").p_yes)
    for metric in ("precision", "recall"):
        audit = figure("audit", "yes", metric)
        assert audit.low <= figure("truth", "yes", metric).value <= audit.high < audit.low + 0.4
    said = run("predict train.csv --labels l.csv --objective recall=0.8 --metrics m.csv").stderr
    assert f"The audit finds a recall of {figure('audit', 'yes', 'recall').value:.3f}" in said
    run(f"{LABEL} --budget 70")
    assert len(cells("l.csv")) == 270


def test_an_audit_goes_through_batches_and_the_terminal(customers, run, cells):
    run(f"{LABEL} --budget 20")
    command = "label train.csv --out l.csv --audit 6 --positive yes"
    run(f"{command} --batch b.csv --batch-size 4")
    assert "Audit 2 of 6" in run(command, "no", "?", "unread").stderr
    cells("b.csv").assign(label="no").to_csv("b.csv", index=False)
    run(f"{command} --batch b.csv")
    assert list(cells("l.csv").audit[20:]) == ["yes"] * 6 and not Path("b.csv").exists()


def test_the_page_shows_what_matters_and_the_planted_slip(customers, run):
    train = customers[:1500].rename(columns={"spend": "<i>spend"})
    slip = train["<i>spend"].idxmin()
    train.loc[slip, "churn"] = "yes"
    train.to_csv("train.csv", index=False)
    run("predict train.csv --label churn")
    page = Path("train.predictions.html").read_text(encoding="utf-8")
    assert "<i>" not in page and "Confusion table" in page and "<circle" in page
    columns, doubted = page.split("matter most")[1].split("most doubts")
    assert columns.index("&lt;i&gt;spend") < columns.index("joined") < columns.index("noise")
    assert doubted.split("<tbody>")[1].strip().startswith(f"<tr><td>{slip}</td>")


def test_a_page_of_the_users_is_kept(pool, run):
    Path("p.html").write_text("mine")
    assert "no page was written" in run("predict pool.csv --label truth --out p.csv").stderr
    assert Path("p.html").read_text() == "mine"


def test_a_later_table_may_lack_the_dates(customers, run):
    customers[1500:].drop(columns="joined").to_csv("test.csv", index=False)
    assert "joined (missing or unclear in test.csv)" in run(PREDICT).stderr


def test_nonsense_is_refused_or_pointed_out(cases, run):
    assert "measurements" in run("predict continuous-label.csv --label inc", status=2).stderr
    assert "gives every label away: Y_copy." in run("predict leak.csv --label y").stderr
    assert "away" not in run("predict leak.csv --label y --ignore Y_copy").stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--objective precision=80", "precision=0.8"),
        ("--objective f1 --method ODOC", "--method and --objective"),
        ("--positive frad", "Did you mean 'fraud'"),
        ("--save p.csv --out p.csv", "would overwrite"),
        ("--out p.ods", "read, but not written"),
    ],
)
def test_mistakes_are_named(pool, run, options, message):
    assert message in run(f"predict pool.csv --label truth {options}", status=2).stderr


@pytest.mark.parametrize("n_classes", [3, 12])
def test_of_many_classes_only_the_most_predicted_are_named(run, n_classes, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [f"{100 * code + step},c{code}" for code in range(15) for step in range(6)]
    Path("train.csv").write_text("\n".join(["x,kind", *rows]))
    Path("new.csv").write_text("\n".join(["x", *(f"{100 * c + 2}" for c in range(n_classes))]))
    said = run("predict new.csv --train train.csv --label kind --out p.csv").output
    line = next(line for line in said.splitlines() if "predicts:" in line)
    assert line.count("(1)") == min(n_classes, 10) and "(0)" not in line
    assert ("other classes (2)" in line) == (n_classes > 10)


def test_the_report_leads_with_the_audit_and_says_what_it_missed_and_did_not_measure(pool, run):
    known = pool.groupby("truth").head(4)
    known.truth.rename("label").to_csv("l.csv", index_label="row")
    pool.assign(truth=pool.truth.replace("007", "new")).to_csv("pool.csv", index=False)
    run("label pool.csv --classes 3 --oracle truth --out l.csv --audit 48")
    said = run("predict pool.csv --labels l.csv --metrics m.csv").stdout
    assert figure("audit", "new", "recall").value == 0
    assert np.isnan(figure("audit", "007", "recall").value)
    mean = sum(figure("audit", label, "recall").value for label in ("ok", "fraud", "new")) / 3
    assert figure("audit", "", "balanced_accuracy").value == pytest.approx(mean, abs=1e-5)

    report = report_as_json(Model.train_on_file("pool.csv", "l.csv").predict_file("pool.csv"))
    [audit] = (each for each in report["evaluations"] if each["source"] == "audit")
    assert (audit["missed"], audit["unmeasured"]) == (["new"], ["007"])
    assert "No training label is 'new', so the model missed every such row." in audit["caveat"]
    assert audit["summary"].startswith("By an audit of 48 rows")
    assert f"is {mean:.3f}" in audit["summary"] and "the 3 of 4 classes" in audit["summary"]
    assert report["headline"].startswith(f"How good is it? {audit['summary']}")
    assert audit["summary"] in said and audit["caveat"] in said
    assert f"</h1>\n<p>How good is it? {audit['summary']}" in Path(
        "pool.predictions.html"
    ).read_text("utf-8")


def test_the_page_of_a_wide_table_shuffles_only_a_few_columns(own_folder, run, monkeypatch):
    monkeypatch.setattr("alcs_cdtm.prediction.report._WIDE_TABLE", 100)
    n_classified, classify = [], Model.classify
    monkeypatch.setattr(
        Model, "classify", lambda self, rows: n_classified.append(len(rows)) or classify(self, rows)
    )
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 200))).add_prefix("g")
    frame.assign(g150=frame.g150 + [0, 9] * 10, y=["a", "b"] * 10).to_csv("w.csv", index=False)
    run("predict w.csv --label y --learner Logistic --method Baseline")
    columns = Path("w.predictions.html").read_text("utf-8").split("matter most")[1]
    assert "In so wide a table" in columns and '<th scope="row">g150</th>' in columns
    assert sum(n_classified) < 1000
