"""``alcs-cdtm predict``: train on a user's labels or load a model, and classify a file."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from alcs_cdtm.cli.help import GroupedCommand, option_group
from alcs_cdtm.cli.options import (
    CLASS_FILE_OPTION,
    CLASSES,
    INPUT_FILE,
    INPUT_TABLE,
    MODEL_FILE,
    OUTPUT_FILE,
    SEED_OPTION,
    OutputFile,
    file_options,
    warn,
)
from alcs_cdtm.errors import InputError
from alcs_cdtm.files import default_output_path, real
from alcs_cdtm.wording import counted, printable

if TYPE_CHECKING:
    from alcs_cdtm.prediction.evaluation import ClassifiedFile
    from alcs_cdtm.prediction.table_file import TableFile

_COLUMN_OPTIONS = ("id", "label", "ignore", "categorical", "numeric", "text", "image")
_OPTION_ORDER = "alcs_cdtm.option_order"
_METRIC = "(f1|f1_macro|accuracy|balanced_accuracy|g_mean|recall|precision|auc|roc_auc)"
_METRICS_FILE = OutputFile(
    {f"{_METRIC}(,{_METRIC})*": "Did you mean --objective? The file holds every metric."}
)
_MODEL_OPTIONS = ("learner", "method", "objective", "positive")
_TRAINING_OPTIONS = (
    "train",
    "train_embeddings",
    "seed",
    "classes",
    "class_file",
    "learner",
    "method",
    "doubts",
)
_TRAINING_COLUMN_OPTIONS = ("ignore", "categorical", "numeric")


class _PredictCommand(GroupedCommand):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Keep the order of the options, which says whose label file each --labels is."""
        given = self.make_parser(ctx).parse_args(list(args))[2]
        ctx.meta[_OPTION_ORDER] = [option.name for option in given]
        return super().parse_args(ctx, args)


_EXAMPLES = [
    (
        "Classify a pool with the labels that you gave to 'label'",
        "mine.csv --labels mine.labels.csv --save mine.model",
    ),
    (
        "Train on a labelled file, so as to find 90% of the rare class",
        "new.csv --train old.csv --label class --objective recall=0.9",
    ),
    (
        "Apply a saved model, and give the reasons for each prediction",
        "next.csv --model mine.model --explain",
    ),
    (
        "Classify messages by the names of the classes alone",
        "messages.csv --classes refund,login,other",
    ),
]


@click.command(cls=_PredictCommand, examples=_EXAMPLES)
@click.argument("new", type=INPUT_TABLE)
@option_group(
    "What the model learns from",
    click.option("--model", type=MODEL_FILE, help="Use this saved model, and train none."),
    click.option(
        "--train",
        type=INPUT_TABLE,
        metavar="FILE",
        multiple=True,
        help="A file of rows to train on. Repeat the option for each further file. By default the "
        "model trains on NEW itself.",
    ),
    click.option(
        "--label",
        metavar="COLUMN",
        help="The column that holds the labels. If NEW has it too, the predictions are scored "
        "against it.",
    ),
    click.option(
        "--labels",
        type=INPUT_FILE,
        multiple=True,
        help="A label file from 'label'. Put it after the --train file that it belongs to. Without "
        "--train it belongs to NEW, and with --model its audit tests the saved model.",
    ),
    click.option(
        "--classes",
        type=CLASSES,
        metavar="NAMES",
        help="The names of the classes, such as refund,login,other. Texts can be classified by "
        "them with no labels at all.",
    ),
    CLASS_FILE_OPTION,
    click.option(
        "--train-embeddings",
        type=INPUT_TABLE,
        metavar="FILE",
        multiple=True,
        help="Your own vectors for the rows of the --train file before it.",
    ),
)
@option_group(
    "Where the threshold goes",
    click.option(
        "--objective",
        metavar="GOAL",
        help="What the decision threshold should achieve: balanced (the default, in which every "
        "class's recall counts alike), f1, accuracy, precision=0.8, recall=0.9, or cost=20 if a "
        "miss costs as much as 20 false alarms. It also moves a saved model's threshold.",
    ),
    click.option(
        "--positive",
        metavar="CLASS",
        help="The class that the objective is about. The default is the rarest class.",
    ),
    click.option(
        "--shares",
        metavar="CLASS=SHARE",
        multiple=True,
        help="Correct the probabilities for a class that is more or less common in NEW than in "
        "training, as in fraud=0.1. The word 'estimate' takes the shares from NEW itself.",
    ),
)
@option_group(
    "What is written",
    click.option(
        "--out",
        type=OUTPUT_FILE,
        help="The file of predictions. The default is NEW.predictions.csv.",
    ),
    click.option(
        "--explain", is_flag=True, help="Add each row's three main reasons to the predictions."
    ),
    click.option(
        "--save",
        type=OUTPUT_FILE,
        help="Save the model in this file, to be used later with --model.",
    ),
    click.option(
        "--report",
        type=OUTPUT_FILE,
        help="The HTML page on how good the model is. By default it goes beside the predictions.",
    ),
    click.option(
        "--metrics", type=_METRICS_FILE, help="Write the report's figures to this file, as a table."
    ),
    click.option(
        "--doubts",
        type=OUTPUT_FILE,
        help="Write every training label to this file with the model's doubt of it, the most "
        "doubted first.",
    ),
)
@option_group(
    "Other models",
    click.option(
        "--learner",
        metavar="NAME",
        help="The classifier to train: a learner from 'alcs-cdtm methods'. The default is "
        "BalancedBlend.",
    ),
    click.option(
        "--method",
        metavar="NAME",
        help="A rule for moving the threshold, in place of an objective. 'alcs-cdtm methods' "
        "lists the rules.",
    ),
    SEED_OPTION,
)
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
    """Classify the rows of NEW, and report how good the model is.

    The model is a saved one (--model), or it is trained now: on a column of labels (--label), on
    the labels that you gave to 'label' (--labels), or on the names of the classes (--classes).
    """
    from alcs_cdtm.io.formats.file import ReadOptions
    from alcs_cdtm.notes import recorded_warnings
    from alcs_cdtm.prediction.model import Model
    from alcs_cdtm.prediction.output_files import OutputFiles
    from alcs_cdtm.prediction.shares import typed_shares
    from alcs_cdtm.prediction.table_file import TableFile

    if isinstance(options["classes"], int):
        raise InputError("Here `classes` takes the names of the classes, such as refund,login.")
    shares = typed_shares(options["shares"])
    reading = ReadOptions(header, encoding, sheet)
    columns = {key: options[key] for key in _COLUMN_OPTIONS}
    to_classify = TableFile(new, reading, columns, options["embeddings"])
    files = OutputFiles(
        out or default_output_path(new, "predictions.csv"), report, metrics, save, options["doubts"]
    )
    training_inputs = [*options["train"], *options["labels"], *options["train_embeddings"]]
    files.check(
        [new, options["model"], options["embeddings"], options["class_file"], *training_inputs]
    )
    notes: list[str] = []
    try:
        with recorded_warnings(notes):
            if options["model"]:
                _refuse_training_options(options)
                to_classify = replace(to_classify, label_files=tuple(options["labels"]))
                model = Model.load(options["model"], encoder=options["encoder"])
                if options["objective"] is not None or options["positive"] is not None:
                    model = model.with_objective(options["objective"], options["positive"])
            else:
                from alcs_cdtm.labeling.declared_classes import declared_classes

                first, *more_files = _training_files(to_classify, options)
                model = Model.train_on_file(
                    first,
                    more_files=more_files,
                    to_classify=to_classify,
                    classes=declared_classes(options["classes"], options["class_file"]) or None,
                    encoder=options["encoder"],
                    accept_changes=options["accept_changes"],
                    random_state=options["seed"] or 0,
                    **{name: options[name] for name in _MODEL_OPTIONS},
                )
            notes += model.notes
            result = model.predict_file(
                to_classify,
                shares=shares,
                explain=options["explain"],
                accept_changes=options["accept_changes"],
            )
            notes += result.notes
            notes += files.write(result, model)
    finally:
        warn(notes)
    _show(result)
    n_written = result.is_classified.sum()
    click.echo(printable(f"Wrote {counted(n_written, 'prediction')} to {files.predictions}."))
    others = {
        "Report": files.report,
        "Metrics": files.metrics,
        "Model": files.model,
        "Doubts": files.doubts,
    }
    warn(f"{what}: {path}" for what, path in others.items() if path)
    if not options["model"]:
        warn([_advice_on_measuring(result)])
    label_file = default_output_path(new, "labels.csv")
    if result.model.rests_on_names and not options["labels"] and label_file.exists():
        warn([f"{label_file} was not used. To learn from your labels too, give it as `labels`."])


def _advice_on_measuring(result: "ClassifiedFile") -> str | None:
    if any(each.source != "cross_validation" for each in result.evaluations):
        return None
    if result.model.rests_on_names:
        return "To measure the model, run 'alcs-cdtm label' with the same classes and --audit 200."
    if result.model.has_biased_labels:
        return "To measure the model, run 'alcs-cdtm label' on your file with --audit 200."
    return None


def _training_files(new: "TableFile", options: dict[str, Any]) -> list["TableFile"]:
    """Give each training file its label files and its vectors. A file named twice counts once."""
    paths = options["train"] or [new.path]
    files = {real(path): replace(new, path=path, embeddings=None) for path in paths}
    for key, labels in _paired(paths, "labels", options["labels"]):
        if real(labels) not in map(real, files[key].label_files):
            files[key] = replace(files[key], label_files=(*files[key].label_files, labels))
    for key, vectors in _paired(paths, "train_embeddings", options["train_embeddings"]):
        if files[key].embeddings:
            warn(
                [f"`train_embeddings` is given twice for {files[key].path}. Only the last counts."]
            )
        files[key] = replace(files[key], embeddings=vectors)
    return list(files.values())


def _paired(paths: list[Path], option: str, values: list[Path]) -> list[tuple[Path, Path]]:
    """Return each of an option's values with the real path of the training file that it is for.

    That is the --train before it. But one value for each file goes by their order, if the values
    come first or last, as in --train A --train B --labels A.csv --labels B.csv.
    """
    order = click.get_current_context().meta[_OPTION_ORDER]
    n_before = [order[:place].count("train") for place, name in enumerate(order) if name == option]
    if len(values) == len(paths) and n_before[0] in (0, len(paths)):
        owners = paths
    else:
        owners = [paths[max(count - 1, 0)] for count in n_before]
    return list(zip(map(real, owners), values, strict=True))


def _refuse_training_options(options: dict[str, Any]) -> None:
    for name in (*_TRAINING_OPTIONS, *_TRAINING_COLUMN_OPTIONS):
        if options[name] not in (None, ()):
            raise InputError(f"`{name}` is for training, and the `model` is trained already.")


def _show(result: "ClassifiedFile") -> None:
    from alcs_cdtm.prediction.costs import cost_table
    from alcs_cdtm.prediction.report import (
        LEGEND,
        headline,
        metric_table,
        target_notes,
        unusual_note,
    )

    *answers, predicted = headline(result)
    for sentence in answers:
        click.echo(printable(sentence))
    click.echo()
    if costs := cost_table(result):
        _show_table(f"{costs.title}:", costs.header, costs.lines)
    for evaluation in result.evaluations:
        _show_table(f"{evaluation.title}:", *metric_table(evaluation), evaluation.caveat)
    if result.evaluations:
        click.echo(f"{LEGEND}\n")
    click.echo(printable(predicted))
    warn([unusual_note(result), *target_notes(result.model, result.evaluations)])


def _show_table(
    title: str, header: list[str], lines: list[list[str]], caveat: str | None = None
) -> None:
    from tabulate import tabulate

    lines = [[printable(cell) for cell in line] for line in lines]
    align = ["left"] + ["right"] * (len(header) - 1)
    click.echo(printable(title))
    click.echo(tabulate(lines, header, disable_numparse=True, colalign=align))
    if caveat:
        click.echo(printable(caveat))
    click.echo()
