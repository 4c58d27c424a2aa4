from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from alcs_cdtm.prediction import Model
from alcs_cdtm.workflows import label_pool

LABEL = "label pool.csv --classes 3 --oracle topic"


def vectors(path, width=40):
    codes = pd.read_csv(path).topic.map({"card": 0, "refund": 1, "app": 2})
    return np.eye(width)[codes] + np.random.default_rng(len(codes)).normal(
        0, 0.1, (len(codes), width)
    )


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("v.npy", lambda v, path: np.save(path, v.astype(np.float16))),
        ("v.npz", lambda v, path: np.savez(path, vectors=v)),
        ("v.csv", lambda v, path: np.savetxt(path, v, delimiter=",")),
        ("v.csv", lambda v, path: pd.DataFrame(v).to_csv(path)),
        ("v.csv", lambda v, path: pd.DataFrame({"vector": v.tolist()}).to_csv(path, index=False)),
        ("v.parquet", lambda v, path: pd.DataFrame({"vector": list(v)}).to_parquet(path)),
    ],
)
def test_each_form_of_file_gives_the_vectors(frame, name, write):
    from alcs_cdtm.io.own_vectors import with_vectors
    from alcs_cdtm.io.reader import read_table

    write(expected := vectors("pool.csv"), name)
    np.testing.assert_allclose(
        with_vectors(read_table("pool.csv"), name).vectors, expected, atol=1e-3
    )


def test_vectors_are_remembered_and_a_model_needs_its_like(frame, run, right):
    np.save("v.npy", vectors("pool.csv"))
    np.save("n.npy", vectors("new.csv"))
    said = run(f"{LABEL} --embeddings v.npy").stderr
    assert "vectors of 40 numbers; left out body (the embeddings stand for it)" in said
    run("predict new.csv --train pool.csv --labels pool.labels.csv --embeddings n.npy --save m")
    assert right() == 1
    run(
        "predict new.csv --train pool.csv --label topic --train-embeddings v.npy --embeddings n.npy"
    )
    assert right() == 1
    assert "has none" in run("predict new.csv --model m", status=2).stderr
    alone = "predict new.csv --train pool.csv --label topic --embeddings n.npy"
    assert "--train-embeddings" in run(alone, status=2).stderr
    np.save("n.npy", vectors("new.csv", width=50))
    assert "vectors of 50" in run("predict new.csv --model m --embeddings n.npy", status=2).stderr

    np.save("v.npy", vectors("pool.csv")[::-1])
    assert "holds other vectors" in run(LABEL, status=2).stderr
    assert "take over" in run(f"{LABEL} --accept-changes").stderr
    Path("v.npy").unlink()
    assert "which is gone" in run(LABEL, status=2).stderr


def test_a_sorted_pool_does_not_go_on_with_its_old_vectors(frame, run):
    np.save("v.npy", vectors("pool.csv"))
    run(f"{LABEL} --embeddings v.npy")
    frame[::-1].to_csv("pool.csv", index=False)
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
def test_faults_are_named(frame, run, matrix, message):
    np.save("v.npy", matrix)
    assert message in run(f"{LABEL} --embeddings v.npy", status=2).stderr
    assert not Path("pool.labels.csv").exists()


def test_narrow_vectors_keep_their_lengths():
    points = np.random.default_rng(0).normal(size=(400, 2))
    is_far = np.linalg.norm(points, axis=1) > 1.3
    pool = pd.DataFrame({"id": np.arange(400)})
    answers = label_pool(pool, 2, is_far.item, budget=60, embeddings=points)
    predicted = Model.train(pool, answers, embeddings=points).predict(pool, embeddings=points)
    assert (predicted.prediction == is_far).mean() > 0.9
