"""What every protocol has: options, splits and scaling."""

import warnings
from collections.abc import Hashable
from itertools import islice
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from pydantic import BeforeValidator, Field, PositiveInt, model_validator
from sklearn.model_selection import RepeatedStratifiedKFold
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from alcs_cdtm.experiments.result_cells import Cell, Result, Workspace
from alcs_cdtm.experiments.specs import EstimatorSpec, Section
from alcs_cdtm.registry import Entry

Folds = Annotated[int, Field(ge=2)]
Learners = Annotated[list[EstimatorSpec], Field(min_length=1)]
Scale = Annotated[
    Literal["none", "standard", "minmax"], BeforeValidator(lambda value: str(value).casefold())
]


class Protocol(Section):
    """A way of measuring methods. Measuring touches no file and no global random state."""

    metrics: ClassVar[tuple[str, ...]]
    builtin_methods: ClassVar[dict[str, Entry]]

    name: str
    scale: Scale = "none"
    seed: int = Field(default=0, ge=0, lt=2**32)
    repeats: PositiveInt = 1
    folds: Folds | None = None

    @model_validator(mode="before")
    @classmethod
    def _accept_one_learner(cls, content: Any) -> Any:
        if "learners" in cls.model_fields and "learner" in content and "learners" not in content:
            content = dict(content)
            content["learners"] = [content.pop("learner")]
        return content

    def check_method(self, method: Any, learner: Any) -> None:
        """Raise an InputError if the method cannot run under this protocol."""
        raise NotImplementedError

    def try_method(self, method: Any, X: np.ndarray, y: np.ndarray, learner: Any) -> None:
        """Start the method on toy data, which makes it check its parameters."""
        raise NotImplementedError

    def cell_positions(self, repeats: int, is_random: bool) -> list[tuple[int, int | None]]:
        """Return the repeat and fold of each of a method's cells."""
        raise NotImplementedError

    def task_of(self, cell: Cell) -> Hashable:
        """Return a value that is equal for those cells of a dataset that run together."""
        raise NotImplementedError

    def dataset_options(self, name: str, is_builtin: bool, n_classes: int) -> dict[str, Any]:
        """Return the options that depend on the dataset."""
        return {}

    def picks_identity(self, method: Any) -> Any:
        """Return the options that decide which rows a selector picks."""
        return None

    def measure(self, cell: Cell, workspace: Workspace) -> Result:
        raise NotImplementedError

    def split(self, y: np.ndarray, repeat: int) -> list[tuple[np.ndarray, np.ndarray]]:
        """Return the training and test rows of each stratified, shuffled fold of a repeat."""
        if self.folds is None:
            return [(np.arange(len(y)), np.arange(0))]
        splitter = RepeatedStratifiedKFold(
            n_splits=self.folds, n_repeats=repeat + 1, random_state=self.seed
        )
        with warnings.catch_warnings():
            # Classes with fewer rows than folds are what these experiments are about.
            warnings.filterwarnings("ignore", "The least populated class")
            return list(islice(splitter.split(y, y), repeat * self.folds, None))

    def scaled(self, train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Scale both parts as the training rows dictate."""
        if self.scale == "none":
            return train, test
        scaler = (StandardScaler if self.scale == "standard" else MinMaxScaler)().fit(train)
        return scaler.transform(train), scaler.transform(test) if len(test) else test

    def learner_seed(self, repeat: int, fold: int) -> int:
        """Number the folds across repeats. No method's name enters, so comparisons are paired."""
        return (1000 * self.seed + repeat * (self.folds or 1) + fold) % 2**32
