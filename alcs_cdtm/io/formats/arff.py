"""Weka's ARFF, dense or sparse, and its dialect KEEL, in which only commas set values apart.

The libraries for ARFF refuse KEEL, and also comments, tabs and row weights.
"""

import csv
import re
from dataclasses import dataclass, field
from pathlib import Path

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.column import Column, text_columns
from alcs_cdtm.io.formats.file import File
from alcs_cdtm.io.table import Table

_DECLARATION = re.compile(rb"(?:\s|%[^\r\n]*+)*+@(?:relation|attribute)\s", re.IGNORECASE)
_KEEL_KEYWORD = re.compile(r"@([a-z]*)\s*(.*)", re.IGNORECASE | re.DOTALL)
_KEEL_ATTRIBUTE = re.compile(
    r"""(?P<name>'[^']+'|"[^"]+"|[^\s{]+)
        (?:\s*\{(?P<levels>.*)\}|\s+(?:real|integer|numeric)\s*(?:\[.*\])?)""",
    re.IGNORECASE | re.VERBOSE,
)
_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|%.*|[{},]|[^\s{},%]+""")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|[0-7]{3}|.)")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t"}
_NUMBER_TYPES, _TEXT_TYPES = ("numeric", "real", "integer"), ("string", "date")


@dataclass
class _Declarations:
    """What a header declares, and the `notes` on what its rows held."""

    levels: dict[str, tuple[str, ...] | None] = field(default_factory=dict)  # None: not nominal
    omitted: list[str] = field(default_factory=list)  # what a sparse row leaves out
    roles: dict[str, list[str]] = field(default_factory=dict)  # KEEL's inputs and output
    notes: tuple[str, ...] = ()

    def add(self, name: str, levels: list[str], omitted: str = "") -> None:
        if name in self.levels:
            raise InputError(f"the attribute '{name}' is declared twice. Rename one.")
        self.levels[name] = tuple(levels) or None
        self.omitted.append(levels[0] if levels else omitted)


def is_arff_or_keel(file: File) -> bool:
    return file.is_text and bool(_DECLARATION.match(file.utf8))


def read_arff_or_keel(file: File) -> Table:
    """Only a file named .arff is ARFF. KEEL's @inputs and @outputs choose its columns."""
    is_keel = ".arff" not in Path(file.source.lower()).suffixes
    declare, split = (_declare_keel, _keel_row) if is_keel else (_declare_arff, _arff_row)
    header = _Declarations()
    rows: dict[int, list[str]] = {}
    in_data = False
    for line, text in enumerate(map(str.strip, file.lines()), start=1):
        if not text or text.startswith("%"):
            continue
        try:
            if not in_data:
                in_data = declare(text, header)
                continue
            rows[line] = split(text, header)
            if len(rows[line]) != len(header.levels):
                raise InputError(
                    f"{len(rows[line])} values, but {len(header.levels)} attributes are declared."
                )
        except (InputError, csv.Error) as error:
            raise InputError(f"{file.source}, line {line}: {error}") from None
        file.check_size(len(rows), [])
    names = list(header.levels)
    if not (in_data and names):
        raise InputError(f"{file.source} needs @attribute lines, then @data, before its rows.")
    label = header.roles.get("output", names)[-1] if is_keel else None
    used = {*header.roles.get("input", names), label}
    texts = text_columns(rows.values(), len(names))
    columns = {
        name: Column(cells, stores_numbers=not levels, is_category=bool(levels), levels=levels)
        for (name, levels), cells in zip(header.levels.items(), texts, strict=True)
        if name in used
    }
    return Table.of(file.source, columns.items(), lines=list(rows), label=label, notes=header.notes)


def _declare_keel(line: str, header: _Declarations) -> bool:
    """Add the line's declaration to the header, and return whether the data begin."""
    match = _KEEL_KEYWORD.fullmatch(line)
    keyword, rest = (match[1].lower(), match[2]) if match else ("", "")
    if keyword == "attribute":
        if not (attribute := _KEEL_ATTRIBUTE.fullmatch(rest)):
            raise InputError("write '@attribute NAME' and then real, integer or {a, b}.")
        header.add(attribute["name"].strip("'\""), _split_at_commas(attribute["levels"] or ""))
    elif keyword in ("input", "inputs", "output", "outputs"):
        role = keyword.removesuffix("s")
        names = header.roles[role] = _split_at_commas(rest)
        if unknown := [name for name in names if name not in header.levels]:
            raise InputError(f"@{keyword} names '{unknown[0]}', which no @attribute declares.")
        if role == "output" and len(names) != 1:
            raise InputError(f"@{keyword} must name one attribute, the label.")
    elif keyword == "data" and rest:
        raise InputError("@data must stand alone on a line.")
    elif keyword not in ("relation", "data"):
        raise InputError("expected @relation, @attribute, @inputs, @outputs or @data.")
    return keyword == "data"


def _keel_row(line: str, header: _Declarations) -> list[str]:
    return ["" if value in ("?", "<null>") else value for value in _split_at_commas(line)]


def _split_at_commas(text: str) -> list[str]:
    """Honour whichever kind of quote opens a value first."""
    quote = re.search(r"""(?:^|,)\s*(['"])""", text)
    reader = csv.reader([text], quotechar=quote[1] if quote else '"', skipinitialspace=True)
    return [value.strip() for value in next(reader)]


def _declare_arff(line: str, header: _Declarations) -> bool:
    """Add the line's declaration to the header, and return whether the data begin."""
    tokens = _tokens(line)
    keyword = tokens[0].lower()
    if keyword in ("@relation", "@data"):
        return keyword == "@data"
    if keyword != "@attribute" or len(tokens) < 3:
        raise InputError("expected @relation, '@attribute NAME TYPE' or @data.")
    name = _value(tokens[1])
    kind = tokens[2].lower()
    if kind == "{" and tokens[-1] == "}":
        header.add(name, _values(tokens[3:-1]))
    elif kind in (*_NUMBER_TYPES, *_TEXT_TYPES):
        header.add(name, [], omitted="0" if kind in _NUMBER_TYPES else "")
    else:
        raise InputError(f"'{name}' must be numeric, string, date or {{a, b}}.")
    return False


def _arff_row(line: str, header: _Declarations) -> list[str]:
    tokens = _tokens(line)
    if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":  # a weight, such as {2.5}
        tokens = tokens[:-4] if tokens[-4] == "," else tokens[:-3]
        header.notes = ("ignored the row weights",)
    if not tokens or tokens[0] != "{":
        return _values(tokens)
    values = list(header.omitted)
    pairs = [token for token in tokens[1:-1] if token != ","]
    places = [int(place) if place.isdecimal() else len(values) for place in pairs[::2]]
    if tokens[-1] != "}" or len(pairs) % 2 or max(places, default=0) >= len(values):
        raise InputError("a sparse row is {position value, ...}, with positions counted from 0.")
    for place, token in zip(places, pairs[1::2], strict=True):
        values[place] = _value(token)
    return values


def _tokens(line: str) -> list[str]:
    return [token for token in _TOKEN.findall(line) if token[0] != "%"]


def _values(tokens: list[str]) -> list[str]:
    """Commas or spaces set values apart, and nothing between two commas is a blank."""
    values = []
    for previous, token in zip([",", *tokens], [*tokens, ","], strict=True):
        if token != "," or previous == ",":
            values.append("" if token == "," else _value(token))
    return values


def _value(token: str) -> str:
    if token[0] not in "'\"":
        return "" if token == "?" else token
    if len(token) < 2 or token[-1] != token[0]:
        raise InputError("a quote is not closed.")
    return _ESCAPE.sub(_unescaped, token[1:-1]).strip().encode(errors="replace").decode()


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    if len(code) == 1:
        return _ESCAPED.get(code, code)
    return chr(int(code[1:], 16) if code[0] == "u" else int(code, 8))
