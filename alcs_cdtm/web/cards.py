"""A row as the page lays it out: fields against their columns, long texts and a picture."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from alcs_cdtm.io.column import Column
from alcs_cdtm.io.kinds import CATEGORY, NUMBER, TEXT
from alcs_cdtm.io.picture_files import pixels, read_picture
from alcs_cdtm.io.references import CITATION, reference_at, reference_columns
from alcs_cdtm.labeling.file_session import FileSession
from alcs_cdtm.web.search import Term, plain

_MOST_FIELDS = 120
_LONGEST_FIELD = 80  # a column with a longer cell is laid out as text
_TEXT_SHOWN = 6000  # characters, until the whole is asked for
_PREVIEW_FIELDS, _PREVIEW_CHARACTERS, _BEFORE_MATCH = 5, 200, 50
_BARS = 24
_SAMPLE_ROWS = 20_000
_TAIL = 0.005  # so that one wild value does not squeeze the others into a single bar
_SHOWN_AS_THEY_ARE = ("JPEG", "PNG", "WEBP", "GIF")
_ON_ITS_SIDE = (5, 6, 7, 8)  # among the EXIF orientations
_LOSSLESS_SIDE = 512


class Histogram:
    """A number column's histogram. Values beyond its ends count in the outer bars."""

    def __init__(self, column: Column, values: np.ndarray) -> None:
        self._values = values
        rows = np.flatnonzero(~np.isnan(values))
        if len(rows) > _SAMPLE_ROWS:
            rows = np.random.default_rng(0).choice(rows, _SAMPLE_ROWS, replace=False)
        rows = rows[np.argsort(values[rows], kind="stable")]
        self._sorted = values[rows]
        self.is_flag = len(np.unique(self._sorted)) <= 2
        cut = int(_TAIL * len(rows))
        if self._sorted[cut] == self._sorted[-1 - cut]:
            cut = 0
        low, high = int(rows[cut]), int(rows[-1 - cut])
        self._low = values[low]
        span = values[high] - values[low]
        self._ends = [column[low], column[high]]
        is_whole = bool((self._sorted == np.round(self._sorted)).all())
        if is_whole:  # each bar gets as many whole numbers, or the bars would form a comb
            self._width = np.ceil((span + 1) / _BARS)
            self._n_bars = min(int(span // self._width) + 1, _BARS)
        else:
            self._width = span / _BARS or 1
            self._n_bars = _BARS
        counts = np.bincount(self._bar(self._sorted), minlength=self._n_bars)
        self._bars = np.sqrt(counts / counts.max()).round(2).tolist()  # keeps a thin tail in sight

    def of_row(self, row: int) -> dict[str, Any] | None:
        """Return the bars, the row's own, and the shares of the column below and above it."""
        if np.isnan(value := self._values[row]):
            return None
        below, up_to = (np.searchsorted(self._sorted, value, side) for side in ("left", "right"))
        return {
            "bars": self._bars,
            "bar": int(self._bar(value)),
            "ends": self._ends,
            "below": round(below / len(self._sorted), 4),
            "above": round(1 - up_to / len(self._sorted), 4),
        }

    def _bar(self, values: np.ndarray) -> np.ndarray:
        return np.clip((values - self._low) // self._width, 0, self._n_bars - 1).astype(int)


class Cards:
    """Describes the rows of one pool. A column that holds answers is never shown or searched."""

    def __init__(self, session: FileSession) -> None:
        self._pool = session.pool
        self._id = session.settings.id
        self._schema = session.schema
        self._pictures = session.settings.image
        self.columns = list(session.row_cells(0))
        self._first = session.settings.show
        # The parts of a reference that are shown in their usual layout, and not as fields.
        parts = reference_columns(self._pool) if session.source.holds_references else {}
        self._citation = {part: parts[part] for part in CITATION if parts.get(part) in self.columns}

    def card(self, row: int, *, whole: bool = False) -> dict[str, Any]:
        cited = self._citation.values()
        texts = []
        for name in (name for name in self._texts if name not in cited):
            cell = self._pool[name][row]
            shown = cell if whole else cell[:_TEXT_SHOWN]
            texts.append({"name": name, "text": shown, "more": len(cell) - len(shown)})
        fields = [name for name in self._fields if name not in cited]
        names = fields if whole else fields[:_MOST_FIELDS]
        reference = reference_at(self._pool, row) if cited else None
        return {
            "reference": reference and {part: getattr(reference, part) for part in self._citation},
            "picture": self._picture(row),
            "texts": texts,
            "fields": [self._field(name, row) for name in names],
            "more_fields": len(fields) - len(names),
        }

    def preview(self, row: int, terms: Sequence[Term]) -> dict[str, Any]:
        """Return a line's worth of a row, which includes the cells that hold the terms."""
        names = [*self._texts, *self._fields[:_MOST_FIELDS]]
        cells = {name: cell for name in names if (cell := self._pool[name][row])}
        places = {name: _place_of_any(terms, name, cell) for name, cell in cells.items()}
        kept = sorted(cells, key=lambda name: places[name] < 0)[:_PREVIEW_FIELDS]
        shown = [
            {"name": name, "text": _excerpt(cell, places[name]), "is_text": name in self._texts}
            for name, cell in cells.items()
            if name in kept
        ]
        return {"picture": self._picture(row), "cells": shown}

    def _field(self, name: str, row: int) -> dict[str, Any]:
        column = self._pool[name]
        field: dict[str, Any] = {"name": name, "value": column[row], "first": name in self._first}
        if (histogram := self._histograms.get(name)) and not histogram.is_flag:
            field["spread"] = histogram.of_row(row)
        elif histogram or self._schema.kind_of(name) == CATEGORY:
            field["share"] = share_of_value(column, row)
        return field

    def _picture(self, row: int) -> str | None:
        """Return the picture's path as the pool spells it, or "" if the row's id says it."""
        name = next((name for name in self._pictures if self._pool[name][row]), None)
        if name is None:
            return None
        return "" if name == self._id else self._pool[name][row]

    @cached_property
    def _texts(self) -> list[str]:
        written = (name for name in self.columns if self._pool[name].is_text)
        return [
            name
            for name in written
            if name not in self._pictures
            and (self._schema.kind_of(name) == TEXT or self._pool[name].width > _LONGEST_FIELD)
        ]

    @cached_property
    def _fields(self) -> list[str]:
        elsewhere = {self._id, *self._texts, *self._pictures[:1]}
        return [name for name in self.columns if name not in elsewhere]

    @cached_property
    def _histograms(self) -> dict[str, Histogram]:
        shown = self._fields[:_MOST_FIELDS]
        numbers = (f for f in self._schema.features if f.kind == NUMBER and f.name in shown)
        columns = ((feature.name, feature.read(self._pool)) for feature in numbers)
        return {
            name: Histogram(self._pool[name], values)
            for name, values in columns
            if not np.isnan(values).all()
        }


def _place_of_any(terms: Sequence[Term], column: str, cell: str) -> int:
    places = (plain(cell).find(term.word) for term in terms if term.column in (None, column))
    return min((place for place in places if place >= 0), default=-1)


def _excerpt(cell: str, place: int) -> str:
    """Return the text around a place, from the start of a word if there are spaces."""
    start = 0
    if len(cell) > _PREVIEW_CHARACTERS and place > _BEFORE_MATCH:
        start = place - _BEFORE_MATCH
        if (space := cell.find(" ", start, place)) >= 0:
            start = space + 1
    end = start + _PREVIEW_CHARACTERS
    opening = "…" if start else ""
    closing = "…" if end < len(cell) else ""
    return opening + cell[start:end] + closing


def share_of_value(column: Column, row: int) -> float:
    _, codes_by_row, counts = column.distinct
    return float(counts[codes_by_row[row]] / len(codes_by_row))


def picture_to_show(path: Path, side: int) -> tuple[bytes, str]:
    """Return the content and its media type. A picture far larger than `side` is scaled to it."""
    from PIL import ExifTags, Image

    pixels(path, 1)  # says why a picture cannot be read, which a browser would not
    with Image.open(BytesIO(content := read_picture(path))) as picture:
        longer = max(picture.size)
        is_plain = picture.mode in ("RGB", "L", "P") and not picture.has_transparency_data
        if picture.format in _SHOWN_AS_THEY_ARE and is_plain and longer <= 2 * side:
            return content, Image.MIME[picture.format]
        side = min(side, longer)
        width, height = (max(round(each * side / longer), 1) for each in picture.size)
        with suppress(Exception):  # odd tags may raise anything, and then `pixels` does not turn it
            is_turned = picture.getexif().get(ExifTags.Base.Orientation) in _ON_ITS_SIDE
            if is_turned and picture.format != "TIFF":  # whose size is given upright
                width, height = height, width
    # These are the pixels that the model sees, with their proportions given back.
    shown = BytesIO()
    kind = "PNG" if side <= _LOSSLESS_SIDE else "JPEG"
    Image.fromarray(pixels(path, side)).resize((width, height)).save(shown, kind, quality=90)
    return shown.getvalue(), Image.MIME[kind]
