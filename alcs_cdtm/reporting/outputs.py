"""Everything that a run writes into its output folder."""

import platform
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

import yaml

from alcs_cdtm.errors import suggestion
from alcs_cdtm.experiments.execution.plan import Plan
from alcs_cdtm.experiments.execution.runner import Run
from alcs_cdtm.reporting.conclusions import conclusions
from alcs_cdtm.reporting.csv_files import csv_files
from alcs_cdtm.reporting.documents import documents
from alcs_cdtm.reporting.findings import Results, find_all
from alcs_cdtm.reporting.gallery import Gallery
from alcs_cdtm.reporting.grid import Grid, markdown_page, terminal, wrapped
from alcs_cdtm.reporting.html_page import html_page
from alcs_cdtm.reporting.kinds import Kinds
from alcs_cdtm.reporting.output_folder import REPORT, OutputFolder
from alcs_cdtm.reporting.result_frames import collect
from alcs_cdtm.reporting.run_context import RunContext
from alcs_cdtm.wording import printable

_TESTS = ("tests", "effects", "pairs")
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
    results: Results
    page: Path
    title: str
    grids: list[Grid]
    notes: list[str]  # they end with the results in words, each set apart by an empty note

    def as_text(self) -> str:
        parts = [printable(self.title), *map(terminal, self.grids), "\n".join(wrapped(self.notes))]
        return "\n\n".join(filter(None, parts))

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
    results = Results(plan, scores, find_all(plan, scores), Gallery(folder.path))
    main = [grid for name in config.tables for grid in kinds.tables[name].make(results)]
    # The tests are always written, though only shown if they are asked for.
    is_tested = not all(kinds.tables[name].has_own_tests for name in config.tables)
    unasked = [name for name in _TESTS if is_tested and name not in config.tables]
    tests = [grid for name in unasked for grid in kinds.tables[name].make(results)]
    words = conclusions(results.findings) if is_tested else []
    beside = kinds.published[config.published].make(results) if config.published else []
    pictures = [each for name in config.figures for each in kinds.figures[name].make(results)]
    title, notes, manifest = config.title or plan.name, _notes(plan), _manifest(plan)
    grids = [*main, *tests, *beside]
    files = documents(grids, pictures, words, notes=notes, study=plan.name, layout=config.layout)
    files |= csv_files(scores, results.findings)
    if main:
        files["tables.md"] = markdown_page(title, grids, notes, words).encode()
    files[REPORT] = html_page(
        title=title,
        notes=notes,
        conclusions=words,
        failures=[f"{cell} failed." for _, cell in plan.cells if cell.key in run.failures],
        sections={"Results": main, "Tests": tests, "Beside the paper": beside},
        pictures=pictures,
        config=_config_text(plan),
        manifest=manifest,
    )
    recorded = _context(results, notes).as_manifest() | results.gallery.as_manifest()
    folder.replace_run(files, manifest | recorded)
    closing = [grid.title for grid in beside] + notes
    closing += _unused_captions(config.layout.captions, [each.name for each in (*grids, *pictures)])
    for paragraph in words:
        closing += ["", paragraph] if closing else [paragraph]
    return Report(run, results, folder.path / REPORT, title, main, closing)


def _context(results: Results, notes: list[str]) -> RunContext:
    config, recorded = results.plan.config, results.scores.summary["metric"].unique()
    return RunContext(config.control, notes, {name: config.metric(name) for name in recorded})


def _unused_captions(captions: dict[str, str], names: list[str]) -> list[str]:
    """Only now are the names known, and a finished run is not to be refused for a caption."""
    return [
        f"layout.captions: No table or figure is called '{name}'. {suggestion(name, names)}"
        for name in captions
        if name not in names
    ]


def _notes(plan: Plan) -> list[str]:
    """Return what must be said wherever the results appear."""
    notes, by_settings = list(plan.config.notes), defaultdict(list)
    for method in plan.methods:
        settings = [
            f"{name} " + " ".join(f"{key}={value}" for key, value in params.items())
            for name, params in method.per_dataset.items()
            if name in plan.inputs
        ]
        by_settings["; ".join(settings)].append(method.name)
    for text, names in by_settings.items():
        verb = "were" if names[1:] else "was"
        notes += [f"{', '.join(names)} {verb} set per dataset: {text}."] * bool(text)
    if plan.config.pooled:
        notes.append("Each repeat's test folds are pooled, and scored as one.")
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
        exclude={"extends", "protocol", "protocols", "seeds", "notes"},
        exclude_defaults=True,
        **options,
    )
    protocols = [
        each.model_dump(exclude_none=True, **options) for each in plan.config.all_protocols
    ]
    content = {"protocols": protocols} | content
    return yaml.safe_dump(content, sort_keys=False, default_flow_style=None, allow_unicode=True)
