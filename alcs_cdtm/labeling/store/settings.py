"""The options that a resumed run, and `predict`, take over from the last run."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, NonNegativeInt, PositiveInt

from alcs_cdtm.errors import InputError
from alcs_cdtm.features.encoders.record import Encoder
from alcs_cdtm.features.schema import FIRST_RELEASE, FeatureOptions
from alcs_cdtm.files import real
from alcs_cdtm.io.kinds import CATEGORY, IMAGE, NUMBER, TEXT
from alcs_cdtm.io.table import Table

_KINDS = {"categorical": CATEGORY, "numeric": NUMBER, "text": TEXT, "image": IMAGE}
TREATMENTS = ("ignore", *_KINDS)


class OwnVectors(BaseModel):
    """The `file` of a user's vectors, named from the label file's folder, and their hash.

    `order` is a hash of the pool's records in their order.
    """

    file: str
    sha256: str
    order: str


class Settings(BaseModel):
    """A pool's options, as its journal stores them.

    Older journals lack the newer keys, so each default is what a journal without the key meant.
    """

    classes: PositiveInt | None = None
    method: str | None = None
    seed: NonNegativeInt = 0
    id: str | None = None
    label: str | None = None
    hidden: list[str] = Field(default_factory=list)
    ignore: list[str] = Field(default_factory=list)
    categorical: list[str] = Field(default_factory=list)
    numeric: list[str] = Field(default_factory=list)
    preparation: FeatureOptions = FIRST_RELEASE
    show: list[str] = Field(default_factory=list)
    renamed: dict[str, str] = Field(default_factory=dict)  # applies to the pool's own labels
    keys: dict[str, str] = Field(default_factory=dict)  # each class's key on the page, or ""
    text: list[str] = Field(default_factory=list)
    image: list[str] = Field(default_factory=list)
    encoders: dict[str, Encoder] = Field(default_factory=dict)  # by the kind of column
    vectors: OwnVectors | None = None
    positive: str | None = None  # the class that the method Seek looks for
    words: str | None = None  # which describe that class
    recall: float | None = Field(default=None, gt=0, le=1)  # at which a screening stops
    keep_duplicates: bool = False
    more_files: list[str] = Field(default_factory=list)  # of the pool, named as `name_from` does
    declared: dict[str, str] = Field(default_factory=dict)  # the named classes' descriptions
    declared_as_given: dict[str, str] = Field(default_factory=dict)  # before any edit on the page

    def no_features(self) -> set[str]:
        """Return the columns that no model may read."""
        names = {*self.hidden, *self.ignore}
        if self.label:
            names.add(self.label)
        if self.id and self.id not in (*self.text, *self.image):  # a path is an id and a picture
            names.add(self.id)
        return names

    def named_columns(self) -> set[str]:
        return {*self.no_features(), *self.declared_kinds()}

    def declared_kinds(self) -> dict[str, str]:
        """Return the kind of each column for which the user named one."""
        return {name: kind for key, kind in _KINDS.items() for name in getattr(self, key)}

    def merged(self, table: Table, options: Mapping[str, Any]) -> "Settings":
        """Lay the options given now over these, spelling columns as the table does."""
        given = {key: value for key, value in options.items() if value not in (None, ())}
        if declared := given.pop("declared", None):
            given |= {"declared": self._redeclared(declared), "declared_as_given": declared}
            given["classes"] = max(given.get("classes", 0), len(given["declared"]))
        merged = self.model_dump() | given
        # A remembered column that is gone is for the comparison of pools to report.
        for key in ("id", "label"):
            if merged[key]:
                spell = table.resolve_name if key in given else table.find_name
                merged[key] = spell(merged[key])
        for key in ("hidden", "show"):
            found = map(table.resolve_name if key in given else table.find_name, merged[key])
            merged[key] = list(dict.fromkeys(filter(None, found)))
        pictures = {name: kind for name, kind in table.kinds.items() if kind == IMAGE}
        treatments = pictures | self._treatments(table, given)
        for key in TREATMENTS:
            merged[key] = [column for column in treatments if treatments[column] == key]
        return Settings(**merged)

    def _redeclared(self, given: Mapping[str, str]) -> dict[str, str]:
        """Take what is new in the given classes. Running a command again undoes no later edit."""
        if given == self.declared_as_given:
            return self.declared
        declared = {}
        for name, description in given.items():
            was_given = name in self.declared_as_given and name not in self.declared
            present = self.renamed.get(name, name) if was_given else name
            is_new = description and description != self.declared_as_given.get(name)
            declared[present] = description if is_new else self.declared.get(present, description)
        return declared

    def _treatments(self, table: Table, given: Mapping[str, Any]) -> dict[str, str]:
        """A column has one treatment. Those given now add to the others, and overrule them."""
        remembered = {
            column: key
            for key in TREATMENTS
            for name in getattr(self, key)
            if (column := table.find_name(name))
        }
        given_now: dict[str, str] = {}
        for key in TREATMENTS:
            for column in map(table.resolve_name, given.get(key, ())):
                if given_now.setdefault(column, key) != key:
                    raise InputError(f"`{given_now[column]}` and `{key}` both name '{column}'.")
        return remembered | given_now


def name_from(path: Path, labels: Path) -> str:
    """Name a file from the label file's folder, so that the two can be moved together."""
    with suppress(ValueError):  # they are on different drives
        return Path(os.path.relpath(real(path), real(labels).parent)).as_posix()
    return str(real(path))


def named_in(options: Mapping[str, Any]) -> list[str]:
    """Return the columns that options name, before the table is there to spell them."""
    singles = [options[key] for key in ("id", "label") if options.get(key)]
    return singles + [name for key in (*TREATMENTS, "hidden") for name in options.get(key, ())]
