import pandas as pd
import pytest
from sklearn.ensemble import BaggingClassifier
from sklearn.model_selection import StratifiedKFold, cross_validate
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

from alcs_cdtm.data import load_dataset
from alcs_cdtm.thresholds import Sweep, ThresholdMover
from tests.commands import read, run

CONFIG = """
protocol: {name: thresholding, folds: 3, repeats: 1, learners: [SVM]}
datasets: [haberman]
metrics: [balanced_accuracy, average_precision]
methods:
  - svm-scale
  - Sweep
  - {name: Own, class: Sweep, learner: SVM-scale}
  - {name: Bayes, class: "sklearn.naive_bayes:GaussianNB"}
  - {name: Weighted, class: ClassWeight}
  - name: Mover
    class: "alcs_cdtm.thresholds:ThresholdMover"
    params: {estimator: SVM-scale, rule: Sweep}
  - name: Bagging
    class: "sklearn.ensemble:BaggingClassifier"
    params: {estimator: {class: "sklearn.svm:SVC", params: {C: 5}}, random_state: 3}
"""
SAME_AS = {
    "SVM-scale": SVC(),
    "Sweep": ThresholdMover(SVC(gamma=0.01), Sweep()),
    "Own": ThresholdMover(SVC(), Sweep()),
    "Bayes": GaussianNB(),
    "Weighted": SVC(gamma=0.01, class_weight="balanced"),
    "Mover": ThresholdMover(SVC(), Sweep()),
    "Bagging": BaggingClassifier(SVC(C=5), random_state=3),
}


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    result = run(folder, CONFIG)
    assert result.exit_code == 0, result.stderr
    return folder / "out"


@pytest.mark.parametrize("method", SAME_AS)
def test_scores_equal_cross_validates(out, method):
    data, scores = load_dataset("haberman"), read(out).query("method == @method")
    scales = {"balanced_accuracy": 100, "average_precision": 1}
    expected = cross_validate(
        make_pipeline(MinMaxScaler(), SAME_AS[method]),
        data.X,
        data.y,
        cv=StratifiedKFold(3, shuffle=True, random_state=0),
        scoring=list(scales),
    )
    for metric, scale in scales.items():
        ours = scores.query("metric == @metric")["value"]
        assert list(ours) == pytest.approx(scale * expected[f"test_{metric}"])


def test_only_a_rule_is_charged_for_the_shared_fit(out):
    charged = pd.read_csv(out / "timings.csv").query("base_seconds > 0")
    assert set(charged["method"]) == {"Sweep", "Own"}


def test_a_nested_estimator_is_seeded_and_part_of_the_key(tmp_path):
    def scores(n_hidden, *options):
        elm = f"{{class: ELM, params: {{n_hidden: {n_hidden}}}}}"
        mover = "name: M, class: 'alcs_cdtm.thresholds:ThresholdMover'"
        method = f"{{{mover}, params: {{estimator: {elm}, rule: THR}}}}"
        protocol = "{name: thresholding, repeats: 1}"
        run(tmp_path, f"protocol: {protocol}\ndatasets: [glass1]\nmethods: [{method}]", *options)
        return list(read(tmp_path / "out")["value"])

    assert scores(5) == scores(5, "--force") != scores(6)
