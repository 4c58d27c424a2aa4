"""Cells that are more than a number: texts, pictures and a user's own vectors.

Among a table's values such a cell is a *key*, a number from the hash of its content. So rows can be
split, joined, shuffled and compared as ever. `ContentLookup` finds a key's content.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from alcs_cdtm.errors import InputError
from alcs_cdtm.features.encoders.pictures import picture_vectors
from alcs_cdtm.features.encoders.record import Encoder
from alcs_cdtm.features.encoders.sentences import sentence_vectors
from alcs_cdtm.features.encoders.vector_cache import content_digest
from alcs_cdtm.io.table import Table
from alcs_cdtm.wording import listed

UNREADABLE = -1.0  # the key of a picture that is left out; a blank is NaN
_KEY_BITS = 53


class ContentLookup:
    """The texts and vectors of one column, in all tables that were read. It is never saved.

    Attributes
    ----------
    notes : what could not be read of the column in the latest table.
    """

    def __init__(self) -> None:
        self.notes: list[str] = []
        self._places: dict[float, int] = {}
        self._texts: list[str] = []
        self._vectors = np.zeros((0, 0), np.float32)

    def __eq__(self, other: object) -> bool:
        """Let two schemas be equal whichever tables they have read."""
        return isinstance(other, ContentLookup)

    @property
    def width(self) -> int:
        return int(self._vectors.shape[1])

    def texts(self, keys: np.ndarray) -> list[str]:
        return ["" if place < 0 else self._texts[place] for place in self._find(keys).tolist()]

    def vectors(self, keys: np.ndarray, width: int) -> np.ndarray:
        """Return a row for each key; zeros for a blank."""
        places = self._find(keys)
        is_held = places >= 0
        vectors = np.zeros((len(keys), width), np.float32)
        if is_held.any():
            vectors[is_held] = self._vectors[places[is_held]]
        return vectors

    def read_texts(self, table: Table, name: str, encoder: Encoder) -> np.ndarray:
        distinct, codes_by_row, _ = table[name].distinct
        return self.add_texts(distinct.to_pylist(), encoder)[codes_by_row]

    def add_texts(self, cells: Sequence[str], encoder: Encoder) -> np.ndarray:
        """Return the key of each of the distinct `cells`."""
        texts = [cell for cell in cells if cell]
        digests = [content_digest(text.encode()) for text in texts]
        vectors = np.zeros((len(texts), 0), np.float32)
        if encoder.is_model:
            vectors = sentence_vectors(encoder, texts, digests)
        keys = np.full(len(cells), np.nan)
        keys[[cell != "" for cell in cells]] = self._add(digests, vectors, texts)
        return keys

    def read_pictures(self, table: Table, name: str, encoder: Encoder) -> np.ndarray:
        paths = picture_paths(table, name)
        read = picture_vectors(encoder, list(dict.fromkeys(paths.values())))
        faults = [f"{cell} ({read.faults[p]})" for cell, p in paths.items() if p in read.faults]
        self.notes = [f"left out {fault}" for fault in faults]
        if not read.digests and faults:
            reasons = listed(faults, most=3)
            raise InputError(
                f"{table.source}, column '{name}': no picture can be read: {reasons}. Paths count "
                f"from {table.folder.absolute()}."
            )
        keys = dict(zip(read.distinct, self._add(read.distinct, read.vectors), strict=True))
        by_cell = {cell: keys[read.digests[p]] for cell, p in paths.items() if p in read.digests}
        by_cell[""] = np.nan
        return np.array([by_cell.get(cell, UNREADABLE) for cell in table[name].tolist()])

    def read_vectors(self, vectors: np.ndarray) -> np.ndarray:
        return np.array(self._add([content_digest(row.tobytes()) for row in vectors], vectors))

    def _add(
        self, digests: Sequence[bytes], vectors: np.ndarray, texts: Sequence[str] = ()
    ) -> list[float]:
        keys = [_key(digest) for digest in digests]
        if not self._places.keys() >= set(keys):
            start = len(self._vectors)
            self._places = {key: start + place for place, key in enumerate(keys)} | self._places
            self._vectors = np.vstack([self._vectors, vectors]) if start else vectors
            self._texts += texts
        return keys

    def _find(self, keys: np.ndarray) -> np.ndarray:
        return np.array([self._places[key] if key >= 0 else -1 for key in keys.tolist()], dtype=int)


def _key(digest: bytes) -> float:
    """Turn a hash's first bits, as many as a float holds exactly, into a number from 0 to 1."""
    return (int.from_bytes(digest[:8]) >> (64 - _KEY_BITS)) / 2**_KEY_BITS


def picture_paths(table: Table, name: str) -> dict[str, Path]:
    """Return the path that each filled cell of the column stands for."""
    cells = table[name].distinct.texts.to_pylist()
    return {cell: table.path_of(cell) for cell in cells if cell}
