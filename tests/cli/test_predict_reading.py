"""Files that are easy to misread, through the whole command."""

import pandas as pd
import pytest


def g_mean(report):
    return float(report.stdout.split("G-mean")[1].split()[0])


def test_a_second_file_is_read_as_the_first_taught(cases, run, cells):
    run("predict decimal-new.csv --train decimal-train.csv --label size --out p.csv")
    assert list(cells("p.csv").prediction) == ["high", "low", "high"]


@pytest.mark.parametrize(
    "arguments",
    [
        "genotypes.csv --label affected --categorical genotype",
        "merchants.csv --label y",
        "shops.csv --label y",
    ],
)
def test_categories_that_tell_the_classes_apart_are_used(cases, run, arguments):
    assert g_mean(run(f"predict {arguments}")) > 0.95


def test_ids_and_labels_come_out_as_they_went_in(cases, run, cells):
    run("predict integers.arff --label class --out p.csv")
    assert list(cells("p.csv").id[:2]) == ["9007199254740993", "501"]
    assert set(cells("p.csv").prediction) == set(cells("p.csv").label) == {"0", "1"}


@pytest.mark.parametrize(
    "arguments", ["na-label.csv --label inc", "error-label.xlsx --label class"]
)
def test_a_missing_label_is_no_class(cases, run, cells, arguments):
    assert "is taken as no label" in run(f"predict {arguments} --out p.csv").stderr
    assert cells("p.csv").prediction.nunique() == 2 and "" in set(cells("p.csv").label)


@pytest.mark.parametrize(
    ("arguments", "note"),
    [
        ("ticket-codes.csv --label y", "ticket (id-like)"),
        ("row-index.csv --label inc", "column1 (id-like)"),
    ],
)
def test_codes_and_an_index_are_left_out_with_a_note(cases, run, arguments, note):
    assert f"left out {note}" in run(f"predict {arguments}").stderr


def test_tiny_values_predict_as_ordinary_ones_do(cases, run, cells):
    tiny = pd.read_csv("tiny-values.csv")
    tiny.assign(u=tiny.u * 1e200, v=tiny.v * 1e300 * 1e10).to_csv("plain.csv", index=False)
    for name in ("tiny-values", "plain"):
        run(f"predict {name}.csv --label y --out {name}.out")
    assert (cells("plain.out").prediction == cells("tiny-values.out").prediction).mean() > 0.97
