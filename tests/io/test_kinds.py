import pandas as pd
import pytest

from alcs_cdtm import InputError
from alcs_cdtm.io.kinds import column_kind
from alcs_cdtm.io.reader import read_table
from alcs_cdtm.io.table import Table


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
