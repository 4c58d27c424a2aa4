"""The whole of `predict`: read, train or load, classify, evaluate, and write."""

import warnings
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from alcs_cdtm.errors import InputError
from alcs_cdtm.features.summary import later_table_notes, summary, table_notes
from alcs_cdtm.files import journal_path
from alcs_cdtm.io.formats.file import Reading
from alcs_cdtm.io.kinds import IMAGE, NUMBER, TEXT, declared_kinds, find_id, is_id
from alcs_cdtm.io.labels import read_labels
from alcs_cdtm.io.own_vectors import with_vectors
from alcs_cdtm.io.reader import read_table
from alcs_cdtm.io.table import Table
from alcs_cdtm.labeling.saved_labels import load_journal
from alcs_cdtm.labeling.settings import TREATMENTS, named_in
from alcs_cdtm.prediction import evaluation
from alcs_cdtm.prediction.labelled_file import LabelledFile
from alcs_cdtm.prediction.model_file import load_model
from alcs_cdtm.prediction.outcome import Outcome
from alcs_cdtm.prediction.output_files import OutputFiles
from alcs_cdtm.prediction.recipe import Recipe
from alcs_cdtm.prediction.trained import Roles, Trained

_NO_ROWS = np.arange(0)


@dataclass
class Job:
    """The user's choices. `columns` are `Settings` of the training file. Messages go to `notes`."""

    new: Path
    reading: Reading = field(default_factory=Reading)
    columns: dict[str, Any] = field(default_factory=dict)
    train: Path | None = None
    labels: Path | None = None
    model: Path | None = None
    learner: str | None = None
    method: str | None = None
    objective: str | None = None
    positive: str | None = None
    seed: int | None = None
    accept_changes: bool = False
    encoder: str | None = None
    embeddings: Path | None = None
    train_embeddings: Path | None = None
    notes: list[str] = field(default_factory=list)

    def run(self, files: OutputFiles) -> Outcome:
        vectors = (self.embeddings, self.train_embeddings)
        files.check([self.new, self.train, self.labels, self.model, *vectors])
        with warnings.catch_warnings(record=True) as caught:
            # A cold start holds about as many classes as rows by design.
            warnings.filterwarnings("ignore", "The number of unique classes")
            outcome = self._apply(self.model) if self.model else self._train()
            self.notes += files.write(outcome)
        self.notes += dict.fromkeys(str(each.message).partition("\n")[0] for each in caught)
        return outcome

    def _apply(self, path: Path) -> Outcome:
        training = ("train", "labels", "learner", "method", "objective", "positive", "seed")
        given = [
            name for name in (*training, "train_embeddings") if getattr(self, name) is not None
        ]
        treatments = (name for name in TREATMENTS if name not in (TEXT, IMAGE))
        if given := given + [name for name in treatments if self.columns.get(name)]:
            raise InputError(f"`{given[0]}` is for training, and the `model` is trained already.")
        model = load_model(path, self.encoder)
        self.notes += model.notes()
        names = [*model.schema.names, *filter(None, (model.roles.label, model.roles.id))]
        table = self._read_new(names, model.schema.named(NUMBER))
        named = {kind: self.columns.get(kind, ()) for kind in (TEXT, IMAGE)}
        table = model.schema.matched(table, declared_kinds(table, **named))
        if label := self.columns.get("label"):
            model.roles.label = table.column(label)
        return self._classify(model, table, None)

    def _train(self) -> Outcome:
        recipe = Recipe.of(self.learner, self.method, self.objective, self.seed or 0)
        table = self._read_training()
        later = None
        if not self.new.samefile(table.source):
            later = self._read_new(list(table), [name for name in table if not table[name].is_text])
        columns = self.columns | {"id": table.find(self.columns.get("id") or "")}
        vectors = self.train_embeddings or (None if later else self.embeddings)
        columns |= {"encoder": self.encoder, "embeddings": vectors}
        file = LabelledFile(table, self.labels, columns, recipe, later, self.accept_changes)
        training = file.training
        roles = Roles(label=file.truth_column, id=file.settings.id, renamed=file.settings.renamed)
        model = Trained.fit(training, recipe, self.positive, roles)
        steps = summary(model.schema, model.preparation, training.values)
        self.notes += [*table_notes(table, model.schema, steps), *file.notes]
        self.notes += [*training.warnings(), *model.notes()]

        outcome = self._classify(
            model, model.schema.matched(later) if later else training.table, file
        )
        if file.audited:
            of_the_pool = model.judge(training.values) if later else outcome.verdicts
            audit = evaluation.audit(model, training, of_the_pool, file.audits, file.audited)
            outcome.evaluations.append(audit)
        try:
            outcome.evaluations.extend(filter(None, [evaluation.cross_validation(model, training)]))
        except InputError as error:
            self.notes.append(f"So few labels cannot be cross-validated. In one fold: {error}")
        return outcome

    def _classify(self, model: Trained, table: Table, file: LabelledFile | None) -> Outcome:
        own = file if file and table is file.training.table else None
        values = own.training.values if own else model.schema.read(table)
        if not own:
            self.notes += later_table_notes(table, model.schema, model.preparation, values)
        verdicts, id_column = model.judge(values), self._id_in(table, model)
        outcome = Outcome(model, table, values, verdicts, id_column, file, own is not None)
        if column := model.roles.label and table.find(model.roles.label):
            labels = read_labels(table, column).renamed(model.roles.renamed)
            where, trained_on = f"the column '{column}'", own.training.rows if own else _NO_ROWS
            trained_on = np.union1d(trained_on, np.flatnonzero(~outcome.is_classified))
            if scored := evaluation.against_truth(model, verdicts, labels, where, trained_on):
                if not own and model.has_learned(values):
                    caveat = "These rows include the training set, so the figures are too good."
                    scored = replace(scored, caveat=caveat)
                outcome.evaluations.append(scored)
        return outcome

    def _read_training(self) -> Table:
        path = self.train or self.new
        if journal_path(path).exists():
            raise InputError(f"{path} is a label file. Give it as `labels`, its pool as `train`.")
        remembered = load_journal(self.labels).settings.named_columns() if self.labels else ()
        table = read_table(path, self.reading, expected=[*named_in(self.columns), *remembered])
        if (
            (column := self.columns.get("label"))
            and not table.find(column)
            and Path(column).is_file()
        ):
            raise InputError(f"`label` takes a column. For the file {column}, write `labels`.")
        return table

    def _read_new(self, names: list[str], numbers: list[str]) -> Table:
        words = [name for name in (*names, *named_in(self.columns)) if any(map(str.isalpha, name))]
        table = read_table(self.new, self.reading, expected=words, may_be_numbers=numbers)
        return with_vectors(table, self.embeddings)

    def _id_in(self, table: Table, model: Trained) -> str | None:
        """Return the id that is named, or the training table's, or else one of the table's own."""
        if named := self.columns.get("id"):
            return table.column(named)
        if model.roles.id and (column := table.find(model.roles.id)):
            return column
        used = set(map(table.find, model.schema.names))
        used |= {name for name in table if any(table[name] is table[own] for own in used if own)}
        ids = [name for name in table if name not in used and is_id(table, name)]
        return find_id(table, [*ids, *map(table.column, model.schema.named(IMAGE))])
