"""The built-in datasets, and the reader of users' files."""

from alcs_cdtm.data.catalog import DatasetUnavailable, load_dataset
from alcs_cdtm.data.dataset import Dataset, read_dataset

__all__ = ["Dataset", "DatasetUnavailable", "load_dataset", "read_dataset"]
