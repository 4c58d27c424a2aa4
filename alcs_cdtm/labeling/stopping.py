"""When to stop labelling: one rule and one wording, for the terminal and the page."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from alcs_cdtm._numerics.threads import one_blas_thread
from alcs_cdtm.learners.quick_model import QuickModel, ScaledPool
from alcs_cdtm.wording import counted, listed

CHECK_EVERY = 10  # labels between two checks at first; later a tenth of the labels
LOW_CHANGE = 0.03  # the share of changed predictions below which more labels gain little
_STEADY_CHECKS = 3
LEAST_PER_CLASS = 10  # a model hardly predicts a class with fewer, so it looks steady
_KEPT_CHECKS = 48


class StabilityCheck(NamedTuple):
    """The `share` of the predictions that the `n_latest` of `n_labels` labels changed."""

    n_labels: int
    n_latest: int
    share: float


class StoppingAdvice(NamedTuple):
    title: str
    text: str

    def __str__(self) -> str:
        return f"{self.title}. {self.text}"


def check_counts(n_labels: int) -> list[int]:
    """Return the counts of labels at which a check was due, and last the next one."""
    counts = [2 * CHECK_EVERY]
    while counts[-1] <= n_labels:
        counts.append(counts[-1] + max(counts[-1] // (CHECK_EVERY * 10), 1) * CHECK_EVERY)
    return counts


def check_stability(pool: ScaledPool, labels: Mapping[int, str]) -> StabilityCheck | None:
    """Compare a quick model's predictions with and without the latest tenth of the labels."""
    n_latest = max(CHECK_EVERY, len(labels) // 10)
    earlier = dict(islice(labels.items(), len(labels) - n_latest))
    with one_blas_thread():
        before, after = QuickModel.fit(pool, earlier), QuickModel.fit(pool, labels)
    if before is None or after is None:
        return None
    is_changed = before.sample_predictions() != after.sample_predictions()
    return StabilityCheck(len(labels), n_latest, float(is_changed.mean()))


class StoppingRule:
    """Checks a pool's labels at fixed counts, and computes each check once."""

    def __init__(self, pool: ScaledPool, n_classes: int) -> None:
        @lru_cache(_KEPT_CHECKS)
        def check(labels: tuple[tuple[int, str], ...]) -> StabilityCheck | None:
            return check_stability(pool, dict(labels))

        self._check = check
        self._n_classes = n_classes

    def latest_checks(self, labels: Mapping[int, str], most: int) -> list[StabilityCheck]:
        due = check_counts(len(labels))[:-1]
        found = (self._check(tuple(islice(labels.items(), count))) for count in due[-most:])
        return [check for check in found if check]

    def advice(self, labels: Mapping[int, str]) -> StoppingAdvice | None:
        """Return None before the first check."""
        if not (checks := self.latest_checks(labels, 1)):
            return None
        [last] = checks
        changed = (
            f"At {counted(last.n_labels, 'label')}, the last {last.n_latest:,} labels changed "
            f"{last.share:.1%} of the predictions."
        )
        if last.share > LOW_CHANGE:
            return StoppingAdvice("More labels still help", changed)
        counts = Counter(labels.values())
        if few := [f"'{name}' has {n}" for name, n in counts.items() if n < LEAST_PER_CLASS]:
            needed = f"That says little until each class has {LEAST_PER_CLASS} labels"
            return StoppingAdvice(
                "Too few labels to tell whether you can stop", f"{changed} {needed}: {listed(few)}."
            )
        if len(counts) < self._n_classes:
            found = f"You expected {self._n_classes:,} classes, and have {len(counts):,}."
            return StoppingAdvice("Not all classes are found", f"{changed} {found}")
        checks = self.latest_checks(labels, _STEADY_CHECKS)
        if sum(check.share <= LOW_CHANGE for check in checks) < _STEADY_CHECKS:
            lasts = "Label a few dozen more, to see if the change stays that small."
            return StoppingAdvice("The model may be settling", f"{changed} {lasts}")
        lasted = f"It was at most {LOW_CHANGE:.0%} at each of the last three checks."
        return StoppingAdvice("You could stop here", f"{changed} {lasted}")
