"""Weka's ARFF, dense or sparse. The libraries for it refuse comments, tabs and row weights."""

import re
from pathlib import Path

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.formats.file import File
from alcs_cdtm.io.formats.keel import Attributes, declared_table, is_keel
from alcs_cdtm.io.table import Table

_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|%.*|[{},]|[^\s{},%]+""")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|[0-7]{3}|.)")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t"}
_NUMBER_TYPES, _TEXT_TYPES = ("numeric", "real", "integer"), ("string", "date")


def is_arff(file: File) -> bool:
    return ".arff" in Path(file.source.lower()).suffixes and is_keel(file)


def read_arff(file: File) -> Table:
    attributes: Attributes = {}
    omitted: list[str] = []  # what a sparse row leaves out
    rows: dict[int, list[str]] = {}
    notes: tuple[str, ...] = ()
    in_data = False
    for line, text in enumerate(file.lines(), start=1):
        tokens = [token for token in _TOKEN.findall(text) if token[0] != "%"]
        if not tokens:
            continue
        try:
            if in_data:
                unweighted = _without_weight(tokens)
                if unweighted != tokens:
                    notes = ("ignored the row weights",)
                rows[line] = _row(unweighted, omitted)
                file.check_size(len(rows), [])
            elif tokens[0].lower() == "@data":
                in_data = True
            else:
                _declare(tokens, attributes, omitted)
        except _InvalidLine as error:
            raise InputError(f"{file.source}, line {line} is not valid ARFF: {error}") from None
    if not (in_data and attributes):
        raise InputError(f"{file.source} is not valid ARFF: it needs @attribute lines, then @data.")
    return declared_table(file, attributes, rows, notes=notes)


class _InvalidLine(Exception):
    """What is wrong with one line."""


def _declare(tokens: list[str], attributes: Attributes, omitted: list[str]) -> None:
    if tokens[0].lower() == "@relation":
        return
    if tokens[0].lower() != "@attribute" or len(tokens) < 3:
        raise _InvalidLine("expected @relation, '@attribute NAME TYPE' or @data.")
    name = _value(tokens[1])
    kind = tokens[2].lower()
    if name in attributes:
        raise _InvalidLine(f"the attribute '{name}' is declared twice. Rename one.")
    if kind == "{" and tokens[-1] == "}" and (levels := _values(tokens[3:-1])):
        attributes[name] = tuple(levels)
        omitted.append(levels[0])
    elif kind in (*_NUMBER_TYPES, *_TEXT_TYPES):
        attributes[name] = None
        omitted.append("0" if kind in _NUMBER_TYPES else "")
    else:
        raise _InvalidLine(f"'{name}' must be numeric, string, date or {{a, b}}.")


def _without_weight(tokens: list[str]) -> list[str]:
    """Drop a row's closing weight, such as {2.5}, and any comma before it."""
    if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
        return tokens[:-4] if tokens[-4] == "," else tokens[:-3]
    return tokens


def _row(tokens: list[str], omitted: list[str]) -> list[str]:
    if not tokens or tokens[0] != "{":
        values = _values(tokens)
        if len(values) != len(omitted):
            raise _InvalidLine(f"{len(values)} values, but {len(omitted)} attributes are declared.")
        return values
    values = list(omitted)
    pairs = [token for token in tokens[1:-1] if token != ","]
    places = [int(place) if place.isdecimal() else len(values) for place in pairs[::2]]
    if tokens[-1] != "}" or len(pairs) % 2 or max(places, default=0) >= len(values):
        raise _InvalidLine("a sparse row is {position value, ...}, with positions counted from 0.")
    for place, token in zip(places, pairs[1::2], strict=True):
        values[place] = _value(token)
    return values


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
        raise _InvalidLine("a quote is not closed.")
    return _ESCAPE.sub(_unescaped, token[1:-1]).strip().encode(errors="replace").decode()


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    if len(code) == 1:
        return _ESCAPED.get(code, code)
    return chr(int(code[1:], 16) if code[0] == "u" else int(code, 8))
