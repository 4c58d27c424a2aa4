"""The built-in datasets, and a user's labelled file as a dataset."""

from alcs_cdtm.data.catalog import DatasetUnavailable, load_dataset
from alcs_cdtm.data.dataset import Dataset, read_dataset

__all__ = ["Dataset", "DatasetUnavailable", "load_dataset", "read_dataset"]
