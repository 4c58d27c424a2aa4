"""Fitting a table to the page: by wrapping names, by a smaller size, and at last in parts.

LaTeX's packages for long tables do not work in two columns, so the breaks are chosen here.
"""

import math
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from alcs_cdtm.reporting.latex.text import BOLD_WIDENING, numeric, width
from alcs_cdtm.reporting.text_table import Best, TextTable
from alcs_cdtm.reporting.wrapping import even_runs, wrap
from alcs_cdtm.runner.config.presentation import Layout

Lines = list[str]  # one cell. The lines of the best one are each `Best`.
Row = list[Lines]


class FontSize(NamedTuple):
    """A font size of a 10pt article, in points."""

    command: str
    em: float  # more than the nominal size, as small sizes are cut wider
    line: float
    gap: float  # on each side of a column


_SMALL = FontSize("small", 9.25, 11, 4)
_FOOTNOTE = FontSize("footnotesize", 8.5, 9.5, 3)
_SCRIPT = FontSize("scriptsize", 7.98, 8, 2.5)
_CAPTION = FontSize("normalsize", 10, 12, 0)
_RULES_AND_SKIPS = 45  # points
_RAGGED_LOSS = 1.1
# In ems: no column of words is squeezed below the first, and no other grows beyond the second.
_NARROWEST_WORDS, _WIDEST_NUMBERS = 9, 13
_HEADER_LINES = 3
# Of a table that is cut into parts, each of which repeats the names.
_SHARES_OF_NAMES = (0.33, 0.26, 0.2)
INDENT = 0.5  # ems, before the later lines of a name


@dataclass(frozen=True)
class TablePart:
    alignments: list[str]
    header: Row
    rows: list[Row]
    footer: list[Row]


@dataclass(frozen=True)
class FittedTable:
    size: FontSize
    is_wide: bool  # it spans both columns of a page that has two
    parts: list[TablePart]


def notes_height(notes: str, points: float) -> float:
    return _text_height(notes, _FOOTNOTE, points)


def fit(table: TextTable, caption: str, notes: str, layout: Layout) -> FittedTable:
    """Return the first way to set the table whole, or else the one with the fewest parts."""
    column, text = layout.column_points, layout.text_points
    ways = [*product(dict.fromkeys([column, text]), (_SMALL, _FOOTNOTE)), (text, _SCRIPT)]
    body = [_with_numbers_set(row, table.text_columns) for row in (*table.rows, *table.footer)]
    split = []
    for (points, size), share in product(ways, _SHARES_OF_NAMES):
        widths, groups = _columns(table, body, size, points, share)
        if len(groups) > 1 and (points < text or size == _SMALL):
            continue
        around = _text_height(caption, _CAPTION, points) + notes_height(notes, points)
        n_lines = (layout.height_points - around - _RULES_AND_SKIPS) / size.line
        parts = [part for group in groups for part in _parts(table, body, widths, group, n_lines)]
        found = FittedTable(size, points > column, parts)
        if len(parts) == 1:
            return found
        split.append(found)
    return min(split, key=lambda each: len(each.parts))


def _with_numbers_set(row: list[str], n_words: int) -> list[str]:
    return [*row[:n_words], *(type(cell)(numeric(cell)) for cell in row[n_words:])]


def _text_height(text: str, size: FontSize, points: float) -> float:
    return math.ceil(_RAGGED_LOSS * width(text) * size.em / points) * size.line


def _cell_width(cell: str) -> float:
    return width(cell) * (BOLD_WIDENING if isinstance(cell, Best) else 1)


def _columns(
    table: TextTable, body: list[list[str]], size: FontSize, points: float, share: float
) -> tuple[list[float], list[list[int]]]:
    """Return each column's width in ems, and the columns of each part."""
    gap, n_words = 2 * size.gap / size.em, min(table.text_columns, len(table.header))
    room = points / size.em + gap  # the outer columns have a gap on one side only
    everything = list(range(len(table.header)))
    bodies = [max((_cell_width(row[i]) for row in body), default=0) for i in everything]
    natural = [max(each, width(name)) for each, name in zip(bodies, table.header, strict=True)]
    if sum(natural) + gap * len(natural) <= room:
        return natural, [everything]
    words = natural[:n_words]
    numbers = list(map(_narrowest, table.header[n_words:], bodies[n_words:]))
    left = room - sum(numbers) - gap * len(natural)
    if not numbers or left >= sum(min(each, _NARROWEST_WORDS) for each in words):
        return _capped(words, left) + numbers, [everything]
    words = _capped(words, min(n_words, 2) * max(share * room, _NARROWEST_WORDS))
    left = room - sum(words) - gap * n_words
    numbers = [min(each, left - gap) for each in numbers]
    runs = even_runs([each + gap for each in numbers], left)
    return words + numbers, [[*range(n_words), *(n_words + i for i in run)] for run in runs]


def _narrowest(name: str, body: float) -> float:
    """Return the least width of a column of numbers at which its name still reads well."""
    longest_word = min(max(map(width, name.split(" "))), _NARROWEST_WORDS)
    return min(max(body, longest_word, width(name) / _HEADER_LINES), _WIDEST_NUMBERS)


def _capped(widths: list[float], room: float) -> list[float]:
    """Cut the widest columns to one width, so that all fit the room."""
    for n_kept, each in enumerate(sorted(widths)):
        share = room / (len(widths) - n_kept)
        if each > share:
            return [min(other, share) for other in widths]
        room -= each
    return widths


def _parts(
    table: TextTable, body: list[list[str]], widths: list[float], columns: list[int], n_lines: float
) -> list[TablePart]:
    header, *rows = (
        [_lines(row[i], widths[i], INDENT if i < table.text_columns else 0) for i in columns]
        for row in (table.header, *body)
    )
    heights = [max(map(len, row)) for row in rows]
    n_rows, alignments = len(table.rows), [table.alignments[i] for i in columns]
    # The footer stays in one piece, below the last row.
    kept_whole = [*heights[: n_rows - 1], sum(heights[n_rows - 1 :])] if n_rows else []
    runs = even_runs(kept_whole, n_lines - max(map(len, header)))
    return [
        TablePart(
            alignments, header, rows[run.start : run.stop], rows[n_rows:] if run is runs[-1] else []
        )
        for run in runs
    ]


def _lines(cell: str, ems: float, indent: float) -> Lines:
    if _cell_width(cell) <= ems:
        return [cell]
    if isinstance(cell, Best):
        return [Best(line) for line in wrap(cell, (ems - indent) / BOLD_WIDENING, width)]
    return wrap(cell, ems - indent, width)
