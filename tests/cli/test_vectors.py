"""A user's own vectors through `label` and `predict`."""

from pathlib import Path

import numpy as np
import pytest

from tests.small_models import topic_vectors

pytestmark = pytest.mark.usefixtures("own_folder")

LABEL = "label pool.csv --classes 3 --oracle topic"


def test_vectors_are_remembered_and_a_model_needs_its_like(ticket_pool, run, share_right):
    np.save("v.npy", topic_vectors("pool.csv"))
    np.save("n.npy", topic_vectors("new.csv"))
    said = run(f"{LABEL} --embeddings v.npy").stderr
    assert "vectors of 40 numbers; left out body (the embeddings stand for it)" in said
    run("predict new.csv --train pool.csv --labels pool.labels.csv --embeddings n.npy --save m")
    assert share_right() == 1
    run(
        "predict new.csv --train pool.csv --label topic --train-embeddings v.npy --embeddings n.npy"
    )
    assert share_right() == 1
    assert "has none" in run("predict new.csv --model m", status=2).stderr
    alone = "predict new.csv --train pool.csv --label topic --embeddings n.npy"
    assert "--train-embeddings" in run(alone, status=2).stderr
    np.save("n.npy", topic_vectors("new.csv", width=50))
    assert "vectors of 50" in run("predict new.csv --model m --embeddings n.npy", status=2).stderr

    np.save("v.npy", topic_vectors("pool.csv")[::-1])
    assert "holds other vectors" in run(LABEL, status=2).stderr
    assert "take over" in run(f"{LABEL} --accept-changes").stderr
    Path("v.npy").unlink()
    assert "which is gone" in run(LABEL, status=2).stderr


def test_a_sorted_pool_does_not_go_on_with_its_old_vectors(ticket_pool, run):
    np.save("v.npy", topic_vectors("pool.csv"))
    run(f"{LABEL} --embeddings v.npy")
    ticket_pool[::-1].to_csv("pool.csv", index=False)
    for command in (LABEL, "predict pool.csv --labels pool.labels.csv"):
        assert "has not" in run(command, status=2).stderr
    np.save("v.npy", np.load("v.npy")[::-1])
    run(LABEL)


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        (np.ones((89, 4)), "89 vectors, but pool.csv has 90 rows"),
        (np.where(np.arange(90)[:, None] == 7, np.nan, np.ones(4)), "row 7 (from 0) holds a NaN"),
        (np.full((90, 4), 1e300), "row 0 (from 0) holds an infinite"),
        (np.ones(90), "its shape is (90,)"),
        (np.full((90, 2), "a"), "not a matrix of numbers"),
        (np.full((90, 2), None), "not a matrix of numbers"),
    ],
)
def test_faults_are_named(ticket_pool, run, matrix, message):
    np.save("v.npy", matrix)
    assert message in run(f"{LABEL} --embeddings v.npy", status=2).stderr
    assert not Path("pool.labels.csv").exists()
