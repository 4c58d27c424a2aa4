"""Each page of the guide gives the output that it shows, and the result that its prose claims."""

import re
import sys
from pathlib import Path

import pandas as pd
import pytest

from scripts.manual.guide import Step, follow, refresh
from tests.commands import read
from tests.commands import run as run_config
from tests.manual.pages import DOCS
from tests.reporting.tex import compile_article, faults


@pytest.fixture
def followed(tmp_path, monkeypatch):
    """Follow a page in an empty folder, and return what each command printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def follow_page(name):
        printed = []
        for step in follow(DOCS / "guide" / f"{name}.md", tmp_path):
            assert step.trimmed() is not None, f"$ {step.command}\n{step.printed}"
            printed.append(step.printed)
        return printed

    return follow_page


def mean_recall(printed):
    return float(re.search(r"mean recall is ([\d.]+)", printed)[1])


def test_every_page_has_a_test():
    tested = re.findall(r'followed\("([a-z-]+)"\)', Path(__file__).read_text())
    assert sorted(tested) == sorted(page.stem for page in DOCS.glob("guide/*.md"))


def test_label_and_predict(followed):
    *_, from_python = followed("label-and-predict")
    truth, predicted = pd.read_csv("payments.csv").truth, pd.read_csv("payments.predictions.csv")
    assert 0.55 < (truth[predicted.prediction == "fraud"] == "fraud").mean() < 0.85
    counts = pd.crosstab(truth, predicted.prediction)
    assert from_python.split()[-2:] == [str(count) for count in counts.loc["ok"]]


def test_name_the_classes(followed):
    followed("name-the-classes")
    truth = pd.read_csv("answered.csv").topic
    from_names = (pd.read_csv("messages.predictions.csv").prediction == truth).mean()
    with_labels = (pd.read_csv("answered.predictions.csv").prediction == truth).mean()
    assert 0.3 < from_names < 0.95 < with_labels
    assert list(pd.read_csv("new.predictions.csv").unusual) == [0, 0, 1]


def test_keep_a_model_in_use(followed):
    printed = "".join(followed("keep-a-model-in-use"))
    assert 12 < float(re.search(r"estimated shares: 'fraud' ([\d.]+)%", printed)[1]) < 20
    assert pd.read_csv("february-raw.predictions.csv").unusual.mean() > 0.9
    assert len(pd.read_csv("doubts.csv")) == 100 + 70


def test_screen_references(followed):
    followed("screen-references")
    n_relevant = sum(
        (pd.read_csv(name).truth[start:] == "relevant").sum()
        for name, start in (("pubmed.csv", 0), ("scopus.csv", 100))
    )
    labels = pd.read_csv("pubmed.labels.csv")
    assert (labels.label == "relevant").sum() >= 0.95 * n_relevant and len(labels) < 800
    assert Path("screened.ris").read_text().count("TY  - ") == 900


def test_pitfalls(followed):
    _, _, chosen, leaking, honest, _, old_shares, new_shares = followed("pitfalls")
    true_recall, estimated_recall = map(float, re.findall(r"(?m)^ok +([\d.]+)", chosen))
    assert estimated_recall < true_recall - 0.2
    assert mean_recall(honest) < 0.95 < mean_recall(leaking)
    scores = read(Path("results/copies")).query("metric == 'balanced_accuracy'")
    means = scores.groupby("dataset")["value"].mean()
    assert means["copies together"] < 85 and means["copies split"] > 95
    assert mean_recall(new_shares) > mean_recall(old_shares) + 0.05


def test_reproduce_the_papers(followed):
    _, checked, _ = followed("reproduce-the-papers")
    assert "6 of 12 match the paper" in checked


def test_test_your_method(followed, tmp_path):
    followed("test-your-method")
    mine = read(Path("results/mine")).query("method == 'RareFirst' and metric == 'mcc'")
    assert mine["value"].median() > 0.3
    config = Path("mine.yaml").read_text()
    in_batches = config.replace('rare_first:RareFirst"', 'rare_first:RareFirst", batch_size: 5')
    narrowed = ("--datasets", "glass", "--methods", "RareFirst")
    assert run_config(tmp_path, in_batches, *narrowed).exit_code == 0
    body = re.search(r"(?s)begin.document.(.*)\\end", Path("paper.tex").read_text())[1]
    Path("body.tex").write_text(body)
    compile_article(tmp_path, "body.tex")
    log = compile_article(tmp_path, "body.tex")  # the second pass finds the labels
    assert faults(log) == [] and "undefined" not in log


def test_test_a_strategy(followed):
    followed("test-a-strategy")
    out = Path("results/curves")
    areas = read(out).query("metric == 'area_balanced_accuracy'").groupby("method")["value"].mean()
    assert areas["Closest"] > areas["Random"]
    assert len(list(out.glob("curves_*.png"))) == len(list(out.glob("ranks_*.png"))) == 1


@pytest.mark.parametrize(
    ("shown", "trimmed"),
    [
        ("a 0.5 (1,000)\n...\n", "a *-0.25  (12)\n...\n"),
        ("...\n-----\nlast\n", "...\n---\nlast\n"),
        ("a 0.5 (1,000)\n", None),
        ("...\nfirst\n", None),
        ("", None),
    ],
)
def test_only_numbers_and_omitted_lines_may_differ(shown, trimmed):
    assert Step("", shown, "a *-0.25  (12)\n---\nlast\n", 0).trimmed() == trimmed


def test_a_refresh_updates_numbers_and_rewrites_changed_words(tmp_path):
    page = tmp_path / "page.md"
    script = '```python\n# say.py\nprint("found 7")\nprint("done")\n```\n'
    page.write_text(f"{script}```console\n$ python say.py\nfound 1\n...\n$ python say.py\nold\n```")
    refresh(page)
    assert page.read_text().endswith("say.py\nfound 7\n...\n$ python say.py\nfound 7\ndone\n```")
