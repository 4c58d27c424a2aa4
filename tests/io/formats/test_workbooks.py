import csv
import re
import tracemalloc
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from alcs_cdtm import InputError
from alcs_cdtm.data import read_dataset
from alcs_cdtm.io.reader import read_table
from alcs_cdtm.io.writing import write_table
from tests.io.test_reader import BODY, assert_clean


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


def test_workbook_with_notes_a_title_and_padded_numbers(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "a.xlsx"
    book.active.append(["About this file"])
    sheet = book.create_sheet("Data")
    for row in [["Costs"], [], ["size", "cost", "class"]]:
        sheet.append([None, *row])
    for size, cost, label in csv.reader(BODY.splitlines()):
        sheet.append([None, float(size), cost, 7 if label == "007" else label])
    sheet["D6"].number_format = "000"
    book.save(path)
    assert_clean(read_dataset(path, name="x"))
    assert read_table(path).lines[0] == 4
    book.copy_worksheet(sheet)
    book.save(path)
    with pytest.raises(InputError, match=r"several sheets .* Data, Data Copy"):
        read_table(path)
    assert_clean(read_dataset(path, name="x", sheet="Data"))


def test_a_workbook_gives_back_the_numbers_that_were_typed(tmp_path):
    values = [869.07, 0.1234567890123456, *np.random.default_rng(0).normal(0, 900, 99).round(2)]
    write_table(tmp_path / "a.xlsx", [["x"], *([float(value)] for value in values)])
    assert read_table(tmp_path / "a.xlsx").numbers("x").tolist() == values


def test_a_formula_is_read_by_its_value_and_never_as_a_blank(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "a.xlsx"
    for row in [["a", "b"], [1, "=A2*2"], [3, '=""']]:
        book.active.append(row)
    book.save(path)
    assert "formulas as text" in read_table(path).notes[0]
    with pytest.raises(InputError, match="line 2, column 'b': '=A2"):
        read_table(path).numbers("b")
    # openpyxl calculates nothing, so put in the values as a spreadsheet program stores them.
    with zipfile.ZipFile(path) as plain, zipfile.ZipFile(tmp_path / "b.xlsx", "w") as calculated:
        for name in plain.namelist():
            part = re.sub(rb"(A2\*2</f>)<v(?: ?/>|></v>)", rb"\1<v>2</v>", plain.read(name))
            calculated.writestr(name, part.replace(b'<c r="B3"', b'<c r="B3" t="str"'))
    assert read_table(tmp_path / "b.xlsx")["b"].tolist() == ["2", ""]


def test_a_strict_workbook_is_read(tmp_path):
    frame = pd.DataFrame({"name": ["a", "b"], "size": [1.5, 2]})
    frame.to_excel(tmp_path / "usual.xlsx", index=False)
    strict = {
        b"schemas.openxmlformats.org/spreadsheetml/2006": b"purl.oclc.org/ooxml/spreadsheetml",
        b"schemas.openxmlformats.org/officeDocument/2006": b"purl.oclc.org/ooxml/officeDocument",
    }
    with (
        zipfile.ZipFile(tmp_path / "usual.xlsx") as usual,
        zipfile.ZipFile(tmp_path / "a.xlsx", "w") as copy,
    ):
        for name in usual.namelist():
            content = usual.read(name)
            for old, new in strict.items():
                content = content.replace(old, new)
            copy.writestr(name, content)
    table = read_table(tmp_path / "a.xlsx")
    assert (table["name"].tolist(), table.numbers("size").tolist()) == (["a", "b"], [1.5, 2])
