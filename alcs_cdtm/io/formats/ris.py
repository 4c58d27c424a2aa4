"""RIS and MEDLINE, the tagged formats in which literature databases export references.

rispy is not used: it gives no line numbers, drops a last record that lacks its end mark without a
word, and reads no MEDLINE. The tests compare this reader with it.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import pandas as pd

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.column import PADDING
from alcs_cdtm.io.formats.file import File
from alcs_cdtm.io.references import year_in
from alcs_cdtm.io.table import Table
from alcs_cdtm.wording import listed

Field = tuple[str, str]  # a tag and its value

# Each named column with its RIS tags, of which a record's first one is taken. Any other tag is a
# column under its own name.
COLUMNS = {
    "title": ("TI", "T1", "CT", "BT"),
    "abstract": ("AB", "N2"),
    "authors": ("AU", "A1"),
    "year": ("PY", "Y1"),
    "source": ("T2", "JF", "JO", "JA", "J2"),
    "doi": ("DO",),
    "volume": ("VL",),
    "issue": ("IS",),
    "pages": ("SP",),
    "keywords": ("KW",),
    "type": ("TY",),
    "url": ("UR",),
    "notes": ("N1",),
}
_ONE_TEXT = {*COLUMNS["title"], *COLUMNS["abstract"]}  # repeated, such a tag continues the text
_ONE_PER_LINE = {"AU", "A1", "KW", "SN", "UR", "DB"}  # EndNote lists these without their tag
_MEDLINE_TAGS = {
    **{tag: tag for tag in ("TI", "AB", "AU", "AD", "LA", "PB")},
    **{"PMID": "AN", "FAU": "AU", "CN": "AU", "JT": "T2", "BTI": "T2", "TA": "J2", "DP": "DA"},
    **{"VI": "VL", "IP": "IS", "PG": "SP", "IS": "SN", "MH": "KW", "OT": "KW", "PT": "M3"},
}

_HEADER_LINES = 60  # some databases put the search and a copyright notice first
_DASH = "[-\u2013]"  # a word processor turns the hyphen into an en dash
_RIS_START = re.compile(rf"TY( {{1,2}}){_DASH}(?: |$)")
_MEDLINE_START = re.compile(r"PMID- ?\d")
_MEDLINE_LINE = re.compile(r"(?=.{4}-)([A-Z]{2,4}) *-(.*)")
_OTHER_FORMATS = {
    "BibTeX": re.compile(r"@(?:article|inproceedings|book|incollection|misc) *\{", re.IGNORECASE),
    "Web of Science's plain text": re.compile(r"FN (?:Clarivate|Thomson Reuters|ISI)"),
    "EndNote's tagged text": re.compile(r"%0 [A-Z]"),
}


class _TaggedRecord(NamedTuple):
    line: int
    fields: list[Field]
    is_ended: bool = True


def is_tagged(file: File) -> bool:
    return file.is_text and _first_record_line(file) is not None


def read_tagged(file: File) -> Table:
    first = str(_first_record_line(file))
    if start := _RIS_START.match(first):
        records = _ris_records(file, spaces=start[1])
    elif _MEDLINE_START.match(first):
        records = (_as_ris(record) for record in _medline_records(file))
    else:
        name = next(name for name, pattern in _OTHER_FORMATS.items() if pattern.match(first))
        raise InputError(f"{file.source} is in {name}, which is not read. Export it as RIS.")
    rows, lines, texts, unended = [], [], [], []
    for record in records:
        rows.append(_cells(record.fields))
        lines.append(record.line)
        texts.append(ris_lines(record.fields))
        if not record.is_ended:
            unended.append(record.line)
    frame = pd.DataFrame(rows, dtype=object)
    named = [name for name in COLUMNS if name in frame or name in ("title", "abstract")]
    frame = frame.reindex(columns=[*named, *(tag for tag in frame if tag not in COLUMNS)])
    file.check_size(len(frame), ["title", "abstract"])
    notes = []
    if unended:
        notes.append(
            f"kept records that have no end mark (ER) and may be cut short, on line "
            f"{listed(unended, most=3)}"
        )
    return Table.from_frame(
        frame.fillna(""), file.source, lines=lines, notes=tuple(notes), ris_records=texts
    )


def ris_lines(fields: Iterable[Field]) -> str:
    """Return fields as RIS. A value stays on one line, so that none of it can pass for a tag."""
    return "".join(f"{tag}  - {' '.join(value.split())}\n" for tag, value in fields)


def _numbered_lines(file: File) -> Iterator[tuple[int, str]]:
    """Exports that were joined end to end have a byte-order mark at each joint."""
    for number, line in enumerate(file.lines(), start=1):
        yield number, line.replace("\u00a0", " ").rstrip(PADDING).lstrip("\ufeff")


def _first_record_line(file: File) -> str | None:
    """Return the line that starts a record, unless it lies in a quoted cell of a table."""
    starts = (_RIS_START, _MEDLINE_START, *_OTHER_FORMATS.values())
    n_quotes = 0
    for _, line in islice(_numbered_lines(file), _HEADER_LINES):
        if n_quotes % 2 == 0 and any(pattern.match(line) for pattern in starts):
            return line
        n_quotes += line.count('"')
    return None


def _ris_records(file: File, spaces: str) -> Iterator[_TaggedRecord]:
    """Lines between two records, such as their numbers and links, are no part of either."""
    tagged_line = re.compile(rf"([A-Z][A-Z0-9])(?:  |{spaces}){_DASH}(?: +(.*))?")
    start = 0
    fields: list[Field] = []
    for number, line in _numbered_lines(file):
        if not (match := tagged_line.fullmatch(line)):
            if fields and line:
                _continue_last(fields, line)
            continue
        tag, value = match[1], match[2] or ""
        if tag == "TY" and any(earlier == "TY" for earlier, _ in fields):
            yield _TaggedRecord(start, fields, is_ended=False)
            fields = []
        if tag != "ER":
            start = start if fields else number
            fields.append((tag, value))
        elif fields:
            yield _TaggedRecord(start, fields)
            fields = []
    if fields:
        yield _TaggedRecord(start, fields, is_ended=False)


def _continue_last(fields: list[Field], line: str) -> None:
    tag, value = fields[-1]
    if tag in _ONE_PER_LINE and not line[0].isspace():
        fields.append((tag, line))
    else:
        fields[-1] = tag, f"{value} {line.strip()}".strip()


def _medline_records(file: File) -> Iterator[_TaggedRecord]:
    start = 0
    fields: list[Field] = []
    for number, line in _numbered_lines(file):
        if _MEDLINE_START.match(line):
            if fields:
                yield _TaggedRecord(start, fields)
            start, fields = number, []
        if start and (match := _MEDLINE_LINE.fullmatch(line)):
            fields.append((match[1], match[2].strip()))
        elif fields and line.startswith(" "):
            _continue_last(fields, line)
    yield _TaggedRecord(start, fields)


def _as_ris(record: _TaggedRecord) -> _TaggedRecord:
    """Give a MEDLINE record the tags of RIS. A field that RIS has no tag for becomes a note."""
    tags = {tag for tag, _ in record.fields}
    fields = [("TY", "BOOK" if "BTI" in tags else "JOUR")]
    for tag, value in record.fields:
        if tag == "AU" and "FAU" in tags:  # the same person, abbreviated
            continue
        if tag in ("LID", "AID") and value.endswith("[doi]"):
            if (doi := ("DO", value.removesuffix("[doi]").strip())) not in fields:
                fields.append(doi)
        elif tag == "BTI" and "TI" not in tags:
            fields.append(("TI", value))
        elif tag in _MEDLINE_TAGS:
            fields.append((_MEDLINE_TAGS[tag], value))
        else:
            fields.append(("N1", f"{tag}: {value}"))
        if tag == "DP":
            fields.append(("PY", year_in(value)))
    return record._replace(fields=fields)


def _cells(fields: list[Field]) -> dict[str, str]:
    values: dict[str, list[str]] = {}
    for tag, value in fields:
        if value:
            values.setdefault(tag, []).append(value)
    cells = {tag: (" " if tag in _ONE_TEXT else "; ").join(each) for tag, each in values.items()}
    for name, tags in COLUMNS.items():
        if found := next((tag for tag in tags if tag in cells), None):
            cells[name] = cells.pop(found)
    if year := year_in(cells.get("year") or cells.get("DA", "")):
        cells["year"] = year
    if "pages" in cells and "EP" in cells:
        cells["pages"] += f"-{cells.pop('EP')}"
    return cells
