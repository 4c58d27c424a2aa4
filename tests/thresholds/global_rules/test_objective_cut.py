import numpy as np
import pytest
from scipy.special import softmax
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, precision_score, recall_score
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC

from alcs_cdtm import InputError
from alcs_cdtm.thresholds import ObjectiveCut, ThresholdMover
from alcs_cdtm.thresholds.global_rules.objective_cut import Calibration
from tests.thresholds.samples import blobs

NAMES = np.array(["ok", "fraud", "odd"])


def problem(shares=(0.9, 0.1)):
    rows, codes = make_classification(
        6000, 6, n_informative=4, n_classes=len(shares), weights=list(shares), random_state=1
    )
    return rows[:1500], NAMES[codes[:1500]], rows[1500:], NAMES[codes[1500:]]


@pytest.mark.parametrize("model", [SVC(), RandomForestClassifier(25, random_state=0)], ids=repr)
@pytest.mark.parametrize(
    ("shares", "positive"), [((0.9, 0.1), None), ((0.1, 0.9), "ok"), ((0.7, 0.2, 0.1), "fraud")]
)
@pytest.mark.parametrize(
    ("goal", "score"), [("precision", precision_score), ("recall", recall_score)]
)
def test_new_rows_get_about_what_was_asked(model, shares, positive, goal, score):
    rows, labels, new, truth = problem(shares)
    mover = ThresholdMover(model, ObjectiveCut(f"{goal}=0.8", positive)).fit(rows, labels)
    wanted = positive or "fraud"
    assert score(truth == wanted, mover.predict(new) == wanted) == pytest.approx(0.8, abs=0.08)
    assert mover.rule_.note_ is None


@pytest.mark.parametrize("model", [SVC(), GaussianNB()], ids=repr)
@pytest.mark.parametrize("shares", [(0.9, 0.1), (0.1, 0.9), (0.7, 0.2, 0.1)])
def test_predictions_are_the_cut_through_probabilities_of_the_users_data(model, shares):
    rows, labels, new, truth = problem(shares)
    mover = ThresholdMover(model, ObjectiveCut("cost=5")).fit(rows, labels)
    probabilities = mover.rule_.probabilities(new)
    predicted = mover.classes_[mover.rule_.cut_.apply(probabilities)]
    np.testing.assert_array_equal(mover.predict(new), predicted)
    true_shares = np.mean(truth[:, None] == mover.classes_, axis=0)
    np.testing.assert_allclose(probabilities.mean(axis=0), true_shares, atol=0.02)


def test_a_target_out_of_reach_is_noted_with_the_nearest():
    rule = ObjectiveCut("precision=0.95")
    rows, codes = blobs((600, 60), spread=0.2)
    fitted = ThresholdMover(LogisticRegression(), rule).fit(rows, NAMES[codes]).rule_
    assert not fitted.cut_.reached
    assert "0.95 for 'fraud' is out of reach. The nearest is 0." in fitted.note_


def test_a_frozen_models_scores_are_taken_as_they_are():
    rows, labels, new, truth = problem()
    frozen = FrozenEstimator(SVC().fit(new[:500], truth[:500]))
    rule = ThresholdMover(frozen, ObjectiveCut()).fit(rows, labels).rule_
    np.testing.assert_array_equal(rule.held_out_probabilities_, rule.probabilities(rows))


def test_too_few_rows_to_hold_out_are_noted():
    assert "too few" in ThresholdMover(SVC(), ObjectiveCut()).fit(*blobs((20, 1))).rule_.note_


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (ObjectiveCut("precision=80"), "precision=0.8"),
        (ObjectiveCut("f1", positive="1"), "Choose from: 0, 1"),
        (ObjectiveCut(random_state=-1), "random_state"),
    ],
)
def test_mistakes_are_explained(rule, message):
    with pytest.raises(InputError, match=message):
        ThresholdMover(SVC(), rule).fit(*blobs())


@pytest.mark.parametrize("n_classes", [2, 4])
def test_calibration_undoes_a_scale_and_offsets(n_classes):
    rng = np.random.default_rng(0)
    log_odds = rng.normal(np.linspace(1, -1, n_classes), 1.5, (4000, n_classes))
    log_odds -= log_odds.mean(axis=1, keepdims=True)
    codes = (log_odds + rng.gumbel(size=log_odds.shape)).argmax(axis=1)
    scores = 1e-4 * log_odds + np.arange(n_classes)
    calibrated = np.exp(Calibration(scores[:2000], codes[:2000]).log_probabilities(scores[2000:]))
    best = log_loss(codes[2000:], softmax(log_odds[2000:], axis=1))
    assert log_loss(codes[2000:], calibrated) < best + 0.01
