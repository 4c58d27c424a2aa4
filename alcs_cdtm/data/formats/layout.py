"""Finding the table in a grid of cells: titles above it, its header, and margins around it."""

import re
from collections.abc import Collection

from alcs_cdtm.data.formats.cells import Cells
from alcs_cdtm.data.numerals import is_blank, is_number
from alcs_cdtm.errors import InputError

LABEL_NAMES = ("class", "label", "target")
# One of these marks a header even if the other names are numbers, as in dataset, 0.1, 0.5.
_HEADER_WORDS = (*LABEL_NAMES, "id", "name", "dataset", "data set")
_SAMPLE_ROWS = 200
_SUMMARY = re.compile(r"(grand )?totals?:?|sum|mean|average|avg\.?|(mean|average) rank", re.I)


def find_table(
    rows: list[list[str]],
    lines: list[int],
    source: str,
    header: bool | None,
    expected: Collection[str],
) -> Cells:
    """Drop empty rows, unnamed empty columns and any title, and name the columns."""
    lines = [line for line, row in zip(lines, rows, strict=True) if any(row)]
    rows = [row for row in rows if any(row)]
    if not rows:
        return Cells([], [], [])
    notes = []
    if header is not False and (start := _title_rows(rows[:_SAMPLE_ROWS])):
        notes.append(f"skipped the text above the header on line {lines[start]}")
        rows, lines = rows[start:], lines[start:]
    rows = _rectangle(rows, lines, source)
    if header is None:
        named = {name.casefold() for name in (*expected, *_HEADER_WORDS)}
        named &= {cell.casefold() for cell in rows[0]}
        header = bool(named - {cell.casefold() for row in rows[1:_SAMPLE_ROWS] for cell in row})
        header = header or _has_header(rows[0], rows[1:_SAMPLE_ROWS])
        if header is None:
            raise InputError(
                f"{source}, line {lines[0]} could be column names or data: "
                f"{', '.join(rows[0][:8])}. Say which with --header or --no-header, or give "
                "every column a name that is not a number."
            )
        if not header:
            notes.append("found no header, so the columns are column1, column2, ...")
    names = [""] * len(rows[0])
    if header:
        names, rows, lines = [" ".join(name.split()) for name in rows[0]], rows[1:], lines[1:]
    _refuse_summary_row(rows, lines, source)
    names = [name or f"column{place}" for place, name in enumerate(names, start=1)]
    return Cells(names, rows, lines, notes=tuple(notes))


def _title_rows(rows: list[list[str]]) -> int:
    """Count the sparse rows at the top, provided that a row of names follows them."""
    body = rows[len(rows) // 2 :]
    used = sorted({place for row in body for place, cell in enumerate(row) if cell})
    for start, row in enumerate(rows[:-1]):
        filled = {place for place, cell in enumerate(row) if cell}
        # A header may leave its first cell empty, as pandas does above the index.
        complete = filled >= set(used[1:]) and len(filled) > len(used) // 2 - 1
        sparse = not complete and len(filled) <= max(2, len(used) // 2)
        if not (sparse or row[0].startswith("# ")):
            return start if _has_header(row, rows[start + 1 :]) else 0
    return 0


def _rectangle(rows: list[list[str]], lines: list[int], source: str) -> list[list[str]]:
    """Check that every row has the first one's fields, and drop the columns that hold nothing."""
    width = len(rows[0])
    named = max(place for place, cell in enumerate(rows[0], start=1) if cell)
    for row, line in zip(rows, lines, strict=True):
        if len(row) != width:
            if len(row) < named or any(row[width:]):
                raise InputError(
                    f"{source}, line {line} ('{row[0][:30]}' ...) has {len(row)} fields, but line "
                    f"{lines[0]} has {width}. Remove text that is not part of the table, and "
                    "quote any value that holds the separator, such as a decimal comma."
                )
            row[:] = (row + [""] * width)[:width]
    kept = [place for place in range(width) if any(row[place] for row in rows)]
    return rows if len(kept) == width else [[row[place] for place in kept] for row in rows]


def _has_header(first: list[str], body: list[list[str]]) -> bool | None:
    """Return whether `first` differs from the rows below as names do; None if it is unclear."""
    numbers = [cell for cell in first if is_number(cell)]
    words_over_numbers = strangers = recurring = 0
    for place, cell in enumerate(first):
        below = [row[place] for row in body if place < len(row) and not is_blank(row[place])]
        if is_number(cell) or is_blank(cell) or not below:
            continue
        if 2 * sum(map(is_number, below)) > len(below):
            words_over_numbers += 1
        elif cell in below:
            recurring += 1
        else:
            strangers += 2 * len(set(below)) <= len(below)
    if not numbers:
        return bool(words_over_numbers) or recurring <= strangers
    if words_over_numbers >= len(numbers):
        return True
    odd_words = words_over_numbers + strangers > recurring
    if recurring or not _counts_up(numbers):
        return None if odd_words else False
    # Names such as 0, 1, 2 from pandas, or a run of years; but a short run may be data.
    if odd_words or not first[0] or (numbers[0] == "0" and len(numbers) > 3):
        return True
    return None if len(first) > 2 else False


def _counts_up(numbers: list[str]) -> bool:
    if len(numbers) < 2 or not re.fullmatch(r"\d{1,4}", numbers[0]):
        return False
    return numbers == [str(int(numbers[0]) + step) for step in range(len(numbers))]


def _refuse_summary_row(rows: list[list[str]], lines: list[int], source: str) -> None:
    if len(rows) < 3 or not any(map(is_number, rows[-1])):
        return
    place, word = next((place, cell) for place, cell in enumerate(rows[-1]) if cell)
    if _SUMMARY.fullmatch(word) and all(row[place] != word for row in rows[:-1]):
        raise InputError(
            f"{source}, line {lines[-1]} begins with '{word}', so it looks like a summary of the "
            "rows above. Remove it, or rename it if it is data."
        )
