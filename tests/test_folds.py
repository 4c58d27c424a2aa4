import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from alcs_cdtm.folds import assign_folds, splits


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 5), min_size=1).map(np.array))
def test_folds_are_even_train_on_every_class_and_ignore_its_name(codes):
    folds = assign_folds(codes, 0)
    assert np.array_equal(folds, assign_folds(5 - codes, 0))
    assert np.array_equal(folds < 0, np.bincount(codes)[codes] == 1)
    for train, test in splits(folds):
        assert set(codes[train]) == set(codes) and len(test) and not set(train) & set(test)
    for code in set(codes[folds >= 0]):
        assert np.ptp(np.bincount(folds[codes == code], minlength=5)) <= 1
