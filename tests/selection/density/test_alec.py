import numpy as np
import pytest

from alcs_cdtm.errors import InputError
from alcs_cdtm.selection.density.alec import ALEC
from tests.data.available import load_or_skip
from tests.selection.density.reference_alec import alec_order
from tests.selection.hard_pools import every_pool, noisy_answers, picks


@every_pool
@pytest.mark.parametrize(
    ("params", "unsure"),
    [
        ({}, 0),
        ({}, 1),
        ({"n_blocks": 1, "queries_per_block": 1, "radius_ratio": 0.5}, 0.6),
        ({"metric": "euclidean", "n_blocks": 2, "queries_per_block": 2}, 0.1),
        ({"density": "gaussian", "n_blocks": 500}, 0),
        ({"density": "gaussian", "metric": "euclidean", "radius_ratio": 0.03}, 0),
    ],
)
def test_whole_order_equals_the_reference(X, params, unsure, small_blocks):
    answers = noisy_answers(X, unsure)
    order = picks(ALEC(**params), X, 3, answers)
    assert sorted(order) == list(range(len(X)))
    assert order == alec_order(X, answers, **params)


@pytest.mark.parametrize("name", ["glass", "ecoli", "balance", "aggregation"])
def test_real_data_equals_the_reference(name):
    data = load_or_skip(name)
    assert picks(ALEC(), data.X, len(data.classes), data.y) == alec_order(data.X, data.y)


def test_decimals_give_the_picks_of_exact_whole_numbers():
    data = load_or_skip("ecoli")
    assert picks(ALEC(), data.X, 8, data.y) == picks(ALEC(), np.round(100 * data.X), 8, data.y)


def test_a_pure_block_closes_while_a_mixed_one_is_asked_again():
    X = np.concatenate([np.arange(30), 100 + np.arange(20)])[:, None].astype(float)
    answers = ["pure"] * 30 + list(range(20))
    order = picks(ALEC(n_blocks=2), X, 2, answers)
    assert [row < 30 for row in order[:23]] == [True] * 3 + [False] * 20


@pytest.mark.parametrize(
    "params",
    [
        {"metric": "cosine"},
        {"density": ["count"]},
        {"radius_ratio": 0},
        {"radius_ratio": "0.1"},
        {"radius_ratio": float("nan")},
        {"n_blocks": 0},
        {"queries_per_block": 1.5},
    ],
)
def test_bad_parameters_are_named(params):
    with pytest.raises(InputError, match=next(iter(params))):
        ALEC(**params).queries(np.eye(3), 2)
