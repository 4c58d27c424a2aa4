"""A few landmarks of each training column, by which to notice that a later table has changed."""

from dataclasses import dataclass
from statistics import NormalDist
from typing import Self

import numpy as np

from alcs_cdtm.features.schema import UNSEEN, Schema
from alcs_cdtm.io.kinds import CATEGORY, DATE, NUMBER
from alcs_cdtm.learners.arrays import require
from alcs_cdtm.learners.blend.sampling import row_sample

_QUANTILES = np.array([0, 0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 0.99, 1])
_LEAST, _TENTH, _MEDIAN, _NINE_TENTHS, _MOST = 0, 3, 5, 7, 10  # places among them
_TYPICAL = [2, 4, 5, 6, 8]
_SAMPLE_ROWS = 20_000
_FEWEST_ROWS = 10  # in fewer, a changed column cannot be told from a few odd rows
_FALSE_WARNINGS = 0.02  # the chance that any column of an unchanged table is named
_LEAST_CHANGE = 0.25  # Cohen's h: such as from 50% to 62%, or from none to 1.6%
_FEWEST_FOR_LIMITS = 50  # rows, whose extremes say what is possible
_RARELY_UNSEEN = 0.005


@dataclass(frozen=True)
class ColumnSummary:
    """A row for each of a schema's features, from a sample of `n_rows` rows.

    `landmarks` are quantiles or, of a category, its commonest levels. `counts` are those of the
    rows at or below each quantile, or with each level. The last count is of the blanks or, of a
    category, of the levels that occur once: as many new ones are to be expected.
    """

    landmarks: np.ndarray
    counts: np.ndarray
    n_rows: np.ndarray

    @classmethod
    def of(cls, schema: Schema, values: np.ndarray) -> Self:
        sample = _sample(values)
        landmarks = np.zeros((len(schema.features), len(_QUANTILES)))
        counts = np.zeros((len(landmarks), len(_QUANTILES) + 1), dtype=int)
        for place, (feature, column) in enumerate(zip(schema.features, sample.T, strict=True)):
            if feature.kind == CATEGORY:
                sizes = np.bincount(column[column >= 0].astype(int), minlength=len(_QUANTILES))
                landmarks[place] = np.argsort(-sizes, kind="stable")[: len(_QUANTILES)]
                counts[place] = _counts(CATEGORY, column, landmarks[place])
                counts[place, -1] = np.count_nonzero(sizes == 1)
            elif feature.kind in (NUMBER, DATE):
                if len(known := np.sort(column[~np.isnan(column)])):
                    landmarks[place] = known[np.rint(_QUANTILES * (len(known) - 1)).astype(int)]
                counts[place] = _counts(NUMBER, column, landmarks[place])
        return cls(landmarks, counts, np.array(len(sample)))

    def changes(self, schema: Schema, values: np.ndarray) -> dict[str, str]:
        """Say how each changed column has changed. Dates always move on, so they do not count."""
        if len(values) < _FEWEST_ROWS:
            return {}
        sample, n_then, found = _sample(values), int(self.n_rows), {}
        for place, feature in enumerate(schema.features):
            if feature.kind not in (NUMBER, CATEGORY):
                continue
            then, now = (
                self.counts[place],
                _counts(feature.kind, sample[:, place], self.landmarks[place]),
            )
            sizes_then, sizes_now = np.full(len(then), n_then), np.full(len(now), len(sample))
            if feature.kind == NUMBER:  # the quantiles are those of the filled cells
                sizes_then[:-1] -= then[-1]
                sizes_now[:-1] -= now[-1]
            shifts = share_shifts(then, sizes_then, now, sizes_now, self.counts.size)
            if feature.kind == CATEGORY:
                shifts[-1] = max(shifts[-1], 0)  # fewer new levels than expected is no change
            if not shifts.any():
                continue
            at = int(np.abs(shifts).argmax())
            if feature.kind == NUMBER and shifts[_MEDIAN] and at != len(_QUANTILES):
                at = _MEDIAN  # the plainest thing to tell
            shares = now[at] / sizes_now[at], then[at] / sizes_then[at]
            if feature.kind == NUMBER:
                found[feature.name] = self._change_of_numbers(place, sample[:, place], at, *shares)
            elif shifts[-1]:
                found[feature.name] = f"{now[-1] / len(sample):.0%} of its values are new ones"
            else:
                level = feature.levels[int(self.landmarks[place, at])] or "a blank"
                found[feature.name] = (
                    f"'{level}' is in {shares[0]:.0%} of the rows, and was in {shares[1]:.0%}"
                )
        return found

    def _change_of_numbers(
        self, place: int, column: np.ndarray, at: int, now: float, then: float
    ) -> str:
        if at == len(_QUANTILES):
            return f"{now:.0%} of its cells are blank, and {then:.0%} were"
        usual = _QUANTILES[[_TENTH, _MEDIAN, _NINE_TENTHS]]
        low, median, high = map(_shown, np.nanquantile(column, usual, method="nearest"))
        was_low, was_median, was_high = map(
            _shown, self.landmarks[place, [_TENTH, _MEDIAN, _NINE_TENTHS]]
        )
        if _TENTH <= at <= _NINE_TENTHS and (low, median, high) != (was_low, was_median, was_high):
            return (
                f"most values are from {low} to {high} (median {median}), and were from {was_low} "
                f"to {was_high} (median {was_median})"
            )
        edge = _shown(self.landmarks[place, at])
        if at < _MEDIAN:
            side = "below" if at == _LEAST else "at most"
            return f"{now:.0%} of its values are {side} {edge}, and {then:.0%} were"
        return f"{1 - now:.0%} of its values are above {edge}, and {1 - then:.0%} were"

    def are_impossible(self, schema: Schema, values: np.ndarray) -> np.ndarray:
        """Mark rows with a number far outside its column's range, or with a level never seen."""
        if self.n_rows < _FEWEST_FOR_LIMITS:
            return np.zeros(len(values), dtype=bool)
        kinds = np.array([feature.kind for feature in schema.features])
        least, tenth, nine_tenths, most = self.landmarks[:, [_LEAST, _TENTH, _NINE_TENTHS, _MOST]].T
        lowest, highest = least - (nine_tenths - least), most + (most - tenth)
        lowest = np.where(least >= 0, lowest.clip(0), lowest)
        is_closed = (kinds == CATEGORY) & (self.counts[:, -1] <= _RARELY_UNSEEN * self.n_rows)
        lowest = np.select([kinds == NUMBER, is_closed], [lowest, 0], -np.inf)
        highest = np.where(kinds == NUMBER, highest, np.inf)
        return np.asarray(((values < lowest) | (values > highest)).any(axis=1))

    def typical_values(self, place: int, kind: str) -> tuple[np.ndarray, np.ndarray]:
        """Return up to five values that stand for a column, and their shares."""
        if kind != CATEGORY:
            values, sizes = np.unique(self.landmarks[place, _TYPICAL], return_counts=True)
        else:
            sizes = self.counts[place, : len(_TYPICAL)]
            values, sizes = self.landmarks[place, : len(_TYPICAL)][sizes > 0], sizes[sizes > 0]
        return values, sizes / sizes.sum()

    def median(self, place: int) -> float:
        return float(self.landmarks[place, _MEDIAN])

    def check(self, schema: Schema) -> None:
        n_features = len(schema.features)
        require(self.landmarks.shape == (n_features, len(_QUANTILES)), "summary")
        require(self.counts.shape == (n_features, len(_QUANTILES) + 1), "summary")
        require(self.n_rows.shape == () and int(self.n_rows) > 0, "summary")


def share_shifts(
    counts: np.ndarray,
    sizes: np.ndarray,
    later_counts: np.ndarray,
    later_sizes: np.ndarray,
    n_tests: int,
) -> np.ndarray:
    """Return how far each share has moved, as Cohen's h; 0 if that is little, or chance."""

    def angles(counts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        return 2 * np.arcsin(np.sqrt((counts + 3 / 8) / (sizes + 3 / 4)))  # Anscombe's transform

    shifts = angles(later_counts, later_sizes) - angles(counts, sizes)
    errors = np.sqrt(1 / (sizes + 0.5) + 1 / (later_sizes + 0.5))
    chance = -NormalDist().inv_cdf(_FALSE_WARNINGS / (2 * n_tests)) * errors
    return np.where(np.abs(shifts) > np.maximum(chance, _LEAST_CHANGE), shifts, 0)


def _sample(values: np.ndarray) -> np.ndarray:
    return row_sample(values, _SAMPLE_ROWS, np.random.default_rng(0))


def _counts(kind: str, column: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    if kind == CATEGORY:
        return (column[:, None] == np.append(landmarks, UNSEEN)).sum(axis=0)
    at_most = (column[:, None] <= landmarks).sum(axis=0)
    at_most[_LEAST] = np.count_nonzero(column < landmarks[_LEAST])
    return np.append(at_most, np.isnan(column).sum())


def _shown(number: float) -> str:
    return f"{number:,.0f}" if 1000 <= abs(number) < 1e15 else f"{number:.4g}"
