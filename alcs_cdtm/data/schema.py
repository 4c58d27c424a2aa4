"""What a first table taught about its columns. Every later table is read with it."""

from collections.abc import Collection, Mapping
from typing import Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from alcs_cdtm.data import dates
from alcs_cdtm.data.kinds import (
    CATEGORY,
    DATE,
    ID,
    NUMBER,
    column_kind,
    is_named_like_an_id,
    not_numbers_advice,
)
from alcs_cdtm.data.numerals import Mark, are_blank
from alcs_cdtm.data.spelling import fold, matcher
from alcs_cdtm.data.table import Table
from alcs_cdtm.errors import InputError
from alcs_cdtm.wording import listed

UNSEEN = -1
# Above this, squares overflow in every distance and variance.
LARGEST = 1e150
_UNCLEAR_DATES = "dates whose day and month cannot be told apart"


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Options(_Record):
    """How much is made of the columns. Journals and model files record it."""

    dates: bool = True
    grouping_ids: bool = True  # whether a column such as shop_id, with few values, is a category
    marks_blanks: bool = True
    most_levels: int = Field(default=1000, ge=2)


FULL = Options()
# For the methods of the first release, whose picks and predictions new features would change.
PLAIN = Options(dates=False, marks_blanks=False)
# For the pools that it began.
FIRST_RELEASE = Options(dates=False, grouping_ids=False, marks_blanks=False, most_levels=30)


class Feature(_Record):
    """One column, as numbers: its values, each row's position among `levels`, or days."""

    name: str
    kind: Literal["number", "category", "dates"]
    mark: Mark | None = None
    levels: tuple[str, ...] = ()
    folds_case: bool = False
    day_first: bool | None = None

    def read(self, table: Table, *, trusts_mark: bool = True) -> np.ndarray:
        name = table.column(self.name)
        if self.kind == CATEGORY:
            return self._positions(table, name)
        if self.kind == DATE:
            return self._days(table, name)
        try:
            values = table.numbers(name, learned_mark=self.mark if trusts_mark else None)
        except InputError as error:
            raise InputError(f"{error} {not_numbers_advice(table)}") from None
        if (huge := np.abs(values) > LARGEST).any():
            where = table.locate(name, int(huge.argmax()))
            raise InputError(f"{where}: the number is too large to compute with. Correct the cell.")
        return values

    def _positions(self, table: Table, name: str) -> np.ndarray:
        texts, of_rows, _ = table[name].spellings
        find = matcher(self.levels)
        places = (find(fold(text) if self.folds_case else text) for text in texts.to_pylist())
        return np.array([UNSEEN if place is None else place for place in places], float)[of_rows]

    def _days(self, table: Table, name: str) -> np.ndarray:
        orders = dates.day_orders(table[name])
        if len(orders) == 2 and self.day_first is None:
            raise InputError(
                f"{table.source}, column '{name}' holds {_UNCLEAR_DATES}. Write them as 2024-01-31."
            )
        day_first = orders.pop() if len(orders) == 1 else bool(self.day_first)
        days = dates.days_since_1970(table[name], day_first)
        texts, of_rows, _ = table[name].spellings
        is_filled = ~are_blank(texts)[of_rows]
        if (is_other := is_filled & ~dates.are_dates(texts)[of_rows]).sum() > is_filled.sum() / 2:
            row = int(is_other.argmax())
            raise InputError(f"{table.locate(name, row)}: {table[name][row][:60]!r} is not a date.")
        return days


class Schema(_Record):
    """The features of a table, and why each other column is `left_out`."""

    features: tuple[Feature, ...]
    options: Options = FULL
    left_out: dict[str, str] = Field(default_factory=dict)
    respelt: tuple[str, ...] = ()

    @classmethod
    def learn(
        cls,
        table: Table,
        *,
        ignore: Collection[str] = (),
        declared: Mapping[str, str] | None = None,
        options: Options = FULL,
    ) -> Self:
        """Judge every column that is not to be ignored, unless its kind is `declared`."""
        features, left_out, respelt = [], {}, []
        for name in (name for name in table if name not in ignore):
            stated = (declared or {}).get(name)
            kind = stated or _kind(table, name, options)
            if kind == NUMBER:
                mark = None if table[name].stores_numbers else table.mark(name)
                features.append(Feature(name=name, kind="number", mark=mark))
            elif kind == CATEGORY:
                features.append(_category(table, name, bool(stated) or table[name].is_category))
                respelt += [name] * (len(features[-1].levels) < len(table[name].spellings.texts))
            elif kind == DATE and options.dates:
                day_first = next(iter(dates.day_orders(table[name])), None)
                features.append(Feature(name=name, kind="dates", day_first=day_first))
            else:
                left_out[name] = kind
        if not features:
            reasons = listed(f"{name} ({kind})" for name, kind in left_out.items())
            raise InputError(
                f"{table.source} has no column of numbers or categories to learn from"
                f"{reasons and ': ' + reasons}. Check its separator and its header, or name a "
                "column with `numeric` or `categorical`."
            )
        return cls(
            features=tuple(features), options=options, left_out=left_out, respelt=tuple(respelt)
        )

    def named(self, kind: str) -> list[str]:
        return [feature.name for feature in self.features if feature.kind == kind]

    @property
    def ids(self) -> list[str]:
        return [name for name, reason in self.left_out.items() if reason == ID]

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    def read(self, table: Table) -> np.ndarray:
        """Return a row of values for each row of the table, matching its columns by name."""
        if missing := [name for name in self.names if table.find(name) is None]:
            raise InputError(
                f"{table.source} lacks columns that the model needs: {listed(missing)}. It has "
                f"{listed(table)}. Add or rename them, or train without them: `ignore`."
            )
        trusts_mark = not self._is_restyled(table)
        values = np.empty((len(table), len(self.features)), order="F")
        for place, feature in enumerate(self.features):
            values[:, place] = feature.read(table, trusts_mark=trusts_mark)
        return values

    def _is_restyled(self, table: Table) -> bool:
        """Return whether the table proves to be saved with other decimal marks."""
        marked = ((f.mark, table[table.column(f.name)]) for f in self.features if f.mark)
        return any(
            column.proven_mark not in (None, mark) and not column.stores_numbers
            for mark, column in marked
        )


def _kind(table: Table, name: str, options: Options) -> str:
    kind = column_kind(table, name)
    if not options.grouping_ids and is_named_like_an_id(name) and not table[name].is_category:
        return ID
    if kind == DATE and options.dates and len(dates.day_orders(table[name])) == 2:
        return _UNCLEAR_DATES
    return kind


def _category(table: Table, name: str, is_declared: bool) -> Feature:
    """Spellings such as Oslo and oslo are one level, unless the column is a declared category."""
    texts = table[name].spellings.texts.to_pylist()
    levels = sorted(set(texts if is_declared else map(fold, texts)))
    return Feature(name=name, kind="category", levels=tuple(levels), folds_case=not is_declared)
