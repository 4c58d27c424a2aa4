"""`experiments.run`, as a notebook or a script calls it; and a dry run."""

import subprocess
import sys
import threading

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import cohen_kappa_score
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from alcs_cdtm import InputError, experiments
from alcs_cdtm.data import load_dataset
from alcs_cdtm.runner.execution.fingerprint import described
from alcs_cdtm.thresholds import Sweep
from tests.commands import invoke, run, write_config

PROTOCOL = {"name": "thresholding", "folds": 3, "repeats": 1, "scale": "none"}
NOTEBOOK = """
import numpy as np
from sklearn.base import BaseEstimator
from alcs_cdtm import experiments
from pathlib import Path

OWN = '''
class Own:
    def fit(self, X, y): pass
    def predict(self, X): return [%d] * len(X)
'''
METRIC = 'def constant(y_true, y_pred): return %d'

class Mine(BaseEstimator):
    def fit(self, X, y):
        return self
    def predict(self, X):
        return np.full(len(X), answer())

class Oracle:
    def say(self):
        return ANSWER

answer = Oracle().say

for ANSWER in (0, 1):
    Path("own.py").write_text(OWN % ANSWER)
    Path("own_metric.py").write_text(METRIC % ANSWER)
    study = experiments.run({
        "protocol": {"name": "thresholding", "repeats": 1}, "datasets": ["haberman"],
        "methods": [Mine(), "own:Own"], "metrics": ["recall", "own_metric:constant"],
        "figures": [],
    }, jobs=1)
    assert set(study.scores.query("metric == 'own_metric:constant'")["value"]) == {ANSWER}
    print(*study.summary.query("metric == 'recall'")["mean"], study._written.run.n_computed)
"""


def test_objects_score_as_in_cross_validate_and_the_frames_are_the_files(tmp_path):
    data = load_dataset("haberman")
    frame = pd.DataFrame(data.X, columns=list("abc")).assign(y=data.y)
    svm = make_pipeline(StandardScaler(), SVC())
    config = {
        "protocol": PROTOCOL | {"learners": [svm]},
        "datasets": [
            data,
            {"name": "<frame>", "data": frame},
            {"name": "pair", "data": (data.X, data.y)},
        ],
        "methods": {"Forest": RandomForestClassifier(5), "SVM": svm, "Sweep": Sweep()},
        "metrics": ["roc_auc", cohen_kappa_score],
        "figures": [],
    }
    study = experiments.run(config, out=tmp_path)
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    expected = cross_val_score(svm, data.X, data.y, cv=folds, scoring="roc_auc")
    ours = study.scores.query("method == 'SVM' and metric == 'roc_auc'")["value"]
    assert list(ours) == pytest.approx(np.tile(expected, 3))
    assert study.summary.query("method == 'Forest' and metric == 'roc_auc'")["mean"].nunique() == 1
    for name in ("scores", "summary", "tests"):
        written = pd.read_csv(tmp_path / f"{name}.csv", keep_default_na=False)
        pd.testing.assert_frame_equal(getattr(study, name), written, check_dtype=False)
    assert "<table>" in study._repr_html_() and "&lt;frame&gt;" in study._repr_html_()
    assert "cohen_kappa_score (higher is better)" in repr(study)
    assert not hasattr(svm[-1], "support_")
    assert experiments.run(config, out=tmp_path)._written.run.n_computed == 0


def test_code_that_changes_in_a_notebook_or_beside_it_is_run_anew(tmp_path):
    def lines():
        done = subprocess.run([sys.executable, "-c", NOTEBOOK], cwd=tmp_path, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode().splitlines()

    assert lines() == ["0.0 0.0 2", "1.0 1.0 2"]
    assert lines() == ["0.0 0.0 0", "1.0 1.0 0"]


def test_values_that_print_alike_are_told_apart():
    wide = np.zeros(5000)
    values = [
        wide,
        np.where(np.arange(5000) == 2500, 1, wide),
        lambda: 1,
        lambda: 2,
        {1: 1},
        {"1": 1},
    ]
    values += [SVC(), SVC(C=2), pd.Series(wide), pd.Series(values[1]), np.sin, np.cos]
    assert len({repr(described(value)) for value in values}) == len(values)
    assert all(described(value) == described(value) for value in values)


def test_a_bundled_name_runs_and_a_mistake_or_a_failure_is_told(tmp_path):
    assert experiments.run("cdtm_table1", tmp_path / "a").folder.joinpath("datasets.md").exists()
    with pytest.raises(InputError, match=r"The config: .*Did you mean 'methods'"):
        experiments.run({"protocol": "coverage", "method": []})
    config = {"protocol": PROTOCOL, "datasets": ["iris0"], "methods": [SVC(C=-1)], "figures": []}
    with pytest.warns(UserWarning, match="Failed: SVC on iris0"):
        assert experiments.run(config, tmp_path / "b").failures


def test_an_object_that_cannot_be_sent_to_a_worker_is_a_failure_with_advice(tmp_path):
    class Locked(SVC):
        lock = threading.Lock()

    config = {"protocol": PROTOCOL, "datasets": ["iris0"], "methods": [Locked()], "figures": []}
    with pytest.warns(UserWarning, match="Define it in a module"):
        experiments.run(config, tmp_path)


def test_a_dry_run_lists_what_is_stored_and_writes_nothing(tmp_path):
    text = "protocol: coverage\ndatasets: [glass, ecoli]\nmethods: [ALEC, MAED]"
    assert "0 cells stored, 4 to compute" in run(tmp_path, text, "--dry-run").stdout
    assert not (tmp_path / "out").exists()
    run(tmp_path, text, "--datasets", "glass", "--methods", "ALEC")
    before = {path: path.read_bytes() for path in (tmp_path / "out").iterdir()}
    said = run(tmp_path, text, "--dry-run").stdout
    assert [line.split() for line in said.splitlines()[-2:]] == [
        ["ALEC", "ecoli", "1", "1"],
        ["MAED", "all", "0", "2"],
    ]
    assert before == {path: path.read_bytes() for path in (tmp_path / "out").iterdir()}
    forced = invoke(
        "run", write_config(tmp_path, text), "--out", tmp_path / "out", "--dry-run", "--force"
    )
    assert "4 to compute" in forced.stdout


def test_labels_are_matched_by_index_and_the_commands_remarks_are_warnings(tmp_path):
    X = pd.DataFrame({"x": np.linspace(0, 1, 40)})
    y = (X["x"] > 0.5).sample(frac=1, random_state=0)
    config = {"protocol": {"name": "thresholding", "repeats": 1}, "methods": ["SVM-scale"]}
    config |= {"datasets": [{"name": "line", "data": (X, y)}], "figures": ["differences"]}
    with pytest.warns(UserWarning, match="'differences' is left out"):
        study = experiments.run(config, out=tmp_path, jobs=1)
    assert study.summary.query("metric == 'g_mean'")["mean"].item() > 0.9
