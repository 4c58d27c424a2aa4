from pathlib import Path

import pandas as pd
import pytest

from alcs_cdtm.labeling.file_session import FileSession
from alcs_cdtm.labeling.pool_file import open_for_labeling

LABEL = "label pool.csv --classes 3 --oracle truth --out l.csv --budget"
BY_HAND = "label pool.csv --classes 3 --ignore truth --out l.csv"
LABELS, JOURNAL = Path("l.csv"), Path("l.csv.journal")


@pytest.fixture
def started(pool, run):
    run(f"{LABEL} 6")
    return LABELS.read_text()


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda pool: pool[1:], "it has 59 rows, and had 60"),
        (lambda pool: pool.assign(age=pool.age + (pool.index == 3)), "differ in: age."),
        (lambda pool: pool.drop(columns="ticket"), "columns are gone: ticket"),
        (lambda pool: pool.assign(x=pool.age), "columns are new: x"),
        (lambda pool: pool.rename(columns={"ticket": "t"}), "gone: ticket; columns are new: t"),
    ],
)
def test_a_changed_pool_is_refused_with_the_reason(started, pool, run, change, reason):
    journal = JOURNAL.read_bytes()
    change(pool).to_csv("pool.csv", index=False)
    assert reason in run(f"{LABEL} 9", status=2).stderr
    assert reason in run("predict pool.csv --labels l.csv", status=2).stderr
    assert (LABELS.read_text(), JOURNAL.read_bytes()) == (started, journal)


def test_a_pool_that_was_only_saved_again_is_the_same(started, pool, run):
    other = pool[pool.columns[::-1]].rename(columns=str.upper)
    other.to_csv("pool.csv", index=False, sep=";", decimal=",", float_format="%.4f")
    run(f"{LABEL} 7")
    pool.to_excel("pool.xlsx", index=False)
    run(f"{LABEL} 8".replace("pool.csv", "pool.xlsx"))
    assert LABELS.read_text().startswith(started) and LABELS.read_text().count("\n") == 9


def test_without_the_journal_labels_follow_their_ids(started, pool, run, cells):
    before = cells(LABELS)
    pool[::-1].to_csv("pool.csv", index=False)
    JOURNAL.unlink()
    assert "matched by ticket" in run(f"{LABEL} 6").stderr
    assert cells(LABELS).equals(before.assign(row=(59 - before.row.astype(int)).astype(str)))


def test_edits_and_added_columns_are_kept(started, run, cells):
    edited = cells(LABELS).assign(note=list("abcdef"))
    edited.loc[1, "label"] = "new"
    edited[:5][::-1].to_csv(LABELS, index=False, sep=";", encoding="utf-8-sig")
    said = run(f"{LABEL} 7").stderr
    assert "to 'new'" in said and "1 line deleted" in said
    assert "edited" not in run(f"{LABEL} 8").stderr
    assert cells(LABELS)[:5].equals(edited[:5]) and len(cells(LABELS)) == 8


def test_deleting_the_last_line_with_its_line_end_is_an_edit(started, run, cells):
    LABELS.write_text("\n".join(started.splitlines()[:-1]))
    assert "1 line deleted" in run("label pool.csv --out l.csv").stderr
    assert len(cells(LABELS)) == 5


def test_an_edit_during_a_session_is_not_overwritten(started, cells):
    session = FileSession(open_for_labeling(Path("pool.csv"), LABELS))
    row = session.ask()
    cells(LABELS).assign(label="edited").to_csv(LABELS, index=False)
    session.tell(row, "typed")
    assert list(cells(LABELS).label) == ["edited"] * 6 + ["typed"]


@pytest.mark.parametrize(
    ("path", "tear"),
    [
        (JOURNAL, lambda data: data[:-5]),
        (LABELS, lambda data: data[:-6]),
        (LABELS, lambda data: data + b"1"),
        (LABELS, lambda data: b""),
    ],
)
def test_a_torn_file_loses_nothing(started, run, path, tear):
    path.write_bytes(tear(path.read_bytes()))
    run("label pool.csv --out l.csv")
    assert LABELS.read_text() == started
    assert "edited" not in run("label pool.csv --out l.csv").stderr


@pytest.mark.parametrize(
    ("path", "edit", "message"),
    [
        (JOURNAL, lambda text: text.replace('"version": 2', '"version": 3'), "Upgrade"),
        (JOURNAL, lambda text: text + "[]\n", "line 9 is damaged"),
        (LABELS, lambda text: text + "60,ok,1\n", "line 8, column 'row'"),
        (LABELS, lambda text: text + "0,a,\n0,b,\n", "two different labels"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_left_alone(started, run, path, edit, message):
    path.write_text(edit(path.read_text()))
    before = LABELS.read_bytes(), JOURNAL.read_bytes()
    assert message in run(f"{LABEL} 9", status=2).stderr
    assert (LABELS.read_bytes(), JOURNAL.read_bytes()) == before


def test_deleting_the_label_file_starts_afresh_and_keeps_the_old_journal(started, run, cells):
    journal = JOURNAL.read_bytes()
    LABELS.unlink()
    run(f"{LABEL} 2")
    assert len(cells(LABELS)) == 2 and Path("l.csv.journal.1").read_bytes() == journal


def test_a_line_whose_id_is_another_rows_is_refused(cases, run):
    command = "label tickets.csv --classes 3 --ignore class"
    run(command, "ok")
    with Path("tickets.labels.csv").open("a") as file:
        file.write("7,refund,T505\n")
    assert "line 3, column 'ticket': row 7 is 'T507', not 'T505'" in run(command, status=2).stderr


def test_ids_that_a_spreadsheet_restyled_still_fit(pool, run, cells):
    pool.assign(ticket=[f"{ticket:06}" for ticket in pool.ticket]).to_csv("pool.csv", index=False)
    run(BY_HAND, "ok", "fraud")
    before = cells("l.csv")
    pd.read_csv("l.csv").to_csv("l.csv", index=False)
    run(BY_HAND)
    assert cells("l.csv").equals(before)


@pytest.mark.parametrize("label", ["cat", ""])
def test_shortening_the_last_label_is_an_edit(pool, run, cells, label):
    pool.drop(columns="ticket").to_csv("pool.csv", index=False)
    run(BY_HAND, "dog", "cats")
    Path("l.csv").write_text(Path("l.csv").read_text().replace("cats\n", label))
    run(BY_HAND)
    assert list(cells("l.csv").label) == ["dog", label]
