"""A row as the page lays it out: fields, long texts and a picture."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from alcs_cdtm.io.kinds import CATEGORY, NUMBER, TEXT
from alcs_cdtm.labeling.file_session import FileSession
from alcs_cdtm.web.spreads import Spread, share_of_value

_MOST_FIELDS = 120
_LONGEST_FIELD = 80  # a column with a longer cell is laid out as text
_TEXT_SHOWN = 6000  # characters, until the whole is asked for
_PREVIEW_FIELDS, _PREVIEW_CHARACTERS, _BEFORE_MATCH = 5, 200, 50


class Cards:
    """Describes the rows of one pool. A column that holds answers is never shown or searched."""

    def __init__(self, session: FileSession) -> None:
        self._pool, self._id = session.pool, session.settings.id
        self._schema, self._pictures = session.schema, session.settings.image
        self.columns = list(session.shown(0))
        self._first = session.settings.show

    def card(self, row: int, *, whole: bool = False) -> dict[str, Any]:
        texts = []
        for name in self._texts:
            cell = self._pool[name][row]
            shown = cell if whole else cell[:_TEXT_SHOWN]
            texts.append({"name": name, "text": shown, "more": len(cell) - len(shown)})
        names = self._fields if whole else self._fields[:_MOST_FIELDS]
        return {
            "picture": self._picture(row),
            "texts": texts,
            "fields": [self._field(name, row) for name in names],
            "more_fields": len(self._fields) - len(names),
        }

    def preview(self, row: int, words: Sequence[str] = ()) -> dict[str, Any]:
        """Return a line's worth of a row, which includes the cells that hold the words."""
        names = [*self._texts, *self._fields[:_MOST_FIELDS]]
        cells = {name: cell for name in names if (cell := self._pool[name][row])}
        places = {name: _place_of_any(words, cell) for name, cell in cells.items()}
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
        if (spread := self._spreads.get(name)) and not spread.is_flag:
            field["spread"] = spread.of_row(row)
        elif spread or self._schema.kind_of(name) == CATEGORY:
            field["share"] = share_of_value(column, row)
        return field

    def _picture(self, row: int) -> str | None:
        """Return the picture's path as the pool spells it, or "" if the row's id says it."""
        name = next((name for name in self._pictures if self._pool[name][row]), None)
        return name and ("" if name == self._id else self._pool[name][row])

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
    def _spreads(self) -> dict[str, Spread]:
        shown = self._fields[:_MOST_FIELDS]
        numbers = (f for f in self._schema.features if f.kind == NUMBER and f.name in shown)
        columns = ((feature.name, feature.read(self._pool)) for feature in numbers)
        return {
            name: Spread(self._pool[name], values)
            for name, values in columns
            if not np.isnan(values).all()
        }


def _place_of_any(words: Sequence[str], cell: str) -> int:
    places = (cell.lower().find(word.lower()) for word in words)
    return min((place for place in places if place >= 0), default=-1)


def _excerpt(cell: str, place: int) -> str:
    """Return the text around a place, from the start of a word if there are spaces."""
    start = 0
    if len(cell) > _PREVIEW_CHARACTERS and place > _BEFORE_MATCH:
        start = cell.find(" ", place - _BEFORE_MATCH, place) + 1 or place - _BEFORE_MATCH
    end = start + _PREVIEW_CHARACTERS
    return "…" * bool(start) + cell[start:end] + "…" * (end < len(cell))
