"""Mistakes that the user can fix, and help in fixing them."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message names the cause and the fix, and prints without a traceback.

    A message names an option in backticks, as in `encoding`. The command shows it as its flag.

    Examples
    --------
    >>> from alcs_cdtm import InputError
    >>> from alcs_cdtm.data import load_dataset
    >>> try:
    ...     load_dataset("glas")
    ... except InputError as error:
    ...     message = str(error)
    >>> message
    "Unknown dataset 'glas'. Did you mean 'glass'?"
    """


class WorkStopped(RuntimeError):
    """Sound work could not go on. The message says what was kept, and prints as one line."""


def suggestion(word: str, choices: Iterable[str]) -> str:
    """Return a sentence that offers the nearest spelling of `word`, or else the choices."""
    by_folded = {choice.casefold(): choice for choice in choices}
    if near := get_close_matches(word.casefold(), by_folded, n=1):
        return f"Did you mean '{by_folded[near[0]]}'?"
    shown = list(by_folded.values())
    return f"Choose from: {', '.join(shown[:20])}{', ...' if len(shown) > 20 else ''}."
