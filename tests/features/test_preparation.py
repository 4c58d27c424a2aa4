import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler

from alcs_cdtm.features.preparation import Preparation
from alcs_cdtm.features.prepared import Prepared
from alcs_cdtm.features.schema import FIRST_RELEASE, FULL, Schema
from alcs_cdtm.io.table import Table


def prepared(frame, options=FULL):
    table = Table.from_frame(pd.DataFrame(frame), "t")
    return Prepared.of(table, Schema.learn(table, options=options), None)


@pytest.mark.parametrize("seed", range(8))
def test_it_equals_scikit_learns_imputer_scaler_and_encoder(seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.lognormal(size=(400, 2)), columns=["a", "b"])
    frame = frame.mask(rng.random(frame.shape) < 0.1)
    frame["c"] = [f"c{level}" for level in rng.integers(0, 26 + seed, 400)]
    frame["d"] = [f"d{level}" for level in rng.geometric(0.05, 400)]
    encoder = OneHotEncoder(
        handle_unknown="infrequent_if_exist", max_categories=30, sparse_output=False
    )
    numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    theirs = make_column_transformer((numbers, ["a", "b"]), (encoder, ["c", "d"])).fit(frame[:150])
    table = Table.from_frame(frame, "t")
    schema = Schema.learn(table, options=FIRST_RELEASE)
    ours = Preparation(schema).fit(schema.read(table)[:150])
    np.testing.assert_allclose(
        ours.transform(schema.read(table)), theirs.transform(frame), atol=1e-12
    )


def test_minmax_equals_scikit_learns_to_the_bit():
    X = np.random.default_rng(0).normal(3, 40, (60, 4)).round(2)
    X[:30, 0] = 7
    ours, theirs = (
        step.fit(X[:30]).transform(X) for step in (Preparation(scale="minmax"), MinMaxScaler())
    )
    assert np.array_equal(ours, theirs)
    assert np.array_equal(Preparation(scale="none").fit_transform(X), X)


@pytest.mark.parametrize("unit", [1e-311, 1e-200, 1e140])
def test_units_do_not_matter(unit):
    X = np.random.default_rng(0).normal(size=(50, 2))
    np.testing.assert_allclose(
        Preparation().fit_transform(X * unit), Preparation().fit_transform(X), atol=1e-9
    )


def test_dates_and_blanks_become_features():
    days = pd.date_range("2024-01-01", periods=28)
    made = prepared({"day": days, "x": [np.nan, *np.linspace(0, 1, 27)]})
    assert made.X.shape == (28, 6) and "took time, weekday and season from day" in made.steps
    assert np.corrcoef(made.X[:, 1], days.day_of_week)[0, 1] == pytest.approx(1)
    assert np.flatnonzero(made.X[:, -1]).tolist() == [0]


def test_levels_are_never_cut_without_a_word():
    shops = {"shop": [f"s{row % 200}" for row in range(1000)]}
    assert prepared(shops).X.shape[1] == 200 and "rarest" not in prepared(shops).steps
    assert "the 171 rarest values of shop" in prepared(shops, FIRST_RELEASE).steps
