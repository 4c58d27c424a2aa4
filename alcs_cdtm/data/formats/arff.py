"""Weka's ARFF format, through liac-arff."""

import re

import arff

from alcs_cdtm.data.formats.cells import Cells
from alcs_cdtm.errors import InputError

# liac-arff would truncate 1.7 in an integer column and refuses dates; as text, both survive.
_RETYPED = re.compile(
    r"""^(\s*@attribute\s+(?:'[^']*'|"[^"]*"|\S+)\s+)(?:(integer)|date\b.*?)\s*$""", re.IGNORECASE
)


def read_arff(text: str, source: str) -> Cells:
    """Parse dense or sparse ARFF text."""
    lines = [
        _RETYPED.sub(lambda match: match[1] + ("real" if match[2] else "string"), line.strip())
        for line in re.split(r"\r\n|\r|\n", text)
    ]
    try:
        parsed = arff.load(lines)
    except (arff.ArffException, ValueError, IndexError) as error:
        raise InputError(f"{source} is not valid ARFF: {error}") from None
    filled = [number for number, line in enumerate(lines, 1) if line and line[0] != "%"]
    return Cells(
        names=[name for name, _ in parsed["attributes"]],
        rows=[
            ["" if cell is None else str(cell).strip() for cell in row] for row in parsed["data"]
        ],
        lines=filled[len(filled) - len(parsed["data"]) :],
        levels={name: tuple(kind) for name, kind in parsed["attributes"] if isinstance(kind, list)},
    )
