"""Everything that a run writes into its output folder."""

import json
import platform
from base64 import b64encode
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

import yaml
from jinja2 import Environment, PackageLoader

from alcs_cdtm.errors import InputError
from alcs_cdtm.experiments.execution.plan import Plan
from alcs_cdtm.experiments.execution.runner import Run
from alcs_cdtm.files import write_atomically
from alcs_cdtm.papers import alcs_printed as published
from alcs_cdtm.papers.cdtm_claims import claims_grid
from alcs_cdtm.papers.check import MANIFEST
from alcs_cdtm.reporting import tables
from alcs_cdtm.reporting.comparison import Comparison
from alcs_cdtm.reporting.csv_files import csv_files, tests_csv
from alcs_cdtm.reporting.figures import draw_figures
from alcs_cdtm.reporting.figures.critical_difference import rank_diagram
from alcs_cdtm.reporting.figures.picture import Picture
from alcs_cdtm.reporting.findings import Finding, find_all
from alcs_cdtm.reporting.grid import Best, Grid, latex, markdown, markdown_page
from alcs_cdtm.reporting.result_frames import Scores, collect

MANIFEST_VERSION = 1
_PACKAGES = ("alcs-cdtm", "numpy", "scipy", "scikit-learn", "scikit-activeml", "imbalanced-learn")


@dataclass(frozen=True)
class Digest:
    """What is worth a place in the terminal."""

    title: str
    grids: list[Grid]
    notes: list[str]


def write_outputs(run: Run, folder: Path) -> Digest:
    plan, scores = run.plan, collect(run)
    findings = find_all(plan, scores)
    main, details, beside = _grids(plan, scores, findings)
    title, notes = plan.config.title or plan.path.stem, _notes(plan)
    pictures = draw_figures(plan, scores, findings)
    manifest = _manifest(plan)
    files = _documents([*main, *details, *beside], pictures, notes) | csv_files(scores, findings)
    if main:
        files["tables.md"] = markdown_page(title, [*main, *details, *beside], notes).encode()
    environment = Environment(loader=PackageLoader("alcs_cdtm.reporting", "."), autoescape=True)
    environment.tests["best"] = lambda cell: isinstance(cell, Best)
    environment.filters["base64"] = lambda content: b64encode(content).decode()
    files["report.html"] = (
        environment.get_template("report.html")
        .render(
            title=title,
            notes=notes,
            failures=[f"{cell} failed." for _, cell in plan.cells if cell.key in run.failures],
            sections={"Results": main, "Tests": details, "Beside the paper": beside},
            pictures=pictures,
            config=_config_text(plan),
            manifest=manifest,
        )
        .encode()
    )
    _replace_files(folder, files, manifest)
    return Digest(title, main, [grid.title for grid in beside] + notes)


def write_comparison(comparison: Comparison, title: str, folder: Path) -> Grid:
    """Write the tests of a table that came from outside, and return them for the terminal."""
    grid = tables.tests_grid(comparison, "score", title)
    picture = rank_diagram(comparison, "score", title, footnote="")
    tests = tests_csv(comparison.csv_rows("", "score"))
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in (_documents([grid], [picture], []) | {"tests.csv": tests}).items():
        write_atomically(folder / name, content)
    return grid


def _documents(grids: list[Grid], pictures: list[Picture], notes: list[str]) -> dict[str, bytes]:
    files = {}
    for grid in grids:
        files[f"{grid.name}.md"] = markdown(grid, notes).encode()
        files[f"{grid.name}.tex"] = latex(grid, notes).encode()
    for picture in pictures:
        files |= {f"{picture.name}.png": picture.png, f"{picture.name}.pdf": picture.pdf}
    return files


def _grids(
    plan: Plan, scores: Scores, findings: list[Finding]
) -> tuple[list[Grid], list[Grid], list[Grid]]:
    """Return the config's own tables, the tests that only the files hold, and the paper's cells."""
    kinds, tested = plan.config.tables, [(f, f.comparison) for f in findings if f.comparison]
    tests = [tables.tests_grid(each, f.name, f.title) for f, each in tested]
    makers: dict[str, Any] = {
        "datasets": lambda: [tables.datasets_grid(plan)],
        "scores": lambda: [tables.scores_grid(finding, scores, plan) for finding in findings],
        "tests": lambda: tests,
        "wilcoxon": lambda: [tables.wilcoxon_grid(findings)] if tested else [],
        "cdtm_claims": lambda: [claims_grid(plan, scores)],
    }
    main = [grid for kind in kinds for grid in makers[kind]() if grid]
    beside: list[Grid | None] = []
    if plan.config.published:
        beside += map(published.cells_grid, findings) if "scores" in kinds else []
        beside += [published.tests_grid(findings)] if kinds else []
        beside += [published.datasets_grid(tables.dataset_facts(plan))] * ("datasets" in kinds)
    details = tests if kinds and "tests" not in kinds else []
    return main, details, [grid for grid in beside if grid]


def _notes(plan: Plan) -> list[str]:
    """Return what must be said wherever the results appear."""
    notes = list(plan.config.notes)
    for method in plan.methods:
        settings = [
            f"{name} " + " ".join(f"{key}={value}" for key, value in params.items())
            for name, params in method.per_dataset.items()
            if name in plan.datasets
        ]
        notes += [f"{method.name} was set per dataset: {'; '.join(settings)}."] * bool(settings)
    return notes + [f"Absent: {reason}" for reason in plan.absent.values()]


def _manifest(plan: Plan) -> dict[str, Any]:
    versions = {"python": platform.python_version()}
    for package in _PACKAGES:
        with suppress(PackageNotFoundError):
            versions[package] = version(package)
    return {
        "format": MANIFEST_VERSION,
        "config": plan.path.stem,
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


def _replace_files(folder: Path, files: dict[str, bytes], manifest: dict[str, Any]) -> None:
    """Write the files, and remove those that only the previous run wrote, as they are stale."""
    folder.mkdir(parents=True, exist_ok=True)
    previous, is_newer = [], False
    with suppress(FileNotFoundError, ValueError, KeyError, TypeError):
        found = json.loads((folder / MANIFEST).read_bytes())
        is_newer = found["format"] > MANIFEST_VERSION
        previous = list(found["files"])
    if is_newer:
        raise InputError(f"A newer release wrote {folder}. Upgrade, or give another --out.")
    for name, content in files.items():
        write_atomically(folder / name, content)
    write_atomically(folder / MANIFEST, json.dumps(manifest | {"files": list(files)}, indent=1))
    for path in folder.iterdir():
        if path.name in previous and path.name not in files:
            path.unlink()
