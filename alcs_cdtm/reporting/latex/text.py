"""Any text as LaTeX that prints it, and how wide it will be."""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import groupby

from alcs_cdtm.reporting.wrapping import wrap
from alcs_cdtm.wording import printable

# pdfLaTeX stops at a script that it has no font for, so it gets the second argument.
NON_LATIN_MACRO = r"\providecommand{\nonlatin}[2]{\ifdefined\Umathcode#1\else#2\fi}"
THIN_SPACE = "\u2009"
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_LONGEST_WORD_EM = 12

_MATH = {
    **dict(zip("<>|−$", ["<", ">", "|", "-", r"\$"], strict=True)),
    **{
        "±": r"\pm",
        "×": r"\times",
        "≥": r"\geq",
        "≤": r"\leq",
        "≈": r"\approx",
        "≠": r"\neq",
        "∞": r"\infty",
    },
    **{"•": r"\bullet", "◦": r"\circ", "·": r"\cdot", "→": r"\rightarrow", "°": r"^\circ"},
    **{chr(raised): f"^{{{chr(plain)}}}" for plain, raised in _SUPERSCRIPTS.items()},
    **{c: "\\" + unicodedata.name(c).split()[-1].lower() for c in "αβγδεζηθικμνξπρστυφχψω"},
    **{c: "\\" + unicodedata.name(c).split()[-1].title() for c in "ΓΔΘΞΠΣΥΦΨΩ"},
    **{"λ": r"\lambda", "Λ": r"\Lambda"},  # Unicode spells it "lamda"
    **{"ς": r"\varsigma", "µ": r"\mu", "ο": "o"},
}
_COMMANDS = (
    {character: f"\\{character}" for character in "&%#_"}
    # After a line break, LaTeX would read a bracket or a star as an option.
    | {character: f"{{{character}}}" for character in "[]*"}
    | {"{": r"$\{$", "}": r"$\}$", "\\": r"$\backslash$", "~": r"\~{}", "^": r"\^{}", "`": r"\`{}"}
    | {'"': r"\texttt{\char34}", THIN_SPACE: r"\,", "\u00a0": "~", "…": r"\dots{}"}
    | {"–": "{--}", "—": "{---}", "‘": "{`}", "’": "{'}", "“": "{``}", "”": "{''}"}
    | {"ß": r"\ss{}", "æ": r"\ae{}", "Æ": r"\AE{}", "œ": r"\oe{}", "Œ": r"\OE{}", "ı": r"\i{}"}
    | {"ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}"}
    | dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX", strict=True))
    | {character: f"${command}$" for character, command in _MATH.items()}
)
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
        "`'^~=u.\"rHvdc", strict=True)
)  # fmt: skip
_ROMANISED = (
    dict(zip("абвгдеёзийклмнопрстуфъыьэіґđð", "abvgdeeziyklmnoprstuf'y'eigdd", strict=True))
    | {"ж": "zh", "х": "kh", "ц": "ts", "ч": "ch", "ш": "sh", "щ": "shch", "ю": "yu", "я": "ya"}
    | {"ї": "yi", "є": "ye", "þ": "th"}
)

# Computer Modern's widths in ems, rounded up. Other common text fonts are narrower.
_WIDTHS = {
    character: width
    for characters, width in {
        THIN_SPACE: 0.17,
        "il.,:;!'|[]": 0.28,
        " fj-": 0.335,
        "Irst()_": 0.395,
        "cez": 0.445,
        "0123456789ago/*•◦$": 0.5,
        "⁰¹²³⁴⁵⁶⁷⁸⁹": 0.45,
        "bdhknpquvxyJS": 0.556,
        "wBCEFLPTZ": 0.725,
        "m%#": 0.835,
        "MΜW∞—→ÆŒ": 1.03,
        "…": 1.34,
    }.items()
    for character in characters
}
_OTHER_WIDTH = 0.785
BOLD_WIDENING = 1.15


def escaped(text: str) -> str:
    parts = []
    for is_known, run in groupby(_clean(text), lambda character: _command(character) is not None):
        characters = "".join(run)
        if is_known:
            parts += [_command(character) or "" for character in characters]
        else:
            stand_in = "".join(map(_stand_in, characters))
            parts.append(rf"\nonlatin{{{characters}}}{{{stand_in}}}")
    # Keep TeX from joining two hyphens or apostrophes, and join the digits of an exponent.
    latex = re.sub(r"(?<![{-])-(?=-)|(?<![{'])'(?=')", r"\g<0>{}", "".join(parts))
    return re.sub(r"(?<=\$\^\{)[-\d]\}\$(?:\$\^\{\d\}\$)+", _one_exponent, latex)


def paragraph(text: str) -> str:
    """Escape running text, in which even a very long name may break."""
    text = re.sub(r"(?<=p = )\d\.\d+e-\d+", lambda number: numeric(number[0]), _clean(text))
    text = re.sub(r"(?<= )-(?=\d|∞)", "−", text)
    return " ".join(
        r"\allowbreak{}".join(map(escaped, wrap(word, _LONGEST_WORD_EM, width)))
        for word in text.split(" ")
    )


def numeric(cell: str) -> str:
    """Give a cell of numbers true minus signs, powers of ten and tight spaces."""
    cell = re.sub(r"(?<=\d)e-0?(\d+)", lambda e: "×10" + f"-{e[1]}".translate(_SUPERSCRIPTS), cell)
    cell = re.sub(r"(?<!\w)-(?=\d|∞)", "−", cell)
    return re.sub(r" (?=±)|(?<=[±•◦<>≠]) ", THIN_SPACE, cell)


@lru_cache(maxsize=20_000)
def width(text: str) -> float:
    """Return the width in ems that pdfLaTeX will give the text, or a little more."""
    return sum(map(_character_width, _clean(text)))


def label(*names: str) -> str:
    """Join names into a key that every engine and package accepts."""
    return ":".join(
        re.sub(r"[^A-Za-z0-9_-]", lambda odd: f"{ord(odd[0]):x}" if odd[0].isalnum() else "-", name)
        for name in names
    )


def _clean(text: str) -> str:
    return unicodedata.normalize("NFC", printable(text))


def _one_exponent(exponents: re.Match[str]) -> str:
    return re.sub(r"[^-\d]", "", exponents[0]) + "}$"


@cache
def _command(character: str) -> str | None:
    """Return what prints the character in any font encoding; None if nothing does."""
    if character in _COMMANDS or character.isascii():
        return _COMMANDS.get(character, character)
    base, *accents = list(unicodedata.normalize("NFD", character))
    if base.isascii() and base.isalpha() and len(accents) == 1 and accents[0] in _ACCENTS:
        return rf"\{_ACCENTS[accents[0]]}{{{base}}}"
    return None


@cache
def _stand_in(character: str) -> str:
    """Return the nearest Latin letters, or else the character's Unicode number."""
    if romanised := _ROMANISED.get(character.lower()):
        return romanised.capitalize() if character.isupper() else romanised
    base = unicodedata.normalize("NFKD", character)[0]
    if base.isalnum() and (command := _command(base)):
        return command
    return f"(U+{ord(character):04X})"


@cache
def _character_width(character: str) -> float:
    if _command(character) is None:
        return max(width(_stand_in(character).strip("$\\")), 0.5)
    base = unicodedata.normalize("NFD", character)[0]
    return _WIDTHS.get(base, _OTHER_WIDTH)
