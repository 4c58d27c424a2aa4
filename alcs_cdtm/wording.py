"""Counting, listing and showing things in messages."""

import re
from collections.abc import Iterable

# Control codes, those that reorder the text after them, and a file name's bytes that are not UTF-8.
_ACTIVE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def counted(count: int, noun: str) -> str:
    plural = "es" if noun.endswith("s") else "s"
    return f"{count:,} {noun}{'' if count == 1 else plural}"


def listed(items: Iterable[object], most: int = 8) -> str:
    shown = [str(item) for item in items]
    others = f" and {len(shown) - most} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + others


def printable(text: str) -> str:
    """Show control codes as text, so that none acts on a terminal. Line breaks become spaces."""
    return _ACTIVE.sub(lambda code: " " if code[0] in "\t\r\n" else ascii(code[0])[1:-1], text)
