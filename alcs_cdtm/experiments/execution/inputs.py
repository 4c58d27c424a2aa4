"""Loading a config's datasets."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from alcs_cdtm.data.catalog import DatasetUnavailable, load_dataset
from alcs_cdtm.data.dataset import Dataset, read_dataset
from alcs_cdtm.data.formats.file import Reading
from alcs_cdtm.data.labels import NO_LABEL, read_labels
from alcs_cdtm.data.reader import read_table
from alcs_cdtm.data.schema import Schema
from alcs_cdtm.errors import InputError
from alcs_cdtm.experiments.protocols.base import Protocol
from alcs_cdtm.experiments.result_cells import Workspace, digest
from alcs_cdtm.experiments.specs import DatasetSpec
from alcs_cdtm.wording import listed


@dataclass(frozen=True, eq=False)
class Input:
    """A dataset as a config names it. The rows of its `test` file, if any, come last."""

    dataset: Dataset
    is_builtin: bool
    n_test_rows: int = 0

    @property
    def name(self) -> str:
        return self.dataset.name

    @cached_property
    def digest(self) -> str:
        schema = self.dataset.schema
        return digest(self.dataset.digest, self.n_test_rows, schema and schema.model_dump())

    def workspace(self) -> Workspace:
        return Workspace(self.dataset.X, self.dataset.y, self.dataset.schema, self.n_test_rows)

    def suit(self, protocol: Protocol) -> Protocol:
        """Return the protocol as it applies to this dataset."""
        changes: dict[str, Any] = {"folds": None} if self.n_test_rows else {}
        if self.dataset.schema and "scale" not in protocol.model_fields_set:
            changes["scale"] = "standard"  # as the commands prepare a table
        return protocol.model_copy(update=changes)


def load_inputs(specs: list[DatasetSpec]) -> tuple[dict[str, Input], dict[str, str]]:
    """Return the datasets by name, and why each of the others could not be had."""
    inputs, absent = {}, {}
    for spec in specs:
        try:
            loaded = _load(spec)
        except DatasetUnavailable as error:
            absent[spec.name] = str(error)
        else:
            inputs[loaded.name] = loaded
    if absent and not inputs:
        raise InputError("No dataset is available. " + " ".join(absent.values()))
    return inputs, absent


def _load(spec: DatasetSpec) -> Input:
    if spec.path is None:
        return Input(load_dataset(spec.name), is_builtin=True)
    options = spec.file_options
    test_path = options.pop("test", None)
    train = read_dataset(spec.path, name=spec.name, **options)
    if test_path is None:
        return Input(train, is_builtin=False)
    if train.schema:
        X, y, classes = _read_with_schema(test_path, spec, train.schema)
        test = replace(train, X=X, y=y, classes=classes)
    else:
        test = read_dataset(test_path, name=spec.name, **options)
    return Input(_joined(train, test, test_path), is_builtin=False, n_test_rows=len(test.y))


def _read_with_schema(
    path: Path, spec: DatasetSpec, schema: Schema
) -> tuple[np.ndarray, np.ndarray, tuple[str, ...]]:
    """Read a test file by what the training file taught about the columns."""
    reading = Reading(spec.header, spec.encoding or "utf-8", spec.sheet)
    table = read_table(path, reading, expected=schema.names)
    known = {table.find(name) for name in (*schema.names, *schema.left_out, *spec.ignore)}
    others = [name for name in table if name not in known]
    if not (label := spec.label or table.label or (others[-1] if others else None)):
        raise InputError(f"{path} has no label column.")
    y, classes, _ = read_labels(table, table.column(label))
    values = schema.read(table)
    is_labelled = (y != NO_LABEL) & ~schema.unusable(values)
    if not is_labelled.any():
        raise InputError(f"{path} has no label in its column '{label}'.")
    return values[is_labelled], y[is_labelled], classes


def _joined(train: Dataset, test: Dataset, test_path: Path) -> Dataset:
    """Append the test rows, matching columns and classes by name."""
    if missing := [name for name in train.feature_names if name not in test.feature_names]:
        raise InputError(f"{test_path} lacks columns of the training file: {listed(missing)}.")
    if unknown := [label for label in test.classes if label not in train.classes]:
        raise InputError(
            f"{test_path} has classes that the training file lacks: {listed(unknown)}."
        )
    columns = [test.feature_names.index(name) for name in train.feature_names]
    codes = np.array([train.classes.index(label) for label in test.classes])
    X, y = np.vstack([train.X, test.X[:, columns]]), np.append(train.y, codes[test.y])
    return replace(train, X=X, y=y)
