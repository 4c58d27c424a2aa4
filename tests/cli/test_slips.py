"""A slip on the command line must not become the name of a file."""

from pathlib import Path

import pytest

LABEL = "label pool.csv --classes 3 --ignore truth --method Random"


@pytest.mark.parametrize(
    ("command", "question"),
    [
        (f"{LABEL} --batch 4", "--batch-size 4?"),
        (f"{LABEL} --batch --web", "left out?"),
        ("predict pool.csv --label truth --save --accept-changes", "left out?"),
        ("predict pool.csv --label truth --metrics f1,recall", "--objective?"),
    ],
)
def test_a_slip_is_asked_about_and_nothing_is_written(pool, run, command, question):
    assert question in run(command, status=2).stderr
    assert [path.name for path in Path().iterdir()] == ["pool.csv"]


def test_a_batch_may_be_named_by_a_number_on_purpose(pool, run):
    run(f"{LABEL} --batch ./4")
    assert "has no answers yet" in run(f"{LABEL} --batch 4").stderr
