"""Notes for the user. The commands print them, and a Python program gets them as warnings."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class NoteWarning(UserWarning):
    """Something about the data or the result that a command would print as a note."""


def warn_of(notes: Iterable[str]) -> None:
    """Raise each note as a warning, at the line that called the calling function."""
    for note in notes:
        warnings.warn(note, NoteWarning, stacklevel=3)


@contextmanager
def recorded_warnings(notes: list[str]) -> Iterator[None]:
    """Add the first line of each library's warning in the block to `notes`, and show none."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("ignore", NoteWarning)  # the caller has these as notes already
        yield
    notes += dict.fromkeys(str(each.message).partition("\n")[0] for each in caught)


@contextmanager
def allowing_many_classes() -> Iterator[None]:
    """Silence scikit-learn's doubt of labels that hold about as many classes as rows."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes")
        yield
