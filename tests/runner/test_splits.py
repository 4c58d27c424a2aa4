"""Published partitions, groups, and folders of datasets."""

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from alcs_cdtm.data import load_dataset
from tests.commands import read, run

CONFIG = """
protocol: {name: thresholding, scale: none, %s}
methods: [{name: KNN, class: "sklearn.neighbors:KNeighborsClassifier", %s}]
metrics: [accuracy]
tables: [scores, datasets]
datasets: [%s]
"""
HEADER = "@relation h\n@attribute a real\n@attribute b real\n@attribute c real\n"
HEADER += "@attribute Class {positive, negative}\n@inputs a, b, c\n@outputs Class\n@data\n"
DATA = load_dataset("haberman")  # which has copies of some rows


def write_keel(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = (", ".join([*map(str, DATA.X[row]), DATA.classes[DATA.y[row]]]) for row in rows)
    path.write_text(HEADER + "\n".join(lines))


def write_partitions(folder, name, n_folds):
    rng, splitter = np.random.default_rng(0), StratifiedKFold(n_folds, shuffle=True, random_state=7)
    folds = [tuple(map(rng.permutation, halves)) for halves in splitter.split(DATA.X, DATA.y)]
    for number, halves in enumerate(folds, start=1):
        for role, rows in zip(("tra", "tst"), halves, strict=True):
            write_keel(folder / f"{name}-{n_folds}-{number}{role}.dat", rows)
    return folds


def accuracies(folder):
    scores = read(folder / "out").query("metric == 'accuracy'")
    return {name: list(each["value"] / 100) for name, each in scores.groupby("dataset")}


@pytest.mark.parametrize("entry", ["keel/", "'keel/**/*.dat'", "{path: keel, prepare: true}"])
def test_a_folder_gives_its_tables_and_keels_own_partitions(tmp_path, entry):
    folds = write_partitions(tmp_path / "keel/h-1_vs_2-10-fold", "h-1_vs_2", 10)
    write_keel(tmp_path / "keel/h-1_vs_2.dat", range(306))
    write_keel(tmp_path / "keel/plain.dat", range(100))
    (tmp_path / "keel/README.txt").write_text("no table")
    result = run(tmp_path, CONFIG % ("", "", entry))
    assert result.exit_code == 0, result.stderr
    found = accuracies(tmp_path)
    expected = cross_val_score(KNeighborsClassifier(), DATA.X, DATA.y, cv=folds)
    assert found["h-1_vs_2"] == pytest.approx(expected)
    assert set(found) == {"h-1_vs_2", "plain"} and len(found["plain"]) == 50
    assert "225, 81" in result.stdout  # each row is counted once


def test_groups_are_no_feature_and_no_fold_parts_them(tmp_path):
    rng = np.random.default_rng(0)
    patients = rng.integers(30, size=200)
    X, y = rng.normal(size=(30, 2))[patients], rng.integers(2, size=30)[patients]
    frame = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "y": y, "patient": patients})
    frame.to_csv(tmp_path / "d.csv", index=False)
    tune = "tune: {n_neighbors: [1, 25]}"
    run(tmp_path, CONFIG % ("repeats: 1", "", "{path: d.csv, groups: patient}"))
    folds = StratifiedGroupKFold(5, shuffle=True, random_state=0)
    expected = cross_val_score(KNeighborsClassifier(), X, y, groups=patients, cv=folds)
    assert accuracies(tmp_path)["d"] == pytest.approx(expected)
    # A patient's rows are copies, so inner folds that parted them would always choose 1.
    run(tmp_path, CONFIG % ("repeats: 2", tune, "{path: d.csv, groups: patient}"))
    assert 25 in set(pd.read_csv(tmp_path / "out/details.csv")["value"])


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("'none/*.csv'", "No table matches"),
        ("two/", "partitioned in several ways"),
        ("half/", "lacks its other half"),
        ("{path: two, test: d.csv}", "goes with one training file"),
        ("{path: d.csv, test: d.csv, groups: g}", "'test' or 'groups', not both"),
        ("{path: d.csv, groups: g}", "has only 2 groups"),
        ("{path: d.csv, groups: gap, label: y}", "line 2, column 'gap': the group is missing"),
    ],
)
def test_a_mistake_is_named(tmp_path, entry, message):
    for n_folds in (2, 3):
        write_partitions(tmp_path / "two", "h", n_folds)
    write_keel(tmp_path / "half/h-5-1tra.dat", range(50))
    frame = pd.DataFrame({"x": range(20), "g": [0, 1] * 10, "y": [0, 0, 1, 1] * 5})
    frame = frame.assign(gap=[None, *range(19)]) if "gap" in entry else frame
    frame.to_csv(tmp_path / "d.csv", index=False)
    result = run(tmp_path, CONFIG % ("", "", entry))
    assert result.exit_code == 2 and message in result.stderr


def test_a_test_file_may_lack_a_class_and_spell_and_place_its_labels_otherwise(tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n" + "".join(f"{i},{i // 10}\n" for i in range(30)))
    (tmp_path / "b.csv").write_text("y,x\n0.0,3\n2.0,25\n2.0,14\n2.0,27\n")
    run(tmp_path, CONFIG % ("", "", "{path: a.csv, test: b.csv}"))
    assert accuracies(tmp_path) == {"a": [0.75]}
