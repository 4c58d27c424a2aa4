import numpy as np
import pytest
from sklearn.metrics import (
    accuracy_score,
    average_precision_score,
    balanced_accuracy_score,
    f1_score,
    matthews_corrcoef,
    recall_score,
    roc_auc_score,
)

from alcs_cdtm import metrics
from alcs_cdtm.metrics import mcc, roc_auc


@pytest.mark.parametrize("seed", range(10))
def test_scores_equal_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    truth, predicted = rng.choice([0, 1, 3], 30), rng.choice([0, 1, 4], 30)
    assert metrics.accuracy(truth, predicted) == accuracy_score(truth, predicted)
    expected = f1_score(truth, predicted, average="macro")
    assert metrics.f1_macro(truth, predicted) == pytest.approx(expected)
    truth, predicted = rng.integers(0, 3, (2, 60))
    expected = recall_score(truth, predicted, average=None).prod() ** (1 / 3)
    assert metrics.g_mean(truth, predicted, 3) == pytest.approx(expected)


def test_coverage_by_hand():
    labels = np.array([2, 2, 0, 2, 1])
    assert metrics.classes_found(labels).tolist() == [1, 1, 2, 2, 3]
    assert [metrics.mnic(labels, n) for n in (2, 3, 4)] == [3, 5, np.inf]


def test_g_mean_is_zero_for_always_majority_and_undefined_without_positives():
    assert metrics.g_mean(np.array([0, 0, 1]), np.zeros(3, int), 2) == 0
    assert np.isnan(metrics.g_mean(np.zeros(3, int), np.zeros(3, int), 2))


@pytest.mark.filterwarnings("ignore:y_pred contains classes")
@pytest.mark.parametrize("seed", range(10))
def test_balanced_accuracy_and_average_precision_equal_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    truth, predicted = rng.choice([0, 2, 3], 40), rng.integers(0, 5, 40)
    assert metrics.balanced_accuracy(truth, predicted) == pytest.approx(
        balanced_accuracy_score(truth, predicted)
    )
    for scores in (predicted.astype(float), rng.normal(size=40)):
        assert metrics.average_precision(truth == 2, scores) == pytest.approx(
            average_precision_score(truth == 2, scores)
        )


@pytest.mark.filterwarnings("ignore:A single label was found")
@pytest.mark.parametrize("seed", range(30))
def test_mcc_and_roc_auc_equal_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    truth, predicted = (rng.integers(rng.integers(1, 5), size=40) for _ in range(2))
    assert mcc(truth, predicted) == pytest.approx(matthews_corrcoef(truth, predicted), abs=1e-12)
    is_positive, scores = np.arange(40) <= seed, rng.integers(6, size=40) / 3
    assert roc_auc(is_positive, scores) == pytest.approx(roc_auc_score(is_positive, scores))
