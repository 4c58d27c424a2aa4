import json

import pandas as pd
import pytest

from alcs_cdtm import InputError
from alcs_cdtm.labeling.declared_classes import declared_classes

WANTED = {"refund": "Money back, in part or whole", "lost card": "Lost or stolen", "other": ""}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("c.csv", 'refund,"Money back, in part or whole"\nlost card,Lost or stolen\nother,\n'),
        (
            "c.csv",
            "name,description\nrefund,Money back, in part or whole\nlost card,Lost or "
            "stolen\nother",
        ),
        (
            "c.csv",
            "\ufeffClass;Definition\r\nrefund;Money back, in part or whole\r\nlost card;Lost or "
            "stolen\r\nother;\r\n;\r\n",
        ),
        (
            "c.csv",
            'id,description,label\n1,"Money back, in part or whole",refund\n'
            "2,Lost or stolen,lost card\n3,,other\n",
        ),
        ("c.tsv", "refund\tMoney back, in part or whole\nlost card\tLost or stolen\nother\n"),
        (
            "c.txt",
            "- refund: Money back, in part or whole\n\n- lost card: Lost or stolen\n- other\n",
        ),
        ("c.json", json.dumps(WANTED)),
        ("c.json", json.dumps([{"name": n, "description": d} for n, d in WANTED.items()])),
    ],
)
def test_a_class_file_as_people_save_it(saved, name, content):
    assert declared_classes(None, saved(content, name)) == WANTED


@pytest.mark.parametrize("header", [True, False])
def test_a_workbook_of_classes(tmp_path, header):
    frame = pd.DataFrame(WANTED.items(), columns=["name", "description"])
    frame.to_excel(tmp_path / "c.xlsx", index=False, header=header)
    assert declared_classes(None, tmp_path / "c.xlsx") == WANTED


@pytest.mark.parametrize(
    "content", ["lost card\nrefund request\n", "class\nlost card\nrefund request"]
)
def test_names_alone_are_not_split_at_spaces(saved, content):
    assert list(declared_classes(None, saved(content, "c.txt"))) == ["lost card", "refund request"]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("", "names 0 classes"),
        ("refund,login,other\n", "names 1 class"),
        ("refund\nRefund\n", "'Refund' twice"),
        ("refund,x\n,no name\n", "a class with no name"),
        ("refund\n?\n", "stands for no label"),
        ('refund,"open\nlogin,x\n', "damaged"),
        ("remboursé\nautre\n".encode("cp1252"), "CSV UTF-8"),
    ],
)
def test_a_faulty_class_file_is_refused_with_its_cause(saved, content, said):
    with pytest.raises(InputError, match=said):
        declared_classes(None, saved(content, "c.csv"))
