import pandas as pd
import pytest

from alcs_cdtm.bundled import bundled
from alcs_cdtm.experiments.running import validate_and_plan
from alcs_cdtm.runner.config.files import read_config
from alcs_cdtm.runner.config.keys import load_config, narrowed
from alcs_cdtm.runner.config.yaml_file import read_mapping
from tests.commands import invoke, run, write_config

GOOD = "protocol: {name: coverage}\ndatasets: [glass]\nmethods: [Random]\n"
BAGGING = "{name: B, class: 'sklearn.ensemble:BaggingClassifier', params: {estimator: %s}}"


def with_method(method, protocol="coverage"):
    return f"protocol: {protocol}\ndatasets: [iris0]\nmethods: [{method}]"


def with_learners(learners):
    return with_method("Random", f"{{name: classification, learners: [{learners}]}}")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (GOOD + "contrl: Random", "Unknown key 'contrl'. Did you mean 'control'?"),
        (GOOD + "methods: [ALCS]", "line 4: not valid YAML: the key 'methods' is repeated"),
        (GOOD + "control: Radnom", "Did you mean 'Random'?"),
        (GOOD + "metrics: [g_mean]", "The protocol has no 'g_mean'"),
        (GOOD + "extends: experiment.yaml", "extends itself"),
        (GOOD + "statistics:\n\twilcoxon: exact", "Indent with spaces"),
        (GOOD.replace("coverage", "coverag"), "Did you mean 'coverage'?"),
        (GOOD.replace("coverage", "coverage, repeat: 3"), "Did you mean 'repeats'?"),
        (GOOD.replace("coverage", "coverage, repeats: 0"), "protocol.repeats: Input should be"),
        (GOOD.replace("coverage", "classification, folds: 99"), "Lower 'folds'"),
        (GOOD.replace("coverage", "coverage, classes_to_cover: {glass: 7}"), "only 6 classes"),
        (GOOD.replace("glass", "glas"), "Did you mean 'glass'?"),
        (GOOD.replace("glass", "{name: mine, path: nowhere.csv}"), "nowhere.csv"),
        (GOOD.replace("glass", "glass, Glass"), "listed twice"),
        (GOOD.replace("[glass]", "[]"), "at least one entry under 'datasets'"),
        ("datasets: [glass]\nmethods: [Random]", "'protocol' is missing"),
        (with_method("ALSC"), "Unknown method 'ALSC'. Did you mean"),
        ("datasets: [glass]\nmethods: [Random]\ntables: [scores]", "'protocol' is missing"),
        (GOOD.replace("Random", "{name: ALCS, per_dataset: {Glass: {}}}"), "Did you mean 'glass'"),
        (with_method("{name: ALCS, sweep: {n_neighbors: [[2], [3]]}}"), "parameter 'n_neighbors'"),
        (with_method("{name: ALCS, sweep: {n_neighbors: [2]}}") + "\ncontrol: ALCS", "neighbors=2"),
        (with_method("THR", "thresholding") + "\nfigures: [picks]", "shows selectors"),
        (with_method("THR", "thresholding").replace("iris0", "glass"), "these rows have 6"),
        (with_learners("{name: SVM, params: {C: -1}}"), "'C' parameter"),
        (with_learners("{name: Logistic, params: {C: -1}}"), "C must be positive"),
        (with_learners("'sklearn.linear_model:LinearRegression'"), "is a regressor"),
        (with_learners("SVM, {name: SVM+, class: SVM}"), "'SVM+' is listed twice"),
        (GOOD.replace("protocol: {name: coverage}", "protocols: [coverage, coverage]"), "twice"),
        (with_method("CDTM"), "Unknown coverage method 'CDTM'"),
        (with_method("{name: ALCS, params: {n_neighbours: 3}}"), "Did you mean 'n_neighbors'?"),
        (with_method("{name: ALCS, params: {n_neighbors: many}}"), "parameter 'n_neighbors'"),
        (with_method("{name: ALCS, params: {n_neighbors: -1}}"), "n_neighbors"),
        (with_method("{name: ALCS, per_dataset: {iris: {}}}"), "Did you mean 'iris0'?"),
        (with_method("{name: Mine, class: 'nowhere:Mine'}"), "cannot import 'nowhere:Mine'"),
        (with_method("{name: Mine, class: 'collections:Counter'}"), "a selector needs queries"),
        (with_method("{name: CDTM, params: {eps: 0}}", "thresholding"), "eps must be"),
        (with_method("THR", "{name: thresholding, learners: [SMV]}"), "Unknown learner 'SMV'"),
        (GOOD + "figures: [curve]", "Did you mean 'curves'?"),
        (GOOD + "published: smote", "Choose from: alcs, cdtm"),
        (with_learners(BAGGING % "{params: {C: 1}}"), "write a nested estimator as"),
        (with_learners(BAGGING % "{class: SVM, params: {c: 1}}"), "Did you mean 'C'?"),
        (with_method("{name: SVM, learner: ELM}", "thresholding"), "takes no learner"),
        (with_method("SVM"), "Unknown coverage method 'SVM'"),
        (with_method("Random", "learning_curve") + "\nmetrics: [g_mean]", "has no 'g_mean'"),
        (with_method("Random", "{name: active_learning, budgets: [-1]}"), "protocol.budgets[0]"),
        (GOOD.replace("coverage", "coverage, repeats: '99999'"), "less than or equal to 10000"),
        (GOOD.replace("coverage", "coverage, repeats: 9000, folds: 60"), "at most 500,000"),
    ],
)
def test_a_mistake_is_named_before_any_work(tmp_path, text, message):
    result = run(tmp_path, text)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("content", [b"", b"- a\n- b", b"a: caf\xe9", b"a: [1", b"[a]: 1"])
def test_a_file_that_is_no_config_is_refused(tmp_path, content):
    (tmp_path / "bad.yaml").write_bytes(content)
    result = invoke("run", tmp_path / "bad.yaml")
    assert result.exit_code == 2
    assert "bad.yaml" in result.stderr


def test_a_mistyped_folder_does_not_run_the_bundled_config():
    assert invoke("run", "nowhere/table2.yaml").exit_code == 2


def test_values_mean_what_they_look_like(tmp_path):
    path = write_config(tmp_path, "a: [1e-3, 1.0e3, no, on, 007, 1:30, 2020-01-01, true, 5, ~]")
    expected = [0.001, 1000.0, "no", "on", "007", "1:30", "2020-01-01", True, 5, None]
    assert read_mapping(path)["a"] == expected


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_windows_text_reads_like_a_clean_file(tmp_path, encoding):
    (tmp_path / "a.yaml").write_text(GOOD, encoding=encoding, newline="\r\n")
    (tmp_path / "b.yaml").write_text(GOOD)
    assert load_config(tmp_path / "a.yaml") == load_config(tmp_path / "b.yaml")


def test_parameters_take_their_declared_types(tmp_path):
    method = "{name: cdtm, params: {eps: 1e-3, classifier_per_cluster: no}}"
    path = write_config(tmp_path, with_method(method, "thresholding"))
    factory = validate_and_plan(read_config(path)).cells[0][1].method
    assert (factory.name, factory.params) == (
        "CDTM",
        {"eps": 0.001, "classifier_per_cluster": False},
    )


def test_a_child_config_keeps_its_parents_disclosures(tmp_path):
    config = load_config(write_config(tmp_path, "extends: table3\nnotes: [Mine.]"))
    assert "calibration" in config.notes[0]
    assert config.notes[2:] == ["Mine."]
    assert config.protocol.name == "classification"


def test_a_title_is_not_kept_for_other_datasets(tmp_path):
    def title(text, *datasets):
        return narrowed(load_config(write_config(tmp_path, text)), datasets).title

    assert title("extends: cdtm_table3") == "CDTM paper, Table 3: G-mean with an ELM"
    assert title("extends: cdtm_table3\ndatasets: [glass1]") is None
    assert title("extends: cdtm_table3", "glass1").endswith("ELM (run on 1 chosen dataset)")


def test_the_command_line_picks_from_the_config_or_adds_built_ins():
    config = narrowed(
        load_config(bundled("configs/table2.yaml")), ["Glass", "yeast"], ["alcs", "ted"]
    )
    assert [spec.name for spec in config.datasets] == ["glass", "yeast"]
    assert [spec.name for spec in config.methods] == ["ALCS", "TED"]
    assert config.methods[0].per_dataset["glass"] == {"n_neighbors": 4}


@pytest.mark.parametrize("path", sorted(bundled("configs").glob("*.yaml")), ids=lambda p: p.stem)
def test_every_bundled_config_plans(path):
    if path.stem.startswith(("beyond", "real")):
        pytest.importorskip("skactiveml")
    methods = ["Seek"] if path.stem == "screening" else None  # ASReview has its own environment
    plan = validate_and_plan(read_config(path), datasets=["glass1"], methods=methods)
    assert bool(plan.cells) == bool(plan.config.all_protocols)


def test_a_dataset_can_name_its_sheet_and_header(tmp_path):
    rows = pd.DataFrame({"x": range(12), "y": [0, 1, 2] * 4})
    with pd.ExcelWriter(tmp_path / "d.xlsx") as book:
        rows[:6].to_excel(book, sheet_name="old", index=False)
        rows.to_excel(book, sheet_name="new", index=False, header=False)
    dataset = "{name: d, path: d.xlsx, sheet: new, header: false}"
    path = write_config(tmp_path, f"protocol: coverage\nmethods: [Random]\ndatasets: [{dataset}]")
    assert validate_and_plan(read_config(path)).datasets["d"].X.ravel().tolist() == list(range(12))
