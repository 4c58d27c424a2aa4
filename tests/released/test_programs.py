"""Programs written against commit d9134e4: they use each public name, flag and config key."""

from pathlib import Path

import numpy as np
import pytest
import yaml
from sklearn.svm import SVC

from alcs_cdtm import InputError, data, learners, selection, thresholds, workflows

GLASS, HABERMAN = data.load_dataset("glass"), data.load_dataset("haberman")


class Backwards(selection.Selector):
    def queries(self, X, n_classes):
        for row in reversed(range(len(X))):  # noqa: UP028
            yield row


class FirstRows(selection.BatchSelector):
    def select(self, X, n_classes, budget):
        return np.arange(budget)


class Midpoint(thresholds.Rule):
    def fit(self, X, y, scores):
        self.offset_ = -(scores[y].mean() + scores[~y].mean()) / 2
        return self

    def offsets(self, X):
        return np.full(len(X), self.offset_)


@pytest.mark.parametrize(
    "selector",
    [
        selection.ALCS(n_neighbors=4),
        selection.ALEC(),
        selection.BalancedCover(),
        selection.FistaLOCP(random_state=0),
        selection.HSAL(random_state=0),
        selection.MAED(),
        selection.RandomOrder(random_state=0),
        Backwards(),
        FirstRows(),
    ],
    ids=lambda selector: type(selector).__name__,
)
def test_selectors(selector):
    loop = selection.Labeling(selector, GLASS.X, n_classes=6, known={5: 0}, budget=8)
    first = loop.ask()
    loop.tell(None)
    loop.undo()
    answers = loop.run(lambda row: GLASS.y[row])
    assert list(answers)[:2] == [5, first] and len(loop.answers) == 9


@pytest.mark.parametrize(
    "name", ["THR", "OTHR", "ODOC", "CDTM", "Sweep", "LocalThreshold", "NeighborScore", "Midpoint"]
)
def test_rules_find_more_of_the_rare_class_than_no_move(name):
    def recall(rule):
        model = thresholds.ThresholdMover(estimator=SVC(), rule=rule).fit(HABERMAN.X, HABERMAN.y)
        assert list(model.classes_) == list(model.estimator_.classes_) and model.rule_
        return (model.decision_function(HABERMAN.X)[HABERMAN.y == 1] > 0).mean()

    assert recall(getattr(thresholds, name, Midpoint)()) > recall(thresholds.Baseline())


def test_learners():
    for model in (
        learners.ELMClassifier(n_hidden=40, random_state=0),
        learners.OneVsRestLogistic(),
    ):
        X = (GLASS.X - GLASS.X.mean(axis=0)) / GLASS.X.std(axis=0)
        assert model.fit(X, GLASS.y).score(X, GLASS.y) > 0.6


def test_data_and_pools(pool):
    options = {"header": True, "encoding": "utf-8", "sheet": None, "ignore": ["ticket", "region"]}
    mine = data.read_dataset("pool.csv", name="mine", label="truth", **options)
    again = data.Dataset(mine.name, mine.X, mine.y, mine.classes, mine.feature_names)
    assert again.digest == mine.digest and mine.classes == ("007", "fraud", "ok")
    assert issubclass(data.DatasetUnavailable, InputError) and issubclass(InputError, ValueError)
    frame = pool.drop(columns="truth")
    loop = workflows.PoolLabeling(frame, 3, method="ALCS", known={0: "ok"}, budget=2)
    loop.tell(pool.truth[loop.ask()])
    loop.undo()
    assert loop.answers == {0: "ok"} and "ticket (id-like)" in loop.preparation
    answers = workflows.label_pool(frame, 3, pool.truth.get, budget=6, method="BalancedCover")
    assert set(answers.values()) == set(mine.classes)


def test_the_flags_of_label_predict_compare_and_datasets(pool, run, cells):
    pool.assign(seen=pool.truth[:4]).to_excel("pool.xlsx", sheet_name="S", index=False)
    shared = "--id ticket --categorical region --numeric age --seed 1 --header --encoding utf-8"
    shared += " --sheet S --label seen"
    label = f"label pool.xlsx --classes 3 --method Random --out l.csv {shared}"
    run(f"{label} --oracle truth --budget 20")
    run(f"{label} --ignore amount --batch b.csv --batch-size 3")
    method = "--method ODOC --learner Logistic --ignore amount"
    run(f"predict pool.xlsx --train pool.xlsx --labels l.csv {method} --out p.csv {shared}")
    assert (len(cells("l.csv")), len(cells("b.csv")), len(cells("p.csv"))) == (20, 3, 60)
    assert list(cells("p.csv"))[:4] == ["row", "prediction", "ticket", "label"]

    pool[["ticket", "amount", "age"]].to_excel("scores.xlsx", sheet_name="S", index=False)
    options = "--lower-is-better --wilcoxon normal --encoding utf-8 --sheet S"
    run(f"compare scores.xlsx --control age {options} --out compared")
    assert list(cells("compared/tests.csv").method) == ["", "amount", "amount"]

    run("datasets newthyroid --out thyroid.csv")
    Path("bare.csv").write_text(Path("thyroid.csv").read_text().partition("\n")[2])
    run("predict bare.csv --no-header --label column6 --learner ELM --method Baseline")
    assert len(cells("bare.predictions.csv")) == 215 and "ALCS" in run("methods").stdout


def test_every_kind_of_figure(pool, run):
    method = {"name": "ALCS", "sweep": {"n_neighbors": [4, 5]}}
    mine = {"path": "pool.csv", "label": "truth", "ignore": ["ticket", "region"]}
    measured = {
        "protocol": "coverage",
        "datasets": [{"name": "one", **mine}, {"name": "two", **mine}],
        "methods": [method],
        "metrics": ["dcc"],
        "figures": ["curves", "critical_difference", "sweep", "picks"],
    }
    drawn = {"tables": [], "figures": ["gamma_criteria", "boundaries"]}
    for name, config in (("measured", measured), ("drawn", drawn)):
        Path(f"{name}.yaml").write_text(yaml.safe_dump(config))
    run("run measured.yaml drawn.yaml -j 1")
    figures = ["curves_dcc", "ranks_dcc", "sweep_ALCS_dcc", "gamma_criteria", "boundaries"]
    figures += ["picks_ALCS_n_neighbors_4", "picks_ALCS_n_neighbors_5"]
    for suffix, start in (("png", b"\x89PNG"), ("pdf", b"%PDF")):
        files = list(Path("results").glob(f"*/*.{suffix}"))
        assert {file.stem for file in files} == set(figures)
        assert all(file.read_bytes().startswith(start) for file in files)


def test_every_config_key_and_the_flags_of_run_and_check(pool, run, cells):
    pool.to_excel("pool.xlsx", sheet_name="S", index=False)
    mine = {"name": "mine", "path": "pool.xlsx", "label": "truth", "ignore": ["ticket", "region"]}
    shared = {"seed": 1, "folds": 2, "repeats": 1, "scale": "standard", "max_rows": 100}
    tree = {"name": "Tree", "class": "sklearn.tree:DecisionTreeClassifier", "params": {}}
    selectors = {
        "extends": "table2",
        "title": "Mine",
        "notes": ["A note."],
        "protocols": [
            {"name": "coverage", "max_queries": 40, "classes_to_cover": {"glass": 5}, **shared},
            {"name": "classification", "learners": ["Logistic", tree], **shared},
            {"name": "learning_curve", "learner": "Logistic", **shared},
        ],
        "datasets": ["glass", "ecoli", mine | {"header": True, "encoding": "utf-8", "sheet": "S"}],
        "methods": [
            {"name": "Random", "repeats": 2},
            {"name": "ALCS", "params": {"n_neighbors": 8}, "per_dataset": {"glass": {}}},
            {"name": "K", "class": "ALCS", "sweep": {"n_neighbors": [4, 5]}},
            "HSAL",
        ],
        "control": "ALCS",
        "metrics": ["mnic", "dcc", "accuracy", "f1_macro", "alc_accuracy", "alc_f1_macro"],
        "tables": ["scores", "tests", "wilcoxon", "datasets"],
        "figures": [],
        "statistics": {"wilcoxon": "exact", "decimals": 3},
        "published": "alcs",
    }
    rules = {
        "protocol": {"name": "thresholding", "folds": 2, "repeats": 1, "scale": "minmax"},
        "datasets": ["haberman", "glass1"],
        "methods": ["Baseline", "THR", "OTHR", "ODOC", "CDTM"],
        "metrics": ["g_mean", "seconds", "base_seconds", "total_seconds"],
        "tables": ["cdtm_claims"],
        "figures": [],
    }
    for name, config in (("selectors", selectors), ("rules", rules)):
        Path(f"{name}.yaml").write_text(yaml.safe_dump(config))
    run("run selectors.yaml --datasets glass,mine --methods Random,ALCS,K --jobs 1 --force")
    run("run rules.yaml -j 1 --out rules")
    summary = cells("results/selectors/summary.csv")
    assert set(summary.metric) == {*selectors["metrics"], "seconds"}
    assert set(summary.method) == {"Random", "ALCS", "K n_neighbors=4", "K n_neighbors=5"}
    assert "CDTM beats ODOC" in Path("rules/claims.md").read_text()
    stored = Path(__file__).with_name("stored") / "results"
    said = run(f"check {stored} --strict --configs table2 --datasets glass", status=1).stdout
    assert "missing: glass lacks Random" in said
