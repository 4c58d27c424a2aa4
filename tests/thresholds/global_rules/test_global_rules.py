import numpy as np
import pytest
from sklearn.metrics import f1_score, recall_score

from alcs_cdtm.metrics import g_mean
from alcs_cdtm.thresholds import ODOC, OTHR, THR, Baseline, Sweep
from tests.thresholds.samples import margins

HAND_SCORES = np.array([-1.4, -1.2, -1.0, -0.9, -0.7, -0.3, -0.8, -0.5, 0.2])
HAND_MINORITY = np.arange(9) >= 6


def offset(rule, y, scores):
    return rule.fit(None, y, scores).offset_


def g_after(shift, y, scores):
    if scores.ndim == 2:
        return g_mean(y, (scores + shift).argmax(axis=1), scores.shape[1])
    return g_mean(y.astype(int), (scores + shift > 0).astype(int), 2)


@pytest.mark.parametrize(
    ("rule", "theta", "g"),
    [
        (Baseline(), 0, 0.5774),
        (THR(), 3 / 11, 0.5774),
        (OTHR(), 0.85, 0.8165),
        (Sweep(), 0.85, 0.8165),
        (ODOC(), 0.80000002, 0.8165),
    ],
)
def test_hand_check(rule, theta, g):
    rule.fit(None, HAND_MINORITY, HAND_SCORES)
    assert rule.offsets(np.zeros((2, 1))) == pytest.approx([theta, theta], abs=5e-9)
    assert g_after(rule.offset_, HAND_MINORITY, HAND_SCORES) == pytest.approx(g, abs=5e-5)


@pytest.mark.parametrize("seed", range(10))
def test_othr_equals_its_definition(seed):
    y, scores = margins(seed)
    candidates = {0.0}
    for missed in scores[y & (scores <= 0)]:
        if len(below := scores[~y & (scores < missed)]):
            candidates.add(-(missed + below.max()) / 2)

    def blend(theta):
        predicted = scores + theta > 0
        f, g = f1_score(y, predicted), np.sqrt(recall_score(y, predicted, average=None).prod())
        return 2 * f * g / (f + g) if f + g else 0

    assert offset(OTHR(), y, scores) == max(sorted(candidates), key=blend)


@pytest.mark.parametrize("seed", range(30))
def test_sweep_equals_trying_every_midpoint(seed):
    y, scores = margins(seed)
    distinct = np.unique(scores)
    cuts = (distinct[:-1] + distinct[1:]) / 2
    best = max(cuts, key=lambda cut: (scores[y] > cut).sum() * (scores[~y] <= cut).sum())
    assert offset(Sweep(), y, scores) == -best


def test_sweep_equals_trying_every_midpoint_on_tiny_tied_samples():
    rng = np.random.default_rng(0)
    for _ in range(500):
        y, scores = np.append([True, False], rng.random(3) < 0.5), rng.integers(0, 4, 5) * 1.0
        distinct = np.unique(scores)
        merits = {
            cut: (scores[y] > cut).sum() * (scores[~y] <= cut).sum()
            for cut in (distinct[:-1] + distinct[1:]) / 2
        }
        assert offset(Sweep(), y, scores) == -max(merits, key=merits.get, default=0)


def test_sweep_separates_adjacent_floats():
    low = np.nextafter(1.0, 2)
    y, scores = np.array([False, False, True]), np.array([low, low, np.nextafter(low, 2)])
    assert g_after(offset(Sweep(), y, scores), y, scores) == 1


@pytest.mark.parametrize("seed", range(30))
def test_odoc_equals_a_literal_golden_section(seed):
    y, scores = margins(seed, decimals=2)
    ratio, low, high = (5**0.5 - 1) / 2, 0, 2

    def probes():
        return high - ratio * (high - low), low + ratio * (high - low)

    def merit(theta):
        return (scores[y] + theta > 0).sum() * (scores[~y] + theta <= 0).sum()

    for _ in range(30):
        c, d = probes()
        minority_lags = (scores[y] + c > 0).mean() < (scores[~y] + c <= 0).mean()
        if merit(d) > merit(c) or (merit(d) == merit(c) and minority_lags):
            low = c
        else:
            high = d
    assert offset(ODOC(), y, scores) == pytest.approx(max(probes(), key=merit), abs=1e-9)


@pytest.mark.parametrize(("scale", "shift"), [(30, 0), (1e-9, 0), (1, -8), (1, 5)])
def test_odoc_adapts_to_scores_that_are_not_margins(scale, shift):
    y, scores = margins(1, n_rows=2000, decimals=6)
    best = g_after(offset(Sweep(), y, scores), y, scores)
    scores = scale * scores + shift
    assert g_after(offset(ODOC(), y, scores), y, scores) > best - 0.02


def test_thr_grows_with_wide_margins():
    assert offset(THR(), HAND_MINORITY, 10 * HAND_SCORES) == pytest.approx(9.5 * 3 / 11)


@pytest.mark.parametrize("rule", [ODOC(), Sweep()])
@pytest.mark.parametrize("scale", [1e-3, 1, 100])
def test_many_classes_recover_from_a_known_bias(rule, scale):
    rng = np.random.default_rng(0)
    y = np.repeat(np.arange(4), [200, 60, 30, 15])
    fair = scale * (rng.normal(size=(len(y), 4)) + 2 * np.eye(4)[y])
    biased = fair + scale * np.array([4, 1, -2, -5])
    assert g_after(0, y, biased) == 0
    assert g_after(offset(rule, y, biased), y, biased) >= g_after(0, y, fair)


@pytest.mark.parametrize("rule", [THR(), OTHR(), ODOC(), Sweep()])
@pytest.mark.parametrize("value", [-1.0, 0.0, 3.0])
def test_constant_scores_give_a_finite_offset(rule, value):
    assert np.isfinite(offset(rule, HAND_MINORITY, np.full(9, value)))
