import gzip

import numpy as np
import pytest
from sklearn.datasets import dump_svmlight_file

from alcs_cdtm import InputError
from alcs_cdtm.data import read_dataset
from alcs_cdtm.io.reader import read_table


@pytest.mark.parametrize("zero_based", [False, True])
def test_a_file_that_scikit_learn_wrote_is_read_whatever_its_name(tmp_path, zero_based):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(30, 6)) * (rng.random((30, 6)) < 0.4), rng.choice([-1, 1], 30)
    X[3] = 0
    dump_svmlight_file(X, y, str(path := tmp_path / "rows.txt"), zero_based=zero_based, comment="a")
    (saved := tmp_path / "rows.csv.gz").write_bytes(
        gzip.compress(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b" \r\n"))
    )
    for each in (path, saved):
        data = read_dataset(each, name="rows")
        assert np.allclose(data.X, X) and data.classes == ("-1", "1")
        assert data.y.tolist() == (y > 0).tolist()


def test_a_test_file_gets_the_columns_that_it_leaves_out(tmp_path):
    (path := tmp_path / "test").write_text("+1 1:0.5\n-1 2:3\n")
    table = read_table(path, expected=["feature1", "feature2", "feature3"])
    assert table.numbers("feature3").tolist() == [0, 0]


def test_times_of_day_are_no_sparse_rows(tmp_path):
    (path := tmp_path / "shifts.tsv").write_text("7\t12:30\n8\t13:45\n9\t14:00\n")
    assert "feature12" not in list(read_table(path))


@pytest.mark.parametrize(
    ("text", "message"),
    [("1 2:1 1:1\n-1 1:2\n", "not a LIBSVM file"), ("1 1:1 999999999:1\n", "at most 100,000")],
)
def test_a_faulty_or_huge_file_is_refused(tmp_path, text, message):
    (path := tmp_path / "rows").write_text(text)
    with pytest.raises(InputError, match=message):
        read_table(path)
