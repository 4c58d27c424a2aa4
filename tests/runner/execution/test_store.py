import os
import sqlite3
import threading
from contextlib import closing

import pytest

from alcs_cdtm import InputError
from alcs_cdtm.runner.execution import store as module
from alcs_cdtm.runner.execution.store import open_store
from tests.commands import invoke, read, run

FORMAT_1 = """
    PRAGMA journal_mode = WAL;
    CREATE TABLE results (key TEXT PRIMARY KEY, description TEXT NOT NULL, value TEXT NOT NULL);
    INSERT INTO results VALUES ('k', 'ALCS', '{"scores": [["mnic", 0, Infinity]]}');
    INSERT INTO results VALUES ('torn', 'ALCS', '{"scores": [["mn');
    PRAGMA user_version = 1;
"""


@pytest.mark.skipif(os.name != "posix", reason="needs SQLite's unix file systems")
@pytest.mark.parametrize("vfs", ["unix", "unix-dotfile"], ids=["local", "no shared memory"])
def test_a_store_of_format_1_opens_whole_and_takes_more(tmp_path, monkeypatch, vfs):
    path, connect = tmp_path / "store.sqlite", sqlite3.connect
    with closing(connect(path)) as connection:
        connection.executescript(FORMAT_1)
    monkeypatch.setattr(
        module.sqlite3, "connect", lambda path, **_: connect(f"file:{path}?vfs={vfs}", uri=True)
    )
    with open_store(path) as store, open_store(path) as another_run:
        assert store.get(["k", "torn", "other"]) == {"k": {"scores": [["mnic", 0, float("inf")]]}}
        store.put([("new", "", [1])])
        assert another_run.get(["new"]) == {"new": [1]}
        assert [file.name for file in tmp_path.iterdir()] == ["store.sqlite"]


@pytest.mark.parametrize(
    "damage", ["'{'", "'[]'", "x'ff00'", "7", "replace(value, '\"mnic\", 0, ', '\"mnic\", 0, 9')"]
)
def test_a_damaged_value_is_computed_again(tmp_path, damage):
    text = "protocol: coverage\ndatasets: [glass]\nmethods: [ALEC, ALCS]"
    run(tmp_path, text)
    before = read(tmp_path / "out")
    with closing(sqlite3.connect(tmp_path / "out/store.sqlite")) as connection, connection:
        connection.execute(f"UPDATE results SET value = {damage} WHERE description LIKE 'ALCS%'")
    assert "1 cells computed, 1 reused" in run(tmp_path, text).stderr
    assert read(tmp_path / "out").equals(before)


@pytest.mark.parametrize("is_newer", [True, False])
def test_a_newer_or_damaged_store_is_refused_untouched(tmp_path, is_newer):
    store = tmp_path / "store.sqlite"
    if is_newer:
        with closing(sqlite3.connect(store)) as connection:
            connection.execute("PRAGMA user_version = 99")
    else:
        store.write_text("not a database" * 20)
    before = store.read_bytes()
    result = invoke("run", "table2", "--datasets", "glass", "--out", tmp_path)
    assert (result.exit_code, store.read_bytes()) == (2, before)
    assert "store.sqlite" in result.stderr


@pytest.mark.parametrize("transaction", ["BEGIN EXCLUSIVE", "BEGIN IMMEDIATE"])
def test_a_store_that_another_program_holds_is_not_called_damaged(
    tmp_path, monkeypatch, transaction
):
    monkeypatch.setattr("alcs_cdtm.runner.execution.store._LOCK_SECONDS", 0.05)
    path = tmp_path / "store.sqlite"
    with open_store(path) as store:
        store.put([("key", "", 1)])
    with closing(sqlite3.connect(path)) as other:
        other.execute(transaction)
        with pytest.raises(InputError, match="Another program holds") as refusal, open_store(path):
            pass
    assert "Move" not in str(refusal.value)
    with open_store(path) as store:
        assert store.get(["key"]) == {"key": 1}


def test_a_store_is_waited_for(tmp_path):
    path = tmp_path / "store.sqlite"
    with closing(sqlite3.connect(path, check_same_thread=False)) as other:
        other.execute("BEGIN EXCLUSIVE")
        threading.Timer(0.2, other.commit).start()
        with open_store(path) as store:
            assert store.get(["key"]) == {}
