"""A column of labels: which cells hold one, and the order of the classes."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from alcs_cdtm.io.numerals import are_blank, are_numbers_under_either_mark, matches, parse
from alcs_cdtm.io.table import Table
from alcs_cdtm.wording import counted, listed

NO_LABEL = -1
UNLABELLED = ("", "?")
SPREADSHEET_ERROR = r"#(?:N/A|DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|SPILL!|CALC!)"


class Labels(NamedTuple):
    """Each row's position in `classes`, or `NO_LABEL`; and a note on cells that held none."""

    codes: np.ndarray
    classes: tuple[str, ...]
    notes: list[str]

    def by_row(self) -> dict[int, str]:
        rows = np.flatnonzero(self.codes != NO_LABEL).tolist()
        return {row: self.classes[self.codes[row]] for row in rows}

    def at(self, row: int) -> str | None:
        return None if self.codes[row] == NO_LABEL else self.classes[self.codes[row]]

    def renamed(self, names: Mapping[str, str]) -> "Labels":
        new_names = [names.get(label, label) for label in self.classes]
        classes = sort_labels(new_names)
        places = {label: code for code, label in enumerate(classes)}
        new_codes = [places[name] for name in new_names]
        codes = np.array([*new_codes, NO_LABEL])[self.codes]  # NO_LABEL is -1: the last entry
        return Labels(codes, classes, self.notes)


def read_labels(table: Table, name: str) -> Labels:
    """Read a column as labels. #REF! is no label, nor is NA among numbers; among words it is."""
    texts, of_rows, counts = table[name].spellings
    is_empty = matches(texts, r"\??")
    is_missing = matches(texts, SPREADSHEET_ERROR)
    is_blank = are_blank(texts)
    others = texts.filter(~is_blank & ~is_missing)
    are_all_numbers = len(others) > 0 and are_numbers_under_either_mark(others).all()
    if are_all_numbers and not table[name].levels:
        is_missing |= is_blank & ~is_empty
    classes = sort_labels(texts.filter(~is_empty & ~is_missing).to_pylist())
    places = {label: code for code, label in enumerate(classes)}
    codes = np.array([places.get(text, NO_LABEL) for text in texts.to_pylist()])[of_rows]
    notes = []
    if is_missing.any():
        n_cells = counted(int(counts[is_missing].sum()), "cell")
        words = listed(texts.filter(is_missing).to_pylist())
        notes.append(f"{table.source}, column '{name}': {words} is taken as no label ({n_cells}).")
    return Labels(codes, classes, notes)


def sort_labels(labels: Iterable[str]) -> tuple[str, ...]:
    """Return the distinct labels in order: by value if all are numbers, else as text."""
    distinct = sorted(set(labels))
    values = {label: parse(label, ".") for label in distinct}
    if np.isnan(list(values.values())).any():
        return tuple(distinct)
    return tuple(sorted(distinct, key=values.__getitem__))
