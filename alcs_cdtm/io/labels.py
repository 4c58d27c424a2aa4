"""A column of labels: which cells hold one, and the order of the classes."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.containers import LISTS, is_list, shown, unpacked
from alcs_cdtm.io.numerals import (
    are_blank,
    are_numbers_under_either_mark,
    is_number,
    matches,
    parse,
)
from alcs_cdtm.io.table import Table
from alcs_cdtm.wording import counted, listed

NO_LABEL = -1
UNLABELLED = ("", "?")
SPREADSHEET_ERROR = r"#(?:N/A|DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|SPILL!|CALC!)"


class Labels(NamedTuple):
    """Each row's position in `classes`, or `NO_LABEL`; and notes on cells with none, or several."""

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
    column = table[name]
    if column.holds not in (None, LISTS):
        fields = [other for other in table if table[other].field_of == name]
        advice = f"Name one of its fields: {listed(fields)}." if fields else "Name another column."
        raise InputError(
            f"{table.source}, column '{name}' holds {column.holds}, not labels. {advice}"
        )
    texts, codes_by_row, counts = column.distinct
    is_empty = matches(texts, r"\??").copy()
    # A tuple is one value to Python, as it is in a MultiIndex.
    values = enumerate(map(unpacked, column.containers))
    several = {row: shown(v) for row, v in values if is_list(v) and not isinstance(v, tuple)}
    is_empty[codes_by_row[list(several)]] = True
    is_missing = matches(texts, SPREADSHEET_ERROR)
    is_blank = are_blank(texts)
    others = texts.filter(~is_blank & ~is_missing & ~is_empty)
    are_all_numbers = len(others) > 0 and are_numbers_under_either_mark(others).all()
    if are_all_numbers and not table[name].levels:
        is_missing |= is_blank & ~is_empty
    classes = sort_labels(texts.filter(~is_empty & ~is_missing).to_pylist())
    places = {label: code for code, label in enumerate(classes)}
    codes = np.array([places.get(text, NO_LABEL) for text in texts.to_pylist()])[codes_by_row]
    notes = []
    if is_missing.any():
        n_cells = counted(int(counts[is_missing].sum()), "cell")
        words = listed(texts.filter(is_missing).to_pylist())
        notes.append(f"{table.source}, column '{name}': {words} is taken as no label ({n_cells}).")
    where = f"{table.source}, column '{name}'"
    if several:
        examples = listed((f"{table.place(row)} ({t[:60]})" for row, t in several.items()), most=3)
        notes.append(
            f"{where}: a row has one class, so a list of several labels is taken as no label "
            f"({counted(len(several), 'cell')}): {examples}."
        )
    return Labels(codes, classes, notes + several_label_notes(classes, where))


def several_label_notes(classes: Iterable[object], where: str) -> list[str]:
    """Point out classes such as billing;login, which seem to join other classes."""
    parts = {str(label): _parts(str(label)) for label in classes}
    single = {each[0] for each in parts.values() if len(each) == 1}
    joined = []
    for label, each in parts.items():
        # A class may well be named "Food, drink", so with a comma all parts must be classes.
        needed = 1 if re.search("[;|]", label) else len(each)
        if len(each) > 1 and sum(part in single for part in each) >= needed:
            joined.append(repr(label))
    if not joined:
        return []
    return [
        f"{where}: these seem to be several labels in one cell: {listed(joined)}. A row has one "
        "class, so each counts as a class of its own. If that is not meant, keep one label."
    ]


def _parts(label: str) -> list[str]:
    parts = [label] if is_number(label) else re.split(r"[;|,/+&\n]| and ", label)
    return list(filter(None, (part.strip(" []'\"").casefold() for part in parts)))


def sort_labels(labels: Iterable[str]) -> tuple[str, ...]:
    """Return the distinct labels in order: by value if all are numbers, else as text."""
    distinct = sorted(set(labels))
    values = {label: parse(label, ".") for label in distinct}
    if np.isnan(list(values.values())).any():
        return tuple(distinct)
    return tuple(sorted(distinct, key=values.__getitem__))
