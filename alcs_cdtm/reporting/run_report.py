"""The report of a run, and everything else that it writes into its output folder."""

import platform
import subprocess
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

import yaml

from alcs_cdtm.copies import copy_groups
from alcs_cdtm.errors import suggestion
from alcs_cdtm.reporting.conclusions import conclusions
from alcs_cdtm.reporting.csv_files import csv_files
from alcs_cdtm.reporting.figure_cache import FigureCache
from alcs_cdtm.reporting.output_folder import REPORT, OutputFolder, RunContext
from alcs_cdtm.reporting.outputs import Output, OutputCatalog, PaperComparison
from alcs_cdtm.reporting.published import beside_published
from alcs_cdtm.reporting.report import Report
from alcs_cdtm.reporting.score_tables import RunResults, all_score_tables
from alcs_cdtm.reporting.scores import collect
from alcs_cdtm.reporting.text_table import TextTable, terminal, wrapped
from alcs_cdtm.runner.execution.plan import Plan
from alcs_cdtm.runner.execution.runner import Run
from alcs_cdtm.wording import counted, printable

_TESTS = ("tests", "effects", "pairs")
_GIT_SECONDS = 10
_PACKAGES = (
    "alcs-cdtm",
    "numpy",
    "scipy",
    "pandas",
    "scikit-learn",
    "scikit-activeml",
    "imbalanced-learn",
    "lightgbm",
)


@dataclass(frozen=True)
class WrittenRun:
    """A run whose files have been written, with what a terminal or a notebook shows of it.

    Attributes
    ----------
    paragraphs : the notes and then the results in words, each paragraph a list of lines.
    remarks : what the author should know of the report. They are among the paragraphs too.
    kept_note : says where the folder's earlier run is now, if it had to be kept.
    """

    run: Run
    results: RunResults
    folder: Path
    title: str
    tables: list[TextTable]
    paragraphs: list[list[str]]
    remarks: list[str]
    kept_note: str | None

    @property
    def page(self) -> Path:
        return self.folder / REPORT

    def as_text(self) -> str:
        paragraphs = ["\n".join(wrapped(lines)) for lines in self.paragraphs if lines]
        return "\n\n".join([printable(self.title), *map(terminal, self.tables), *paragraphs])


def write_run(run: Run, folder: OutputFolder, outputs: OutputCatalog) -> WrittenRun:
    plan, config, scores = run.plan, run.plan.config, collect(run)
    results = RunResults(plan, scores, all_score_tables(plan, scores), FigureCache(folder.path))
    paper = PaperComparison()
    if config.published:
        paper = outputs.published.get(config.published, beside_published)(results)
    report = _report(results, paper, outputs)

    files = report.separate_files() | csv_files(scores, results.score_tables) | paper.files
    if report.sections["Results"]:
        files["tables.md"] = report.markdown_page()
    manifest = _manifest(plan)
    files[REPORT] = report.html_page(
        failures=[f"{cell} failed." for _, cell in plan.cells if cell.key in run.failures],
        config=_config_text(plan),
        manifest=manifest,
    )
    metrics = {name: config.metric(name) for name in scores.summary["metric"].unique()}
    manifest |= RunContext(config.control, report.notes, metrics).as_manifest()
    manifest |= results.figure_cache.as_manifest() | {"verdict": paper.verdict}
    is_partial = plan.is_narrowed or bool(plan.absent or run.failures)
    kept_note = folder.replace_run(files, manifest, is_partial=is_partial)

    remarks = report.remarks + _unused_captions(report)
    tables, paragraphs = paper.tables, [report.notes + remarks]
    if not paper.covers_the_run:
        tables = tables + report.sections["Results"]
        paragraphs += [[conclusion] for conclusion in report.conclusions]
    return WrittenRun(
        run, results, folder.path, report.title, tables, paragraphs, remarks, kept_note
    )


def _report(results: RunResults, paper: PaperComparison, outputs: OutputCatalog) -> Report:
    plan, config = results.plan, results.plan.config

    remarks = _control_remarks(plan) + _copies_remarks(plan)

    def made(key: str, kinds: dict[str, Output], names: list[str]) -> list[Any]:
        """Make the tables or figures of these kinds, and explain any that was asked for in vain."""
        every = []
        for name in names:
            of_this_kind = list(kinds[name].make(results))
            every += of_this_kind
            is_asked_for = key in config.model_fields_set and name in getattr(config, key)
            if is_asked_for and not of_this_kind:
                remarks.append(f"{key}: '{name}' is left out, as it needs {kinds[name].needs}.")
        return every

    # The tests are always written, though only shown if they are asked for.
    needs_tests = not all(outputs.tables[name].has_own_tests for name in config.tables)
    unasked = [name for name in _TESTS if needs_tests and name not in config.tables]
    return Report(
        name=plan.name,
        title=config.title or plan.name,
        leading_tables=paper.tables,
        sections={
            "More beside the paper": paper.details,
            "Results": made("tables", outputs.tables, config.tables),
            "Tests": made("tables", outputs.tables, unasked),
        },
        figures=made("figures", outputs.figures, config.figures),
        notes=_notes(plan) + paper.notes,
        conclusions=conclusions(results.score_tables) if needs_tests else [],
        layout=config.layout,
        remarks=remarks,
    )


def _control_remarks(plan: Plan) -> list[str]:
    """Say which method the others are tested against, where that may come as a surprise."""
    config, names = plan.config, [method.name for method in plan.methods]
    if len(names) < 2 or config.control in names:
        return []
    tested = f"The other methods are tested against the last one, '{names[-1]}'"
    if config.control:
        return [f"{tested}, since this run lacks the control '{config.control}'."]
    if config.methods[-1].sweep:
        return [f"{tested}, which merely ends a sweep. To choose another, name it under 'control'."]
    return []


def _copies_remarks(plan: Plan) -> list[str]:
    """A test row's copy among the training rows flatters some methods more than others."""
    if not any(protocol.gives_any_metric for protocol in plan.config.all_protocols):
        return []
    remarks = []
    for spec in plan.config.datasets:
        given = plan.inputs.get(spec.name)
        if not (spec.is_own and given) or given.splits or given.dataset.groups is not None:
            continue
        if (firsts := copy_groups(given.dataset.X)) is not None:
            n_copies = len(firsts) - len(set(firsts.tolist()))
            remarks.append(
                f"'{spec.name}' repeats {counted(n_copies, 'row')}, so a method may be tested on a "
                "row that it was trained on. To prevent it, give the dataset 'group_copies: true'."
            )
    return remarks


def _unused_captions(report: Report) -> list[str]:
    """Only now are the names known, and a finished run is not to be refused for a caption."""
    names = [table.name for table in report.tables] + [figure.name for figure in report.figures]
    return [
        f"layout.captions: No table or figure is called '{name}'. {suggestion(name, names)}"
        for name in report.layout.captions
        if name not in names
    ]


def _notes(plan: Plan) -> list[str]:
    """Return what must be said wherever the results appear."""
    methods_by_settings = defaultdict(list)
    for method in plan.methods:
        settings = [
            f"{name} " + " ".join(f"{key}={value}" for key, value in params.items())
            for name, params in method.per_dataset.items()
            if name in plan.inputs
        ]
        if settings:
            methods_by_settings["; ".join(settings)].append(method.name)
    notes = list(plan.config.notes)
    for text, names in methods_by_settings.items():
        verb = "were" if len(names) > 1 else "was"
        notes.append(f"{', '.join(names)} {verb} set per dataset: {text}.")
    if plan.config.pooled:
        notes.append("Each repeat's test folds are pooled, and scored as one.")
    return notes + plan.absence_notes()


def _manifest(plan: Plan) -> dict[str, Any]:
    versions = {"python": platform.python_version()}
    for package in _PACKAGES:
        with suppress(PackageNotFoundError):
            versions[package] = version(package)
    return {
        "config": plan.name,
        "datasets": {name: dataset.digest for name, dataset in plan.datasets.items()},
        "absent": list(plan.absent),
        "narrowed": plan.is_narrowed,
        "versions": versions,
        "git": _git_state([*(path.parent for path in plan.paths[:1]), Path.cwd()]),
    }


def _git_state(folders: list[Path]) -> dict[str, Any] | None:
    """Return the commit of the first folder that is in a repository, and whether it was edited."""

    def git(folder: Path, *arguments: str) -> str:
        command = ["git", "--no-optional-locks", "-C", str(folder), *arguments]
        done = subprocess.run(command, capture_output=True, check=True, timeout=_GIT_SECONDS)
        return done.stdout.decode(errors="replace").strip()

    for folder in folders:
        with suppress(OSError, subprocess.SubprocessError):  # no git, or no repository
            commit = git(folder, "rev-parse", "HEAD")
            edits = git(folder, "status", "--porcelain", "--untracked-files=no")
            return {"commit": commit, "has_uncommitted_changes": bool(edits)}
    return None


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
