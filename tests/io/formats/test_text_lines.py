import pytest

from alcs_cdtm.io.reader import read_table
from tests.small_models import TOPICS

PLACES = ("house", "shop", "office")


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


NINE_WORDS = [f"Order {n} has not arrived at my {place} yet" for n in range(9) for place in PLACES]
COMMAS = ["Hi, my password is locked again", "Sorry, I want my money back", "Hello, it was paid"]


@pytest.mark.parametrize("lines", [NINE_WORDS, COMMAS])
def test_sentences_of_equal_length_are_texts(saved, lines):
    table = read_table(saved("\n".join(lines), "a.txt"))
    assert list(table) == ["text"] and table["text"].tolist() == lines


@pytest.mark.parametrize(
    ("lines", "width"),
    [
        (["colour size shape taste age", *(f"red big{n} round sweet {n}" for n in range(9))], 5),
        ([f"{p} big{n % 2} {p} {p} {p} {n}" for n in range(9) for p in PLACES], 6),
        ([f"{line}, {'ab'[n % 2]}" for n, line in enumerate(NINE_WORDS)], 2),
        (["body, topic", *(f"{line}, t{n}" for n, line in enumerate(NINE_WORDS))], 2),
    ],
)
def test_a_table_of_words_stays_a_table(saved, lines, width):
    assert len(read_table(saved("\n".join(lines), "a.txt")).columns) == width


@pytest.mark.parametrize(
    "lines", [["refund please", "label", "money back"], COMMAS, ["a\tb", "c\td"], ["404", "500"]]
)
@pytest.mark.parametrize("header", ["", "Body\n"])
def test_a_model_of_one_text_column_takes_a_text_on_each_line(saved, lines, header):
    path = saved(header + "\n".join(lines), "a.txt")
    table = read_table(path, expected=["body", "label"], text_column="body")
    assert table[table.resolve_name("body")].tolist() == lines


def test_a_model_of_one_text_column_still_takes_a_table(saved):
    table = read_table(saved("id\tbody\n1\thello\n", "a.txt"), text_column="body")
    assert list(table) == ["id", "body"]


def test_a_model_that_learned_without_a_header_expects_none(saved):
    table = read_table(saved("red,round\n"), expected=["column1", "column2"])
    assert table["column1"].tolist() == ["red"]
