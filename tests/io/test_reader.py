import csv
import gzip
import re
import zipfile

import numpy as np
import openpyxl
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from alcs_cdtm import InputError
from alcs_cdtm.cli import main
from alcs_cdtm.data import read_dataset
from alcs_cdtm.io.reader import read_table
from alcs_cdtm.io.writing import guard, unguard, write_table

CLEAN = "size,cost,class\n1.5,1200.25,NA\n-2.25,30,None\n3,4.5,007\n0.125,6,NA\n5,7,é\n"
BODY = CLEAN.partition("\n")[2]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
SAME = {
    "clean": CLEAN,
    "gzip": gzip.compress(CLEAN.encode()),
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned with spaces": CLEAN.replace(",", "   "),
    "stray spaces": CLEAN.replace(",", " , "),
    "decimal commas": GERMAN,
    "thousands points": GERMAN.replace("1200", "1.200"),
    "thousands commas": CLEAN.replace("1200.25", '"1,200.25"'),
    "typographic minus": CLEAN.replace("-", "−"),
    "decomposed accent": CLEAN.replace("é", "e\u0301"),
    "no header": BODY,
    "no header, decimal commas": GERMAN.partition("\n")[2],
    "numbers as names": "0,1,class\n" + BODY,
    "title": "Costs, by size\n\n" + CLEAN,
    "padded title": "Costs;;\nExported;2024-01-02;\n;;\n" + GERMAN,
    "comment": "# size, cost, and class\n" + CLEAN,
    "sep line": "sep=;\n" + GERMAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,\n  \n"),
    "empty margins": "".join(f",{line},\n" for line in CLEAN.splitlines()),
    "trailing comma on data rows": "size,cost,class\n" + BODY.replace("\n", ",\n"),
}
REFUSED = {
    "is empty": "",
    "no rows below its header": "a,b,class\n",
    "line 6 is not text .* cp1252": CLEAN.encode("cp1252"),
    "line 1 is not text .* utf-16": CLEAN.encode("utf-16"),
    "needs another `encoding`": "a,b\n1,2\n".encode("utf-16-le"),
    "damaged gzip": gzip.compress(CLEAN.encode())[:-9],
    "not an xls or ods workbook": b"\xd0\xcf\x11\xe0\xa1\xb1",
    "not an xlsx workbook": b"PK\x03\x04 and no more",
    "line 3 .* has 4 fields": CLEAN.replace("-2.25", "-2,25"),
    "line 3 .* has 2 fields": CLEAN.replace("30,", ""),
    "line 2 .* has 2 fields, but line 1 has 1": "value\n1,5\n2,5\n",
    "line 3: a quoted value": CLEAN.replace("None", '"None'),
    "2 columns named 'size'": CLEAN.replace("cost", "size"),
    "line 4, column 'cost': 'thirty' is not": "\n" + CLEAN.replace("30", "thirty"),
    "'3_0' is not a number": CLEAN.replace("30", "3_0"),
    "'inf' is not a finite": CLEAN.replace("30", "inf"),
    "line 3, column 'cost': the value is missing": CLEAN.replace("30", "n/a"),
    "line 3, column 'class': the value is missing": CLEAN.replace("None", ""),
    "line 2, column 'size': 'cm'": "size,cost,class\ncm,EUR,\n" + BODY,
    "line 7 begins with 'Total'": CLEAN + "Total,1247.75,\n",
    "'1,234' could be a decimal mark": "a;class\n1,234;x\n5;y\n",
    "'1.234' could be a decimal mark": "a;b;class\n1.234;0,5;x\n5;1;y\n",
    "line 1 could be column names or data": "1.5,2.5,oops,a\n1,2,3,b\n4,5,6,c\n",
}


def assert_clean(dataset):
    assert dataset.X.tolist() == [[1.5, 1200.25], [-2.25, 30], [3, 4.5], [0.125, 6], [5, 7]]
    assert [dataset.classes[code] for code in dataset.y] == ["NA", "None", "007", "NA", "é"]


@pytest.mark.parametrize("variation", SAME)
def test_variations_read_as_the_clean_file(saved, variation):
    assert_clean(read_dataset(saved(SAME[variation]), name="x"))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_named_encoding(saved, encoding):
    assert_clean(read_dataset(saved(CLEAN.encode(encoding)), name="x", encoding=encoding))


@pytest.mark.parametrize("message", REFUSED)
def test_refusals_name_the_cause(saved, message):
    with pytest.raises(InputError, match=message):
        read_dataset(saved(REFUSED[message]), name="x")


def test_a_file_past_the_limit_is_refused_by_its_unpacked_size(saved, monkeypatch):
    monkeypatch.setattr("alcs_cdtm.file_size.MAX_FILE_BYTES", 1000)
    with pytest.raises(InputError, match="holds more than"):
        read_table(saved(gzip.compress(b"1,2\n" * 300)))


def test_the_command_refuses_by_size_before_it_reads(saved, run, monkeypatch, tmp_path):
    write_table(tmp_path / "a.xlsx", [["x"], [1]])
    paths = [
        tmp_path / "a.xlsx",
        saved(b"1,2\n" * 2000),
        saved(gzip.compress(b"1,2\n" * 2000), "a.gz"),
    ]
    monkeypatch.setattr("alcs_cdtm.file_size.MAX_FILE_BYTES", 7000)
    monkeypatch.setattr("alcs_cdtm.labeling.pool_file.PoolFile", None)
    for path in paths:
        assert "holds more than" in run(f"label '{path}' --classes 2", status=2).stderr


def test_experiments_drop_only_what_they_are_told_to(saved):
    path = saved("id,class,x\n7,10,0.5\n8,9,1.5\n")
    assert read_dataset(path, name="x", label="class").feature_names == ("id", "x")
    dataset = read_dataset(path, name="x", label="Class", ignore=["id"])
    assert (dataset.feature_names, dataset.classes) == (("x",), ("9", "10"))
    with pytest.raises(InputError, match="Did you mean 'class'"):
        read_dataset(path, name="x", label="clas")


def test_labels_that_differ_only_in_form_stay_apart_with_a_warning(saved, caplog):
    assert read_dataset(saved("x,class\n1,ok\n2,OK\n"), name="x").classes == ("OK", "ok")
    assert "'OK' and 'ok' count as two classes" in caplog.text


def test_the_digest_follows_values_not_bytes(saved):
    texts = (CLEAN, GERMAN, CLEAN.replace("30", "31"), CLEAN.replace("6,NA", "6,None"))
    digests = [read_dataset(saved(text), name="x").digest for text in texts]
    assert digests[0] == digests[1] and len(set(digests)) == 3


def test_a_small_table_of_scores(saved):
    table = read_table(saved(";A;B\nglass;0,125;inf\nwine;;0,5\n"))
    assert list(table) == ["column1", "A", "B"]
    np.testing.assert_equal(table.numbers("A"), [0.125, np.nan])
    assert table.numbers("B", allow_infinite=True).tolist() == [np.inf, 0.5]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("red,big\nred,small\nblue,big\n", ["column1", "column2"]),
        ("colour,size\nred,small\nred,big\n", ["colour", "size"]),
        ("city\nNew York\nSan Jose\n", ["city"]),
        ("?,2.5,a\n1,2,a\n3,4,b\n", ["column1", "column2", "column3"]),
        ("name,2019,2020\nx,1,2\nx,3,4\n", ["name", "2019", "2020"]),
        ("Dataset,0.1,0.5\nglass,1,2\nwine,3,4\n", ["Dataset", "0.1", "0.5"]),
        ("0,1,2,3\n5,1,2,2\n", ["0", "1", "2", "3"]),
        ("7,2,target\n3,1,clutter\n4,4,target\n", ["column1", "column2", "column3"]),
        ("tags,x\na;b,1\nc;d,2\n", ["tags", "x"]),
    ],
)
def test_header_and_separator_are_judged_from_the_cells(saved, text, names):
    assert list(read_table(saved(text))) == names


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


def test_formulas_stay_text_and_numbers_stay_numbers(tmp_path):
    rows = [["=name", "n"], ["=1+1", "-1"], ["@SUM(A1)", "+2.5"], ["-2+3", "+"]]
    write_table(tmp_path / "a.csv", rows)
    assert (tmp_path / "a.csv").read_text() == "'=name,n\n'=1+1,-1\n'@SUM(A1),+2.5\n'-2+3,+\n"
    write_table(tmp_path / "a.xlsx", rows)
    cells = list(openpyxl.load_workbook(tmp_path / "a.xlsx").active.rows)
    assert [[cell.value for cell in row] for row in cells] == rows
    assert {cell.data_type for row in cells for cell in row} == {"s"}


@settings(derandomize=True, deadline=None)
@given(st.text("'=+-@1a", max_size=4))
def test_guarding_can_be_undone(text):
    assert unguard(guard(text)) == text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Problem,0.1,0.5\nglass,1,2\nwine,4,3\n", "no header"),
        ("A,B,C\n0.5,1,2\n0.7,4,3\n", "names"),
    ],
)
def test_compare_never_takes_names_for_scores_or_scores_for_names(saved, tmp_path, text, message):
    result = CliRunner().invoke(main, ["compare", str(saved(text)), "--out", str(tmp_path / "o")])
    assert result.exit_code == 2 and message in result.stderr
