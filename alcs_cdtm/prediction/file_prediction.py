"""Classifying a file, and evaluating the model by every source of truth that there is."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from alcs_cdtm.features.summary import later_table_notes
from alcs_cdtm.io.kinds import IMAGE, NUMBER, declared_kinds, find_id, is_id
from alcs_cdtm.io.table import Table
from alcs_cdtm.prediction import evaluation
from alcs_cdtm.prediction.evaluation import ClassifiedFile, Evaluation
from alcs_cdtm.prediction.shares import Shares
from alcs_cdtm.prediction.table_file import TableFile
from alcs_cdtm.wording import counted

if TYPE_CHECKING:
    from alcs_cdtm.prediction.model import Model
    from alcs_cdtm.prediction.training_files import LabelledPool, TrainingData


def classify_file(
    model: "Model", file: TableFile, shares: Shares | None, explain: bool, accept_changes: bool
) -> ClassifiedFile:
    data = model.training_data
    if data and (pool := data.pool_at(file.path)):
        values, trained_on = data.rows_of(pool)
        result = model.apply(pool.table, values, shares, explain, is_new=False)
        _identify_and_score_pool(result, pool, file, trained_on)
    elif data and file.path in data.read_ahead:
        table = model.schema.with_training_column_names(data.read_ahead[file.path])
        result = _classify_new_table(model, table, file, shares, explain)
    else:
        reader = model.copy_for_new_table()
        result = _classify_new_table(reader, _read(reader, file), file, shares, explain)
        if file.label_files:
            _add_answers(result, file, accept_changes)
    if data:
        model.evaluations = _evaluations_on_training_data(model, data, result)
        result.evaluations += model.evaluations
        if any(pool.screening for pool in data.pools):
            result.evaluations = list(map(evaluation.apart_from_the_review, result.evaluations))
    return result


def _read(model: "Model", file: TableFile) -> Table:
    schema, roles = model.schema, model.roles
    names = [*schema.names, *(name for name in (roles.label, roles.id) if name)]
    table = file.read(names, schema.named(NUMBER), schema)
    text, image = file.columns.get("text", ()), file.columns.get("image", ())
    table = schema.with_training_column_names(table, declared_kinds(table, text=text, image=image))
    if label := file.columns.get("label"):
        roles.label = table.resolve_name(label)
    return table


def _classify_new_table(
    model: "Model", table: Table, file: TableFile, shares: Shares | None, explain: bool
) -> ClassifiedFile:
    """Classify a table that did not train the model, and score it against its own labels."""
    id_column = _id_column(model, table, file.columns.get("id"))
    values = model.schema.read(table)
    notes = later_table_notes(table, model.schema, model.preparation, values)
    result = model.apply(table, values, shares, explain)
    result.id_column, result.notes = id_column, notes + result.notes
    if found := evaluation.against_truth(result, model.roles.label, model.roles.renamed):
        if len(model.checksums) and np.isin(model.checksums, row_checksums(values)).all():
            found = replace(found, caveats=(evaluation.INCLUDES_TRAINING_SET,))
        result.evaluations.append(found)
    return result


def _add_answers(result: ClassifiedFile, file: TableFile, accept_changes: bool) -> None:
    """Give a saved model's predictions the user's own labels, and test it by their audit."""
    from alcs_cdtm.prediction.training_files import labelled_pool

    pool = labelled_pool(file, result.model.spec, accept_changes, result.notes)
    result.answers = pool.decisions
    if not (audited := pool.audited):
        result.notes.append(
            "Your labels fill the column 'decision', but they cannot test the model, as they are "
            "no random sample. For that, ask 'label' for an audit."
        )
        return
    chosen = [row for row in pool.labels if row not in audited]
    found = evaluation.audit(result.model, pool.audits, audited, chosen, result.scored, None)
    found = replace(found, title=f"By an audit of {counted(len(audited), 'row')} of this file")
    result.evaluations.append(evaluation.apart_from_the_review(found) if pool.screening else found)


def _identify_and_score_pool(
    result: ClassifiedFile, pool: "LabelledPool", file: TableFile, trained_on: np.ndarray
) -> None:
    """Add a training file's id and answers, and score the rows that were not `trained_on`."""
    settings = pool.file.settings
    result.id_column = _id_column(result.model, pool.table, file.columns.get("id") or settings.id)
    result.answers = pool.decisions
    if found := evaluation.against_truth(result, pool.truth_column, settings.renamed, trained_on):
        result.evaluations.append(found)


def _evaluations_on_training_data(
    model: "Model", data: "TrainingData", result: ClassifiedFile
) -> list[Evaluation]:
    found = []
    for pool in data.pools:
        if pool.audited:
            values, trained_on = data.rows_of(pool)
            scored = result.scored if result.table is pool.table else model.classify(values)
            name = pool.table.source if len(data.pools) > 1 else None
            found.append(
                evaluation.audit(
                    model, pool.audits, pool.audited, trained_on.tolist(), scored, name
                )
            )
    return found + evaluation.cross_validated(model, data.training, result.notes)


def _id_column(model: "Model", table: Table, named: str | None) -> str | None:
    """Return the id that is named, or the training table's, or else one of the table's own."""
    if named:
        return table.resolve_name(named)
    if model.roles.id and (column := table.find_name(model.roles.id)):
        return column
    # `Schema.matched` may have given one column two names, so compare the columns themselves.
    used = {table[name] for name in map(table.find_name, model.schema.names) if name}
    ids = [name for name in table if table[name] not in used and is_id(table, name)]
    return find_id(table, [*ids, *map(table.resolve_name, model.schema.named(IMAGE))])


def row_checksums(values: np.ndarray) -> np.ndarray:
    """Sum each row with a different irrational weight for each column, so that rows seldom tie."""
    checksums = np.zeros(len(values))
    for place, column in enumerate(values.T):
        checksums += np.nan_to_num(column) * np.sqrt(place + 2)
    return checksums
