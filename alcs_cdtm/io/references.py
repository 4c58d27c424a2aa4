"""Recognising a table of references, whatever the database called its columns."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from alcs_cdtm.io.table import Table

# The names under which databases and reference managers export each part, the likeliest first.
_COLUMN_NAMES = {
    "title": "title, article title, document title, primary title, item title, paper title, ti, t1",
    "abstract": "abstract, abstract note, notes abstract, abstract text, ab, n2",
    "authors": "authors, author, author s, author names, author full names, au, a1, "
    "authorships author display name",
    "year": "year, publication year, published year, pubyear, py, y1, publication date, "
    "date published",
    "source": "source title, journal, journal title, journal name, journal book, "
    "publication title, pubtitle, primary location source display name, secondary title, source, "
    "so, t2, jf",
    "doi": "doi, item doi, di, do",
    "volume": "volume, journal volume, vl",
    "issue": "issue, issue number, journal issue",
    "pages": "pages, start page, page start, first page, bp, sp",
    "keywords": "keywords, author keywords, kw, de",
    "url": "url, link, external url, plink",
}
CITATION = ("title", "authors", "source", "year", "doi", "abstract")  # what a reader is shown
_DOI = re.compile(r"10\.\d{4,9}/[^\s\"]+")
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d")


class Reference(NamedTuple):
    """The parts of one reference; "" for each that is missing."""

    title: str = ""
    abstract: str = ""
    authors: str = ""
    year: str = ""
    source: str = ""
    doi: str = ""
    volume: str = ""
    issue: str = ""
    pages: str = ""
    keywords: str = ""
    url: str = ""


def reference_columns(table: Table) -> dict[str, str]:
    """Return the column of each part of a `Reference`. There are none if the table holds others.

    References have a title and an abstract or, as in PubMed's CSV, a title, authors and a DOI.
    """
    if table.reference_parts:
        return table.reference_parts
    by_name = {" ".join(re.findall(r"[^\W_]+", name.casefold())): name for name in table}
    columns = {}
    for part, names in _COLUMN_NAMES.items():
        if found := [by_name[name] for name in names.split(", ") if name in by_name]:
            columns[part] = found[0]
    if "title" not in columns or not table[columns["title"]].is_text:
        return {}
    if table[columns["title"]].holds_only_numbers and not table.ris_records:  # Ti is titanium too
        return {}
    return columns if "abstract" in columns or {"authors", "doi"} <= columns.keys() else {}


def text_columns(table: Table) -> list[str]:
    """Return the columns that say what a reference is about: its title and any abstract."""
    columns = reference_columns(table)
    names = (columns[part] for part in ("title", "abstract") if part in columns)
    return [name for name in names if table[name].is_text and table[name].width > 0]


def read_references(table: Table) -> list[Reference]:
    """Return each row of a table of references."""
    columns = reference_columns(table)
    cells = [table[name].tolist() for name in columns.values()]
    return [_tidied(dict(zip(columns, row, strict=True))) for row in zip(*cells, strict=True)]


def reference_at(table: Table, row: int) -> Reference:
    return _tidied({part: table[name][row] for part, name in reference_columns(table).items()})


def _tidied(cells: dict[str, str]) -> Reference:
    for part, cell in cells.items():
        if cell.startswith('="') and cell.endswith('"'):  # how EBSCO keeps Excel from converting
            cells[part] = cell[2:-1]
    cells["doi"] = doi_in(cells.get("doi", ""))
    cells["year"] = year_in(cells.get("year", ""))
    return Reference(**cells)


def doi_in(text: str) -> str:
    """Return the bare DOI in a text such as https://doi.org/10.1000/xyz, or ""."""
    found = _DOI.search(unquote(text))
    return found[0].rstrip(".,;") if found else ""


def year_in(text: str) -> str:
    found = _YEAR.search(text)
    return found[0] if found else ""
