import numpy as np
from scipy.stats import hypergeom

from alcs_cdtm.labeling.audit import draw_simple_audit
from alcs_cdtm.labeling.screening.unread_estimate import estimate_unread, exact_interval


def test_the_interval_covers_every_true_count_at_least_95_times_in_100():
    intervals = [exact_interval(found, 20, 80) for found in range(21)]
    for count in range(81):
        covering = [found for found, (low, high) in enumerate(intervals) if low <= count <= high]
        assert hypergeom.pmf(covering, 80, count, 20).sum() >= 0.95


def test_finds_after_the_audit_are_no_longer_unread():
    audit = draw_simple_audit(np.arange(200), 50)
    labels = {row: "yes" if place < 5 else "no" for place, row in enumerate(audit["rows"])}
    assert estimate_unread([audit], labels, "yes", 150).left == 15
    labels |= dict.fromkeys(np.setdiff1d(np.arange(200), audit["rows"])[:4].tolist(), "yes")
    assert estimate_unread([audit], labels, "yes", 146).left == 11


def test_an_audit_that_is_added_to_is_one_sample():
    first = draw_simple_audit(np.arange(200), 30)
    second = draw_simple_audit(np.setdiff1d(np.arange(200), first["rows"]), 20)
    labels = dict.fromkeys([*first["rows"], *second["rows"]], "no")
    estimate = estimate_unread([first, second], labels, "yes", 150)
    assert (estimate.n_audited, estimate.low, estimate.high) == (50, *exact_interval(0, 50, 200))
