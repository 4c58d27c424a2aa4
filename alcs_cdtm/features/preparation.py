"""From a table's columns to a matrix: scale numbers, encode categories and fill blanks."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from alcs_cdtm.data.formats.layout import LABEL_NAMES
from alcs_cdtm.data.kinds import CATEGORY, ID, NUMBER, column_kind, numbers
from alcs_cdtm.data.spelling import fold
from alcs_cdtm.data.table import Table
from alcs_cdtm.errors import InputError
from alcs_cdtm.wording import counted, listed

_MOST_CATEGORIES = 30


@dataclass(frozen=True)
class Features:
    """The kind of each column of a table, and the values of those that are features."""

    kinds: dict[str, str]
    values: pd.DataFrame
    respelt: list[str]

    @classmethod
    def of(cls, table: Table, *, ignore: Collection[str], declared: Mapping[str, str]) -> Self:
        """Judge every column that is not to be ignored, unless its kind is `declared`."""
        kinds = {
            column: declared.get(column) or column_kind(table, column)
            for column in table.frame
            if column not in ignore
        }
        if not {NUMBER, CATEGORY} & set(kinds.values()):
            reasons = listed(f"{column} ({kind})" for column, kind in kinds.items())
            raise InputError(
                f"{table.source} has no column of numbers or categories to learn from"
                f"{reasons and ': ' + reasons}. Check its separator and its header, or name a "
                "column with --numeric or --categorical."
            )
        return cls._read(table, kinds)

    def in_table(self, table: Table) -> Self:
        """Read the same features from another table, matching its columns by name."""
        if missing := [column for column in self.values if table.find(column) is None]:
            raise InputError(
                f"{table.source} lacks columns that the model needs: {listed(missing)}. It has "
                f"{listed(table.frame)}. Add or rename them, or leave them out with --ignore."
            )
        return self._read(table, self.kinds)

    @classmethod
    def _read(cls, table: Table, kinds: dict[str, str]) -> Self:
        values, respelt = {}, []
        for name, kind in kinds.items():
            if kind == NUMBER:
                values[name] = numbers(table, table.column(name))
            elif kind == CATEGORY:
                codes, spellings = pd.factorize(table.frame[table.column(name)].map(str))
                folded = np.array([fold(cell) for cell in spellings], dtype=object)
                values[name] = folded[codes]
                if len(set(folded)) < len(folded):
                    respelt.append(name)
        return cls(kinds, pd.DataFrame(values), respelt)

    def named(self, kind: str) -> list[str]:
        return [column for column, its_kind in self.kinds.items() if its_kind == kind]

    @property
    def ids(self) -> list[str]:
        return self.named(ID)

    @property
    def width(self) -> int:
        """The number of columns once the categories are encoded."""
        sizes = self.values[self.named(CATEGORY)].nunique().clip(upper=_MOST_CATEGORIES)
        return len(self.named(NUMBER)) + int(sizes.sum())

    def preparation(self) -> ColumnTransformer:
        """Return an unfitted transformer from `values` to a matrix."""
        fill = SimpleImputer(strategy="median", keep_empty_features=True)
        encode = OneHotEncoder(
            handle_unknown="infrequent_if_exist",
            max_categories=_MOST_CATEGORIES,
            sparse_output=False,
        )
        return ColumnTransformer(
            [
                ("numbers", make_pipeline(fill, StandardScaler()), self.named(NUMBER)),
                ("categories", encode, self.named(CATEGORY)),
            ]
        )

    def blanks(self) -> str:
        """Say which blanks are filled; an empty string if there are none."""
        counts = self.values[self.named(NUMBER)].isna().sum()
        if not counts.any():
            return ""
        where = listed(counts.index[counts > 0])
        return f"filled {counted(int(counts.sum()), 'blank')} with the median ({where})"

    def summary(self) -> str:
        """Say in a line what is done to the columns."""
        scaled, encoded = self.named(NUMBER), self.named(CATEGORY)
        left_out = [
            f"{name} ({kind})" for name, kind in self.kinds.items() if name not in self.values
        ]
        steps = [
            scaled and f"scaled {counted(len(scaled), 'number column')} ({listed(scaled)})",
            encoded and f"encoded as categories: {listed(encoded)}",
            self.respelt and f"merged spellings such as A and a in {listed(self.respelt)}",
            self.blanks(),
            left_out and f"left out {listed(left_out)}",
        ]
        return "; ".join(str(step) for step in steps if step)

    def notes(self, table: Table) -> list[str]:
        """Return the lines that tell the user how the file was understood."""
        steps = "; ".join([*table.notes, self.summary()])
        return [f"{table.source}: {counted(len(self.values), 'row')}; {steps}."] + [
            f"'{column}' is used as a feature. If it holds labels, give --label or --ignore."
            for column in self.values
            if column.casefold() in LABEL_NAMES or column == table.label
        ]
