"""Many classes with few labels are ordinary work. Ids and measurements are not."""

import numpy as np
import pandas as pd
import pytest

from alcs_cdtm import InputError
from alcs_cdtm.prediction import Model


def clusters(n_rows, n_classes):
    """Return rows in tight clusters, of which the first `n_classes` are each of another class."""
    rng = np.random.default_rng(0)
    codes = np.arange(n_rows) % n_classes
    points = rng.normal(size=(n_classes, 4))[codes] + rng.normal(0, 0.01, (n_rows, 4))
    return pd.DataFrame(points, columns=list("abcd")), codes


def test_ninety_answers_over_eighty_classes_are_trained_on(own_folder, run, cells):
    frame, codes = clusters(240, 80)
    frame.to_csv("pool.csv", index=False)
    pd.DataFrame({"row": range(90), "label": codes[:90] / 2}).to_csv("l.csv", index=False)
    said = run("predict pool.csv --labels l.csv --out p.csv").stdout
    assert np.mean(cells("p.csv").prediction.astype(float) == codes / 2) > 0.9
    assert "Not measured, and left out of the means: '5.0'" in said and "and 62 more" in said


def test_a_column_of_a_hundred_labels_over_sixty_classes_is_trained_on(own_folder, run, cells):
    frame, codes = clusters(100, 60)
    frame.assign(kind=[f"k{code}" for code in codes]).to_csv("pool.csv", index=False)
    run("predict pool.csv --label kind --learner Logistic --out p.csv")
    assert cells("p.csv").prediction.nunique() > 50


def test_python_trains_on_sixty_numbered_classes_and_says_what_it_took_them_for():
    frame, codes = clusters(100, 60)
    model = Model.train(frame, codes)
    assert np.mean(model.predict(frame).prediction == codes) > 0.9
    assert "60 different numbers, and each counts as a class" in " ".join(model.notes)


@pytest.mark.parametrize(
    "labels",
    [
        [f"T{row}" for row in range(100)],
        np.arange(30) * 7,
        np.arange(100) % 60 / 7,
        np.arange(1000) % 700,
        [f"T{row % 1001}" for row in range(3000)],
    ],
    ids=["ids", "numbered rows", "fractions", "amounts", "past the limit"],
)
def test_ids_and_measurements_are_still_refused(labels):
    with pytest.raises(InputError, match="ids or measurements"):
        Model.train(clusters(len(labels), 5)[0], labels)


def test_answers_that_all_differ_blame_no_column_for_giving_them_away():
    model = Model.train(clusters(40, 12)[0], {row: f"k{row}" for row in range(12)})
    assert len(model.classes) == 12 and "away" not in " ".join(model.notes)
