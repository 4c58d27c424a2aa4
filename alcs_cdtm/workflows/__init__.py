"""Labelling a pool of your own, as an array or a DataFrame of mixed columns."""

from alcs_cdtm.workflows.pool_labeling import PoolLabeling, label_pool

__all__ = ["PoolLabeling", "label_pool"]
