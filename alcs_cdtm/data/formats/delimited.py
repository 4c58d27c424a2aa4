"""Text whose columns are split by commas, semicolons, tabs, bars or spaces."""

import csv
import io
from collections import Counter
from contextlib import suppress
from itertools import islice

from alcs_cdtm.data.numerals import is_number
from alcs_cdtm.errors import InputError

# On a tie the comma comes last, since it also serves as a decimal mark: 1,5;2,5.
_SEPARATORS = "\t;|,"
_SAMPLE_ROWS = 100
_PADDING = " \t\r\n\0\u00a0\u202f\u3000\u200b\ufeff"


def split_rows(text: str, source: str) -> tuple[list[list[str]], list[int]]:
    """Return the rows of stripped cells, and the line on which each begins."""
    separator = _separator(text)
    lines = io.StringIO(text, newline=None)
    feed = (line.replace("\t", " ").strip() for line in lines) if separator == " " else lines
    # Unless strict, a quote left open would swallow the rows below it without a word.
    reader = csv.reader(feed, delimiter=separator, skipinitialspace=True, strict=True)
    rows, starts = [], [1]
    try:
        for row in reader:
            rows.append([cell.strip(_PADDING) for cell in row])
            starts.append(reader.line_num + 1)
    except csv.Error as error:
        raise InputError(
            f"{source}, line {starts[-1]}: a quoted value does not end properly ({error}). Close "
            "the quote right before the separator, and double any quote inside a value."
        ) from None
    return rows, starts[:-1]


def _separator(text: str) -> str:
    """Return the separator that splits the most of the first rows into one number of fields."""
    head = text[:2_000_000]
    lines = list(islice(filter(str.strip, io.StringIO(head, newline=None)), _SAMPLE_ROWS))
    agreeing = {}
    for separator in _SEPARATORS:
        widths: Counter[int] = Counter()
        with suppress(csv.Error):
            for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
                widths[len(row)] += len(row) > 1
        agreeing[separator] = max(widths.values(), default=0)
    best = max(agreeing, key=agreeing.__getitem__)
    # Spaces also stand inside text, so they separate only where they set numbers apart.
    spaced = sum(len(words := line.split()) > 1 and any(map(is_number, words)) for line in lines)
    return " " if 2 * spaced >= len(lines) > 2 * agreeing[best] else best
