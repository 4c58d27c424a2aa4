import os
import stat
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from alcs_cdtm.labeling.batches import exchange_batch
from alcs_cdtm.labeling.file_session import FileSession
from alcs_cdtm.labeling.pool_file import PoolFile

LABEL = "label pool.csv --classes 3 --ignore truth --out l.csv"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes and links")


@pytest.mark.parametrize("dropped", [[], ["ticket"]], ids=["ids", "no ids"])
def test_a_sheet_sorted_without_its_row_numbers_is_refused(pool, run, cells, dropped):
    pool.drop(columns=dropped).to_csv("pool.csv", index=False)
    run(f"{LABEL} --batch b.csv")
    sheet = cells("b.csv").assign(label="ok")
    sheet[::-1].assign(row=list(sheet.row)).to_csv("b.csv", index=False)
    said = run(f"{LABEL} --batch b.csv", status=2).stderr
    assert f"line 2, column 'row' says {sheet.row[0]}" in said
    assert (f"row {sheet.row[9]}" if dropped else f"the id '{sheet.ticket[9]}'") in said
    kept = {name: list(sheet[name]) for name in ("row", "ticket") if name in sheet}
    sheet[::-1].assign(**kept).to_csv("b.csv", index=False)
    assert f"record of row {sheet.row[9]}" in run(f"{LABEL} --batch b.csv", status=2).stderr
    assert cells("l.csv").empty
    sheet.assign(amount=sheet.amount.astype(float).round())[::-1].to_csv("b.csv", index=False)
    run(f"{LABEL} --batch b.csv")
    assert list(cells("l.csv").row) == list(sheet.row)


def test_a_line_whose_id_is_another_rows_is_refused(cases, run):
    command = "label tickets.csv --classes 3 --ignore class"
    run(command, "ok")
    with Path("tickets.labels.csv").open("a") as file:
        file.write("7,refund,T505\n")
    assert "line 3, column 'ticket': row 7 is 'T507', not 'T505'" in run(command, status=2).stderr


def test_ids_that_a_spreadsheet_restyled_still_fit(pool, run, cells):
    pool.assign(ticket=[f"{ticket:06}" for ticket in pool.ticket]).to_csv("pool.csv", index=False)
    run(LABEL, "ok", "fraud")
    before = cells("l.csv")
    pd.read_csv("l.csv").to_csv("l.csv", index=False)
    run(LABEL)
    assert cells("l.csv").equals(before)


@pytest.mark.parametrize("label", ["cat", ""])
def test_shortening_the_last_label_is_an_edit(pool, run, cells, label):
    pool.drop(columns="ticket").to_csv("pool.csv", index=False)
    run(LABEL, "dog", "cats")
    Path("l.csv").write_text(Path("l.csv").read_text().replace("cats\n", label))
    run(LABEL)
    assert list(cells("l.csv").label) == ["dog", label]


@pytest.mark.parametrize(
    ("command", "name", "content"),
    [
        ("predict pool.csv --label truth --out x.csv", "x.csv", "row,label\n1,ok\n"),
        ("predict pool.csv --label truth --metrics x.csv", "x.csv", '\ufeff"row";"label"\n1;ok\n'),
        ("predict pool.csv --label truth --save x", "x", '{"version": 1, "pool": {}}\n'),
        ("predict pool.csv --label truth --out x.csv", "x.csv", "ticket,label\n501,ok\n"),
        ("predict pool.csv --label truth --out x.jsonl", "x.jsonl", '{"row": 1, "label": "ok"}\n'),
        (f"{LABEL} --out x.csv", "x.csv", "row,prediction,label\n1,ok,\n"),
        (f"{LABEL} --out x.csv", "x.csv", "row,label,amount,age,region\n1,,2,3,north\n"),
        (f"{LABEL} --out x.csv", "x.csv", "one line of mine about a label\n"),
        (f"{LABEL} --batch x.csv", "x.previous.csv", "a,b\n1,2\n"),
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
    run(LABEL, "ok")
    real = Path("l.csv").rename("real.csv")
    Path("l.csv").symlink_to(real)
    real.chmod(0o600)
    synced = []
    monkeypatch.setattr(os, "fsync", lambda fd: synced.append(stat.S_ISDIR(os.fstat(fd).st_mode)))
    run(LABEL, "fraud")
    assert Path("l.csv").is_symlink() and "fraud" in real.read_text()
    assert stat.S_IMODE(real.stat().st_mode) == 0o600 and synced == [False, False, True]


@pytest.mark.parametrize("number", [28, 30, 13], ids=["full", "read-only", "locked"])
def test_a_system_error_is_one_line_and_loses_nothing(pool, run, cells, monkeypatch, number):
    def fail(*_):
        raise OSError(number, os.strerror(number), ".hidden.tmp")

    run(LABEL, "ok")
    with monkeypatch.context() as patched:
        patched.setattr(Path, "replace", fail)
        line = run(LABEL, "fraud", status=2).stderr.splitlines()[-1]
    assert f"l.csv cannot be written: {os.strerror(number)}" in line and ".tmp" not in line
    assert ("open in another program" in line) == (number == 13) and not list(Path().glob(".*.tmp"))
    run(LABEL, "007")
    assert list(cells("l.csv").label) == ["ok", "007"]


def test_a_sheet_that_is_open_gets_a_plain_message(pool, run):
    run(f"{LABEL} --batch b.xlsx")
    Path("~$b.xlsx").touch()
    assert "open in a spreadsheet program" in run(f"{LABEL} --batch b.xlsx", status=2).stderr


@pytest.mark.parametrize("code", ["\x1b[2J", "\x9b2J"])
def test_control_codes_are_shown_as_text(pool, run, code):
    odd = pool.assign(truth=pool.truth + code, region=pool.region + code)
    odd.rename(columns={"age": f"age{code}"}).to_csv("pool.csv", index=False, encoding="utf-8")
    results = [
        run(LABEL, "ok"),
        run(f"{LABEL} --show nothing", status=2),
        run("predict pool.csv --label truth"),
    ]
    for result in results:
        assert code[0] not in result.output and ascii(code)[1:-1] in result.output


def test_a_workbook_offers_the_known_classes_and_admits_new_ones(pool, run):
    run(LABEL, "ok", "a, b")
    run(f"{LABEL} --batch b.xlsx --show region")
    book = openpyxl.load_workbook("b.xlsx")
    [menu] = book.active.data_validations.dataValidation
    title, cells = menu.formula1.split("!")
    assert [cell.value for (cell,) in book[title][cells]] == ["a, b", "ok"]
    assert (str(menu.sqref), menu.showErrorMessage, book.active.freeze_panes) == (
        "B2:B11",
        False,
        "A2",
    )
    assert [cell.value for cell in book.active[1]][:3] == ["row", "label", "region"]


def test_a_near_duplicate_in_a_batch_is_queried(pool, run, cells):
    run(LABEL, "refund")
    run(f"{LABEL} --batch b.csv --batch-size 3")
    cells("b.csv").assign(label=["Refund", "refnud", "Refund"]).to_csv("b.csv", index=False)
    asked = []
    session = FileSession(PoolFile(Path("pool.csv"), Path("l.csv")))
    exchange_batch(session, Path("b.csv"), 1, lambda *pair: asked.append(pair) or len(asked) == 1)
    assert asked == [("Refund", "refund"), ("refnud", "refund")]
    assert list(cells("l.csv").label) == ["refund", "refund", "refnud", "refund"]
    cells("b.csv").assign(label="refunds").to_csv("b.csv", index=False)
    assert "--rename refunds refund" in run(f"{LABEL} --batch b.csv").stderr


def test_labels_are_corrected_and_classes_renamed_or_merged(pool, run, cells):
    run(LABEL, "ok", "bad", "odd one")
    row = cells("l.csv").row[0]
    typed = [f"/correct {row} very good", '/rename "odd one" bad', "/rename no x", "/correct x"]
    said = run(LABEL, *typed).stderr
    assert list(cells("l.csv").label) == ["very good", "bad", "bad"]
    assert "merged into 'bad'" in said and "no class 'no'" in said and "Write /correct" in said
    assert "Query" not in run(f"{LABEL} --rename bad fraud --correct {row} ?").stderr
    assert list(cells("l.csv").label) == ["", "fraud", "fraud"]


def test_a_class_of_the_pools_own_labels_can_be_renamed(pool, run, cells):
    pool.assign(seen=pool.truth[:30]).to_csv("pool.csv", index=False)
    assert "007" not in run(f"{LABEL} --label seen --rename 007 fraud").stdout
    run("predict pool.csv --labels l.csv --out p.csv")
    assert set(cells("p.csv").prediction) == {"ok", "fraud"}


def test_the_terminal_keeps_its_layout_and_shows_the_named_column_first(pool, run):
    rng = np.random.default_rng(0)
    wide = {f"c{place}": rng.integers(0, 10 ** rng.integers(1, 7, 60)) for place in range(20)}
    pool.assign(**wide).to_csv("pool.csv", index=False)
    screens = run(f"{LABEL} --show region", "a", "b", "c").stderr.split("Query")[1:]
    assert {screen.splitlines()[1].split()[0] for screen in screens} == {"region"}
    places = {tuple(line.find(" c19 ") for line in screen.splitlines()[1:9]) for screen in screens}
    assert len(screens) == 4 and len(places) == 1 and max(places.pop()) > 0


@posix
def test_a_batch_keeps_its_mode_and_its_link(pool, run, cells):
    Path("b.csv").symlink_to("real.csv")
    run(f"{LABEL} --batch b.csv")
    cells("b.csv").assign(label="ok").to_csv("b.csv", index=False)
    Path("real.csv").chmod(0o600)
    run(f"{LABEL} --batch b.csv")
    assert Path("b.csv").is_symlink() and set(cells("real.csv").label) == {""}
    assert {stat.S_IMODE(Path(name).stat().st_mode) for name in ("b.csv", "b.previous.csv")} == {
        0o600
    }


def test_columns_named_like_ours_do_not_clash(pool, run, cells):
    renamed = pool.rename(columns={"ticket": "time", "age": "label", "amount": "pool_label"})
    renamed.to_csv("pool.csv", index=False)
    run(f"{LABEL} --labeller A", "ok")
    run(f"{LABEL} --batch b.csv --batch-size 2")
    cells("b.csv").assign(label="ok").to_csv("b.csv", index=False)
    run(f"{LABEL} --batch b.csv")
    assert list(cells("l.csv")) == ["row", "label", "time", "labeller", "label_time"]
    assert len(cells("l.csv")) == 3
