"""Writing a pool's records with their decisions, for a reference manager or a spreadsheet."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from alcs_cdtm.errors import InputError
from alcs_cdtm.files import check_folder, check_not_open, write_atomically
from alcs_cdtm.io.formats.ris import COLUMNS, Field, ris_lines
from alcs_cdtm.io.references import Reference, read_references, reference_columns
from alcs_cdtm.io.table import Table
from alcs_cdtm.io.writing import check_format, write_table
from alcs_cdtm.labeling.batch_cells import cut_to_fit, workbook_cells

_OUR_NOTE = "Screening"
_EARLIER_NOTES = re.compile(rf"^N1  - {_OUR_NOTE} (?:decision|status|note): .*\n", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class DecidedPool:
    """A pool with its `labels`, in which None is a skip, its duplicates' `twins`, and `notes`."""

    table: Table
    labels: Mapping[int, str | None]
    twins: Mapping[int, int]
    notes: Mapping[int, str]

    def decision(self, row: int) -> str:
        return self.labels.get(self.twins.get(row, row)) or ""

    def status(self, row: int) -> str:
        if row in self.twins:
            return "duplicate"
        if row not in self.labels:
            return "unread"
        return "skipped" if self.labels[row] is None else "screened"

    def write(self, path: Path) -> None:
        """Write every row as RIS, or as a table in the format that the name says."""
        if _is_ris(path):
            write_atomically(path, "\n".join(self._ris_records()))
        else:
            is_workbook = path.suffix.lower() == ".xlsx"
            write_table(path, self._rows(is_workbook), bom=True, is_read_back=False)

    def _rows(self, is_workbook: bool) -> list[Sequence[object]]:
        table, rows = self.table, range(len(self.table))
        columns: dict[str, Sequence[object]] = {}
        for name in table:
            cells = table[name].tolist()
            columns[name] = (
                workbook_cells(table, name, list(map(cut_to_fit, cells))) if is_workbook else cells
            )
        ours: dict[str, Sequence[object]] = {
            "row": rows,
            "decision": [self.decision(row) for row in rows],
            "note": [self.notes.get(row, "") for row in rows],
            "status": [self.status(row) for row in rows],
            "duplicate_of": [str(self.twins.get(row, "")) for row in rows],
        }
        if table.parts:
            ours["file"] = [
                Path(part.source).name for part in table.parts for _ in range(len(part))
            ]
        for name, cells_of_ours in ours.items():
            while name in map(str.casefold, columns):  # the user's own column keeps its name
                name = f"screening_{name}"
            columns[name] = cells_of_ours
        return [list(columns), *zip(*columns.values(), strict=True)]

    def _ris_records(self) -> Iterator[str]:
        records = (text for part in self.table.parts or [self.table] for text in _as_ris(part))
        for row, text in enumerate(records):
            status = self.status(row)
            if row in self.twins:
                status += f" of row {self.twins[row]}"
            ours = {"decision": self.decision(row), "status": status, "note": self.notes.get(row)}
            notes = [
                ("N1", f"{_OUR_NOTE} {name}: {value}") for name, value in ours.items() if value
            ]
            yield f"{_EARLIER_NOTES.sub('', text)}{ris_lines(notes)}ER  - \n"


def check_export(path: Path, pool: Table) -> None:
    """Refuse, before any question is asked, a file that could not be written afterwards."""
    check_folder(path)
    check_format(path)
    check_not_open(path)
    if path.suffix.lower() in (".bib", ".nbib", ".enw", ".xml", ".html"):
        raise InputError(f"{path}: records are exported as .ris, .csv or .xlsx. Change the name.")
    if _is_ris(path) and not reference_columns(pool):
        raise InputError(
            f"RIS holds references, and {pool.source} has no columns 'title' and 'abstract'. "
            "Export it as .csv or .xlsx."
        )


def _is_ris(path: Path) -> bool:
    return path.suffix.lower() == ".ris"


def _as_ris(table: Table) -> Iterator[str]:
    """Yield each record without its end mark. A column that RIS has no tag for becomes a note."""
    if table.ris_records:
        for text in table.ris_records:
            # A record must begin with its type.
            lines = sorted(text.split("\n")[:-1], key=lambda line: not line.startswith("TY"))
            opening = [] if lines[0].startswith("TY") else ["TY  - GEN"]
            yield "\n".join([*opening, *lines, ""])
        return
    parts = reference_columns(table).values()
    others = {name: table[name].tolist() for name in table if name not in parts}
    for row, reference in enumerate(read_references(table)):
        notes = [("N1", f"{name}: {cells[row]}") for name, cells in others.items() if cells[row]]
        yield ris_lines([("TY", "JOUR"), *_fields(reference), *notes])


def _fields(reference: Reference) -> Iterator[Field]:
    for part, cell in reference._asdict().items():
        values = [cell]
        if part == "authors":
            values = _authors(cell)
        elif part == "keywords":
            values = cell.split(";")
        yield from ((COLUMNS[part][0], value) for value in values if value.strip())


def _authors(cell: str) -> list[str]:
    for separator in (";", "|", " and "):
        if separator in cell:
            return cell.split(separator)
    names = cell.removesuffix(".").split(", ")
    # PubMed writes "Griffin DK, Larkin DM", while "Curry Rogers, Kristina" is one person.
    are_whole_names = all(re.search(r" [A-Z]{1,3}\b", name) for name in names[:2])
    return names if are_whole_names else [cell]
