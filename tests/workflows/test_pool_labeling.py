import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from alcs_cdtm import InputError
from alcs_cdtm.selection.random_order import RandomOrder
from alcs_cdtm.workflows import PoolLabeling, label_pool


def test_python_and_the_command_ask_for_the_same_rows(pool, run, cells):
    run("label pool.csv --classes 3 --oracle truth --budget 12")
    frame = pool.set_index("ticket")
    answers = label_pool(frame.drop(columns="truth"), 3, frame.truth.get, budget=12)
    labels = cells("pool.labels.csv")
    assert list(answers.items()) == list(zip(labels.ticket.astype(int), labels.label, strict=True))


def test_ask_tell_undo_and_resume_on_an_array(pool):
    X, truth = pool[["amount", "age"]].to_numpy(copy=True), pool.truth.tolist()
    X[0, 0] = np.nan
    whole = label_pool(X, 3, truth.__getitem__, budget=6)
    loop = PoolLabeling(X, 3, known=dict(list(whole.items())[:3]), budget=3)
    loop.tell("slip")
    loop.undo()
    while (row := loop.ask()) is not None:
        loop.tell(truth[row])
    assert list(loop.answers.items()) == list(whole.items()) and np.isnan(X[0, 0])


def test_an_oracle_must_return_one_value(pool):
    with pytest.raises(InputError, match="one value, such as a word or a number, not a list"):
        label_pool(pool[["amount", "age"]], 2, lambda row: ["ok"], budget=2)


def test_what_is_done_to_each_kind_of_column():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "customerId": rng.integers(0, 9, 40) * 100 + np.arange(40),
            "entry": rng.permutation(40) + 7,
            "paid": rng.permutation(1000)[:40],
            "visits": pd.array([1, None, 3, 4] * 10, dtype="Int64"),
            "size": ["1.5", "n/a", "2", ""] * 10,
            "city": ["Oslo", "oslo", None, "Rome"] * 10,
            "grade": pd.Categorical([1, 2] * 20),
            "member": [True, False] * 20,
            "day": pd.date_range("2024-01-01", periods=40),
            "remark": [f"text {i % 30}" for i in range(40)],
            "one": 1,
            "nothing": np.nan,
            "Order No.": rng.permutation(10_000)[:40],
            "zip": ["01234", "90210"] * 20,
        }
    )
    assert PoolLabeling(frame, 2, method=RandomOrder()).preparation == (
        "scaled 3 number columns (paid, visits, size); encoded as categories: city, grade, member, "
        "zip; "
        "merged spellings such as A and a in city; filled 30 blanks with the median (visits, "
        "size); left out customerId (id-like), entry (id-like), day (dates), "
        "remark (short and seldom repeated), "
        "one (constant), nothing (empty), Order No. (id-like)"
    )


@pytest.mark.parametrize(
    ("pool", "options", "message"),
    [
        (pd.DataFrame({"x": ["1", "2", "oops", "4"]}), {}, "row 2, column 'x': 'oops'"),
        (pd.DataFrame({"x": ["1", "2", "3", *["lost"] * 9]}), {}, "row 3, column 'x': 'lost'"),
        (pd.DataFrame({"x": ["1 kg", "2 kg", "3.5 kg"]}), {}, "'1 kg' is not a number"),
        (pd.DataFrame({"x": ["(1.5)", "(2.5)", "(3)", "4"]}), {}, r"'\(1.5\)' is not a number"),
        (pd.DataFrame({"x": ["($1.50)", "$(2.50)", "($3)", "$4"]}), {}, "row 0, column 'x'"),
        (pd.DataFrame({"x": [1.0, 2.5]}, index=[4, 4]), {}, "index repeats"),
        (np.eye(3), {"known": {7: "a"}}, "Known row 7"),
        ([[1.0], [np.inf]], {}, "not a finite number"),
        (sparse.eye(3), {}, "sparse matrix"),
        ([1, 2, 3], {}, "rows and columns"),
    ],
)
def test_bad_pools_are_named(pool, options, message):
    with pytest.raises(InputError, match=message):
        PoolLabeling(pool, 2, **options)
