"""Each class's precision, recall, F1 and count, and their means, with 95% intervals.

The intervals come from draws of the hits and errors that a sample leaves plausible, under
Jeffreys' prior. Tables here have a row for each true class and a column for each predicted one.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from alcs_cdtm.labeling.audit import Audit, audit_weights

_TAILS = (0.025, 0.975)
_SEED = 0  # the same labels always give the same intervals
_DRAWS = 4_000
_PRIOR_ROWS = 0.5  # Jeffreys' prior adds half a row to each result


@dataclass(frozen=True)
class PerformanceEstimate:
    """How well a model predicts.

    Attributes
    ----------
    metrics : DataFrame
        The columns are class, metric, value, low and high. Each class has `precision`, `recall`,
        `f1` and `count` (of its true members). The class "" has `balanced_accuracy`, `g_mean`,
        `f1_macro` and `accuracy`. A value that the labels say nothing about is NaN, such as the
        precision of a class that is never predicted, and the means leave it out.
    confusion : DataFrame
        Numbers of rows, with a row for each true class and a column for each predicted one.
    n_labels : int
        How many labelled rows the estimate rests on.
    """

    metrics: pd.DataFrame
    confusion: pd.DataFrame
    n_labels: int

    def recalls(self) -> pd.Series:
        """Return each class's recall, or NaN if it was not measured."""
        return self.metrics[self.metrics["metric"] == "recall"].set_index("class")["value"]


class ClassCounts(NamedTuple):
    """Each class against the rest, with a row for each draw and a column for each class."""

    found: np.ndarray
    false_alarms: np.ndarray
    missed: np.ndarray
    accuracy: np.ndarray

    @classmethod
    def of(cls, confusion: np.ndarray) -> Self:
        found, errors = _split(confusion)
        accuracy = np.array([found.sum() / confusion.sum()])
        return cls(found[None], errors.sum(axis=0)[None], errors.sum(axis=1)[None], accuracy)


def estimate_from_sample(
    truth: ArrayLike, predicted: ArrayLike, classes: Iterable[Hashable] = ()
) -> PerformanceEstimate:
    """Score predictions whose truth is known. The intervals are for new rows like these.

    `classes` sets the order; other labels that occur follow them. The counts are exact.
    """
    truth, predicted = np.asarray(truth, dtype=object), np.asarray(predicted, dtype=object)
    names = _all_classes(classes, predicted, truth)
    confusion = _tally(names.get_indexer(truth), names.get_indexer(predicted), len(names))
    draws = _draws_from_sample(confusion, np.random.default_rng(_SEED))
    metrics = _metrics(names, ClassCounts.of(confusion), draws)
    is_count = metrics["metric"] == "count"
    for bound in ("low", "high"):
        metrics.loc[is_count, bound] = metrics.loc[is_count, "value"]
    return PerformanceEstimate(metrics, _confusion_table(confusion, names), len(truth))


def estimate_from_audits(
    audits: Sequence[Audit],
    labels: Mapping[int, Hashable],
    predicted: ArrayLike,
    classes: Iterable[Hashable] = (),
    leave_out: Iterable[int] = (),
) -> PerformanceEstimate:
    """Estimate how right the predictions for a pool are. The intervals are for that very pool.

    Parameters
    ----------
    audits : sequence of Audit
        As `draw_audit` gave them. The model must not have been trained on their rows.
    labels : mapping from row number to label
        Every label that is known, audited or not. These rows count as they are, and the audited
        ones stand for the rest. Skipped rows are taken to be like the others of their stratum.
    predicted : array of shape (n_rows,)
        The predicted label of each pool row, by any model: it need not be the one that drew.
    classes : iterable
        Sets the order; other labels that occur follow them.
    leave_out : iterable of int
        Rows that the figures are not about, such as the training rows.
    """
    predicted = np.asarray(predicted, dtype=object)
    left_out = set(leave_out)
    labels = {row: label for row, label in labels.items() if row not in left_out}
    weight_of = audit_weights(audits, labels)
    rows, truth = np.fromiter(labels, dtype=int), np.fromiter(labels.values(), dtype=object)
    names = _all_classes(classes, predicted, truth)
    codes = names.get_indexer(predicted)
    true_codes = names.get_indexer(truth)
    weights = np.array([weight_of.get(row, 0.0) for row in labels])
    sample = WeightedSample(
        known=_tally(true_codes, codes[rows], len(names)),
        weights=_tally(true_codes, codes[rows], len(names), weights),
        squares=_tally(true_codes, codes[rows], len(names), weights**2),
        unknown=np.bincount(np.delete(codes, [*labels, *left_out]), minlength=len(names)),
    )
    confusion = sample.confusion()
    draws = sample.draws(np.random.default_rng(_SEED))
    metrics = _metrics(names, ClassCounts.of(confusion), draws, sample.unseen)
    return PerformanceEstimate(metrics, _confusion_table(confusion, names), len(weight_of))


def _all_classes(classes: Iterable[Hashable], *labels: np.ndarray) -> pd.Index:
    names = dict.fromkeys(classes)
    met = pd.unique(np.concatenate(labels))
    others = sorted((label for label in met if label not in names), key=str)
    return pd.Index([*names, *others], dtype=object)


def _tally(
    truth: np.ndarray, predicted: np.ndarray, n_classes: int, weights: np.ndarray | None = None
) -> np.ndarray:
    cells = np.bincount(truth * n_classes + predicted, weights, n_classes**2)
    return cells.reshape(n_classes, n_classes)


def _confusion_table(confusion: np.ndarray, names: pd.Index) -> pd.DataFrame:
    return pd.DataFrame(confusion, names.rename("truth"), names.rename("predicted"))


def _metrics(
    names: pd.Index, estimate: ClassCounts, draws: ClassCounts, unseen: np.ndarray | None = None
) -> pd.DataFrame:
    """The counts of the `unseen` classes were filled in, so their rates get no value."""
    values, drawn = _per_class(estimate), _per_class(draws)
    if unseen is not None:
        for metric in ("precision", "recall", "f1"):
            values[metric][:, unseen] = np.nan
    lines = []
    for code, name in enumerate(names):
        for metric in values:
            value = values[metric][0, code]
            lines.append((name, metric, value, *_interval(value, drawn[metric][:, code])))
    # A mean and its interval are both of the classes that have a value.
    values = {metric: values[metric] for metric in ("recall", "f1")}
    drawn = {metric: drawn[metric][:, ~np.isnan(values[metric][0])] for metric in values}
    means = _means(values)
    bounds = _mean_intervals(means, drawn)
    lines += [("", metric, value, *bounds[metric]) for metric, (value,) in means.items()]
    [accuracy] = estimate.accuracy
    lines.append(("", "accuracy", accuracy, *_interval(accuracy, draws.accuracy)))
    return pd.DataFrame(lines, columns=["class", "metric", "value", "low", "high"])


def _per_class(counts: ClassCounts) -> dict[str, np.ndarray]:
    found, false_alarms, missed, _ = counts
    with np.errstate(invalid="ignore"):
        return {
            "precision": found / (found + false_alarms),
            "recall": found / (found + missed),
            "f1": 2 * found / (2 * found + false_alarms + missed),
            "count": (found + missed).astype(float),
        }


def _means(per_class: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    with np.errstate(divide="ignore"):
        log_recalls = np.log(per_class["recall"])
    return {
        "balanced_accuracy": _row_means(per_class["recall"]),
        "g_mean": np.exp(_row_means(log_recalls)),
        "f1_macro": _row_means(per_class["f1"]),
    }


def _row_means(values: np.ndarray) -> np.ndarray:
    """Skip NaN. Unlike `np.nanmean`, do not warn of a row that holds nothing else."""
    with np.errstate(invalid="ignore"):
        return np.nansum(values, axis=1) / (~np.isnan(values)).sum(axis=1)


def _mean_intervals(
    means: dict[str, np.ndarray], drawn: dict[str, np.ndarray]
) -> dict[str, tuple[float, float]]:
    """Return the means' intervals, which for many classes allow for bias as well as noise.

    Noise averages out over the classes, and two biases do not: the prior's lean toward the middle,
    and that of a ratio of few rows, which is of the order of its variance.
    """
    mean_draws = _means(drawn)
    bounds = {metric: _interval(value, mean_draws[metric]) for metric, (value,) in means.items()}
    if drawn["f1"].shape[1] <= 2:
        return bounds
    ratio_bias = pd.DataFrame(drawn["f1"]).var().mean()
    for metric, (low, high) in bounds.items():
        lean = np.median(mean_draws[metric]) - means[metric][0]
        low, high = low - max(lean, 0) - ratio_bias, high - min(lean, 0) + ratio_bias
        bounds[metric] = max(low, 0), min(high, 1)
    if means["g_mean"][0] == 0 and (drawn["recall"] != 0).any(axis=0).all():
        # A class may have no hit only for want of labels. A G-mean is at most the plain mean.
        bounds["g_mean"] = 0, bounds["balanced_accuracy"][1]
    return bounds


def _interval(value: float, draws: np.ndarray) -> tuple[float, float]:
    """Return the middle 95% of the draws, stretched to hold a value such as 0 or 1."""
    defined = draws[~np.isnan(draws)]
    if len(defined) == 0:
        return np.nan, np.nan
    low, high = np.quantile(defined, _TAILS)
    return float(np.fmin(low, value)), float(np.fmax(high, value))


def _draws_from_sample(confusion: np.ndarray, rng: np.random.Generator) -> ClassCounts:
    """Draw for an endless population, of which `confusion` counts a simple random sample."""
    hits, errors = _split(confusion)
    shape = _DRAWS, len(confusion)
    found = rng.gamma(hits + _PRIOR_ROWS, size=shape)
    false_alarms = rng.gamma(errors.sum(axis=0) + _PRIOR_ROWS, size=shape)
    missed = rng.gamma(errors.sum(axis=1) + _PRIOR_ROWS, size=shape)
    if len(confusion) == 2:
        missed = false_alarms[:, ::-1]  # one class's false alarms are the other's misses
    accuracy = rng.beta(hits.sum() + _PRIOR_ROWS, errors.sum() + _PRIOR_ROWS, _DRAWS)
    return ClassCounts(found, false_alarms, missed, accuracy)


class WeightedSample:
    """A pool whose labelled rows count as they are, and whose audited rows stand for the rest.

    Parameters
    ----------
    known : table of the labelled rows.
    weights, squares : tables of the sums of the audited rows' weights, and of their squares.
    unknown : how many rows without a label each class is predicted for.

    Attributes
    ----------
    unseen : for each class, whether it is predicted only for rows that no audited row stands for.
    """

    def __init__(
        self, known: np.ndarray, weights: np.ndarray, squares: np.ndarray, unknown: np.ndarray
    ) -> None:
        represented = weights.sum(axis=0)
        self.unseen = (represented == 0) & (unknown > 0)
        # The number of rows with each prediction is known, so the weights are made to sum to it.
        scales = unknown / np.where(represented > 0, represented, np.inf)
        self._known = known
        self._unknown = unknown
        self._weights = weights * scales
        self._squares = squares * scales**2
        # Rows that the weights fall short of may lie in a stratum of which none was drawn.
        self._shortfalls = np.maximum(unknown - represented, 0)

    def confusion(self) -> np.ndarray:
        """Return the estimated table. Unseen predictions are taken to be as right as the others."""
        table = self._known + self._weights
        accuracy, class_sizes = table.trace() / table.sum(), table.sum(axis=1)
        for code in np.flatnonzero(self.unseen):
            others = np.where(np.arange(len(table)) == code, 0, class_sizes)
            wrong = self._unknown[code] * (1 - accuracy) * others / max(others.sum(), 1)
            table[:, code] += wrong
            table[code, code] += self._unknown[code] - wrong.sum()
        return table

    def draws(self, rng: np.random.Generator) -> ClassCounts:
        """Draw the labels that are not known, and count the whole pool."""
        n_classes = len(self._known)
        is_hit = np.eye(n_classes, dtype=bool)
        found, missed = np.empty((2, _DRAWS, n_classes))
        for code, is_own in enumerate(is_hit):
            members = np.broadcast_to(is_own[:, None], is_hit.shape)
            found[:, code] = self._draw_count(members, is_own, rng)
            missed[:, code] = self._draw_count(members, ~is_own, rng)
        n_predicted = self._known.sum(axis=0) + self._unknown
        false_alarms = n_predicted - found
        if n_classes == 2:
            missed = false_alarms[:, ::-1]
        hits = self._draw_count(is_hit, np.ones(n_classes, dtype=bool), rng)
        return ClassCounts(found, false_alarms, missed, hits / n_predicted.sum())

    def _draw_count(
        self, cells: np.ndarray, columns: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        """Draw how many of the rows with the predictions `columns` lie in `cells`."""
        n_known, n_unknown = self._known[cells & columns].sum(), self._unknown[columns].sum()
        if n_unknown == 0:
            return np.full(_DRAWS, n_known)
        # The prior's half rows weigh what a row picked blindly from these would, had it been drawn.
        squares = self._squares[:, columns].sum() + (self._shortfalls[columns] ** 2).sum()
        prior_weight = squares / n_unknown
        inside = self._draw_weight(cells & columns, prior_weight, rng)
        outside = self._draw_weight(~cells & columns, prior_weight, rng)
        return n_known + rng.binomial(n_unknown, inside / (inside + outside))

    def _draw_weight(
        self, cells: np.ndarray, prior_weight: float, rng: np.random.Generator
    ) -> np.ndarray:
        """Draw from the gamma law with the mean and variance of the cells' Bayesian bootstrap."""
        mean = self._weights[cells].sum() + _PRIOR_ROWS * prior_weight
        variance = self._squares[cells].sum() + _PRIOR_ROWS * prior_weight**2
        return rng.gamma(mean**2 / variance, variance / mean, _DRAWS)


def _split(confusion: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return a table's diagonal, and the table without it."""
    hits = confusion.diagonal()
    return hits, confusion - np.diag(hits)
