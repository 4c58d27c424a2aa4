"""Files as earlier code wrote them. Never write them again.

stored/second/ has the first journal of version 2 and model files of version 1. Commit d9134e4 wrote
all the others.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

STORED = Path(__file__).with_name("stored")
# What that commit went on to ask, and to predict, from the same files.
CONTINUED = json.loads((STORED / "labels/continued.json").read_text())


@pytest.fixture
def opened(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda name: shutil.copytree(STORED / name, tmp_path, dirs_exist_ok=True)


def stored_cells():
    with closing(sqlite3.connect("store.sqlite")) as store:
        return {key for (key,) in store.execute("SELECT key FROM results")}


def test_an_output_folder_is_checked_and_run_again_and_its_store_keeps_its_cells(
    opened, run, cells
):
    opened("results")
    before, summary = stored_cells(), cells("summary.csv").query("metric != 'seconds'")
    assert "table2: incomplete; 8 cells compared" in run("check .").stdout
    run("run table2 --datasets glass,ecoli --methods ALEC,ALCS --out . -j1")
    assert len(before) == 4 and before <= stored_cells()
    assert cells("summary.csv").query("metric != 'seconds'").equals(summary)


@pytest.mark.parametrize("kind", CONTINUED)
def test_a_half_done_pool_goes_on_in_the_same_order(opened, run, cells, kind):
    opened("labels")
    labels = Path(f"{kind}.labels.csv")
    before = labels.read_text()
    said = run(f"label pool.{kind} --out {labels} --oracle truth --budget 24").stderr
    assert "Resuming after 10 answers" in said and "edited" not in said
    assert labels.read_text().startswith(before)
    assert list(cells(labels).row.astype(int)) == CONTINUED[kind]["rows"]


@pytest.mark.parametrize("kind", CONTINUED)
def test_named_methods_predict_from_old_labels_as_they_did(opened, run, cells, kind):
    opened("labels")
    named = "--learner SVM-scale --method LocalThreshold"
    run(f"predict pool.{kind} --labels {kind}.labels.csv {named} --out p.csv")
    assert " ".join(cells("p.csv").prediction) == CONTINUED[kind]["predictions"]


@pytest.mark.parametrize("kind", CONTINUED)
def test_an_open_batch_is_taken_in(opened, run, cells, kind):
    opened("labels")
    batch, answers = f"{kind}.batch.{kind}", ["ok", "fraud", "?", "007"]
    if kind == "csv":
        rows = list(cells(batch).row)
        cells(batch).assign(label=answers).to_csv(batch, index=False)
    else:
        book = openpyxl.load_workbook(batch)
        rows = [str(cell.value) for cell in book.active["A"][1:]]
        for line, answer in enumerate(answers, start=2):
            book.active.cell(line, 2, answer).data_type = "s"
        book.save(batch)
    run(f"label pool.{kind} --out {kind}.labels.csv --batch {batch}")
    taken = cells(f"{kind}.labels.csv")[10:]
    assert (list(taken.row), list(taken.label)) == (rows, ["ok", "fraud", "", "007"])


def test_a_journal_with_a_seed_and_a_formula_for_a_label_resumes(opened, run, cells):
    opened("small_labels")
    result = run("label pool.csv --out labels.csv", "last")
    assert list(cells("labels.csv").label) == ["ok", "007", "", "'=odd", "last"]
    assert "edited" not in result.stderr and "takes over" not in result.stderr


def test_numeric_classes_of_an_arff_pool_keep_the_spelling_of_their_first_labels(
    opened, run, cells
):
    opened("arff_labels")
    run("label pool.arff --out labels.csv --oracle class --budget 12")
    assert len(cells("labels.csv")) == 12 and set(cells("labels.csv").label) == {"0.0", "1.0"}


@pytest.mark.parametrize("name", ["blend", "named"])
def test_a_model_file_predicts_as_it_did(opened, run, name):
    opened("second")
    run(f"predict '{STORED}/labels/pool.csv' --model {name}.model --out p.csv")
    then, now = pd.read_csv(f"{name}.csv", dtype=str), pd.read_csv("p.csv", dtype=str)
    assert now.prediction.equals(then.prediction)
    last = then.columns[-1]
    np.testing.assert_allclose(now[last].astype(float), then[last].astype(float), atol=1e-5)


def test_a_second_journal_knows_its_records_its_audit_and_its_batch(opened, run, cells):
    opened("second")
    before = cells("labels.csv")
    cells(STORED / "labels/pool.csv")[::-1].to_csv("pool.csv", index=False)
    cells("batch.csv").assign(label="fine").to_csv("batch.csv", index=False)
    run("label pool.csv --out labels.csv --batch batch.csv")
    after = cells("labels.csv")
    assert after[:40].equals(before.assign(row=(89 - before.row.astype(int)).astype(str)))
    assert len(after) == 43
    assert "audit of 10 rows" in run("predict pool.csv --labels labels.csv").stdout
