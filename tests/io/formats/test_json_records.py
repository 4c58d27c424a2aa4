import json

import pandas as pd
import pytest

from alcs_cdtm.io.reader import read_table


def test_json_lines_keep_their_text_and_may_lack_keys(saved):
    table = read_table(
        saved('{"n": 1.50, "day": "2024-01-02"}\n{"n": "x", "tags": [1], "ok": true}')
    )
    assert {name: table[name].tolist() for name in table} == {
        "n": ["1.50", "x"],
        "day": ["2024-01-02", ""],
        "tags": ["", "1"],
        "ok": ["", "True"],
    }


FRAME = pd.DataFrame({"text": ["my card", "a refund"], "n": [7, 8]})
RECORDS = FRAME.to_dict("records")
DOCUMENTS = {
    "an array": json.dumps(RECORDS, indent=2),
    "an array in one line": json.dumps(RECORDS),
    "indented records": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "an array under a key": json.dumps({"count": 2, "results": RECORDS}),
    "a list for each column": json.dumps(FRAME.to_dict("list")),
    "pandas' default": FRAME.to_json(),
    "pandas' split": FRAME.to_json(orient="split"),
}


@pytest.mark.parametrize("form", DOCUMENTS)
def test_a_json_file_is_read_as_json_lines_are(saved, form):
    table = read_table(saved(DOCUMENTS[form], "a.json"))
    expected = {"text": ["my card", "a refund"], "n": ["7", "8"]}
    assert {name: table[name].tolist() for name in table} == expected


def test_an_array_of_strings_is_a_column_of_text(saved):
    assert read_table(saved('["a, b", "c"]', "a.json"))["text"].tolist() == ["a, b", "c"]


def test_half_a_character_is_replaced_and_named(saved):
    table = read_table(saved('{"text": "fine"}\n\n{"text": "cut \\ud83d"}\n{"text": "a\tb"}\n'))
    assert table["text"].tolist() == ["fine", "cut \ufffd", "a\tb"]
    assert table.notes == ("replaced half a character in 'text', first on line 3",)


def test_accents_are_composed_with_every_version_of_arrow(saved):
    table = read_table(saved(json.dumps({"a": "cafe\u0301 환불"})))
    assert table["a"].tolist() == ["café 환불"]
