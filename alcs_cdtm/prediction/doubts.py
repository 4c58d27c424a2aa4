"""How much a model that had not seen a training label contradicts it."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from alcs_cdtm.prediction.evaluation import ClassifiedFile, Evaluation

if TYPE_CHECKING:
    from alcs_cdtm.prediction.training_set import TrainingSet


class DoubtedLabel(NamedTuple):
    """`doubt` is from 0 to 1, and weighs the classes as the decision threshold does.

    It is None for a label that cannot be held out, as is the `probability` of the given label.
    """

    row: int
    label: object
    prediction: object
    doubt: float | None
    probability: float | None
    id: str = ""
    file: str | None = None  # among several training files


def label_doubts(
    training: "TrainingSet", evaluations: list[Evaluation], most: int | None = None
) -> list[DoubtedLabel]:
    """Return the training labels, the most doubted first; with `most`, only contradicted ones."""
    classes, doubted = training.classes, []
    for held_out in (each for each in evaluations if each.source == "cross_validation"):
        scored = held_out.scored
        given = training.y[np.searchsorted(training.rows, held_out.rows)]
        own = np.arange(len(given)), given
        doubts = 1 - scored.softmax()[own]
        order = np.argsort(-doubts, kind="stable")
        if most is not None:
            order = order[scored.margins(given)[order] < 0][:most]
        for at in order.tolist():
            probability = (
                None if scored.probabilities is None else float(scored.probabilities[at, given[at]])
            )
            label, prediction = classes[given[at]], classes[scored.codes[at]]
            doubted.append(
                DoubtedLabel(
                    int(held_out.rows[at]), label, prediction, float(doubts[at]), probability
                )
            )
    if most is None:
        is_untested = ~np.isin(training.rows, [each.row for each in doubted])
        for row, code in zip(
            training.rows[is_untested].tolist(), training.y[is_untested], strict=True
        ):
            doubted.append(DoubtedLabel(row, classes[code], None, None, None))
    return doubted


def doubted_labels(result: ClassifiedFile, most: int | None) -> list[DoubtedLabel]:
    """Return the `label_doubts` of the training files, each with its row in its own file."""
    if (data := result.model.training_data) is None:
        return []
    located = []
    for each in label_doubts(data.training, result.evaluations, most):
        pool, row = data.locate(each.row)
        id_column = pool.file.settings.id
        file = pool.table.source if len(data.pools) > 1 else None
        located.append(
            each._replace(row=row, id=pool.table[id_column][row] if id_column else "", file=file)
        )
    return located
