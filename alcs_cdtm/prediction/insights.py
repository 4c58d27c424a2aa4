"""What the page adds to the figures: a curve, the columns that matter, and doubtful labels."""

from typing import NamedTuple

import numpy as np

from alcs_cdtm.prediction.evaluation import Evaluation
from alcs_cdtm.prediction.outcome import Outcome

_CURVE_POINTS = 200
_MOST_SHOWN = 15
# The rows that are predicted again for all columns together, and the least and most for one.
_SHUFFLED_ROWS, _ROWS_PER_COLUMN = 6000, (30, 400)


class Curve(NamedTuple):
    """Recall and precision of one class at every cut, and at the chosen one."""

    label: str
    points: list[tuple[float, float]]
    chosen: tuple[float, float] | None
    share: float  # the precision of guessing


class DoubtedLabel(NamedTuple):
    row: int
    id: str
    label: str
    prediction: str
    probability: float | None  # of the given label


def precision_recall(outcome: Outcome, evaluation: Evaluation) -> Curve | None:
    from sklearn.metrics import precision_recall_curve

    positive = outcome.model.positive
    label = str(outcome.model.classes[positive])
    if not (is_positive := evaluation.truth == label).any():
        return None
    weights = np.ones(len(is_positive)) if evaluation.weights is None else evaluation.weights
    leads = evaluation.verdicts.leads(positive)
    precision, recall, _ = precision_recall_curve(is_positive, leads, sample_weight=weights)
    kept = np.unique(np.searchsorted(-recall[:-1], np.linspace(-1, 0, _CURVE_POINTS), "right") - 1)
    flagged, chosen = evaluation.verdicts.codes == positive, None
    if flagged.any():
        found = weights[flagged & is_positive].sum()
        chosen = found / weights[is_positive].sum(), found / weights[flagged].sum()
    points = list(zip(recall[kept].tolist(), precision[kept].tolist(), strict=True))
    return Curve(label, points, chosen, float(np.average(is_positive, weights=weights)))


def influences(outcome: Outcome) -> list[tuple[str, float]]:
    """Return how far shuffling a column moves the scores, as a share of the largest such move."""
    model, values, rng = outcome.model, outcome.values, np.random.default_rng(0)
    n_columns = values.shape[1]
    n_rows = int(np.clip(_SHUFFLED_ROWS // n_columns, *_ROWS_PER_COLUMN))
    # Every predicted class gets as many rows, or what tells a rare one apart would not show.
    codes = outcome.verdicts.codes
    chances = 1 / np.bincount(codes)[codes]
    rows, donors = rng.choice(len(values), (2, n_rows), p=chances / chances.sum())
    before, moves = outcome.verdicts[rows].shares(), []
    for columns in np.array_split(np.arange(n_columns), 1 + n_columns // 50):
        shuffled = np.tile(values[rows], (len(columns), 1, 1))
        for copy, column in zip(shuffled, columns, strict=True):
            copy[:, column] = values[donors, column]
        after = model.judge(shuffled.reshape(-1, n_columns)).shares().reshape(-1, *before.shape)
        moves += np.abs(after - before).mean(axis=(1, 2)).tolist()
    ranked = sorted(zip(model.schema.names, moves, strict=True), key=lambda pair: -pair[1])
    return [(name, move / ranked[0][1]) for name, move in ranked[:_MOST_SHOWN] if move > 0]


def doubted_labels(outcome: Outcome) -> list[DoubtedLabel]:
    """Return the training labels that a model which had not seen them contradicts most."""
    held_out = next((e for e in outcome.evaluations if e.source == "cross_validation"), None)
    if held_out is None or outcome.file is None:
        return []
    training, verdicts = outcome.file.training, held_out.verdicts
    given = training.y[np.searchsorted(training.rows, held_out.rows)]
    leads, id_column = verdicts.leads(given), outcome.file.settings.id
    doubted = []
    for place in np.argsort(leads, kind="stable")[: min(_MOST_SHOWN, int((leads < 0).sum()))]:
        row, chances = int(held_out.rows[place]), verdicts.probabilities
        names = (str(training.classes[code[place]]) for code in (given, verdicts.codes))
        probability = None if chances is None else float(chances[place, given[place]])
        row_id = training.table[id_column][row] if id_column else ""
        doubted.append(DoubtedLabel(row, row_id, next(names), next(names), probability))
    return doubted
