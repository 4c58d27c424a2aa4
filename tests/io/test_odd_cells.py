import numpy as np
import pandas as pd
import pytest

from alcs_cdtm import InputError
from alcs_cdtm.features.schema import Schema
from alcs_cdtm.io.table import Table
from tests.small_models import tickets

NUMBERS = [str(n % 7) for n in range(30)]


def table_with(name, odd, **others):
    frame = pd.DataFrame({name: [*odd, *NUMBERS[len(odd) :]], **others})
    return Table.from_frame(frame, "t", lines=range(2, 32))


@pytest.mark.parametrize("odd", ["1-2", "1 January", "inf"])
@pytest.mark.parametrize(
    ("name", "others"), [("Issue Number", {}), ("Year", {"body": tickets(30).body})]
)
def test_one_odd_cell_is_a_blank_with_a_note(name, others, odd):
    table = table_with(name, [odd], **others)
    for schema in (Schema.learn(table), Schema.learn(table_with(name, [], **others))):
        np.testing.assert_equal(schema.read(table)[:3, 0], [np.nan, 1, 2])
        assert schema.faults("t") == [
            f"t: in '{name}', took what is no number as blank: '{odd}' on line 2."
        ]


def test_a_column_with_many_odd_cells_is_left_out_and_named():
    table = table_with("Pages", ["307-356", "1-9", "e12", "4-5"], x=np.arange(30) / 4)
    schema = Schema.learn(table)
    assert schema.names == ["x"]
    assert "Pages (not all numbers: '307-356' on line 2" in schema.unread_columns("t")[0]


@pytest.mark.parametrize(("name", "declared"), [("amount", {}), ("Volume", {"Volume": "number"})])
def test_in_a_column_that_matters_it_is_refused(name, declared):
    with pytest.raises(InputError, match=f"line 2, column '{name}': '1-2' is not a number"):
        Schema.learn(table_with(name, ["1-2"]), declared=declared)


@pytest.mark.parametrize("odd", [["kg"], [f"{n} kg" for n in range(30)]])
def test_units_are_no_stray_cells(odd):
    with pytest.raises(InputError, match=r"line 2, column 'size': '.*kg' is not a number"):
        Schema.learn(table_with("size", odd, body=["", *tickets(29).body]))
