"""Selectors: which rows of an unlabelled pool to label next."""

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
