"""Anyone's printed scores beside a run's, and `check` on them."""

import pandas as pd
import pytest

from tests.commands import invoke, run
from tests.data.available import load_or_skip

STUDY = "protocol: coverage\ndatasets: [glass, ecoli]\nmethods: [ALEC]\npublished: printed.csv\n"
# ALEC needs 63 labels on Glass and 40 on Ecoli.
PRINTED = "Dataset,Method,Mean,Std\nGlass,alec,62.5,1\nEcoli,ALEC,43,2\nWine,Other,1,1\n"


def outcome(folder, printed, keys="metrics: [mnic]"):
    (folder / "printed.csv").write_text(printed)
    return run(folder, STUDY + keys), invoke("check", folder / "out")


def test_each_cell_is_shown_beside_the_printed_one_and_held_to_its_deviation(tmp_path):
    ran, checked = outcome(tmp_path, PRINTED)
    assert ran.exit_code == 0
    assert "63.0 (62.5)" in ran.stdout and "≠ 40.0 (43.0)" in ran.stdout
    assert "1 of 2 cells match" in ran.stdout and "datasets that were not run: Wine" in ran.stdout
    assert checked.exit_code == 1
    assert "ecoli ALEC mnic: 40.0 against a printed 43.0 ± 2.0" in checked.stdout
    assert "glass" not in checked.stdout


@pytest.mark.parametrize(
    ("tolerance", "status"), [("3", 0), ("2.9", 1), ("{alec: 1.5 se}", 0), ("{'*': 1 se}", 1)]
)
def test_a_configs_tolerance_replaces_the_deviation(tmp_path, tolerance, status):
    _, checked = outcome(tmp_path, PRINTED, f"metrics: [mnic]\ntolerance: {tolerance}")
    assert checked.exit_code == status


def test_a_known_gap_passes_with_its_cause_until_it_matches(tmp_path):
    printed = "dataset,method,metric,mean,std,gap\necoli,ALEC,mnic,{},2,Other ties.\n"
    ran, checked = outcome(tmp_path, printed.format(43), "")
    assert "ALEC on ecoli: Other ties." in ran.stdout and checked.exit_code == 0
    assert "matches, yet is listed" in outcome(tmp_path, printed.format(40), "")[1].stdout


@pytest.mark.parametrize(
    ("printed", "keys", "message"),
    [
        (PRINTED, "", "names no metric"),
        (PRINTED + "glass,ALEC,1,1\n", "metrics: [mnic]", "line 5"),
        ("dataset,method,metric,mean\nglass,ALEC,auc,1\n", "", "none of the run's metrics"),
        ("dataset,method,score\nglass,ALEC,1\n", "", "no column 'mean'"),
    ],
)
def test_an_unsound_file_is_refused_before_any_work(tmp_path, printed, keys, message):
    ran, _ = outcome(tmp_path, printed, keys)
    assert ran.exit_code == 2 and message in ran.stderr
    assert not (tmp_path / "out").exists()


def test_the_benchmarks_config_names_its_datasets_and_methods_as_published(tmp_path):
    from alcs_cdtm.bundled import bundled
    from alcs_cdtm.runner.config.keys import load_config

    config = load_config(bundled("configs/ntu.yaml"))
    printed = pd.read_csv(config.published)
    assert set(printed["dataset"]) == {spec.name for spec in config.datasets}
    assert set(printed["method"]) == {spec.name for spec in config.methods}
    n_rows = len(load_or_skip("ntu-haberman").y)
    said = invoke("run", "ntu", "--datasets", "haberman", "--dry-run", "--out", tmp_path).stdout
    assert n_rows == 306 and "600 to compute" in said
