import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alcs_cdtm import InputError
from alcs_cdtm.io import writing
from alcs_cdtm.io.formats import workbooks
from alcs_cdtm.io.reader import read_table
from alcs_cdtm.io.writing import escape_formula, unescape_formula, write_table


def test_formulas_stay_text_and_numbers_stay_numbers(tmp_path):
    rows = [["=name", "n"], ["=1+1", "-1"], ["@SUM(A1)", "+2.5"], ["-2+3", "+"]]
    write_table(tmp_path / "a.csv", rows)
    assert (tmp_path / "a.csv").read_text() == "'=name,n\n'=1+1,-1\n'@SUM(A1),+2.5\n'-2+3,+\n"
    write_table(tmp_path / "a.xlsx", rows)
    cells = list(openpyxl.load_workbook(tmp_path / "a.xlsx").active.rows)
    assert [[cell.value for cell in row] for row in cells] == rows
    assert {cell.data_type for row in cells for cell in row} == {"s"}


@settings(derandomize=True, deadline=None)
@given(st.text("'=+-@1a", max_size=5))
def test_guarding_can_be_undone(text):
    assert unescape_formula(escape_formula(text)) == text


def test_any_text_is_written_validly_and_comes_back(tmp_path):
    texts = ["a\uffffb", "a\x1bb", "a_x000D_b", "=1+1"]
    write_table(tmp_path / "a.xlsx", [["note", "n"], *([text, 1] for text in texts)])
    assert openpyxl.load_workbook(tmp_path / "a.xlsx").active.max_row == 5
    assert read_table(tmp_path / "a.xlsx")["note"].tolist() == texts


def test_what_a_sheet_cannot_hold_is_refused(tmp_path, monkeypatch):
    path = tmp_path / "a.xlsx"
    with pytest.raises(InputError, match="40,000 characters in a cell"):
        write_table(path, [["note"], ["x" * 40_000]])
    monkeypatch.setattr(writing, "_MOST_ROWS", 3)
    with pytest.raises(InputError, match="4 rows, and a sheet holds 3"):
        write_table(path, [["n"], [1], [2], [3]])
    assert not path.exists()
    write_table(path, [["a", "b"], [1, 2], [3, 4]])
    monkeypatch.setattr(workbooks, "MAX_CELLS", 5)
    with pytest.raises(InputError, match="more than 5 cells"):
        read_table(path)


def test_a_cell_that_cannot_run_is_written_as_it_is(tmp_path):
    labels = ["'-1'", "'+2.5'", "'-1", "'a'"]
    assert (
        [escape_formula(label) for label in labels]
        == labels
        == [unescape_formula(label) for label in labels]
    )
    assert unescape_formula("''-1'") == "'-1'"  # as earlier releases wrote it
    write_table(tmp_path / "a.csv", [["'=a'"], ["=a'"]], is_read_back=False)
    assert (tmp_path / "a.csv").read_text() == "'=a'\n'=a'\n"
