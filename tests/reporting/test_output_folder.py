import pytest

from tests.experiments.commands import invoke, write_config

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
