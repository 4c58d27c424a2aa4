"""What the page may send."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, NonNegativeInt

Row = Annotated[int, Field(ge=0, strict=True)]
Label = Annotated[str, Field(min_length=1, max_length=1000)]
Words = Annotated[str, Field(max_length=200)]


class Edit(BaseModel):
    """`pool` names the pool that the page showed, since another one has other row numbers.

    `act` is the id of the `Act`, by which a request that is sent again is known.
    """

    pool: str
    act: str | None = Field(default=None, pattern=r"^\w{1,20}/\w{1,20}/\w{1,20}$")


class Author(BaseModel):
    """The browser and the tab that a request comes from, with which the ids of its acts begin."""

    author: str | None = Field(default=None, pattern=r"^\w{1,20}/\w{1,20}$")


class Answer(Edit):
    """A row's label, or None for a skip.

    `new` says that the label was typed as a new class, and that it is meant though it resembles
    a known one.
    """

    row: Row
    label: Label | None
    new: Literal["typed", "confirmed"] | None = None


class Correction(Answer):
    was: str | None


class Undo(Edit):
    """`undoes` is the id of the act that the page named."""

    undoes: Words


class Note(Edit):
    row: Row
    text: str = Field(max_length=2000)


class Renaming(Edit):
    old: Label
    new: Label
    merges: bool = False


class Guideline(Edit):
    """A class's description. `was` is the one that the page showed."""

    name: Label
    text: str
    was: str


class AuditRequest(Edit):
    """`size` is the total, as for the command. None goes back to ordinary labelling."""

    size: int | None = Field(ge=1, le=1_000_000)
    positive: Label | None = None


class Budget(Edit):
    budget: int = Field(ge=1, le=1_000_000_000)


class Search(BaseModel):
    words: Words = ""
    start: NonNegativeInt = 0


class HistoryFilter(Search):
    label: Label | None = None
    only: Literal["skipped", "noted", "audited", "disputed"] | None = None


class PictureQuery(BaseModel):
    pool: str
    size: int = Field(default=1400, ge=16, le=2000)


class ObjectiveQuery(BaseModel, frozen=True):
    objective: Words = "balanced"
    positive: Label | None = None
