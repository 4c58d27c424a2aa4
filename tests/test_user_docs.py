"""Runs the commands and the Python of the pages about users' data."""

import re
import shlex
from pathlib import Path

import pandas as pd
import pytest

from alcs_cdtm.cli import main
from alcs_cdtm.data.catalog import catalog
from tests.data.available import load_or_skip
from tests.small_models import tickets

DOCS = Path(__file__).parents[1] / "docs"


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


@pytest.fixture
def follow(run, tmp_path, monkeypatch):
    """Run a page's blocks in order. Return the number of commands and the Python variables."""
    monkeypatch.chdir(tmp_path)

    def follow_page(name):
        n_commands, variables = 0, {}
        for language, code in re.findall(r"^```(sh|python)\n(.*?)^```", page(name), re.M | re.S):
            if language == "python":
                exec(code, variables)
                continue
            for line in code.splitlines():
                program, *arguments = shlex.split(line, comments=True)
                assert program == "alcs-cdtm"
                run(shlex.join(arguments), "/quit")
                n_commands += 1
        return n_commands, variables

    return follow_page


def test_the_tutorial_leads_to_a_model_that_meets_its_audit(follow):
    load_or_skip("telco")
    n_commands, variables = follow("tutorial.md")
    labels, predictions = pd.read_csv("telco.labels.csv"), variables["predictions"].prediction
    assert (n_commands, len(labels)) == (7, 300)
    assert (
        list(variables["answers"].items()) == list(zip(labels.row, labels.label, strict=True))[:100]
    )
    assert list(predictions) == list(pd.read_csv("telco.predictions.csv").prediction)
    assert list(predictions[:500]) == list(pd.read_csv("next.predictions.csv").prediction)
    assert (variables["telco"].Churn[predictions == "Yes"] == "Yes").mean() > 0.55


def test_the_examples_of_labelling_and_predicting_run(pool, follow, run):
    pool.rename(columns={"truth": "class"}).to_csv("train.csv", index=False)
    pool.drop(columns="truth").to_csv("new.csv", index=False)
    run("label pool.csv --classes 3 --oracle truth")
    for month, rows in (("jan", pool[:30]), ("feb", pool[30:])):
        rows.to_csv(f"{month}.csv", index=False)
        run(f"label {month}.csv --classes 3 --oracle truth")
    assert follow("labelling.md")[0] == 3 and Path("next.xlsx").exists()
    n_commands, variables = follow("predicting.md")
    assert n_commands == 5 and len(variables["predictions"]) == len(
        pd.read_csv("new.predictions.csv")
    )


def test_the_page_on_texts_runs(follow, run, cells):
    tickets().to_csv("answered.csv", index=False)
    tickets().to_csv("tickets.csv", index=False)
    Path("new.txt").write_text("my card was stolen today\nthe app will not update\n")
    run("label tickets.csv --classes 3 --oracle topic")
    n_commands, variables = follow("text-and-images.md")
    assert n_commands == 4 and len(variables["answers"]) == 20
    assert list(cells("new.predictions.csv").prediction) == ["card", "app"]


@pytest.mark.parametrize(
    ("command", "own"), [("label", "labelling.md"), ("predict", "predicting.md")]
)
def test_every_option_is_documented(command, own):
    flags = {flag for option in main.commands[command].params for flag in option.opts}
    documented = set(re.findall(r"--[a-z-]+", page(own) + page("files.md")))
    assert {flag for flag in flags if flag.startswith("--")} <= documented


def test_the_datasets_page_runs_and_agrees_with_the_catalog(follow):
    assert follow("datasets.md")[0] == 3
    text, entries = page("datasets.md"), catalog().values()
    assert f"{len(entries)} built-in datasets. {sum(e.bundled for e in entries)} ship" in text
    for entry in entries:
        if entry.group == "alcs":
            shape = f"{entry.rows:,} × {entry.features} | {len(entry.class_counts)} |"
            assert f"| `{entry.name}` | {shape}" in text
        assert entry.bundled or f"| `{entry.name}` |" in text or entry.group == "ntu"
