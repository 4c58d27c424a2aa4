"""The results store: one SQLite file that survives a kill and is shared between configs."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from alcs_cdtm.errors import InputError
from alcs_cdtm.progress import busy

FORMAT_VERSION = 2  # which adds the table of predictions
_LOCK_SECONDS = 60
_WAITING = "Waiting for another program to let go of the results store"


class Store:
    """JSON values and predictions by key. Only the parent process writes, a task at a time."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def get(self, keys: Iterable[str]) -> dict[str, Any]:
        """Return the values of those keys that are stored. A damaged one counts as missing."""
        query = """
            SELECT key, CAST(value AS BLOB), crc FROM results LEFT JOIN checksums USING (key)
            WHERE key IN (SELECT value FROM json_each(?))
        """
        values = {}
        for key, text, crc in self._connection.execute(query, [json.dumps(list(keys))]):
            # The first release wrote no checksums.
            if crc is None or crc == zlib.crc32(text):
                with suppress(ValueError):
                    values[key] = json.loads(text)
        return values

    def predictions(self, key: str) -> bytes | None:
        """Return a cell's predictions; None if they are missing or damaged."""
        query = "SELECT CAST(content AS BLOB), crc FROM predictions WHERE key = ?"
        content, crc = self._connection.execute(query, [key]).fetchone() or (b"", None)
        return content if crc == zlib.crc32(content) else None

    def put(
        self,
        entries: Iterable[tuple[str, str, Any]],
        predictions: Mapping[str, bytes] | None = None,
    ) -> None:
        """Store every (key, description, value) and the predictions, or none of them."""
        blobs = [(key, each, zlib.crc32(each)) for key, each in (predictions or {}).items()]
        rows = [(key, description, json.dumps(value)) for key, description, value in entries]
        checksums = [(key, zlib.crc32(text.encode())) for key, _, text in rows]
        with self._connection:
            self._connection.executemany("INSERT OR REPLACE INTO results VALUES (?, ?, ?)", rows)
            self._connection.executemany(
                "INSERT OR REPLACE INTO checksums VALUES (?, ?)", checksums
            )
            self._connection.executemany(
                "INSERT OR REPLACE INTO predictions VALUES (?, ?, ?)", blobs
            )


@contextmanager
def open_store(path: Path) -> Iterator[Store]:
    """Open or create a store. One from a newer release is refused and left as it is."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with _connected(path) as connection:
        with busy(_WAITING):
            _set_up(connection)
        yield Store(connection)


def stored_keys(path: Path) -> set[str]:
    """Return what a store holds, without creating it or changing its format."""
    if not (path.is_file() and path.stat().st_size):
        return set()
    with _connected(path) as connection:
        return {key for (key,) in connection.execute("SELECT key FROM results")}


@contextmanager
def _connected(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, timeout=_LOCK_SECONDS)) as connection:
            with busy(_WAITING):
                _check_version(connection, path)
            yield connection
    except sqlite3.DatabaseError as error:
        raise InputError(_explained(error, path)) from error


def _explained(error: sqlite3.DatabaseError, path: Path) -> str:
    """Only a damaged store is to be moved. A locked or a full one still holds good results."""
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF  # less its detail
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return (
            f"Another program holds the results store {path}, and has not let go in "
            f"{_LOCK_SECONDS} seconds. Close that program or let it finish, then run this again."
        )
    advice = "Check that its disk has room and can be written to"
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
        advice = "Move it aside"
    return f"Cannot use the results store {path}: {error}. {advice}, or give another `out`."


def _check_version(connection: sqlite3.Connection, path: Path) -> None:
    # A write-ahead log needs shared memory, which a network folder lacks, so a rollback journal
    # is used. A store that has such a log opens without shared memory while it is held alone.
    if _has_write_ahead_log(path):
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path} has format {version}, and this release reads up to {FORMAT_VERSION}. "
            "Upgrade alcs-cdtm, or give another `out`."
        )


def _set_up(connection: sqlite3.Connection) -> None:
    connection.executescript(f"""
        PRAGMA journal_mode = DELETE;
        PRAGMA locking_mode = NORMAL;
        PRAGMA synchronous = NORMAL;
        CREATE TABLE IF NOT EXISTS results (
            key TEXT PRIMARY KEY, description TEXT NOT NULL, value TEXT NOT NULL
        );
        CREATE TABLE IF NOT EXISTS checksums (key TEXT PRIMARY KEY, crc INTEGER NOT NULL);
        CREATE TABLE IF NOT EXISTS predictions (
            key TEXT PRIMARY KEY, content BLOB NOT NULL, crc INTEGER NOT NULL
        );
        PRAGMA user_version = {FORMAT_VERSION};
    """)


def _has_write_ahead_log(path: Path) -> bool:
    """Read the file's header, whose two bytes at this offset are 2 in that mode."""
    offset = 18
    with path.open("rb") as file:
        return file.read(offset + 2)[offset:] == b"\2\2"
