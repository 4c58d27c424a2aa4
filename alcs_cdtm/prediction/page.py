"""The HTML page of a prediction. It has no script and needs no other file."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from alcs_cdtm.prediction import insights
from alcs_cdtm.prediction.outcome import Outcome
from alcs_cdtm.prediction.report import headline, metric_table, target_note

_GENERATOR = b'<meta name="generator" content="alcs-cdtm predict">'


def is_our_page(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return _GENERATOR in file.read(1000)


def render_page(outcome: Outcome) -> str:
    loader = PackageLoader("alcs_cdtm.prediction", ".")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    best = next(iter(outcome.evaluations), None)
    return environment.get_template("page.html").render(
        source=Path(outcome.table.source).name,
        headline=headline(outcome),
        notes=[*outcome.model.notes(), *filter(None, [target_note(outcome)])],
        tables=[(each, *metric_table(each)) for each in outcome.evaluations],
        best=best,
        curve=best and insights.precision_recall(outcome, best),
        influences=insights.influences(outcome),
        doubted=insights.doubted_labels(outcome),
    )
