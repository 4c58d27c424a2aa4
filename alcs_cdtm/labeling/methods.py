"""Which selector a name stands for, and how the columns are prepared for it."""

from typing import Any

from alcs_cdtm.data.schema import FULL, PLAIN, Options
from alcs_cdtm.registry import SELECTORS, canonical_name
from alcs_cdtm.selection import DoubtCover
from alcs_cdtm.selection.margin import Margin


def build_selector(name: str, seed: int) -> Any:
    return SELECTORS[canonical_name(name, SELECTORS)].seeded(seed)


def preparation_for(selector: Any) -> Options:
    """Dates and blanks help a selector that learns. To the others they are only more distance."""
    return FULL if isinstance(selector, DoubtCover | Margin) else PLAIN
