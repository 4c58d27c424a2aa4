"""The files that `predict` writes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

from alcs_cdtm.errors import InputError
from alcs_cdtm.files import check_folder, check_output, default_output_path, write_atomically
from alcs_cdtm.html import is_page_by
from alcs_cdtm.io.writing import check_format, write_table
from alcs_cdtm.labeling.batches import is_batch
from alcs_cdtm.labeling.store.label_file import output_name, own_column
from alcs_cdtm.prediction.evaluation import ClassifiedFile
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

    def check(self, inputs: list[Path | None]) -> None:
        """Refuse, before any work, what could not be written or would replace a file in use."""
        paths = list(filter(None, (self.predictions, self.report, self.metrics, self.model)))
        for place, path in enumerate(paths):
            check_folder(path)
            check_output(path, [*inputs, *paths[:place]])
            if path.suffix.lower() in _NON_CSV_SUFFIXES and is_batch(path):
                raise InputError(
                    f"{path} is a batch, so it is not overwritten. Choose another name."
                )
        for path in filter(None, (self.predictions, self.metrics)):
            check_format(path)

    @busy("Writing")
    def write(self, result: ClassifiedFile) -> list[str]:
        """Return a note if the page was not written."""
        write_table(self.predictions, _prediction_rows(result), is_read_back=False)
        if self.model:
            result.model.save(self.model)
        if self.metrics:
            write_table(self.metrics, list(metric_rows(result, _DECIMALS)), is_read_back=False)
        page = self.report or default_output_path(self.predictions, "html")
        if self.report is None and not self.predictions.is_file():
            return []
        if self.report is None and page.exists() and not is_page_by(GENERATOR, page):
            return [f"{page} is a file of yours, so no page was written. Name one with `report`."]
        write_atomically(page, render_page(result))
        self.report = page
        return []


def _prediction_rows(result: ClassifiedFile) -> Iterator[Sequence[object]]:
    model, table, id_column = result.model, result.table, result.id_column
    scores = model.score_columns(result.scored)
    rows = range(len(table))
    names = [str(label) for label in model.classes]
    predictions = [names[code] for code in result.scored.codes.tolist()]
    columns: dict[str, Iterable[object]] = {"row": rows, "prediction": predictions}
    if id_column:
        name = f"pool_{id_column}" if id_column in scores else output_name(id_column)
        columns[name] = table[id_column].tolist()
    answers = result.answers or {}
    if result.answers is not None:
        columns["label"] = (answers.get(row, "") for row in rows)
    columns |= {name: map(float, values.round(_DECIMALS)) for name, values in scores.items()}
    columns[own_column("decision", id_column)] = map(answers.get, rows, predictions)
    yield list(columns)
    yield from compress(zip(*columns.values(), strict=True), result.is_classified.tolist())
