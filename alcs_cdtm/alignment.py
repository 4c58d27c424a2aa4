"""Matching the rows of two pandas objects by their index."""

import warnings
from typing import Any

import pandas as pd

from alcs_cdtm.notes import NoteWarning


def aligned(values: Any, data: Any, name: str) -> Any:
    """Return `values`, such as labels, in the order of the rows of `data`.

    Two pandas objects are matched by index if both hold the same index values. Anything else is
    matched by position, with a warning if both have an index.
    """
    have_indexes = all(isinstance(each, pd.Series | pd.DataFrame) for each in (values, data))
    if not have_indexes or len(values) != len(data) or values.index.equals(data.index):
        return values
    if not (values.index.is_unique and data.index.is_unique):
        reason = "an index repeats a value"
    elif (places := values.index.get_indexer(data.index)).min() < 0:
        reason = "their indexes hold different values"
    else:
        return values.iloc[places]
    warnings.warn(
        f"{name} and the data are matched by position, as {reason}. If they are in the same order, "
        f"pass {name} as an array. If not, give both the same index.",
        NoteWarning,
        stacklevel=3,
    )
    return values
