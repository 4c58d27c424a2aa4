"""Cold-start selectors: which rows of an unlabelled pool to label first."""

from alcs_cdtm.selection.base import BatchSelector, Selector
from alcs_cdtm.selection.labeling import Labeling
from alcs_cdtm.selection.random_order import RandomOrder

__all__ = ["BatchSelector", "Labeling", "RandomOrder", "Selector"]
