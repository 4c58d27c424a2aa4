"""JSON Lines: one object to a line. A key that a line lacks is a blank.

Arrow's reader would rewrite dates and long ids, and refuses a column of mixed types.
"""

import json
import re
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.column import Column, StoredDecimal, stripped
from alcs_cdtm.io.formats.file import File
from alcs_cdtm.io.table import Table

_OBJECT = re.compile(rb'\s*(?:\[\s*)?\{\s*"(?:[^"\\]|\\.)*"\s*:')
_BATCH_LINES = 20_000


def is_json_lines(file: File) -> bool:
    is_named_so = file.has_suffix(".jsonl", ".ndjson")
    return file.is_text and (is_named_so or bool(_OBJECT.match(file.utf8)))


def read_json_lines(file: File) -> Table:
    file.check_size(file.utf8.count(b"}\n") + file.utf8.count(b"}\r\n"), [])
    decoder = json.JSONDecoder(parse_int=str, parse_float=StoredDecimal, parse_constant=str)
    numbered = ((line, text) for line, text in enumerate(file.lines(), start=1) if text.strip())
    chunks: dict[str, list[Any]] = {}
    lines: list[int] = []
    with_decimals = set()
    while batch := list(islice(numbered, _BATCH_LINES)):
        records = [_record(decoder, text, f"{file.source}, line {line}") for line, text in batch]
        names = dict.fromkeys([*chunks, *(name for record in records for name in record)])
        file.check_size(len(lines) + len(batch), list(names))
        for name in names:
            values = [record.get(name) for record in records]
            if StoredDecimal in map(type, values):
                with_decimals.add(name)
            earlier = chunks.setdefault(name, [pa.repeat("", len(lines))])
            earlier.append(_texts(values, f"{file.source}, key '{name}'"))
        lines += [line for line, _ in batch]
    named = [
        (name, Column(stripped(pa.chunked_array(parts)), stores_numbers=name in with_decimals))
        for name, parts in chunks.items()
    ]
    return Table.of(file.source, named, lines=lines)


def _record(decoder: json.JSONDecoder, text: str, where: str) -> dict[str, Any]:
    try:
        record = decoder.decode(text)
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict):
        raise InputError(f"{where} is not one whole JSON object. JSON Lines has one on each line.")
    return record


def _texts(values: list[Any], where: str) -> Any:
    try:
        texts = pa.array(["" if value is None else str(value) for value in values], pa.string())
    except UnicodeError:
        raise InputError(f"{where}: a value holds half a character. Save it again.") from None
    return pc.utf8_normalize(texts, "NFC")
