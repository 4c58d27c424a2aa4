"""KEEL's .dat format, a dialect of ARFF that the ARFF libraries do not read."""

import csv
import re
from dataclasses import replace
from typing import Any

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.column import Column, text_columns
from alcs_cdtm.io.formats.file import File
from alcs_cdtm.io.table import Table

_DECLARATION = re.compile(rb"(?:\s|%[^\r\n]*+)*+@(?:relation|attribute)\s", re.IGNORECASE)
_KEYWORD = re.compile(r"@([a-z]*)\s*(.*)", re.IGNORECASE | re.DOTALL)
_ATTRIBUTE = re.compile(
    r"""(?P<name>'[^']+'|"[^"]+"|[^\s{]+)
        (?:\s*\{(?P<levels>.*)\}|\s+(?:real|integer|numeric)\s*(?:\[.*\])?)""",
    re.IGNORECASE | re.VERBOSE,
)
_MISSING = ("?", "<null>")

Attributes = dict[str, tuple[str, ...] | None]  # each one's levels, if it is nominal


def is_keel(file: File) -> bool:
    return file.is_text and bool(_DECLARATION.match(file.utf8))


def read_keel(file: File) -> Table:
    """Columns that are neither in @inputs nor in @outputs are left out."""
    attributes: Attributes = {}
    roles: dict[str, list[str]] = {}
    rows: dict[int, list[str]] = {}
    in_data = False
    for number, line in enumerate(map(str.strip, file.lines()), start=1):
        if not line or line.startswith("%"):
            continue
        try:
            if in_data:
                rows[number] = _read_row(line, len(attributes))
            else:
                in_data = _read_header_line(line, attributes, roles)
        except (InputError, csv.Error) as error:
            raise InputError(f"{file.source}, line {number}: {error}") from None
        file.check_size(len(rows), [])
    if not in_data:
        raise InputError(f"{file.source} has no @data line, which must come before the rows.")
    label = roles.get("output", list(attributes))[-1]
    table = declared_table(file, attributes, rows, label=label)
    used = {*roles.get("input", attributes), label}
    return replace(table, columns={name: table[name] for name in table if name in used})


def declared_table(
    file: File, attributes: Attributes, rows: dict[int, list[str]], **more: Any
) -> Table:
    """Return the table of `rows`, by line, under a header that declares their attributes."""
    texts = text_columns(rows.values(), len(attributes))
    columns = [
        Column(cells, stores_numbers=not levels, is_category=bool(levels), levels=levels)
        for cells, levels in zip(texts, attributes.values(), strict=True)
    ]
    return Table.of(file.source, list(attributes), columns, lines=list(rows), **more)


def _read_header_line(line: str, attributes: Attributes, roles: dict[str, list[str]]) -> bool:
    """Add the line's declaration to `attributes` or `roles`; return whether the data begin."""
    match = _KEYWORD.fullmatch(line)
    keyword, rest = (match[1].lower(), match[2]) if match else ("", "")
    if keyword == "attribute":
        if not (attribute := _ATTRIBUTE.fullmatch(rest)):
            raise InputError("write '@attribute NAME' and then real, integer or {a, b}.")
        name = attribute["name"].strip("'\"")
        levels = attribute["levels"]
        if name in attributes:
            raise InputError(f"the attribute '{name}' is declared twice. Rename one.")
        attributes[name] = tuple(_split(levels)) if levels else None
    elif keyword in ("input", "inputs", "output", "outputs"):
        role = keyword.removesuffix("s")
        roles[role] = _split(rest)
        if unknown := [name for name in roles[role] if name not in attributes]:
            raise InputError(f"@{keyword} names '{unknown[0]}', which no @attribute declares.")
        if role == "output" and len(roles[role]) != 1:
            raise InputError(f"@{keyword} must name one attribute, the label.")
    elif keyword == "data" and (rest or not attributes):
        raise InputError("@data must stand alone on a line, after the @attribute lines.")
    elif keyword not in ("relation", "data"):
        raise InputError("expected @relation, @attribute, @inputs, @outputs or @data.")
    return keyword == "data"


def _read_row(line: str, width: int) -> list[str]:
    values = _split(line)
    if len(values) != width:
        raise InputError(f"{len(values)} values, but the header declares {width} attributes.")
    return ["" if value in _MISSING else value for value in values]


def _split(text: str) -> list[str]:
    """Split at commas, honouring whichever kind of quote opens a value first."""
    quote = re.search(r"""(?:^|,)\s*(['"])""", text)
    reader = csv.reader([text], quotechar=quote[1] if quote else '"', skipinitialspace=True)
    return [value.strip() for value in next(reader)]
