from datetime import datetime
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from alcs_cdtm import InputError
from alcs_cdtm.features.schema import Schema
from alcs_cdtm.io.reader import read_table

pytestmark = pytest.mark.usefixtures("own_folder")


def cells(table):
    return {name: table[name].tolist() for name in table}


def test_a_folder_of_parts_is_one_table_in_their_order():
    Path("t").mkdir()
    pd.DataFrame({"n": [10.5], "late": ["x"]}).to_parquet("t/part.10.parquet")
    pd.DataFrame({"n": [9]}).to_parquet("t/part.9")
    Path("t/_SUCCESS").touch()
    table = read_table("t")
    assert cells(table) == {"n": ["9", "10.5"], "late": ["", "x"]}
    assert table.notes == ("passed over _SUCCESS (no Parquet)",)


def test_the_folders_of_partitions_give_a_column():
    pd.DataFrame({"n": [1, 2], "shop": ["007", "a b"]}).to_parquet("t", partition_cols=["shop"])
    assert cells(read_table("t")) == {"n": ["1", "2"], "shop": ["007", "a b"]}


def test_a_damaged_part_is_named():
    Path("t").mkdir()
    pd.DataFrame({"n": [1]}).to_parquet("t/a.parquet")
    Path("t/b.parquet").write_bytes(b"PAR1")
    with pytest.raises(InputError, match=r"b\.parquet is damaged"):
        read_table("t")


@pytest.mark.parametrize("path", ["t", "t/a.parquet"])
def test_an_int96_date_in_9999_is_read(path):
    Path("t").mkdir()
    table = pa.table({"until": [datetime(9999, 12, 31), datetime(2024, 1, 2)]})
    pq.write_table(table, "t/a.parquet", use_deprecated_int96_timestamps=True, store_schema=False)
    assert cells(read_table(path)) == {"until": ["9999-12-31 00:00:00", "2024-01-02 00:00:00"]}


def test_a_byte_that_is_not_utf8_is_replaced_and_named():
    texts = pa.array([b"fine", b"caf\xe9"]).view(pa.string())
    pq.write_table(pa.table({"a": texts}), "a.parquet")
    table = read_table("a.parquet")
    assert cells(table) == {"a": ["fine", "caf\ufffd"]} and "first in row 1" in table.notes[0]


def test_an_index_that_pandas_saved_is_an_id():
    index = pd.Index([907, 15, 4411], name="customer")
    pd.DataFrame({"x": [0.5, 1.5, 2.5]}, index).to_parquet("a.parquet")
    assert Schema.learn(read_table("a.parquet")).ids == ["customer"]
