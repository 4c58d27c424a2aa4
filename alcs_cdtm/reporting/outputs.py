"""Everything that a run writes into its output folder."""

import platform
from base64 import b64encode
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

import yaml
from jinja2 import Environment, PackageLoader

from alcs_cdtm.experiments.execution.plan import Plan
from alcs_cdtm.experiments.execution.runner import Run
from alcs_cdtm.reporting.csv_files import csv_files
from alcs_cdtm.reporting.documents import documents
from alcs_cdtm.reporting.findings import Results, find_all
from alcs_cdtm.reporting.grid import Best, Grid, markdown_page
from alcs_cdtm.reporting.kinds import Kinds
from alcs_cdtm.reporting.output_folder import REPORT, OutputFolder
from alcs_cdtm.reporting.result_frames import collect
from alcs_cdtm.reporting.tables import tests_grids

_PACKAGES = (
    "alcs-cdtm",
    "numpy",
    "scipy",
    "scikit-learn",
    "scikit-activeml",
    "imbalanced-learn",
    "lightgbm",
)


@dataclass(frozen=True)
class Report:
    """A run that has been written, and what of it is worth a place in the terminal."""

    run: Run
    page: Path
    title: str
    grids: list[Grid]
    notes: list[str]

    @property
    def failures(self) -> dict[str, list[str]]:
        """The cells that failed, by reason."""
        by_reason: dict[str, list[str]] = {}
        for _, cell in self.run.plan.cells:
            if cell.key in self.run.failures:
                by_reason.setdefault(self.run.failures[cell.key], []).append(str(cell))
        return by_reason


def write_outputs(run: Run, folder: OutputFolder, kinds: Kinds) -> Report:
    plan, config, scores = run.plan, run.plan.config, collect(run)
    results = Results(plan, scores, find_all(plan, scores))
    main = [grid for name in config.tables for grid in kinds.tables[name].make(results)]
    # The tests are always written, though only shown if they are asked for.
    tests = list(tests_grids(results)) if config.tables and "tests" not in config.tables else []
    beside = kinds.published[config.published].make(results) if config.published else []
    pictures = [each for name in config.figures for each in kinds.figures[name].make(results)]
    title, notes, manifest = config.title or plan.name, _notes(plan), _manifest(plan)
    grids = [*main, *tests, *beside]
    files = documents(grids, pictures, notes) | csv_files(scores, results.findings)
    if main:
        files["tables.md"] = markdown_page(title, grids, notes).encode()
    files[REPORT] = _html_page(
        title=title,
        notes=notes,
        failures=[f"{cell} failed." for _, cell in plan.cells if cell.key in run.failures],
        sections={"Results": main, "Tests": tests, "Beside the paper": beside},
        pictures=pictures,
        config=_config_text(plan),
        manifest=manifest,
    )
    folder.replace_run(files, manifest)
    return Report(run, folder.path / REPORT, title, main, [grid.title for grid in beside] + notes)


def _html_page(**content: Any) -> bytes:
    environment = Environment(loader=PackageLoader("alcs_cdtm.reporting", "."), autoescape=True)
    environment.tests["best"] = lambda cell: isinstance(cell, Best)
    environment.filters["base64"] = lambda image: b64encode(image).decode()
    return environment.get_template("report.html").render(**content).encode()


def _notes(plan: Plan) -> list[str]:
    """Return what must be said wherever the results appear."""
    notes = list(plan.config.notes)
    for method in plan.methods:
        settings = [
            f"{name} " + " ".join(f"{key}={value}" for key, value in params.items())
            for name, params in method.per_dataset.items()
            if name in plan.inputs
        ]
        notes += [f"{method.name} was set per dataset: {'; '.join(settings)}."] * bool(settings)
    return notes + [f"Absent: {reason}" for reason in plan.absent.values()]


def _manifest(plan: Plan) -> dict[str, Any]:
    versions = {"python": platform.python_version()}
    for package in _PACKAGES:
        with suppress(PackageNotFoundError):
            versions[package] = version(package)
    return {
        "config": plan.name,
        "datasets": {name: dataset.digest for name, dataset in plan.datasets.items()},
        "absent": list(plan.absent),
        "versions": versions,
    }


def _config_text(plan: Plan) -> str:
    """Return the config as it ran: inherited keys, defaults and command-line choices included."""
    options: dict[str, Any] = {"mode": "json", "by_alias": True}
    content = plan.config.model_dump(
        exclude={"extends", "protocol", "protocols", "notes"}, exclude_defaults=True, **options
    )
    protocols = [
        each.model_dump(exclude_none=True, **options) for each in plan.config.all_protocols
    ]
    content = {"protocols": protocols} | content
    return yaml.safe_dump(content, sort_keys=False, default_flow_style=None, allow_unicode=True)
