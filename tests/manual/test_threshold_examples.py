"""The examples on the page about thresholds run, and do what the page says."""

import pytest
from sklearn.metrics import precision_score, recall_score

from tests.manual.pages import variables_of


@pytest.fixture(scope="module")
def page():
    return variables_of("methods/thresholds.md")


def predictions(page, rule):
    model = page["ThresholdMover"](page["SVC"](), rule).fit(page["X_train"], page["y_train"])
    return page["y_test"], model.predict(page["X_test"])


def test_the_objective_is_met(page):
    assert precision_score(*predictions(page, page["rule"])) > 0.7


def test_the_rules_of_ones_own_find_more_of_the_rare_class(page):
    plain = page["SVC"]().fit(page["X_train"], page["y_train"]).predict(page["X_test"])
    for rule in (page["Recall90"](), page["Undersample"]()):
        assert recall_score(*predictions(page, rule)) > recall_score(page["y_test"], plain)
