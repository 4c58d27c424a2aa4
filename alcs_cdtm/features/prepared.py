"""A table taken through its schema and the preparation."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from alcs_cdtm.features.embedding import MOST_COLUMNS, Embedding
from alcs_cdtm.features.language import language_notes
from alcs_cdtm.features.name_texts import Descriptions, fit_with_names, name_vectors
from alcs_cdtm.features.preparation import Preparation
from alcs_cdtm.features.schema import Schema
from alcs_cdtm.features.summary import summary
from alcs_cdtm.io.table import Table
from alcs_cdtm.limits import check_size
from alcs_cdtm.name_vectors import NameVectors
from alcs_cdtm.progress import busy


@dataclass(frozen=True, eq=False)
class Prepared:
    """The matrix `X` of a whole table, and in `steps` a line on what was done to its columns."""

    schema: Schema
    X: np.ndarray
    embedding_width: int | None
    steps: str
    unusable: list[int]  # the rows that are left out, as their pictures cannot be read
    embedding: Embedding | None
    notes: list[str]

    @classmethod
    def of(
        cls, table: Table, schema: Schema, method: object, declared: Descriptions | None = None
    ) -> Self:
        """Prepare the table, unless its matrix would be too large for the method."""
        if schema.encoders:  # before hours of encoding
            check_size(method, len(table), MOST_COLUMNS)
        with busy("Preparing"):
            values = schema.read(table)
            preparation = Preparation(schema)
            fit_with_names(preparation, values, declared or {})
            check_size(method, len(values), preparation.n_features_out_)
            X = preparation.transform(values)
            steps = summary(schema, preparation, values)
        unusable = np.flatnonzero(schema.unusable(values)).tolist()
        width, embedding = preparation.embedding_width, preparation.embedding_
        return cls(
            schema.without_contents(),
            X,
            width,
            steps,
            unusable,
            embedding,
            language_notes(schema, values),
        )

    def name_vectors(self, declared: Descriptions) -> NameVectors | None:
        return name_vectors(self.schema.without_contents(), self.embedding, declared)
