import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import alcs_cdtm
from tests.commands import invoke, run
from tests.reporting.tex import compile_article, faults

AWKWARD = ["a_b&c", "<script>|*x*", "=1+1", r"[$\oops{%#~^γ$"]


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("awkward")
    methods = ", ".join(f"{{name: '{name}', class: Random}}" for name in AWKWARD)
    text = f"protocol: coverage\ndatasets: [glass, ecoli]\nmethods: [{methods}]\n"
    result = run(folder, text + "title: <b>Mine</b>\nfigures: [curves, critical_difference]")
    assert result.exit_code == 0
    return folder / "out"


@pytest.mark.parametrize(
    ("name", "header"),
    [
        ("scores", "dataset,learner,method,metric,repeat,fold,value"),
        ("summary", "dataset,learner,method,metric,mean,std,n"),
        ("tests", "learner,metric,test,method,statistic,p_value,n_datasets"),
    ],
)
def test_csv_columns_and_formulas(out, name, header):
    text = (out / f"{name}.csv").read_text("utf-8")
    assert text.splitlines()[0] == header
    assert ",'=1+1," in text
    assert ",=1+1," not in text


def test_the_summary_summarises_the_scores(out):
    scores, first = pd.read_csv(out / "scores.csv"), pd.read_csv(out / "summary.csv").iloc[0]
    values = scores.query("dataset == 'glass' and method == 'a_b&c' and metric == 'mnic'")["value"]
    assert first[["mean", "std", "n"]].tolist() == pytest.approx(
        [np.mean(values), np.std(values), 10]
    )


def test_the_report_stands_alone_and_keeps_text_as_text(out):
    html = (out / "report.html").read_text("utf-8")
    assert "<script" not in html
    assert "<b>" not in html
    assert "&lt;script&gt;" in html
    links = re.findall(r'(?:src|href)="(.{5})', html)
    assert {link for link in links if link[0] != "#"} == {"data:"}
    assert re.search("[0-9a-f]{64}  glass", html)


def test_markdown_rows_keep_their_columns(out):
    rows = [line for line in (out / "mnic.md").read_text("utf-8").splitlines() if line[:1] == "|"]
    assert {len(re.findall(r"(?<!\\)\|", row)) for row in rows} == {len(AWKWARD) + 2}
    assert r"&lt;script&gt;\|\*x\*" in rows[0]


def test_a_runs_latex_compiles_from_another_folder(out, tmp_path):
    files = sorted(out.glob("*.tex"))
    assert {"mnic", "effects_dcc", "pairs_dcc", "ranks_dcc", "curves_dcc", "conclusions"} <= {
        path.stem for path in files
    }
    assert r"a\_b\&c" in (out / "mnic.tex").read_text("utf-8")
    assert faults(compile_article(tmp_path, *files)) == []
    assert "{fig:experiment:curves_dcc}" in (tmp_path / "article.aux").read_text("utf-8")


def test_a_table_needs_only_booktabs(out, tmp_path):
    assert faults(compile_article(tmp_path, out / "mnic.tex", packages="booktabs")) == []


def test_a_curves_spread_is_that_of_its_runs(out):
    curves, spreads = pd.read_csv(out / "curves.csv"), pd.read_csv(out / "curve_spreads.csv")
    assert ",".join(curves) == "dataset,learner,method,metric,labels,value"
    assert spreads["labels"].equals(curves["labels"])
    assert set(spreads["n"]) == {10} and spreads["std"].max() > 0


def test_a_rerun_removes_its_own_stale_files_and_no_others(tmp_path):
    text = "protocol: coverage\ndatasets: [glass]\nmethods: [Random]\n"
    run(tmp_path, text)
    (tmp_path / "out/mine.md").touch()
    run(tmp_path, text + "metrics: [mnic]")
    assert {path.stem for path in tmp_path.glob("out/*.md")} == {"mnic", "tables", "mine"}


def test_listings(tmp_path):
    methods = invoke("methods").stdout
    assert re.search(r"FISTA-LOCP .* 15,000 rows", methods)
    assert "SVM on at most 20,000 labelled rows" in methods
    assert re.search(r"glass +alcs +214 +9 +6 +8.44 +bundled", invoke("datasets").stdout)
    assert invoke("datasets", "glass", "--out", tmp_path / "glass.csv").exit_code == 0
    assert pd.read_csv(tmp_path / "glass.csv").shape == (214, 10)
    assert invoke("datasets", "ecoli", "--out", tmp_path / "glass.csv").exit_code == 2


def test_a_method_that_takes_no_seed_is_shown_as_one_run_with_the_reason(tmp_path):
    fixed = "{name: Fixed, class: Random, params: {random_state: 1}}"
    said = run(
        tmp_path, f"protocol: coverage\ndatasets: [glass]\nmethods: [{fixed}, Random]"
    ).stdout
    assert re.search(r"glass +\*?[\d.]+ \(1 run\) +\*?[\d.]+ ± [1-9]", said)
    assert "Not repeated: Fixed. A method is repeated only if it takes a random_state" in said


def test_the_overview_holds_each_settings_mean_and_rank(tmp_path):
    protocol = "{name: active_learning, budgets: [9, 30], folds: 2, learner: Logistic}"
    text = f"protocol: {protocol}\ndatasets: [glass, ecoli]\nmethods: [Random, ALCS]\n"
    said = run(tmp_path, text + "metrics: [f1_macro]\ntables: [overview]").stdout
    summary = pd.read_csv(tmp_path / "out/summary.csv").query("metric == 'f1_macro'")
    table = summary.pivot(index=["learner", "dataset"], columns="method", values="mean")
    shown = next(line for line in said.splitlines() if line.startswith("ALCS"))
    assert shown.replace("*", "").split()[1:] == [
        text
        for part in (table.loc[f"Logistic (budget: {budget})"] for budget in (9, 30))
        for text in (
            f"{part['ALCS'].mean():.2f}",
            f"({part.rank(axis=1, ascending=False)['ALCS'].mean():.2f})",
        )
    ]


def test_control_codes_reach_the_terminal_as_text(tmp_path):
    codes = r"\e]0;x\a\x9b"  # as YAML spells them
    deaf = "tests.runner.protocols.test_protocols:Deaf"
    text = f"""
protocol: coverage
title: "T{codes}"
notes: ["N{codes}"]
datasets: [glass]
methods: [{{name: "M{codes}", class: ALEC}}, {{name: "F{codes}", class: "{deaf}"}}]
"""
    (tmp_path / "table.csv").write_text("dataset,A,B\x9b\nd1,1,2\nd2,3,4\n", encoding="utf-8")
    compared = invoke("compare", tmp_path / "table.csv", "--out", tmp_path / "c\x1b").output
    ran = run(tmp_path, text).output
    assert not re.search("[\x07\x1b\x9b]", ran + compared)
    assert all(rf"{start}\x1b]0;x\x07\x9b" in ran for start in ("T", "N", "M", "Failed: F"))
    assert r"Tests against B\x9b" in compared


THREE = "protocol: {name: coverage, repeats: 2}\ndatasets: [glass, ecoli, newthyroid]\n"


def test_a_figure_or_table_that_cannot_be_made_is_explained(tmp_path):
    said = run(tmp_path, THREE + "methods: [Random, ALEC]\nfigures: [differences, sweep]").stdout
    said = " ".join(said.split())
    assert "figures: 'differences' is left out, as it needs" in said and "bound an interval" in said
    assert "'sweep' is left out, as it needs a method with a 'sweep'" in said
    assert "bound an interval (six" in (tmp_path / "out/report.html").read_text("utf-8")
    alone = run(tmp_path, THREE + "methods: [Random]\ntables: [scores, tests]").stdout
    assert "tables: 'tests' is left out" in alone and "effects" not in alone


def test_a_control_that_nobody_chose_is_named(tmp_path):
    text = THREE + "methods: [Random, ALEC, {name: ALCS, sweep: {n_neighbors: [6, 8]}}]\n"
    said = " ".join(run(tmp_path, text).stdout.split())
    assert "'ALCS n_neighbors=8', which merely ends a sweep" in said and "under 'control'" in said
    assert "the last one" not in run(tmp_path, text + "control: Random").stdout
    narrowed = run(tmp_path, text + "control: ALEC", "--methods", "Random,ALCS").stdout
    assert "lacks the control 'ALEC'" in " ".join(narrowed.split())


def test_libraries_may_lie_outside_the_interpreters_own_folders(tmp_path):
    """As under environment modules: a bare interpreter, and the libraries on PYTHONPATH."""
    libraries = tmp_path / "modules"
    libraries.symlink_to(Path(np.__file__).parents[1], target_is_directory=True)
    search_path = os.pathsep.join([str(Path(alcs_cdtm.__file__).parents[1]), str(libraries)])
    script = (
        "from alcs_cdtm.cli import main\n"
        "from alcs_cdtm.runner.execution.fingerprint import is_library\n"
        "assert is_library('sklearn') and not is_library('tests')\n"
        "main(['run', 'table2', '--dry-run', '--datasets', 'glass'])"
    )
    done = subprocess.run(
        [sys.executable, "-S", "-c", script],
        env=os.environ | {"PYTHONPATH": search_path},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 and "to compute" in done.stdout, done.stderr


def test_a_config_that_is_nested_too_deeply_is_refused_for_that(tmp_path):
    result = run(tmp_path, "title: x\nnotes: " + "[" * 5000 + "]" * 5000)
    assert result.exit_code == 2
    assert "line 2: a config nests" in result.stderr and "UTF-8" not in result.stderr
