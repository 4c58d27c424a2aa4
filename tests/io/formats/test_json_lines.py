from alcs_cdtm.io.reader import read_table


def test_json_lines_keep_their_text_and_may_lack_keys(saved):
    table = read_table(
        saved('{"n": 1.50, "day": "2024-01-02"}\n{"n": "x", "tags": [1], "ok": true}')
    )
    assert {name: table[name].tolist() for name in table} == {
        "n": ["1.50", "x"],
        "day": ["2024-01-02", ""],
        "tags": ["", "['1']"],
        "ok": ["", "True"],
    }
