"""The manual's examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from tests.experiments.commands import invoke, read, spawn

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


def test_the_python_example_runs():
    names = {}
    exec(blocks("docs/python.md", "python")[0], names)
    assert len(names["answers"]) == 60
    assert set(names["predicted"]) == {0, 1}


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
