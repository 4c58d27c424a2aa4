import os
import shutil
from pathlib import Path

import pandas as pd
import pytest

import alcs_cdtm
from alcs_cdtm.papers import check
from tests.commands import invoke, spawn

PART = ("--datasets", "glass,ecoli")


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    assert invoke("run", "table2", *PART, "--out", folder / "table2").exit_code == 0
    return folder


def test_a_sound_run_passes_and_what_is_missing_fails_only_when_strict(finished):
    assert invoke("check", finished / "table2", "--strict", *PART).exit_code == 0
    lenient = invoke("check", finished)
    assert lenient.exit_code == 0
    assert "missing: jain is absent" in lenient.stdout
    assert "missing: it has not been run" in lenient.stdout
    assert "calibration" in lenient.stdout
    assert invoke("check", finished / "table2", "--strict").exit_code == 1
    assert invoke("check", finished, "--strict", *PART).exit_code == 1


def test_a_method_broken_on_purpose_fails_the_check(finished, tmp_path):
    package = Path(alcs_cdtm.__file__).parent
    for name in ("alcs_cdtm", "configs", "datasets", "results/expected"):
        shutil.copytree(package.parent / name, tmp_path / name)
    shutil.copytree(finished / "table2", tmp_path / "out")
    source = tmp_path / "alcs_cdtm/selection/density/alcs.py"
    code = source.read_text("utf-8")
    assert "_CENTRES_PER_CLASS = 3" in code
    source.write_text(code.replace("_CENTRES_PER_CLASS = 3", "_CENTRES_PER_CLASS = 1"), "utf-8")
    broken = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path)}}
    assert ": 2 cells computed" in spawn("run", "table2", *PART, "--out", "out", **broken).stderr
    result = invoke("check", tmp_path / "out")
    assert result.exit_code == 1
    assert "glass ALCS mnic" in result.stdout


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        (("glass", "ALCS", "mnic"), "matches, yet is listed as a gap"),
        (("ecoli", "ALCS", "mnic"), "is no listed gap"),
    ],
)
def test_the_list_of_gaps_must_be_exact(finished, monkeypatch, cell, message):
    gaps = dict.fromkeys(set(check.known_gaps()) ^ {cell}, "a cause")
    monkeypatch.setattr(check, "known_gaps", lambda: gaps)
    result = invoke("check", finished)
    assert result.exit_code == 1
    assert message in result.stdout


def test_a_drift_inside_the_printed_deviation_still_fails(finished, tmp_path):
    shutil.copytree(finished / "table2", tmp_path / "run")
    summary = pd.read_csv(tmp_path / "run/summary.csv")
    summary.loc[0, "mean"] += 0.01
    summary.to_csv(tmp_path / "run/summary.csv", index=False)
    assert invoke("check", tmp_path).exit_code == 1


def test_nothing_to_check_is_no_pass(finished, tmp_path):
    assert invoke("check", tmp_path).exit_code == 2
    assert invoke("check", finished, "--datasets", "glas").exit_code == 2
