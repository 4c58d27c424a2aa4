"""Texts that differ only in how they were typed."""

import unicodedata
from collections.abc import Iterable

from alcs_cdtm.data.numerals import parse


def fold(text: str) -> str:
    """Even out letter case, character width, spacing and a final full stop."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".") or text


def same_but_for_form(label: str, other: str) -> bool:
    """Return whether two labels differ only as Fraud and fraud, or 1 and 1.0, do."""
    return fold(label) == fold(other) or parse(label, ".") == parse(other, ".")


def twin_warnings(labels: Iterable[str], fix: str) -> list[str]:
    """Point out classes that differ only in form, where nobody can be asked about them."""
    classes = list(dict.fromkeys(labels))[:200]
    return [
        f"'{other}' and '{label}' count as two classes. If they are one, {fix}."
        for place, label in enumerate(classes)
        for other in classes[:place]
        if same_but_for_form(label, other)
    ]
