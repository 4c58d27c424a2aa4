import tracemalloc
from itertools import islice

import numpy as np
import pytest

from alcs_cdtm.selection import Labeling
from alcs_cdtm.selection.design.rrss import RRSS, representations
from tests.selection.design import reference_rrss as reference


@pytest.mark.parametrize("gamma", [0.01, 1, 4])
@pytest.mark.parametrize("shape", [(30, 3), (25, 8), (8, 20)])
def test_it_equals_the_reference_and_its_objective_never_rises(shape, gamma):
    X = np.random.default_rng(shape).normal(1, 2, shape)
    rounds = [left @ right.T for left, right in islice(representations(X, gamma), 12)]
    expected = reference.representation(X, gamma, 12)
    np.testing.assert_allclose(rounds[-1], expected, atol=1e-5)
    values = [reference.objective(X, A, gamma) for A in rounds]
    assert (np.diff(values) <= 1e-9 * values[0]).all() and values[-1] < values[0]
    order = list(Labeling(RRSS(gamma=gamma, n_iter=12), X, 2).run(lambda row: 0))
    assert (np.diff(np.abs(expected).sum(axis=1)[order]) < 1e-4).all()


def test_memory_is_linear_in_the_rows():
    X = np.random.default_rng(0).normal(size=(5000, 5))
    tracemalloc.start()
    Labeling(RRSS(), X, 2).ask()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(X) ** 2 / 20
