"""Selectors: which rows of an unlabelled pool to label next."""

from typing import TYPE_CHECKING

from alcs_cdtm.exports import loaded_on_use

if TYPE_CHECKING:
    from alcs_cdtm.selection.base import BatchSelector, Selector
    from alcs_cdtm.selection.cover.balanced_cover import BalancedCover
    from alcs_cdtm.selection.cover.doubt_cover import DoubtCover
    from alcs_cdtm.selection.density.alcs import ALCS
    from alcs_cdtm.selection.density.alec import ALEC
    from alcs_cdtm.selection.density.hsal import HSAL
    from alcs_cdtm.selection.design.fista_locp import FistaLOCP
    from alcs_cdtm.selection.design.maed import MAED
    from alcs_cdtm.selection.labeling import Labeling
    from alcs_cdtm.selection.random_order import RandomOrder
    from alcs_cdtm.selection.strategy import Strategy
else:
    __getattr__ = loaded_on_use(
        __name__,
        {
            "BatchSelector": "base",
            "Selector": "base",
            "BalancedCover": "cover.balanced_cover",
            "DoubtCover": "cover.doubt_cover",
            "ALCS": "density.alcs",
            "ALEC": "density.alec",
            "HSAL": "density.hsal",
            "FistaLOCP": "design.fista_locp",
            "MAED": "design.maed",
            "Labeling": "labeling",
            "RandomOrder": "random_order",
            "Strategy": "strategy",
        },
    )

__all__ = [
    "ALCS",
    "ALEC",
    "HSAL",
    "MAED",
    "BalancedCover",
    "BatchSelector",
    "DoubtCover",
    "FistaLOCP",
    "Labeling",
    "RandomOrder",
    "Selector",
    "Strategy",
]
