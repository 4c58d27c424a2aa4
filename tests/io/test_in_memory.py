import datetime as dt
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from alcs_cdtm.workflows import PoolLabeling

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
