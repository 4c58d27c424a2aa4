"""How the labelling has gone so far: the classes found, and the sign that it is time to stop."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import islice
from typing import Any

from alcs_cdtm.labeling.stability import LATEST, Change, latest_change
from alcs_cdtm.learners.quick_model import ScaledPool

_LOW = 0.03  # the share of changed predictions below which more labels gain little
_STEADY_CHECKS = 3
_SHOWN_CHECKS = 12


def discoveries(seeds: Mapping[int, Any], answers: Mapping[int, Any]) -> list[dict[str, Any]]:
    """Return each class with the number of the answer that found it; 0 if the pool brought it."""
    found = dict.fromkeys((label for row, label in seeds.items() if row not in answers), 0)
    for number, label in enumerate(answers.values(), start=1):
        found.setdefault(label, number)
    return [{"label": label, "at": at} for label, at in found.items() if label is not None]


def finds(labels: Mapping[int, str], sought: str) -> dict[str, Any]:
    """Return at which counts of labels the sought class came. It comes ever more rarely."""
    counts = [count for count, label in enumerate(labels.values(), start=1) if label == sought]
    return {"finds": counts, "labels": len(labels), "next": len(labels) + 1}


class Stopping:
    """The terminal's figure, at fixed counts of labels. Each is computed once."""

    def __init__(self, pool: ScaledPool) -> None:
        @lru_cache(4 * _SHOWN_CHECKS)
        def change(labels: tuple[tuple[int, str], ...]) -> Change | None:
            return latest_change(pool, dict(labels))

        self._change = change

    def signal(self, labels: Mapping[int, str], n_seeds: int, *, whole: bool) -> dict[str, Any]:
        """Return the checks that the verdict rests on or, if `whole`, enough for a chart."""
        counts = [2 * LATEST]
        while counts[-1] <= len(labels):
            counts.append(counts[-1] + max(counts[-1] // (LATEST * 10), 1) * LATEST)
        *due, upcoming = counts
        n_shown = min(sum(count > n_seeds for count in due), _SHOWN_CHECKS) if whole else 0
        due = due[-max(n_shown, _STEADY_CHECKS) :]
        found = (self._change(tuple(islice(labels.items(), count))) for count in due)
        checks = [check for check in found if check]
        are_low = [check.share <= _LOW for check in checks[-_STEADY_CHECKS:]]
        return {
            "checks": [check._asdict() for check in checks],
            "low": _LOW,
            "is_settled": are_low == [True] * _STEADY_CHECKS,
            "next": upcoming,
        }
