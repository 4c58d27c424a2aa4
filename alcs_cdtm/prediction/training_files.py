"""Reading the files that a model is trained on, with their labels."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np

from alcs_cdtm.errors import InputError
from alcs_cdtm.features.encoders.choice import EncoderChoice
from alcs_cdtm.features.encoders.record import Encoder
from alcs_cdtm.features.name_texts import Descriptions
from alcs_cdtm.features.schema import Schema
from alcs_cdtm.files import journal_path, real
from alcs_cdtm.io.joined_table import joined_table
from alcs_cdtm.io.kinds import DATE, find_id, is_named_like_an_id
from alcs_cdtm.io.labels import several_label_notes
from alcs_cdtm.io.table import Table
from alcs_cdtm.labeling.audit import Audit
from alcs_cdtm.labeling.pool_file import PoolFile, open_pool
from alcs_cdtm.labeling.screening.duplicates import twins
from alcs_cdtm.labeling.screening.status import Screening
from alcs_cdtm.labeling.store.journal import load_journal
from alcs_cdtm.labeling.store.settings import TREATMENTS, named_in
from alcs_cdtm.prediction.classifier import ClassifierSpec
from alcs_cdtm.prediction.table_file import TableFile
from alcs_cdtm.prediction.training_set import TrainingSet, unlabelled_note
from alcs_cdtm.wording import listed


@dataclass(frozen=True, eq=False)
class LabelledPool:
    """A training file with every label by row, from its column of labels and its label files.

    `table` includes any vectors. `truth_column` is the column that predictions are scored against.
    """

    file: PoolFile
    table: Table
    labels: dict[int, Any]
    audits: list[Audit]
    truth_column: str | None
    twins: Mapping[int, int]  # the row that was read for each duplicate
    screening: Screening | None

    @property
    def decisions(self) -> dict[int, Any]:
        """The labels, and for each duplicate that of its twin."""
        twins = self.twins.items()
        return {row: self.labels[twin] for row, twin in twins if twin in self.labels} | self.labels

    @property
    def audited(self) -> dict[int, Any]:
        """The labels that test the model, and so do not train it."""
        drawn = {row for audit in self.audits for row in audit["rows"]}
        return {row: self.labels[row] for row in drawn if row in self.labels}


@dataclass(frozen=True, eq=False)
class TrainingData:
    """The `training` set, whose rows are those of the `pools`, one pool after another.

    `read_ahead` holds the table of the file to classify, unless that is one of the pools.
    """

    pools: list[LabelledPool]
    training: TrainingSet
    read_ahead: dict[Path, Table]
    notes: list[str]

    def pool_at(self, path: Path) -> LabelledPool | None:
        return next((pool for pool in self.pools if path.samefile(pool.file.path)), None)

    def rows_of(self, pool: LabelledPool) -> tuple[np.ndarray, np.ndarray]:
        """Return the values of a pool's rows, and the numbers of those that trained the model."""
        start = _starts(self.pools)[self.pools.index(pool)]
        rows = self.training.rows - start
        is_own = (rows >= 0) & (rows < len(pool.table))
        return self.training.values[start : start + len(pool.table)], rows[is_own]

    def locate(self, training_row: int) -> tuple[LabelledPool, int]:
        """Return the pool that holds a row of the training set, and the row's number in it."""
        starts = _starts(self.pools)
        place = int(np.searchsorted(starts, training_row, "right")) - 1
        return self.pools[place], training_row - starts[place]


def load_training_data(
    files: Sequence[TableFile],
    to_classify: TableFile,
    spec: ClassifierSpec,
    encoder: str | None,
    accept_changes: bool,
    declared: Descriptions,
) -> TrainingData:
    """Read training files and their labels. Leave out dates and ids that `to_classify` lacks.

    Classes that are `declared` now take the place of those that the label files keep.
    """
    notes: list[str] = []
    files = _with_shared_label_files(files)
    given = Counter(real(path) for file in files for path in file.label_files)
    shared = {path for path, count in given.items() if count > 1}
    # A pool is opened once for each of its label files, as each has its own journal and settings.
    openings = [
        [
            _open(file, path, encoder, is_alone=len(files) == 1)
            for path in file.label_files or [None]
        ]
        for file in files
    ]
    opened = [each for of_file in openings for each in of_file]
    _check_named_columns(files[0].columns, opened)
    for each in opened:
        if each.label_path is None:
            _find_label_column(each, is_optional=bool(declared) and len(opened) == 1)
    pools = []
    for of_file in openings:
        if to_classify.path.samefile(of_file[0].path):
            for each in of_file:
                each.embeddings = each.embeddings or to_classify.embeddings
        pools.append(
            _with_labels(of_file, spec, accept_changes, notes, shared, is_alone=len(opened) == 1)
        )
    if not declared:
        declared = {name: text for each in opened for name, text in each.settings.declared.items()}

    first = opened[0]
    table, schema = pools[0].table, first.schema
    if schema is None or len(opened) > 1:
        table, schema = _joint_schema(pools, opened, spec, accept_changes)
    read_ahead = {}
    if not any(to_classify.path.samefile(file.path) for file in files):
        numbers = [name for name in first.table if not first.table[name].is_text]
        later = read_ahead[to_classify.path] = to_classify.read(list(first.table), numbers, schema)
        schema = _usable_on(later, schema)

    train_labels: dict[int, Any] = {}
    for start, pool in zip(_starts(pools), pools, strict=True):
        audited = pool.audited
        train_labels |= {start + row: y for row, y in pool.labels.items() if row not in audited}
    sources = (
        each.label_path or f"{each.table.source}, column '{each.settings.label}'" for each in opened
    )
    training = TrainingSet.of(
        table,
        schema,
        train_labels,
        " with ".join(map(str, sources)),
        from_active_learning=any(file.label_files for file in files),
        parts=[pool.table for pool in pools],
        declared=declared,
        may_use_names=spec.uses_builtin_threshold,
    )
    return TrainingData(pools, training, read_ahead, list(dict.fromkeys(notes)))


def labelled_pool(
    file: TableFile, spec: ClassifierSpec, accept_changes: bool, notes: list[str]
) -> LabelledPool:
    """Read a file with its label files, for a model that is trained already."""
    openings = [_open(file, path, None, is_alone=True) for path in file.label_files]
    return _with_labels(openings, spec, accept_changes, notes, (), is_alone=False)


def _with_shared_label_files(files: Sequence[TableFile]) -> list[TableFile]:
    """A training file with no labels may be an earlier pool of a label file that outlasted it."""
    if len(files) < 2 or all(file.label_files or file.columns.get("label") for file in files):
        return list(files)
    paths = dict.fromkeys(path for file in files for path in file.label_files)
    outlasting = tuple(path for path in paths if load_journal(path).departed)
    return [file if file.label_files else replace(file, label_files=outlasting) for file in files]


def _starts(pools: Sequence[LabelledPool]) -> list[int]:
    return list(accumulate((len(pool.table) for pool in pools[:-1]), initial=0))


def _open(
    file: TableFile, label_path: Path | None, encoder: str | None, *, is_alone: bool
) -> PoolFile:
    if journal_path(file.path).exists():
        raise InputError(f"{file.path} is a label file. Give it as `labels`, its pool as `train`.")

    def revise_options(table: Table) -> dict[str, Any]:
        column = file.columns.get("label")
        if column and not table.find_name(column) and Path(column).is_file():
            raise InputError(f"`label` takes a column. For the file {column}, write `labels`.")
        # The id may be a column that only the file to classify has.
        revised: dict[str, Any] = {"id": table.find_name(file.columns.get("id") or "")}
        if not is_alone:  # and any named column may be one that only other training files have
            for key in TREATMENTS:
                revised[key] = tuple(filter(table.find_name, file.columns.get(key, ())))
            if label_path:
                revised["label"] = table.find_name(column or "")
        return revised

    options = {**file.columns, "encoder": encoder, "embeddings": file.embeddings}
    return open_pool(file.path, label_path, options, file.reading, revise_options=revise_options)


def _check_named_columns(columns: Mapping[str, Any], opened: list[PoolFile]) -> None:
    for name in named_in({**columns, "id": None}):
        if not any(each.table.find_name(name) for each in opened):
            opened[0].table.resolve_name(name)  # which refuses it, and suggests a spelling


def _with_labels(
    openings: list[PoolFile],
    spec: ClassifierSpec,
    accept_changes: bool,
    notes: list[str],
    shared: Collection[Path],
    *,
    is_alone: bool,
) -> LabelledPool:
    """Gather one pool's labels. An answer overrules the pool's own label, and a skip removes it.

    The `shared` label files are given for several pools, such as last month's and this month's.
    """
    in_column: dict[int, Any] = {}
    answers: dict[int, Any] = {}
    audits: list[Audit] = []
    disputed: list[int] = []
    tables, truth_columns = [], []
    screening = None
    for pool in openings:
        truth_columns.append(_settle_label_column(pool, notes))
        if pool.settings.label:
            labels = pool.labels_in(pool.settings.label)
            in_column = labels.by_row() | in_column
            notes += labels.notes
        spec.check_size(len(in_column), len(set(pool.table) - pool.settings.no_features()))
        if pool.label_path or is_alone:
            preparation = spec.preparation(pool.earlier_preparation)
            tables.append(pool.learn_schema(preparation, accept_changes)[0])
        else:  # on its own, one of several files may be too small to judge
            tables.append(pool.with_own_vectors(accept_changes))
        notes += pool.encoder_changes()
        if pool.label_path:
            store = pool.label_store(accept_changes, takes_an_earlier_pool=True)
            own_answers = dict(store.answers)
            if store.departed_rows is None:
                audits += store.journal.audits
            elif real(pool.label_path) in shared:  # the present pool brings the other labels
                own_answers = {row: own_answers[row] for row in store.departed_rows}
            notes += store.sync_notes
            notes += several_label_notes(set(store.answers.values()), str(pool.label_path))
            if pool.sought is not None:
                own = in_column | store.answers
                screening = Screening.of(pool.sought, store, own, twins(pool.duplicate_groups, own))
            disputed += store.journal.disputes
            for row, label in own_answers.items():
                if answers.get(row) is None:
                    answers[row] = label
                elif label not in (None, answers[row]):
                    disputed.append(row)
    first = openings[0]
    known = {row: label for row, label in (in_column | answers).items() if label is not None}
    if rows := listed(dict.fromkeys(disputed)):
        where = "these rows" if is_alone else f"these rows of {first.path}"
        notes.append(f"Labellers disagree on {where}, so the first counts: {rows}.")
    if first.settings.label and not first.label_path and (n_blank := len(first.table) - len(known)):
        notes.append(unlabelled_note(n_blank, None if is_alone else first.path))
    truth_column = next(filter(None, truth_columns), None)
    duplicates = twins(first.duplicate_groups, known) if first.label_path else {}
    return LabelledPool(first, tables[0], known, audits, truth_column, duplicates, screening)


def _find_label_column(pool: PoolFile, *, is_optional: bool) -> None:
    settings, table = pool.settings, pool.table
    settings.label = settings.label or table.label
    if not settings.label and not is_optional:
        raise InputError(
            f"Say where the labels are: `label` with a column of {table.source} "
            f"({listed(table)}), or `labels` with the file that 'label' wrote. For texts, the "
            "names of the `classes` are enough."
        )


def _settle_label_column(pool: PoolFile, notes: list[str]) -> str | None:
    """Settle which column trains the model, and return the one that holds the truth."""
    settings = pool.settings
    truth_column = settings.label or next(iter(settings.hidden), None)
    if settings.label in settings.hidden:
        notes.append(
            f"The column '{truth_column}' answered for you in 'label', so the model trains only on "
            f"the labels in {pool.label_path}."
        )
        settings.label = pool.saved_settings.label
    return truth_column


def _joint_schema(
    pools: list[LabelledPool], opened: list[PoolFile], spec: ClassifierSpec, accept_changes: bool
) -> tuple[Table, Schema]:
    """Judge the columns of all the pools together. What one of them hides, all of them hide."""
    first = opened[0]
    table = joined_table([pool.table for pool in pools])
    hidden: set[str] = set()
    declared: dict[str, str] = {}
    encoders: dict[str, Encoder] = {}
    for each in reversed(opened):  # so that the first has the last word
        hidden |= {name.casefold() for name in each.settings.no_features()}
        kinds = each.settings.declared_kinds().items()
        declared |= {own: kind for name, kind in kinds if (own := table.find_name(name))}
        encoders |= each.settings.encoders
    schema = Schema.learn(
        table,
        ignore={name for name in table if name.casefold() in hidden},
        declared=declared,
        options=spec.preparation(first.earlier_preparation),
        choice=EncoderChoice(first.encoder, encoders, accept_changes),
    )
    for each in opened:
        each.settings.id = each.settings.id or find_id(each.table, _found(each.table, schema.ids))
    unshared = {
        name: "not in every training file"
        for pool in pools
        for name in pool.table
        if not table.find_name(name) and name.casefold() not in hidden
    }
    return table, schema.model_copy(update={"left_out": schema.left_out | unshared})


def _found(table: Table, names: list[str]) -> list[str]:
    return list(filter(None, map(table.find_name, names)))


def _usable_on(later: Table, schema: Schema) -> Schema:
    """Dates and ids are often absent from a later table, and a model can do without them."""
    reasons = {}
    for feature in schema.features:
        is_grouping = is_named_like_an_id(feature.name) and feature.folds_case
        if feature.kind == DATE or is_grouping:
            try:
                feature.read(later)
            except InputError:
                reasons[feature.name] = f"missing or unclear in {later.source}"
    kept = tuple(feature for feature in schema.features if feature.name not in reasons)
    if not kept:
        return schema
    return schema.model_copy(update={"features": kept, "left_out": schema.left_out | reasons})
