"""The labels of records that have left the pool. They stay in the label file, with no row."""

from collections import defaultdict
from collections.abc import Container, Mapping

import numpy as np
from pydantic import BaseModel

GONE_COLUMN = "gone"  # of the label file; it numbers these lines


class DepartedLabel(BaseModel):
    """`record` is the record's hash in a `Fingerprint`, by which it is known if it turns up again.

    `cells` are those of its line in the other columns of the label file, its id among them.
    """

    record: int | None
    label: str | None
    cells: dict[str, str]


def returning(
    departed: Mapping[int, DepartedLabel], records: np.ndarray, labelled: Container[int]
) -> dict[int, int]:
    """Return, by its number, the row of each departed record that is among the `records`."""
    wanted = np.array([each.record for each in departed.values() if each.record], dtype=np.uint64)
    free_rows = defaultdict(list)
    for row in np.flatnonzero(np.isin(records, wanted)).tolist():
        if row not in labelled:
            free_rows[int(records[row])].append(row)
    return {
        number: free_rows[each.record].pop(0)
        for number, each in departed.items()
        if each.record and free_rows[each.record]
    }
