import sys
from pathlib import Path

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
    for n_initial in (30, 50):
        pool.assign(seen=pool.truth.where(pool.index < n_initial)).to_csv("pool.csv", index=False)
        result = run(f"{ORACLE} --label seen --budget {n_initial // 10}")
        assert f"Starting from {n_initial} labels" in result.stderr
    rows = cells("l.csv").row.astype(int)
    assert len(rows) == 5 and rows.min() >= 30 and rows[3:].min() >= 50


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


def test_a_class_of_the_pools_own_labels_can_be_renamed(pool, run, cells):
    pool.assign(seen=pool.truth[:30]).to_csv("pool.csv", index=False)
    assert "007" not in run(f"{BY_HAND} --label seen --rename 007 fraud").stdout
    run("predict pool.csv --labels l.csv --out p.csv")
    assert set(cells("p.csv").prediction) == {"ok", "fraud"}


def test_columns_named_like_ours_do_not_clash(pool, run, cells):
    renamed = pool.rename(columns={"ticket": "time", "age": "label", "amount": "pool_label"})
    renamed.to_csv("pool.csv", index=False)
    run(f"{BY_HAND} --labeller A", "ok")
    run(f"{BY_HAND} --batch b.csv --batch-size 2")
    cells("b.csv").assign(label="ok").to_csv("b.csv", index=False)
    run(f"{BY_HAND} --batch b.csv")
    assert list(cells("l.csv")) == ["row", "label", "time", "labeller", "label_time"]
    assert len(cells("l.csv")) == 3


OWN_STRATEGY = """
import numpy as np
from alcs_cdtm.selection import Strategy

class Last(Strategy):
    def query(self, X, labelled, labels, model, n):
        assert model.predict_proba(X).shape == (len(X), len(set(labels)))
        return np.setdiff1d(np.arange(len(X)), labelled)[::-1][:n]
"""


def test_a_strategy_of_ones_own_chooses_the_rows_also_on_resuming(pool, run, cells, monkeypatch):
    monkeypatch.setattr("sys.path", list(sys.path))
    Path("own_strategy.py").write_text(OWN_STRATEGY)
    run("label pool.csv --classes 3 --oracle truth --budget 20 --method own_strategy:Last")
    run("label pool.csv --oracle truth --budget 22")
    *earlier, last = cells("pool.labels.csv")["row"].astype(int)
    assert last == max(set(range(len(pool))) - set(earlier))
    assert "is no selector" in run("label pool.csv --method os:getcwd", status=2).stderr
