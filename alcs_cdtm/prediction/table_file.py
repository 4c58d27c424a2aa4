"""A user's file to train on or to classify, with the options that say how to read it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from alcs_cdtm.features.schema import Schema
from alcs_cdtm.io.formats.file import ReadOptions
from alcs_cdtm.io.own_vectors import with_vectors
from alcs_cdtm.io.reader import read_table
from alcs_cdtm.io.table import Table
from alcs_cdtm.labeling.store.settings import named_in


@dataclass(frozen=True)
class TableFile:
    """A user's file, and how to read it.

    `columns` names the columns that have a role: `id` and `label` name one each, and `ignore`,
    `categorical`, `numeric`, `text` and `image` several. `embeddings` holds a vector for each row,
    and `label_files` the answers that `label` collected.
    """

    path: Path
    reading: ReadOptions | None = None
    columns: Mapping[str, Any] = field(default_factory=dict)
    embeddings: Path | None = None
    label_files: tuple[Path, ...] = ()

    def read(self, names: list[str], numbers: list[str], schema: Schema) -> Table:
        """Read rows to classify, given the training table's column `names` and its `numbers`."""
        words = [name for name in (*names, *named_in(self.columns)) if any(map(str.isalpha, name))]
        table = read_table(
            self.path,
            self.reading,
            expected=words,
            may_be_numbers=numbers,
            text_column=schema.only_text,
        )
        if not schema.options.containers:  # a model of an earlier release reads as that did
            table = table.with_containers_as_text()
        return with_vectors(table, self.embeddings)


def as_table_file(file: TableFile | str | Path) -> TableFile:
    return file if isinstance(file, TableFile) else TableFile(Path(file))
