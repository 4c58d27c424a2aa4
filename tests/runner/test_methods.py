"""Resamplers, pipelines, sweeps, tuning and staged selectors, against the libraries themselves."""

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import RandomUnderSampler
from skactiveml.classifier import SklearnClassifier
from skactiveml.pool import UncertaintySampling
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_validate
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

from alcs_cdtm.data import load_dataset
from alcs_cdtm.folds import assign_folds, splits
from alcs_cdtm.selection import ALCS, Labeling
from alcs_cdtm.selection.cover.kmeans_centres import KMeansCentres
from alcs_cdtm.selection.model_based.margin import Margin
from alcs_cdtm.selection.staged import Staged
from alcs_cdtm.thresholds import CDTM, ThresholdMover
from tests.commands import read, run

FOLDS = StratifiedKFold(3, shuffle=True, random_state=0)
UNDER = "class: 'imblearn.under_sampling:RandomUnderSampler'"
LOGISTIC = "{name: LR, class: 'sklearn.linear_model:LogisticRegression'}"
START = """
protocol: {name: thresholding, folds: 3, repeats: 1, learner: SVM-scale}
datasets: [glass0]
metrics: [balanced_accuracy, roc_auc]
methods:
"""
METHODS = f"""
  - {{name: Under, {UNDER}, params: {{random_state: 1}}}}
  - name: Steps
    steps:
      - {{class: "sklearn.preprocessing:MinMaxScaler", params: {{feature_range: [1, 2]}}}}
      - name: best
        class: "sklearn.feature_selection:SelectKBest"
        params: {{score_func: {{function: "sklearn.feature_selection:chi2"}}}}
      - {{class: "imblearn.over_sampling:SMOTE", params: {{random_state: 2}}}}
      - "sklearn.svm:SVC"
    sweep: {{best__k: [3, 5], svc__C: [1, 9]}}
  - {{name: Tuned, class: SVM-scale, tune: {{C: [0.1, 3, 100], gamma: [0.3, 10]}}}}
  - {{name: Rule, class: CDTM, tune: {{eps: [0.05, 0.1, 0.4]}}}}
  - {{name: Sampler, {UNDER}, params: {{random_state: 1}}, tune: {{sampling_strategy: [0.6, 1.0]}}}}
"""


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("methods")
    result = run(folder, START + METHODS)
    assert result.exit_code == 0, result.stderr
    return folder / "out"


def steps(k, C):
    scale, best = MinMaxScaler((1, 2)), SelectKBest(chi2, k=k)
    return [scale, best, SMOTE(random_state=2), SVC(C=C)]


@pytest.mark.parametrize(
    ("method", "same_as"),
    [("Under", [RandomUnderSampler(random_state=1), SVC()])]
    + [(f"Steps best__k={k} svc__C={C}", steps(k, C)) for k in (3, 5) for C in (1, 9)],
)
def test_scores_equal_cross_validates(out, method, same_as):
    data, ours = load_dataset("glass0"), read(out).query("method == @method")
    model = make_pipeline(MinMaxScaler(), *same_as)
    expected = cross_validate(model, data.X, data.y, cv=FOLDS, scoring="roc_auc")["test_score"]
    assert list(ours.query("metric == 'roc_auc'")["value"]) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("method", "model", "grid"),
    [
        ("Tuned", SVC(), {"C": [0.1, 3, 100], "gamma": [0.3, 10]}),
        ("Rule", ThresholdMover(SVC(), CDTM()), {"rule__eps": [0.05, 0.1, 0.4]}),
        (
            "Sampler",
            make_pipeline(RandomUnderSampler(random_state=1), SVC()),
            {"randomundersampler__sampling_strategy": [0.6, 1.0]},
        ),
    ],
)
def test_tuning_equals_a_grid_search_and_records_its_choice(out, method, model, grid):
    data, ours = load_dataset("glass0"), read(out).query("method == @method")
    details = pd.read_csv(out / "details.csv").query("method == @method")
    for fold, (train, test) in enumerate(FOLDS.split(data.X, data.y)):
        X, y = MinMaxScaler().fit(data.X[train]).transform(data.X), data.y
        inner = list(splits(assign_folds(y[train], fold, 3)))
        search = GridSearchCV(model, grid, scoring="balanced_accuracy", cv=inner)
        expected = 100 * search.fit(X[train], y[train]).score(X[test], y[test])
        score = ours.query("fold == @fold and metric == 'balanced_accuracy'")["value"].item()
        assert score == pytest.approx(expected)
        chosen = details.query("fold == @fold").set_index("name")["value"]
        assert all(chosen[key.split("__")[-1]] == best for key, best in search.best_params_.items())


class Spy(ClassifierMixin, BaseEstimator):
    """Notes the first column of the rows that it is fitted on, and of those that it predicts."""

    def __init__(self, log="", C=0):
        self.log, self.C = log, C

    def note(self, what, X):
        with open(self.log, "a") as file:  # noqa: PTH123
            file.write(f"{what} {' '.join(str(round(x, 6)) for x in X[:, 0])}\n")

    def fit(self, X, y):
        self.note("fit", X)
        self.classes_ = np.unique(y)
        return self

    def predict(self, X):
        self.note("predict", X)
        return np.zeros(len(X), int)

    def decision_function(self, X):
        return X[:, 0]


class SpyingSampler(BaseEstimator):
    def __init__(self, log=""):
        self.log = log

    def fit_resample(self, X, y):
        Spy(self.log).note("resample", X)
        return X[::-1], y[::-1]


@pytest.mark.parametrize("protocol", ["thresholding", "active_learning, budgets: [30]"])
def test_preparation_resampling_and_tuning_never_see_a_test_row(tmp_path, protocol):
    """Whatever the test rows hold, every step before the last prediction gets the same input."""
    rng, y = np.random.default_rng(0), np.arange(60) % 3 == 0
    train = pd.DataFrame({"x": rng.normal(size=60), "town": rng.choice(["A", "B"], 60), "y": y})
    train.assign(x=train["x"].mask(np.arange(60) < 9)).to_csv(tmp_path / "train.csv", index=False)
    logs = []
    for shift in (0, 1000):
        test = train[:21].assign(x=train["x"] + shift, y=y[:21] ^ bool(shift))
        test.to_csv(tmp_path / "test.csv", index=False)
        log = tmp_path / f"log{shift}"
        spy = f"{{class: '{__name__}:Spy', params: {{log: '{log}'}}, tune: {{C: [1, 2]}}}}"
        result = run(
            tmp_path,
            f"""
protocol: {{name: {protocol}, repeats: 1, learner: {spy}}}
datasets: [{{path: train.csv, test: test.csv, prepare: true}}]
methods: [{{class: '{__name__}:SpyingSampler', params: {{log: '{log}'}}}}]
""",
        )
        assert result.exit_code == 0, result.stderr
        logs.append(log.read_text().splitlines())
    (*before, last), (*before_again, last_again) = logs
    assert before == before_again and last != last_again
    assert [line.split()[0] for line in before] == ["resample", *["fit", "predict"] * 6, "fit"]


def test_folds_scale_by_their_training_rows_alone(tmp_path):
    x, y = np.arange(30.0) ** 2, np.arange(30) % 2
    pd.DataFrame({"x": x, "y": y}).to_csv(tmp_path / "d.csv", index=False)
    spy = f"{{class: '{__name__}:Spy', params: {{log: '{tmp_path / 'log'}'}}}}"
    run(tmp_path, START.replace("glass0", "d.csv") + f"  - {spy}")
    fitted = [line.split()[1:] for line in (tmp_path / "log").read_text().splitlines()[::2]]
    for seen, (train, _) in zip(fitted, FOLDS.split(x, y), strict=True):
        expected = (x[train] - x[train].min()) / np.ptp(x[train])
        np.testing.assert_allclose(np.array(seen, float), expected, atol=1e-6)


def test_a_strategy_after_a_cold_start_equals_its_own_loop_in_batches(tmp_path):
    strategy = "class: 'skactiveml.pool:UncertaintySampling', params: {method: margin_sampling}"
    protocol = (
        f"name: active_learning, folds: 3, budgets: [8, 20], scale: minmax, learner: {LOGISTIC}"
    )
    result = run(
        tmp_path,
        f"protocol: {{{protocol}}}\ndatasets: [newthyroid]\n"
        f"methods: [{{name: S, {strategy}, start: ALCS, start_labels: 8, batch_size: 4}}]",
    )
    assert result.exit_code == 0, result.stderr
    data, expected = load_dataset("newthyroid"), []
    for train, test in FOLDS.split(data.X, data.y):
        X, y = MinMaxScaler().fit(data.X[train]).transform(data.X), data.y
        rows = list(Labeling(ALCS(), X[train], 3, budget=8).run(y[train].item))
        while len(rows) < 20:
            known = np.where(np.isin(np.arange(len(train)), rows), y[train], np.nan)
            model = SklearnClassifier(LogisticRegression(), classes=[0, 1, 2])
            query = UncertaintySampling(method="margin_sampling").query
            rows += list(query(X[train], known, clf=model, batch_size=4))
        predicted = LogisticRegression().fit(X[train[rows]], y[train[rows]]).predict(X[test])
        expected.append(100 * balanced_accuracy_score(y[test], predicted))
    ours = read(tmp_path / "out").query("learner == 'LR (budget: 20)'")
    assert list(ours.query("metric == 'balanced_accuracy'")["value"]) == pytest.approx(expected)


@pytest.mark.parametrize("batch_size", [1, 5])
def test_any_selector_goes_on_from_a_batch_selectors_labels(batch_size):
    data, start = load_dataset("newthyroid"), KMeansCentres(random_state=0)
    staged = Staged(strategy=Margin(), start=start, batch_size=batch_size)
    known = Labeling(start, data.X, 3, budget=6).run(data.y.item)
    while len(known) < 16:
        batch = Labeling(Margin(), data.X, 3, known=known, budget=batch_size).run(lambda _: None)
        known = {row: data.y.item(row) for row in batch}
    assert list(Labeling(staged, data.X, 3, budget=16).run(data.y.item)) == list(known)


@pytest.mark.parametrize("target", [80, "random", 101])
def test_the_labels_needed_are_read_off_the_mean_curve(tmp_path, target):
    protocol = "{name: active_learning, folds: 3, budgets: [3, 6, 12, 24], learner: Logistic}"
    text = f"protocol: {protocol}\ndatasets: [newthyroid]\nmethods: [Random, BalancedCover]\n"
    said = run(tmp_path, text + f"reach: {{f1_macro: {target}}}").stdout
    curves = pd.read_csv(tmp_path / "out/curves.csv").query("metric == 'f1_macro'")
    goal = curves.query("method == 'Random'")["value"].iloc[-1] if target == "random" else target
    needed = read(tmp_path / "out").query("metric == 'labels_to_f1_macro'").set_index("method")
    for method, curve in curves.groupby("method"):
        reached = curve["labels"][curve["value"] >= goal]
        assert needed.at[method, "value"] == min(reached, default=np.inf)
    assert "Labels needed to reach" in said and ("> 24" in said) >= (target == 101)


@pytest.mark.parametrize(
    ("method", "message"),
    [
        ("{class: SVM, tune: {c: [1]}}", "Did you mean 'C'?"),
        ("{class: CDTM, tune: {eps: [0.1, -1]}}", "eps must be"),
        ("{class: SVM, tune: {C: [1]}, sweep: {C: [2]}}", "both 'sweep' and 'tune'"),
        ("{class: SVM, tune: {C: [1]}, tuning: {metric: mnic}}", "cannot be tuned by"),
        (f"{{class: SVM, tune: {{C: {list(range(40))}, tol: {list(range(40))}}}}}", "not 1,600"),
        ("{steps: [SVM], params: {svc__C: 1}}", "Invalid parameter 'svc'"),
        ("{steps: [SVM, SVM]}", "the same name"),
        ("{steps: ['sklearn.decomposition:PCA']}", "needs fit and predict"),
        ("{class: SVM, tune: {C: [1]}, tuning: {metric: neg_log_loss}}", "predict_proba"),
        ("{class: SVM, start: ALCS}", "takes no 'start'"),
        ("{class: SVM, start_labels: 4}", "takes no 'start_labels'"),
    ],
)
def test_a_mistake_is_named_before_any_work(tmp_path, method, message):
    result = run(tmp_path, f"{START}  - {method}")
    assert result.exit_code == 2 and message in result.stderr
    assert not (tmp_path / "out").exists()


def test_a_method_that_works_in_place_spoils_no_other_however_tasks_are_formed(tmp_path):
    scaler = "{class: 'sklearn.preprocessing:StandardScaler', params: {copy: false}}"
    text = START.replace("repeats: 1, learner: SVM-scale", "repeats: 16, learners: [SVM, ELM]")
    text = text.replace("glass0", "iris0, haberman") + f"  - {{steps: [{scaler}, SVM]}}\n  - Sweep"
    run(tmp_path, text, "--methods", "Sweep", "--datasets", "haberman", "--jobs", 2)
    alone = read(tmp_path / "out")
    run(tmp_path, text, "--force", "--jobs", 2)
    together = read(tmp_path / "out").query("method == 'Sweep' and dataset == 'haberman'")
    assert list(together["value"]) == list(alone["value"])


@pytest.mark.parametrize("rare", [0, 1])
def test_tuning_knows_the_rare_class_though_its_rows_are_balanced(tmp_path, rare):
    y = np.where(np.arange(60) < 12, rare, 1 - rare)
    pd.DataFrame({"x": range(60), "y": y}).to_csv(tmp_path / "d.csv", index=False)
    dummy = "class: 'sklearn.dummy:DummyClassifier', params: {strategy: constant, constant: 0}"
    learner = f"{{{dummy}, tune: {{constant: [0, 1]}}, tuning: {{metric: recall}}}}"
    run(tmp_path, START.replace("glass0", "d.csv") + f"  - {{{UNDER}, learner: {learner}}}")
    assert set(pd.read_csv(tmp_path / "out/details.csv")["value"]) == {rare}


class Worded:
    def __init__(self, rule="max"):
        self.rule = rule

    def select(self, X, n_classes, budget):
        return np.argsort(getattr(X, self.rule)(axis=1))[:budget]


def test_a_word_under_rule_stays_a_word_for_a_users_class(tmp_path):
    method = f"{{class: '{__name__}:Worded', params: {{rule: min}}}}"
    text = f"protocol: coverage\ndatasets: [glass]\nmethods: [{method}]"
    assert run(tmp_path, text).exit_code == 0
    refused = run(tmp_path, text.replace("params:", "start: ALCS, params:"))
    assert refused.exit_code == 2 and "It can be a 'start'" in refused.stderr


def test_strategies_with_needs_of_their_own_run_after_a_cold_start(tmp_path):
    inner = "params: {query_strategy: {class: 'skactiveml.pool:UncertaintySampling'}}"
    strategies = {
        "ProbabilisticAL": "",
        "FourDs": "",
        "Quire": "",
        "QueryByCommittee": "model: 'sklearn.ensemble:BaggingClassifier'",
        "UncertaintySampling": "model: 'skactiveml.classifier:ParzenWindowClassifier'",
        "SubSamplingWrapper": inner,
    }
    methods = [
        f"{{class: 'skactiveml.pool:{s}', start: Random, {o}}}" for s, o in strategies.items()
    ]
    protocol = "{name: active_learning, folds: 2, budgets: [8], max_rows: 40, learner: Logistic}"
    text = f"protocol: {protocol}\ndatasets: [newthyroid]\nmethods: [{', '.join(methods)}]"
    result = run(tmp_path, text)
    assert "12 cells computed, 0 reused, 0 failed" in result.stderr, result.stderr
    assert run(tmp_path, text.replace("Logistic", "SVM")).exit_code == 2


def test_scores_of_pairs_are_refused_inside_a_pipeline_too(tmp_path):
    svm = "{class: SVM, params: {decision_function_shape: ovo}}"
    result = run(tmp_path, START.replace("glass0", "newthyroid") + f"  - {{steps: [{svm}]}}")
    assert result.exit_code == 1 and "one score for each class" in result.stderr


class Listens:
    def queries(self, X, n_classes):
        labels = np.zeros(len(X), dtype=int)
        for row in range(len(X)):
            labels[row] = yield row


class IsTold(Listens):
    def queries_after(self, X, n_classes, known):
        assert len(known) == 4
        for row in range(len(X)):
            if row not in known:
                yield row


class ReadsNoLabel:
    def queries(self, X, n_classes):
        for row in range(len(X)):  # noqa: UP028
            yield row


def staged(folder, selector, options):
    protocol = "protocol: {name: active_learning, budgets: [12], folds: 2, learner: Logistic}"
    method = f"{{class: '{__name__}:{selector}', {options}}}"
    return run(folder, f"{protocol}\ndatasets: [glass]\nmethods: [{method}]")


def test_a_selector_is_told_the_labels_of_its_start_or_is_refused(tmp_path):
    start = "start: Random, start_labels: 4"
    refused = staged(tmp_path, "Listens", start)
    assert refused.exit_code == 2 and "queries_after(X, n_classes, known)" in refused.stderr
    told = staged(tmp_path, "IsTold", start)
    assert told.exit_code == 0 and "keeps its own order" not in told.stdout
    blind = staged(tmp_path, "ReadsNoLabel", start)
    assert blind.exit_code == 0 and "keeps its own order" in blind.stdout


def test_a_length_of_a_start_needs_a_start(tmp_path):
    result = staged(tmp_path, "IsTold", "start_labels: 4")
    assert result.exit_code == 2 and "name a 'start'" in result.stderr


def test_a_selector_in_batches_is_told_that_it_must_take_none(tmp_path):
    result = staged(tmp_path, "Listens", "batch_size: 5")
    assert result.exit_code == 2 and "A selector must take None" in result.stderr
