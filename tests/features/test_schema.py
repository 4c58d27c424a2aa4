import datetime as dt

import numpy as np
import pandas as pd
import pytest

from alcs_cdtm import InputError
from alcs_cdtm.features.schema import UNSEEN, Schema
from alcs_cdtm.io.reader import read_table
from alcs_cdtm.io.table import Table
from tests.small_models import in_script, tickets


def later(saved, first, second, **options):
    """Read the second file with the schema of the first, after saving and loading that."""
    schema = Schema.learn(read_table(saved(first)), **options)
    loaded = Schema.model_validate_json(schema.model_dump_json())
    return loaded.read(read_table(saved(second))).T.tolist()


@pytest.mark.parametrize(
    ("first", "second", "values"),
    [
        ("a;b\n9.448,82;1\n8,5;2\n", "a;b\n8.500;1\n120;2\n", [8500, 120]),
        ("a;b\n9;1,5\n8;2\n", "a;b\n8.500;1\n120;2\n", [8500, 120]),
        ("a;b\n9,448.82;1\n8.5;2\n", "a;b\n8,500;1\n120;2\n", [8500, 120]),
        ("a;b\n9,5;1.5\n8;2\n", "a;b\n8.500;1.5\n120;2\n", [8500, 120]),
        ("a;b\n9,5;1\n8;2\n", "a,b\n8.500,1\n0.25,2\n", [8.5, 0.25]),
        ("a;b\n9,5;1,5\n8;2\n", "a,b\n8.500,1.5\n120,2\n", [8.5, 120]),
        ("a;b\n9,5;1\n8;2\n", '{"a": 8.125, "b": 1}\n', [8.125]),
    ],
)
def test_a_later_file_takes_the_learned_mark_unless_it_proves_another(saved, first, second, values):
    assert later(saved, first, second)[0] == values


@pytest.mark.parametrize(
    ("levels", "cells", "positions"),
    [
        ("AA Aa aa b", "aa Aa aA B", [2, 1, UNSEEN, 3]),
        ("01234 90210", "1234 90210.0 5", [0, 1, UNSEEN]),
        ("1.1 1.10 2.5", "1.10 2.50 1.100", [1, 2, UNSEEN]),
        ("9007199254740992 9007199254740993", "9007199254740993.0", [1]),
    ],
)
def test_a_declared_category_keeps_its_codes_apart_and_knows_them_again(
    saved, levels, cells, positions
):
    first, second = ("\n".join(["id", *text.split()]) for text in (levels, cells))
    assert later(saved, first, second, declared={"id": "category"}) == [positions]


@pytest.mark.parametrize(
    "second",
    ["02/03/2024 6:00 PM", "2024-03-02T18:00:00+01:00", "2 Mar 2024 18:00", "02.03.24 18:00"],
)
def test_dates_keep_the_learned_order_of_day_and_month(saved, second):
    [[days]] = later(saved, "day\n13/01/2024\n01/02/2024\n", f"day\n{second}\n")
    assert days == (dt.date(2024, 3, 2) - dt.date(1970, 1, 1)).days + 0.75


def test_dates_in_an_unknown_order_are_never_guessed_at(saved):
    unclear = "day,x\n01/02/2024,1\n03/04/2024,2\n"
    assert "told apart" in Schema.learn(read_table(saved(unclear))).left_out["day"]
    with pytest.raises(InputError, match="told apart"):
        later(saved, "day,x\n2024-01-02,1\n2024-03-04,2\n", unclear)
    with pytest.raises(InputError, match="line 2, column 'day': '45293' is not a date"):
        later(saved, "day,x\n2024-01-02,1\n2024-03-04,2\n", "day,x\n45293,1\n")


BODIES = tickets(60).body.tolist()


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (BODIES, "text"),
        (BODIES[:30] * 10, "text"),
        (BODIES[:3], "text"),
        ([*BODIES, "12", "A1", "B2", "C3", ""], "text"),
        ([" ".join(body.split()[:3]) for body in BODIES], "text"),
        (in_script(0x4E00, BODIES), "text"),
        (in_script(0x0E01, BODIES), "text"),
        (BODIES[:5] * 12, "category"),
        ([f"QX-{n % 25}" for n in range(100)], "category"),
        ([f"Region North {chr(65 + n % 25)}" for n in range(100)], "category"),
        ([" ".join(body.title().split()[:3]) for body in BODIES], None),
        ([f"user{n}@example.org" for n in range(60)], None),
    ],
)
def test_which_columns_are_free_text(cells, kind):
    frame = pd.DataFrame({"it": cells, "x": np.linspace(0, 1, len(cells))})
    assert Schema.learn(Table.from_frame(frame, "t")).kind_of("it") == kind
