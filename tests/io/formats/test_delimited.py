import pytest

from alcs_cdtm import InputError
from alcs_cdtm.io.formats import delimited
from alcs_cdtm.io.reader import read_table


@pytest.mark.parametrize(
    ("name", "shape"),
    [("multiline.csv", (40, 3)), ("sentences.csv", (30, 1)), ("quotes.tsv", (30, 3))],
)
def test_text_does_not_confuse_the_separator(cases, name, shape):
    table = read_table(name)
    assert (len(table), len(list(table))) == shape


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ('n,note\n1,"a;b\nc;d\ne;f"\n2,"g;h\ni;j"\n', ["a;b\nc;d\ne;f", "g;h\ni;j"]),
        ('1,"a;b"\n2,"c;d"\n', ["a;b", "c;d"]),
        (
            "subject line\nroom 4 is cold\nwe need 2 more chairs\n",
            ["room 4 is cold", "we need 2 more chairs"],
        ),
        ('n\tnote\n1\t"so\n2\tit goes"\n3\tx\n', ['"so', 'it goes"', "x"]),
        ('n\tnote\n1\t"Late" she said\n2\t5" nail\n', ['"Late" she said', '5" nail']),
        ('n,note\n1,5" nail\n2, "a, b"\n', ['5" nail', "a, b"]),
        ("A11 6 A34 x\nA12 48 A32 y\nA11 12 A34 x\n", ["x", "y", "x"]),
        ("Costs\nsize cost\n1 2\n3 4\n", ["2", "4"]),
        (f"n,note\n1,{'word 7 ' * 30_000}x\n2,b\n", [f"{'word 7 ' * 30_000}x", "b"]),
    ],
    ids=range(9),
)
def test_cells_come_back_whole(saved, text, last):
    table = read_table(saved(text))
    assert table[list(table)[-1]].tolist() == last


@pytest.mark.parametrize("most_as_text", [0, 10**9])
@pytest.mark.parametrize(
    ("last_row", "message"),
    [
        ("oops,1,a", "line 303, column 'x': 'oops'"),
        ('1.5,1,"a', "line 303: a quoted value"),
        ("1.5,a", "line 303 .* has 2 fields"),
        ('8.500,1.200,a\n2.5,"0,5",a', None),
    ],
)
def test_cells_far_below_the_first_rows_count(saved, monkeypatch, most_as_text, last_row, message):
    monkeypatch.setattr(delimited, "MOST_BYTES_AS_TEXT", most_as_text)
    path = saved("x,y,class\n\n" + "0.5,2,a\n" * 300 + last_row)
    if message:
        with pytest.raises(InputError, match=message):
            read_table(path).numbers("x")
    else:
        assert [read_table(path).numbers(name)[300] for name in "xy"] == [8.5, 1200]


def test_a_large_file_that_is_parsed_in_threads_keeps_its_order(saved, monkeypatch):
    monkeypatch.setattr(delimited, "MOST_BYTES_AS_TEXT", 0)
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", 100)
    monkeypatch.setattr(delimited, "_BLOCK_BYTES_PER_COLUMN", 1)
    table = read_table(saved("x,note\n" + "".join(f'{n}.5,"a\nb"\n' for n in range(3000))))
    assert table.numbers("x").tolist() == [n + 0.5 for n in range(3000)]


def test_too_many_rows_are_refused_unparsed_but_empty_lines_are_no_rows(saved, monkeypatch):
    def at_most_1500(n_rows, names):
        if n_rows > 1500:
            raise InputError(f"{n_rows} rows of {names}")

    fitting = saved("a,b\n" + '1,"x\ny"\n\n,\n' * 1500)
    assert len(read_table(fitting, check_size=at_most_1500)) == 1500
    monkeypatch.setattr(delimited, "_read_at_once", None)
    with pytest.raises(InputError, match=r"5000 rows of \['a', 'b'\]"):
        read_table(saved("a,b\n" + "1,2\n" * 5000), check_size=at_most_1500)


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
