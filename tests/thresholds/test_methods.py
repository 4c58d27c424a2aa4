"""Every built-in method, rule or peer, through `with_method` and `SharedFit`."""

import sys

import numpy as np
import pytest
from sklearn import config_context
from sklearn.frozen import FrozenEstimator
from sklearn.kernel_approximation import RBFSampler
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics import make_scorer, recall_score
from sklearn.model_selection import GridSearchCV, StratifiedKFold, TunedThresholdClassifierCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from alcs_cdtm import InputError
from alcs_cdtm.learners.elm import ELMClassifier
from alcs_cdtm.registry import RULES
from alcs_cdtm.runner.held_out import HeldOut
from alcs_cdtm.thresholds import CDTM, Baseline
from alcs_cdtm.thresholds.peers import SMOTE, ClassWeight, TunedThreshold
from alcs_cdtm.thresholds.refit_methods import with_method
from alcs_cdtm.thresholds.shared_fit import SharedFit
from tests.thresholds.samples import blobs

X, y = blobs()
NEW = blobs(seed=1)[0]
REFUSALS = {
    (28, 1): (("TunedThreshold", "SMOTE"), "1 more row"),
    (28, 9, 4): (("THR", "OTHR", "TunedThreshold"), "ODOC"),
}

pytestmark = pytest.mark.filterwarnings("ignore:.*own training rows perfectly")


@pytest.fixture(params=RULES)
def method(request):
    if request.param == "SMOTE":
        pytest.importorskip("imblearn")
    return RULES[request.param].build()


@pytest.mark.parametrize("labels", [y, 1 - y], ids=["minority last", "minority first"])
def test_a_shared_fit_predicts_as_the_classifier_does_whatever_ran_before(method, labels):
    base = ELMClassifier(random_state=0)
    fold = HeldOut(0, X, labels, NEW, labels, n_classes=2)
    for earlier in ("CDTM", "LocalThreshold", "ClassWeight"):
        fold.try_method(RULES[earlier].build(), base)
    expected = with_method(base, method).fit(X, labels).predict(NEW)
    np.testing.assert_array_equal(fold.try_method(method, base).predictions.predicted, expected)


def test_a_shared_fit_fits_once_and_passes_notes_on():
    class Counted(SVC):
        fits = 0

        def fit(self, X, y):
            Counted.fits += 1
            return super().fit(X, y)

    shared = SharedFit(Counted(), X, y, NEW)
    notes = [shared.predict(rule).note for rule in (Baseline(), CDTM(), CDTM(eps=5))]
    assert notes == [None, None, "one global threshold"]
    assert Counted.fits == 1


@pytest.mark.parametrize("sizes", [(28, 2), (28, 1), (28, 9, 4)], ids=str)
def test_awkward_classes_are_found_or_refused_with_advice(method, sizes):
    base = make_pipeline(RBFSampler(gamma=30, random_state=0), RidgeClassifier(alpha=4 * sizes[-1]))
    name, model = type(method).__name__, with_method(base, method)
    rows, labels = blobs(sizes, spread=0.01)
    refusing, advice = REFUSALS.get(sizes, ((), ""))
    if name in refusing:
        with pytest.raises(InputError, match=advice):
            model.fit(rows, labels)
        return
    recalls = recall_score(labels, model.fit(rows, labels).predict(rows), average=None)
    if name == "Baseline":
        assert recalls[-1] == 0  # so the others owe their hits to the method
    else:
        assert recalls.min() > 0.4


@pytest.mark.parametrize("search", [False, True])
def test_class_weight_needs_no_request_under_metadata_routing(search):
    base = make_pipeline(StandardScaler(), SVC())
    expected = with_method(base, ClassWeight()).fit(X, y).predict(NEW)
    if search:
        base = GridSearchCV(base, {"svc__C": [1]}, cv=2)
    with config_context(enable_metadata_routing=True):
        predicted = with_method(base, ClassWeight()).fit(X, y).predict(NEW)
    np.testing.assert_array_equal(predicted, expected)


def test_class_weight_equals_the_balanced_option():
    ours = with_method(make_pipeline(StandardScaler(), SVC()), ClassWeight())
    theirs = make_pipeline(StandardScaler(), SVC(class_weight="balanced"))
    np.testing.assert_array_equal(ours.fit(X, y).predict(NEW), theirs.fit(X, y).predict(NEW))


def test_tuned_threshold_maximises_imbalanced_learns_g_mean():
    metrics = pytest.importorskip("imblearn.metrics")
    theirs = TunedThresholdClassifierCV(
        SVC(),
        scoring=make_scorer(metrics.geometric_mean_score),
        cv=StratifiedKFold(5, shuffle=True, random_state=0),
    )
    ours = with_method(SVC(), TunedThreshold()).fit(X, y).estimator_
    assert ours.best_threshold_ == theirs.fit(X, y).best_threshold_


def test_smote_fills_the_minority_up():
    pytest.importorskip("imblearn")
    assert with_method(SVC(), SMOTE()).fit(X, y).estimator_.shape_fit_ == (300, 2)


def test_a_missing_extra_is_reported_before_any_fit(monkeypatch):
    monkeypatch.setitem(sys.modules, "imblearn", None)
    with pytest.raises(InputError, match=r'pip install "\.\[peers\]"'):
        with_method(SVC(), SMOTE())


def test_a_broken_extra_shows_its_own_error(monkeypatch, tmp_path):
    (tmp_path / "imblearn.py").write_text("from sklearn.utils import withdrawn_name")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "imblearn", raising=False)
    with pytest.raises(
        InputError, match=r"is installed, but .*cannot import name 'withdrawn_name'"
    ):
        with_method(SVC(), SMOTE())


@pytest.mark.parametrize(
    ("base", "method", "message"),
    [
        (KNeighborsClassifier(), ClassWeight(), "sample_weight"),
        (FrozenEstimator(SVC().fit(X, y)), SMOTE(), "unfrozen"),
        (SVC(), SVC(), "not a threshold method"),
    ],
)
def test_a_pair_that_cannot_work_is_refused(base, method, message):
    with pytest.raises(InputError, match=message):
        with_method(base, method)
