import io
import json
import os

import pandas as pd
import pytest
from scipy import stats

from tests.commands import invoke, run, spawn
from tests.reporting.scores import fold_scores

TABLE = """dataset,A,B,C
d1,0.51,0.62,0.7
d2,0.55,0.5,0.83
d3,0.6,0.71,0.69
d4,0.42,0.66,0.9
d5,0.3,0.45,0.61
"""
WIDE = pd.read_csv(io.StringIO(TABLE))
LONG = WIDE.melt("dataset", var_name="method")


def csv(frame):
    return frame.to_csv(index=False)


def compare(folder, text, *options):
    (folder / "scores.csv").write_text(text)
    return invoke("compare", folder / "scores.csv", "--out", folder / "out", *options)


def outcome(folder, text, *options):
    assert compare(folder, text, *options).exit_code == 0
    return (
        pd.read_csv(folder / "out/tests.csv").fillna({"method": ""}).set_index(["test", "method"])
    )


def test_equals_scipy(tmp_path):
    table, tests = pd.read_csv(io.StringIO(TABLE)), outcome(tmp_path, TABLE, "--control", "b")
    friedman = stats.friedmanchisquare(table.A, table.B, table.C)
    assert tests.at[("friedman", ""), "p_value"] == pytest.approx(friedman.pvalue)
    wilcoxon = stats.wilcoxon(table.A, table.B)
    assert tests.at[("wilcoxon", "A"), "p_value"] == pytest.approx(wilcoxon.pvalue)
    assert set(tests["n_datasets"]) == {5}


def test_row_order_and_saving_style_change_nothing(tmp_path):
    header, *rows = TABLE.replace(",", ";").replace(".", ",").splitlines()
    european = "\r\n".join(["My scores", "", header, *reversed(rows)])
    pd.testing.assert_frame_equal(outcome(tmp_path, european), outcome(tmp_path, TABLE))


def test_lower_is_better_turns_the_ranks_round(tmp_path):
    higher, lower = outcome(tmp_path, TABLE), outcome(tmp_path, TABLE, "--lower-is-better")
    assert higher.at[("holm", "A"), "statistic"] == -lower.at[("holm", "A"), "statistic"] > 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TABLE + "d2,1,2,3\n", "'d2' is repeated"),
        (TABLE + "d6,1,,3\n", "column 'B': 'd6' has no score"),
        (TABLE + ",1,2,3\n", "has no name"),
        ("dataset,A,Remarks\nd1,1,good\nd2,2,bad\n", "no method's scores: Remarks"),
        (TABLE + "d6,1,oops,3\n", "'oops' is not a number"),
        ("dataset,A\nd1,1\nd2,2\n", "two or more methods"),
        (TABLE.split("\n", 1)[1], "header"),
        (csv(LONG) + "D1,a,0.5\n", "line 17, column 'value': the dataset 'd1' is repeated for 'A'"),
        (csv(LONG[1:]), "no score for 'A' on 'd1'"),
        (csv(fold_scores("de", "AB")[1:]), "for 'A' on 'd' in some folds"),
        (csv(LONG) + "d6,,0.5\n", "the method has no name"),
        (csv(LONG.set_axis(["x", "y", "z"], axis=1)), "--dataset-column and --method-column"),
        (csv(LONG.rename(columns={"value": "auc"})) + "d6,A,oops\n", "'oops' is not a number"),
        (csv(LONG.query("dataset == 'd1'")), "two or more datasets or on each fold of one"),
        (csv(LONG.assign(**{"a b": 1, "a-b": 2}).drop(columns="value")), "a name of its own"),
    ],
)
def test_an_unsound_table_is_refused(tmp_path, text, message):
    result = compare(tmp_path, text)
    assert result.exit_code == 2
    assert message in result.stderr


def test_a_name_that_the_terminal_cannot_encode_is_escaped(tmp_path):
    (tmp_path / "scores.csv").write_text(TABLE.replace("A", "Rück"), encoding="utf-8")
    narrow = os.environ | {"PYTHONIOENCODING": "cp1251"}
    result = spawn("compare", "scores.csv", cwd=tmp_path, env=narrow, errors="replace")
    assert result.returncode == 0, result.stderr
    assert r"R\xfcck" in result.stdout


def test_a_small_table_gets_its_exact_p(tmp_path):
    said = compare(tmp_path, "dataset,A,B\nd1,0.9,0.8\nd2,0.7,0.6\nd3,0.8,0.5\n").stdout
    assert "exact p = 0.2500" in said
    assert "Iman-Davenport" not in said


@pytest.mark.parametrize(
    ("frame", "options"),
    [
        (LONG.sort_values("value")[["value", "method", "dataset"]], ""),
        (LONG.set_axis(["Dataset name", "classifier_name", "Score"], axis=1).assign(who="me"), ""),
        (
            LONG.set_axis(["x", "y", "score"], axis=1),
            "--dataset-column x --method-column y --score-column score",
        ),
        (WIDE[["A", "dataset", "B", "C"]], ""),
        (pd.concat([WIDE.assign(fold=0), WIDE.assign(fold=1)]), ""),
    ],
)
def test_every_shape_gives_the_tests_of_the_wide_table(tmp_path, frame, options):
    theirs = outcome(tmp_path, csv(frame), "--control", "C", *options.split())
    pd.testing.assert_frame_equal(theirs.sort_index(), outcome(tmp_path, TABLE).sort_index())


def test_a_method_called_model_leaves_a_table_wide(tmp_path):
    assert ("holm", "Model") in outcome(tmp_path, TABLE.replace("A", "Model")).index


def test_an_incomplete_dataset_is_left_out_on_request_and_named(tmp_path):
    said = compare(tmp_path, csv(LONG[1:]), "--skip-incomplete").stdout
    assert "Over 4 datasets (1 more left out as incomplete)" in said
    assert "incomplete rows: d1" in (tmp_path / "out/score.md").read_text("utf-8")


def test_a_known_metric_has_its_direction_and_an_assumed_one_is_said(tmp_path):
    text = csv(LONG.assign(MNIC=LONG["value"]).rename(columns={"value": "loss"}))
    result = compare(tmp_path, text)
    assert "Assumed that higher is better for loss. Where it is not, give --lower" in result.stderr
    z = pd.read_csv(tmp_path / "out/tests.csv").query("test == 'holm' and method == 'A'")
    assert list(z["metric"]) == ["loss", "MNIC"] and list(z["statistic"] > 0) == [True, False]


def test_the_folds_of_one_dataset_get_the_corrected_t_test(tmp_path):
    folds = fold_scores(["d"], "AB")[["method", "fold", "value"]]
    assert list(outcome(tmp_path, csv(folds)).index) == [("corrected_t", "A")]


def test_a_runs_files_give_its_own_tests_with_its_control_and_notes(tmp_path):
    text = "protocol: {name: coverage, folds: 2, repeats: 2}\ndatasets: [glass, newthyroid]\n"
    text += "methods: [{name: '=R', class: Random}, ALEC]\ncontrol: '=R'\nnotes: [Tuned here.]\n"
    assert run(tmp_path, text + "metrics: [mnic]", "-j1").exit_code == 0
    out, again = tmp_path / "out", tmp_path / "again"
    for name, files in (("scores", ["tests", "pairs", "effects"]), ("summary", ["tests", "pairs"])):
        result = invoke("compare", out / f"{name}.csv", "--metrics", "mnic", "--out", again)
        assert "Tuned here." in result.stdout
        assert "Tuned here." in (again / "mnic.tex").read_text("utf-8")
        for file in files:
            pd.testing.assert_frame_equal(*(pd.read_csv(f / f"{file}.csv") for f in (out, again)))
    # A user's own metric is known only to the manifest.
    manifest = json.loads((out / "run.json").read_text())
    manifest["context"]["metrics"]["mine"] = manifest["context"]["metrics"]["mnic"]
    (out / "run.json").write_text(json.dumps(manifest))
    (out / "summary.csv").write_text((out / "summary.csv").read_text().replace("mnic", "mine"))
    result = invoke("compare", out / "summary.csv", "--metrics", "mine", "--out", again)
    assert "lower is better" in " ".join(result.stdout.split()) and "Assumed" not in result.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--rope nan", "--rope: Input should be a finite number."),
        ("--column-width 8", "--column-width: '8' is no length"),
        ("--methods A,Z", "has no method 'Z'"),
        ("--metrics auc", "has no metric 'auc'"),
    ],
)
def test_a_bad_option_is_refused(tmp_path, options, message):
    result = compare(tmp_path, TABLE, *options.split())
    assert result.exit_code == 2 and message in result.stderr


def said_beside_the_plain_result(folder, text):
    """Check that the tests are those of the plain table, and return the remarks."""
    pd.testing.assert_frame_equal(outcome(folder, text), outcome(folder, TABLE))
    return compare(folder, text).stderr


@pytest.mark.parametrize(
    ("rows", "named"),
    [
        ("Wins,0,1,4\n", "Wins"),
        ("Total,2.38,2.94,3.73\n", "Total"),
        ("Mean,1,2,3\nAvg. rank,2.8,2,1.2\n", "Mean, Avg. rank"),
        ("W/T/L,0/0/5,1/0/4,\n", "W/T/L"),
        ("Mean AUC,0.48,0.59,0.75\n# best,0,1,4\n", "Mean AUC"),
    ],
)
def test_a_summary_row_is_left_out_and_named(tmp_path, rows, named):
    said = said_beside_the_plain_result(tmp_path, TABLE + rows)
    assert f"rows that sum up the others: {named}." in said


def test_a_long_tables_summary_rows_are_left_out(tmp_path):
    text = csv(LONG) + "Average,A,0.5\nAverage,B,0.6\nAverage,C,0.7\n"
    assert "Average" in said_beside_the_plain_result(tmp_path, text)


@pytest.mark.parametrize("row", ["Moyenne,0.48,0.59,0.75\n", "best-buy,0.1,0.9,0.2\n"])
def test_a_row_that_only_may_be_a_summary_is_kept_and_named(tmp_path, row):
    assert set(outcome(tmp_path, TABLE + row)["n_datasets"]) == {6}
    assert f"'{row.split(',')[0]}' is taken as a dataset" in compare(tmp_path, TABLE + row).stderr


def test_columns_that_are_no_scores_are_left_out_and_named(tmp_path):
    printed = WIDE.assign(
        Remarks=["noisy", "", "see text", "", "2 runs"],
        Mean=WIDE[["A", "B", "C"]].mean(axis=1).round(3),
        Instances=[214, 336, 1484, 4174, 99],
        **{"C std": [0.01, 0.02, 0.01, 0.03, 0.02]},
    )
    said = said_beside_the_plain_result(tmp_path, csv(printed))
    assert "no method's scores: Remarks, Mean, Instances, C std." in said


def test_a_method_with_the_name_of_a_summary_is_still_compared(tmp_path):
    text = TABLE.replace("A", "Median")
    assert ("holm", "Median") in outcome(tmp_path, text).index
    assert "Taken as methods: Median" in compare(tmp_path, text).stderr


@pytest.mark.parametrize(
    "form", ["{} ± 0.02", "{}(0.02)", "{} +/- 0.1 (2)", "**{}**", "{} [0.1, 0.9]", "${}\\pm0.1$ •"]
)
def test_a_mean_with_its_spread_is_compared_by_the_mean(tmp_path, form):
    printed = WIDE.set_index("dataset").map(form.format).reset_index()
    assert "counts as 0.51" in said_beside_the_plain_result(tmp_path, csv(printed))


def test_spreads_may_stand_in_a_long_table_and_have_decimal_commas(tmp_path):
    cells = [f"{value} ± 0.02".replace(".", ",") for value in LONG["value"]]
    said_beside_the_plain_result(tmp_path, LONG.assign(value=cells).to_csv(index=False, sep=";"))


def test_an_infinite_score_does_not_win_without_a_word(tmp_path):
    said = compare(tmp_path, TABLE.replace("0.42", "inf")).stderr
    assert "An infinite score ranks first: A on d4." in said


def test_an_option_that_is_given_twice_is_named(tmp_path):
    result = compare(tmp_path, TABLE, "--control", "A", "--control", "B")
    assert "--control is given 2 times. Only the last counts." in result.stderr
    assert "Tests against B" in result.stdout
    assert "is given" not in compare(tmp_path, TABLE, "--control", "A").stderr


def joined(folder, *texts):
    paths = [folder / f"part{number}.csv" for number in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text)
    return invoke("compare", *paths, "--out", folder / "joined")


@pytest.mark.parametrize(
    "parts",
    [
        [WIDE[["dataset", "A", "B"]], WIDE[["dataset", "C"]][::-1]],
        [WIDE[:2], WIDE[2:]],
        [WIDE[["dataset", "A", "B"]], LONG.query("method != 'A'").replace({"d1": "D1"})],
    ],
    ids=["by method", "by dataset", "wide and long, with a method in both"],
)
def test_several_files_give_the_tests_of_one(tmp_path, parts):
    assert joined(tmp_path, *map(csv, parts)).exit_code == 0
    compare(tmp_path, TABLE)
    assert (tmp_path / "joined/tests.csv").read_text() == (tmp_path / "out/tests.csv").read_text()


def test_a_papers_table_joins_a_runs_named_metric_but_a_clash_is_refused(tmp_path):
    named = LONG.query("method == 'C'").assign(metric="mcc", learner="SVM")
    said = joined(tmp_path, csv(WIDE[["dataset", "A", "B"]]), csv(named))
    assert said.exit_code == 0 and "taken to be those of 'mcc'" in said.stderr
    clash = joined(tmp_path, TABLE, TABLE.replace("0.83", "0.84"))
    assert clash.exit_code == 2 and "'C' has different scores on 'd2'" in clash.stderr
