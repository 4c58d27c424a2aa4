"""Users' text, broken into lines that fit a figure."""

from functools import cache

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

from alcs_cdtm.reporting.fitting import wrap
from alcs_cdtm.wording import printable

_POINTS_PER_INCH = 72


def fitted(text: str, inches: float, size: float) -> str:
    """Wrap text of a font `size`. A character that the font lacks shows as its Unicode number."""
    lines = wrap(legible(text), inches, lambda line: inches_of(line, size))
    return "\n".join(lines)


def legible(text: str) -> str:
    return "".join(c if _ems(c) is not None else f"(U+{ord(c):04X})" for c in printable(text))


def inches_of(text: str, size: float) -> float:
    """Return the width of the longest line."""
    ems = max(sum(_ems(character) or 0 for character in line) for line in text.split("\n"))
    return ems * size / _POINTS_PER_INCH


@cache
def _ems(character: str) -> float | None:
    font = _font()
    if not font.get_char_index(ord(character)):
        return None
    # The advance is a 16.16 fixed-point number of pixels, and `_font` makes an em 100 of them.
    return font.load_char(ord(character)).linearHoriAdvance / 2**16 / 100


@cache
def _font() -> FT2Font:
    font = FT2Font(font_manager.findfont(font_manager.FontProperties()))
    font.set_size(100, _POINTS_PER_INCH)
    return font
