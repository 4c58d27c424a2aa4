"""Each protocol against the same experiment written out with scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, f1_score, recall_score
from sklearn.model_selection import RepeatedStratifiedKFold, StratifiedKFold
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from alcs_cdtm.learners import ELMClassifier
from alcs_cdtm.selection import ALCS, Labeling
from alcs_cdtm.thresholds import CDTM, ThresholdMover
from tests.commands import invoke, read, run
from tests.data.available import load_or_skip


class FileOrder:
    def __init__(self, stop: int | None = None):
        self.stop = stop

    def queries(self, X, n_classes):
        for row in range(self.stop or len(X)):  # noqa: UP028 (a range takes no answers)
            yield row


class Spread:
    def select(self, X, n_classes, budget):
        return np.linspace(0, len(X) - 1, budget).astype(int)


class Nested:
    nested = True

    def select(self, X, n_classes, budget):
        return np.arange(budget)


class Deaf:
    def queries(self, X, n_classes):
        yield from range(len(X))


def values(tmp_path, metric, method=None):
    scores = read(tmp_path / "out").query("metric == @metric")
    return (scores.query("method == @method") if method else scores)["value"].tolist()


def alcs_rows(X, y, budget):
    return list(Labeling(ALCS(), X, y.max() + 1, budget=budget).run(y.item))


def test_coverage_by_hand(tmp_path):
    (tmp_path / "d.csv").write_text("x,y\n" + "".join(f"{i},{'ab'[i == 6]}\n" for i in range(13)))
    result = run(
        tmp_path,
        f"""
protocol: coverage
datasets: [{{name: d, path: d.csv}}, {{name: again, path: d.csv}}]
methods:
  - {{name: All, class: "{__name__}:FileOrder"}}
  - {{name: Short, class: "{__name__}:FileOrder", params: {{stop: 4}}}}
  - {{name: Batch, class: "{__name__}:Spread"}}
""",
    )
    assert values(tmp_path, "mnic")[:3] == [7, 3, np.inf]
    # From 2 to 10 labels, file order holds both classes 4 times; all batches do but 2, 4, 6.
    assert values(tmp_path, "dcc")[:3] == pytest.approx([650 / 9, 750 / 9, 50])
    assert "> 4" in result.stdout
    mnic_ranks = next(line for line in result.stdout.splitlines() if line.startswith("Mean rank"))
    assert mnic_ranks.split()[2:] == ["2.00", "3.00", "1.00"]


def test_each_metric_carries_its_direction(tmp_path):
    text = "protocols: [coverage, classification]\ndatasets: [glass, ecoli]\nmethods: [ALEC, MAED]"
    run(tmp_path, text)
    means = read(tmp_path / "out", "summary").pivot(
        index=["metric", "dataset"], columns="method", values="mean"
    )
    holm = read(tmp_path / "out", "tests").query("test == 'holm'").set_index("metric")["statistic"]
    assert (means.loc["mnic", "MAED"] < means.loc["mnic", "ALEC"]).all()
    assert (means.loc["accuracy", "MAED"] > means.loc["accuracy", "ALEC"]).all()
    assert holm["mnic"] == holm["accuracy"] > 0


def test_classification_with_any_classifier_and_scaling(tmp_path):
    learner = (
        "{name: 1NN, class: 'sklearn.neighbors:KNeighborsClassifier', params: {n_neighbors: 1}}"
    )
    protocol = f"{{name: classification, folds: 3, seed: 4, scale: standard, learner: {learner}}}"
    run(tmp_path, f"protocol: {protocol}\ndatasets: [glass]\nmethods: [ALCS]")
    data, expected = load_or_skip("glass"), []
    for train, test in StratifiedKFold(3, shuffle=True, random_state=4).split(data.X, data.y):
        X, y = StandardScaler().fit(data.X[train]).transform(data.X), data.y
        rows = train[alcs_rows(X[train], y[train], 30)]
        predicted = KNeighborsClassifier(1).fit(X[rows], y[rows]).predict(X[test])
        expected.append(100 * f1_score(y[test], predicted, average="macro"))
    assert values(tmp_path, "f1_macro") == pytest.approx(expected)


def test_learning_curve(tmp_path):
    text = "protocol: {name: learning_curve, folds: 2}\ndatasets: [newthyroid]\nmethods: [ALCS]"
    run(tmp_path, text)
    data, expected = load_or_skip("newthyroid"), []
    model = OneVsRestClassifier(LogisticRegression(solver="newton-cholesky", tol=1e-12))
    for train, test in StratifiedKFold(2, shuffle=True, random_state=0).split(data.X, data.y):
        X, y = data.X[train], data.y[train]
        rows, area = alcs_rows(X, y, 6), 0
        while len(rows) <= 15:
            model.fit(X[rows], y[rows])
            area += accuracy_score(data.y[test], model.predict(data.X[test]))
            uncertainty = entropy(model.predict_proba(X), axis=1)
            rows.append(max(set(range(len(X))) - set(rows), key=uncertainty.__getitem__))
        expected.append(area)
    assert values(tmp_path, "alc_accuracy") == pytest.approx(expected)


def test_with_one_class_labelled_the_lowest_row_comes_next(tmp_path):
    rows = "".join(f"{i},{'ab'[i >= 40]}\n" for i in range(60))
    (tmp_path / "d.csv").write_text("x,y\n" + rows)
    protocol = "{name: learning_curve, folds: 2, learner: SVM}"
    datasets, method = "[{name: d, path: d.csv}]", f"{{name: M, class: '{__name__}:FileOrder'}}"
    run(tmp_path, f"protocol: {protocol}\ndatasets: {datasets}\nmethods: [{method}]")
    assert values(tmp_path, "alc_accuracy") == pytest.approx([7 * 2 / 3] * 2)


def test_tables_3_and_4_select_once(tmp_path):
    invoke("run", "table3", "table4", "--datasets", "glass", "--methods", "HSAL", "--out", tmp_path)
    first, second = (
        pd.read_csv(tmp_path / name / "scores.csv").query("metric == 'seconds'")["value"].tolist()
        for name in ("table3", "table4")
    )
    assert len(first) == 10
    assert first == second  # two selections would not take the very same time


def test_thresholding(tmp_path):
    protocol = "{name: thresholding, repeats: 2, seed: 3, learners: [elm]}"
    run(tmp_path, f"protocol: {protocol}\ndatasets: [ecoli1]\nmethods: [THR, CDTM]")
    data, expected = load_or_skip("ecoli1"), []
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=2, random_state=3).split(data.X, data.y)
    for k, (train, test) in enumerate(folds):
        mover = ThresholdMover(ELMClassifier(random_state=3000 + k), rule=CDTM())
        model = make_pipeline(MinMaxScaler(), mover).fit(data.X[train], data.y[train])
        recalls = recall_score(data.y[test], model.predict(data.X[test]), average=None)
        expected.append(np.sqrt(recalls.prod()))
    assert values(tmp_path, "g_mean", "CDTM") == pytest.approx(expected)
    timings = pd.read_csv(tmp_path / "out" / "timings.csv").groupby(["repeat", "fold"])
    assert (timings["base_seconds"].nunique() == 1).all()
    assert (timings["seconds"].nunique() == 2).all()


def test_a_fold_with_no_positives_is_flagged_and_not_scored(tmp_path):
    rows = "".join(f"{i},{'fraud' if i % 10 == 0 else 'ok'}\n" for i in range(30))
    (tmp_path / "d.csv").write_text("x,y\n" + rows)
    protocol = "{name: thresholding, repeats: 1, learners: [SVM]}"
    result = run(
        tmp_path, f"protocol: {protocol}\ndatasets: [{{name: d, path: d.csv}}]\nmethods: [Baseline]"
    )
    assert values(tmp_path, "g_mean") == [0, 0, 0]
    assert "a fold lacks a class, so it was not scored (2 times, on d)" in result.stdout


def test_alcs_on_r15_gives_the_printed_accuracy(tmp_path):
    load_or_skip("r15")
    result = invoke("run", "table3", "--datasets", "r15", "--methods", "ALCS", "--out", tmp_path)
    assert "99.33 (99.33)" in result.stdout
    assert "calibration" in result.stdout


def test_a_nested_batch_method_goes_on_to_find_the_last_class(tmp_path):
    (tmp_path / "d.csv").write_text("x,y\n" + "".join(f"{i},{'ab'[i == 32]}\n" for i in range(50)))
    config = "protocol: coverage\ndatasets: [{name: d, path: d.csv}]\n"
    run(tmp_path, config + f"methods: ['{__name__}:Nested']")
    assert values(tmp_path, "mnic") == [33]


def test_a_selector_that_takes_no_labels_gets_advice(tmp_path):
    result = run(tmp_path, f"protocol: coverage\ndatasets: [glass]\nmethods: ['{__name__}:Deaf']")
    assert result.exit_code == 1
    assert "not `yield from`" in result.stderr
    assert "Traceback" not in result.stderr
