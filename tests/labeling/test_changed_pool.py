import shutil
from pathlib import Path

import pandas as pd
import pytest

from alcs_cdtm.data.table import Table
from alcs_cdtm.labeling import label_file
from alcs_cdtm.labeling.fingerprint import Fingerprint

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
    assert f"only the journal keeps their labels: {pool.ticket[gone]}" in said
    assert_labels_are_true(new, cells("l.csv"), 5)


def test_a_crash_before_the_new_row_numbers_are_written_moves_no_label(
    pool, run, cells, monkeypatch
):
    save(pool.drop(columns="ticket"))
    run(f"{ORACLE} 6")
    new = save(pool.drop(columns="ticket")[::-1])
    with monkeypatch.context() as patched, pytest.raises(TypeError):
        patched.setattr(label_file, "write_atomically", None)
        run(f"{ORACLE} 6")
    assert "edited" not in run(f"{ORACLE} 7").stderr
    assert_labels_are_true(new, cells("l.csv"), 7)


@pytest.mark.parametrize("order", [1, -1], ids=["appended", "sorted too"])
def test_the_pool_of_a_first_journal_may_change_too(tmp_path, monkeypatch, run, cells, order):
    shutil.copytree(Path(__file__).parents[1] / "released/stored/labels", tmp_path / "old")
    monkeypatch.chdir(tmp_path / "old")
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
        return Fingerprint.of(Table.from_frame(pd.DataFrame({"day": days}), "t"), None).records

    iso = records("2024-01-02", "2024-03-14")
    assert iso == records("1/2/2024", "3/14/2024") == records("02.01.24", "14 Mar 2024")
    assert iso != records("2024-03-14", "2024-01-02")
