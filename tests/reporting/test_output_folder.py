from pathlib import Path

import pandas as pd
import pytest

from alcs_cdtm import experiments
from tests.commands import invoke, run, write_config

ROWS = "x,y\n" + "".join(f"{i},{i % 2}\n" for i in range(20))


def run_on(folder, name, more=""):
    (folder / name).write_text(ROWS)
    text = f"protocol: coverage\nmethods: [ALEC]\ndatasets: [{{name: d, path: {name}}}]\n{more}"
    return invoke("run", write_config(folder, text), "--out", folder)


@pytest.mark.parametrize("name", ["scores.csv", "curves.csv", "store.sqlite"])
def test_a_run_does_not_overwrite_its_dataset(tmp_path, name):
    result = run_on(tmp_path, name)
    assert result.exit_code == 2 and "would overwrite" in result.stderr
    assert (tmp_path / name).read_text() == ROWS
    assert not (tmp_path / "summary.csv").exists()


def test_a_stale_file_that_has_become_a_dataset_is_kept(tmp_path):
    (tmp_path / "run.json").write_text('{"format": 1, "files": ["timings.csv"]}')
    assert run_on(tmp_path, "timings.csv").exit_code == 0
    assert (tmp_path / "timings.csv").read_text() == ROWS


def test_compare_does_not_overwrite_its_table(tmp_path):
    table = "dataset,A,B\nd1,1,2\nd2,3,4\n"
    (tmp_path / "tests.csv").write_text(table)
    assert invoke("compare", tmp_path / "tests.csv", "--out", tmp_path).exit_code == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == [table]


STUDY = "protocol: coverage\ndatasets: [glass, ecoli]\nmethods: [ALEC, ALCS]"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix != ".sqlite"}


def datasets_in(folder):
    return set(pd.read_csv(folder / "summary.csv").dataset)


@pytest.mark.parametrize("narrowing", [("--datasets", "glass"), ("--methods", "ALCS")])
def test_a_narrowed_run_keeps_the_full_one_whole_and_says_where(tmp_path, narrowing):
    run(tmp_path, STUDY)
    before = contents(tmp_path / "out")
    result = run(tmp_path, STUDY, *narrowing)
    assert contents(tmp_path / "out-full") == before and "out-full" in result.stderr
    assert len(pd.read_csv(tmp_path / "out/summary.csv")) == 6


def test_later_partial_runs_never_displace_the_full_one(tmp_path):
    run(tmp_path, STUDY)
    before = contents(tmp_path / "out")
    for dataset in ("glass", "ecoli", "newthyroid", "glass"):
        run(tmp_path, STUDY, "--datasets", dataset)
    assert contents(tmp_path / "out-full") == before
    assert datasets_in(tmp_path / "out-full-2") == {"newthyroid"}
    assert len(list(tmp_path.glob("*out*"))) == 3


def test_a_larger_study_takes_the_plain_name_and_the_older_one_is_still_kept(tmp_path):
    for text in (STUDY, STUDY.replace("ecoli", "ecoli, newthyroid")):
        run(tmp_path, text)
        run(tmp_path, text, "--datasets", "glass")
    assert datasets_in(tmp_path / "out-full") == {"glass", "ecoli", "newthyroid"}
    assert datasets_in(tmp_path / "out-full-2") == {"glass", "ecoli"}


def test_an_edited_config_and_a_narrowing_that_loses_nothing_keep_no_copy(tmp_path):
    run(tmp_path, STUDY)
    run(tmp_path, STUDY, "--datasets", "ecoli,glass")
    run(tmp_path, STUDY.replace(", ecoli", ""))
    assert not (tmp_path / "out-full").exists()


def test_a_second_study_from_python_keeps_the_first(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    study = {"protocol": "coverage", "datasets": ["glass"], "figures": []}
    first = study | {"methods": [{"name": "ALCS", "params": {"n_neighbors": 4}}]}
    experiments.run(first, jobs=1)
    experiments.run(first, jobs=1)
    assert not Path("results/study-full").exists()
    before = contents(Path("results/study"))
    with pytest.warns(UserWarning, match="study-full"):
        experiments.run(
            study | {"methods": [{"name": "ALCS", "params": {"n_neighbors": 9}}]}, jobs=1
        )
    assert contents(Path("results/study-full")) == before
