import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score
from sklearn.preprocessing import normalize

from alcs_cdtm.features.name_texts import name_texts
from alcs_cdtm.learners import BalancedBlend
from alcs_cdtm.learners.blend.named_blend import NamedBlend
from alcs_cdtm.learners.name_model import NameModel, are_names_useful
from alcs_cdtm.learners.quick_model import QuickModel, ScaledPool
from alcs_cdtm.name_vectors import NameVectors
from alcs_cdtm.selection import DoubtCover, Labeling
from alcs_cdtm.selection.base import with_declared_classes
from alcs_cdtm.selection.staged import Staged

SIZES = [200, 120, 80, 50, 30, 20, 12, 8, 6, 4]
N_CLASSES = len(SIZES)


def texts(seed=0, width=128):
    """Return noisy rows around a direction for each class, and names that are noisier still."""
    rng = np.random.default_rng(seed)
    centres = rng.normal(size=(N_CLASSES, width))
    y = rng.permutation(np.repeat(np.arange(N_CLASSES), SIZES))
    X = normalize(centres[y] + rng.normal(0, 1.2, (len(y), width)))
    return X, y, normalize(centres + rng.normal(0, 1.5, centres.shape))


def named(vectors, catch_all=()):
    is_catch_all = np.isin(np.arange(len(vectors)), catch_all)
    return NameVectors(tuple(range(len(vectors))), vectors * ~is_catch_all[:, None], is_catch_all)


def fitted(names, X, y, rows):
    return NamedBlend(BalancedBlend(), names).fit(X[rows], y[rows], pool=X)


@pytest.mark.parametrize("seed", range(3))
def test_names_alone_classify_and_the_pool_improves_on_the_nearest_name(seed):
    X, y, vectors = texts(seed)
    nearest_name = balanced_accuracy_score(y, (X @ vectors.T).argmax(axis=1))
    model = fitted(named(vectors), X, y, [])
    assert balanced_accuracy_score(y, model.predict(X)) >= max(nearest_name, 0.9)
    assert np.allclose(model.predict_proba(X).sum(axis=1), 1)


def test_prototypes_equal_those_of_a_loop_over_the_classes():
    X, y, vectors = texts()
    prototypes = vectors.copy()
    for _ in range(3):
        odds = np.exp(X @ prototypes.T / 0.05)
        for code, shares in enumerate((odds / odds.sum(axis=1, keepdims=True)).T):
            step = 0.5 * shares.sum() / (shares.sum() + 2)
            moved = (1 - step) * vectors[code] + step * normalize([shares @ X])[0]
            prototypes[code] = moved / np.linalg.norm(moved)
    assert np.allclose(NameModel.fit(named(vectors), X[:0], y[:0], X).prototypes, prototypes)


def test_a_catch_all_class_takes_the_texts_near_no_name():
    X, y, vectors = texts()
    predicted = fitted(named(vectors[:3], catch_all=[2]), X, y, []).predict(X)
    assert balanced_accuracy_score(y.clip(max=2), predicted) > 0.85


def test_a_named_class_that_the_pool_lacks_takes_few_rows():
    X, y, vectors = texts()
    is_kept = y != 3
    assert (
        fitted(named(vectors), X[is_kept], y[is_kept], []).predict(X[is_kept]) == 3
    ).mean() < 0.02


@pytest.mark.parametrize("seed", range(3))
def test_shuffled_names_are_dropped_and_the_blend_stands_alone(seed):
    X, y, vectors = texts(seed)
    rows, shuffled = np.arange(60), named(np.roll(vectors, 1, axis=0))
    assert are_names_useful(named(vectors), X[rows], y[rows])
    model = fitted(shuffled, X, y, rows)
    assert model.names_disagree_
    assert np.array_equal(model.predict(X), BalancedBlend().fit(X[rows], y[rows], X).predict(X))


def test_one_misleading_name_gives_way_to_its_first_label():
    X, y, vectors = texts()
    vectors[[0, 1]] = vectors[[1, 0]]
    rows = [np.flatnonzero(y == code)[0] for code in range(6)]
    assert (fitted(named(vectors), X, y, rows).predict(X) == y)[y < 2].mean() > 0.9


@pytest.mark.parametrize(("n_labels", "roll"), [(0, 0), (1, 0), (40, 0), (40, 1)])
def test_its_arrays_give_the_same_model(n_labels, roll):
    X, y, vectors = texts()
    model = fitted(named(np.roll(vectors, roll, axis=0)), X, y, np.arange(n_labels))
    restored = NamedBlend.from_arrays(model.to_arrays())
    assert np.allclose(restored.predict_proba(X), model.predict_proba(X))
    assert np.array_equal(restored.predict(X), model.predict(X))


def test_the_quick_model_suggests_classes_that_have_no_label():
    X, y, vectors = texts()
    pool = ScaledPool(X, None, named(vectors))
    for labels in ({}, {int(np.flatnonzero(y == code)[0]): code for code in (2, 0)}):
        model = QuickModel.fit(pool, labels)
        assert balanced_accuracy_score(y, model.predict(X)) > 0.85


@pytest.mark.parametrize("seed", range(3))
def test_the_order_looks_first_for_classes_with_no_label_and_resumes_alike(seed):
    X, y, vectors = texts(seed)
    selector = with_declared_classes(DoubtCover(), named(vectors))
    answers = Labeling(selector, X, N_CLASSES, budget=25).run(y.item)
    assert len(set(list(answers.values())[:N_CLASSES])) >= N_CLASSES - 1
    known = dict(list(answers.items())[:13])
    assert list(Labeling(selector, X, N_CLASSES, known=known, budget=12).run(y.item)) == list(
        answers
    )
    staged = with_declared_classes(Staged(strategy=DoubtCover()), named(vectors))
    assert list(Labeling(staged, X, N_CLASSES, budget=25).run(y.item)) == list(answers)


def test_what_names_say():
    names = ["faq_lostCard", "faq_top-up", "faq_Other", "faq_3", "faq_B"]
    descriptions = dict.fromkeys(names, "") | {"faq_top-up": "Adding money", "faq_B": "Bills"}
    assert name_texts(descriptions) == ["lost card", "top up: Adding money", "", "", "Bills"]
    assert name_texts({"class 1": "", 0: "", "card fee": ""}) == ["", "", "card fee"]
