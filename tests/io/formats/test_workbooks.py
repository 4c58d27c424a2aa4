import tracemalloc

import openpyxl
import pandas as pd
import pytest

from alcs_cdtm import InputError
from alcs_cdtm.io import xlsx_writing
from alcs_cdtm.io.formats import sheets
from alcs_cdtm.io.reader import read_table
from alcs_cdtm.io.writing import write_table


def test_empty_formatted_cells_cost_no_memory(cases):
    tracemalloc.start()
    table = read_table("formatted-corner.xlsx")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(table) == 50 and peak < 20e6


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_merged_cells_are_read_as_shown(tmp_path, suffix):
    frame = pd.DataFrame({"team": ["a", "a", "a", "b", "b"], "n": range(5), "x": 1.5})
    frame.set_index(["team", "n"]).to_excel(tmp_path / f"a.{suffix}", merge_cells=True)
    table = read_table(tmp_path / f"a.{suffix}")
    assert table["team"].tolist() == list(frame.team) and table["team"].is_mended


def test_a_merged_title_stays_a_title_and_escapes_are_undone(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Costs"], ["x", "y", "class"], [1, 2, "ok_x000D_"], [3, 4, "a_x000D_\nb"]]:
        book.active.append(row)
    book.active.merge_cells("A1:C1")
    book.save(tmp_path / "a.xlsx")
    assert read_table(tmp_path / "a.xlsx")["class"].tolist() == ["ok", "a\nb"]


def test_any_text_is_written_validly_and_comes_back(tmp_path):
    texts = ["a\uffffb", "a\x1bb", "a_x000D_b", "=1+1"]
    write_table(tmp_path / "a.xlsx", [["note", "n"], *([text, 1] for text in texts)])
    assert openpyxl.load_workbook(tmp_path / "a.xlsx").active.max_row == 5
    assert read_table(tmp_path / "a.xlsx")["note"].tolist() == texts


def test_what_a_sheet_cannot_hold_is_refused(tmp_path, monkeypatch):
    path = tmp_path / "a.xlsx"
    with pytest.raises(InputError, match="40,000 characters in a cell"):
        write_table(path, [["note"], ["x" * 40_000]])
    monkeypatch.setattr(xlsx_writing, "_MOST_ROWS", 3)
    with pytest.raises(InputError, match="4 rows, and a sheet holds 3"):
        write_table(path, [["n"], [1], [2], [3]])
    assert not path.exists()
    write_table(path, [["a", "b"], [1, 2], [3, 4]])
    monkeypatch.setattr(sheets, "MAX_CELLS", 5)
    with pytest.raises(InputError, match="more than 5 cells"):
        read_table(path)
