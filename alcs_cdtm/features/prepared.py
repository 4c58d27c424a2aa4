"""A table taken through its schema and the preparation."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from alcs_cdtm.data.schema import Schema
from alcs_cdtm.data.table import Table
from alcs_cdtm.features.preparation import Preparation
from alcs_cdtm.features.summary import summary
from alcs_cdtm.limits import check_size
from alcs_cdtm.progress import busy


@dataclass(frozen=True, eq=False)
class Prepared:
    """The matrix `X` of a whole table, and in `steps` a line on what was done to its columns."""

    schema: Schema
    X: np.ndarray
    steps: str

    @classmethod
    @busy("Preparing")
    def of(cls, table: Table, schema: Schema, method: object) -> Self:
        """Prepare the table, unless its matrix would be too large for the method."""
        values = schema.read(table)
        preparation = Preparation(schema).fit(values)
        check_size(method, len(values), len(preparation.sources()))
        steps = summary(schema, preparation, values)
        return cls(schema, preparation.transform(values), steps)
