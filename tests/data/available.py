"""Built-in datasets for tests, which never touch the network."""

import pytest

from alcs_cdtm.data.catalog import DATA_VARIABLE, catalog, load_dataset, local_file


def load_or_skip(name):
    entry = catalog()[name.casefold()]
    if local_file(entry) is None:
        pytest.skip(f"'{name}' is not shipped: set {DATA_VARIABLE} to a folder with {entry.file}")
    if entry.installed:
        pytest.skip(f"'{name}' takes minutes to encode")
    return load_dataset(name)
