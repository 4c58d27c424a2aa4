"""The examples outside the guide run, and the pages agree with the code and the results."""

import re
import shlex
from pathlib import Path

import pandas as pd
import pytest

from alcs_cdtm.data.catalog import catalog
from tests.commands import invoke, read
from tests.manual.pages import ROOT, blocks, text_of, variables_of
from tests.small_models import tickets


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def commands_in(text):
    lines = re.findall(r"(?m)(?:^|\| `)alcs-cdtm ((?:label|predict|datasets) [^`\n]*)", text)
    return [shlex.join(shlex.split(line, comments=True)) for line in lines]


def test_the_readmes_commands_for_your_own_data_run(pool, run):
    rows = pool.drop(columns="truth")
    rows.to_csv("mine.csv", index=False)
    rows.to_csv("next.csv", index=False)
    tickets().drop(columns="topic").to_csv("messages.csv", index=False)
    for command in commands_in(text_of("../README.md")):
        run(command, *["fraud", "ok"] * 3, "/quit")
    assert len(pd.read_csv("next.predictions.csv")) == len(pool)
    assert Path("messages.predictions.csv").exists()


def test_the_commands_of_the_page_on_predicting_run(pool, run):
    pool.rename(columns={"truth": "class"}).to_csv("train.csv", index=False)
    pool.drop(columns="truth").to_csv("new.csv", index=False)
    tickets().drop(columns="topic").to_csv("messages.csv", index=False)
    run("label pool.csv --classes 3 --oracle truth")
    commands = commands_in(text_of("reference/predicting.md"))
    assert len(commands) == 5
    for command in commands:
        assert "Wrote" in run(command).stdout


def test_the_page_on_working_from_python_runs():
    names = variables_of("reference/from-python.md")
    assert len(names["loop"].answers) == 160
    assert set(names["figures"]["source"]) == {"audit", "cross_validation"}
    assert names["means"].shape == (6, 2) and len(names["chosen"]) == 10


@pytest.mark.parametrize("page", ["doubt-cover", "balanced-cover", "balanced-blend"])
def test_a_methods_example_runs(page):
    names = variables_of(f"methods/{page}.md")
    if "model" in names:
        assert names["model"].score(names["X"], names["y"]) > 0.7
    else:
        assert sorted(names["answers"].values()) == sorted([0, 1, 2, 3] * 5)


def test_the_configs_of_the_page_on_experiments_run():
    configs = blocks("reference/experiments.md", "yaml")
    assert len(configs) == 2
    for config in configs:
        path = Path(config.split()[1])
        path.write_text(config, encoding="utf-8")
        assert invoke("run", path, "--out", path.stem).exit_code == 0
        assert len(read(Path(path.stem))) > 0


def test_the_readmes_table_is_the_committed_table_2_and_holds_the_expected_results():
    def first_table(page):
        return re.search(r"(?m)^\| Dataset .*\n(\|.*\n)+", (ROOT / page).read_text("utf-8"))[0]

    table = first_table("README.md")
    assert table == first_table("results/tables/table2.md")
    expected = pd.read_csv(ROOT / "results/expected/table2.csv").query("metric == 'mnic'")
    ours = re.findall(r"([\d.]+) \(", table)
    assert ours[: len(expected)] == [f"{mean:.2f}" for mean in expected["mean"]]


def test_the_datasets_page_runs_and_agrees_with_the_catalog(run):
    text, entries = text_of("reference/datasets.md"), catalog().values()
    for command in commands_in(text):
        run(command)
    assert len(pd.read_csv("glass.csv")) == len(variables_of("reference/datasets.md")["glass"].X)
    assert f"{len(entries)} built-in datasets. {sum(e.bundled for e in entries)} ship" in text
    for entry in entries:
        if entry.group == "alcs":
            shape = f"{entry.rows:,} × {entry.features} | {len(entry.class_counts)} |"
            assert f"| `{entry.name}` | {shape}" in text
        assert entry.bundled or f"| `{entry.name}` |" in text or entry.group == "ntu"
