import shutil
from pathlib import Path

import pandas as pd
import pytest

from alcs_cdtm.io.table import Table
from alcs_cdtm.labeling.file_session import FileSession
from alcs_cdtm.labeling.pool_file import open_for_labeling
from alcs_cdtm.labeling.store import answers
from alcs_cdtm.labeling.store.fingerprint import Fingerprint

LABEL = "label pool.csv --classes 3 --out l.csv"
ORACLE = f"{LABEL} --oracle truth --budget"


def save(frame):
    frame.to_csv("pool.csv", index=False)
    return frame.reset_index(drop=True)


def assert_labels_are_true(frame, labels, count):
    assert list(labels.label) == list(frame.truth[labels.row.astype(int)]) and len(labels) == count


@pytest.mark.parametrize("columns", [slice(None), slice(1, None)], ids=["ids", "no ids"])
@pytest.mark.parametrize(
    "change",
    [lambda pool: pool, lambda pool: pool[:40].sort_values("age"), lambda pool: pool[::-1]],
    ids=["appended", "sorted", "both"],
)
def test_labels_an_open_batch_and_an_audit_follow_their_records(pool, run, cells, change, columns):
    pool = pool.iloc[:, columns]
    old = save(pool[:40])
    run(f"{ORACLE} 8")
    run(f"{ORACLE} 8 --audit 5")
    run(f"{LABEL} --batch b.csv --batch-size 4")
    sheet = cells("b.csv")
    sheet.assign(label=list(old.truth[sheet.row.astype(int)])).to_csv("b.csv", index=False)
    new = save(change(pool))
    run("predict pool.csv --labels l.csv --out p.csv")
    assert_labels_are_true(new, cells("p.csv").query("label != ''"), 13)
    assert "follow their records" in run(f"{LABEL} --batch b.csv --budget 12").stderr
    assert "changed" not in run(f"{ORACLE} 15").stderr.replace("labels changed", "")
    assert_labels_are_true(new, cells("l.csv"), 20)
    assert list(cells("l.csv").audit) == [""] * 8 + ["yes"] * 5 + [""] * 7


def test_a_changed_record_is_named_and_its_label_follows_its_id_on_request(pool, run, cells):
    run(f"{ORACLE} 6")
    changed, gone = cells("l.csv").row.astype(int)[:2]
    pool.loc[changed, "age"] += 1
    new = save(pool.drop(gone)[::-1])
    said = run(f"{ORACLE} 6", status=2).stderr
    assert f"changed or new: {pool.ticket[changed]} (row" in said
    assert f"{pool.ticket[gone]} (was row {gone})" in said
    said = run(f"{ORACLE} 1 --accept-changes").stderr
    assert f"Gone from the pool: {pool.ticket[gone]}" in said
    labels = cells("l.csv")
    assert list(labels.ticket[labels.row == ""]) == [str(pool.ticket[gone])]
    assert_labels_are_true(new, labels[labels.row != ""], 5)


def test_a_crash_before_the_new_row_numbers_are_written_moves_no_label(
    pool, run, cells, monkeypatch
):
    save(pool.drop(columns="ticket"))
    run(f"{ORACLE} 6")
    new = save(pool.drop(columns="ticket")[::-1])
    with monkeypatch.context() as patched, pytest.raises(TypeError):
        patched.setattr(answers, "write_atomically", None)
        run(f"{ORACLE} 6")
    assert "edited" not in run(f"{ORACLE} 7").stderr
    assert_labels_are_true(new, cells("l.csv"), 7)


@pytest.mark.parametrize("order", [1, -1], ids=["appended", "sorted too"])
def test_the_pool_of_a_first_journal_may_change_too(first_journal, run, cells, order):
    before, old_journal = cells("csv.labels.csv"), Path("csv.labels.csv.journal").read_text()
    extra = cells("pool.csv")[:5].assign(ticket=list("abcde"))
    new = save(pd.concat([cells("pool.csv"), extra])[::order])
    run("label pool.csv --out csv.labels.csv")
    after = cells("csv.labels.csv")
    assert after[["label", "ticket"]].equals(before[["label", "ticket"]])
    assert list(new.ticket[after.row.astype(int)]) == list(after.ticket)
    migrated = old_journal.replace('"version": 1', '"version": 2')
    assert Path("csv.labels.csv.journal").read_text().startswith(migrated)


def test_dates_tell_records_apart_in_any_style():
    def records(*days):
        return Fingerprint.of(
            Table.from_frame(pd.DataFrame({"day": days}), "t"), None, None
        ).records

    iso = records("2024-01-02", "2024-03-14")
    assert iso == records("1/2/2024", "3/14/2024") == records("02.01.24", "14 Mar 2024")
    assert iso != records("2024-03-14", "2024-01-02")


@pytest.fixture
def first_journal(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parents[1] / "released/stored/labels", tmp_path / "old")
    monkeypatch.chdir(tmp_path / "old")
    return "label pool.csv --out csv.labels.csv"


def test_a_first_journal_cannot_prove_a_shuffle_so_it_asks_and_then_follows_ids(
    first_journal, run, cells
):
    sheet = cells("csv.batch.csv").assign(label=list("abcd"))
    sheet.to_csv("csv.batch.csv", index=False)
    new = save(cells("pool.csv").sample(frac=1, random_state=0))
    assert "--accept-changes" in run(first_journal, status=2).stderr
    run(f"{first_journal} --accept-changes --batch csv.batch.csv")
    labels = cells("csv.labels.csv")
    assert list(new.ticket[labels.row.astype(int)]) == list(labels.ticket)
    assert list(labels.ticket[10:]) == list(sheet.ticket) and list(labels.label[10:]) == list(
        "abcd"
    )


def test_the_open_batch_of_a_first_journal_is_not_handed_out_again(first_journal, run, cells):
    run(f"{first_journal} --batch b.csv")
    assert not set(cells("b.csv").row) & set(cells("csv.batch.csv").row)


def test_an_open_batch_follows_its_ids_and_an_answer_that_is_dropped_is_named(pool, run, cells):
    run(f"{LABEL} --ignore truth --batch b.csv --batch-size 4")
    sheet = cells("b.csv").assign(label=list("abcd"))
    sheet.to_csv("b.csv", index=False)
    save(pool.drop(int(sheet.row[3])).assign(extra=1)[::-1])
    said = run(f"{LABEL} --batch b.csv --accept-changes").stderr
    assert f"not taken: 'd' for row {sheet.row[3]}" in said
    assert cells("l.csv")[["label", "ticket"]].equals(sheet[["label", "ticket"]][:3])


@pytest.mark.parametrize(
    "keys",
    [[f"2024-01-02 {hour:02}:10" for hour in range(16)], ["abcd", "Abcd", "aBcd", "abCd"] * 4],
)
def test_records_that_differ_only_in_time_or_letter_case_keep_their_labels(pool, run, cells, keys):
    frame = save(pd.DataFrame({"key": keys, "x": [1, 2] * 8}).drop_duplicates())
    run(f"{LABEL} --id key", *"abc")
    before = cells("l.csv")
    new = save(frame.sort_values(["x", "key"], ascending=False))
    run(LABEL)
    assert list(new.key[cells("l.csv").row.astype(int)]) == list(before.key)


def test_an_open_terminal_goes_on_when_another_process_brings_a_changed_pool(pool, run, cells):
    save(pool[:40])
    session = FileSession(
        open_for_labeling(Path("pool.csv"), Path("l.csv"), {"classes": 3, "ignore": ["truth"]})
    )
    row = session.ask()
    new = save(pool[::-1])
    run(f"{LABEL} --batch b.csv")
    session.tell(row, pool.truth[row])
    session.tell(row := session.ask(), new.truth[row])
    assert_labels_are_true(new, cells("l.csv"), 2)
    assert len(session.pool) == 60 and str(row) not in set(cells("b.csv").row)
