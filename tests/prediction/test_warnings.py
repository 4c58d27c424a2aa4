"""A Python program is warned of whatever the commands note, and its labels follow their index."""

import warnings

import numpy as np
import pandas as pd
import pytest

from alcs_cdtm.prediction import Model
from alcs_cdtm.workflows import PoolLabeling, label_pool


def warned(call, *args, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        result = call(*args, **options)
    assert all(each.filename == __file__ for each in caught if call is not label_pool)
    return result, [str(each.message) for each in caught]


def as_the_command_says(note, source):
    return note.replace("The data", source).replace("`label` or `ignore`", "--label or --ignore")


def test_training_and_predicting_warn_as_the_command_notes(pool, run):
    train = pool.assign(target=pool.age / 7, truth=pool.truth.mask(pool.index < 2), void=np.nan)
    train.loc[3, "truth"] = "OK"
    new = pool.assign(target=1.0, age=np.nan, region="west")
    train.to_csv("pool.csv", index=False)
    new.to_csv("new.csv", index=False)
    said = run("predict new.csv --train pool.csv --label truth --out p.csv").stderr

    model, of_training = warned(Model.train, train, "truth")
    _, of_predicting = warned(model.predict, new)
    assert model.notes == of_training and "filled 60 blanks" in of_predicting[0]
    notes = [as_the_command_says(note, "pool.csv") for note in of_training]
    notes += [as_the_command_says(note, "new.csv") for note in of_predicting]
    assert notes == said.splitlines()[: len(notes)] and len(notes) == 10
    assert said.splitlines()[len(notes)].startswith("The column 'unusual' marks")


def test_labelling_warns_of_the_columns_and_of_the_answers(pool):
    rows = pool.drop(columns="truth").assign(age=pool.age.mask(pool.index < 3))
    loop, [note] = warned(PoolLabeling, rows, 3, method="Random")
    assert "filled 3 blanks with the median (age)" in note
    assert warned(loop.tell, "fraud")[1] == []
    assert "'fraud' and 'Fraud' count as two classes" in warned(loop.tell, "Fraud")[1][0]
    assert warned(loop.tell, "ok")[1] == []
    _, [note] = warned(label_pool, pool[["age"]], 2, pool.truth.get, budget=3, positive="frad")
    assert "No row has the `positive` label 'frad'" in note


def test_labels_and_vectors_are_matched_by_index_and_clean_data_gives_no_warning(pool):
    rows = pool.set_index("ticket")[["amount", "age"]]
    labels = pool.set_index("ticket").truth
    vectors = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 2)), rows.index)
    model, notes = warned(Model.train, rows, labels.sort_values(), embeddings=vectors[::-1])
    predicted, later_notes = warned(model.predict, rows, embeddings=vectors.sort_index())
    assert [note for note in notes if "gives every label away" not in note] == later_notes == []
    in_order = Model.train(rows, list(labels), embeddings=vectors.to_numpy())
    pd.testing.assert_frame_equal(predicted, in_order.predict(rows, embeddings=vectors.to_numpy()))


@pytest.mark.parametrize("index", [range(100, 160), [0] * 60], ids=["other", "repeated"])
def test_labels_with_another_index_are_matched_by_position_with_a_warning(pool, index):
    rows = pool[["amount", "age"]]
    model, notes = warned(Model.train, rows, pool.truth.set_axis(index))
    assert "`labels` and the data are matched by position" in notes[0]
    assert model.predict(rows).prediction.tolist() == pool.truth.tolist()
