"""Training a `Model`, on a program's data or on files. Applying a saved one never loads this."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from alcs_cdtm.errors import InputError
from alcs_cdtm.features.name_texts import Descriptions, fit_with_names
from alcs_cdtm.features.preparation import Preparation
from alcs_cdtm.features.schema import Schema
from alcs_cdtm.features.summary import summary, table_notes
from alcs_cdtm.features.table_warnings import table_warnings
from alcs_cdtm.io.containers import unpacked
from alcs_cdtm.io.in_memory import InMemory
from alcs_cdtm.io.labels import read_labels, several_label_notes
from alcs_cdtm.labeling.audit import AuditedAnswers
from alcs_cdtm.learners.blend.named_blend import with_class_names
from alcs_cdtm.notes import allowing_many_classes
from alcs_cdtm.prediction import evaluation
from alcs_cdtm.prediction.classifier import ClassifierSpec, cut_basis_of, cut_of
from alcs_cdtm.prediction.doubts import label_doubts
from alcs_cdtm.prediction.file_prediction import row_checksums
from alcs_cdtm.prediction.model import Model
from alcs_cdtm.prediction.model_file import ColumnRoles
from alcs_cdtm.prediction.report import target_notes, verdict
from alcs_cdtm.prediction.training_files import TrainingData
from alcs_cdtm.prediction.training_set import TrainingSet, unlabelled_note
from alcs_cdtm.prediction.training_summary import TrainingSummary
from alcs_cdtm.progress import busy
from alcs_cdtm.selection.labeling import checked_label

_CHECKSUM_ROWS = 200


def train_in_memory(
    kind: type[Model],
    given: InMemory,
    schema: Schema,
    labels: Any,
    declared: Descriptions,
    spec: ClassifierSpec,
    positive: Any,
) -> Model:
    """The model keeps its evaluations and its doubts, but not the program's data."""
    table = given.table
    column = table.resolve_name(labels) if isinstance(labels, str) else None
    by_row, label_notes = labels_by_row(given, labels)
    audits = labels.audits if isinstance(labels, AuditedAnswers) else []
    if audits and len(table) != labels.n_rows:
        raise InputError(
            "The answers hold an audit, so train on the very pool that it was drawn from."
        )
    audited = {row: by_row.pop(row) for audit in audits for row in audit["rows"] if row in by_row}
    training = TrainingSet.of(
        table,
        schema,
        by_row,
        "`labels`",
        from_active_learning=isinstance(labels, Mapping),
        declared=declared,
        may_use_names=spec.uses_builtin_threshold,
    )
    model = _fit(kind, training, spec, positive, ColumnRoles(label=column))
    notes: list[str] = []
    if audited:
        scored, trained_on = model.classify(training.values), training.rows.tolist()
        model.evaluations.append(evaluation.audit(model, audits, audited, trained_on, scored, None))
    model.evaluations += evaluation.cross_validated(model, training, notes)
    model.verdict = verdict(model, model.evaluations)
    doubted = label_doubts(training, model.evaluations)
    model.doubted = doubted, given.index[[each.row for each in doubted]]
    model.notes = [
        *table_warnings(table, schema, summary(schema, model.preparation, training.values)),
        *label_notes,
        *training.warnings(),
        *notes,
        *model.threshold_notes(),
        *target_notes(model, model.evaluations),
    ]
    return model


def train_on_files(
    kind: type[Model], data: TrainingData, spec: ClassifierSpec, positive: Any
) -> tuple[Model, list[str]]:
    """Return the model, and those of its notes that a program is warned of."""
    training, settings = data.training, data.pools[0].file.settings
    truth_column = next(filter(None, (pool.truth_column for pool in data.pools)), None)
    roles = ColumnRoles(label=truth_column, id=settings.id, renamed=settings.renamed)
    model = _fit(kind, training, spec, positive, roles)
    model.training_data = data
    steps = summary(model.schema, model.preparation, training.values)
    others = [*data.notes, *training.warnings(), *model.threshold_notes()]
    model.notes = table_notes(training.table, model.schema, steps) + others
    return model, table_warnings(training.table, model.schema, steps) + others


@busy("Fitting the model")
def _fit(
    kind: type[Model],
    training: TrainingSet,
    spec: ClassifierSpec,
    positive: Any,
    roles: ColumnRoles,
) -> Model:
    requested = training.position(positive)
    is_refitted = not spec.uses_builtin_threshold  # when its model file is loaded
    values = training.labelled(training.values) if is_refitted else training.values
    preparation = Preparation(training.schema)
    names = fit_with_names(preparation, values, training.declared if training.uses_names else {})
    spec.check_size(len(training.y), preparation.n_features_out_)
    classifier = spec.classifier(requested, preparation.embedding_width)
    if names:
        classifier = with_class_names(classifier, names.for_classes(training.classes))
    X = preparation.transform(values)
    with allowing_many_classes():
        if is_refitted:
            classifier.fit(X, training.y)
        else:
            pool = X if training.is_biased_sample else None
            classifier.fit(training.labelled(X), training.y, pool=pool)
    if requested is not None:
        place = requested
    elif cut := cut_of(classifier):
        place = cut.positive
    else:
        place = int(training.counts.argmin())
    step = 1 + len(training.rows) // _CHECKSUM_ROWS
    refit_data = (X, training.y) if is_refitted else None
    return kind(
        schema=training.schema,
        preparation=preparation,
        spec=spec,
        classifier=classifier,
        classes=training.classes,
        positive=place,
        roles=roles,
        checksums=row_checksums(training.values[training.rows[::step]]),
        refit_data=refit_data,
        refit_groups_copies=True,
        summary=TrainingSummary.of(training.schema, preparation, training.values),
        cut_basis=cut_basis_of(classifier, training.y),
        has_biased_labels=training.is_biased_sample,
        requested_positive=requested,
    )


def labels_by_row(given: InMemory, labels: Any) -> tuple[dict[int, Any], list[str]]:
    """Return the label of each row that has one, and the notes on them."""
    n_rows = len(given.table)
    if isinstance(labels, str):
        column = given.table.resolve_name(labels)
        read, cells = read_labels(given.table, column), given.values(column)
        by_row, notes = {row: cells[row] for row in read.by_row()}, read.notes
    else:
        if isinstance(labels, Mapping):
            by_row = given.by_position(labels)
        elif _shape_of(labels) == (n_rows,):
            by_row = dict(enumerate(labels))
        else:
            raise InputError(f"`labels` must be a column's name, a mapping or {n_rows:,} labels.")
        by_row = {row: _one_label(label) for row, label in by_row.items()}
        by_row = {row: label for row, label in by_row.items() if label is not None}
        notes = several_label_notes(dict.fromkeys(by_row.values()), "`labels`")
    if not isinstance(labels, Mapping) and (n_blank := n_rows - len(by_row)):
        notes = [*notes, unlabelled_note(n_blank)]
    return by_row, notes


def _one_label(label: Any) -> Any:
    """A list of one is that label. A tuple or bytes is one value to Python, and stays so."""
    return checked_label(unpacked(label) if isinstance(label, list | np.ndarray) else label)


def _shape_of(labels: Any) -> tuple[int, ...]:
    """A list may hold lists of unequal lengths, which have no shape to numpy."""
    return (len(labels),) if isinstance(labels, list) else np.shape(labels)
