"""Loading a config's datasets."""

from dataclasses import dataclass
from functools import cached_property

from alcs_cdtm.data.catalog import DatasetUnavailable, load_dataset
from alcs_cdtm.data.dataset import Dataset, read_dataset
from alcs_cdtm.errors import InputError
from alcs_cdtm.experiments.protocols.base import Protocol
from alcs_cdtm.experiments.result_cells import Workspace, digest
from alcs_cdtm.experiments.specs import DatasetSpec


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
        return digest(self.dataset.digest, self.n_test_rows)

    def workspace(self) -> Workspace:
        return Workspace(self.dataset.X, self.dataset.y, None, self.n_test_rows)

    def suit(self, protocol: Protocol) -> Protocol:
        """Return the protocol as it applies to this dataset."""
        return protocol.model_copy(update={"folds": None} if self.n_test_rows else {})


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
    return Input(read_dataset(spec.path, name=spec.name, **spec.file_options), is_builtin=False)
