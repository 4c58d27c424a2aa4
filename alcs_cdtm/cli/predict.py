"""``alcs-cdtm predict``: train on a user's labels or load a model, and classify a file."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from alcs_cdtm.cli.options import INPUT_FILE, INPUT_TABLE, OUTPUT_FILE, file_options, warn
from alcs_cdtm.errors import InputError
from alcs_cdtm.files import beside
from alcs_cdtm.registry import LEARNERS
from alcs_cdtm.wording import printable

if TYPE_CHECKING:
    from alcs_cdtm.prediction.evaluation import ClassifiedFile

_COLUMN_OPTIONS = ("id", "label", "ignore", "categorical", "numeric", "text", "image")
_INPUT_OPTIONS = ("train", "labels", "model", "embeddings", "train_embeddings")
_MODEL_OPTIONS = ("learner", "method", "objective", "positive")
_TRAINING_OPTIONS = ("train", "labels", "train_embeddings", "seed", *_MODEL_OPTIONS)
_TRAINING_COLUMN_OPTIONS = ("ignore", "categorical", "numeric")
_GOALS = "balanced (default), f1, accuracy, precision=0.8, recall=0.9 or cost=20."


@click.command()
@click.argument("new", type=INPUT_TABLE)
@click.option("--train", type=INPUT_TABLE, help="The labelled file, or the pool. Default: NEW.")
@click.option("--label", metavar="COLUMN", help="The training file's column of labels.")
@click.option("--labels", type=INPUT_FILE, help="The label file that 'label' wrote for the pool.")
@click.option("--train-embeddings", type=INPUT_FILE, help="Your own vectors for the training file.")
@click.option("--objective", metavar="GOAL", help=_GOALS)
@click.option("--positive", metavar="CLASS", help="The objective's class. Default: the rarest.")
@click.option("--save", type=OUTPUT_FILE, help="Keep the model in this file.")
@click.option("--model", type=INPUT_FILE, help="Use this saved model, and train none.")
@click.option("--out", type=OUTPUT_FILE, help="The predictions. Default: NEW.predictions.csv.")
@click.option("--report", type=OUTPUT_FILE, help="The HTML page. Default: beside the predictions.")
@click.option("--metrics", type=OUTPUT_FILE, help="Write the report's figures as a table.")
@click.option("--learner", metavar="NAME", help=f"{', '.join(LEARNERS)}. Default: BalancedBlend.")
@click.option("--method", metavar="NAME", help="A threshold rule, in place of an objective.")
@file_options
def predict(
    new: Path,
    out: Path | None,
    report: Path | None,
    metrics: Path | None,
    save: Path | None,
    header: bool | None,
    encoding: str,
    sheet: str | None,
    **options: Any,
) -> None:
    """Classify the rows of NEW, at a threshold that is fair to rare classes or meets an objective.

    Trains on a file with a column of labels (--label), or on a pool and its label file (--labels).
    """
    from alcs_cdtm.io.formats.file import Reading
    from alcs_cdtm.prediction.model import Model, recorded_warnings
    from alcs_cdtm.prediction.output_files import OutputFiles
    from alcs_cdtm.prediction.training_set import TableFile

    reading = Reading(header, encoding, sheet)
    columns = {key: options[key] for key in _COLUMN_OPTIONS}
    to_classify = TableFile(new, reading, columns, options["embeddings"])
    files = OutputFiles(out or beside(new, "predictions.csv"), report, metrics, save)
    files.check([new, *(options[key] for key in _INPUT_OPTIONS)])
    notes: list[str] = []
    try:
        with recorded_warnings(notes):
            if options["model"]:
                _refuse_training_options(options)
                model = Model.load(options["model"], encoder=options["encoder"])
            else:
                path = options["train"] or new
                model = Model.train_on_file(
                    TableFile(path, reading, columns, options["train_embeddings"]),
                    options["labels"],
                    to_classify=to_classify,
                    encoder=options["encoder"],
                    accept_changes=options["accept_changes"],
                    random_state=options["seed"] or 0,
                    **{name: options[name] for name in _MODEL_OPTIONS},
                )
            notes += model.notes
            result = model.predict_file(to_classify)
            notes += result.notes
            notes += files.write(result)
    finally:
        warn(notes)
    _show(result)
    n_written = result.is_classified.sum()
    click.echo(printable(f"Wrote {n_written:,} predictions to {files.predictions}."))
    others = {"Report": files.report, "Metrics": files.metrics, "Model": files.model}
    warn(f"{what}: {path}" for what, path in others.items() if path)


def _refuse_training_options(options: dict[str, Any]) -> None:
    for name in (*_TRAINING_OPTIONS, *_TRAINING_COLUMN_OPTIONS):
        if options[name] not in (None, ()):
            raise InputError(f"`{name}` is for training, and the `model` is trained already.")


def _show(result: "ClassifiedFile") -> None:
    from tabulate import tabulate

    from alcs_cdtm.prediction.report import headline, metric_table, target_notes

    for evaluation in result.evaluations:
        header, lines = metric_table(evaluation)
        lines = [[printable(cell) for cell in line] for line in lines]
        align = ["left"] + ["right"] * (len(header) - 1)
        click.echo(printable(f"{evaluation.title}, with 95% intervals:"))
        click.echo(tabulate(lines, header, disable_numparse=True, colalign=align))
        if evaluation.caveat:
            click.echo(evaluation.caveat)
        click.echo()
    for sentence in headline(result):
        click.echo(printable(sentence))
    warn(target_notes(result))
