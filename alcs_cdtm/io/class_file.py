"""A class file: on each row the name of a class and, optionally, its description."""

import csv
import json
import re
from collections import Counter
from pathlib import Path

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.formats.file import File, ReadOptions, damaged, read_bytes
from alcs_cdtm.io.reader import read_table

_SEPARATOR = re.compile(r"[\t;,|]|:(?= |$)")
_QUOTED = re.compile(r'"[^"]*"')
_BULLET = re.compile(r"^[-*•] +")
_NAME_HEADING = re.compile(r"(class|label|category|intent|topic)([ _]?name)?|names?|classes", re.I)
_DESCRIPTION_HEADING = re.compile(r"description|definition|guidelines?|meaning", re.I)


def read_class_file(path: Path) -> list[tuple[str, str]]:
    """Return each name with its description. A header is optional, and may put them anywhere."""
    reading = ReadOptions(header=False, has_encoding_option=False)
    file = File(str(path), read_bytes(path), reading)
    if not file.is_text:
        table = read_table(path, reading)
        rows = [list(row) for row in zip(*(table[name].tolist() for name in table), strict=True)]
    elif file.has_suffix(".json"):
        rows = _json_rows(file)
    else:
        rows = _text_rows(file)
    rows = [[cell.strip() for cell in row] for row in rows if any(map(str.strip, row))]
    name_at, description_at = 0, 1
    for place, row in enumerate(rows[:5]):  # a title may come first
        names = [at for at, cell in enumerate(row) if _NAME_HEADING.fullmatch(cell)]
        descriptions = [at for at, cell in enumerate(row) if _DESCRIPTION_HEADING.fullmatch(cell)]
        is_only_heading = place == 0 and not any(row[1:])
        if names and (descriptions or is_only_heading):
            name_at, description_at = names[0], descriptions[0] if descriptions else 1
            rows = rows[place + 1 :]
            break
    return [(_cell(row, name_at), _cell(row, description_at)) for row in rows]


def _cell(row: list[str], place: int) -> str:
    return row[place] if place < len(row) else ""


def _text_rows(file: File) -> list[list[str]]:
    """Read a list as people type it: a line may lack a description, or have commas within it."""
    lines = [_BULLET.sub("", line) for line in file.lines() if not line.startswith("sep=")]
    firsts = (_SEPARATOR.search(_QUOTED.sub("", line)) for line in lines)
    counts = Counter(match[0] for match in firsts if match)
    separator = counts.most_common(1)[0][0] if counts else "\t"
    try:
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error as error:
        raise damaged(file.source, "a list of classes", error) from None
    has_header = any(_DESCRIPTION_HEADING.fullmatch(c.strip()) for row in rows[:5] for c in row)
    width = max(2, *map(len, map(_without_empty_end, rows[:1]))) if has_header else 2
    # Whatever follows the last column is the rest of a description that was not quoted.
    return [
        [*row[: width - 1], f"{separator} ".join(_without_empty_end(row[width - 1 :]))]
        for row in rows
    ]


def _without_empty_end(cells: list[str]) -> list[str]:
    n_kept = max((place + 1 for place, cell in enumerate(cells) if cell.strip()), default=0)
    return cells[:n_kept]


def _json_rows(file: File) -> list[list[str]]:
    """Read a list of names, an object of descriptions by name, or a list of records."""
    try:
        content = json.loads(file.utf8)
    except (ValueError, RecursionError) as error:
        raise damaged(file.source, "JSON", error) from None
    if isinstance(content, dict):
        rows = [list(item) for item in content.items()]
    elif isinstance(content, list) and content and all(isinstance(r, dict) for r in content):
        keys = list(dict.fromkeys(key for record in content for key in record))
        rows = [keys, *([record.get(key) for key in keys] for record in content)]
    else:
        rows = [[name] for name in content] if isinstance(content, list) else []
    if any(isinstance(cell, dict | list) for row in rows for cell in row):
        raise InputError(f'{file.source} is nested. Write {{"name": "description", ...}}.')
    return [["" if cell is None else str(cell) for cell in row] for row in rows]
