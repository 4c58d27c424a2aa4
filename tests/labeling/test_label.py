import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

from alcs_cdtm.limits import Limits
from alcs_cdtm.selection import MAED

LABEL = "label pool.csv --classes 3 --out l.csv"
ORACLE = f"{LABEL} --oracle truth"
BY_HAND = f"{LABEL} --ignore truth"


def test_oracle_answers_with_the_users_rows_and_ids(pool, run, cells):
    Path("pool.csv").write_text(Path("pool.csv").read_text().replace("\n", "\n\n"))
    result = run(ORACLE)
    labels = cells("l.csv")
    asked = pool.iloc[labels.row.astype(int)]
    assert list(labels) == ["row", "label", "ticket"] and labels.row.nunique() == 15
    assert list(labels.label) == list(asked.truth)
    assert list(labels.ticket.astype(int)) == list(asked.ticket)
    assert "(amount, age); encoded as categories: region; left out ticket" in result.stderr
    assert f"fraud ({sum(asked.truth == 'fraud')})" in result.stdout


@pytest.mark.parametrize("method", ["BalancedCover", "ALCS", "Random", "DoubtCover"])
def test_resuming_gives_the_uninterrupted_order(pool, run, method):
    run(f"{ORACLE} --method {method} --seed 3 --budget 14 --out whole.csv")
    run(f"{ORACLE} --method {method} --seed 3 --budget 1")
    for budget in (2, 7, 14, 9):
        run(f"label pool.csv --out l.csv --oracle truth --budget {budget}")
    assert Path("l.csv").read_text() == Path("whole.csv").read_text()


def test_each_answer_is_on_disk_before_the_next_question(pool, run, cells):
    run(f"{ORACLE} --budget 8 --out whole.csv")
    answers = list(cells("whole.csv").label)
    command = [sys.executable, "-m", "alcs_cdtm", *BY_HAND.split()]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as process:
        process.stdin.write("\n".join(answers[:4]) + "\n")
        process.stdin.flush()
        assert any(line.startswith("Query 5") for line in process.stderr)
        process.kill()
    run(BY_HAND, *answers[4:])
    assert Path("l.csv").read_text() == Path("whole.csv").read_text()


def test_skip_undo_quit_and_more_classes_than_expected(pool, run, cells):
    typed = ["/undo", "NA", "", "/skip", "wrong", "/u", "None", "=1+1", "-1", "/q", "unread"]
    result = run(BY_HAND, *typed)
    assert list(cells("l.csv").label) == ["NA", "", "None", "'=1+1", "-1"]
    first = pool.iloc[int(cells("l.csv").row[0])]
    assert f"ticket  {first.ticket}\n  amount  {first.amount}\n" in result.stderr
    result = run(BY_HAND, "/undo")
    assert "(3; 3 expected): NA (1), None (1), =1+1 (1)" in result.stdout


def test_a_near_duplicate_is_queried(pool, run, cells):
    run(BY_HAND, "fraud", "Fraud", "y", "fruad", "n", "class1", "class2", "quit", "y", "unread")
    assert list(cells("l.csv").label) == ["fraud", "fraud", "fruad", "class1", "class2"]


def test_enter_alone_never_merges_two_words_and_short_codes_are_not_queried(pool, run, cells):
    run(BY_HAND, "normal", "abnormal", "", "n", "NORMAL", "", "im", "imU")
    assert list(cells("l.csv").label) == ["normal", "abnormal", "normal", "im", "imU"]


def test_column_options_add_up_over_runs_and_the_latest_wins(pool, run):
    said = run(f"{BY_HAND} --id amount --numeric ticket --ignore region").stderr
    assert "columns (ticket, age)." in said
    assert "column (ticket)." in run(f"{LABEL} --ignore AGE").stderr
    assert "categories: region." in run(f"{LABEL} --categorical region").stderr


def test_labels_that_the_method_would_not_have_asked_for_all_count(pool, run, cells):
    run(f"{ORACLE} --method Random --budget 9")
    before = cells("l.csv")
    for budget, method in enumerate(["BalancedCover", "ALCS", "KMeans"], start=10):
        assert "takes over" in run(f"{ORACLE} --method {method} --budget {budget}").stderr
        assert cells("l.csv")[:9].equals(before) and cells("l.csv").row.nunique() == budget


def test_the_oracle_column_stays_hidden_when_a_person_takes_over(pool, run):
    run(f"{ORACLE} --budget 2")
    assert "truth" not in run(LABEL, "/quit").stderr


def test_labels_in_the_pool_seed_the_loop_and_may_grow(pool, run, cells):
    for n_seeds in (30, 50):
        pool.assign(seen=pool.truth.where(pool.index < n_seeds)).to_csv("pool.csv", index=False)
        result = run(f"{ORACLE} --label seen --budget {n_seeds // 10}")
        assert f"Starting from {n_seeds} labels" in result.stderr
    rows = cells("l.csv").row.astype(int)
    assert len(rows) == 5 and rows.min() >= 30 and rows[3:].min() >= 50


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


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--out pool.csv", "would overwrite"),
        ("--out other.csv", "not a label file"),
        ("--batch other.csv", "not a batch"),
        ("--out nowhere/l.csv", "no folder nowhere"),
        ("--method alcss", "Did you mean 'ALCS'"),
        ("--numeric age --categorical age", "both name 'age'"),
        ("--numeric region", "line 2, column 'region'"),
        ("--id tickt", "Did you mean 'ticket'"),
        ("--ignore amount --ignore age --ignore region", "no column of numbers or categories"),
    ],
)
def test_mistakes_are_named_and_harm_no_file(pool, run, options, message):
    before = Path("pool.csv").read_bytes()
    Path("other.csv").write_bytes(before)
    assert message in run(f"{BY_HAND} {options}", status=2).stderr
    assert Path("pool.csv").read_bytes() == Path("other.csv").read_bytes() == before


def test_a_pool_past_the_limits_is_refused_before_any_file_exists(pool, run, monkeypatch):
    monkeypatch.setattr(MAED, "limits", Limits(50, 100, seconds=60, gib=1))
    message = run(f"{ORACLE} --method MAED", status=2).stderr
    assert "GiB" in message and "BalancedCover fits" in message
    assert [path.name for path in Path().iterdir()] == ["pool.csv"]
