"""What the commands refuse in the files that they are given."""

import gzip

import pytest
from click.testing import CliRunner

from alcs_cdtm.cli import main
from alcs_cdtm.io.writing import write_table


def test_the_command_refuses_by_size_before_it_reads(saved, run, monkeypatch, tmp_path):
    write_table(tmp_path / "a.xlsx", [["x"], [1]])
    paths = [
        tmp_path / "a.xlsx",
        saved(b"1,2\n" * 2000),
        saved(gzip.compress(b"1,2\n" * 2000), "a.gz"),
    ]
    monkeypatch.setattr("alcs_cdtm.file_size.MAX_FILE_BYTES", 7000)
    monkeypatch.setattr("alcs_cdtm.labeling.pool_file.open_for_labeling", None)
    for path in paths:
        assert "holds more than" in run(f"label '{path}' --classes 2", status=2).stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Problem,0.1,0.5\nglass,1,2\nwine,4,3\n", "no header"),
        ("A,B,C\n0.5,1,2\n0.7,4,3\n", "names"),
    ],
)
def test_compare_never_takes_names_for_scores_or_scores_for_names(saved, tmp_path, text, message):
    result = CliRunner().invoke(main, ["compare", str(saved(text)), "--out", str(tmp_path / "o")])
    assert result.exit_code == 2 and message in result.stderr
