import numpy as np

from alcs_cdtm.data import read_dataset
from alcs_cdtm.io.reader import read_table
from tests.io.test_reader import MATRIX, written


def test_matrices(saved):
    assert list(read_table(saved(MATRIX))) == ["column1", "column2", "column3"]
    archive = saved(written(lambda file: np.savez(file, X=np.eye(2), y=[1, 0])))
    dataset = read_dataset(archive, name="a")
    assert (dataset.feature_names, dataset.y.tolist()) == (("X1", "X2"), [1, 0])
