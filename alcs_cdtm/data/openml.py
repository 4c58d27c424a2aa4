"""Datasets from openml.org, by their numbers."""

import warnings

import pandas as pd

from alcs_cdtm.data.catalog import DatasetUnavailable
from alcs_cdtm.errors import InputError
from alcs_cdtm.io.table import Table


def openml_table(number: int, label: str | None) -> Table:
    """Return the dataset, with `label` or else its default target as the label column.

    scikit-learn keeps the download in its own folder, ``SCIKIT_LEARN_DATA``.
    """
    from sklearn.datasets import fetch_openml

    source = f"The OpenML dataset {number}"
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "A network error occurred")  # before each retry
            fetched = fetch_openml(data_id=number, as_frame="auto", n_retries=1)
    except OSError as error:
        raise DatasetUnavailable(f"{source} could not be downloaded ({error}).") from None
    except (ValueError, KeyError) as error:
        raise InputError(f"{source} cannot be read: {error}") from error
    frame = fetched.frame
    if frame is None:  # a sparse dataset
        frame = pd.DataFrame(fetched.data.toarray(), columns=fetched.feature_names)
        if len(fetched.target_names) == 1:
            frame[fetched.target_names[0]] = fetched.target
    if not label and len(fetched.target_names) != 1:
        raise InputError(f"{source} has no single target. Name its column with 'label'.")
    return Table.from_frame(frame, source, label=label or fetched.target_names[0])
