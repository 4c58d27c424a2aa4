"""How well a model predicts, from each source of truth that there is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from alcs_cdtm.features.preparation import Preparation
from alcs_cdtm.folds import FOLDS, assign_folds, splits
from alcs_cdtm.io.labels import NO_LABEL, Labels
from alcs_cdtm.io.numerals import is_blank
from alcs_cdtm.io.spelling import matcher
from alcs_cdtm.labeling.audit import Audit, audit_weights
from alcs_cdtm.metrics import recalls
from alcs_cdtm.prediction.estimates import Estimate, estimate_from_audits, estimate_from_sample
from alcs_cdtm.prediction.trained import Trained
from alcs_cdtm.prediction.training_set import TrainingSet
from alcs_cdtm.prediction.verdicts import Verdicts
from alcs_cdtm.progress import tracked
from alcs_cdtm.wording import counted

_BIASED = (
    "These rows were chosen, not drawn at random, so the figures are biased, often by much. "
    "Only an audit gives honest ones."
)


@dataclass(frozen=True, eq=False)
class Evaluation:
    """An estimate, with the rows behind it: their verdicts, true labels and weights."""

    source: Literal["cross_validation", "audit", "truth"]
    title: str
    estimate: Estimate
    rows: np.ndarray
    verdicts: Verdicts
    truth: np.ndarray
    weights: np.ndarray | None = None
    caveat: str | None = None
    unmoved_recalls: np.ndarray | None = None  # of the learner without its threshold method


def cross_validation(model: Trained, training: TrainingSet) -> Evaluation | None:
    """Return None if no row can be held out. A method that refuses a fold raises InputError."""
    unmoved = None
    if model.recipe.is_blend:
        probabilities = model.classifier.out_of_fold_proba_
        held = np.flatnonzero(~np.isnan(probabilities[:, 0]))
        verdicts = Verdicts.through_cut(probabilities[held], model.cut) if len(held) else None
    else:
        held, verdicts, unmoved = _refit_in_folds(model, training)
    if verdicts is None:
        return None
    names = _names(model)
    truth = names[training.y[held]]
    estimate = estimate_from_sample(truth, names[verdicts.codes], names)
    title = f"By {FOLDS}-fold cross-validation on {counted(len(training.y), 'label')}"
    caveats = [_BIASED] * training.is_chosen
    if (training.counts == 1).any():
        caveats.append("A class with one label cannot be held out, so the means leave it out.")
    rows, caveat = training.rows[held], " ".join(caveats) or None
    return Evaluation(
        "cross_validation", title, estimate, rows, verdicts, truth, None, caveat, unmoved
    )


def _refit_in_folds(
    model: Trained, training: TrainingSet
) -> tuple[np.ndarray, Verdicts | None, np.ndarray | None]:
    values, y = training.labelled(training.values), training.y
    held, blocks, unmoved = [], [], []
    folds = list(splits(assign_folds(y, model.recipe.seed)))
    for train, test in tracked(folds, "Cross-validating"):
        preparation = Preparation(model.schema).fit(values[train])
        X_train, X_test = preparation.transform(values[train]), preparation.transform(values[test])
        held.append(test)
        width = preparation.embedding_width  # a fold's embedding may be narrower than the model's
        classifier = model.recipe.classifier(model.named_positive, width)
        blocks.append(Verdicts.of(classifier.fit(X_train, y[train]), X_test))
        unmoved.append(model.recipe.plain_learner(width).fit(X_train, y[train]).predict(X_test))
    if not held:
        return np.arange(0), None, None
    rows = np.concatenate(held)
    plain = recalls(y[rows], np.concatenate(unmoved), len(model.classes))
    return rows, Verdicts.joined(blocks), plain


def audit(
    model: Trained,
    training: TrainingSet,
    of_the_pool: Verdicts,
    audits: Sequence[Audit],
    labels: Mapping[int, str],
) -> Evaluation:
    """`labels` are the audited rows'. The estimate is for the rows that trained nothing."""
    names = _names(model)
    predicted, trained_on = names[of_the_pool.codes], training.rows.tolist()
    estimate = estimate_from_audits(audits, labels, predicted, names, leave_out=trained_on)
    weights = audit_weights(audits, labels)
    rows = np.fromiter(weights, dtype=int)
    truth = np.array([labels[row] for row in weights], dtype=object)
    n_others = len(predicted) - len(trained_on)
    title = f"By an audit of {counted(len(rows), 'row')}, for the {n_others:,} not trained on"
    stands_for = 1 + np.fromiter(weights.values(), dtype=float)
    covered = len(audits[0]["rows"]) and sum(stratum["size"] for stratum in audits[0]["strata"])
    caveat = None
    if n_others > 1.1 * covered + len(rows):
        caveat = (
            "The pool has grown since the audit, which speaks for new rows only if they are alike."
        )
    return Evaluation("audit", title, estimate, rows, of_the_pool[rows], truth, stands_for, caveat)


def against_truth(
    model: Trained, verdicts: Verdicts, labels: Labels, where: str, trained_on: np.ndarray
) -> Evaluation | None:
    """Score the rows that have a label, but for those that the model was `trained_on`."""
    names = _names(model)
    find = matcher(list(names))
    spelt = [label if (place := find(label)) is None else names[place] for label in labels.classes]
    # NA is a class only if it was one in training.
    blanks = [code for code, label in enumerate(spelt) if is_blank(label) and label not in names]
    has_label = ~np.isin(labels.codes, [NO_LABEL, *blanks])
    if not len(rows := np.setdiff1d(np.flatnonzero(has_label), trained_on)):
        return None
    truth = np.array(spelt, dtype=object)[labels.codes[rows]]
    estimate = estimate_from_sample(truth, names[verdicts.codes[rows]], names)
    title = f"Against {where}, on {counted(len(rows), 'row')}"
    return Evaluation("truth", title, estimate, rows, verdicts[rows], truth)


def _names(model: Trained) -> np.ndarray:
    return np.array([str(label) for label in model.classes], dtype=object)
