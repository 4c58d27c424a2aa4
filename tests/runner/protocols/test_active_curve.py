"""Learning curves, against the same study written as a plain loop."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from alcs_cdtm import InputError, experiments
from alcs_cdtm.data import load_dataset
from alcs_cdtm.selection import Strategy
from tests.commands import run

SVM = {"name": "SVC", "class": "sklearn.svm:SVC", "params": {"gamma": "auto"}}


def study(folder, methods, metrics=("area_accuracy",), datasets=("glass4",), **options):
    protocol = {"name": "active_learning", "test_size": 0.4, "repeats": 2, "start_labels": 6}
    protocol |= {"budgets": {"to": 14}, "learners": [SVM]} | options
    config = {"protocol": {key: value for key, value in protocol.items() if value is not None}}
    config |= {"datasets": list(datasets), "methods": methods, "metrics": list(metrics)}
    result = experiments.run(config | {"figures": []}, out=folder, jobs=1)
    assert not result.failures
    return result


def plain_loop(data, n_trials, n_start, n_labels):
    """Yield each trial's rows, accuracies and ROC areas under uncertainty sampling."""
    seed = -1
    while n_trials:
        seed += 1
        rows = np.arange(len(data.y))
        np.random.default_rng(seed).shuffle(rows)
        pool, test = np.split(rows, [int(0.6 * len(rows))])
        np.random.default_rng(seed).shuffle(pool)
        labelled = list(pool[:n_start])
        if len(set(data.y[labelled])) < 2:
            continue
        n_trials -= 1
        X, accuracies, areas = StandardScaler().fit(data.X[pool]).transform(data.X), [], []
        while True:
            model = SVC(gamma="auto").fit(X[labelled], data.y[labelled])
            accuracies.append(model.score(X[test], data.y[test]))
            rare = np.bincount(data.y).argmin()
            scores = model.decision_function(X[test]) * (1 if rare else -1)
            areas.append(roc_auc_score(data.y[test] == rare, scores))
            if len(labelled) == n_labels:
                break
            others = [row for row in pool if row not in labelled]
            labelled.append(others[np.abs(model.decision_function(X[others])).argmin()])
        yield seed, labelled, np.array(accuracies), np.array(areas)


def test_the_curve_its_areas_and_its_picks_equal_a_plain_loops(tmp_path):
    metrics = ["area_accuracy", "aubc", "area_roc_auc", "accuracy"]
    result = study(tmp_path, ["US-C"], metrics, repeats=4)
    scores, data = result.scores.set_index(["metric", "repeat"])["value"], load_dataset("glass4")
    trials = list(plain_loop(data, 4, 6, 14))
    assert trials[-1][0] > 3  # a start without the rare class was passed over
    for repeat, (_, rows, accuracies, areas) in enumerate(trials):
        picks = result.picks[result.picks["repeat"] == repeat]
        assert picks["row"].tolist() == rows
        assert picks["step"].tolist() == [0] * 6 + list(range(1, 9))
        assert picks["label"].tolist() == [data.classes[code] for code in data.y[rows]]
        assert scores["area_accuracy", repeat] == pytest.approx(100 * np.trapezoid(accuracies) / 8)
        assert scores["aubc", repeat] == pytest.approx(np.trapezoid(accuracies[1:]) / 8)
        assert scores["area_roc_auc", repeat] == pytest.approx(np.trapezoid(areas) / 8, abs=2e-3)
        assert scores["accuracy", repeat] == pytest.approx(100 * accuracies[-1])
    assert set(result.curves["metric"]) == {"accuracy", "roc_auc"}
    header = (tmp_path / "picks.csv").read_text().partition("\n")[0]
    assert header == "dataset,method,repeat,fold,step,row,label"


def test_a_list_of_budgets_gives_the_same_picks_and_area(tmp_path):
    curve = study(tmp_path, ["US-C", "Random"], budgets={"every": 4, "to": 14})
    listed = study(tmp_path, ["US-C", "Random"], budgets=[6, 8, 12, 14])
    pd.testing.assert_frame_equal(curve.picks, listed.picks)
    areas = (each.scores.query("metric == 'area_accuracy'")["value"] for each in (curve, listed))
    assert next(areas).tolist() == pytest.approx(next(areas).tolist())


class Checks(Strategy):
    def __init__(self, batch=4, kind="SVC"):
        self.batch, self.kind = batch, kind

    def query(self, X, labelled, labels, model, n):
        assert type(model).__name__ == self.kind and n == self.batch
        refitted = type(model)(**model.get_params()).fit(X[labelled], labels)
        assert np.allclose(model.decision_function(X), refitted.decision_function(X), atol=0.01)
        return np.setdiff1d(np.arange(len(X)), labelled)[:n]


def test_methods_share_the_start_and_their_own_keys_win(tmp_path):
    own_model = {"class": LogisticRegression}
    methods = [
        Checks,
        {"name": "Pairs", "class": Checks, "params": {"batch": 2}, "batch_size": 2},
        {"name": "Own", "class": Checks(kind="LogisticRegression"), "model": own_model},
        {"name": "Longer", "class": "Random", "start_labels": 10},
        {"name": "Covered", "class": "Random", "start": "BalancedCover"},
        "KMeans",
        "Logistic",
    ]
    result = study(tmp_path, methods, batch_size=4)
    picks = dict(iter(result.picks.query("repeat == 1").groupby("method")))
    start = picks["Checks"]["row"].tolist()[:6]
    shares_it = {name for name, own in picks.items() if own["row"].tolist()[:6] == start}
    assert shares_it == set(picks) - {"Covered"}
    assert picks["Checks"]["step"].tolist() == [0] * 6 + [1] * 4 + [2] * 4
    assert picks["Longer"]["step"].tolist() == [0] * 10 + [1] * 4
    assert picks["Covered"]["step"].tolist() == picks["Checks"]["step"].tolist()
    budgets = result.curves.groupby("method")["labels"].agg(list)
    assert budgets["Checks"] == [6, 10, 14] and budgets["Pairs"] == [6, 8, 10, 12, 14]


def test_all_budgets_use_up_the_pool_also_in_folds_and_with_no_start(tmp_path):
    options = {"test_size": None, "folds": 2, "repeats": 1, "max_rows": 23, "start_labels": None}
    result = study(
        tmp_path, ["Core-Set"], datasets=["glass"], budgets="all", batch_size=5, **options
    )
    assert result.curves["labels"].tolist() == [5, 10, 15, 20, 23]
    assert result.picks.groupby("fold")["row"].nunique().tolist() == [23, 23]


def test_repeated_hold_out_on_one_dataset_is_tested_with_its_own_correction(tmp_path):
    result = study(tmp_path, ["US-C", "Random"], repeats=4)
    areas = result.scores.query("metric == 'area_accuracy'")
    gains = areas.pivot(index="repeat", columns="method", values="value").eval("Random - `US-C`")
    t = gains.mean() / np.sqrt(gains.var() * (1 / 4 + 0.4 / 0.6))
    assert result.tests["statistic"].tolist() == pytest.approx([t])


def test_a_long_curve_writes_few_files_and_draws_only_what_was_asked_for(tmp_path):
    protocol = "{name: active_learning, test_size: 0.5, budgets: {to: 101}, learner: ELM}"
    text = f"protocol: {protocol}\ndatasets: [glass, ecoli]\nmethods: [Random, Core-Set]\n"
    assert run(tmp_path, text + "figures: [curves, critical_difference]").exit_code == 0
    names = {path.name for path in (tmp_path / "out").iterdir()}
    assert len(names) < 30
    assert {name for name in names if name.endswith(".png")} == {
        "curves_balanced_accuracy_ELM.png",
        "ranks_area_balanced_accuracy_ELM.png",
    }


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 3}, "Give 'folds' or 'test_size'"),
        ({"budgets": "each"}, "or 'all'"),
        ({"budgets": {"step": 5}}, "Unknown key 'step'"),
        ({"test_size": 0.999}, "too few rows"),
        ({"budgets": [10], "metrics": ["aubc"]}, "needs 'budgets: all'"),
        ({"metrics": ["area_mnic"]}, "no score of predictions"),
        ({"metrics": ["area_acuracy"]}, "Did you mean 'accuracy'"),
    ],
)
def test_an_unsound_study_is_refused(tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        study(tmp_path, ["Random"], **options)
