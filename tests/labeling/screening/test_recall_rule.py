import numpy as np
import pytest
from buscarpy import calculate_h0

from alcs_cdtm.labeling.screening.recall_rule import RecallTest, stopping_point


def order(seed, n_rows=300, share=0.2, strength=2):
    rng = np.random.default_rng(seed)
    is_relevant = rng.random(n_rows) < share
    return is_relevant[np.argsort(-strength * is_relevant + rng.normal(size=n_rows))]


def rule_after(read, n_rows, target):
    return RecallTest(read, int(read.sum()), n_rows - len(read), target)


@pytest.mark.parametrize("target", [0.8, 0.95])
@pytest.mark.parametrize("seed", range(3))
def test_a_small_p_value_is_buscarpys(seed, target):
    n_compared = 0
    for n_read in range(20, 290, 7):
        read = order(seed)[:n_read]
        theirs = calculate_h0(read.astype(int), 300, target)
        if theirs < 0.4:
            assert rule_after(read, 300, target).p_value() == pytest.approx(theirs)
            n_compared += 1
    assert n_compared > 5


def test_the_records_to_go_are_those_that_reading_on_takes():
    read = order(0)[:90]
    n_to_go = rule_after(read, 300, 0.95).records_to_go()
    assert 0 < n_to_go < 210
    for n_further, is_met in ((n_to_go - 1, False), (n_to_go, True)):
        assert rule_after(np.pad(read, (0, n_further)), 300, 0.95).is_met() == is_met


def test_the_rule_holds_in_an_order_that_is_better_than_chance():
    orders = [order(seed, 150, strength=1) for seed in range(40)]
    stops = [stopping_point(each, 0, 0.8) for each in orders]
    recalls = [each[:stop].sum() / each.sum() for each, stop in zip(orders, stops, strict=True)]
    assert np.mean(np.array(recalls) >= 0.8) >= 0.95 and np.mean(stops) < 135
