"""JSON: one array of records, or JSON Lines with one record to a line. A missing key is a blank.

Arrow's reader would rewrite dates and long ids, and refuses a column of mixed types.
"""

import json
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from typing import Any

import pyarrow as pa

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.column import Column, stripped
from alcs_cdtm.io.containers import StoredDecimal, has_containers
from alcs_cdtm.io.formats.file import File
from alcs_cdtm.io.table import Table

_OBJECT = re.compile(rb'\s*(?:\[\s*)?\{\s*"(?:[^"\\]|\\.)*"\s*:')
_START = re.compile(rb"\s*[\[{/]")  # a comment is not JSON, and is refused as such
_SPACE = re.compile(r"\s*")
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")  # left where a text was cut inside an emoji
_BATCH_RECORDS = 20_000
# Numbers keep their digits. Without `strict`, a raw tab inside a text is no fault.
_DECODER = json.JSONDecoder(
    parse_int=str, parse_float=StoredDecimal, parse_constant=str, strict=False
)


def is_json(file: File) -> bool:
    if not file.is_text:
        return False
    is_named_so = file.has_suffix(".json") and bool(_START.match(file.utf8))
    return is_named_so or file.has_suffix(".jsonl", ".ndjson") or bool(_OBJECT.match(file.utf8))


def read_json(file: File) -> Table:
    text = file.utf8.decode()
    values = _values(text, file.source)
    first = list(islice(values, 2))
    if len(first) == 1 and (found := _rows_of_document(first[0][1], file)):
        rows, notes = found
        return _table(iter(rows), None, notes, file)
    lines: list[int] = []

    def records() -> Iterator[Any]:
        for part in (first, values):
            for line, value in part:
                if isinstance(value, dict) != isinstance(first[0][1], dict):
                    raise InputError(
                        f"{file.source}, line {line} is not a record like that on line "
                        f"{first[0][0]}. Correct it, or remove it."
                    )
                lines.append(line)
                yield value

    return _table(records(), lines, [], file)


def _values(text: str, source: str) -> Iterator[tuple[int, Any]]:
    """Yield each of the JSON values that follow one another, with the line on which it begins."""
    line = 1
    start = end = 0
    while (next_start := _SPACE.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", start, next_start) or text.count("\r", start, next_start)
        start = next_start
        try:
            value, end = _DECODER.raw_decode(text, start)
        except RecursionError:
            raise InputError(f"{source}, line {line} is nested too deeply to read.") from None
        except json.JSONDecodeError as error:
            # A record that was cut short shows only on the line after it.
            where = error.lineno if text[start] == "[" else line
            raise InputError(
                f"{source}, line {where} is not whole JSON ({error.msg}: line {error.lineno}, "
                f"character {error.colno}). Correct it, or remove that record."
            ) from None
        yield line, value


def _rows_of_document(document: Any, file: File) -> tuple[list[Any], list[str]] | None:
    """Return the rows of a file's only value, and notes; None if that value is one row itself."""
    if isinstance(document, list):
        return document, []
    if not isinstance(document, dict) or file.has_suffix(".jsonl", ".ndjson"):
        return None
    if {"columns", "data"} <= document.keys() and _is_list_of(list, document["data"]):
        rows = (zip(document["columns"], row, strict=False) for row in document["data"])
        return list(map(dict, rows)), []  # pandas' orient="split"
    holders = [key for key, value in document.items() if _is_list_of(dict, value)]
    if len(holders) == 1:
        return document[holders[0]], [f"read the records under '{holders[0]}'"]
    if holders:
        raise InputError(
            f"{file.source} has several lists of records: {', '.join(holders)}. Save one by itself."
        )
    columns = {
        name: dict(enumerate(cells)) if isinstance(cells, list) else cells
        for name, cells in document.items()
    }
    if _is_list_of(dict, list(columns.values())):  # whole columns, as pandas writes by default
        keys = next(iter(columns.values())).keys()
        if all(cells.keys() == keys for cells in columns.values()):
            return [{name: cells[key] for name, cells in columns.items()} for key in keys], []
    return None


def _is_list_of(kind: type, value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, kind) for v in value)


def _table(rows: Iterator[Any], lines: list[int] | None, notes: list[str], file: File) -> Table:
    """`lines` grows as the `rows` are taken."""
    chunks: dict[str, list[Any]] = {}  # Arrow's texts, or a list where there are containers
    with_decimals = set()
    n_rows = 0
    while records := [_as_record(row) for row in islice(rows, _BATCH_RECORDS)]:
        names = dict.fromkeys([*chunks, *(name for record in records for name in record)])
        file.check_size(n_rows + len(records), list(names))
        for name in names:
            values = [record.get(name) for record in records]
            if StoredDecimal in map(type, values):
                with_decimals.add(name)
            earlier = chunks.setdefault(name, [pa.repeat("", n_rows)])
            if has_containers(values):
                earlier.append(values)
                continue
            texts = ["" if value is None else str(value) for value in values]
            if not all(map(str.isascii, texts)):
                texts = [unicodedata.normalize("NFC", text) for text in texts]
            try:
                earlier.append(pa.array(texts, pa.string()))
            except UnicodeError:
                row = n_rows + next(i for i, t in enumerate(texts) if _HALF_CHARACTER.search(t))
                place = f"line {lines[row]}" if lines else f"row {row}"
                notes.append(f"replaced half a character in '{name}', first on {place}")
                earlier.append(pa.array([_HALF_CHARACTER.sub("\ufffd", text) for text in texts]))
        n_rows += len(records)
    named = [
        (_HALF_CHARACTER.sub("\ufffd", name), _column(parts, name in with_decimals))
        for name, parts in chunks.items()
    ]
    return Table.of(file.source, named, lines=lines, notes=tuple(notes))


def _as_record(row: Any) -> dict[str, Any]:
    if isinstance(row, dict):
        return row
    if isinstance(row, list):
        return {f"column{place}": cell for place, cell in enumerate(row, start=1)}
    return {} if row is None else {"text": row}


def _column(chunks: list[Any], has_decimals: bool) -> Column:
    if not any(isinstance(chunk, list) for chunk in chunks):
        return Column(stripped(pa.chunked_array(chunks)), stores_numbers=has_decimals)
    lists = (chunk if isinstance(chunk, list) else chunk.to_pylist() for chunk in chunks)
    return Column.of_containers([value for values in lists for value in values])
