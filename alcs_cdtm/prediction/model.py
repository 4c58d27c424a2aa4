"""The one model, which Python programs, `predict` and the page all train, save and apply."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from alcs_cdtm.alignment import aligned
from alcs_cdtm.errors import InputError
from alcs_cdtm.features.encoders.choice import EncoderChoice
from alcs_cdtm.features.name_texts import fit_with_names
from alcs_cdtm.features.preparation import Preparation
from alcs_cdtm.features.schema import Schema
from alcs_cdtm.features.summary import later_table_notes, summary, table_notes
from alcs_cdtm.features.table_warnings import table_warnings
from alcs_cdtm.io.containers import unpacked
from alcs_cdtm.io.in_memory import InMemory
from alcs_cdtm.io.kinds import IMAGE, NUMBER, declared_kinds, find_id, is_id
from alcs_cdtm.io.labels import read_labels, several_label_notes
from alcs_cdtm.io.table import Table
from alcs_cdtm.labeling.declared_classes import declared_classes
from alcs_cdtm.learners.blend.named_blend import NamedBlend, with_class_names
from alcs_cdtm.notes import allowing_many_classes, warn_of
from alcs_cdtm.prediction import evaluation
from alcs_cdtm.prediction.classifier import ClassifierSpec, ClassScores
from alcs_cdtm.prediction.evaluation import ClassifiedFile
from alcs_cdtm.prediction.model_file import ColumnRoles, read_model_file, write_model_file
from alcs_cdtm.prediction.report import target_notes
from alcs_cdtm.prediction.training_files import (
    LabelledPool,
    TableFile,
    TrainingData,
    load_training_data,
)
from alcs_cdtm.prediction.training_set import TrainingSet, unlabelled_note
from alcs_cdtm.progress import busy, tracked
from alcs_cdtm.selection.labeling import checked_label
from alcs_cdtm.thresholds.objectives import Cut

_BLOCK_VALUES = 4_000_000
_CHECKSUM_ROWS = 200


@dataclass(eq=False, repr=False)
class Model:
    """A table's schema and preparation, and a classifier with its decision threshold.

    Make one with `train` or `load`.

    Attributes
    ----------
    classes : tuple
        The labels, in the order of the columns of probabilities.
    notes : list of str
        What a user should know, such as that the objective is out of reach. Each is also raised as
        a warning.
    """

    schema: Schema
    preparation: Preparation
    spec: ClassifierSpec
    classifier: Any  # it knows the classes by their positions, as `positive` does
    classes: tuple[Any, ...]
    positive: int
    roles: ColumnRoles
    checksums: np.ndarray  # of some training rows, by which to recognise the training set
    refit_data: tuple[np.ndarray, np.ndarray] | None  # X and y, if only a refit can restore it
    refit_groups_copies: bool  # whether that refit keeps copies of a row in one fold
    has_biased_labels: bool = False  # whether the labelled rows may be no fair sample
    requested_positive: int | None = None  # if the user named none, each fold takes its rarest
    training_data: TrainingData | None = None

    def __post_init__(self) -> None:
        self.notes = self.threshold_notes()

    @classmethod
    def train(
        cls,
        data: Any,
        labels: Any = None,
        *,
        classes: Iterable[Any] | Mapping[Any, str] | None = None,
        objective: str = "balanced",
        positive: Any = None,
        ignore: Iterable[str] = (),
        categorical: Iterable[str] = (),
        text: Iterable[str] = (),
        image: Iterable[str] = (),
        encoder: str | None = None,
        embeddings: Any = None,
        random_state: int = 0,
    ) -> Self:
        """Train `BalancedBlend` as the command `predict` does.

        Parameters
        ----------
        data : DataFrame, array-like of shape (n_rows, n_features), or list of str
        labels : str, mapping or array-like of shape (n_rows,)
            A column of `data`; the answers that `label_pool` returned for it; or a label for each
            row. None and NaN are no label. A Series is matched to the rows by its index.
        classes : list of names, or mapping from name to description, optional
            For texts, the names inform the model, which then needs no `labels` at all.
        objective : str, default="balanced"
            `balanced`, `f1`, `accuracy`, `precision=0.8`, `recall=0.9` or `cost=20`.
        positive : label, optional
            The class that the objective is about; by default the rarest.
        ignore, categorical : iterable of str
            Columns to leave out, and columns to read as categories.
        text, image : iterable of str
            Columns to read as free text, and as the paths of pictures.
        encoder : str, optional
            `tfidf`, a model on the Hugging Face hub, or a folder that holds one.
        embeddings : array-like of shape (n_rows, width), optional
            Your own vectors. They stand for the texts that `text` does not name.
        """
        spec = ClassifierSpec.of(None, None, objective, random_state)
        given = InMemory(data, "The data", aligned(embeddings, data, "`embeddings`"))
        table = given.table
        column = table.resolve_name(labels) if isinstance(labels, str) else None
        declared = given.declared(category=categorical, text=text, image=image)
        left_out = set(map(table.resolve_name, ignore))
        if column:
            left_out.add(column)
        schema = Schema.learn(
            table, ignore=left_out, declared=declared, choice=EncoderChoice(encoder)
        )
        if labels is None and classes is not None:
            labels = {}
        by_row, label_notes = _labels_by_row(given, aligned(labels, data, "`labels`"), column)
        training = TrainingSet.of(
            table,
            schema,
            by_row,
            "`labels`",
            from_active_learning=isinstance(labels, Mapping),
            declared=declared_classes(classes),
        )
        model = cls._fit(training, spec, positive, ColumnRoles(label=column))
        steps = summary(schema, model.preparation, training.values)
        model.notes = [
            *table_warnings(table, schema, steps),
            *label_notes,
            *training.warnings(),
            *model.threshold_notes(),
            *target_notes(model),
        ]
        warn_of(model.notes)
        return model

    @classmethod
    def train_on_file(
        cls,
        file: TableFile | str | Path,
        labels: str | Path | None = None,
        *,
        more_files: Sequence[TableFile] = (),
        to_classify: TableFile | str | Path | None = None,
        classes: Iterable[Any] | Mapping[Any, str] | None = None,
        learner: str | None = None,
        method: str | None = None,
        objective: str | None = None,
        positive: Any = None,
        encoder: str | None = None,
        accept_changes: bool = False,
        random_state: int = 0,
    ) -> Self:
        """Train on a file's column of labels, on its label file `labels`, or on both.

        The labelled rows of `more_files` train the model too. Dates and ids that the file
        `to_classify` lacks are left out. The other options are those of the command.
        """
        spec = ClassifierSpec.of(learner, method, objective, random_state)
        file = _table_file(file)
        if labels:
            file = replace(file, label_files=(Path(labels), *file.label_files))
        later = _table_file(to_classify or file)
        data = load_training_data(
            [file, *more_files], later, spec, encoder, accept_changes, declared_classes(classes)
        )
        training, settings = data.training, data.pools[0].file.settings
        truth_column = next(filter(None, (pool.truth_column for pool in data.pools)), None)
        roles = ColumnRoles(label=truth_column, id=settings.id, renamed=settings.renamed)
        model = cls._fit(training, spec, positive, roles)
        model.training_data = data
        steps = summary(model.schema, model.preparation, training.values)
        others = [*data.notes, *training.warnings(), *model.threshold_notes()]
        model.notes = table_notes(training.table, model.schema, steps) + others
        warn_of(table_warnings(training.table, model.schema, steps) + others)
        return model

    @classmethod
    def load(cls, path: str | Path, *, encoder: str | None = None) -> Self:
        """Read a model file. It holds only data, so no code from it runs.

        `encoder` is a folder with the very encoder that it was trained with, if that has moved.
        """
        with allowing_many_classes():
            model = cls(**read_model_file(Path(path), encoder))
        warn_of(model.notes)
        return model

    def save(self, path: str | Path) -> None:
        """Write the model file that `load` and the command's `model` option read."""
        write_model_file(self, Path(path))

    def predict(self, data: Any, *, embeddings: Any = None) -> pd.DataFrame:
        """Return `prediction`, `confidence` and `p_<class>` for each row, under the same index.

        Columns are matched by name, and read as those of the training table were. A row whose
        picture cannot be read is left blank.
        """
        given = InMemory(data, "The data", aligned(embeddings, data, "`embeddings`"))
        model = self._copy_for_new_table()
        table = model.schema.with_training_column_names(given.table)
        values = model.schema.read(table)
        warn_of(later_table_notes(table, model.schema, model.preparation, values))
        scored = model.classify(values)
        predictions = pd.Index(self.classes)[scored.codes]
        frame = pd.DataFrame({"prediction": predictions, **self.score_columns(scored)}, given.index)
        return frame.mask(np.broadcast_to(model.schema.unusable(values)[:, None], frame.shape))

    def predict_file(self, file: TableFile | str | Path) -> ClassifiedFile:
        """Classify a file, and evaluate the model by every source of truth that there is."""
        file, data = _table_file(file), self.training_data
        if data and (pool := data.pool_at(file.path)):
            result = self._classify_pool(pool, file, *data.rows_of(pool))
        elif data and file.path in data.read_ahead:
            result = self._classify_table(
                self.schema.with_training_column_names(data.read_ahead[file.path]), file
            )
        else:
            result = self._copy_for_new_table()._classify_file(file)
        if data:
            self._evaluate_on_training_data(data, result)
        warn_of([*result.notes, *target_notes(self, result.evaluations)])
        return result

    def classify(self, values: np.ndarray) -> ClassScores:
        """Classify rows as `schema.read` returns them."""
        step = 1 + _BLOCK_VALUES // len(self.preparation.sources())
        blocks = [
            ClassScores.of(
                self.classifier, self.preparation.transform(values[start : start + step])
            )
            for start in tracked(range(0, len(values), step), "Predicting")
        ]
        return ClassScores.joined(blocks)

    def score_columns(self, scored: ClassScores) -> dict[str, np.ndarray]:
        """Return the columns that go beside a prediction."""
        if (probabilities := scored.probabilities) is None:
            about = self.positive if len(self.classes) == 2 else scored.codes
            return {"score": scored.margins(about)}
        confidence = probabilities[np.arange(len(probabilities)), scored.codes]
        names = (f"p_{label}" for label in self.classes)
        return {"confidence": confidence, **dict(zip(names, probabilities.T, strict=True))}

    @property
    def cut(self) -> Cut | None:
        """The weights of the classes that serve the objective; None under a threshold method."""
        return _cut_of(self.classifier)

    def threshold_notes(self) -> list[str]:
        """Say if the objective is out of reach, or the rule fell back to something simpler."""
        if self.cut:
            return list(filter(None, [self.cut.shortfall(self.classes), self._note_on_names()]))
        fallback = getattr(getattr(self.classifier, "rule_", None), "note_", None)
        return [f"{self.spec.method} used {fallback}."] if fallback else []

    @property
    def rests_on_names(self) -> bool:
        """Whether the model has too few labels to learn from, and goes by the classes' names."""
        return isinstance(self.classifier, NamedBlend) and self.classifier.blend_ is None

    def _note_on_names(self) -> str | None:
        if self.rests_on_names:
            return (
                "The predictions rest on the names of the classes, so their accuracy is unmeasured "
                "until an audit. To measure it, give 'label' the same classes and ask it for an "
                "audit."
            )
        if isinstance(self.classifier, NamedBlend) and self.classifier.names_disagree_:
            return (
                "The labels do not agree with the meaning of the classes' names, so the model "
                "goes by the labels alone."
            )
        return None

    @classmethod
    @busy("Fitting the model")
    def _fit(
        cls, training: TrainingSet, spec: ClassifierSpec, positive: Any, roles: ColumnRoles
    ) -> Self:
        requested = training.position(positive)
        is_refitted = not spec.uses_builtin_threshold  # when its model file is loaded
        values = training.labelled(training.values) if is_refitted else training.values
        preparation = Preparation(training.schema)
        names = fit_with_names(
            preparation, values, training.declared if training.uses_names else {}
        )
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
        elif cut := _cut_of(classifier):
            place = cut.positive
        else:
            place = int(training.counts.argmin())
        step = 1 + len(training.rows) // _CHECKSUM_ROWS
        return cls(
            schema=training.schema,
            preparation=preparation,
            spec=spec,
            classifier=classifier,
            classes=training.classes,
            positive=place,
            roles=roles,
            checksums=_row_checksums(training.values[training.rows[::step]]),
            refit_data=(X, training.y) if is_refitted else None,
            refit_groups_copies=True,
            has_biased_labels=training.is_biased_sample,
            requested_positive=requested,
        )

    def _copy_for_new_table(self) -> Self:
        """A schema keeps the texts that it reads, and a model must not pile them up."""
        schema = self.schema.without_contents()
        preparation = copy(self.preparation)
        preparation.schema = schema
        return replace(self, schema=schema, preparation=preparation, roles=self.roles.model_copy())

    def _classify_file(self, file: TableFile) -> ClassifiedFile:
        names = [*self.schema.names, *(name for name in (self.roles.label, self.roles.id) if name)]
        table = file.read(names, self.schema.named(NUMBER), self.schema)
        text, image = file.columns.get("text", ()), file.columns.get("image", ())
        table = self.schema.with_training_column_names(
            table, declared_kinds(table, text=text, image=image)
        )
        if label := file.columns.get("label"):
            self.roles.label = table.resolve_name(label)
        return self._classify_table(table, file)

    def _classify_table(self, table: Table, file: TableFile) -> ClassifiedFile:
        """Classify a table that did not train the model, and score it against its own labels."""
        values = self.schema.read(table)
        notes = later_table_notes(table, self.schema, self.preparation, values)
        id_column = self._id_column(table, file.columns.get("id"))
        result = ClassifiedFile(self, table, values, self.classify(values), id_column, None)
        result.notes.extend(notes)
        if found := evaluation.against_truth(result, self.roles.label, self.roles.renamed):
            if len(self.checksums) and np.isin(self.checksums, _row_checksums(values)).all():
                caveat = "These rows include the training set, so the figures are too good."
                found = replace(found, caveats=(caveat,))
            result.evaluations.append(found)
        return result

    def _classify_pool(
        self, pool: LabelledPool, file: TableFile, values: np.ndarray, trained_on: np.ndarray
    ) -> ClassifiedFile:
        """Classify a training file, and score the rows that the model was not `trained_on`."""
        table, settings = pool.table, pool.file.settings
        id_column = self._id_column(table, file.columns.get("id") or settings.id)
        result = ClassifiedFile(
            self, table, values, self.classify(values), id_column, pool.decisions
        )
        if found := evaluation.against_truth(
            result, pool.truth_column, settings.renamed, trained_on
        ):
            result.evaluations.append(found)
        return result

    def _evaluate_on_training_data(self, data: TrainingData, result: ClassifiedFile) -> None:
        for pool in data.pools:
            if pool.audited:
                values, trained_on = data.rows_of(pool)
                scored = result.scored if result.table is pool.table else self.classify(values)
                name = pool.table.source if len(data.pools) > 1 else None
                result.evaluations.append(
                    evaluation.audit(self, pool, trained_on.tolist(), scored, name)
                )
        try:
            with allowing_many_classes():
                if found := evaluation.cross_validation(self, data.training):
                    result.evaluations.append(found)
        except InputError as error:
            result.notes.append(f"So few labels cannot be cross-validated. In one fold: {error}")
        if any(pool.screening for pool in data.pools):
            result.evaluations[:] = map(evaluation.apart_from_the_review, result.evaluations)

    def _id_column(self, table: Table, named: str | None) -> str | None:
        """Return the id that is named, or the training table's, or else one of the table's own."""
        if named:
            return table.resolve_name(named)
        if self.roles.id and (column := table.find_name(self.roles.id)):
            return column
        # `Schema.matched` may have given one column two names, so compare the columns themselves.
        used = {table[name] for name in map(table.find_name, self.schema.names) if name}
        ids = [name for name in table if table[name] not in used and is_id(table, name)]
        return find_id(table, [*ids, *map(table.resolve_name, self.schema.named(IMAGE))])


def _table_file(file: TableFile | str | Path) -> TableFile:
    return file if isinstance(file, TableFile) else TableFile(Path(file))


def _cut_of(classifier: Any) -> Cut | None:
    owner = getattr(classifier, "rule_", classifier)  # a ThresholdMover keeps it in its rule
    return getattr(owner, "cut_", None)


def _row_checksums(values: np.ndarray) -> np.ndarray:
    """Sum each row with a different irrational weight for each column, so that rows seldom tie."""
    checksums = np.zeros(len(values))
    for place, column in enumerate(values.T):
        checksums += np.nan_to_num(column) * np.sqrt(place + 2)
    return checksums


def _labels_by_row(
    given: InMemory, labels: Any, column: str | None
) -> tuple[dict[int, Any], list[str]]:
    """Return the label of each row that has one, and the notes on them."""
    n_rows = len(given.table)
    if column:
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
