"""``alcs-cdtm predict``: train on a user's labels, move the threshold, classify a file."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from alcs_cdtm.cli.file_options import (
    INPUT_FILE,
    OUTPUT_FILE,
    beside,
    check_output,
    file_options,
    printable,
    warn,
)
from alcs_cdtm.errors import InputError
from alcs_cdtm.registry import LEARNERS

if TYPE_CHECKING:
    from alcs_cdtm.prediction.predictor import Predictor
    from alcs_cdtm.prediction.training_set import TrainingSet


@click.command()
@click.argument("new", type=INPUT_FILE)
@click.option("--train", type=INPUT_FILE, help="The labelled file, or the pool. Default: NEW.")
@click.option("--label", metavar="COLUMN", help="The training file's column of labels.")
@click.option("--labels", type=INPUT_FILE, help="The label file that 'label' wrote for the pool.")
@click.option(
    "--method", default="LocalThreshold", metavar="NAME", show_default=True, help="The rule."
)
@click.option(
    "--learner", default="SVM-scale", metavar="NAME", show_default=True, help=", ".join(LEARNERS)
)
@click.option("--out", type=OUTPUT_FILE, help="CSV, TSV or xlsx. Default: NEW.predictions.csv.")
@file_options
def predict(
    new: Path,
    train: Path | None,
    labels: Path | None,
    method: str,
    learner: str,
    out: Path | None,
    id_column: str | None,
    seed: int | None,
    header: bool | None,
    encoding: str,
    sheet: str | None,
    **options: Any,
) -> None:
    """Classify the rows of NEW, with a threshold that is fair to rare classes.

    Trains on a file with a column of labels (--label), or on a pool and its label file (--labels).
    """
    from alcs_cdtm.data.formats.file import Reading
    from alcs_cdtm.data.reader import read_table
    from alcs_cdtm.data.writing import write_table
    from alcs_cdtm.labeling.journal import Journal
    from alcs_cdtm.prediction.predictor import Predictor, prediction_rows
    from alcs_cdtm.prediction.training_set import TrainingSet

    train, out = train or new, out or beside(new, "predictions.csv")
    check_output(out, new, train, labels, labels and Journal.beside(labels).path)
    if out.exists() and Journal.beside(out).path.exists():
        raise InputError(f"{out} is a label file, so it is not overwritten. Choose another --out.")
    if Journal.beside(train).path.exists():
        raise InputError(f"{train} is a label file. Give it as --labels, and its pool as --train.")
    predictor = Predictor(learner=learner, method=method, seed=seed or 0)
    reading = Reading(header, encoding, sheet)
    named = [*filter(None, (id_column, options["label"])), *options["ignore"]]
    table = read_table(train, reading, expected=named)
    if (column := options["label"]) and not table.find(column) and Path(column).is_file():
        raise InputError(f"--label takes a column. For the file {column}, write --labels.")
    options["id"] = id_column and table.find(id_column)
    training = TrainingSet(table, labels, options, predictor.check_size)
    warn(training.notes)

    features = training.values
    if not new.samefile(train):
        names = [name for name in table if any(map(str.isalpha, name))]
        table = read_table(new, reading, expected=names)
        features, notes = training.match(table)
        warn(notes)
    id_column = table.column(id_column) if id_column else training.id_in(table)
    predictions, notes = predictor.predict(training, features)
    warn(notes)
    given = training.labels if new.samefile(train) else None
    write_table(out, prediction_rows(table, predictions, id_column, given))
    _report(training, predictor, Counter(predictions))
    click.echo(f"Wrote {len(predictions):,} predictions to {out}.")


def _report(training: "TrainingSet", predictor: "Predictor", predicted: Counter[str]) -> None:
    from tabulate import tabulate

    from alcs_cdtm.folds import FOLDS
    from alcs_cdtm.prediction.evaluation import means

    def shown(*scores: float) -> list[str]:
        return [f"{score:.3f}".replace("nan", "n/a") for score in scores]

    plain, moved, notes = predictor.cross_validate(training)
    lines = [
        [printable(name), training.counts[name], *shown(before, after), predicted[name]]
        for name, before, after in zip(training.classes, plain, moved, strict=True)
    ]
    click.echo(
        f"Recall of {predictor.learner} without and with the threshold move, by {FOLDS}-fold "
        f"cross-validation on {len(training.y):,} labels:\n"
    )
    headers = ["class", "labels", "no move", predictor.method, "predicted"]
    for name, before, after in zip(("G-mean", "Mean"), means(plain), means(moved), strict=True):
        lines.append([name, "", *shown(before, after), ""])
    click.echo(tabulate(lines, headers, disable_numparse=True, colalign=["left"] + ["right"] * 4))
    click.echo()
    if 1 in training.counts.values():
        notes.append("A class with one label cannot be held out, so the means leave it out.")
    if shortfall := training.shortfall():
        notes.append(f"With so few labels these figures are rough. {shortfall}")
    if means(moved) < means(plain):
        notes.append("The move scored lower here. --method Baseline predicts without it.")
    warn(notes)
