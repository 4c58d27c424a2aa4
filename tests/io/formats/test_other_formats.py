import io
import pickle
import sqlite3
import zipfile

import numpy as np
import pandas as pd
import pytest

from alcs_cdtm import InputError
from alcs_cdtm.data import read_dataset
from alcs_cdtm.io.reader import read_table


def written(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def zipped(file):
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("word/document.xml", "<a/>")


def database():
    connection = sqlite3.connect(":memory:")
    connection.execute("CREATE TABLE t (a)")
    return connection.serialize()


PARQUET = written(pd.DataFrame({"a": range(99)}).to_parquet)
MATRIX = written(lambda file: np.save(file, np.eye(3)))
REFUSED = [
    (np.random.default_rng(0).bytes(5000), "format that is read: CSV, TSV, .* JSON Lines, .* xlsx"),
    (b"%PDF-1.4\n%\xe2\xe3\n1 0 obj\n", "format that is read"),
    (pickle.dumps([[1.5, 2.5]] * 9), "format that is read"),
    (database(), "format that is read"),
    (written(zipped), "format that is read"),
    (PARQUET[:-40], "damaged, or is not a Parquet file"),
    (MATRIX[:-9], "damaged, or is not a NumPy file"),
    (written(lambda file: np.save(file, np.array([{}]))), "NumPy file of numbers or text"),
    (written(lambda file: np.save(file, np.zeros((2, 2, 2)))), r"shape is \(2, 2, 2\)"),
    ('{"a": 1}\n\n{"a": \n', "line 3 is not one whole JSON object"),
    ('[{"a": 1},\n {"a": 2}]\n', "line 1 is not one whole JSON object"),
]


@pytest.mark.parametrize(("content", "message"), REFUSED, ids=range(len(REFUSED)))
def test_refusals_name_the_format(saved, content, message):
    with pytest.raises(InputError, match=message):
        read_table(saved(content))


def test_matrices(saved):
    assert list(read_table(saved(MATRIX))) == ["column1", "column2", "column3"]
    archive = saved(written(lambda file: np.savez(file, X=np.eye(2), y=[1, 0])))
    dataset = read_dataset(archive, name="a")
    assert (dataset.feature_names, dataset.y.tolist()) == (("X1", "X2"), [1, 0])


def test_json_lines_keep_their_text_and_may_lack_keys(saved):
    table = read_table(
        saved('{"n": 1.50, "day": "2024-01-02"}\n{"n": "x", "tags": [1], "ok": true}')
    )
    assert {name: table[name].tolist() for name in table} == {
        "n": ["1.50", "x"],
        "day": ["2024-01-02", ""],
        "tags": ["", "['1']"],
        "ok": ["", "True"],
    }


def test_arff_as_weka_describes_it(cases, saved):
    assert read_table("comment.arff")["cls"].levels == ("0", "1")
    text = """@relation r % a remark
    @attribute\t'ship date offset'\tnumeric
    @attribute "an integer b" integer [0, 9]
    @attribute class { ' a b', 'it\\'s 5%' }
    @data
    1.5\t7\t' a b', {2.5}  % weighted
    {0 2, 2 'it\\'s 5%'}, {3}
    {1 4}
    """
    dataset = read_dataset(saved(text, "a.arff"), name="a")
    assert dataset.feature_names == ("ship date offset", "an integer b")
    assert dataset.X.tolist() == [[1.5, 7], [2, 0], [0, 4]]
    assert [dataset.classes[code] for code in dataset.y] == ["a b", "it's 5%", "a b"]
