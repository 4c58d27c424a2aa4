"""Files as commit d9c5dc1 wrote them. Never write them again.

Each continued.json lists the rows that the commit went on to ask from the same files.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

STORED = Path(__file__).with_name("stored") / "d9c5dc1"
# The encoder is named again, as its folder is no longer where it was.
ENCODINGS = {
    "tfidf": "",
    "sentences": "--encoder encoder",
    "vectors": "--embeddings vectors.npy",
}


@pytest.fixture
def opened(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ALCS_CDTM_CACHE", str(tmp_path / "cache"))
    return lambda name: shutil.copytree(STORED / name, tmp_path, dirs_exist_ok=True)


def assert_released_columns_equal(now, then):
    expected = pd.read_csv(then)
    found = pd.read_csv(now).iloc[:, : expected.shape[1]]
    pd.testing.assert_frame_equal(found, expected, atol=1e-4)


def keys_in(database, table):
    with closing(sqlite3.connect(database)) as connection:
        return {key for (key,) in connection.execute(f"SELECT key FROM {table}")}


@pytest.mark.parametrize("name", ["blend", "cut", "rule"])
def test_a_model_of_a_table_predicts_as_it_did(opened, run, name):
    opened("labels")
    run(f"predict pool.csv --model {name}.model --out now.csv")
    assert_released_columns_equal("now.csv", f"{name}.csv")


def test_the_labels_train_the_same_model_and_give_the_same_estimates(opened, run):
    opened("labels")
    goal = "--objective recall=0.8 --positive fraud"
    run(f"predict pool.csv --labels labels.csv {goal} --save now.model --metrics metrics.csv")
    run("predict pool.csv --model now.model --out now.csv")
    assert_released_columns_equal("now.csv", "blend.csv")
    now, then = pd.read_csv("metrics.csv"), pd.read_csv("blend.metrics.csv")
    # The release's interval of a mean counted a class that the audit never met.
    is_corrected = (then["source"] == "audit") & then["class"].isna()
    now.loc[is_corrected, ["low", "high"]] = then.loc[is_corrected, ["low", "high"]]
    pd.testing.assert_frame_equal(now, then, atol=1e-4)


def test_a_pool_with_an_audit_and_an_open_batch_goes_on_in_the_same_order(opened, run):
    opened("labels")
    before = Path("labels.csv").read_text()
    run("label pool.csv --out labels.csv --oracle truth --budget 45")
    assert Path("labels.csv").read_text().startswith(before)
    assert list(pd.read_csv("labels.csv").row) == json.loads(Path("continued.json").read_text())


def test_the_open_batch_is_taken_in(opened, run, cells):
    opened("labels")
    batch = cells("batch.csv").assign(label="ok")
    batch.to_csv("batch.csv", index=False)
    run("label pool.csv --out labels.csv --batch batch.csv")
    assert list(cells("labels.csv").row[36:]) == list(batch.row)


@pytest.mark.parametrize("name", ENCODINGS)
def test_a_model_of_texts_predicts_as_it_did(opened, run, name):
    opened("texts")
    run(f"predict pool.csv --model {name}.model --out now.csv {ENCODINGS[name]}")
    assert_released_columns_equal("now.csv", f"{name}.csv")


@pytest.mark.parametrize("name", ENCODINGS)
def test_a_pool_of_texts_goes_on_in_the_same_order(opened, run, name):
    opened("texts")
    labels = f"{name}.labels.csv"
    run(f"label pool.csv --out {labels} --oracle topic --budget 30 {ENCODINGS[name]}")
    assert list(pd.read_csv(labels).row) == json.loads(Path("continued.json").read_text())[name]


def test_the_cached_vectors_are_used(opened, run):
    opened("texts")
    [cache] = Path("cache/vectors-1").iterdir()
    before = cache.read_bytes()
    run("predict pool.csv --model sentences.model --encoder encoder --out now.csv")
    assert list(Path("cache").rglob("*.sqlite")) == [cache] and cache.read_bytes() == before


def test_an_output_folder_is_compared_and_run_again_and_its_store_keeps_its_cells(
    opened, run, cells
):
    opened("results")
    results, predictions = (keys_in("store.sqlite", table) for table in ("results", "predictions"))
    summary = cells("summary.csv")
    assert "ODOC" in run("compare scores.csv --out compared").stdout
    run("run study.yaml --out . -j1")
    assert results and results <= keys_in("store.sqlite", "results")
    assert predictions and predictions <= keys_in("store.sqlite", "predictions")
    scores = "metric == 'g_mean'"
    assert cells("summary.csv").query(scores).equals(summary.query(scores))


def test_a_model_that_is_refitted_on_rows_with_copies_predicts_as_it_did(opened, run):
    opened("copies")
    run("predict new.csv --model rule.model --out now.csv --save again.model")
    assert_released_columns_equal("now.csv", "rule.csv")
    run("predict new.csv --model again.model --out now.csv")
    assert_released_columns_equal("now.csv", "rule.csv")
