"""Loading a config's datasets."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import joblib
import numpy as np
import pandas as pd

from alcs_cdtm.alignment import aligned
from alcs_cdtm.copies import copy_groups
from alcs_cdtm.data.catalog import DatasetUnavailable, load_dataset
from alcs_cdtm.data.dataset import Dataset, read_dataset
from alcs_cdtm.data.openml import openml_table
from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.folds import Split
from alcs_cdtm.io.formats.file import ReadOptions
from alcs_cdtm.io.in_memory import InMemory
from alcs_cdtm.io.kinds import TEXT
from alcs_cdtm.io.labels import NO_LABEL, read_labels
from alcs_cdtm.io.numerals import parse
from alcs_cdtm.io.reader import read_table
from alcs_cdtm.runner.protocols.base import Protocol
from alcs_cdtm.runner.result_cells import Workspace, digest
from alcs_cdtm.runner.specs import DatasetSpec
from alcs_cdtm.wording import listed

_LABEL_COLUMN = "the labels"


@dataclass(frozen=True, eq=False)
class DatasetInput:
    """A dataset as a config names it, with the `splits` of its test file or its partitions."""

    dataset: Dataset
    is_builtin: bool = False
    splits: Sequence[Split] = ()
    protocol_options: dict[str, Any] = field(default_factory=dict)  # which win over the protocol's
    declared: dict[str, str] = field(default_factory=dict)  # if its `class_names` are switched on

    @property
    def name(self) -> str:
        return self.dataset.name

    @cached_property
    def digest(self) -> str:
        data = self.dataset
        splitting = joblib.hash([self.splits, data.groups])
        schema = data.schema.model_dump() if data.schema else None
        return digest(data.digest, splitting, schema, *self.declared.items())

    def workspace(self) -> Workspace:
        data = self.dataset
        return Workspace(data.X, data.y, data.schema, self.splits, data.groups, self.declared)

    def adapted(self, protocol: Protocol) -> Protocol:
        """Return the protocol as it applies to this dataset."""
        changes: dict[str, Any] = {}
        splits = self.splits
        if splits:
            changes |= {"test_size": None, "splitter": None}
        elif protocol.splitter or protocol.test_size:
            try:
                splits = protocol.split(self.workspace(), 0)
            except InputError as error:
                raise InputError(f"The dataset '{self.name}': {error}") from error
        if splits:
            changes["folds"] = len(splits) if len(splits) > 1 else None
            are_drawn = protocol.test_size and not self.splits
            if protocol.folds and not are_drawn and "repeats" not in protocol.model_fields_set:
                changes["repeats"] = 1  # the default is there to draw other folds
        if self.dataset.schema and "scale" not in protocol.model_fields_set:
            changes["scale"] = "standard"  # as the commands prepare a table
        return protocol.model_copy(update=changes | self.protocol_options)

    def test_share(self, protocol: Protocol) -> float:
        """Return the share of a split's rows that are tested on, which the t-test corrects for."""
        if protocol.test_size:
            return protocol.test_size
        sizes = np.array([list(map(len, split)) for split in protocol.split(self.workspace(), 0)])
        return float(sizes[:, 1].sum() / sizes.sum())

    def needs_every_fold(self, protocol: Protocol, is_pooled: bool) -> bool:
        """Tell whether a fold may lack a class, and is to be fitted even so."""
        is_sampled = bool(protocol.max_rows or protocol.max_test_rows)
        is_too_rare = bool(np.bincount(self.dataset.y).min() < (protocol.folds or 0))
        is_stratified = not (self.splits or protocol.splitter or protocol.test_size)
        is_given = not is_stratified or self.dataset.groups is not None
        return is_given or (is_pooled and (is_sampled or is_too_rare))


def load_inputs(specs: list[DatasetSpec]) -> tuple[dict[str, DatasetInput], dict[str, str]]:
    """Return the datasets by name, and why each of the others could not be had."""
    inputs, absent = {}, {}
    for spec in specs:
        try:
            loaded = _load(spec)
        except DatasetUnavailable as error:
            absent[spec.name] = str(error)
        else:
            if spec.group_copies and (firsts := copy_groups(loaded.dataset.X)) is not None:
                groups = np.unique(firsts, return_inverse=True)[1]
                loaded = DatasetInput(replace(loaded.dataset, groups=groups))
            options = spec.model_dump(include={"imbalance", "repeats"}, exclude_none=True)
            inputs[loaded.name] = replace(
                loaded, protocol_options=options, declared=_declared(spec, loaded.dataset)
            )
    if absent and not inputs:
        raise InputError("No dataset is available. " + " ".join(absent.values()))
    return inputs, absent


def _declared(spec: DatasetSpec, data: Dataset) -> dict[str, str]:
    """Return the name and description that methods are told for each class, in the classes' order.

    Shuffled names and codes are controls, which show what misleading and useless names cost.
    """
    if not spec.class_names:
        return {}
    if not (data.schema and data.schema.named(TEXT)):
        raise InputError(f"'class_names' are matched with free text, and '{spec.name}' has none.")
    names, rng = list(data.classes), np.random.default_rng(0)
    if isinstance(spec.class_names, dict):
        if strays := [name for name in spec.class_names if name not in names]:
            raise InputError(
                f"'{spec.name}' has no class '{strays[0]}'. {suggestion(strays[0], names)}"
            )
        return {name: spec.class_names.get(name, "") for name in names}
    if spec.class_names == "shuffled":  # in one cycle, so that no class keeps its name
        cycle = rng.permutation(len(names))
        names = [names[place] for place in np.roll(cycle, 1)[np.argsort(cycle)]]
    elif spec.class_names == "codes":
        codes = list(map("".join, product(ascii_lowercase, repeat=3)))
        names = rng.choice(codes, len(names), replace=False).tolist()
    return dict.fromkeys(names, "")


def _load(spec: DatasetSpec) -> DatasetInput:
    if spec.builtin:
        return DatasetInput(replace(load_dataset(spec.builtin), name=spec.name))
    if not spec.is_own:
        return DatasetInput(load_dataset(spec.name), is_builtin=not spec.imbalance)
    if spec.partitions:
        return _partitioned(spec)
    if spec.openml:
        train = _from_openml(spec, spec.openml)
    else:
        train = _given_data(spec, spec.data.value) if spec.data else _read(spec, spec.path)
    if spec.test is None:
        return DatasetInput(train)
    test = _read_like(train, spec, spec.test)
    if unknown := [label for label in test.classes if label not in train.classes]:
        raise InputError(
            f"{spec.test} has classes that the training file lacks: {listed(unknown)}."
        )
    both, rows = _stacked([train, test])
    return DatasetInput(both, splits=[(rows[0], rows[1])])


def _read(spec: DatasetSpec, source: Any) -> Dataset:
    return read_dataset(source, name=spec.name, **spec.file_options)


def _from_openml(spec: DatasetSpec, number: int) -> Dataset:
    """Prepare the columns, unless the config says otherwise or all are numbers with no blank."""
    table = openml_table(number, spec.label)
    features = [table[name] for name in table if name != table.label]
    is_plain = not any(column.is_text or "" in column.tolist() for column in features)
    options: dict[str, Any] = {"prepare": not is_plain} | spec.file_options
    return read_dataset(table, name=spec.name, **options)


def _given_data(spec: DatasetSpec, data: Any) -> Dataset:
    if isinstance(data, Dataset):
        if spec.file_options:
            raise InputError(
                f"A Dataset is read already, so it takes no '{min(spec.file_options)}'."
            )
        return replace(data, name=spec.name)
    source = f"The dataset '{spec.name}'"
    if isinstance(data, tuple) and len(data) == 2:
        columns = InMemory(data[0], source).table
        labels = np.asarray(aligned(data[1], data[0], "y"))
        if labels.shape != (len(columns),):
            raise InputError(f"{source} has {len(columns):,} rows, and labels of {labels.shape}.")
        data = pd.DataFrame(data[0])
        data.insert(data.shape[1], _LABEL_COLUMN, labels, allow_duplicates=True)
    elif not isinstance(data, pd.DataFrame):
        raise InputError(f"{source} must be a DataFrame, a tuple (X, y) or a Dataset.")
    return _read(spec, InMemory(data, source).table)


def _partitioned(spec: DatasetSpec) -> DatasetInput:
    """Each pair of files holds the same rows, parted in another way. Keep each row once."""
    first_path, *paths = [path for pair in spec.partitions for path in pair]
    first = _read(spec, first_path)
    stack, rows = _stacked([first, *(_read_like(first, spec, path) for path in paths)])
    places: dict[tuple[bytes, int, int], int] = {}
    place_of = np.empty(len(stack.y), dtype=int)
    pairs = list(zip(rows[::2], rows[1::2], strict=True))
    for train, test in pairs:
        copies: Counter[tuple[bytes, int]] = Counter()
        for row in (*train, *test):
            copies[content := (stack.X[row].tobytes(), stack.y[row])] += 1
            place_of[row] = places.setdefault((*content, copies[content]), len(places))
    kept = np.unique(place_of, return_index=True)[1]
    splits = [(place_of[train], place_of[test]) for train, test in pairs]
    return DatasetInput(replace(stack, X=stack.X[kept], y=stack.y[kept]), splits=splits)


def _read_like(train: Dataset, spec: DatasetSpec, path: Path) -> Dataset:
    """Read a further file of a dataset, matching its columns and its classes by name."""
    schema = train.schema
    reading = ReadOptions(spec.header, spec.encoding or "utf-8", spec.sheet)
    table = read_table(path, reading, expected=train.feature_names)
    no_labels = (*train.feature_names, *spec.ignore, *(schema.left_out if schema else ()))
    others = [name for name in table if name not in set(map(table.find_name, no_labels))]
    if not (label := spec.label or table.label or (others[-1] if others else None)):
        raise InputError(f"{path} has no label column.")
    if schema:  # by what the training file taught about the columns
        y, classes, _ = read_labels(table, table.resolve_name(label))
        X = schema.read(table)
        if not (is_kept := (y != NO_LABEL) & ~schema.unusable(X)).any():
            raise InputError(f"{path} has no label in its column '{label}'.")
        X, y = X[is_kept], y[is_kept]
    else:
        test = read_dataset(table, name=spec.name, label=label, ignore=spec.ignore)
        if missing := [name for name in train.feature_names if name not in test.feature_names]:
            raise InputError(f"{path} lacks columns of the training file: {listed(missing)}.")
        columns = list(map(test.feature_names.index, train.feature_names))
        X, y, classes = test.X[:, columns], test.y, test.classes
    return replace(train, X=X, y=y, classes=tuple(_spelt_as(train, each) for each in classes))


def _spelt_as(train: Dataset, label: str) -> str:
    """Let 1.0 be the class 1."""
    equal = (known for known in train.classes if parse(known, ".") == parse(label, "."))
    return label if label in train.classes else next(equal, label)


def _stacked(parts: list[Dataset]) -> tuple[Dataset, list[np.ndarray]]:
    """Return all parts as one dataset, matching classes by name, and each part's rows in it."""
    classes = tuple(dict.fromkeys(label for part in parts for label in part.classes))
    y = np.concatenate([np.array(list(map(classes.index, part.classes)))[part.y] for part in parts])
    whole = replace(parts[0], X=np.vstack([part.X for part in parts]), y=y, classes=classes)
    return whole, np.split(np.arange(len(y)), np.cumsum([len(part.y) for part in parts[:-1]]))
