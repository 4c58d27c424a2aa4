import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import StandardScaler

from alcs_cdtm.errors import InputError
from alcs_cdtm.learners.logistic import OneVsRestLogistic
from alcs_cdtm.metrics import accuracy, mnic
from alcs_cdtm.selection.density.alcs import ALCS, gamma_values
from alcs_cdtm.selection.density.candidate_count import gamma_criteria
from tests.data.available import load_or_skip
from tests.selection.density.reference_alcs import alcs_order, candidate_count
from tests.selection.hard_pools import POOLS, every_pool, noisy_answers, picks

both_modes = pytest.mark.parametrize("candidates", ["all", "adaptive"])


@every_pool
@both_modes
@pytest.mark.parametrize(
    ("k", "n_classes", "unsure"), [(1, 1, 0), (4, 4, 0.5), (12, 2, 0.1), (500, 7, 0), (3, 3, 1)]
)
def test_whole_order_equals_the_reference(X, candidates, k, n_classes, unsure, small_blocks):
    answers = noisy_answers(X, unsure)
    order = picks(ALCS(n_neighbors=k, candidates=candidates), X, n_classes, answers)
    assert sorted(order) == list(range(len(X)))
    assert order == alcs_order(X, n_classes, answers, k, candidates)


@both_modes
@pytest.mark.parametrize(("name", "k"), [("ecoli", 15), ("balance", 6), ("wine", 12)])
def test_real_data_with_ties_and_copies_equals_the_reference(name, k, candidates):
    dataset = load_or_skip(name)
    X, y, n_classes = dataset.X[:1200], dataset.y, len(dataset.classes)
    order = picks(ALCS(n_neighbors=k, candidates=candidates), X, n_classes, y, budget=100)
    assert order == alcs_order(X, n_classes, y, k, candidates, budget=100)


@every_pool
def test_the_default_k_is_the_one_whose_unanswered_picks_cover_best(X):
    standard = StandardScaler().fit_transform(X - X[0])

    def cost(k):
        rows = alcs_order(X, 2, [None] * len(X), k, budget=min(10, len(X)))
        nearest = [cdist(standard, standard[rows[:q]]).min(axis=1) for q in range(2, 11)]
        return round(sum(np.sqrt(np.mean(lengths**2)) for lengths in nearest), 9)

    best, answers = min((3, 4, 6, 8, 12, 16, 24, 30), key=cost), noisy_answers(X, unsure=0)
    assert picks(ALCS(), X, 2, answers) == alcs_order(X, 2, answers, best)


def test_a_large_pool_takes_the_best_fixed_k():
    X, y = np.random.default_rng(0).random((5001, 2)), np.arange(5001) % 2
    assert picks(ALCS(), X, 2, y, budget=10) == picks(ALCS(n_neighbors=6), X, 2, y, budget=10)


@both_modes
@pytest.mark.parametrize(
    ("scale", "shift"), [(0.1, 0), (1e-30, 0), (1e30, 0), (1, 1e12), (0.3, 50)]
)
@pytest.mark.parametrize("pool", ["grid", "small integers"])
def test_units_and_origin_change_no_pick(pool, scale, shift, candidates):
    X, selector = POOLS[pool], ALCS(candidates=candidates)
    answers = noisy_answers(X, unsure=0)
    assert picks(selector, X * scale + shift, 3, answers) == picks(selector, X, 3, answers)


# K was chosen by looking at Table 2, so this pins the reading and does not confirm it.
@pytest.mark.parametrize(
    ("name", "k", "n_covered", "printed"),
    [
        ("glass", 4, 6, 12),
        ("jain", 8, 2, 2),
        ("r15", 8, 15, 15),
        ("aggregation", 8, 7, 7),
        ("wine", 12, 5, 7),
        ("robot", 5, 4, 5),
        ("electrical", 5, 2, 2),
        ("pendigits", 7, 10, 15),
    ],
)
def test_mnic_is_that_of_table_2(name, k, n_covered, printed):
    data = load_or_skip(name)
    order = picks(ALCS(n_neighbors=k), data.X, len(data.classes), data.y, budget=20)
    assert mnic(data.y[order], n_covered) == printed


def test_r15_accuracy_is_that_of_table_3():
    data, scores = load_or_skip("r15"), []
    for train, test in StratifiedKFold(10, shuffle=True, random_state=0).split(data.X, data.y):
        rows = train[picks(ALCS(n_neighbors=8), data.X[train], 15, data.y[train], budget=75)]
        model = OneVsRestLogistic().fit(data.X[rows], data.y[rows])
        scores.append(accuracy(data.y[test], model.predict(data.X[test])))
    assert round(100 * np.mean(scores), 2) == 99.33


def test_criteria_by_hand():
    criteria = gamma_criteria(np.array([10.0, 9, 8, 1, 1, 1, 1, 1, 1, 1]))
    np.testing.assert_array_equal(criteria.gain, [np.nan, 1, 10, 24, 24, 24])
    np.testing.assert_array_equal(criteria.growth, [np.nan, np.nan, 9, 14, 0, 0])
    np.testing.assert_array_equal(criteria.diversity, [np.nan, np.nan, -5, 14, 0, np.nan])
    assert criteria.n_candidates == 3


@pytest.mark.parametrize("size", range(1, 30))
def test_candidate_count_equals_the_reference(size):
    gamma = np.sort(np.random.default_rng(size).integers(8, size=size) / 10)[::-1]
    assert gamma_criteria(gamma).n_candidates == candidate_count(gamma)


def test_five_equal_blobs_have_five_candidates_one_in_each():
    centres = 20 * np.eye(5).repeat(60, axis=0)
    rows, gamma = gamma_values(centres + np.random.default_rng(0).normal(size=centres.shape), 8)
    assert gamma_criteria(gamma).n_candidates == 5
    assert sorted(rows[:5] // 60) == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"n_neighbors": 0}, "n_neighbors must be a whole number"),
        ({"n_neighbors": 2.5}, "n_neighbors must be a whole number"),
        ({"n_neighbors": True}, "n_neighbors must be a whole number"),
        ({"candidates": "adaptiv"}, "Did you mean 'adaptive'"),
    ],
)
def test_bad_parameters_are_named(params, message):
    with pytest.raises(InputError, match=message):
        ALCS(**params).queries(np.eye(3), 2)
