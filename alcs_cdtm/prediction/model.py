"""The one model, which Python programs, `predict` and the page all train, save and apply."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from alcs_cdtm.alignment import aligned
from alcs_cdtm.errors import InputError
from alcs_cdtm.features.encoders.choice import EncoderChoice
from alcs_cdtm.features.preparation import Preparation
from alcs_cdtm.features.schema import Schema
from alcs_cdtm.features.summary import later_table_notes
from alcs_cdtm.io.in_memory import InMemory
from alcs_cdtm.io.table import Table
from alcs_cdtm.notes import allowing_many_classes, warn_of
from alcs_cdtm.prediction import evaluation, moved_cuts, reasons
from alcs_cdtm.prediction.classifier import ClassifierSpec, ClassScores, cut_of
from alcs_cdtm.prediction.doubts import DoubtedLabel
from alcs_cdtm.prediction.evaluation import ClassifiedFile, Evaluation
from alcs_cdtm.prediction.file_prediction import classify_file
from alcs_cdtm.prediction.model_file import ColumnRoles, read_model_file, write_model_file
from alcs_cdtm.prediction.report import metric_rows, target_notes, verdict
from alcs_cdtm.prediction.shares import Shares
from alcs_cdtm.prediction.table_file import TableFile, as_table_file
from alcs_cdtm.prediction.training_summary import TrainingSummary
from alcs_cdtm.progress import tracked
from alcs_cdtm.thresholds.cut_basis import CutBasis, corrected
from alcs_cdtm.thresholds.objectives import Cut

if TYPE_CHECKING:
    from alcs_cdtm.prediction.training_files import TrainingData

_BLOCK_VALUES = 4_000_000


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
    verdict : str or None
        How good the model was found to be in training, in a few sentences.

    Examples
    --------
    >>> import pandas as pd
    >>> from alcs_cdtm.prediction import Model
    >>> amounts = [*range(10, 49), 925, *range(900, 1000, 10)]
    >>> table = pd.DataFrame({"amount": amounts, "class": ["ok"] * 40 + ["fraud"] * 10})
    >>> Model.train(table, "class").save("payments.model")
    >>> Model.load("payments.model").predict_record({"amount": 970})["prediction"]
    'fraud'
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
    summary: TrainingSummary | None  # a file of an earlier release has neither this
    cut_basis: CutBasis | None  # nor this
    has_biased_labels: bool = False  # whether the labelled rows may be no fair sample
    requested_positive: int | None = None  # if the user named none, each fold takes its rarest
    verdict: str | None = None
    share_ratios: np.ndarray | None = None  # by which the probabilities are corrected for a table
    training_data: "TrainingData | None" = None
    evaluations: list[Evaluation] = field(default_factory=list)  # on the training data
    doubted: tuple[list[DoubtedLabel], pd.Index] | None = None

    def __post_init__(self) -> None:
        self.notes = self.threshold_notes()
        if self.summary is None:
            self.notes.append(
                "This model was saved by an earlier release, and predicts as it did. Train and "
                "save it again to get the column 'unusual', warnings of changed columns, "
                "`explain`, and a threshold that can move to any `objective`."
            )

    @classmethod
    def train(
        cls,
        data: Any,
        labels: Any = None,
        *,
        objective: str | None = None,
        positive: Any = None,
        ignore: Iterable[str] = (),
        categorical: Iterable[str] = (),
        text: Iterable[str] = (),
        image: Iterable[str] = (),
        encoder: str | None = None,
        embeddings: Any = None,
        random_state: int = 0,
        classes: Iterable[Any] | Mapping[Any, str] | None = None,
        learner: Any = None,
        method: str | None = None,
        numeric: Iterable[str] = (),
    ) -> "Model":
        """Train `BalancedBlend` as the command `predict` does.

        Parameters
        ----------
        data : DataFrame, array-like of shape (n_rows, n_features), or list of str
        labels : str, mapping or array-like of shape (n_rows,)
            A column of `data`; the answers that `label_pool` returned for it; or a label for each
            row. None and NaN are no label. A Series is matched to the rows by its index.
            Answers that include an audit are tested by it, and do not train on its rows.
        classes : list of names, or mapping from name to description, optional
            For texts, the names inform the model, which then needs no `labels` at all.
        objective : str, default="balanced"
            `balanced`, `f1`, `accuracy`, `precision=0.8`, `recall=0.9` or `cost=20`.
        positive : label, optional
            The class that the objective is about; by default the rarest.
        learner : str or scikit-learn classifier, optional
            In place of `BalancedBlend`. It gets the prepared columns, and its scores are calibrated
            out of fold. A model with your own classifier cannot be saved, but can be pickled.
        method : str, optional
            A threshold rule, in place of the objective.
        ignore, categorical, numeric : iterable of str
            Columns to leave out, to read as categories, and to read as numbers.
        text, image : iterable of str
            Columns to read as free text, and as the paths of pictures.
        encoder : str, optional
            `tfidf`, a model on the Hugging Face hub, or a folder that holds one.
        embeddings : array-like of shape (n_rows, width), optional
            Your own vectors. They stand for the texts that `text` does not name.
        """
        from alcs_cdtm.labeling.declared_classes import declared_classes
        from alcs_cdtm.prediction.training import train_in_memory

        spec = ClassifierSpec.of(learner, method, objective, random_state)
        given = InMemory(data, "The data", aligned(embeddings, data, "`embeddings`"))
        left_out = [*ignore, labels] if isinstance(labels, str) else ignore
        schema = Schema.learn(
            given.table,
            ignore=set(map(given.table.resolve_name, left_out)),
            declared=given.declared(category=categorical, number=numeric, text=text, image=image),
            options=spec.preparation(None),
            choice=EncoderChoice(encoder),
        )
        if labels is None and classes is not None:
            labels = {}
        labels, declared = aligned(labels, data, "`labels`"), declared_classes(classes)
        model = train_in_memory(cls, given, schema, labels, declared, spec, positive)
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
    ) -> "Model":
        """Train on a file's column of labels, on its label file `labels`, or on both.

        The labelled rows of `more_files` train the model too. Dates and ids that the file
        `to_classify` lacks are left out. The other options are those of the command.
        """
        from alcs_cdtm.labeling.declared_classes import declared_classes
        from alcs_cdtm.prediction.training import train_on_files
        from alcs_cdtm.prediction.training_files import load_training_data

        spec = ClassifierSpec.of(learner, method, objective, random_state)
        file = as_table_file(file)
        if labels:
            file = replace(file, label_files=(Path(labels), *file.label_files))
        files, later = [file, *more_files], as_table_file(to_classify or file)
        data = load_training_data(
            files, later, spec, encoder, accept_changes, declared_classes(classes)
        )
        model, warnings = train_on_files(cls, data, spec, positive)
        warn_of(warnings)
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

    def predict(
        self,
        data: Any,
        *,
        embeddings: Any = None,
        shares: Shares | None = None,
        explain: bool = False,
    ) -> pd.DataFrame:
        """Return `prediction`, `confidence`, `p_<class>` and `unusual`, under the same index.

        Columns are matched by name, and read as those of the training table were. A row whose
        picture cannot be read is left blank. A column that has changed since training is warned of.

        Parameters
        ----------
        shares : mapping from class to share, or "estimate", optional
            Correct the probabilities for classes that are more or less common than in training.
        explain : bool, default=False
            Add each row's main reasons, as `reason_1` to `reason_3`.
        """
        given = InMemory(data, "The data", aligned(embeddings, data, "`embeddings`"))
        result = self._apply_in_memory(given.table, shares, explain)
        warn_of(result.notes)
        predictions = self._class_index[result.scored.codes]
        columns = {
            "prediction": predictions,
            **self.score_columns(result.scored),
            **result.last_columns,
        }
        frame = pd.DataFrame(columns, given.index, copy=False)
        if (is_classified := result.is_classified).all():
            return frame
        return frame.where(np.broadcast_to(is_classified[:, None], frame.shape))

    def predict_record(
        self, record: Mapping[str, Any] | str, *, explain: bool = False
    ) -> dict[str, Any]:
        """Return what `predict` would for one row: a dict of its cells by column, or a text."""
        if isinstance(record, str):
            table = InMemory([record], "The record").table
        else:
            table = Table.from_record(record, "The record")
        result = self._apply_in_memory(table, None, explain)
        warn_of(result.notes)
        columns = {**self.score_columns(result.scored), **result.last_columns}
        cells = {name: np.asarray(column).item() for name, column in columns.items()}
        found = {"prediction": self.classes[result.scored.codes[0]], **cells}
        return found if result.is_classified[0] else dict.fromkeys(found)

    def with_objective(self, objective: str | None = None, positive: Any = None) -> "Model":
        """Return the same model with its threshold moved to serve another objective, or class."""
        model = moved_cuts.with_objective(self, objective, positive)
        warn_of(model.notes)
        return model

    def metrics(
        self, data: Any = None, labels: Any = None, *, embeddings: Any = None
    ) -> pd.DataFrame:
        """Return the report's figures: source, class, metric, value, and its 95% interval.

        With `data` and its `labels` (as for `train`), the figures are for those rows. Otherwise
        they are those of training: of any audit, and of cross-validation.
        """
        evaluations = self.evaluations
        if data is not None:
            from alcs_cdtm.prediction.training import labels_by_row

            given = InMemory(data, "The data", aligned(embeddings, data, "`embeddings`"))
            by_row, _ = labels_by_row(given, aligned(labels, data, "`labels`"))
            result = self._apply_in_memory(given.table, None, explain=False)
            warn_of(result.notes)
            evaluations = [evaluation.against_labels(result, by_row)]
        elif not evaluations:
            raise InputError(
                "This model holds no figures of its training. Give `data` and `labels`."
            )
        header, *lines = metric_rows(evaluations, decimals=15)
        return pd.DataFrame(lines, columns=header).astype(
            dict.fromkeys(["value", "low", "high"], float)
        )

    def doubts(self) -> pd.DataFrame:
        """Return every training `label`, the most doubted first, under the training data's index.

        `prediction` and `doubt`, from 0 to 1, come from a model that had not seen the label.
        """
        if self.doubted is None:
            raise InputError(
                "Only a model that `train` has just returned knows its training labels."
            )
        doubted, index = self.doubted
        return pd.DataFrame(doubted, index, DoubtedLabel._fields)[["label", "prediction", "doubt"]]

    def predict_file(
        self,
        file: TableFile | str | Path,
        *,
        shares: Shares | None = None,
        explain: bool = False,
        accept_changes: bool = False,
    ) -> ClassifiedFile:
        """Classify a file, and evaluate the model by every source of truth that there is."""
        result = classify_file(self, as_table_file(file), shares, explain, accept_changes)
        if self.training_data:
            self.verdict = verdict(self, self.evaluations)
        warn_of([*result.notes, *target_notes(self, result.evaluations)])
        return result

    def apply(
        self,
        table: Table,
        values: np.ndarray,
        shares: Shares | None,
        explain: bool,
        *,
        is_new: bool = True,
    ) -> ClassifiedFile:
        """Classify a table's `values`. Only one that `is_new` is checked for changed columns."""
        if explain:
            if self.summary is None:
                raise moved_cuts.needs_saving_afresh("`explain`")
            reasons.check_size(len(values), self)
        result = ClassifiedFile(self, table, values, self.classify(values))
        if shares is not None:
            moved_cuts.correct_for_shares(result, shares)
        if self.summary:
            is_unusual, notes = self.summary.compare(
                self.schema, self.preparation, values, table.source
            )
            result.last_columns["unusual"] = is_unusual.astype(int)
            result.notes += notes if is_new else []
            if notes and is_new and isinstance(shares, str):
                result.notes.append(moved_cuts.DOUBTFUL_ESTIMATE)
            if explain:
                columns = self.summary.columns
                result.last_columns |= reasons.reason_columns(
                    result.model, columns, table, values, result.scored
                )
        return result

    def _apply_in_memory(
        self, table: Table, shares: Shares | None, explain: bool
    ) -> ClassifiedFile:
        model = self.copy_for_new_table() if self.schema.embedded else self
        table = model.schema.with_training_column_names(table)
        values = model.schema.read(table)
        notes = later_table_notes(table, model.schema, model.preparation, values)
        result = model.apply(table, values, shares, explain)
        result.notes[:0] = notes
        return result

    def classify(self, values: np.ndarray) -> ClassScores:
        """Classify rows as `schema.read` returns them."""
        step = 1 + _BLOCK_VALUES // self.preparation.n_features_out_
        blocks = [
            ClassScores.of(
                self.classifier, self.preparation.transform(values[start : start + step])
            )
            for start in tracked(range(0, len(values), step), "Predicting")
        ]
        scored = blocks[0] if len(blocks) == 1 else ClassScores.joined(blocks)
        if self.share_ratios is None or scored.probabilities is None:
            return scored
        return ClassScores.through_cut(corrected(scored.probabilities, self.share_ratios), self.cut)

    def score_columns(self, scored: ClassScores) -> dict[str, np.ndarray]:
        """Return the columns that go beside a prediction."""
        if (probabilities := scored.probabilities) is None:
            about = self.positive if len(self.classes) == 2 else scored.codes
            return {"score": scored.margins(about)}
        confidence = probabilities[np.arange(len(probabilities)), scored.codes]
        names = (f"p_{label}" for label in self.classes)
        return {"confidence": confidence, **dict(zip(names, probabilities.T, strict=True))}

    @cached_property
    def _class_index(self) -> pd.Index:
        return pd.Index(self.classes)

    @property
    def cut(self) -> Cut | None:
        """The weights of the classes that serve the objective; None under a threshold method."""
        return cut_of(self.classifier)

    @property
    def priors(self) -> np.ndarray:
        """The classes' shares that the probabilities are for."""
        priors = np.bincount(self.refit_data[1]) if self.refit_data else self.classifier.priors_
        ratios = 1 if self.share_ratios is None else self.share_ratios
        return priors * ratios / np.sum(priors * ratios)

    def threshold_notes(self) -> list[str]:
        """Say if the objective is out of reach, or the rule fell back to something simpler."""
        if self.cut:
            return list(filter(None, [self.cut.shortfall(self.classes), self._note_on_names()]))
        fallback = getattr(getattr(self.classifier, "rule_", None), "note_", None)
        return [f"{self.spec.method} used {fallback}."] if fallback else []

    @property
    def rests_on_names(self) -> bool:
        """Whether the model has too few labels to learn from, and goes by the classes' names."""
        return getattr(self.classifier, "blend_", True) is None

    def _note_on_names(self) -> str | None:
        if self.rests_on_names:
            return (
                "The predictions rest on the names of the classes, so their accuracy is unmeasured "
                "until an audit. An audit is a random sample that you label."
            )
        if getattr(self.classifier, "names_disagree_", False):
            return (
                "The labels do not agree with the meaning of the classes' names, so the model "
                "goes by the labels alone."
            )
        return None

    def copy_for_new_table(self) -> Self:
        """A schema keeps the texts that it reads, and a model must not pile them up."""
        schema = self.schema.without_contents()
        preparation = copy(self.preparation)
        preparation.schema = schema
        return replace(self, schema=schema, preparation=preparation, roles=self.roles.model_copy())
