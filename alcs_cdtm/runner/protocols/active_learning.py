"""What `label` and then `predict` achieve at stated numbers of labels, on separate test rows."""

import time
from collections.abc import Hashable
from itertools import count
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import AfterValidator, Field, NonNegativeInt, PositiveInt

from alcs_cdtm.errors import InputError
from alcs_cdtm.limits import MAX_BUDGETS
from alcs_cdtm.runner.picking import Picking, Trainer
from alcs_cdtm.runner.protocols.base import Folds, Learners, Scale
from alcs_cdtm.runner.protocols.cold_start import (
    ColdStart,
    PoolSplit,
    measurement_of,
    needs_each_budget,
)
from alcs_cdtm.runner.result_cells import Cell, Measurement, Workspace, digest, seed_from
from alcs_cdtm.runner.specs import TunableSpec
from alcs_cdtm.selection.staged import Staged, note_on_start


def _in_order(budgets: list[int]) -> list[int]:
    if not any(budgets):
        raise ValueError(
            "A budget of 0, which tests the classes' names alone, needs a larger one beside it."
        )
    return sorted(set(budgets))


Budgets = Annotated[
    list[NonNegativeInt],
    Field(min_length=1, max_length=MAX_BUDGETS),
    AfterValidator(_in_order),
]
SHORT_OF_BUDGET = "fewer rows than the budget were picked"
_DRAWS_FOR_A_START = 1000


class ActiveLearning(ColdStart):
    """Labels rows up to each budget, trains, and scores the test rows, as the commands would.

    Each budget is a cell, and one selection serves every budget and every learner.

    Attributes
    ----------
    budgets
        The numbers of labels at which the learner is scored. A list gives a table for each budget.
        `all` gives a curve with a score after every batch, and `{every: 5, to: 1000}` a curve with
        a score at every fifth label up to 1,000; either key may be left out.
    learners
        The classifiers that are trained, each with a table of its own. `learner` names a single
        one.
    start_labels
        How many random rows every method begins with. They count toward the budget. If they are
        all of one class they are drawn again, and with `test_size` the split is drawn again too.
    batch_size
        How many rows a method picks before it is told their labels. By default it picks one.
    """

    metrics: ClassVar[tuple[str, ...]] = ("balanced_accuracy", "f1_macro", "seconds")
    keeps_predictions: ClassVar[bool] = True

    budgets: Budgets = Field(default=[25, 50, 100, 200, 400])
    scale: Scale = "standard"
    folds: Folds = 5
    learners: Learners = Field(default=[TunableSpec(name="BalancedBlend")])
    start_labels: PositiveInt | None = None
    batch_size: PositiveInt | None = None

    @property
    def draws_rows(self) -> bool:
        return super().draws_rows or bool(self.start_labels)

    def check_method(self, method: Any, learner: Any) -> None:
        super().check_method(method, learner)
        self._notes_on_start(method)

    def stages(self) -> list[dict[str, Any]]:
        return [{"budget": budget} for budget in self.budgets]

    def method_seed(self, dataset: str, method: str, repeat: int, fold: int | None) -> int:
        """The commands have one seed too. Methods with the same selector get the same rows."""
        return self.learner_seed(repeat, fold or 0)

    def task_of(self, cell: Cell) -> Hashable:
        return digest(cell.method.identity), cell.repeat, cell.fold

    def picks_identity(self, method: Any, options: dict[str, Any]) -> Any:
        pool = super().picks_identity(method, options)
        return pool, self.name, self.start_labels, self._n_picks(method, options)

    def measure(self, cell: Cell, workspace: Workspace) -> Measurement:
        pool, budget = self._shared_pool(cell, workspace), cell.options["budget"]
        selector = cell.method.build(cell.seed)
        if cell.picks_key not in workspace.picks:
            start = self._start_rows(cell, workspace, pool, selector)
            most = self._n_picks(selector, cell.options)
            picking = Picking(selector, self._trainer(cell, pool), start, most)
            workspace.picks[cell.picks_key] = picking.finished()
        picks = workspace.picks[cell.picks_key]
        rows = picks["rows"][:budget]
        began = time.perf_counter()
        model = self._trainer(cell, pool).fit(rows)
        predicted = model.predict(pool.X_test)
        seconds = (picks["seconds"][len(rows) - 1] if rows else 0) + time.perf_counter() - began
        measured = measurement_of(cell, model, pool, predicted, seconds)
        measured.result.notes += self._notes_on_start(selector)
        if len(rows) < budget:
            measured.result.notes.append(SHORT_OF_BUDGET)
        return measured

    def trial_of(self, cell: Cell, workspace: Workspace) -> int:
        if not (self.test_size and self.start_labels):
            return cell.repeat
        n_passed_over = 0
        for trial in count():
            [(train, _)] = self.fold_rows(workspace, trial)
            order = self.trial_generator(trial).permutation(len(train))
            if not self._is_a_usable_start(workspace.y[train[order]]):
                n_passed_over += 1
            if trial - n_passed_over == cell.repeat:
                return trial
            if n_passed_over > _DRAWS_FOR_A_START * (trial - n_passed_over + 2):
                break
        raise self._no_usable_start()

    def _shared_pool(self, cell: Cell, workspace: Workspace) -> PoolSplit:
        """A task's cells all have one repeat and fold, so they prepare their pool once."""
        if not workspace.fits:
            workspace.fits["pool"] = self.pool(cell, workspace)
        return workspace.fits["pool"]

    def _trainer(self, cell: Cell, pool: PoolSplit) -> Trainer:
        return Trainer(cell.learner, self.learner_seed(cell.repeat, cell.fold or 0), pool)

    def _n_picks(self, selector: Any, options: dict[str, Any]) -> Any:
        return max(options["budget"], 1) if needs_each_budget(selector) else self.budgets[-1]

    def _start_length(self, selector: Any) -> int:
        """Return how many of the shared random rows the method begins with."""
        if isinstance(selector, Staged):
            return 0 if selector.start is not None else selector.start_labels or 0
        return self.start_labels or 0

    def _start_rows(
        self, cell: Cell, workspace: Workspace, pool: PoolSplit, selector: Any
    ) -> list[int]:
        if not (length := self._start_length(selector)):
            return []
        if self.test_size:
            rng = self.trial_generator(self.trial_of(cell, workspace))
        else:
            rng = np.random.default_rng(seed_from(self.seed, cell.repeat, cell.fold, "start"))
        for _ in range(_DRAWS_FOR_A_START):
            order = rng.permutation(len(pool.y))
            if self._is_a_usable_start(workspace.y[pool.rows][order]):
                return order[:length].tolist()
        raise self._no_usable_start()

    def _is_a_usable_start(self, shuffled_labels: np.ndarray) -> bool:
        return self.start_labels == 1 or len(set(shuffled_labels[: self.start_labels])) > 1

    def _no_usable_start(self) -> InputError:
        return InputError(
            f"{self.start_labels} random rows hardly ever hold two classes. Raise 'start_labels', "
            "or leave it out."
        )

    def _notes_on_start(self, selector: Any) -> list[str]:
        if not self._start_length(selector):
            return []
        note = note_on_start(selector.strategy if isinstance(selector, Staged) else selector)
        return [note] if note else []
