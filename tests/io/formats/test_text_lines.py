import pytest

from alcs_cdtm.io.reader import read_table
from tests.small_models import TOPICS


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        (
            "a.csv",
            "text\none; two\nthree\nfour | five\nsix\n",
            {"text": ["one; two", "three", "four | five", "six"]},
        ),
        (
            "a.txt",
            f"text\n{TOPICS['app']}\n\nwell, {TOPICS['card']}\n",
            {"text": [TOPICS["app"], f"well, {TOPICS['card']}"]},
        ),
        ("a.txt", f"body,n\n{TOPICS['app']},1\n", {"body": [TOPICS["app"]], "n": ["1"]}),
    ],
)
def test_files_of_sentences(saved, name, content, expected):
    table = read_table(saved(content, name))
    assert {column: table[column].tolist() for column in table} == expected
