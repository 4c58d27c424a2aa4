"""The results store: one SQLite file that survives a kill and is shared between configs."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from alcs_cdtm.errors import InputError

FORMAT_VERSION = 1


class Store:
    """JSON values by key. Only the parent process writes, one transaction per task."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def get(self, keys: Iterable[str]) -> dict[str, Any]:
        """Return the values of those keys that are stored."""
        query = "SELECT key, value FROM results WHERE key IN (SELECT value FROM json_each(?))"
        rows = self._connection.execute(query, [json.dumps(list(keys))])
        return {key: json.loads(value) for key, value in rows}

    def put(self, entries: Iterable[tuple[str, str, Any]]) -> None:
        """Store every (key, description, value), or none of them."""
        rows = [(key, description, json.dumps(value)) for key, description, value in entries]
        with self._connection:
            self._connection.executemany("INSERT OR REPLACE INTO results VALUES (?, ?, ?)", rows)


@contextmanager
def open_store(path: Path) -> Iterator[Store]:
    """Open or create a store. One from a newer release is refused and left as it is."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=60)) as connection:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version > FORMAT_VERSION:
                raise InputError(
                    f"{path} has format {version}, and this release reads up to {FORMAT_VERSION}. "
                    "Upgrade alcs-cdtm, or give another --out."
                )
            # With a write-ahead log, a commit is safe from a kill without waiting for the disk.
            connection.executescript(f"""
                PRAGMA journal_mode = WAL;
                PRAGMA synchronous = NORMAL;
                CREATE TABLE IF NOT EXISTS results (
                    key TEXT PRIMARY KEY, description TEXT NOT NULL, value TEXT NOT NULL
                );
                PRAGMA user_version = {FORMAT_VERSION};
            """)
            yield Store(connection)
    except sqlite3.DatabaseError as error:
        raise InputError(
            f"Cannot use the results store {path}: {error}. Move it aside, or give another --out."
        ) from error
