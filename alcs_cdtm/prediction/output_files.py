"""The files that `predict` writes."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from alcs_cdtm.errors import InputError
from alcs_cdtm.files import check_folder, check_output, default_output_path, write_atomically
from alcs_cdtm.html import is_page_by
from alcs_cdtm.io.writing import check_format, write_columns, write_table
from alcs_cdtm.labeling.store.label_file import is_batch, output_name, own_column
from alcs_cdtm.prediction.doubts import doubted_labels
from alcs_cdtm.prediction.evaluation import ClassifiedFile
from alcs_cdtm.prediction.model import Model
from alcs_cdtm.prediction.report import GENERATOR, metric_rows, render_page
from alcs_cdtm.progress import busy

_DECIMALS = 6
_NON_CSV_SUFFIXES = (".xlsx", ".gz", ".parquet", ".jsonl")  # `check_output` cannot see their header


@dataclass
class OutputFiles:
    """With no name of its own, the `report` goes beside the predictions."""

    predictions: Path
    report: Path | None = None
    metrics: Path | None = None
    model: Path | None = None
    doubts: Path | None = None

    def check(self, inputs: list[Path | None]) -> None:
        """Refuse, before any work, what could not be written or would replace a file in use."""
        paths = list(
            filter(None, (self.predictions, self.report, self.metrics, self.model, self.doubts))
        )
        for place, path in enumerate(paths):
            check_folder(path)
            check_output(path, [*inputs, *paths[:place]])
            if path.suffix.lower() in _NON_CSV_SUFFIXES and is_batch(path):
                raise InputError(
                    f"{path} is a batch, so it is not overwritten. Choose another name."
                )
        for path in filter(None, (self.predictions, self.metrics, self.doubts)):
            check_format(path)

    @busy("Writing")
    def write(self, result: ClassifiedFile, model: Model) -> list[str]:
        """Return a note if the page was not written. The `model` is the one to be saved."""
        write_columns(self.predictions, _prediction_columns(result))
        if self.model:
            model.save(self.model)
        if self.doubts:
            write_table(self.doubts, list(_doubt_rows(result)), is_read_back=False)
        if self.metrics:
            write_table(
                self.metrics, list(metric_rows(result.evaluations, _DECIMALS)), is_read_back=False
            )
        page = self.report or default_output_path(self.predictions, "html")
        if self.report is None and not self.predictions.is_file():
            return []
        if self.report is None and page.exists() and not is_page_by(GENERATOR, page):
            return [f"{page} is a file of yours, so no page was written. Name one with `report`."]
        write_atomically(page, render_page(result))
        self.report = page
        return []


def _prediction_columns(result: ClassifiedFile) -> dict[str, Any]:
    model, table, id_column = result.model, result.table, result.id_column
    scores = model.score_columns(result.scored)
    predictions = np.array([str(label) for label in model.classes], dtype=object)[
        result.scored.codes
    ]
    columns: dict[str, Any] = {"row": np.arange(len(table)), "prediction": predictions}
    if id_column:
        name = f"pool_{id_column}" if id_column in scores else output_name(id_column)
        columns[name] = np.array(table[id_column].tolist(), dtype=object)
    decisions = predictions.copy()
    if result.answers is not None:
        rows, answers = list(result.answers), list(result.answers.values())
        columns["label"] = np.full(len(table), "", dtype=object)
        columns["label"][rows] = decisions[rows] = answers
    columns |= {name: values.round(_DECIMALS) for name, values in scores.items()}
    for name, cells in {"decision": decisions, **result.last_columns}.items():
        columns[own_column(name, id_column)] = (
            np.array(cells, object) if isinstance(cells, list) else cells
        )
    is_classified = result.is_classified
    if is_classified.all():
        return columns
    return {name: cells[is_classified] for name, cells in columns.items()}


def _doubt_rows(result: ClassifiedFile) -> Iterator[list[object]]:
    data = result.model.training_data
    assert data
    ids = [name for pool in data.pools if (name := pool.file.settings.id)][:1]
    id_names = [f"pool_{name}" if name in ("doubt", "file") else output_name(name) for name in ids]
    yield [
        "row",
        *id_names,
        "label",
        "prediction",
        "doubt",
        *(["file"] if len(data.pools) > 1 else []),
    ]
    for each in doubted_labels(result, None):
        doubt = None if each.doubt is None else round(each.doubt, _DECIMALS)
        files = [each.file] if each.file else []
        yield [each.row, *([each.id] if ids else []), each.label, each.prediction, doubt, *files]
