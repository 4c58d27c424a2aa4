import io
import os

import pandas as pd
import pytest
from scipy import stats

from tests.experiments.commands import invoke, spawn

TABLE = """dataset,A,B,C
d1,0.51,0.62,0.7
d2,0.55,0.5,0.83
d3,0.6,0.71,0.69
d4,0.42,0.66,0.9
d5,0.3,0.45,0.61
"""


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
        (TABLE + "Mean,1,2,3\n", "looks like a summary"),
        (TABLE + "Avg. rank,1,2,3\n", "looks like a summary"),
        (TABLE + "d6,1,oops,3\n", "'oops' is not a number"),
        ("dataset,A\nd1,1\nd2,2\n", "two or more methods"),
        (TABLE.split("\n", 1)[1], "header"),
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
