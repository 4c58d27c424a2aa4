"""Texts that differ only in how they were typed."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from alcs_cdtm.io.numerals import parse

_WHOLE_NUMBER = re.compile(r"\+?(-?)0*(\d+)(?:[.,]0{0,2})?")


def normalize_text(text: str) -> str:
    """Even out letter case, character width, spacing and a final full stop."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".") or text


def normalize_id(text: str) -> str:
    """Even out what a spreadsheet does to a code, too: 007, 7 and 7.0 are one."""
    if whole := _WHOLE_NUMBER.fullmatch(text):  # as text, since a float loses a long id's digits
        return whole[1] + whole[2]
    value = parse(text.replace(",", "."), ".")
    return normalize_text(text) if math.isnan(value) else repr(value)


def matcher(known: Sequence[str]) -> Callable[[str], int | None]:
    """Return a function that finds the position of a text among the `known` ones.

    It compares them as they are, then by `normalize_text`, then by `normalize_id`, until one fits.
    """
    forms: list[Callable[[str], str]] = [str, normalize_text, normalize_id]

    @cache
    def places_by(form: Callable[[str], str]) -> dict[str, list[int]]:
        places = defaultdict(list)
        for place, text in enumerate(known):
            places[form(text)].append(place)
        return places

    def find(text: str) -> int | None:
        for form in forms:
            places = places_by(form).get(form(text), [])
            if len(places) == 1:
                return places[0]
        return None

    return find


def equal_ignoring_format(label: str, other: str) -> bool:
    """Return whether two labels differ only as Fraud and fraud, or 1 and 1.0, do."""
    return normalize_text(label) == normalize_text(other) or parse(label, ".") == parse(other, ".")


def duplicate_class_warnings(labels: Iterable[str], fix: str) -> list[str]:
    """Point out classes that differ only in form, where nobody can be asked about them."""
    classes = list(dict.fromkeys(labels))[:200]
    return [
        f"'{other}' and '{label}' count as two classes. If they are one, {fix}."
        for place, label in enumerate(classes)
        for other in classes[:place]
        if equal_ignoring_format(label, other)
    ]
