"""Testing and reporting the scores in a file, as a run does its own."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.experiments.config.presentation import Presentation
from alcs_cdtm.experiments.metric_catalog import METRICS, Metric
from alcs_cdtm.io.formats.file import Reading
from alcs_cdtm.reporting.conclusions import conclusions
from alcs_cdtm.reporting.csv_files import statistics_files
from alcs_cdtm.reporting.documents import Picture, documents
from alcs_cdtm.reporting.figures.critical_difference import rank_diagram
from alcs_cdtm.reporting.figures.differences import difference_figure
from alcs_cdtm.reporting.figures.style import drawing_for
from alcs_cdtm.reporting.findings import Finding, find_among
from alcs_cdtm.reporting.grid import Grid, file_stem, markdown_page
from alcs_cdtm.reporting.html_page import html_page
from alcs_cdtm.reporting.output_folder import OutputFolder
from alcs_cdtm.reporting.run_context import RunContext
from alcs_cdtm.reporting.score_files import UNNAMED_METRIC, ScoreFile, read_scores
from alcs_cdtm.reporting.significance_tables import effects_grid, pairs_grid, tests_grid
from alcs_cdtm.reporting.tables import scores_grid
from alcs_cdtm.wording import listed

# Not report.html, which a run in the same folder would lose.
PAGE = "comparison.html"
MAX_TABLES = 200
_MOST_METHODS_IN_TERMINAL = 8


@dataclass(frozen=True)
class Choices:
    """What to compare. An empty list takes all that there is, but for times."""

    control: str | None = None
    lower_is_better: bool = False
    metrics: Sequence[str] = ()
    learner: str | None = None
    methods: Sequence[str] = ()
    skip_incomplete: bool = False
    columns: dict[str, str] = field(default_factory=dict)  # as `read_scores` takes them


@dataclass(frozen=True)
class Compared:
    """What is worth a place in the terminal, and where the rest was written."""

    grids: list[Grid]
    closing: list[str]  # the run's notes, then the results in words
    remarks: list[str]  # what was assumed
    folder: Path


def compare_table(
    path: Path, reading: Reading, choices: Choices, presentation: Presentation, out: Path | None
) -> Compared:
    file = read_scores(path, reading, choices.columns, allow_gaps=choices.skip_incomplete)
    context, layout = RunContext.beside(path), presentation.layout
    abouts = _metrics(path, file, choices, context)
    findings = list(_findings(path, file, abouts, choices, context, presentation))
    _check_testable(path, findings)
    scores, tests, shown = [scores_grid(finding) for finding in findings], [], []
    for finding in findings:
        if paired := finding.paired:
            grids = [make(finding, paired) for make in (tests_grid, effects_grid, pairs_grid)]
            tests += grids
            shown += grids if len(paired.methods) <= _MOST_METHODS_IN_TERMINAL else grids[:-1]
    with drawing_for(layout):
        pictures = list(_pictures(findings, " ".join(context.notes)))
    title, notes, words = f"The methods in {path.name}", context.notes, conclusions(findings)
    files = statistics_files(findings)
    files |= documents(scores + tests, pictures, words, notes=notes, study=path.stem, layout=layout)
    files["comparison.md"] = markdown_page(title, scores + tests, notes, words).encode()
    files[PAGE] = html_page(
        title=title,
        notes=notes,
        conclusions=words,
        sections={"Results": scores, "Tests": tests},
        pictures=pictures,
    )
    folder = OutputFolder(out or Path("results") / file_stem("compare", path.stem), [path])
    folder.write(files)
    return Compared(shown, [*notes, *words], file.remarks, folder.path)


def _pictures(findings: list[Finding], footnote: str) -> Iterator[Picture]:
    for finding in findings:
        yield from rank_diagram(finding, footnote)
        yield from difference_figure(finding, footnote)


def _metrics(
    path: Path, file: ScoreFile, choices: Choices, context: RunContext
) -> dict[str, Metric]:
    """Describe each metric to be compared, and remark on a direction that had to be assumed."""
    summary = file.scores.summary
    present = list(summary["metric"].unique())
    known = {
        name: about
        for name in present
        if (about := context.metrics.get(name) or METRICS.get(name.casefold()))
    }
    untimed = [name for name in present if name not in known or not known[name].is_time]
    names = [_match(path, "metric", name, present) for name in choices.metrics]
    names = names or untimed or present
    unknown = [name for name in names if name not in known]
    if choices.lower_is_better and not unknown:
        for name in (name for name in names if known[name].higher_is_better):
            raise InputError(f"Higher is better for '{name}'. Leave out `lower_is_better`.")
    if not choices.lower_is_better and (assumed := [n for n in unknown if n != UNNAMED_METRIC]):
        file.remarks.append(
            f"Assumed that higher is better for {listed(assumed)}. Where it is not, give "
            "`lower_is_better`, with `metrics` to choose which."
        )
    abouts = {}
    for name in names:
        is_higher = known[name].higher_is_better if name in known else not choices.lower_is_better
        shown = name.capitalize() if name == UNNAMED_METRIC else name
        title = f"{shown} ({'higher' if is_higher else 'lower'} is better)"
        # Another tool's "accuracy" need not be in per cent, so only the direction carries over.
        decimals = _decimals(summary.loc[summary["metric"] == name, "mean"])
        is_ours = file.is_ours and name in known
        abouts[name] = known[name] if is_ours else Metric(title, decimals, is_higher)
    return abouts


def _decimals(means: pd.Series) -> int:
    """Return as many decimals as the scores were written with, up to four significant digits."""
    sizes = means[np.isfinite(means) & (means != 0)].abs()
    most = int(np.clip(3 - np.floor(np.log10(sizes.median())), 1, 12)) if len(sizes) else 2
    exact = (n for n in range(1, most) if np.allclose(sizes.round(n), sizes, rtol=1e-9, atol=0))
    return next(exact, most)


def _findings(
    path: Path,
    file: ScoreFile,
    abouts: dict[str, Metric],
    choices: Choices,
    context: RunContext,
    presentation: Presentation,
) -> Iterator[Finding]:
    summary = file.scores.summary
    summary = summary[summary["metric"].isin(abouts)]
    if choices.learner is not None:
        learner = _match(path, "learner", choices.learner, summary["learner"].unique())
        summary = summary[summary["learner"] == learner]
    if choices.methods:
        kept = [
            _match(path, "method", name, summary["method"].unique()) for name in choices.methods
        ]
        summary = summary[summary["method"].isin(kept)]
    control = context.control or ""
    if choices.control:
        control = _match(path, "method", choices.control, summary["method"].unique())
    tables = summary.groupby(["learner", "metric"], sort=False)
    if tables.ngroups > MAX_TABLES:
        raise InputError(
            f"{path} holds {tables.ngroups:,} tables, and at most {MAX_TABLES} are compared at "
            "once. Choose some with `metrics` or `learner`."
        )
    for (learner, metric), rows in tables:
        methods = list(rows["method"].unique())
        if choices.control and control not in methods:
            raise InputError(
                f"'{control}' has no {metric}{f' under {learner}' * bool(learner)} in {path}. "
                "Choose other tables with `metrics` or `learner`."
            )
        finding = find_among(
            file.scores,
            (learner, metric),
            abouts[metric],
            datasets=list(rows["dataset"].unique()),
            methods=methods,
            control=control if control in methods else methods[-1],
            presentation=presentation,
        )
        if not choices.skip_incomplete:
            _refuse_gaps(path, finding)
        yield finding


def _match(path: Path, kind: str, name: str, present: Iterable[str]) -> str:
    """Return the file's spelling of a name."""
    spellings = {each.casefold(): each for each in present} | {each: each for each in present}
    found = spellings.get(name, spellings.get(name.casefold()))
    if found is None:
        raise InputError(f"{path} has no {kind} '{name}'. {suggestion(name, present)}")
    return found


def _refuse_gaps(path: Path, finding: Finding) -> None:
    means = finding.means
    for row, column in zip(*means.isna().to_numpy().nonzero(), strict=True):
        under = f" under {finding.learner}" * bool(finding.learner)
        if finding.runs is not None and finding.runs.iat[row, column] > 0:
            under += " in some folds that the others have"
        raise InputError(
            f"{path} has no {finding.metric} for '{means.columns[column]}' on '{means.index[row]}'"
            f"{under}. Paired tests need every cell, so add it, or give `skip_incomplete` to leave "
            "out the dataset."
        )


def _check_testable(path: Path, findings: list[Finding]) -> None:
    if not any(finding.paired for finding in findings):
        raise InputError(
            f"{path} needs two or more methods, with scores on two or more datasets or on each "
            "fold of one (in a column called fold)."
        )
    titles = {"": "no name", "comparison": "the report", "conclusions": "the conclusions"}
    for finding in findings:
        if (other := titles.get(finding.name.casefold())) is not None:
            raise InputError(
                f"{path}: the files of '{finding.title}' would have the name of those for "
                f"'{other}'. Give it a name of its own, which differs in a letter or a digit."
            )
        titles[finding.name.casefold()] = finding.title
