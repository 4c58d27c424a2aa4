"""An audit is a stratified random test sample, whose labels estimate recall and precision."""

from collections.abc import Container, Mapping, Sequence
from typing import Any, NotRequired, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.name_vectors import NameVectors

_SHRINKAGE = 0.2  # the share of each row's probabilities that gives way to the pool's mean
_PRESUMED_RECALL = 0.7  # the model's own figure is too hopeful to plan by
_EQUAL_SHARE = 0.2  # the part of an audit that is split equally among the predicted classes
_DRAWS_PER_STRATUM = 20
_LEAST_DRAWS = 1.0  # classes that would get fewer share one stratum


class Stratum(TypedDict):
    """`rows` are a simple random sample of the stratum's `size` rows."""

    size: int
    rows: list[int]


class Audit(TypedDict):
    """The drawn rows in the order in which to ask for them, and the strata that they came from.

    `n_labels` trained the model that drew it. An audit of only a part of the pool has an `overlap`:
    the rows of earlier audits that lie in that part.
    """

    rows: list[int]
    strata: list[Stratum]
    n_labels: NotRequired[int]
    overlap: NotRequired[list[int]]


def predict_for_audit(
    model: Any,
    X: np.ndarray,
    labels: Mapping[int, Any],
    positive: Any,
    names: NameVectors | None = None,
) -> tuple[np.ndarray, np.ndarray] | None:
    """Fit a `BalancedBlend`, and return the classes and probabilities that `draw_audit` takes.

    With `positive`, they are for that class against all the others. One class gives None.
    """
    from alcs_cdtm.learners.blend.named_blend import with_class_names

    classes = sorted({*labels.values(), *(names.labels if names else ())}, key=str)
    if positive is not None and positive not in classes:
        raise InputError(
            f"No label is '{positive}'. {suggestion(str(positive), map(str, classes))}"
        )
    if len(classes) < 2:
        return None
    codes = [classes.index(label) for label in labels.values()]
    model = with_class_names(model, names.for_classes(classes) if names else None)
    probabilities = model.fit(X[list(labels)], codes, pool=X).predict_proba(X)
    predicted = model.cut_.apply(probabilities)
    if positive is None:
        return predicted, probabilities
    own = probabilities[:, classes.index(positive)]
    return (predicted == classes.index(positive)).astype(int), np.column_stack([1 - own, own])


def draw_audit(
    predicted: ArrayLike,
    probabilities: ArrayLike | None,
    candidates: ArrayLike,
    n: int,
    seed: int = 0,
) -> Audit:
    """Draw `n` of the candidates, or all if there are fewer, by strata of prediction and doubt.

    Rows are drawn most often where a label says most about some class's recall or precision.
    Wrong probabilities only make the intervals wider. The strata are shuffled together, so the
    order hides the predictions, and an audit that is cut short is still a stratified sample.

    Parameters
    ----------
    predicted : array of shape (n_rows,)
        Each pool row's predicted class, as a position among the columns of `probabilities`.
    probabilities : array of shape (n_rows, n_classes) or None
        None if the model has none. With no model at all, predict 0 for every row.
    candidates : array of int
        The numbers of the rows that have no label and may be asked for.
    """
    rows = np.unique(np.asarray(candidates, dtype=int))
    if len(rows) == 0:
        return {"rows": [], "strata": []}
    codes = np.asarray(predicted)[rows]
    if probabilities is None:
        proba = np.eye(codes.max() + 1)[codes]
    else:
        proba = np.asarray(probabilities, dtype=float)[rows]
    n, rng = min(int(n), len(rows)), np.random.default_rng(seed)

    proba = _shrunk(proba)
    expected = n * _shares_of_audit(codes, proba)
    members = _stratify(codes, _balanced_confidence(codes, proba), expected)
    counts = _apportion([expected[group].sum() for group in members], list(map(len, members)), n)
    drawn = [
        rng.choice(rows[group], count, replace=False)
        for group, count in zip(members, counts, strict=True)
    ]
    # Each stratum's rows are spread evenly over the audit, each at a random place in its stretch.
    places = np.concatenate([(np.arange(count) + rng.random(count)) / count for count in counts])
    return {
        "rows": np.concatenate(drawn)[places.argsort()].tolist(),
        "strata": [
            {"size": len(group), "rows": sample.tolist()}
            for group, sample in zip(members, drawn, strict=True)
        ],
    }


def draws_by_class(
    predicted: np.ndarray, probabilities: np.ndarray, candidates: np.ndarray, n: int
) -> np.ndarray:
    """Return how many rows of each predicted class `draw_audit` would be expected to draw."""
    codes = predicted[candidates]
    expected = n * _shares_of_audit(codes, _shrunk(probabilities[candidates]))
    return np.bincount(codes, expected.clip(max=1), probabilities.shape[1])


def _shrunk(probabilities: np.ndarray) -> np.ndarray:
    return (1 - _SHRINKAGE) * probabilities + _SHRINKAGE * probabilities.mean(axis=0)


def draw_simple_audit(candidates: np.ndarray, n: int, seed: int = 0) -> Audit:
    """Draw `n` of the candidates, or all if there are fewer, each with the same chance."""
    rows = np.random.default_rng(seed).permutation(candidates)[:n].tolist()
    return {"rows": rows, "strata": [{"size": len(candidates), "rows": rows}]}


def audit_weights(audits: Sequence[Audit], answered: Container[int]) -> dict[int, float]:
    """Return, for each answered row, how many rows without an answer it stands for.

    Each audit alone stands for all of its part of the pool. Where several cover a part, they are
    averaged, by their numbers of answers there.
    """
    weights: dict[int, float] = {}
    for audit in audits:
        if not (n_own := sum(row in answered for row in audit["rows"])):
            continue
        overlap = [row for row in audit.get("overlap", weights) if row in weights]
        share = n_own / (n_own + len(overlap))
        for row in overlap:
            weights[row] *= 1 - share
        for stratum in audit["strata"]:
            rows = [row for row in stratum["rows"] if row in answered]
            for row in rows:
                weights[row] = weights.get(row, 0.0) + (stratum["size"] / len(rows) - 1) * share
    return weights


def n_covered(audits: Sequence[Audit]) -> int:
    """Return about how many of the pool's rows the audits were drawn from."""
    whole = dict.fromkeys(row for audit in audits for row in audit["rows"])
    return round(len(whole) + sum(audit_weights(audits, whole).values()))


def _shares_of_audit(codes: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """Return each row's share of the draws, by Neyman's allocation.

    That is in proportion to the standard deviation that the row's unknown label adds to the
    recalls and precisions.
    """
    own = np.arange(len(codes)), codes
    n_predicted = np.bincount(codes)
    class_sizes = np.maximum(probabilities.sum(axis=0), 1)
    variances = np.maximum(probabilities * (1 - probabilities), 1 / len(codes))
    own_variance = variances[own]
    variances[own] = 0
    as_a_miss = variances @ (_PRESUMED_RECALL / class_sizes) ** 2
    as_a_hit = own_variance * ((1 - _PRESUMED_RECALL) / class_sizes[codes]) ** 2
    for_precision = own_variance / n_predicted[codes] ** 2
    deviations = np.sqrt(as_a_miss + as_a_hit + for_precision)
    equal = 1 / (n_predicted[codes] * np.count_nonzero(n_predicted))
    return (1 - _EQUAL_SHARE) * deviations / deviations.sum() + _EQUAL_SHARE * equal


def _balanced_confidence(codes: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """Return the predicted class's probability as it would be if all classes were of one size."""
    scales = 1 / np.maximum(probabilities.sum(axis=0), 1)
    return probabilities[np.arange(len(codes)), codes] * scales[codes] / (probabilities @ scales)


def _stratify(codes: np.ndarray, confidence: np.ndarray, expected: np.ndarray) -> list[np.ndarray]:
    """Cut each predicted class, by confidence, into strata that expect about as many draws."""
    groups = np.where(np.bincount(codes, expected)[codes] < _LEAST_DRAWS, -1, codes)
    strata = []
    for group in np.unique(groups):
        rows = np.flatnonzero(groups == group)
        rows = rows[confidence[rows].argsort(kind="stable")]
        running = expected[rows].cumsum()
        n_strata = max(1, round(running[-1] / _DRAWS_PER_STRATUM))
        ends = running.searchsorted(running[-1] * np.arange(1, n_strata) / n_strata)
        strata += [part for part in np.split(rows, ends) if len(part)]
    return strata


def _apportion(expected: list[float], sizes: list[int], n: int) -> np.ndarray:
    """Share `n` draws out by Sainte-Laguë's rule: one each first, and no more than its size."""
    quotients, strata = [], []
    for stratum, (quota, size) in enumerate(zip(expected, sizes, strict=True)):
        own = quota / (np.arange(min(size, n)) + 0.5)
        own[0] = np.inf
        quotients.append(own)
        strata.append(np.full(len(own), stratum))
    winners = np.concatenate(strata)[np.argsort(-np.concatenate(quotients), kind="stable")[:n]]
    return np.bincount(winners, minlength=len(sizes))


class AuditedAnswers(dict[Any, Any]):
    """A program's answers by row, with the `audits` that they include, of a pool of `n_rows`."""

    audits: list[Audit]
    n_rows: int
