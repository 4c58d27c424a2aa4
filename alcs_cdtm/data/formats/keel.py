"""KEEL's .dat format, a dialect of ARFF that the ARFF libraries do not read."""

import csv
import re

from alcs_cdtm.data.formats.cells import Cells
from alcs_cdtm.errors import InputError

_KEYWORD = re.compile(r"@([a-z]*)\s*(.*)", re.IGNORECASE | re.DOTALL)
_ATTRIBUTE = re.compile(
    r"""(?P<name>'[^']+'|"[^"]+"|[^\s{]+)
        (?:\s*\{(?P<levels>.*)\}|\s+(?:real|integer|numeric)\s*(?:\[.*\])?)""",
    re.IGNORECASE | re.VERBOSE,
)
_MISSING = ("?", "<null>")


def read_keel(text: str, source: str) -> Cells:
    """Parse KEEL text. Columns that are neither in @inputs nor in @outputs are left out."""
    attributes: dict[str, tuple[str, ...] | None] = {}
    roles: dict[str, list[str]] = {}
    rows, lines = [], []
    in_data = False
    for number, raw in enumerate(re.split(r"\r\n|\r|\n", text), start=1):
        line = raw.strip()
        if not line or line.startswith("%"):
            continue
        try:
            if in_data:
                rows.append(_read_row(line, len(attributes)))
                lines.append(number)
            else:
                in_data = _read_header_line(line, attributes, roles)
        except (InputError, csv.Error) as error:
            raise InputError(f"{source}, line {number}: {error}") from None
    if not in_data:
        raise InputError(f"{source} has no @data line, which must come before the rows.")

    every = list(attributes)
    label = roles.get("output", every)[-1]
    kept = [i for i, name in enumerate(every) if name in roles.get("input", every) or name == label]
    return Cells(
        names=[every[i] for i in kept],
        rows=[[row[i] for i in kept] for row in rows],
        lines=lines,
        levels={name: levels for name, levels in attributes.items() if levels},
        label=label,
    )


def _read_header_line(
    line: str, attributes: dict[str, tuple[str, ...] | None], roles: dict[str, list[str]]
) -> bool:
    """Add the line's declaration to `attributes` or `roles`; return whether the data begin."""
    match = _KEYWORD.fullmatch(line)
    keyword, rest = (match[1].lower(), match[2]) if match else ("", "")
    if keyword == "attribute":
        if not (attribute := _ATTRIBUTE.fullmatch(rest)):
            raise InputError("write '@attribute NAME' and then real, integer or {a, b}.")
        name, levels = attribute["name"].strip("'\""), attribute["levels"]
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
