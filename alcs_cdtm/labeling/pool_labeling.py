"""The labelling loop for Python, on an array or a DataFrame of mixed columns."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from alcs_cdtm.data.kinds import NUMBER
from alcs_cdtm.data.schema import PLAIN, Schema
from alcs_cdtm.data.table import Table
from alcs_cdtm.errors import InputError
from alcs_cdtm.features.prepared import Prepared
from alcs_cdtm.registry import SELECTORS, canonical_name
from alcs_cdtm.selection.labeling import Labeling

DEFAULT_METHOD = "BalancedCover"


class PoolLabeling:
    """Asks which row of a pool to label next, and adapts to each answer.

    Numbers are standardised, blanks filled and categories encoded. A DataFrame's id-like, date
    and free-text columns are left out. To keep a matrix as it is, use `selection.Labeling`.

    Parameters
    ----------
    pool : DataFrame or array-like of shape (n_rows, n_features)
        A DataFrame's rows are known by their index, an array's by their position.
    n_classes : int
        The expected number of classes. Finding more is fine.
    method : str or selector, default="BalancedCover"
        A built-in method's name, seeded with 0 if it draws random numbers, or a selector.
    known : mapping of row to label, optional
        Labels held already. Passing an earlier loop's `answers` resumes it.
    budget : int, optional
        The most queries to make, `known` not counted.

    Attributes
    ----------
    preparation : str
        What was done to the columns.
    """

    def __init__(
        self,
        pool: Any,
        n_classes: int,
        *,
        method: Any = DEFAULT_METHOD,
        known: Mapping[Any, Hashable] | None = None,
        budget: int | None = None,
    ) -> None:
        selector = build_selector(method, seed=0) if isinstance(method, str) else method
        prepared = Prepared.of(*_table_and_schema(pool), selector)
        self.preparation = prepared.steps
        self._index = (
            pool.index if isinstance(pool, pd.DataFrame) else pd.RangeIndex(len(prepared.X))
        )
        if not self._index.is_unique:
            raise InputError("The pool's index repeats a value. Call reset_index() on it first.")
        known = dict({} if known is None else known)
        if strays := [row for row in known if row not in self._index]:
            raise InputError(f"Known row {strays[0]!r} is not in the pool's index.")
        positions = {self._index.get_loc(row): label for row, label in known.items()}
        self._loop = Labeling(selector, prepared.X, n_classes, known=positions, budget=budget)

    @property
    def answers(self) -> dict[Any, Hashable]:
        """`known`, then every answer in order, by row. None stands for "cannot tell"."""
        rows = self._index[list(self._loop.answers)].tolist()
        return dict(zip(rows, self._loop.answers.values(), strict=True))

    def ask(self) -> Any:
        """Return the row to label next, or None when the budget or the pool is spent."""
        position = self._loop.ask()
        return None if position is None else self._index[[position]].tolist()[0]

    def tell(self, label: Hashable) -> None:
        """Give the label of the row that `ask` returned; None if you cannot tell."""
        self._loop.tell(label)

    def undo(self) -> None:
        """Forget the last answer, so that its row is asked again."""
        self._loop.undo()


def label_pool(
    pool: Any,
    n_classes: int,
    oracle: Callable[[Any], Hashable],
    *,
    budget: int,
    method: Any = DEFAULT_METHOD,
    known: Mapping[Any, Hashable] | None = None,
) -> dict[Any, Hashable]:
    """Run a `PoolLabeling`, answering each query with ``oracle(row)``, and return its answers."""
    loop = PoolLabeling(pool, n_classes, method=method, known=known, budget=budget)
    while (row := loop.ask()) is not None:
        loop.tell(oracle(row))
    return loop.answers


def build_selector(name: str, seed: int) -> Any:
    return seeded(SELECTORS[canonical_name(name, SELECTORS)].build(), seed)


def seeded(estimator: Any, seed: int) -> Any:
    takes_seed = "random_state" in estimator.get_params()
    return estimator.set_params(random_state=seed) if takes_seed else estimator


def _table_and_schema(pool: Any) -> tuple[Table, Schema]:
    if issparse(pool):
        raise InputError("The pool is a sparse matrix. Pass pool.toarray(), or fewer dimensions.")
    shape = pool.shape if isinstance(pool, pd.DataFrame) else np.shape(pool)
    if len(shape) != 2 or 0 in shape:
        raise InputError(f"The pool must have rows and columns, but its shape is {shape}.")
    table = Table.from_frame(pd.DataFrame(pool), "The pool")
    declared = {} if isinstance(pool, pd.DataFrame) else dict.fromkeys(table, NUMBER)
    return table, Schema.learn(table, declared=declared, options=PLAIN)
