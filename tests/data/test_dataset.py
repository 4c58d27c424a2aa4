import pytest

from alcs_cdtm import InputError
from alcs_cdtm.data import read_dataset
from tests.io.test_reader import CLEAN, GERMAN


def test_experiments_drop_only_what_they_are_told_to(saved):
    path = saved("id,class,x\n7,10,0.5\n8,9,1.5\n")
    assert read_dataset(path, name="x", label="class").feature_names == ("id", "x")
    dataset = read_dataset(path, name="x", label="Class", ignore=["id"])
    assert (dataset.feature_names, dataset.classes) == (("x",), ("9", "10"))
    with pytest.raises(InputError, match="Did you mean 'class'"):
        read_dataset(path, name="x", label="clas")


def test_labels_that_differ_only_in_form_stay_apart_with_a_warning(saved, caplog):
    assert read_dataset(saved("x,class\n1,ok\n2,OK\n"), name="x").classes == ("OK", "ok")
    assert "'OK' and 'ok' count as two classes" in caplog.text


def test_the_digest_follows_values_not_bytes(saved):
    texts = (CLEAN, GERMAN, CLEAN.replace("30", "31"), CLEAN.replace("6,NA", "6,None"))
    digests = [read_dataset(saved(text), name="x").digest for text in texts]
    assert digests[0] == digests[1] and len(set(digests)) == 3
