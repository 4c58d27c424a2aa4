"""What every protocol has: options, splits and scaling."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from alcs_cdtm.errors import InputError
from alcs_cdtm.features.name_texts import fit_with_names
from alcs_cdtm.features.preparation import Preparation
from alcs_cdtm.folds import Split, group_splits, stratified_splits
from alcs_cdtm.name_vectors import NameVectors
from alcs_cdtm.registry import Entry
from alcs_cdtm.runner.result_cells import Cell, Measurement, Workspace, seed_from
from alcs_cdtm.runner.sampling import held_out_split, sample, splitters_splits, thinned, with_noise
from alcs_cdtm.runner.specs import Imbalance, Repeats, Section, SplitterSpec, TunableSpec

_LONGEST_TIMEOUT = 1_000_000  # seconds, within what every system can wait for

Folds = Annotated[int, Field(ge=2)]
Learners = Annotated[list[TunableSpec], Field(min_length=1)]
Scale = Annotated[
    Literal["none", "standard", "minmax"], BeforeValidator(lambda value: str(value).casefold())
]


class Protocol(Section):
    """A way of measuring methods. Measuring touches no file and no global random state.

    Attributes
    ----------
    name
        The name of the protocol.
    seed
        The seed of the folds and of every method that draws random numbers.
    folds
        The number of folds, which are stratified and shuffled.
    repeats
        How often the measurement is repeated, each time with other folds or other random draws.
    scale
        How the columns are scaled: `none`, `standard` or `minmax`. The scaling is fitted on the
        training rows.
    max_rows
        Cuts each fold's training rows to a seeded sample of this size.
    max_test_rows
        Cuts each fold's test rows to a seeded sample of this size.
    test_size
        Repeated hold-out, in place of folds: each repeat shuffles the rows and tests on this share
        of them. Classes are not stratified, and groups stay whole.
    splitter
        Any scikit-learn splitter, in place of folds. It gets the dataset's `groups`, and runs once
        unless you set `repeats`. If it shuffles and has no seed, each repeat gives it another.
    imbalance
        Drops training rows until the commonest class is this many times the rarest. The classes in
        between fall geometrically, and every class keeps a row.
    label_noise
        Changes this share of the training labels to another class, drawn evenly.
    timeout
        The most seconds that a cell may take. A slower cell is killed and named as failed. Each
        worker then needs a second process.
    """

    metrics: ClassVar[tuple[str, ...]]
    keeps_predictions: ClassVar[bool] = False  # so that a new metric of them needs no new fit
    scores_predictions: ClassVar[bool] = False  # it gives any metric of them, but keeps none
    builtin_methods: ClassVar[dict[str, Entry]]

    name: str
    scale: Scale = "none"
    seed: int = Field(default=0, ge=0, lt=2**32)
    repeats: Repeats = 1
    folds: Folds | None = None
    max_rows: int | None = Field(default=None, ge=2)
    max_test_rows: int | None = Field(default=None, ge=2)
    test_size: float | None = Field(default=None, gt=0, lt=1)
    splitter: SplitterSpec | None = None
    imbalance: Imbalance | None = None
    label_noise: float | None = Field(default=None, ge=0, lt=1)
    timeout: float | None = Field(default=None, gt=0, le=_LONGEST_TIMEOUT)

    @model_validator(mode="before")
    @classmethod
    def _accept_one_learner(cls, content: Any) -> Any:
        if "learners" in cls.model_fields and "learner" in content and "learners" not in content:
            content = dict(content)
            content["learners"] = [content.pop("learner")]
        return content

    @model_validator(mode="after")
    def _has_one_way_to_split(self) -> Self:
        given = [key for key in ("folds", "test_size", "splitter") if self._is_given(key)]
        if len(given) > 1:
            raise ValueError(f"Give '{given[0]}' or '{given[1]}', not both.")
        return self

    def _is_given(self, key: str) -> bool:
        return key in self.model_fields_set and getattr(self, key) is not None

    @property
    def gives_any_metric(self) -> bool:
        return self.keeps_predictions or self.scores_predictions

    @property
    def draws_rows(self) -> bool:
        """Whether the seed and the repeat decide which rows, or which labels, a method gets."""
        ways = (self.folds, self.test_size, self.splitter, self.max_rows, self.imbalance)
        return any(ways) or bool(self.label_noise)

    def recorded_metrics(self, of_predictions: Iterable[str]) -> tuple[str, ...]:
        added = set(of_predictions).difference(self.metrics) if self.gives_any_metric else ()
        return (*self.metrics, *sorted(added))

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

    def larger_task_of(self, cell: Cell) -> Hashable:
        """Like `task_of`, for a study so large that its cells had better share their splits."""
        return self.task_of(cell)

    def dataset_options(self, name: str, n_classes: int, to_cover: int | None) -> dict[str, Any]:
        """Return the options that depend on the dataset. `to_cover` is its customary target."""
        return {}

    def stages(self) -> list[dict[str, Any]]:
        """Return the options of each point at which a method is scored. Each gets a table."""
        return [{}]

    def remark(self, metric: str, cell: Cell, n_classes: int) -> str | None:
        """Return what a table of this metric must say about the cell."""
        return None

    def method_seed(self, dataset: str, method: str, repeat: int, fold: int | None) -> int:
        return seed_from(self.seed, dataset, method, repeat, fold)

    def picks_identity(self, method: Any, options: dict[str, Any]) -> Any:
        """Return the options that decide which rows a selector picks."""
        return None

    def measure(self, cell: Cell, workspace: Workspace) -> Measurement:
        raise NotImplementedError

    def split(self, workspace: Workspace, repeat: int) -> Sequence[Split]:
        """Return each fold of a repeat. With no folds, all rows are for training."""
        y = workspace.y
        if workspace.splits:
            return workspace.splits
        if self.splitter:
            return splitters_splits(self.splitter, workspace, self.learner_seed(repeat, 0))
        if self.test_size:
            return [held_out_split(workspace, self.test_size, self.trial_generator(repeat))]
        if self.folds is None:
            return [(np.arange(len(y)), np.arange(0))]
        if workspace.groups is None:
            return stratified_splits(y, self.folds, self.seed, repeat)
        folds = group_splits(y, workspace.groups, self.folds, (self.seed + 1000 * repeat) % 2**32)
        if len(folds) < self.folds:
            raise InputError("the groups leave a fold empty. Lower 'folds'.")
        return folds

    def trial_generator(self, trial: int) -> np.random.Generator:
        """Under the seed 0 this is `default_rng(trial)`, so anyone can draw the same rows."""
        return np.random.default_rng([trial, self.seed])

    def fold_rows(self, workspace: Workspace, repeat: int) -> list[Split]:
        """Return each fold of a repeat, cut to seeded samples where it has too many rows."""
        folds = []
        for fold, (train, test) in enumerate(self.split(workspace, repeat)):
            rng = np.random.default_rng(seed_from(self.seed, repeat, fold))
            if self.imbalance:
                train = thinned(train, workspace.y, self.imbalance, rng)
            folds.append((sample(train, self.max_rows, rng), sample(test, self.max_test_rows, rng)))
        return folds

    def training_labels(
        self, workspace: Workspace, train: np.ndarray, repeat: int, fold: int
    ) -> np.ndarray:
        """Return the labels of these rows as every method gets them: some wrong, if asked for."""
        if not self.label_noise:
            return workspace.y[train]
        rng = np.random.default_rng(seed_from(self.seed, repeat, fold, "label_noise"))
        return with_noise(workspace.y[train], workspace.n_classes, self.label_noise, rng)

    def prepared(
        self, workspace: Workspace, train: np.ndarray, test: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, int | None, NameVectors | None]:
        """Return the training and the test matrix, their embedding's width, and any names."""
        preparation = Preparation(workspace.schema, scale=self.scale)
        values = workspace.X[train]
        names = fit_with_names(preparation, values, workspace.declared)
        X_train = preparation.transform(values)
        X_test = preparation.transform(workspace.X[test]) if len(test) else X_train[:0]
        return X_train, X_test, preparation.embedding_width, names.numbered() if names else None

    def learner_seed(self, repeat: int, fold: int) -> int:
        """Number the folds across repeats. No method's name enters, so comparisons are paired."""
        return (1000 * self.seed + repeat * (self.folds or 1) + fold) % 2**32
