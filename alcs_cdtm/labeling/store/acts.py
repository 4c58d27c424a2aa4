"""Who gave which label, and what a person's undo takes back."""

import getpass
import hashlib
import secrets
from collections.abc import Container, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal, NamedTuple


class Vote(NamedTuple):
    """One person's answer to a row: its label, their name, the time, and the id of their act."""

    label: str | None
    by: str | None = None
    at: str | None = None
    act: str | None = None


def disputing(votes: list[Vote]) -> list[Vote]:
    """Return the votes whose label is another than that of the first, which counts."""
    return [vote for vote in votes[1:] if vote.label not in (None, votes[0].label)]


def labelled_first(votes: Iterable[Vote]) -> list[Vote]:
    """A skip counts only if nobody could tell."""
    return sorted(votes, key=lambda vote: vote.label is None)


def renamed_votes(votes: list[Vote], old: str, new: str) -> list[Vote]:
    return [vote._replace(label=new) if vote.label == old else vote for vote in votes]


@dataclass
class Act:
    """One thing that a person did to the labels.

    The `id` is PLACE/VIEW/NUMBER: the browser or the user's account, the tab or the run of the
    command, and the act. An answer of an earlier release has an id without slashes. `place_in_log`
    is the number of journal records before it.

    An answer or a correction gives a `row` a `label`, and a correction has `replaced` its votes.
    A rename or a merge gives the class `old_name` the name `label`.
    """

    id: str
    kind: Literal["answer", "correction", "rename", "merge"]
    by: str | None
    place_in_log: int
    label: str | None
    row: int = -1
    replaced: list[Vote] = field(default_factory=list)
    old_name: str = ""
    is_undone: bool = False

    def __str__(self) -> str:
        if self.kind == "rename":
            return f"the renaming of '{self.old_name}' to '{self.label}'"
        if self.kind == "merge":
            return f"the merging of '{self.old_name}' into '{self.label}'"
        if self.kind == "correction" and self.replaced:
            before = _in_words(self.replaced[0].label)
            return f"the correction of row {self.row} from {before} to {_in_words(self.label)}"
        if self.label is None:
            return f"the skip of row {self.row}"
        return f"the answer '{self.label}' to row {self.row}"


def _in_words(label: str | None) -> str:
    return "a skip" if label is None else f"'{label}'"


def new_author() -> str:
    """Return PLACE/VIEW for this run of the command."""
    user = ""
    with suppress(OSError, KeyError):
        user = getpass.getuser()
    return f"{hashlib.sha256(ascii(user).encode()).hexdigest()[:6]}/{secrets.token_hex(4)}"


def last_own_act(
    acts: dict[str, Act], author: str, name: str | None, run_began: int, passed: Container[str]
) -> Act | None:
    """Return the latest act of an author, PLACE/VIEW, that is neither undone nor `passed`.

    Once that view has none left, the same person's acts from before this run follow. They are
    known by the labeller's `name` or, if there is none, by the place.
    """
    place = author.partition("/")[0]
    earlier = None
    for act in reversed(acts.values()):
        if act.is_undone or act.by != name or act.id in passed:
            continue
        if act.id.startswith(f"{author}/"):
            return act
        if earlier is None and act.place_in_log < run_began:
            is_same_person = name or "/" not in act.id or act.id.startswith(f"{place}/")
            earlier = act if is_same_person else None
    return earlier
