"""Class names as people type them: tidying one, and noticing a misspelling."""

import unicodedata
from collections.abc import Iterable
from difflib import SequenceMatcher

from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.io.spelling import equal_ignoring_format, normalize_text
from alcs_cdtm.labeling.store.label_file import label_in_cell

_OPPOSITES = {
    "relevant": "irrelevant",
    "include": "exclude",
    "included": "excluded",
    "eligible": "ineligible",
    "yes": "no",
    "y": "n",
    "true": "false",
    "1": "0",
}


def tidy(typed: str) -> str:
    """Bring a typed label into the form that cells have; empty if it holds control codes."""
    label = unicodedata.normalize("NFC", " ".join(typed.split()))
    return "" if any(unicodedata.category(char) in ("Cc", "Cs") for char in label) else label


def checked_text(typed: str, kind: str = "label") -> str:
    if not (label := tidy(typed)):
        raise InputError(f"{typed!r} cannot be a {kind}: it is empty, or holds a control code.")
    return label


def checked_class_name(typed: str) -> str:
    """Refuse a name that the label file would read back as no label."""
    if label_in_cell(name := checked_text(typed)) is None:
        raise InputError(f"A class cannot be named '{name}', which stands for no label.")
    return name


def opposite(positive: str) -> str:
    """Return a name for the records that are not of the class that a screening looks for."""
    name = _OPPOSITES.get(positive.casefold(), f"not {positive}")
    if positive.isupper():
        return name.upper()
    return name.capitalize() if positive.istitle() else name


def positive_not_found(positive: object, labels: Iterable[object]) -> str:
    hint = suggestion(str(positive), set(map(str, labels)))
    return f"No row has the `positive` label '{positive}' yet. {hint}"


def lookalike(label: str, classes: Iterable[str]) -> str | None:
    """Return the class of which a new `label` may be a misspelling."""
    classes = list(classes)
    if label in classes:
        return None
    similarity = {other: _similarity(label, other) for other in classes}
    best = max(classes, key=similarity.__getitem__, default=None)
    return best if best is not None and similarity[best] >= 0.8 else None


def _similarity(label: str, other: str) -> float:
    if equal_ignoring_format(label, other):
        return 1
    if list(filter(str.isdigit, label)) != list(filter(str.isdigit, other)):
        return 0  # class1 and class2 are meant to differ.
    if max(len(label), len(other)) < 4:
        return 0  # So are short codes, such as im and imU.
    return SequenceMatcher(None, normalize_text(label), normalize_text(other)).ratio()
