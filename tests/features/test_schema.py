import datetime as dt
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from alcs_cdtm import InputError
from alcs_cdtm.features.schema import UNSEEN, Schema
from alcs_cdtm.io.kinds import column_kind
from alcs_cdtm.io.labels import read_labels
from alcs_cdtm.io.reader import read_table
from alcs_cdtm.io.table import Table
from alcs_cdtm.workflows import PoolLabeling


def later(saved, first, second, **options):
    """Read the second file with the schema of the first, after saving and loading that."""
    schema = Schema.learn(read_table(saved(first)), **options)
    loaded = Schema.model_validate_json(schema.model_dump_json())
    return loaded.read(read_table(saved(second))).T.tolist()


@pytest.mark.parametrize(
    ("first", "second", "values"),
    [
        ("a;b\n9.448,82;1\n8,5;2\n", "a;b\n8.500;1\n120;2\n", [8500, 120]),
        ("a;b\n9;1,5\n8;2\n", "a;b\n8.500;1\n120;2\n", [8500, 120]),
        ("a;b\n9,448.82;1\n8.5;2\n", "a;b\n8,500;1\n120;2\n", [8500, 120]),
        ("a;b\n9,5;1.5\n8;2\n", "a;b\n8.500;1.5\n120;2\n", [8500, 120]),
        ("a;b\n9,5;1\n8;2\n", "a,b\n8.500,1\n0.25,2\n", [8.5, 0.25]),
        ("a;b\n9,5;1,5\n8;2\n", "a,b\n8.500,1.5\n120,2\n", [8.5, 120]),
        ("a;b\n9,5;1\n8;2\n", '{"a": 8.125, "b": 1}\n', [8.125]),
    ],
)
def test_a_later_file_takes_the_learned_mark_unless_it_proves_another(saved, first, second, values):
    assert later(saved, first, second)[0] == values


@pytest.mark.parametrize(
    ("levels", "cells", "positions"),
    [
        ("AA Aa aa b", "aa Aa aA B", [2, 1, UNSEEN, 3]),
        ("01234 90210", "1234 90210.0 5", [0, 1, UNSEEN]),
        ("1.1 1.10 2.5", "1.10 2.50 1.100", [1, 2, UNSEEN]),
        ("9007199254740992 9007199254740993", "9007199254740993.0", [1]),
    ],
)
def test_a_declared_category_keeps_its_codes_apart_and_knows_them_again(
    saved, levels, cells, positions
):
    first, second = ("\n".join(["id", *text.split()]) for text in (levels, cells))
    assert later(saved, first, second, declared={"id": "category"}) == [positions]


@pytest.mark.parametrize(
    "second",
    ["02/03/2024 6:00 PM", "2024-03-02T18:00:00+01:00", "2 Mar 2024 18:00", "02.03.24 18:00"],
)
def test_dates_keep_the_learned_order_of_day_and_month(saved, second):
    [[days]] = later(saved, "day\n13/01/2024\n01/02/2024\n", f"day\n{second}\n")
    assert days == (dt.date(2024, 3, 2) - dt.date(1970, 1, 1)).days + 0.75


def test_dates_in_an_unknown_order_are_never_guessed_at(saved):
    unclear = "day,x\n01/02/2024,1\n03/04/2024,2\n"
    assert "told apart" in Schema.learn(read_table(saved(unclear))).left_out["day"]
    with pytest.raises(InputError, match="told apart"):
        later(saved, "day,x\n2024-01-02,1\n2024-03-04,2\n", unclear)
    with pytest.raises(InputError, match="line 2, column 'day': '45293' is not a date"):
        later(saved, "day,x\n2024-01-02,1\n2024-03-04,2\n", "day,x\n45293,1\n")


@pytest.mark.parametrize(
    ("name", "column", "kind"),
    [
        ("ticket-codes.csv", "ticket", "id-like"),
        ("row-index.csv", "column1", "id-like"),
        ("merchants.csv", "merchant_id", "category"),
        ("shops.csv", "shop", "category"),
    ],
)
def test_kinds_of_the_cases(cases, name, column, kind):
    assert column_kind(read_table(name), column) == kind


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        ([*map(str, range(100, 130)), "C536379", "C536383", "A/5 21171"], "id-like"),
        ([*map(str, range(30)), "12A", "7B", "40F"], "id-like"),
        (["1", "2", "3", "A1", "B2", "C3"] * 9, "category"),
        (["1", "2"] * 3000 + ["3"], "number"),
        (["007", "012"] * 3000 + ["5"], "number"),
    ],
)
def test_a_kind_comes_from_all_the_cells(cells, kind):
    assert column_kind(Table.from_frame(pd.DataFrame({"x": cells}), "t"), "x") == kind


@pytest.mark.parametrize("slips", ["1O5 2O7 l08 I09", "1-5 2-6 3-7 4-8", "3kg 40g 7lb 9oz"])
def test_slips_among_numbers_are_no_codes(slips):
    table = Table.from_frame(pd.DataFrame({"x": [*map(str, range(40)), *slips.split()]}), "t")
    with pytest.raises(InputError, match="row 40, column 'x'"):
        column_kind(table, "x")


COUNTS = np.arange(12) % 4


@pytest.mark.parametrize(
    "values",
    [
        *(
            COUNTS.astype(kind)
            for kind in ("u1", "u8", "f2", "f4", "g", "c16", "m8[D]", "M8[s]", "S2", ">i4")
        ),
        *(
            pd.array(COUNTS, kind)
            for kind in ("Int8", "Float32", "string", "category", "int64[pyarrow]")
        ),
        COUNTS * 1j,
        pd.array([True, None, False] * 4, "boolean"),
        pd.arrays.SparseArray(COUNTS),
        pd.arrays.SparseArray(COUNTS > 1),
        pd.to_timedelta(np.arange(12) * 7, unit="D"),
        pd.date_range("2024-01-01", periods=12, tz="Europe/Oslo"),
        pd.period_range("2024-01", periods=12, freq="M"),
        pd.cut(COUNTS, 2),
        pd.interval_range(0, 12),
        [Decimal(int(count)) / 4 for count in COUNTS],
        [dt.time(count) for count in COUNTS],
        [[1] * count for count in COUNTS],
        [np.zeros(count) for count in COUNTS],
        [{"a": count} for count in COUNTS],
        [10**30 * int(count) for count in COUNTS],
        ["\ud800", None, pd.NaT] * 4,
    ],
    ids=lambda values: str(getattr(values, "dtype", type(values[0]))),
)
def test_no_dtype_raises(values):
    frame = pd.DataFrame({"odd": values, "x": np.linspace(0, 1, 12)})
    loop = PoolLabeling(frame, 2)
    assert loop.ask() in frame.index and "odd" in loop.preparation


@pytest.mark.parametrize(
    ("cells", "classes"),
    [
        ("0 1 NA", ("0", "1")),
        ("1.5 nan NULL 2", ("1.5", "2")),
        ("EU NA ?", ("EU", "NA")),
        ("a #REF! b", ("a", "b")),
    ],
)
def test_which_cells_are_no_label(saved, cells, classes):
    labels = read_labels(read_table(saved("\n".join(["class", *cells.split()]))), "class")
    assert labels.classes == classes and bool(labels.notes) == ("EU" not in cells)
