import math
from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
from scipy import stats as scipy_stats
from statsmodels.stats.anova import AnovaRM
from statsmodels.stats.multitest import multipletests

from alcs_cdtm import stats


def tied_table(seed):
    rng = np.random.default_rng(seed)
    return rng.integers(0, 6, (rng.integers(4, 12), rng.integers(3, 7))).astype(float)


@pytest.mark.parametrize("seed", range(20))
def test_ranks_and_friedman_equal_scipy(seed):
    table = tied_table(seed)
    ranks = stats.ranks(table)
    np.testing.assert_array_equal(ranks, scipy_stats.rankdata(-table, axis=1))
    ours, theirs = stats.friedman(ranks), scipy_stats.friedmanchisquare(*table.T)
    assert (ours.statistic, ours.p_value) == pytest.approx(tuple(theirs))


@pytest.mark.parametrize("seed", range(5))
def test_iman_davenport_equals_an_analysis_of_variance_of_the_ranks(seed):

    ranks = stats.ranks(tied_table(seed))
    long = pd.DataFrame(ranks).stack().rename_axis(["dataset", "method"]).reset_index(name="rank")
    theirs = AnovaRM(long, "rank", "dataset", ["method"]).fit().anova_table.iloc[0]
    ours = stats.iman_davenport(ranks)
    assert (ours.statistic, ours.p_value) == pytest.approx((theirs["F Value"], theirs["Pr > F"]))


@pytest.mark.parametrize("n_pairs", [6, 9, 20, 40, 60])
@pytest.mark.parametrize("decimals", [1, 12])
@pytest.mark.parametrize(("ours", "theirs"), [("auto", "auto"), ("normal", "asymptotic")])
def test_wilcoxon_equals_scipy(n_pairs, decimals, ours, theirs):
    first, second = np.random.default_rng(n_pairs).random((2, n_pairs)).round(decimals)
    expected = scipy_stats.wilcoxon((first - second).round(decimals), method=theirs)
    result = stats.wilcoxon(first, second, ours)
    assert (result.statistic, result.p_value) == pytest.approx(tuple(expected))


def test_nine_wins_of_nine_name_their_distribution():
    gains = np.arange(1.0, 10)
    exact, normal = (stats.wilcoxon(gains, 0 * gains, method) for method in ("auto", "normal"))
    assert (exact.distribution, exact.p_value) == ("exact", 2 / 512)
    assert (normal.distribution, round(normal.p_value, 4)) == ("normal", 0.0077)


@pytest.mark.parametrize("seed", range(5))
def test_holm_equals_statsmodels(seed):
    p_values = np.random.default_rng(seed).random(7) ** 3
    np.testing.assert_allclose(stats.holm(p_values), multipletests(p_values, method="holm")[1])


def test_holm_against_the_control_by_hand():
    ranks = np.tile([3.0, 1.0, 2.0], (8, 1))  # the standard error is sqrt(3 * 4 / 48) = 0.5
    worst, middle = stats.holm_against_control(ranks, control=1)
    assert (worst.statistic, middle.statistic) == (4, 2)
    assert worst.p_value == pytest.approx(2 * 2 * scipy_stats.norm.sf(4))
    assert middle.p_value == pytest.approx(2 * scipy_stats.norm.sf(2))


def test_critical_difference_of_two_methods_is_the_normal_quantile():
    assert stats.critical_difference(25, 2) == pytest.approx(1.959964 / 5, rel=1e-5)


def test_rounding_never_breaks_a_tie():
    assert stats.ranks(np.array([[0.1 + 0.2, 0.3, 0.2]])).tolist() == [[1.5, 1.5, 3]]
    for low, middle, high in [(0.5, 0.525, 0.55), (0.1, 0.2, 0.3)]:
        result = stats.wilcoxon(np.array([middle, middle, 0.9]), np.array([low, high, 0.1]))
        assert result.statistic == 1.5


@pytest.mark.parametrize("method", ["exact", "normal"])
def test_identical_methods_give_p_of_one(method):
    scores = np.linspace(0.1, 0.9, 40)
    ranks = stats.ranks(np.column_stack([scores, scores]))
    assert stats.wilcoxon(scores, scores, method).p_value == 1
    assert stats.friedman(ranks).p_value == stats.iman_davenport(ranks).p_value == 1


def test_a_score_never_reached_ranks_last_and_ties_with_another():
    assert stats.ranks(-np.array([[np.inf, 3, np.inf, 9]])).tolist() == [[3.5, 1, 3.5, 2]]
    result = stats.wilcoxon(np.array([np.inf, np.inf, 1, 1]), np.array([np.inf, 5, 2, 3]))
    assert result.statistic == 3


def test_an_incomplete_table_is_refused():
    with pytest.raises(ValueError, match="every cell"):
        stats.ranks(np.array([[1, np.nan]]))


@pytest.mark.parametrize("seed", range(12))
def test_friedmans_exact_p_counts_every_reordering(seed):
    rng = np.random.default_rng(seed)
    table = stats.ranks(rng.integers(0, 4, (rng.integers(2, 5), rng.integers(2, 4))).astype(float))
    spreads = [
        (np.sum(rows, axis=0) ** 2).sum() for rows in product(*map(permutations, table.tolist()))
    ]
    assert stats.exact_friedman_p(table) == pytest.approx(np.mean(np.array(spreads) >= spreads[0]))


@pytest.mark.parametrize(("n_datasets", "n_methods"), [(3, 2), (5, 4), (40, 11), (5000, 20)])
def test_full_agreement_is_never_impossible(n_datasets, n_methods):
    table = np.tile(np.arange(1.0, n_methods + 1), (n_datasets, 1))
    chance = max(math.factorial(n_methods) ** float(1 - n_datasets), np.finfo(float).tiny)
    assert stats.exact_friedman_p(table) == pytest.approx(chance, rel=1e-9, abs=0)
    assert stats.iman_davenport(table).p_value == pytest.approx(chance, rel=1e-9, abs=0)
    assert stats.friedman(table).p_value > 0


def paired_scores(seed, n_pairs=None):
    rng = np.random.default_rng(seed)
    first = rng.uniform(0.5, 0.9, n_pairs or rng.integers(6, 25))
    return first, first - rng.normal(0.01, 0.02, len(first))


def test_wins_ties_and_losses_ignore_rounding_error():
    first, second = np.array([0.1 + 0.2, 2, 5, np.inf, 0]), np.array([0.3, 1, 4, np.inf, 1])
    assert stats.win_tie_loss(first, second) == (2, 2, 1)


@pytest.mark.parametrize("seed", range(8))
def test_the_median_difference_and_its_interval_invert_scipys_exact_test(seed):
    first, second = paired_scores(seed)
    gains, alpha = first - second, (0.05, 0.1)[seed % 2]
    value, low, high = stats.hodges_lehmann(first, second, alpha)
    means = [(a + b) / 2 for i, a in enumerate(gains) for b in gains[i:]]
    assert value == pytest.approx(np.median(means))
    shifts = (low - 1e-9, low + 1e-9, high - 1e-9, high + 1e-9)
    rejected = [scipy_stats.wilcoxon(gains - s, method="exact").pvalue < alpha for s in shifts]
    assert rejected == [True, False, False, True]


def test_five_datasets_bound_no_interval_and_infinite_scores_give_no_nan():
    assert stats.hodges_lehmann(*paired_scores(0, 5))[1:] == (-np.inf, np.inf)
    first = np.array([-np.inf, -np.inf, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9])
    second = np.array([-np.inf, 0, -np.inf, *[0] * 9])
    assert stats.hodges_lehmann(first, second).value == 4.5
    assert stats.bayesian_signed_rank(first, second, 0.1).better > 0.95
    one_each = stats.bayesian_signed_rank(first[1:3], second[1:3], 0.1)
    assert one_each.better == pytest.approx(one_each.worse, abs=0.02)


@pytest.mark.parametrize("seed", range(5))
def test_the_rank_biserial_correlation_equals_pingouins(seed):
    import pingouin

    first, second = np.random.default_rng(seed).integers(0, 7, (2, 15)).astype(float)
    theirs = pingouin.wilcoxon(first, second, method="approx")["RBC"].item()
    assert stats.rank_biserial(first, second) == pytest.approx(theirs)


@pytest.mark.parametrize("seed", range(4))
def test_the_bayesian_signed_rank_test_equals_baycomps(seed):
    from baycomp import SignedRankTest

    # Whole numbers put many pairwise means on the edge of the region, where they count half.
    first, second = (
        np.round(100 * np.array(paired_scores(seed))) if seed % 2 else paired_scores(seed)
    )
    rope = 1 if seed % 2 else 0.01
    theirs = SignedRankTest.probs(first, second, rope, nsamples=10_000, random_state=0)
    ours = stats.bayesian_signed_rank(first, second, rope)
    assert ours == pytest.approx(theirs, abs=0.02)
    assert ours == stats.bayesian_signed_rank(first[::-1], second[::-1], rope)


@pytest.mark.parametrize(("n_folds", "repeats"), [(2, 5), (5, 1), (10, 3)])
def test_the_corrected_t_test_equals_baycomps(n_folds, repeats):
    from baycomp import CorrelatedTTest

    first, second = paired_scores(n_folds, n_folds * repeats)
    ours = stats.CorrectedT(first, second, n_folds)
    mean, variance, freedom = CorrelatedTTest.compute_statistics(second, first, repeats)
    assert ours.test().statistic == pytest.approx(mean / math.sqrt(variance))
    one_sided = CorrelatedTTest.probs(first, second, 0, repeats)
    assert ours.test().p_value == pytest.approx(2 * min(one_sided))
    interval = scipy_stats.t.interval(0.9, freedom, mean, math.sqrt(variance))
    assert ours.estimate(0.1) == pytest.approx((mean, *interval))
    assert ours.chances(0.01) == pytest.approx(CorrelatedTTest.probs(first, second, 0.01, repeats))


def test_folds_that_all_differ_alike_prove_no_more_than_their_signs():
    scores = np.array([0.7, 0.8, 0.9])
    assert stats.CorrectedT(scores + 0.1, scores, 3).test().p_value == 0.25
    same = stats.CorrectedT(scores, scores, 3)
    assert (same.test().p_value, same.chances(0.01)) == (1, (0, 1, 0))
