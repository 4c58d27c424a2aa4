"""Setting a selector up for a pool, for the command and for Python alike."""

from collections.abc import Hashable
from typing import Any

from alcs_cdtm.features.schema import FULL, PLAIN, FeatureOptions, Schema
from alcs_cdtm.features.tfidf import term_matrix
from alcs_cdtm.io.kinds import TEXT
from alcs_cdtm.io.table import Table
from alcs_cdtm.registry import find_selector
from alcs_cdtm.selection import DoubtCover, Strategy
from alcs_cdtm.selection.seek import Seek


def build_selector(name: str, seed: int) -> Any:
    return find_selector(name)[1].seeded(seed)


def preparation_for(selector: Any) -> FeatureOptions:
    """Only a selector that learns gets columns for dates and for missing values."""
    return FULL if isinstance(selector, DoubtCover | Strategy | Seek) else PLAIN


def with_sought_class(selector: Any, positive: Hashable, table: Table, schema: Schema) -> Any:
    """Tell a `Seek` selector which class to look for, and give it the words of the texts."""
    if not isinstance(selector, Seek):
        return selector
    columns = [table[name].tolist() for name in schema.named(TEXT)]
    texts = [" ".join(cells) for cells in zip(*columns, strict=True)]
    positive = selector.positive if positive is None else positive
    return Seek(positive=positive, terms=term_matrix(texts) if texts else selector.terms)
