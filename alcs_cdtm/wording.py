"""Comparing labels as people type them, and listing things in messages."""

import unicodedata
from collections.abc import Iterable
from difflib import SequenceMatcher

from alcs_cdtm.data.spelling import fold, same_but_for_form

# In any column of labels, these mean "not labelled". NA and None are labels like any other.
UNLABELLED = ("", "?")


def tidy(typed: str) -> str:
    """Bring a typed label into the form that cells have; empty if it holds control codes."""
    label = unicodedata.normalize("NFC", " ".join(typed.split()))
    return "" if any(unicodedata.category(char) in ("Cc", "Cs") for char in label) else label


def lookalike(label: str, classes: Iterable[str]) -> str | None:
    """Return the class of which a new `label` may be a misspelling."""
    classes = list(classes)
    if label in classes:
        return None
    similarity = {other: _similarity(label, other) for other in classes}
    best = max(classes, key=similarity.__getitem__, default=None)
    return best if best is not None and similarity[best] >= 0.8 else None


def _similarity(label: str, other: str) -> float:
    if same_but_for_form(label, other):
        return 1
    if list(filter(str.isdigit, label)) != list(filter(str.isdigit, other)):
        return 0  # class1 and class2 are meant to differ.
    if max(len(label), len(other)) < 4:
        return 0  # So are short codes, such as im and imU.
    return SequenceMatcher(None, fold(label), fold(other)).ratio()


def counted(count: int, noun: str) -> str:
    plural = "es" if noun.endswith("s") else "s"
    return f"{count:,} {noun}{'' if count == 1 else plural}"


def listed(items: Iterable[object], most: int = 8) -> str:
    shown = [str(item) for item in items]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most} more" if shown[most:] else "")
