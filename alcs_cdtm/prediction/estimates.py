"""Each class's precision, recall, F1 and count, and their means, with 95% intervals."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from alcs_cdtm.errors import InputError
from alcs_cdtm.labeling.audit import Audit, audit_weights
from alcs_cdtm.prediction.posterior import Counts, WeightedSample, draws_from_sample

_TAILS = (0.025, 0.975)
_SEED = 0  # the same labels always give the same intervals


@dataclass(frozen=True)
class Estimate:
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


def estimate_from_sample(
    truth: ArrayLike, predicted: ArrayLike, classes: Iterable[Hashable] = ()
) -> Estimate:
    """Score predictions whose truth is known. The intervals are for new rows like these.

    `classes` sets the order; other labels that occur follow them. The counts are exact.
    """
    truth, predicted = np.asarray(truth, dtype=object), np.asarray(predicted, dtype=object)
    if truth.ndim != 1 or truth.shape != predicted.shape or len(truth) == 0:
        raise InputError("An estimate needs one true label for each prediction, and one at least.")
    names = _all_classes(classes, predicted, truth)
    confusion = _tally(names.get_indexer(truth), names.get_indexer(predicted), len(names))
    draws = draws_from_sample(confusion, np.random.default_rng(_SEED))
    metrics = _metrics(names, Counts.of(confusion), draws)
    is_count = metrics["metric"] == "count"
    for bound in ("low", "high"):
        metrics.loc[is_count, bound] = metrics.loc[is_count, "value"]
    return Estimate(metrics, _confusion_table(confusion, names), len(truth))


def estimate_from_audits(
    audits: Sequence[Audit],
    labels: Mapping[int, Hashable],
    predicted: ArrayLike,
    classes: Iterable[Hashable] = (),
    leave_out: Iterable[int] = (),
) -> Estimate:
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
    drawn = (row for audit in audits for row in audit["rows"])
    if not all(0 <= row < len(predicted) for row in (*labels, *left_out, *drawn)):
        raise InputError(f"The labels name rows beyond the {len(predicted):,} predicted ones.")
    labels = {row: label for row, label in labels.items() if row not in left_out}
    weight_of = audit_weights(audits, labels)
    if not weight_of:
        raise InputError("No audited row has a label yet, so there is nothing to estimate from.")

    rows, truth = np.fromiter(labels, dtype=int), np.fromiter(labels.values(), dtype=object)
    names = _all_classes(classes, predicted, truth)
    codes = names.get_indexer(predicted)
    cells = names.get_indexer(truth), codes[rows], len(names)
    weights = np.array([weight_of.get(row, 0.0) for row in labels])
    sample = WeightedSample(
        known=_tally(*cells),
        weights=_tally(*cells, weights),
        squares=_tally(*cells, weights**2),
        unknown=np.bincount(np.delete(codes, [*labels, *left_out]), minlength=len(names)),
    )
    confusion = sample.confusion()
    draws = sample.draws(np.random.default_rng(_SEED))
    metrics = _metrics(names, Counts.of(confusion), draws)
    unseen = metrics["class"].isin(names[sample.unseen]) & (metrics["metric"] != "count")
    metrics.loc[unseen, "value"] = np.nan
    return Estimate(metrics, _confusion_table(confusion, names), len(weight_of))


def _all_classes(classes: Iterable[Hashable], *labels: np.ndarray) -> pd.Index:
    names = dict.fromkeys(classes)
    met = pd.unique(np.concatenate(labels))
    if pd.isna(met).any():
        raise InputError("A label or a prediction is missing. Leave such rows out.")
    others = sorted((label for label in met if label not in names), key=str)
    return pd.Index([*names, *others], dtype=object)


def _tally(
    truth: np.ndarray, predicted: np.ndarray, n_classes: int, weights: np.ndarray | None = None
) -> np.ndarray:
    cells = np.bincount(truth * n_classes + predicted, weights, n_classes**2)
    return cells.reshape(n_classes, n_classes)


def _confusion_table(confusion: np.ndarray, names: pd.Index) -> pd.DataFrame:
    return pd.DataFrame(confusion, names.rename("truth"), names.rename("predicted"))


def _metrics(names: pd.Index, estimate: Counts, draws: Counts) -> pd.DataFrame:
    values, drawn = _per_class(estimate), _per_class(draws)
    lines = []
    for code, name in enumerate(names):
        for metric in values:
            value = values[metric][0, code]
            lines.append((name, metric, value, *_interval(value, drawn[metric][:, code])))
    means = _means(values)
    bounds = _mean_intervals(means, drawn)
    lines += [("", metric, value, *bounds[metric]) for metric, (value,) in means.items()]
    [accuracy] = estimate.accuracy
    lines.append(("", "accuracy", accuracy, *_interval(accuracy, draws.accuracy)))
    return pd.DataFrame(lines, columns=["class", "metric", "value", "low", "high"])


def _per_class(counts: Counts) -> dict[str, np.ndarray]:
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
        "balanced_accuracy": np.nanmean(per_class["recall"], axis=1),
        "g_mean": np.exp(np.nanmean(log_recalls, axis=1)),
        "f1_macro": np.nanmean(per_class["f1"], axis=1),
    }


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
