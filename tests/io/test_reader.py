import csv
import gzip
import io
import pickle
import sqlite3
import zipfile

import numpy as np
import pandas as pd
import pytest

from alcs_cdtm import InputError
from alcs_cdtm.data import read_dataset
from alcs_cdtm.io.formats.file import ReadOptions
from alcs_cdtm.io.reader import read_table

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
    "full width": CLEAN.replace("-2.25", "－２．２５"),
    "code fence": f"```csv\n{CLEAN}```\n",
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


def test_a_small_table_of_scores(saved):
    table = read_table(saved(";A;B\nglass;0,125;inf\nwine;;0,5\n"))
    assert list(table) == ["column1", "A", "B"]
    np.testing.assert_equal(table.numbers("A"), [0.125, np.nan])
    assert table.numbers("B", allow_infinite=True).tolist() == [np.inf, 0.5]


def written(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def zipped(file):
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("word/document.xml", "<a/>")


def database():
    connection = sqlite3.connect(":memory:")
    connection.execute("CREATE TABLE t (a)")
    return connection.serialize()


PARQUET = written(pd.DataFrame({"a": range(99)}).to_parquet)
MATRIX = written(lambda file: np.save(file, np.eye(3)))
NO_TABLES = [
    (np.random.default_rng(0).bytes(5000), "format that is read: CSV, TSV, .* JSON Lines, .* xlsx"),
    (b"%PDF-1.4\n%\xe2\xe3\n1 0 obj\n", "format that is read"),
    (pickle.dumps([[1.5, 2.5]] * 9), "format that is read"),
    (database(), "format that is read"),
    (written(zipped), "format that is read"),
    (PARQUET[:-40], "damaged, or is not a Parquet file"),
    (MATRIX[:-9], "damaged, or is not a NumPy file"),
    (written(lambda file: np.save(file, np.array([{}]))), "NumPy file of numbers or text"),
    (written(lambda file: np.save(file, np.zeros((2, 2, 2)))), r"shape is \(2, 2, 2\)"),
    ('{"a": 1}\n\n{"a": \n', "line 3 is not whole JSON"),
    ('[{"a": 1},\n {"a" 2}]\n', "line 2 is not whole JSON"),
    ('{"a": 1}\n42\n', "line 2 is not a record like that on line 1"),
    ('{"a": ' + "[" * 5000, "line 1 is nested too deeply"),
]


@pytest.mark.parametrize(("content", "message"), NO_TABLES, ids=range(len(NO_TABLES)))
def test_refusals_name_the_format(saved, content, message):
    with pytest.raises(InputError, match=message):
        read_table(saved(content))


@pytest.mark.parametrize(("cell", "advice"), [("x" * 200, "Shorten"), ('"x' + "\nx" * 99, "Close")])
def test_a_cell_past_the_limit_is_refused_for_its_length(saved, monkeypatch, cell, advice):
    monkeypatch.setattr("alcs_cdtm.io.formats.dialect._MOST_CELL_CHARACTERS", 100)
    before = csv.field_size_limit(100)
    try:
        with pytest.raises(InputError, match=f"line 7: a cell is longer than 100 .* {advice}"):
            read_table(saved(f"{CLEAN}1,2,{cell}\n"))
    finally:
        csv.field_size_limit(before)


@pytest.mark.parametrize(
    ("reading", "advice"),
    [
        (ReadOptions(), "'CSV UTF-8', or name its `encoding`: cp1252"),
        (ReadOptions(encoding="cp1252"), "'CSV UTF-8' and leave `encoding` out"),
        (ReadOptions(has_encoding_option=False), r"'CSV UTF-8'\.$"),
    ],
)
def test_advice_on_an_encoding_is_only_what_would_help(saved, reading, advice):
    with pytest.raises(InputError, match=f"line 3 is not text .* {advice}"):
        read_table(saved(b"a,b\r1,x\r2,\x81\r"), reading)
