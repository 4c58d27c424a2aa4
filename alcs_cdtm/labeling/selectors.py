"""Setting a selector up for a pool, for the command and for Python alike."""

from typing import Any

from alcs_cdtm.errors import InputError
from alcs_cdtm.features.schema import FULL, PLAIN, FeatureOptions, Schema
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


def with_texts(selector: Any, table: Table, schema: Schema, words: str | None = None) -> Any:
    """Give a `Seek` selector each row's texts, and any `words` that describe its class."""
    if not isinstance(selector, Seek):
        return selector
    if not (columns := [table[name].tolist() for name in schema.named(TEXT)]):
        if words:
            raise InputError("`words` are looked for in free text, and no column is read as such.")
        return selector
    return selector.with_texts([" ".join(cells) for cells in zip(*columns, strict=True)], words)
