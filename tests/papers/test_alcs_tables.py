"""The ALCS paper's tables in its own layout."""

import re
from dataclasses import replace

import pandas as pd
import pytest

from alcs_cdtm.data import catalog
from alcs_cdtm.papers.alcs_printed import DATASETS, METHODS, printed_cells, printed_table
from tests.commands import invoke, run
from tests.data.available import load_or_skip

PART = ["--datasets", "glass,ecoli", "--methods", "MAED,ALCS"]


def row_of(text, name):
    line = next(line for line in text.splitlines() if line.startswith(name))
    return re.split(r"\s{2,}", line)[1:]


@pytest.fixture(scope="module")
def partial(tmp_path_factory):
    out = tmp_path_factory.mktemp("table2") / "out"
    return invoke("run", "table2", *PART, "--out", out).stdout, out


def test_the_printed_value_stands_beside_ours_with_a_mark_where_they_differ(partial):
    said, _ = partial
    assert row_of(said, "Dataset") == ["MAED", "ALCS"]
    assert row_of(said, "Glass") == ["22.00 (22.00)", "*12.00 (12.00)"]
    assert row_of(said, "Ecoli") == ["*≠ 8.00 (11.00)", "≠ 21.00 (10.00)"]
    assert "2 of 4 cells match" in said and "calibration" in said


def test_the_papers_table_comes_first_everywhere_and_the_causes_follow_in_the_files(partial):
    said, out = partial
    page, report = ((out / name).read_text("utf-8") for name in ("tables.md", "report.html"))
    assert "printed value in brackets" in said.splitlines()[2] and "Win/tie/loss" not in said
    assert "printed value in brackets" in page.splitlines()[2] and "Win/tie/loss" in page
    assert "12.00 (12.00)" in report.split("<table>")[1]
    assert "K not printed (inferred)" in page and r"\neq" in (out / "printed_mnic.tex").read_text()


def test_some_datasets_give_no_verdict_on_the_papers_tests(partial, tmp_path):
    said, out = partial
    wilcoxon = run(tmp_path, "extends: table2\ntables: [wilcoxon]", *PART).stdout
    for text in (said, wilcoxon, (out / "tables.md").read_text("utf-8")):
        assert "no verdict on the paper's significance tests" in " ".join(text.split())
        assert "decide alike" not in text


def test_all_datasets_give_a_verdict_on_each_test(tmp_path):
    for name in DATASETS:
        load_or_skip(name)
    # Random orders under the paper's names are quick, and differ from one another only by chance.
    methods = ", ".join(f"{{name: {name}, class: Random, repeats: 1}}" for name in METHODS)
    text = f"extends: table2\nmethods: [{methods}]\ncontrol: ALCS\ntables: [scores, wilcoxon]"
    said = run(tmp_path, text, "-j1").stdout
    tests = pd.read_csv(tmp_path / "out/tests.csv").query("test != 'holm'")
    assert f"{(tests.p_value < 0.05).sum()} of 6 tests decide alike" in said
    assert row_of(said, "Friedman  ")[0].endswith(f"{tests.p_value.iloc[0]:.4f} (5.12e-05)")
    assert row_of(said, "Mean rank")[-1].endswith("(1.00)")


def test_a_method_of_ones_own_gets_a_column_and_the_general_table_too(tmp_path):
    said = run(
        tmp_path, "extends: table2\ndatasets: [glass]\nmethods: [MAED, BalancedCover]"
    ).stdout
    maed, own = row_of(said, "Glass")
    assert "(22.00)" in maed and "(" not in own and "(1 run)" in said


def test_a_users_dataset_is_not_taken_for_the_papers_of_that_name(tmp_path):
    (tmp_path / "glass.csv").write_text("x,y\n" + "".join(f"{i},{i % 2}\n" for i in range(20)))
    said = run(
        tmp_path, "protocol: coverage\ndatasets: [glass.csv]\nmethods: [ALEC]\npublished: alcs"
    )
    assert said.exit_code == 0 and "printed" not in said.stdout


def test_several_failed_downloads_take_one_note(tmp_path, monkeypatch):
    for name in ("jain", "r15"):
        closed_port = replace(catalog.catalog()[name], url=f"http://127.0.0.1:9/{name}")
        monkeypatch.setitem(catalog.catalog(), name, closed_port)
    monkeypatch.setattr(catalog, "_download_folder", lambda: tmp_path / "cache")
    monkeypatch.delenv("ALCS_CDTM_DATA", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    chosen = ["--datasets", "glass,jain,r15", "--methods", "ALCS"]
    result = invoke("run", "table2", *chosen, "--out", tmp_path / "out")
    [note] = [line for line in result.stderr.splitlines() if "ALCS_CDTM_DATA" in line]
    assert result.exit_code == 0 and "jain, r15" in note
    assert result.stdout.count("ALCS_CDTM_DATA") == 1


def test_the_printed_means_are_those_of_the_printed_cells_but_for_one_misprint():
    cells = pd.Series({name: cell.mean for name, cell in printed_cells().items()})
    recomputed = cells.groupby(level=[2, 1]).mean()
    printed = printed_table("summaries").set_index(["metric", "method"])["mean"].dropna()
    is_off = (printed - recomputed[printed.index]).abs() > 0.02
    assert list(printed.index[is_off]) == [("alc_accuracy", "FISTA-LOCP")]
