import numpy as np
from sklearn.datasets import make_blobs
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from alcs_cdtm.selection import RandomOrder
from alcs_cdtm.selection.model_based.margin import Margin
from tests.selection.hard_pools import picks


def test_it_is_random_until_two_classes_and_then_takes_the_smallest_margin():
    X, y = make_blobs([180, 20], cluster_std=3, random_state=0)
    rows = picks(Margin(random_state=0), X, 2, y, budget=30)
    start = np.flatnonzero(y[rows] != y[rows[0]])[0] + 1
    assert start < 25
    assert rows[:start] == picks(RandomOrder(random_state=0), X, 2, y, budget=start)
    for count in range(start, 30):
        asked = rows[:count]
        model = LogisticRegression(class_weight="balanced").fit(scale(X)[asked], y[asked])
        margins = np.abs(model.decision_function(scale(X)))
        margins[asked] = np.inf
        assert rows[count] == margins.argmin()
