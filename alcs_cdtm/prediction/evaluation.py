"""How well a model predicts, from each source of truth that there is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from alcs_cdtm.copies import copy_groups
from alcs_cdtm.errors import InputError
from alcs_cdtm.features.preparation import Preparation
from alcs_cdtm.folds import FOLDS, assign_folds, splits
from alcs_cdtm.io.labels import NO_LABEL, read_labels
from alcs_cdtm.io.numerals import is_blank
from alcs_cdtm.io.spelling import matcher
from alcs_cdtm.io.table import Table
from alcs_cdtm.labeling.audit import Audit, audit_weights, n_covered
from alcs_cdtm.metrics import recalls
from alcs_cdtm.notes import allowing_many_classes
from alcs_cdtm.prediction.classifier import ClassScores
from alcs_cdtm.prediction.estimates import (
    PerformanceEstimate,
    estimate_from_audits,
    estimate_from_sample,
)
from alcs_cdtm.progress import tracked
from alcs_cdtm.wording import counted, listed

if TYPE_CHECKING:
    from alcs_cdtm.prediction.model import Model
    from alcs_cdtm.prediction.training_set import TrainingSet

INCLUDES_TRAINING_SET = "These rows include the training set, so the figures are too good."
_BIASED = (
    "These rows were chosen, not drawn at random, so the figures are biased, often by much. "
    "The mean recall is usually too low. For fair figures, label a random sample: an audit."
)
_POOL_HAS_GROWN = (
    "The pool has grown since the audit, which speaks for new rows only if they are alike. "
    "Ask 'label' for the audit again, and it draws from those too."
)
_NOT_THE_REVIEW = (
    "These figures test the classifier. Its recall is not the recall of the screening, which is "
    "the share of the sought rows that you found."
)
_WHY_UNMEASURED = {
    "cross_validation": "A class with one label, or with copies of one row, cannot be held out.",
    "audit": "The audit drew no row of such a class, or none that is predicted to be of it.",
    "truth": "None of these rows has such a label.",
}


@dataclass(frozen=True, eq=False)
class Evaluation:
    """An estimate, with the rows behind it: their scores, true labels and weights."""

    source: Literal["cross_validation", "audit", "truth"]
    title: str
    estimate: PerformanceEstimate
    rows: np.ndarray
    scored: ClassScores
    truth: np.ndarray
    weights: np.ndarray | None = None
    caveats: tuple[str, ...] = ()  # on where the rows come from
    baseline_recalls: np.ndarray | None = None  # of the learner without its threshold method
    file: str | None = None  # the audited one of several training files
    follows_screening: bool = False

    @property
    def unmeasured(self) -> list[str]:
        """The classes whose recall these rows say nothing about."""
        recalls = self.estimate.recalls()
        return list(recalls.index[recalls.isna()])

    @property
    def missed(self) -> list[str]:
        """The classes that occur in these rows but in no training label."""
        # The model's own classes come first, and each has a column of scores.
        return list(self.estimate.confusion.index[self.scored.scores.shape[1] :])

    @property
    def caveat(self) -> str | None:
        """What a reader must know beside the figures."""
        said = list(self.caveats)
        if names := listed(f"'{name}'" for name in self.missed):
            said.append(f"No training label is {names}, so the model missed every such row.")
        if names := listed(f"'{name}'" for name in self.unmeasured):
            reason = _WHY_UNMEASURED[self.source]
            said.append(f"Not measured, and left out of the means: {names}. {reason}")
        return " ".join(said) or None


@dataclass(eq=False)
class ClassifiedFile:
    """A file's `table`, the model's scores for its rows, and how well the model predicts.

    The most trustworthy of the `evaluations` comes first. `notes` are for the user.
    """

    model: "Model"
    table: Table
    values: np.ndarray
    scored: ClassScores
    id_column: str | None = None
    answers: Mapping[int, str] | None = None  # the user's own, if the file trained the model
    evaluations: list[Evaluation] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    last_columns: dict[str, Any] = field(default_factory=dict)  # `unusual`, and any reasons

    @property
    def is_classified(self) -> np.ndarray:
        """False for each row that is left out, as its picture cannot be read."""
        return ~self.model.schema.unusable(self.values)

    @property
    def predicted_counts(self) -> dict[str, int]:
        codes = self.scored.codes[self.is_classified]
        counts = np.bincount(codes, minlength=len(self.model.classes))
        return dict(zip(map(str, self.model.classes), counts.tolist(), strict=True))


def cross_validated(model: "Model", training: "TrainingSet", notes: list[str]) -> list[Evaluation]:
    """Return the cross-validation, if any row can be held out. A fold's refusal is a note."""
    try:
        with allowing_many_classes():
            found = _cross_validation(model, training)
    except InputError as error:
        notes.append(f"So few labels cannot be cross-validated. In one fold: {error}")
        return []
    return [found] if found else []


def _cross_validation(model: "Model", training: "TrainingSet") -> Evaluation | None:
    baseline = None
    if model.spec.uses_builtin_threshold:
        probabilities = model.classifier.out_of_fold_proba_
        held_out = np.flatnonzero(~np.isnan(probabilities[:, 0]))
        scored = (
            ClassScores.through_cut(probabilities[held_out], model.cut) if len(held_out) else None
        )
    else:
        held_out, scored, baseline = _refit_in_folds(model, training)
    if scored is None:
        return None
    names = _names(model)
    truth = names[training.y[held_out]]
    estimate = estimate_from_sample(truth, names[scored.codes], names)
    title = f"By {FOLDS}-fold cross-validation on {counted(len(training.y), 'label')}"
    caveats = (_BIASED,) if training.is_biased_sample else ()
    rows = training.rows[held_out]
    return Evaluation(
        "cross_validation", title, estimate, rows, scored, truth, None, caveats, baseline
    )


def _refit_in_folds(
    model: "Model", training: "TrainingSet"
) -> tuple[np.ndarray, ClassScores | None, np.ndarray | None]:
    values, y = training.labelled(training.values), training.y
    held_out, blocks, baseline = [], [], []
    groups = copy_groups(model.preparation.transform(values))
    folds = list(splits(assign_folds(y, model.spec.seed, groups=groups)))
    for train, test in tracked(folds, "Cross-validating"):
        preparation = Preparation(model.schema).fit(values[train])
        X_train, X_test = preparation.transform(values[train]), preparation.transform(values[test])
        held_out.append(test)
        width = preparation.embedding_width  # a fold's embedding may be narrower than the model's
        classifier = model.spec.classifier(model.requested_positive, width)
        blocks.append(ClassScores.of(classifier.fit(X_train, y[train]), X_test))
        baseline.append(model.spec.plain_learner(width).fit(X_train, y[train]).predict(X_test))
    if not held_out:
        return np.arange(0), None, None
    rows = np.concatenate(held_out)
    plain = recalls(y[rows], np.concatenate(baseline), len(model.classes))
    return rows, ClassScores.joined(blocks), plain


def audit(
    model: "Model",
    audits: Sequence[Audit],
    labels: Mapping[int, Any],
    trained_on: list[int],
    pool_scores: ClassScores,
    file: str | None,
) -> Evaluation:
    """Estimate for the rows of the pool that trained nothing. `file` names it among several."""
    labels = {row: str(label) for row, label in labels.items()}
    names = _names(model)
    predicted = names[pool_scores.codes]
    estimate = estimate_from_audits(audits, labels, predicted, names, leave_out=trained_on)
    weights = audit_weights(audits, labels)
    rows = np.fromiter(weights, dtype=int)
    truth = np.array([labels[row] for row in weights], dtype=object)
    n_others = len(predicted) - len(trained_on)
    where = f" of {file}" if file else ""
    title = (
        f"By an audit of {counted(len(rows), 'row')}{where}, for the {n_others:,} rows that the "
        "model was not trained on"
    )
    stands_for = 1 + np.fromiter(weights.values(), dtype=float)
    caveats = (_POOL_HAS_GROWN,) if n_others > 1.1 * n_covered(audits) + len(rows) else ()
    return Evaluation(
        "audit", title, estimate, rows, pool_scores[rows], truth, stands_for, caveats, file=file
    )


def apart_from_the_review(evaluation: Evaluation) -> Evaluation:
    """After a screening, a bare "recall" would be taken for the share that the person found."""
    caveats = (_NOT_THE_REVIEW, *evaluation.caveats)
    return replace(evaluation, caveats=caveats, follows_screening=True)


def against_truth(
    result: ClassifiedFile,
    column: str | None,
    renamed: Mapping[str, str],
    trained_on: np.ndarray | tuple[()] = (),
) -> Evaluation | None:
    """Score the rows with a label in `column`, but for those that the model was `trained_on`."""
    if not column or not (column := result.table.find_name(column)):
        return None
    labels = read_labels(result.table, column).renamed(renamed)
    names = _names(result.model)
    find = matcher(list(names))
    spelt = [label if (place := find(label)) is None else names[place] for label in labels.classes]
    # NA is a class only if it was one in training.
    blanks = [code for code, label in enumerate(spelt) if is_blank(label) and label not in names]
    has_label = ~np.isin(labels.codes, [NO_LABEL, *blanks]) & result.is_classified
    if not len(rows := np.setdiff1d(np.flatnonzero(has_label), trained_on)):
        return None
    truth = np.array(spelt, dtype=object)[labels.codes[rows]]
    return _against(result, rows, truth, f"the column '{column}'")


def against_labels(result: ClassifiedFile, labels: Mapping[int, Any]) -> Evaluation:
    is_classified, names = result.is_classified, _names(result.model)
    if not (rows := [row for row in labels if is_classified[row]]):
        raise InputError("`labels` holds no label to score the predictions against.")
    find = matcher(list(names))
    spelt = {y: str(y) if (at := find(str(y))) is None else names[at] for y in set(labels.values())}
    truth = np.array([spelt[labels[row]] for row in rows], dtype=object)
    return _against(result, np.array(rows), truth, "your labels")


def _against(
    result: ClassifiedFile, rows: np.ndarray, truth: np.ndarray, source: str
) -> Evaluation:
    names, scored = _names(result.model), result.scored[rows]
    estimate = estimate_from_sample(truth, names[scored.codes], names)
    title = f"Against {source}, on {counted(len(rows), 'row')}"
    return Evaluation("truth", title, estimate, rows, scored, truth)


def _names(model: "Model") -> np.ndarray:
    return np.array([str(label) for label in model.classes], dtype=object)
