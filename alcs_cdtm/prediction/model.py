"""A model for Python programs: trained on a DataFrame, saved, loaded and applied."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from alcs_cdtm.errors import InputError
from alcs_cdtm.features.encoders.choice import EncoderChoice
from alcs_cdtm.features.schema import Schema
from alcs_cdtm.io.in_memory import InMemory
from alcs_cdtm.io.labels import read_labels
from alcs_cdtm.prediction.model_file import load_model, save_model
from alcs_cdtm.prediction.recipe import Recipe
from alcs_cdtm.prediction.trained import Roles, Trained
from alcs_cdtm.prediction.training_set import TrainingSet
from alcs_cdtm.selection.labeling import checked_label


class Model:
    """A table's schema and preparation, a classifier and its cut. Make one with `train` or `load`.

    Attributes
    ----------
    classes : tuple
        The labels, in the order of the columns of probabilities.
    notes : list of str
        What a user should know, such as that the objective is out of reach.
    """

    def __init__(self, trained: Trained) -> None:
        self._trained = trained
        self.classes, self.notes = trained.classes, trained.notes()

    @classmethod
    def train(
        cls,
        data: Any,
        labels: Any,
        *,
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
            row. None and NaN are no label.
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
        recipe = Recipe.of(None, None, objective, random_state)
        given = InMemory(data, "The data", embeddings)
        table = given.table
        column = table.column(labels) if isinstance(labels, str) else None
        declared = given.declared(category=categorical, text=text, image=image)
        left_out = {column or "", *map(table.column, ignore)}
        schema = Schema.learn(
            table, ignore=left_out, declared=declared, choice=EncoderChoice(encoder)
        )
        by_row = _labels_by_row(given, data, labels, column)
        chosen = isinstance(labels, Mapping)
        training = TrainingSet.of(table, schema, by_row, "`labels`", chosen=chosen)
        model = cls(Trained.fit(training, recipe, positive, Roles(label=column)))
        model.notes += [*schema.faults(table.source), *training.warnings()]
        return model

    def predict(self, data: Any, *, embeddings: Any = None) -> pd.DataFrame:
        """Return `prediction`, `confidence` and `p_<class>` for each row, under the same index.

        Columns are matched by name, and read as those of the training table were. A row whose
        picture cannot be read is left blank.
        """
        given, trained = InMemory(data, "The data", embeddings), self._trained.unread()
        values = trained.schema.read(trained.schema.matched(given.table))
        verdicts = trained.judge(values)
        predictions = pd.Index(self.classes)[verdicts.codes]
        frame = pd.DataFrame({"prediction": predictions, **trained.figures(verdicts)}, given.index)
        return frame.mask(np.broadcast_to(trained.schema.unusable(values)[:, None], frame.shape))

    def save(self, path: str | Path) -> None:
        """Write the model file that `load` and the command's `model` option read."""
        save_model(self._trained, Path(path))

    @classmethod
    def load(cls, path: str | Path, *, encoder: str | None = None) -> Self:
        """Read a model file. It holds only data, so no code from it runs.

        `encoder` is a folder with the very encoder that it was trained with, if that has moved.
        """
        return cls(load_model(Path(path), encoder))


def _labels_by_row(given: InMemory, data: Any, labels: Any, column: str | None) -> dict[int, Any]:
    if column:
        cells = pd.DataFrame(data).iloc[:, list(given.table).index(column)].tolist()
        return {row: cells[row] for row in read_labels(given.table, column).by_row()}
    if isinstance(labels, Mapping):
        by_row = given.by_position(labels)
    elif np.shape(labels) == (len(given.table),):
        by_row = dict(enumerate(labels))
    else:
        raise InputError(
            f"`labels` must be a column's name, a mapping or {len(given.table):,} labels."
        )
    checked = ((row, checked_label(label)) for row, label in by_row.items())
    return {row: label for row, label in checked if label is not None}
