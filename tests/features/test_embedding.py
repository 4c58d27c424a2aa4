"""What is learned from texts and vectors, alone and beside other columns."""

import numpy as np
import pandas as pd
import pytest

from alcs_cdtm.data import read_dataset
from alcs_cdtm.experiments import run as run_study
from alcs_cdtm.features.preparation import Preparation
from alcs_cdtm.features.schema import Schema
from alcs_cdtm.io.table import Table
from alcs_cdtm.prediction import Model
from alcs_cdtm.workflows import label_pool
from tests.small_models import in_script, tickets

pytestmark = pytest.mark.usefixtures("own_folder")


@pytest.mark.parametrize(("first", "separator"), [(0x4E00, ""), (0x0E01, ""), (0x0621, " ")])
def test_any_script_is_learned(first, separator):
    train, test = tickets(), tickets(40, seed=1)
    model = Model.train(in_script(first, train.body, separator), train.topic)
    predicted = model.predict(in_script(first, test.body, separator)).prediction
    assert (predicted == test.topic).mean() > 0.9


@pytest.mark.parametrize("bodies", [[""] * 12, ["the same"] * 12, ["", "one"] * 6])
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_text_column_that_says_nothing_does_no_harm(bodies):
    frame = pd.DataFrame({"body": bodies, "x": np.arange(12) / 7, "y": [0] * 6 + [1] * 6})
    predicted = Model.train(frame, "y", text=["body"]).predict(frame).prediction
    assert predicted[[0, 11]].tolist() == [0, 1]


def mixed(n_rows, seed):
    """The class depends on one number and on one of two texts."""
    rng, frame = np.random.default_rng(seed), tickets(n_rows, seed)
    frame = frame.assign(aside=tickets(n_rows, seed + 9).body, amount=rng.normal(size=n_rows))
    frame["topic"] = np.where(frame.amount > 1, "large", frame.topic)
    return frame.assign(shop=rng.choice(["a", "b"], n_rows))


def test_texts_numbers_and_categories_work_together():
    pool, test = mixed(300, 0), mixed(200, 1)
    features = pool.drop(columns="topic")
    answers = label_pool(features, 4, pool.topic.get, budget=50)
    predicted = Model.train(features, answers).predict(test).prediction
    assert (predicted == test.topic).groupby(test.topic).mean().min() > 0.7


def test_each_text_weighs_as_much_as_all_ordinary_columns():
    table = Table.from_frame(mixed(200, 0).drop(columns="topic"), "t")
    schema = Schema.learn(table)
    variances = Preparation(schema).fit_transform(schema.read(table)).var(axis=0)
    assert len(variances) > 100
    assert variances[3:].sum() == pytest.approx(2 * variances[:3].sum(), rel=0.02)


def test_only_training_rows_teach_the_terms(ticket_pool):
    ticket_pool.loc[80:, "body"] = ["zebra zebra", "quokka"] * 5
    ticket_pool.to_csv("pool.csv", index=False)
    data = read_dataset("pool.csv", name="t", prepare=True)
    unseen = Preparation(data.schema).fit(data.X[:80]).transform(data.X[80:82])
    seen = Preparation(data.schema).fit(data.X).transform(data.X[80:82])
    assert np.array_equal(*unseen) and not np.allclose(*seen)


def test_a_study_reads_text_in_its_training_and_its_test_file(ticket_pool):
    dataset = {"name": "t", "path": "pool.csv", "test": "new.csv", "label": "topic", "text": "body"}
    protocol = {"name": "active_learning", "budgets": [12]}
    study = run_study(
        {"protocol": protocol, "datasets": [dataset], "methods": ["DoubtCover"]}, jobs=1
    )
    assert study.scores.query("metric == 'balanced_accuracy'").value.min() > 90


def test_narrow_vectors_keep_their_lengths():
    points = np.random.default_rng(0).normal(size=(400, 2))
    is_far = np.linalg.norm(points, axis=1) > 1.3
    pool = pd.DataFrame({"id": np.arange(400)})
    answers = label_pool(pool, 2, is_far.item, budget=60, embeddings=points)
    predicted = Model.train(pool, answers, embeddings=points).predict(pool, embeddings=points)
    assert (predicted.prediction == is_far).mean() > 0.9
