"""Audit real tables many times over, and print the table of docs/results/trust.md.

DoubtCover chooses the training rows and BalancedBlend predicts. The figures to be held are those
of the rows that the model was not trained on.
"""

import argparse
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.metrics import precision_recall_fscore_support

from alcs_cdtm.data import load_dataset
from alcs_cdtm.features.preparation import Preparation
from alcs_cdtm.labeling.audit import Audit, draw_audit
from alcs_cdtm.learners import BalancedBlend
from alcs_cdtm.prediction.estimates import estimate_from_audits
from alcs_cdtm.selection import DoubtCover, Labeling
from alcs_cdtm.thresholds.objectives import Objective, choose_cut

TABLES = ["telco", "mlc-churn", "hpc", "lending-club", "stroke", "nass-cds", "mammography"]
FEW, MANY = 100, 400
OVERCONFIDENCE = 3  # multiplies the log odds


class Model(NamedTuple):
    training_rows: list[int]
    probabilities: np.ndarray
    predicted: np.ndarray


def train(X: np.ndarray, y: np.ndarray, rows: list[int]) -> Model:
    blend = BalancedBlend().fit(X[rows], y[rows], pool=X)
    probabilities = blend.predict_proba(X)
    # An earlier audit may have taken one of these rows, which would then not be trained on.
    held_out = blend.out_of_fold_proba_
    probabilities[rows] = np.where(np.isnan(held_out), probabilities[rows], held_out)
    return Model(rows, probabilities, blend.cut_.apply(probabilities))


def cut_again(model: Model, objective: str, probabilities: np.ndarray) -> Model:
    cut = choose_cut(Objective.parse(objective), probabilities)
    return Model(model.training_rows, probabilities, cut.apply(probabilities))


def cases(few: Model, many: Model) -> dict[str, tuple[list[Model], Model]]:
    """Return the models that draw an audit each, and the model that is judged."""
    sharpened = softmax(OVERCONFIDENCE * np.log(many.probabilities + 1e-12), axis=1)
    overconfident = cut_again(many, "balanced", sharpened)
    return {
        f"{FEW} labels": ([few], few),
        f"{MANY} labels": ([many], many),
        "Overconfident": ([overconfident], overconfident),
        "Then `f1`": ([many], cut_again(many, "f1", many.probabilities)),
        "Then more labels": ([few], many),
        "Two audits": ([few, many], many),
    }


def audit_once(
    drawing: list[Model], judged: Model, y: np.ndarray, n_rows: int, seed: int
) -> pd.DataFrame:
    """Return each class's estimated precision and recall beside the true ones."""
    audits: list[Audit] = []
    audited: list[int] = []
    for model in drawing:
        candidates = np.delete(np.arange(len(y)), [*model.training_rows, *audited])
        size = n_rows // len(drawing)
        audits.append(draw_audit(model.predicted, model.probabilities, candidates, size, seed))
        audited += audits[-1]["rows"]
    trained = np.setdiff1d(judged.training_rows, audited)
    labels = {row: y[row] for row in audited}
    estimate = estimate_from_audits(audits, labels, judged.predicted, np.unique(y), trained)
    precision, recall, _, _ = precision_recall_fscore_support(
        np.delete(y, trained), np.delete(judged.predicted, trained), zero_division=np.nan
    )
    figures = estimate.metrics.query("metric in ['precision', 'recall']")
    return figures.assign(truth=np.column_stack([precision, recall]).ravel())


def simulate(name: str, n_audits: int, n_rows: int) -> Iterator[dict[str, object]]:
    dataset = load_dataset(name)
    X, y = Preparation(dataset.schema).fit_transform(dataset.X), dataset.y
    loop = Labeling(DoubtCover(), X, n_classes=len(dataset.classes), budget=MANY)
    order = list(loop.run(lambda row: y[row]))
    sizes = np.bincount(y)
    for case, (drawing, judged) in cases(train(X, y, order[:FEW]), train(X, y, order)).items():
        runs = pd.concat(audit_once(drawing, judged, y, n_rows, seed) for seed in range(n_audits))
        runs = runs.dropna(subset="truth").eval("held = low <= truth <= high")
        by_figure = runs.eval("width = high - low").groupby(["class", "metric"])
        rare_recall = by_figure.get_group((sizes.argmin(), "recall"))
        errors = rare_recall["value"] - rare_recall["truth"]
        yield {
            "table": f"{name} ({sizes.min() / len(y):.0%})",
            "case": case,
            "Least coverage": by_figure["held"].mean().min(),
            "Median width": by_figure.obj["width"].median(),
            "Median width of the rarest class's recall": rare_recall["width"].median(),
            "Range of 95% of that recall's errors": np.ptp(errors.quantile([0.025, 0.975])),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--audits", type=int, default=500, help="audits per table and case")
    parser.add_argument("--rows", type=int, default=200, help="rows per audit")
    parser.add_argument("--tables", nargs="+", default=TABLES)
    options = parser.parse_args()
    lines = [
        line for name in options.tables for line in simulate(name, options.audits, options.rows)
    ]
    results = pd.DataFrame(lines)
    for figure in results.columns[2:]:
        table = results.pivot_table(figure, "table", "case", sort=False)
        print(f"{figure}\n\n{table.to_markdown(floatfmt='.3f')}\n")


if __name__ == "__main__":
    main()
