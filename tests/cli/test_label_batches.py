"""Labelling in a spreadsheet."""

import stat
import sys
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from alcs_cdtm.labeling.batches import import_and_write_batch
from alcs_cdtm.labeling.file_session import FileSession
from alcs_cdtm.labeling.pool_file import open_for_labeling

BY_HAND = "label pool.csv --classes 3 --out l.csv --ignore truth"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes and links")


@pytest.mark.parametrize("name", ["b.csv", "b.xlsx"])
def test_batches_go_out_and_come_back(pool, run, cells, name):
    def fill(*labels):
        if name == "b.csv":
            batch = cells(name)
            batch.assign(label=labels)[::-1].to_csv(name, index=False, sep=";")
            return list(batch.row)
        book = openpyxl.load_workbook(name)
        for line, label in enumerate(labels, start=2):
            book.active.cell(line, 2, label).data_type = "s"  # As typed into a text cell.
        book.save(name)
        return [str(cell.value) for cell in book.active["A"][1:]]

    command = f"{BY_HAND} --batch {name} --batch-size 4 --budget 6"
    run(command)
    assert "no answers yet" in run(command).stderr
    first = fill("007", "?", "", "=x")
    assert f"Rows waiting in {name}: 3" in run(command).stdout
    second = fill("ok", "OK", "ok")
    assert "'ok' and 'OK' count as two classes" in run(command).stderr
    assert list(cells("l.csv").row) == [*first[:2], first[3], *second]
    assert list(cells("l.csv").label) == ["007", "", "'=x", "ok", "OK", "ok"]
    assert not Path(name).exists()


@pytest.mark.parametrize("dropped", [[], ["ticket"]], ids=["ids", "no ids"])
def test_a_sheet_sorted_without_its_row_numbers_is_refused(pool, run, cells, dropped):
    pool.drop(columns=dropped).to_csv("pool.csv", index=False)
    run(f"{BY_HAND} --batch b.csv")
    sheet = cells("b.csv").assign(label="ok")
    sheet[::-1].assign(row=list(sheet.row)).to_csv("b.csv", index=False)
    said = run(f"{BY_HAND} --batch b.csv", status=2).stderr
    assert f"line 2, column 'row' says {sheet.row[0]}" in said
    assert (f"row {sheet.row[9]}" if dropped else f"the id '{sheet.ticket[9]}'") in said
    kept = {name: list(sheet[name]) for name in ("row", "ticket") if name in sheet}
    sheet[::-1].assign(**kept).to_csv("b.csv", index=False)
    assert f"record of row {sheet.row[9]}" in run(f"{BY_HAND} --batch b.csv", status=2).stderr
    assert cells("l.csv").empty
    sheet.assign(amount=sheet.amount.astype(float).round())[::-1].to_csv("b.csv", index=False)
    run(f"{BY_HAND} --batch b.csv")
    assert list(cells("l.csv").row) == list(sheet.row)


def test_a_sheet_that_is_open_gets_a_plain_message(pool, run):
    run(f"{BY_HAND} --batch b.xlsx")
    Path("~$b.xlsx").touch()
    assert "open in a spreadsheet program" in run(f"{BY_HAND} --batch b.xlsx", status=2).stderr


def test_a_workbook_offers_the_known_classes_and_admits_new_ones(pool, run):
    run(BY_HAND, "ok", "a, b")
    run(f"{BY_HAND} --batch b.xlsx --show region")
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
    run(BY_HAND, "refund")
    run(f"{BY_HAND} --batch b.csv --batch-size 3")
    cells("b.csv").assign(label=["Refund", "refnud", "Refund"]).to_csv("b.csv", index=False)
    asked = []
    session = FileSession(open_for_labeling(Path("pool.csv"), Path("l.csv")))
    import_and_write_batch(
        session, Path("b.csv"), 1, lambda *pair: asked.append(pair) or len(asked) == 1
    )
    assert asked == [("Refund", "refund"), ("refnud", "refund")]
    assert list(cells("l.csv").label) == ["refund", "refund", "refnud", "refund"]
    cells("b.csv").assign(label="refunds").to_csv("b.csv", index=False)
    assert "--rename refunds refund" in run(f"{BY_HAND} --batch b.csv").stderr


@posix
def test_a_batch_keeps_its_mode_and_its_link(pool, run, cells):
    Path("b.csv").symlink_to("real.csv")
    run(f"{BY_HAND} --batch b.csv")
    cells("b.csv").assign(label="ok").to_csv("b.csv", index=False)
    Path("real.csv").chmod(0o600)
    run(f"{BY_HAND} --batch b.csv")
    assert Path("b.csv").is_symlink() and set(cells("real.csv").label) == {""}
    assert {stat.S_IMODE(Path(name).stat().st_mode) for name in ("b.csv", "b.previous.csv")} == {
        0o600
    }


def test_a_workbook_holds_numbers_as_numbers_where_no_digit_is_lost(own_folder, run, cells):
    columns = {
        "price": ["1.234,50", "-7,25", "10,00", ""],
        "fine": ["0,12345678901234568", "1,5", "2,5", "0,1234567890123456789"],
        "account": ["123456789012", "12345678901234567890", "5", "6"],
        "zip": ["01234", "90210", "01234", "90210"],
    }
    pd.DataFrame(columns).to_csv("pool.csv", index=False, sep=";")
    command = "label pool.csv --classes 2 --method Random --batch b.xlsx --out l.csv"
    run(command)
    book = openpyxl.load_workbook("b.xlsx")
    lines = sorted(book.active.iter_rows(min_row=2), key=lambda line: line[0].value)
    assert [[cell.value for cell in line[2:]] for line in lines] == [
        [1234.5, 0.12345678901234568, 123456789012, "01234"],
        [-7.25, 1.5, "12345678901234567890", "90210"],
        [10, 2.5, 5, "01234"],
        [None, "0,1234567890123456789", 6, "90210"],
    ]
    assert (lines[0][2].number_format, lines[0][4].number_format) == ("0.00", "0")
    for line, label in zip(lines, "abab", strict=True):
        line[1].value = label
    book.save("b.xlsx")
    run(command)
    assert "".join(cells("l.csv").sort_values("row").label) == "abab"


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_a_batch_saved_as_cp1252_is_read_or_gets_advice_that_works(pool, run, cells, encoding):
    command = f"{BY_HAND} --method Random --batch b.csv --batch-size 2"
    run(command)
    cells("b.csv").assign(label="Rückgabe").to_csv("b.csv", index=False, encoding=encoding)
    if encoding == "cp1252":
        said = run(command, status=2).stderr
        assert "b.csv, line 2" in said and "'CSV UTF-8'" in said and "--encoding" not in said
    run(f"{command} --encoding cp1252")
    assert list(cells("l.csv").label) == ["Rückgabe"] * 2
    assert "has no answers yet" in run(command).stderr


@pytest.mark.parametrize("separator", [",", ".", "\u00a0"])
def test_a_batch_may_come_back_with_grouped_thousands_and_a_remark(
    own_folder, run, cells, separator
):
    pd.DataFrame({"id": range(50_000, 53_000), "x": [0.5, 1.5] * 1500}).to_csv(
        "pool.csv", index=False
    )
    command = "label pool.csv --classes 2 --method Random --batch b.csv --batch-size 6 --out l.csv"
    run(command)
    batch = cells("b.csv").assign(label="late\npayment")
    expected = batch.row.tolist()
    for name in ("row", "id"):
        batch[name] = [f"{int(cell):,}".replace(",", separator) for cell in batch[name]]
    assert batch.row.str.contains(separator, regex=False).any()
    batch.loc[-1] = ["-", "", "-", "kg"]
    batch.sort_index().to_csv("b.csv", index=False)
    run(command)
    assert cells("l.csv").row.tolist() == expected and set(cells("l.csv").label) == {"late payment"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("row,label\n", "Delete it to get a new batch"),
        ("row,ticket\n3,500\n", "it has no column 'label'"),
        ("row,label\nthree,ok\n", "no batch has the row 'three' (line 2)"),
    ],
)
def test_a_spoilt_batch_is_refused_for_its_own_fault(pool, run, text, message):
    run(f"{BY_HAND} --method Random --batch b.csv")
    Path("b.csv").write_text(text)
    assert message in run(f"{BY_HAND} --batch b.csv", status=2).stderr
