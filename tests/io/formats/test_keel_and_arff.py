import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from alcs_cdtm import InputError
from alcs_cdtm.data import read_dataset
from alcs_cdtm.io.reader import read_table

KEEL = """@relation demo
@attribute Class{yes, no }
@attribute 'top speed' real [0.0, 9.5]
@attribute doors integer[0,9]
@attribute colour {red, 'dark, blue', green }
@attribute unused real
@inputs 'top speed', doors, colour
@outputs Class
@data
yes, 1.5, 2, red, 0
no,9.5,4,'dark, blue',0

"no", 0.25, 3, "green", <null>
"""
ARFF = """% A comment
@RELATION demo
@ATTRIBUTE 'größe x' INTEGER
@ATTRIBUTE day DATE "yyyy-MM-dd"
@ATTRIBUTE class {a,'b c'}
@DATA
1.7,2024-01-02,'b c'
% Another
{0 3, 1 2024-01-03}
"""
seeded = settings(
    derandomize=True, deadline=None, max_examples=80, suppress_health_check=list(HealthCheck)
)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_keel_dialect(saved, line_end):
    dataset = read_dataset(saved(KEEL.replace("\n", line_end), "a.dat"), name="a")
    assert dataset.feature_names == ("top speed", "doors", "colour")
    assert dataset.X.tolist() == [[1.5, 2, 0], [9.5, 4, 1], [0.25, 3, 2]]
    assert (dataset.classes, dataset.y.tolist()) == (("no", "yes"), [1, 0, 0])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("no,9.5", "no,<null>", "line 11, column 'top speed': the value is missing"),
        ("no,9.5", "no,fast", "line 11, column 'top speed': 'fast' is not a number"),
        ("no,9.5,", "no,", "line 11: 4 values"),
        ("2, red", "2, pink", "line 10, column 'colour': .* 'pink'"),
        ("yes, 1.5", "maybe, 1.5", "line 10, column 'Class': .* 'maybe'"),
        ("@outputs Class", "@outputs Klass", "line 8: .* 'Klass'"),
        ("unused real", "doors real", "line 6: .* twice"),
        ("@data\n", "", "line 9: expected"),
    ],
)
def test_keel_errors_give_file_and_line(saved, old, new, message):
    with pytest.raises(InputError, match=rf"a\.dat, {message}"):
        read_dataset(saved(KEEL.replace(old, new), "a.dat"), name="a")


def test_arff_with_sparse_rows_dates_and_a_fraction_in_an_integer_column(saved):
    dataset = read_dataset(saved(ARFF, "a.ARFF"), name="a", ignore=["day"])
    assert dataset.feature_names == ("größe x",)
    assert (dataset.X.tolist(), dataset.y.tolist()) == ([[1.7], [3]], [1, 0])
    with pytest.raises(InputError, match="line 9, column 'größe x': the value is missing"):
        read_dataset(saved(ARFF.replace("0 3", "0 ?"), "a.arff"), name="a", ignore=["day"])


FRAGMENTS = st.text(max_size=4) | st.sampled_from(
    [*"@{}[],'\"%?\n\r\t ;\0", "@data", "@inputs", "@outputs", "<null>", "nan", "inf", "1e999"]
)


@st.composite
def damaged(draw, text):
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        text = text[:start] + draw(FRAGMENTS) + text[start + draw(st.integers(0, 12)) :]
    return text


@pytest.mark.parametrize(
    ("texts", "name"),
    [
        (damaged(KEEL), "a.dat"),
        (st.text().map("@relation a\n".__add__), "a.dat"),
        (st.lists(FRAGMENTS).map("".join), "a.dat"),
        (damaged(ARFF), "a.arff"),
        (damaged('x;y;class\n1,5;2;a\n3,5;4;"b"\n5;6;a\n'), "a.csv"),
    ],
    ids=["damaged KEEL", "KEEL header", "any text", "damaged ARFF", "damaged CSV"],
)
@seeded
@given(data=st.data())
def test_any_text_gives_a_dataset_or_an_error_that_names_the_file(saved, texts, name, data):
    try:
        dataset = read_dataset(saved(data.draw(texts), name), name="a")
    except InputError as error:
        assert name in str(error)
    else:
        assert dataset.X.shape == (len(dataset.y), len(dataset.feature_names))
        assert np.isfinite(dataset.X).all() and set(dataset.y) == set(range(len(dataset.classes)))


@seeded
@given(
    rows=st.lists(
        st.tuples(
            st.floats(allow_nan=False, allow_infinity=False),
            st.integers(-999, 999),
            st.sampled_from(["NA", "007", "b c"]),
        ),
        min_size=1,
    ),
    comma=st.sampled_from([",", ", ", " , "]),
)
def test_keel_values_are_read_back_exactly(saved, rows, comma):
    header = (
        "@relation r\n@attribute a real\n@attribute b integer\n@attribute c {NA,007,b c}\n@data"
    )
    text = "\n".join([header, *(comma.join(map(str, row)) for row in rows)])
    dataset = read_dataset(saved(text, "a.dat"), name="a")
    labels = [dataset.classes[code] for code in dataset.y]
    assert list(zip(*dataset.X.T, labels, strict=True)) == rows


def test_arff_as_weka_describes_it(cases, saved):
    assert read_table("comment.arff")["cls"].levels == ("0", "1")
    text = """@relation r % a remark
    @attribute\t'ship date offset'\tnumeric
    @attribute "an integer b" integer [0, 9]
    @attribute class { ' a b', 'it\\'s 5%' }
    @data
    1.5\t7\t' a b', {2.5}  % weighted
    {0 2, 2 'it\\'s 5%'}, {3}
    {1 4}
    """
    dataset = read_dataset(saved(text, "a.arff"), name="a")
    assert dataset.feature_names == ("ship date offset", "an integer b")
    assert dataset.X.tolist() == [[1.5, 7], [2, 0], [0, 4]]
    assert [dataset.classes[code] for code in dataset.y] == ["a b", "it's 5%", "a b"]
