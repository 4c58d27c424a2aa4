import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import beta
from sklearn import metrics

from alcs_cdtm.labeling.audit import draw_audit
from alcs_cdtm.prediction.estimates import estimate_from_audits, estimate_from_sample

pytestmark = pytest.mark.filterwarnings("error")


def pool(shares=(0.95, 0.05), n_rows=3000, gap=1.2, seed=0):
    """Return the classes and the exact probabilities of normal clouds, one on each axis."""
    rng, centres = np.random.default_rng(seed), gap * np.eye(len(shares))
    truth = rng.choice(len(shares), n_rows, p=shares)
    return truth, softmax(rng.normal(centres[truth]) @ centres + np.log(shares), axis=1)


def balanced(probabilities):
    return (probabilities / probabilities.mean(axis=0)).argmax(axis=1)


def table(estimate):
    return estimate.metrics.set_index(["class", "metric"])


def by_scikit_learn(truth, predicted):
    classes = np.union1d(truth, predicted).tolist()
    columns = metrics.precision_recall_fscore_support(truth, predicted, zero_division=np.nan)
    figures = {
        (name, metric): column[code]
        for code, name in enumerate(classes)
        for metric, column in zip(("precision", "recall", "f1", "count"), columns, strict=True)
    }
    return figures | {
        ("", "balanced_accuracy"): np.nanmean(columns[1]),
        ("", "g_mean"): np.nanprod(columns[1]) ** (1 / len(set(truth))),
        ("", "f1_macro"): metrics.f1_score(truth, predicted, average="macro"),
        ("", "accuracy"): metrics.accuracy_score(truth, predicted),
    }


def held(estimate, true_figures):
    figures, true = table(estimate), np.array(list(true_figures.values()))
    return (figures["low"] <= true + 1e-9) & (true - 1e-9 <= figures["high"])


def test_a_sample_gives_scikit_learns_values_and_jeffreys_intervals():
    codes, probabilities = pool((0.7, 0.2, 0.1), 200)
    names = np.array(["a", "b", "c"])
    truth, predicted = names[codes], names[probabilities.argmax(axis=1)]
    estimate = estimate_from_sample(truth, predicted)
    assert list(estimate.metrics) == ["class", "metric", "value", "low", "high"]
    assert table(estimate)["value"].to_dict() == pytest.approx(by_scikit_learn(truth, predicted))
    np.testing.assert_array_equal(estimate.confusion, metrics.confusion_matrix(truth, predicted))
    found, size = estimate.confusion.loc["c", "c"], np.sum(truth == "c")
    expected = beta.interval(0.95, found + 0.5, size - found + 0.5)
    assert table(estimate).loc["c", "recall"].tolist()[1:] == pytest.approx(expected, abs=0.02)
    assert table(estimate).loc["c", "count"].tolist() == [size] * 3


def test_a_samples_classes_that_are_unknown_unmet_or_never_predicted():
    estimate = estimate_from_sample(list("aaabx"), list("aaaaa"), classes=["b", "a", "c"])
    figures = table(estimate)
    assert list(estimate.confusion) == ["b", "a", "c", "x"]
    assert figures.loc["x", "recall"].tolist() == pytest.approx([0, 0, 0.85], abs=0.03)
    for unknown in (("b", "precision"), ("c", "recall")):
        assert figures.loc[unknown].tolist() == pytest.approx([np.nan, 0, 1], abs=0.01, nan_ok=True)
    assert figures.loc["a", "recall"]["low"] < figures.loc["a", "recall"]["high"] == 1
    assert figures.loc["", "balanced_accuracy"]["value"] == pytest.approx(1 / 3)


@pytest.mark.parametrize("leave_out", [[], range(10)])
def test_an_audit_of_every_row_is_exact(leave_out):
    truth, probabilities = pool((0.5, 0.3, 0.2), 60)
    predicted = balanced(probabilities)
    audit = draw_audit(predicted, probabilities, range(10, 60), 200)
    estimate = estimate_from_audits([audit], dict(enumerate(truth)), predicted, leave_out=leave_out)
    expected = by_scikit_learn(truth[len(leave_out) :], predicted[len(leave_out) :])
    for column in ("value", "low", "high"):
        assert table(estimate)[column].to_dict() == pytest.approx(expected)
    assert estimate.n_labels == 50


@pytest.mark.parametrize("case", ["as drawn", "another cut", "half answered", "two audits"])
def test_intervals_hold_the_pools_figures(case):
    truth, probabilities = pool()
    overconfident = softmax(2 * np.log(probabilities), axis=1)
    drawing = balanced(probabilities)
    final = (probabilities[:, 1] > 0.2).astype(int) if case == "another cut" else drawing
    true_figures, hits, counts = by_scikit_learn(truth, final), [], []
    for seed in range(60):
        audits = [draw_audit(drawing, overconfident, range(3000), 200, seed)]
        rows = audits[0]["rows"][: 100 if case in ("half answered", "two audits") else 200]
        if case == "two audits":
            left = np.setdiff1d(range(3000), rows)
            audits.append(draw_audit(probabilities.argmax(axis=1), None, left, 100, seed))
            rows = rows + audits[1]["rows"]
        estimate = estimate_from_audits(audits, {row: truth[row] for row in rows}, final)
        hits.append(held(estimate, true_figures))
        counts.append(table(estimate).loc[1, "count"])
    assert np.mean(hits) > 0.92
    assert np.mean(hits, axis=0).min() > 0.85
    value, low, high = np.mean(counts, axis=0)
    assert value == pytest.approx(truth.sum(), rel=0.12)
    assert high - low < 2 * truth.sum()


def test_means_of_a_hundred_classes_are_held():
    shares = 1 / np.arange(5, 105)
    truth, probabilities = pool(shares / shares.sum(), 4000, gap=4)
    predicted = probabilities.argmax(axis=1)
    audit = draw_audit(predicted, probabilities, range(4000), 300)
    labels = {row: truth[row] for row in audit["rows"]}
    estimate = estimate_from_audits([audit], labels, predicted, classes=range(100))
    true = by_scikit_learn(truth, predicted)
    measured = table(estimate)["value"].dropna().index
    recalls, f1s = ([true[key] for key in measured if key[1] == each] for each in ("recall", "f1"))
    true["", "balanced_accuracy"], true["", "f1_macro"] = np.mean(recalls), np.mean(f1s)
    true["", "g_mean"] = np.prod(recalls) ** (1 / len(recalls))
    hits = held(estimate, true)
    assert hits.mean() > 0.93
    assert hits[""].all()
    np.testing.assert_allclose(estimate.confusion.sum(), np.bincount(predicted))


def test_an_audits_classes_that_are_unknown_unmet_or_never_predicted():
    predicted = ["a"] * 990 + ["b"] * 10
    audit = {
        "rows": [*range(50), 995],
        "strata": [{"size": 990, "rows": list(range(50))}, {"size": 10, "rows": [995]}],
    }
    labels = dict.fromkeys(range(48), "a") | {48: "x", 49: "x"}  # row 995 was skipped
    estimate = estimate_from_audits([audit], labels, predicted, classes="abc")
    figures = table(estimate)
    assert figures.loc["x", "recall"].tolist() == [0, 0, 0]
    assert figures.loc["x", "count"]["value"] == pytest.approx(990 * 2 / 50, abs=0.1)
    assert figures.loc["b", "precision"].tolist() == pytest.approx([np.nan, 0, 1], nan_ok=True)
    assert figures.loc["c", "precision"].isna().all()
    assert figures.loc["c", "count"]["value"] == 0
    assert 20 < figures.loc["c", "count"]["high"] < 80  # 50 rows cannot rule out 2 in 100
    assert estimate.confusion.sum().tolist() == pytest.approx([990, 10, 0, 0])


@pytest.mark.parametrize("seed", range(25))
def test_any_small_audit_gives_ordered_figures(seed):
    rng = np.random.default_rng(seed)
    n_rows, n_classes = rng.integers(1, 30), rng.integers(1, 6)
    truth, drawing, final = rng.integers(n_classes, size=(3, n_rows))
    audit = draw_audit(drawing, None, range(n_rows), rng.integers(1, 12), seed)
    labels = {row: truth[row] for row in audit["rows"][: rng.integers(1, 12)]}
    estimate = estimate_from_audits([audit], labels, final, range(n_classes))
    assert estimate.confusion.to_numpy().sum() == pytest.approx(n_rows)
    for result in (estimate, estimate_from_sample(truth, final, range(n_classes))):
        stated = result.metrics.dropna()
        assert stated.eval("0 <= low <= value <= high").all()
        assert stated.query("metric != 'count'")["high"].max() <= 1


def test_the_means_and_their_intervals_are_of_the_classes_that_were_measured():
    predicted = ["a"] * 500 + ["b"] * 480 + ["c"] * 20  # no row that is predicted c is drawn
    rows = [*range(100), *range(500, 600)]
    labels = dict(zip(rows, "a" * 90 + "b" * 10 + "b" * 90 + "a" * 10, strict=True))
    audit = {"rows": rows, "strata": [{"size": 1000, "rows": rows}]}
    audited = estimate_from_audits([audit], labels, predicted, classes="abcd")
    sampled = estimate_from_sample(list(labels.values()), np.take(predicted, rows), "abcd")
    for estimate in (audited, sampled):
        recalls = estimate.recalls()
        assert list(recalls.dropna().index) == ["a", "b"]
        mean, low, high = table(estimate).loc["", "balanced_accuracy"]
        assert mean == pytest.approx(recalls.mean())
        assert 0.8 < low < mean < high < 0.95
