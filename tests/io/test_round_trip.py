"""A generated table, saved in each format and spelling, comes back equal."""

import csv
import gzip
import io
import json
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
import xlwt
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from alcs_cdtm.io.formats import delimited, layout
from alcs_cdtm.io.reader import read_table
from alcs_cdtm.io.writing import write_table

seeded = settings(
    derandomize=True, deadline=None, max_examples=20, suppress_health_check=list(HealthCheck)
)
NAMES = ["id", "amount", "count", "note", "class"]
NOTES = st.text("ab é1,;|\"'%{}\n中", max_size=9).map(lambda text: f"x{text}x")
ROWS = st.lists(
    st.tuples(
        st.integers(10**16, 10**18).map(str),
        st.none() | st.integers(-(10**9), 10**9).map(lambda cents: cents / 100),
        st.integers(-999, 999),
        NOTES,
        st.sampled_from(["NA", "007", "a b", "None"]),
    ),
    min_size=2,
    max_size=12,
)


def text(rows, number="{:.2f}".format, end="\n", above="", encoding="utf-8", **dialect):
    file = io.StringIO()
    spelt = ([key, "" if amount is None else number(amount), *rest] for key, amount, *rest in rows)
    csv.writer(file, **dialect, lineterminator="\n").writerows([NAMES, *spelt])
    return (above + file.getvalue()).replace("\n", end).encode(encoding)


def german(amount):
    return f"{amount:,.2f}".translate(str.maketrans(",.", ".,"))


def frame(rows):
    return pd.DataFrame(rows, columns=NAMES).astype({"amount": float})


def xls(rows, path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for line, row in enumerate([NAMES, *rows]):
        for place, value in enumerate(row):
            sheet.write(line, place, value)
    book.save(path)


def arff(rows):
    def cell(value):
        escaped = str(value).replace("'", r"\'").replace("\n", r"\n")
        return "?" if value is None else f"'{escaped}'" if isinstance(value, str) else escaped

    kinds = ["string", "real", "integer", "string", "{NA, 007, 'a b', None}"]
    header = [f"@attribute {name}\t{kind}" for name, kind in zip(NAMES, kinds, strict=True)]
    body = ("\t".join(map(cell, row)) for row in rows)
    return "\n".join(["@relation r", *header, "@data", *body]).encode()


def records(rows, path):
    kinds = list(zip(NAMES, ["U20", ">f8", "i4", "U20", "S4"], strict=True))
    np.save(path, np.array(rows, dtype=kinds))


AS_BYTES = {
    "plain.csv": text,
    "windows.csv": lambda rows: text(rows, end="\r\n", encoding="utf-8-sig"),
    "mac.csv": lambda rows: text(rows, end="\r"),
    "quoted.csv": lambda rows: text(rows, quoting=csv.QUOTE_ALL),
    "thousands.csv": lambda rows: text(rows, "{:,.2f}".format),
    "exponents.csv": lambda rows: text(rows, "{:.12E}".format),
    "german.csv": lambda rows: text(rows, german, delimiter=";"),
    "titled.csv": lambda rows: text(rows, above="Export\n\n") + b"\n,,,,\n",
    "ragged.csv": lambda rows: text(rows) + b",,\n",
    "bars.txt": lambda rows: text(rows, delimiter="|"),
    "tabs.tsv": lambda rows: text(rows, delimiter="\t"),
    "packed.csv.gz": lambda rows: gzip.compress(text(rows)),
    "weka.arff": arff,
    "lines.jsonl": lambda rows: "".join(
        json.dumps(dict(zip(NAMES, row, strict=True))) + "\n" for row in rows
    ).encode(),
}
WRITERS = {
    "pandas.parquet": lambda rows, path: frame(rows).astype({"id": int}).to_parquet(path),
    "pandas.xlsx": lambda rows, path: frame(rows).to_excel(path, index=False),
    "pandas.ods": lambda rows, path: frame(rows).to_excel(path, index=False),
    "old.xls": xls,
    "records.npy": records,
    **{
        f"ours.{suffix}": lambda rows, path: write_table(path, [NAMES, *rows])
        for suffix in ("csv", "xlsx", "parquet", "jsonl")
    },
}


def assert_equal(table, rows):
    keys, amounts, counts, notes, classes = map(list, zip(*rows, strict=True))
    assert list(table) == NAMES
    assert [table[name].tolist() for name in ("id", "note", "class")] == [keys, notes, classes]
    np.testing.assert_equal(table.numbers("amount"), np.array(amounts, dtype=float))
    assert table.numbers("count").tolist() == counts


@pytest.mark.parametrize("name", [*AS_BYTES, *WRITERS])
@seeded
@given(rows=ROWS)
def test_every_format_and_spelling(tmp_path, name, rows):
    if name in AS_BYTES:
        (tmp_path / name).write_bytes(AS_BYTES[name](rows))
    else:
        WRITERS[name](rows, tmp_path / name)
    assert_equal(read_table(tmp_path / name), rows)


@pytest.mark.parametrize("name", ["plain.csv", "windows.csv", "titled.csv", "thousands.csv"])
@seeded
@given(rows=ROWS)
def test_arrow_the_csv_module_and_the_way_of_large_files_agree(saved, name, rows):
    path = saved(AS_BYTES[name](rows))
    with patch.object(delimited, "_read_at_once", return_value=None):
        by_rows = read_table(path)
    with (
        patch.object(delimited, "_read_by_rows", None),
        patch.object(layout, "_MOST_FIRST_ROWS", 4),
    ):
        at_once = read_table(path)
        with patch.object(delimited, "MOST_BYTES_AS_TEXT", 0):
            large = read_table(path)
    for table in (by_rows, at_once, large):
        assert_equal(table, rows)
        assert list(table.lines) == list(by_rows.lines)
