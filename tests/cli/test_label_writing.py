"""Writing never harms a user's file, and a failure to write loses nothing."""

import os
import stat
import sys
from pathlib import Path

import pytest

BY_HAND = "label pool.csv --classes 3 --out l.csv --ignore truth"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes and links")


@pytest.mark.parametrize(
    ("command", "name", "content"),
    [
        ("predict pool.csv --label truth --out x.csv", "x.csv", "row,label\n1,ok\n"),
        ("predict pool.csv --label truth --metrics x.csv", "x.csv", '\ufeff"row";"label"\n1;ok\n'),
        ("predict pool.csv --label truth --save x", "x", '{"version": 1, "pool": {}}\n'),
        ("predict pool.csv --label truth --out x.csv", "x.csv", "ticket,label\n501,ok\n"),
        ("predict pool.csv --label truth --out x.jsonl", "x.jsonl", '{"row": 1, "label": "ok"}\n'),
        (f"{BY_HAND} --out x.csv", "x.csv", "row,prediction,label\n1,ok,\n"),
        (f"{BY_HAND} --out x.csv", "x.csv", "row,label,amount,age,region\n1,,2,3,north\n"),
        (f"{BY_HAND} --out x.csv", "x.csv", "one line of mine about a label\n"),
        (f"{BY_HAND} --batch x.csv", "x.previous.csv", "a,b\n1,2\n"),
        (
            "label x.previous.csv --classes 2 --batch x.csv",
            "x.previous.csv",
            "row,label,x\n1,a,3\n",
        ),
    ],
)
def test_no_file_of_the_users_is_overwritten(pool, run, command, name, content):
    Path(name).write_text(content, encoding="utf-8")
    run(command, status=2)
    assert Path(name).read_text(encoding="utf-8") == content


@posix
def test_the_label_file_keeps_its_mode_and_its_link_and_the_folder_is_synced(
    pool, run, monkeypatch
):
    run(BY_HAND, "ok")
    real = Path("l.csv").rename("real.csv")
    Path("l.csv").symlink_to(real)
    real.chmod(0o600)
    synced = []
    monkeypatch.setattr(os, "fsync", lambda fd: synced.append(stat.S_ISDIR(os.fstat(fd).st_mode)))
    run(BY_HAND, "fraud")
    assert Path("l.csv").is_symlink() and "fraud" in real.read_text()
    assert stat.S_IMODE(real.stat().st_mode) == 0o600 and synced == [False, False, True]


@pytest.mark.parametrize("number", [28, 30, 13], ids=["full", "read-only", "locked"])
def test_a_system_error_is_one_line_and_loses_nothing(pool, run, cells, monkeypatch, number):
    def fail(*_):
        raise OSError(number, os.strerror(number), ".hidden.tmp")

    run(BY_HAND, "ok")
    with monkeypatch.context() as patched:
        patched.setattr(Path, "replace", fail)
        line = run(BY_HAND, "fraud", status=2).stderr.splitlines()[-1]
    assert f"l.csv cannot be written: {os.strerror(number)}" in line and ".tmp" not in line
    assert ("open in another program" in line) == (number == 13) and not list(Path().glob(".*.tmp"))
    run(BY_HAND, "007")
    assert list(cells("l.csv").label) == ["ok", "007"]
