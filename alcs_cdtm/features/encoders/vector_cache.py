"""Vectors on disk, by encoder and content, so that nothing is encoded twice."""

import hashlib
import os
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from alcs_cdtm.errors import InputError
from alcs_cdtm.features.encoders.record import Encoder
from alcs_cdtm.progress import tracked

CACHE_VARIABLE = "ALCS_CDTM_CACHE"
# It names the folder, so releases with other formats or other arithmetic never meet.
VERSION = 1
_STORED = np.dtype("<f2")
_KEYS_A_QUERY = 500
_WAIT_SECONDS = 60  # for another process that is writing


def cache_folder() -> Path:
    import pooch

    return Path(os.environ.get(CACHE_VARIABLE) or pooch.os_cache("alcs-cdtm")).expanduser()


def content_digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()[:16]


class CacheFile:
    """Bytes by key in an SQLite file, which several processes may use at once."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def get(self, keys: Sequence[bytes]) -> Iterator[tuple[bytes, bytes]]:
        """Yield the keys that are held, each with its value."""
        for start in range(0, len(keys), _KEYS_A_QUERY):
            some = keys[start : start + _KEYS_A_QUERY]
            query = f"SELECT key, value FROM items WHERE key IN ({','.join('?' * len(some))})"
            yield from self._database.execute(query, some).fetchall()

    def put(self, items: Mapping[bytes, bytes]) -> None:
        with self._database:
            self._database.executemany("INSERT OR IGNORE INTO items VALUES (?, ?)", items.items())


@contextmanager
def open_cache(name: str) -> Iterator[CacheFile]:
    path = cache_folder() / f"vectors-{VERSION}" / f"{content_digest(name.encode()).hex()}.sqlite"
    advice = f"Delete it, or set {CACHE_VARIABLE} to a folder with room to write."
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"The cache {path.parent} cannot be made: {error.strerror}. {advice}"
        ) from None
    try:
        with closing(sqlite3.connect(path, _WAIT_SECONDS)) as database:
            database.execute("CREATE TABLE IF NOT EXISTS items (key BLOB PRIMARY KEY, value BLOB)")
            yield CacheFile(database)
    except sqlite3.Error as error:
        raise InputError(f"The cache {path} cannot be used: {error}. {advice}") from None


def cached_vectors(
    encoder: Encoder,
    digests: Sequence[bytes],
    encode: Callable[[Sequence[int]], Mapping[int, np.ndarray]],
    step: int,
) -> np.ndarray:
    """Return a vector of unit length for each of the distinct `digests`.

    `encode` gets the positions of those that the cache lacks, `step` at a time, and each step is
    saved at once. A position that it leaves out gets zeros.
    """
    places = {digest: place for place, digest in enumerate(digests)}
    vectors = np.zeros((len(digests), 0), _STORED)  # the first vector will tell the width
    is_missing = np.ones(len(digests), dtype=bool)

    def keep(digest: bytes, stored: bytes) -> None:
        nonlocal vectors
        if not vectors.size:
            vectors = np.zeros((len(digests), len(stored) // _STORED.itemsize), _STORED)
        vectors[places[digest]] = np.frombuffer(stored, _STORED)
        is_missing[places[digest]] = False

    with open_cache(encoder.identity) as cache:
        for digest, stored in cache.get(digests):
            keep(digest, stored)
        missing = np.flatnonzero(is_missing).tolist()
        for start in tracked(range(0, len(missing), step), "Encoding"):
            encoded = encode(missing[start : start + step])
            items = {digests[place]: _packed(vector, encoder) for place, vector in encoded.items()}
            cache.put(items)
            for digest, stored in items.items():
                keep(digest, stored)
    return vectors


def _packed(vector: np.ndarray, encoder: Encoder) -> bytes:
    length = np.sqrt(vector @ vector)
    if not 0 < length < np.inf:
        raise InputError(f"The encoder {encoder.name} gives no finite vector. Name another.")
    return (vector / length).astype(_STORED).tobytes()
