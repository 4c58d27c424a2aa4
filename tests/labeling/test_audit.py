import json

import numpy as np
import pytest

from alcs_cdtm.labeling.audit import audit_weights, draw_audit


def pool(n_rows=2000, n_classes=2, seed=0):
    """Return predictions and probabilities that mostly favour the first class."""
    leaning = np.append(3.0, np.full(n_classes - 1, 0.5 / (n_classes - 1)))
    probabilities = np.random.default_rng(seed).dirichlet(leaning, n_rows)
    return probabilities.argmax(axis=1), probabilities


@pytest.mark.parametrize("n", [1, 7, 200, 5000])
@pytest.mark.parametrize("n_classes", [2, 5, 100])
@pytest.mark.parametrize("has_probabilities", [True, False])
def test_every_candidate_has_a_known_chance(n, n_classes, has_probabilities):
    predicted, probabilities = pool(n_classes=n_classes)
    candidates = range(0, 2000, 2)
    audit = draw_audit(predicted, probabilities if has_probabilities else None, candidates, n)
    assert json.loads(json.dumps(audit)) == audit
    assert len(set(audit["rows"])) == len(audit["rows"]) == min(n, 1000)
    assert set(audit["rows"]) <= set(candidates)
    assert sorted(row for part in audit["strata"] for row in part["rows"]) == sorted(audit["rows"])
    assert sum(part["size"] for part in audit["strata"]) == 1000
    assert all(part["rows"] for part in audit["strata"])


def test_rows_are_drawn_as_often_as_their_stratum_says():
    predicted, probabilities = pool(120)
    totals = np.zeros(120)
    for seed in range(600):
        for part in draw_audit(predicted, probabilities, range(120), 50, seed)["strata"]:
            totals[part["rows"]] += part["size"] / len(part["rows"])
    np.testing.assert_allclose(totals / 600, 1, atol=0.25)


def test_predicted_rare_rows_and_doubtful_common_ones_are_drawn_more_often():
    predicted, probabilities = pool()
    drawn = np.isin(range(2000), draw_audit(predicted, probabilities, range(2000), 400)["rows"])
    doubtful = (predicted == 0) & (probabilities[:, 1] > 0.2)
    sure = probabilities[:, 1] < 0.03
    assert drawn[predicted == 1].mean() > drawn[doubtful].mean() > 1.5 * drawn[sure].mean()


def test_any_beginning_is_a_stratified_sample_in_no_fixed_pattern():
    predicted, probabilities = pool()
    audits = [draw_audit(predicted, probabilities, range(2000), 200, seed) for seed in range(20)]
    for length in (10, 50, 133):
        begun = set(audits[0]["rows"][:length])
        for part in audits[0]["strata"]:
            assert abs(len(begun & set(part["rows"])) - len(part["rows"]) * length / 200) < 2
    rare_by_place = np.mean([predicted[audit["rows"]] for audit in audits], axis=0)
    assert rare_by_place.max() < 0.8
    assert draw_audit(predicted, probabilities, range(2000), 200, 0) == audits[0] != audits[1]


def test_no_model_and_no_candidates():
    assert len(draw_audit(np.zeros(50, dtype=int), None, range(50), 10)["rows"]) == 10
    assert draw_audit(*pool(), [], 10) == {"rows": [], "strata": []}


def test_audits_are_averaged_by_their_answers():
    first = {
        "rows": [0, 1, 2, 3],
        "strata": [{"size": 2, "rows": [0, 1]}, {"size": 9, "rows": [2, 3]}],
    }
    second = {"rows": [4], "strata": [{"size": 5, "rows": [4]}]}
    assert audit_weights([first], {0, 1, 2}) == {0: 0, 1: 0, 2: 8}
    assert audit_weights([first, second], {0, 1, 2, 4}) == {0: 0, 1: 0, 2: 6, 4: 1}
