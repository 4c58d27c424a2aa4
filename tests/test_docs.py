"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from alcs_cdtm.cli import main
from tests.commands import invoke, read, run, spawn
from tests.made_up_references import as_ris, references
from tests.reporting.tex import compile_article, faults

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def test_the_guide_to_testing_your_own_method_runs(tmp_path):
    page = "docs/experiments.md"
    for block in blocks(page, "(?:python|yaml)"):
        (tmp_path / block.split()[1]).write_text(block, encoding="utf-8")
    [commands] = blocks(page, "sh")
    for command in commands.splitlines():
        result = spawn(*command.split()[1:], cwd=tmp_path)
        assert result.returncode == 0, result.stderr
    assert invoke("run", tmp_path / "classifiers.yaml", "--out", tmp_path / "out").exit_code == 0
    for name, metric, chance in (("selectors", "accuracy", 50), ("rules", "g_mean", 0.5)):
        mine = read(tmp_path / "results" / name).query(f"method == 'Mine' and metric == '{metric}'")
        assert mine["value"].mean() > chance


def test_the_worked_example_leads_to_an_article_that_compiles(tmp_path, monkeypatch):
    page = "docs/study.md"
    method, config, notebook = blocks(page, "(?:python|yaml)")
    for block in (method, config):
        (tmp_path / block.split()[1]).write_text(block, encoding="utf-8")
    for command in blocks(page, "sh")[0].splitlines():
        result = spawn(*shlex.split(command, comments=True)[1:], cwd=tmp_path)
        assert result.returncode == 0, result.stderr
    assert read(tmp_path / "results/mine").query("method == 'RareFirst'")["value"].median() > 0.3
    in_batches = config.replace('rare_first:RareFirst"', 'rare_first:RareFirst", batch_size: 5')
    assert run(tmp_path, in_batches, "--datasets", "glass", "--methods", "RareFirst").exit_code == 0
    monkeypatch.chdir(tmp_path)
    exec(notebook, names := {})
    assert names["means"].shape == (6, 3) and len(names["chosen"]) == 10
    [article] = blocks(page, "latex")
    (tmp_path / "body.tex").write_text(re.search(r"(?s)begin.document.(.*)\\end", article)[1])
    compile_article(tmp_path, "body.tex")
    log = compile_article(tmp_path, "body.tex")  # the second pass finds the labels
    assert faults(log) == [] and "undefined" not in log


def test_the_python_example_runs():
    names = {}
    exec(blocks("docs/python.md", "python")[0], names)
    assert len(names["answers"]) == 60
    assert set(names["predicted"]) == {0, 1}


@pytest.mark.parametrize(
    "page",
    [ROOT / "README.md", ROOT / "results/README.md", *sorted(ROOT.glob("docs/*.md"))],
    ids=lambda page: str(page.relative_to(ROOT)),
)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readmes_table_is_the_committed_table_2_and_holds_the_expected_results():
    def first_table(page):
        return re.search(r"(?m)^\| Dataset .*\n(\|.*\n)+", (ROOT / page).read_text("utf-8"))[0]

    table = first_table("README.md")
    assert table == first_table("results/tables/table2.md")
    expected = pd.read_csv(ROOT / "results/expected/table2.csv").query("metric == 'mnic'")
    ours = re.findall(r"([\d.]+) \(", table)
    assert ours[: len(expected)] == [f"{mean:.2f}" for mean in expected["mean"]]


def test_a_strategy_and_one_config_give_a_table_a_curve_and_a_rank_diagram(tmp_path):
    for block in blocks("docs/active-learning.md", "(?:python|yaml)"):
        (tmp_path / block.split()[1]).write_text(block, encoding="utf-8")
    command = blocks("docs/active-learning.md", "sh")[0]
    result = spawn(*command.split()[1:], cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    out = tmp_path / "results/curves"
    areas = read(out).query("metric == 'area_balanced_accuracy'").groupby("method")["value"].mean()
    assert areas["Closest"] > areas["Random"]
    assert len(list(out.glob("curves_*.png"))) == len(list(out.glob("ranks_*.png"))) == 1


def test_the_guide_to_screening_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    papers = references(40, 8)
    Path("pubmed.nbib").write_text(as_ris(papers[:25]))
    papers[20:].to_csv("scopus.csv", index=False)
    for command in blocks("docs/screening.md", "sh"):
        result = CliRunner().invoke(main, command.split()[1:], input="y\nn\n")
        assert result.exit_code == 0, result.output
    assert "the review's recall" in result.stdout and Path("screened.html").exists()
