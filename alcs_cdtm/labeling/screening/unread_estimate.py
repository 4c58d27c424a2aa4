"""How many relevant records are still unread, by an audit that drew some of them at random."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from scipy.stats import hypergeom

from alcs_cdtm.labeling.audit import Audit

_TAIL = 0.025  # on each side of a 95% interval


class UnreadEstimate(NamedTuple):
    """The relevant records that are `left`, from `low` to `high` with 95% confidence.

    The audit read `n_audited` records, of which `n_relevant` were relevant. `n_uncovered` unread
    records could not have been drawn, such as those that joined the pool later.
    """

    n_audited: int
    n_relevant: int
    left: float
    low: int
    high: int
    n_uncovered: int


def estimate_unread(
    audits: Sequence[Audit], labels: Mapping[int, str | None], positive: str, n_unread: int
) -> UnreadEstimate | None:
    """Return None until a simple random sample has a label. `labels` are in the order given."""
    drawn, n_population = _latest_sample(audits)
    audited = [row for row in labels if row in drawn and labels[row] is not None]
    if not audited:
        return None
    n_relevant = sum(labels[row] == positive for row in audited)
    low, high = exact_interval(n_relevant, len(audited), n_population)
    rows = list(labels)
    since = rows[rows.index(audited[0]) :]
    n_found_since = sum(labels[row] == positive for row in since)
    n_covered = min(max(n_population - len(since), 0), n_unread)

    def left(n_in_population: float) -> float:
        return min(max(n_in_population - n_found_since, 0), n_covered)

    expected = n_relevant / len(audited) * n_population
    return UnreadEstimate(
        len(audited),
        n_relevant,
        left(expected),
        int(left(low)),
        int(left(high)),
        n_unread - n_covered,
    )


def _latest_sample(audits: Sequence[Audit]) -> tuple[set[int], int]:
    """Return the drawn rows, and from how many. Audits with no reading between them are one."""
    drawn: set[int] = set()
    n_population = 0
    for audit in audits:
        if len(audit["strata"]) != 1:
            continue
        size = audit["strata"][0]["size"]
        if size != n_population - len(drawn):
            drawn, n_population = set(), size
        drawn.update(audit["rows"])
    return drawn, n_population


def exact_interval(n_relevant: int, n_sample: int, n_population: int) -> tuple[int, int]:
    """Return the least and the most relevant records in the population that the sample allows."""

    def is_enough(count: int) -> bool:
        return bool(hypergeom.sf(n_relevant - 1, n_population, count, n_sample) > _TAIL)

    def is_too_many(count: int) -> bool:
        return bool(hypergeom.cdf(n_relevant, n_population, count, n_sample) <= _TAIL)

    counts = range(n_population + 1)
    return bisect_left(counts, True, key=is_enough), bisect_left(counts, True, key=is_too_many) - 1
