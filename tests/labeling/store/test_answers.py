import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from alcs_cdtm.labeling.batches import import_and_write_batch
from alcs_cdtm.labeling.file_session import FileSession
from alcs_cdtm.labeling.pool_file import open_for_labeling

LABEL = "label pool.csv --classes 3 --ignore truth --out l.csv"
OPTIONS = {"classes": 3, "method": "Random", "ignore": ["truth"]}


def session(**options):
    return FileSession(open_for_labeling(Path("pool.csv"), Path("l.csv"), OPTIONS), **options)


def test_terminals_and_batches_never_hold_the_same_row(pool, run, cells):
    first, second = session(labeller="A"), session(labeller="B")
    shown = [first.ask(), second.ask()]
    for name in "ab":
        run(f"{LABEL} --batch {name}.csv")
    held = [*shown, *cells("a.csv").row.astype(int), *cells("b.csv").row.astype(int)]
    assert len(set(held)) == 22
    for _ in range(20):
        first.tell(first.ask(), "ok")
        second.tell(second.ask(), "fraud")
    assert first.ask() is None and set(first.known) == set(range(60)) - set(held[2:])
    saved = cells("l.csv")
    assert list(saved.labeller) == ["A", "B"] * 20 and pd.to_datetime(saved.time).notna().all()
    record = json.loads(Path("l.csv.journal").read_text().splitlines()[-1])
    assert (record["by"], record["at"]) == ("B", saved.time.iloc[-1])


def test_undo_takes_back_only_ones_own_answer(pool):
    first, second = session(labeller="A"), session(labeller="B")
    first.tell(own := first.ask(), "ok")
    second.tell(other := second.ask(), "fraud")
    assert (first.undo().row, first.undo()) == (own, None)
    assert session(labeller="B").undo().row == other


def test_a_disagreement_is_listed_until_it_is_settled_and_the_rest_is_taken(pool, run, cells):
    run(f"{LABEL} --batch a.csv --batch-size 3")
    rows = list(cells("a.csv").row)
    cells("a.csv").assign(label="ok").to_csv("copy.csv", index=False)
    cells("a.csv").assign(label=["fraud", "ok", ""]).to_csv("a.csv", index=False)
    run(f"{LABEL} --batch a.csv --labeller A --budget 2")
    said = run(f"{LABEL} --batch copy.csv --labeller B --budget 2").stderr
    assert f"row {rows[0]} ({pool.ticket[int(rows[0])]}): 'fraud' (A) against 'ok' (B)" in said
    assert (
        list(cells("l.csv").label) == ["fraud", "ok", "ok"] and "Disagreement" in run(LABEL).stderr
    )
    assert "Disagreement" not in run(f"{LABEL} --correct {rows[0]} ok").stderr
    assert list(cells("l.csv").label) == ["ok"] * 3


WRITER = """
import os, sys, time
from pathlib import Path
from alcs_cdtm.labeling.file_session import FileSession
from alcs_cdtm.labeling.pool_file import open_for_labeling

def label(name):
    source = open_for_labeling(Path("pool.csv"), Path("l.csv"), {"classes": 2, "method": "Random"})
    session = FileSession(source)
    while (row := session.ask()) is not None:
        session.tell(row, name)
        os.write(1, f"{row} {name}\\n".encode())

# Each life is forked, which saves importing the libraries again.
for life, seconds in enumerate(sys.argv[2:]):
    if not (child := os.fork()):
        label(f"{sys.argv[1]}-{life}")
        os._exit(0)
    time.sleep(float(seconds))
    os.kill(child, 9)
    assert os.waitpid(child, 0)[1] in (0, 9)
label(sys.argv[1])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the writers are forked")
def test_four_writers_that_are_killed_at_random_keep_every_acknowledged_answer(
    tmp_path, monkeypatch, cells
):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"x": np.random.default_rng(0).normal(size=1000)}).to_csv("pool.csv", index=False)
    moments = random.Random(0)
    lives = {name: [f"{moments.uniform(0.05, 0.8):.3f}" for _ in range(12)] for name in "abcd"}
    writers = [
        subprocess.Popen([sys.executable, "-c", WRITER, name, *seconds], stdout=subprocess.PIPE)
        for name, seconds in lives.items()
    ]
    acknowledged = [
        line.split() for w in writers for line in w.communicate()[0].decode().splitlines()
    ]
    assert [writer.returncode for writer in writers] == [0] * 4
    saved = dict(cells("l.csv")[["row", "label"]].to_numpy())
    assert len(saved) == 1000 and len(dict(acknowledged)) == len(acknowledged) >= 1000 - 4 * 12
    assert dict(acknowledged).items() <= saved.items()
    assert len({label for label in saved.values() if "-" in label}) > 4


UNANSWERED = object()
CLASSES = st.sampled_from(["ok", "007", "=odd", "NA", "a, b"])


class AgainstADictionary(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.path, self.sheet = (Path(self.folder.name, name) for name in ("pool.csv", "b.xlsx"))
        keys = [f"T{row}" for row in range(200)]
        pd.DataFrame({"id": keys, "x": np.sqrt(np.arange(200))}).to_csv(self.path, index=False)
        self.expected, self.undoable, self.batched = {}, [], []
        self.session = FileSession(
            open_for_labeling(self.path, None, {"classes": 3, "method": "BalancedCover"})
        )

    def teardown(self):
        self.session.close()
        self.folder.cleanup()

    @rule(label=CLASSES | st.none())
    def answer_or_skip(self, label):
        row = self.session.ask()
        assert row not in self.expected and row not in self.batched
        self.session.tell(row, label)
        self.expected[row] = label
        self.undoable.append((row, UNANSWERED))

    @rule()
    def undo(self):
        act = self.session.undo()
        if not self.undoable:
            assert act is None
            return
        row, before = self.undoable.pop()
        assert act.row == row
        self.expected[row] = before
        if before is UNANSWERED:
            del self.expected[row]

    @precondition(lambda self: self.expected)
    @rule(label=CLASSES, data=st.data())
    def correct(self, label, data):
        row = data.draw(st.sampled_from(list(self.expected)))
        self.session.correct(row, label)
        self.undoable.append((row, self.expected[row]))
        self.expected[row] = label

    @rule(labels=st.lists(CLASSES | st.sampled_from(["", "?"]), min_size=3, max_size=3))
    def batch(self, labels):
        if self.sheet.exists():
            book = openpyxl.load_workbook(self.sheet)
            for line, (row, label) in enumerate(zip(self.batched, labels, strict=True), start=2):
                book.active.cell(line, 2, label).data_type = "s"
                if label:
                    self.expected[row] = None if label == "?" else label
                    self.undoable.append((row, UNANSWERED))
            book.save(self.sheet)
        import_and_write_batch(self.session, self.sheet, 3, None)
        self.batched = list(pd.read_excel(self.sheet).row)

    @rule()
    def restart(self):
        self.session.close()
        self.session = FileSession(open_for_labeling(self.path))

    @invariant()
    def memory_and_disk_agree(self):
        assert list(self.session.known.items()) == list(self.expected.items())
        saved = pd.read_csv(self.session.store.path, dtype={"label": str}, keep_default_na=False)
        labels = [label.removeprefix("'") or None for label in saved.label]
        assert list(zip(saved.row, labels, strict=True)) == list(self.expected.items())
        assert list(saved.id) == [f"T{row}" for row in self.expected]


TestAgainstADictionary = AgainstADictionary.TestCase
TestAgainstADictionary.settings = settings(
    derandomize=True,
    deadline=None,
    max_examples=15,
    stateful_step_count=25,
    suppress_health_check=list(HealthCheck),
)
