import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.feature_selection import f_classif
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import StandardScaler

from alcs_cdtm.errors import InputError
from alcs_cdtm.learners.logistic import OneVsRestLogistic
from alcs_cdtm.metrics import accuracy, mnic
from alcs_cdtm.selection.density.alcs import ALCS, gamma_values, weighted_by_answers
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
@pytest.mark.parametrize(
    "steps",
    [{"merge": False}, {"split": False}, {"centres_per_class": 1}, {"centres_per_class": 6}],
    ids=str,
)
def test_each_ablation_equals_the_reference(X, steps):
    answers = noisy_answers(X, unsure=0.1)
    order = picks(ALCS(n_neighbors=4, **steps), X, 3, answers)
    assert order == alcs_order(X, 3, answers, 4, **steps)


def test_a_learned_metric_starts_again_from_the_answers_at_2l_4l_and_8l():
    data, known = load_or_skip("glass"), []
    for budget in (12, 24, 48, 96):
        space = weighted_by_answers(data.X, {row: data.y[row] for row in known})
        known = alcs_order(space if known else data.X, 6, data.y, 4, budget=budget, known=known)
    assert picks(ALCS(n_neighbors=4, learn_metric=True), data.X, 6, data.y, budget=96) == known


@every_pool
@pytest.mark.parametrize("unsure", [0, 1])
def test_the_extensions_ask_for_every_row_once(X, unsure):
    selector = ALCS(n_neighbors=3, n_components=1, learn_metric=True)
    assert sorted(picks(selector, X, 2, noisy_answers(X, unsure))) == list(range(len(X)))


def test_with_many_answers_a_columns_weight_is_the_root_of_its_f_ratio():
    y = np.arange(60_000) % 1000
    X = np.random.default_rng(0).normal(size=(len(y), 3)) + np.outer(y / 1000, [0, 1, 3])
    weights = weighted_by_answers(X * [9, 1, 0.1], dict(enumerate(y))).std(axis=0)
    np.testing.assert_allclose(weights**2, f_classif(X, y)[0], rtol=0.01)


def test_components_are_those_of_the_singular_value_decomposition():
    X, y = np.random.default_rng(0).normal(size=(150, 40)), np.arange(150) % 3
    left, lengths, _ = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    order = picks(ALCS(n_neighbors=5, n_components=4), X, 3, y)
    assert order == alcs_order(left[:, :4] * lengths[:4], 3, y, 5)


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
        ({"centres_per_class": 0}, "centres_per_class must be a whole number"),
        ({"merge": "no"}, "merge must be true or false"),
        ({"candidates": "adaptiv"}, "Did you mean 'adaptive'"),
    ],
)
def test_bad_parameters_are_named(params, message):
    with pytest.raises(InputError, match=message):
        ALCS(**params).queries(np.eye(3), 2)
