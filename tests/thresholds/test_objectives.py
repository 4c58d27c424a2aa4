import json
from dataclasses import asdict

import numpy as np
import pytest
from scipy.special import expit, softmax
from scipy.stats import norm
from sklearn.metrics import f1_score, precision_recall_curve, precision_score, recall_score

from alcs_cdtm import InputError
from alcs_cdtm.thresholds.objectives import Cut, Objective, choose_cut
from alcs_cdtm.thresholds.tradeoff import Tradeoff

GOALS = ["balanced", "f1", "accuracy", "precision=0.8", "recall=0.9", "cost=20"]
RARE_SHARE = 0.05


def two_classes(n_rows, gap, seed):
    """Return the exact probabilities and the classes of two normals that lie `gap` apart."""
    rng = np.random.default_rng(seed)
    truth = (rng.random(n_rows) < RARE_SHARE).astype(int)
    values = rng.normal(gap * truth)
    rare = expit(gap * values - gap**2 / 2 + np.log(RARE_SHARE / (1 - RARE_SHARE)))
    return np.column_stack([1 - rare, rare]), truth


def on_new_rows(cut, gap):
    """Return the exact precision and recall of a cut through `two_classes`."""
    edge = gap / 2 - np.log(cut.weights[1] * RARE_SHARE / (1 - RARE_SHARE)) / gap
    found, false_alarms = RARE_SHARE * norm.sf(edge - gap), (1 - RARE_SHARE) * norm.sf(edge)
    return {"precision": found / (found + false_alarms), "recall": found / RARE_SHARE}


def many_classes(n_rows, seed):
    rng, shares = np.random.default_rng(seed), np.array([0.6, 0.03, 0.3, 0.07])
    truth, centres = rng.choice(4, n_rows, p=shares), 2 * np.eye(4)
    return softmax(rng.normal(centres[truth]) @ centres + np.log(shares), axis=1), truth


def cut_for(text, *args, positive=None, **options):
    return choose_cut(Objective.parse(text, positive), *args, **options)


@pytest.mark.parametrize("text", GOALS)
def test_an_objective_is_written_as_it_is_read(text):
    assert str(Objective.parse(f" {text.upper().replace('=', ' = ')} ")) == text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("precision=80", r"Write precision=0\.8\."),
        ("recall=0", "above 0"),
        ("recall=nan", "above 0"),
        ("cost=-1", "above 0"),
        ("cost=inf", "finite"),
        ("recall", "needs a number"),
        ("recall=high", "not 'high'"),
        ("f1=0.5", "takes no number"),
        ("precison=0.7", "Did you mean 'precision="),
        ("", "Choose from: balanced"),
        (0.8, "must be text"),
    ],
)
def test_a_bad_objective_is_explained(text, message):
    with pytest.raises(InputError, match=message):
        Objective.parse(text)


def test_weights_that_follow_from_a_formula():
    probabilities, truth = [[0.9, 0.1]] * 5, [0, 0, 0, 0, 1]
    assert cut_for("balanced", probabilities, truth).weights == pytest.approx((1, 4))
    assert cut_for("balanced", probabilities).weights == pytest.approx((1, 9))
    assert cut_for("balanced", probabilities, priors=[1, 3]).weights == pytest.approx((3, 1))
    assert cut_for("accuracy", probabilities, truth).weights == (1, 1)
    assert cut_for("cost=20", probabilities, truth).weights == (1, 20)
    assert cut_for("cost=20", probabilities, truth, positive=0).weights == (20, 1)


@pytest.mark.parametrize("seed", range(5))
def test_each_weight_flags_the_rows_that_it_is_said_to(seed):
    votes = np.random.default_rng(seed).multinomial(6, [0.6, 0.3, 0.1], 80)  # ties and zeros
    probabilities = votes / 6
    tradeoff = Tradeoff(probabilities, None, 1)
    for weight, flagged, found in zip(
        tradeoff.weights, tradeoff.flagged, tradeoff.found, strict=True
    ):
        rows = (probabilities * [1, weight, 1]).argmax(axis=1) == 1
        assert (rows.sum(), probabilities[rows, 1].sum()) == pytest.approx((flagged, found))


@pytest.mark.parametrize("labelled", [True, False])
@pytest.mark.parametrize(("goal", "target"), [("precision", 0.8), ("recall", 0.9)])
def test_new_rows_get_about_what_was_asked_from_twenty_rare_rows(goal, target, labelled):
    got = []
    for seed in range(60):
        probabilities, truth = two_classes(400, 2.5, seed)
        cut = cut_for(f"{goal}={target}", probabilities, truth if labelled else None)
        if cut.reached:
            got.append(on_new_rows(cut, 2.5)[goal])
    assert len(got) > 30
    assert np.mean(got) == pytest.approx(target, abs=0.04)
    assert np.quantile(got, 0.1) > target - 0.12


def test_many_labels_overrule_overconfident_probabilities():
    probabilities, truth = two_classes(20_000, 2.5, seed=0)
    overconfident = softmax(3 * np.log(probabilities), axis=1)
    predicted = cut_for("recall=0.9", overconfident, truth).apply(overconfident)
    assert recall_score(truth, predicted) == pytest.approx(0.9, abs=0.01)


def test_a_fluke_at_the_top_of_the_ranking_reaches_no_precision():
    probabilities, truth = two_classes(1000, 1, seed=0)
    truth[np.argsort(probabilities[:, 0])[:6]] = 1
    cut = cut_for("precision=0.8", probabilities, truth)
    assert not cut.reached
    assert cut.apply(probabilities).sum() >= 10
    sentence = cut.shortfall(["ok", "fraud"])
    assert sentence.startswith("A precision of 0.8 for 'fraud' is out of reach. The nearest is 0.")
    assert f"recall of {cut.recall:.2f}" in sentence


def test_rows_of_probability_zero_put_a_recall_out_of_reach():
    probabilities, truth = [[1, 0]] * 300 + [[0.5, 0.5]] * 100, [0, 0, 0, 1] * 100
    cut = cut_for("recall=0.9", probabilities, truth)
    assert cut.apply(probabilities).sum() == 100
    assert "The nearest is 0.2" in cut.shortfall(["a", "b"])


@pytest.mark.parametrize("text", ["precision=0.6", "recall=0.6"])
def test_nothing_is_given_up_for_no_gain(text):
    probabilities, truth = two_classes(1000, 9, seed=0)
    cut = cut_for(text, probabilities, truth)
    assert cut.shortfall(["a", "b"]) is None
    np.testing.assert_array_equal(cut.apply(probabilities), truth)


def test_f1_is_near_the_best_on_scikit_learns_curve():
    probabilities, truth = two_classes(10_000, 2, seed=0)
    precision, recall, _ = precision_recall_curve(truth, probabilities[:, 1])
    best = (2 * precision * recall / (precision + recall + 1e-12)).max()
    assert f1_score(truth, cut_for("f1", probabilities, truth).apply(probabilities)) > best - 0.005


def test_macro_f1_beats_equal_and_balanced_weights_on_new_rows():
    new, truth = many_classes(20_000, seed=1)
    cuts = [cut_for(text, *many_classes(2000, seed=0)) for text in ("f1", "accuracy", "balanced")]
    ours, *others = (f1_score(truth, cut.apply(new), average="macro") for cut in cuts)
    assert ours > max(others)


@pytest.mark.parametrize("positive", [None, 3])
def test_one_of_many_classes_is_served_against_the_rest(positive):
    new, truth = many_classes(20_000, seed=1)
    training, code = many_classes(10_000, seed=0), positive or 1

    def flagged(text):
        return cut_for(text, *training, positive=positive).apply(new) == code

    def cost(flags):
        return np.sum(flags & (truth != code)) + 20 * np.sum(~flags & (truth == code))

    assert precision_score(truth == code, flagged("precision=0.8")) == pytest.approx(0.8, abs=0.05)
    assert recall_score(truth == code, flagged("recall=0.9")) == pytest.approx(0.9, abs=0.03)
    assert cost(flagged("cost=20")) < 1.05 * cost(new[:, code] > 1 / 21)


@pytest.mark.parametrize("text", GOALS)
@pytest.mark.parametrize("truth", [None, [0, 0]])
@pytest.mark.parametrize("row", [[1, 0], [0.5, 0.5], [0.7, 0.3, 0]])
def test_a_cut_is_finite_plain_data_whatever_the_rows(text, truth, row):
    cut = cut_for(text, [row, row], truth)
    assert Cut(**json.loads(json.dumps(asdict(cut), allow_nan=False))) == cut
