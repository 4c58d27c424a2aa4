"""The options that a resumed run, and `predict`, take over from the last run."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, Field, NonNegativeInt, PositiveInt

from alcs_cdtm.data.kinds import CATEGORY, NUMBER
from alcs_cdtm.data.schema import FIRST_RELEASE, Options, Schema
from alcs_cdtm.data.table import Table
from alcs_cdtm.errors import InputError

TREATMENTS = ("ignore", "categorical", "numeric")


class Settings(BaseModel):
    """A journal of version 1 lacks the last three, so their defaults are what it meant."""

    classes: PositiveInt | None = None
    method: str | None = None
    seed: NonNegativeInt = 0
    id: str | None = None
    label: str | None = None
    hidden: list[str] = Field(default_factory=list)
    ignore: list[str] = Field(default_factory=list)
    categorical: list[str] = Field(default_factory=list)
    numeric: list[str] = Field(default_factory=list)
    preparation: Options = FIRST_RELEASE
    show: list[str] = Field(default_factory=list)
    renamed: dict[str, str] = Field(default_factory=dict)  # applies to the pool's own labels

    def no_features(self) -> set[str]:
        return {*filter(None, (self.id, self.label)), *self.hidden, *self.ignore}

    def named_columns(self) -> set[str]:
        return {*self.no_features(), *self.categorical, *self.numeric}

    def schema_of(self, table: Table, options: Options) -> Schema:
        declared = dict.fromkeys(self.numeric, NUMBER) | dict.fromkeys(self.categorical, CATEGORY)
        return Schema.learn(table, ignore=self.no_features(), declared=declared, options=options)

    def merged(self, table: Table, options: Mapping[str, Any]) -> "Settings":
        """Lay the options given now over these, spelling columns as the table does."""
        given = {key: value for key, value in options.items() if value not in (None, ())}
        merged = self.model_dump() | given
        # A remembered column that is gone is for the comparison of pools to report.
        for key in ("id", "label"):
            if merged[key]:
                merged[key] = (table.column if key in given else table.find)(merged[key])
        for key in ("hidden", "show"):
            found = map(table.column if key in given else table.find, merged[key])
            merged[key] = list(dict.fromkeys(filter(None, found)))
        treatments = self._treatments(table, given)
        for key in TREATMENTS:
            merged[key] = [column for column in treatments if treatments[column] == key]
        return Settings(**merged)

    def _treatments(self, table: Table, given: Mapping[str, Any]) -> dict[str, str]:
        """A column has one treatment. Those given now add to the others, and overrule them."""
        remembered = {
            column: key
            for key in TREATMENTS
            for name in getattr(self, key)
            if (column := table.find(name))
        }
        given_now: dict[str, str] = {}
        for key in TREATMENTS:
            for column in map(table.column, given.get(key, ())):
                if given_now.setdefault(column, key) != key:
                    raise InputError(f"`{given_now[column]}` and `{key}` both name '{column}'.")
        return remembered | given_now


def named_in(options: Mapping[str, Any]) -> list[str]:
    """Return the columns that options name, before the table is there to spell them."""
    singles = [options[key] for key in ("id", "label") if options.get(key)]
    return singles + [name for key in (*TREATMENTS, "hidden") for name in options.get(key, ())]
