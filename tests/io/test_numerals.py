import numpy as np
import pyarrow as pa
from hypothesis import given, settings
from hypothesis import strategies as st

from alcs_cdtm.io import numerals


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.text("0123.,-+e −'１", max_size=7) | st.sampled_from(["inf", "NA"]), min_size=1))
def test_a_whole_column_is_parsed_as_its_cells_are(cells):
    for mark in ".,":
        slow = [numerals.parse(cell, mark) for cell in cells]
        np.testing.assert_equal(numerals.parse_all(pa.array(cells), mark), slow)
    if (plain := numerals.parse_plain(pa.array(cells))) is not None:
        np.testing.assert_equal(plain, [numerals.parse(cell, ".") for cell in cells])
