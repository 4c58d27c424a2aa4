"""Cells such as 1-2 in a column of numbers, and when they need not stop the reading."""

import re

import numpy as np

from alcs_cdtm.io.numerals import Mark, are_blank, parse_all
from alcs_cdtm.io.table import Table
from alcs_cdtm.wording import listed

_CITATION_PART = re.compile(
    r"(?:.*[\W_])?(?:vol|volume|issue|pages?|pp|edition|issn|isbn)(?:[\W_]*(?:no|nr|number))?\.?",
    re.IGNORECASE,
)


def is_incidental(name: str, is_beside_content: bool) -> bool:
    """Return whether a column of numbers matters too little for an odd cell to refuse the file.

    That is so beside texts, pictures or vectors, and for a citation's volume, issue and pages.
    """
    return is_beside_content or is_citation_part(name)


def is_citation_part(name: str) -> bool:
    return bool(_CITATION_PART.fullmatch(name))


class OddCells:
    """A column's `values`, with NaN for each of the `rows` that hold no finite number."""

    def __init__(self, table: Table, name: str, learned_mark: Mark | None = None) -> None:
        texts, codes_by_row, _ = table[name].distinct
        values = parse_all(texts, table.mark(name, learned_mark) or ".")[codes_by_row]
        is_filled = ~are_blank(texts)[codes_by_row]
        self.values = np.where(np.isfinite(values), values, np.nan)
        self.rows = np.flatnonzero(is_filled & np.isnan(self.values)).tolist()
        self.share = len(self.rows) / max(is_filled.sum(), 1)
        # A row of units fills only the columns of numbers.
        is_sparse = 2 * sum(not table[other][0] for other in table) >= len(table.columns)
        self.is_unit_row = self.rows == [0] and is_sparse and not re.search(r"\d", table[name][0])
        examples = (f"{table[name][row][:30]!r} on {table.place(row)}" for row in self.rows)
        self.examples = listed(examples, most=3)
