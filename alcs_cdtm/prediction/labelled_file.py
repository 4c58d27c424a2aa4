"""Finding the labels of a training file: in a column, in its label file, or in both."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from alcs_cdtm.errors import InputError
from alcs_cdtm.features.schema import Schema
from alcs_cdtm.io.kinds import DATE, is_named_like_an_id
from alcs_cdtm.io.labels import read_labels
from alcs_cdtm.io.table import Table
from alcs_cdtm.labeling.encoding import record_encoders, with_own_vectors
from alcs_cdtm.labeling.fingerprint import Fingerprint
from alcs_cdtm.labeling.first_journal import old_spellings
from alcs_cdtm.labeling.saved_labels import SavedLabels, load_journal
from alcs_cdtm.labeling.settings import Settings
from alcs_cdtm.prediction.recipe import Recipe
from alcs_cdtm.prediction.training_set import TrainingSet
from alcs_cdtm.wording import counted, listed


class LabelledFile:
    """A table's `training` set, and what else its label file knows.

    Attributes
    ----------
    labels : every label by row, the `audited` ones too.
    truth_column : the column that a later table may be scored against.
    """

    def __init__(
        self,
        table: Table,
        label_file: Path | None,
        options: Mapping[str, Any],
        recipe: Recipe,
        later: Table | None,
        accept_changes: bool,
    ) -> None:
        journal = load_journal(label_file) if label_file else None
        remembered = journal.settings if journal else Settings()
        self.settings = settings = remembered.merged(table, options)
        settings.renamed |= old_spellings(table, settings, journal) if journal else {}
        self.notes: list[str] = []
        if label_file is None:
            settings.label = settings.label or table.label or _ask_for_labels(table)
        self.truth_column = settings.label or next(iter(settings.hidden), None)
        if settings.label in settings.hidden:
            self.notes.append(f"'{settings.label}' was the oracle, so only {label_file} is used.")
            self.truth_column, settings.label = settings.label, remembered.label
        self.labels: dict[int, Any] = {}
        if settings.label:
            in_column = read_labels(table, settings.label).renamed(settings.renamed)
            self.labels, self.notes = in_column.by_row(), self.notes + in_column.notes
        recipe.check_size(len(self.labels), len(set(table) - settings.no_features()))

        preparation = recipe.preparation(
            remembered.preparation if journal and journal.pool else None
        )
        vectors, encoder = options.get("embeddings"), options.get("encoder")
        table = with_own_vectors(table, settings, vectors, label_file, accept_changes)
        schema = self._usable(
            settings.schema_of(table, preparation, encoder, accept_changes), later
        )
        settings.id = settings.id_in(table, schema)
        self.notes += record_encoders(schema, settings, remembered)
        self.audits = []
        if label_file and journal:
            fingerprint = Fingerprint.of(table, settings.label, settings.id)
            known = (label_file, journal, table, fingerprint, settings)
            self.notes += SavedLabels(*known, accept_changes=accept_changes).notes
            self.labels = {
                r: a for r, a in (self.labels | journal.answers).items() if a is not None
            }
            self.audits = journal.audits
            if journal.disputes:
                rows = listed(journal.disputes)
                self.notes.append(f"Labellers disagree on these rows, so the first counts: {rows}.")
        elif blank := len(table) - len(self.labels):
            self.notes.append(f"Training leaves out {counted(blank, 'row')} with no label.")
        drawn = {row for audit in self.audits for row in audit["rows"]}
        self.audited = {row: self.labels[row] for row in drawn if row in self.labels}
        taught = {r: a for r, a in self.labels.items() if r not in drawn} if drawn else self.labels
        source = str(label_file or f"{table.source}, column '{settings.label}'")
        self.training = TrainingSet.of(table, schema, taught, source, chosen=label_file is not None)

    def _usable(self, schema: Schema, later: Table | None) -> Schema:
        """Dates and ids are often absent from a later table, and a model can do without them."""
        if later is None:
            return schema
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


def _ask_for_labels(table: Table) -> str:
    raise InputError(
        f"Say where the labels are: `label` with a column of {table.source} ({listed(table)}), or "
        "`labels` with the file that 'label' wrote."
    )
