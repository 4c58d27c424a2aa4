"""The protocol against the same experiment written out with scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, balanced_accuracy_score
from sklearn.model_selection import StratifiedKFold

from alcs_cdtm.data import load_dataset
from alcs_cdtm.features.preparation import Preparation
from alcs_cdtm.selection import BalancedCover, Labeling, RandomOrder
from alcs_cdtm.selection.cover.kmeans_centres import KMeansCentres
from tests.commands import read, run

LOGISTIC = "{name: LR, class: 'sklearn.linear_model:LogisticRegression'}"


class Counted:
    """Notes each selection in a file, as it runs in another process."""

    def __init__(self, log: str):
        self.log = log

    def queries(self, X, n_classes):
        with open(self.log, "a") as file:  # noqa: PTH123
            file.write("x")
        for row in np.random.default_rng(0).permutation(len(X)):  # noqa: UP028
            yield row


class NeedsItsPool(LogisticRegression):
    def fit(self, X, y, pool=None):
        assert len(pool) == 50 and all((pool == row).all(axis=1).any() for row in X)
        return super().fit(X, y)


def config(methods, options="", datasets="[glass]"):
    protocol = f"{{name: active_learning, folds: 2, budgets: [30, 12], {options}}}"
    return f"protocol: {protocol}\ndatasets: {datasets}\nmethods: [{methods}]\n"


@pytest.mark.parametrize("name", ["glass", "haberman"])
def test_scores_at_each_budget_equal_scikit_learns(tmp_path, name):
    methods = f"BalancedCover, KMeans, {LOGISTIC.replace('LR', 'Whole')}"
    text = config(methods, f"learner: {LOGISTIC}", f"[{name}]")
    assert run(tmp_path, text + "metrics: [average_precision]").exit_code == 0
    scores = read(tmp_path / "out").set_index(["method", "learner", "metric", "fold"])["value"]
    scores = scores.sort_index()
    data = load_dataset(name)
    splits = StratifiedKFold(2, shuffle=True, random_state=0).split(data.X, data.y)
    for fold, (train, test) in enumerate(splits):
        X, y = Preparation().fit(data.X[train]).transform(data.X), data.y
        selectors = {
            "BalancedCover": BalancedCover(),
            "KMeans": KMeansCentres(random_state=fold),
            "Whole": RandomOrder(random_state=fold),
        }
        for method, selector in selectors.items():
            for budget in (12, 30):
                labeling = Labeling(selector, X[train], len(data.classes), budget=budget)
                rows = train[sorted(labeling.run(y[train].item))]
                model = LogisticRegression().fit(X[rows], y[rows])
                ours = scores[method, f"LR (budget: {budget})"].xs(fold, level="fold")
                expected = 100 * balanced_accuracy_score(y[test], model.predict(X[test]))
                assert ours["balanced_accuracy"] == pytest.approx(expected)
                ranked = pd.DataFrame(model.decision_function(X[test]))
                if name == "glass":
                    ranked = ranked.set_axis(model.classes_, axis=1)
                    ranked = ranked.reindex(columns=range(6), fill_value=0)
                expected = average_precision_score(y[test], ranked.squeeze())
                assert ours["average_precision"] == pytest.approx(expected)


def test_one_selection_serves_every_learner_and_budget_and_a_later_learner(tmp_path):
    log = tmp_path / "log"
    counted = f"name: C, class: '{__name__}:Counted', params: {{log: '{log}'}}"
    run(tmp_path, config(f"{{{counted}}}", "learners: [Logistic, ELM]"))
    shared = read(tmp_path / "out")
    assert shared["learner"].nunique() == 4
    run(tmp_path, config(f"{{{counted}, learners: [Logistic, SVM]}}", "learner: ELM"))
    own = read(tmp_path / "out")
    assert log.read_text() == "xx"  # once for each fold
    assert set(own["learner"]) == {"budget: 12", "budget: 30"}
    assert set(own["method"]) == {"C + Logistic", "C + SVM"}
    with_logistic = shared[shared["learner"].str.startswith("Logistic")]
    assert list(own.query("method == 'C + Logistic'")["value"]) == list(with_logistic["value"])
    assert set(pd.read_csv(tmp_path / "out/curves.csv")["labels"]) == {12, 30}


def test_a_learner_that_takes_the_pool_gets_it(tmp_path):
    learner = f"{{name: P, class: '{__name__}:NeedsItsPool'}}"
    result = run(tmp_path, config("Random", f"max_rows: 50, learner: {learner}"))
    assert "4 cells computed, 0 reused, 0 failed" in result.stderr


def test_a_budget_past_the_pool_is_flagged(tmp_path):
    result = run(tmp_path, config("Random", "max_rows: 20, learner: Logistic"))
    assert (
        result.stdout.count("fewer rows than the budget were picked (2 times") == 2
    )  # two metrics
