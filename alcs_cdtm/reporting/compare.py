"""The work of `compare`: testing and reporting the scores in a file, as a run does its own."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.io.formats.file import ReadOptions
from alcs_cdtm.reporting.conclusions import conclusions
from alcs_cdtm.reporting.csv_files import statistics_files
from alcs_cdtm.reporting.figures.critical_difference import rank_diagram
from alcs_cdtm.reporting.figures.differences import difference_figure
from alcs_cdtm.reporting.figures.style import drawing_for
from alcs_cdtm.reporting.output_folder import OutputFolder, RunContext
from alcs_cdtm.reporting.report import FigureFiles, Report
from alcs_cdtm.reporting.score_files import UNNAMED_METRIC, ScoreFile, read_scores
from alcs_cdtm.reporting.score_tables import ScoreTable, tabulate_scores
from alcs_cdtm.reporting.significance_tables import effects_table, pairs_table, tests_table
from alcs_cdtm.reporting.tables import means_table
from alcs_cdtm.reporting.text_table import TextTable, file_stem
from alcs_cdtm.runner.config.presentation import Presentation
from alcs_cdtm.runner.metric_catalog import METRICS, Metric
from alcs_cdtm.wording import listed

# Not report.html, which a run in the same folder would lose.
PAGE = "comparison.html"
MAX_TABLES = 200
_MOST_METHODS_IN_TERMINAL = 8


@dataclass(frozen=True)
class CompareOptions:
    """What to compare. An empty list takes all that there is, but for times."""

    control: str | None = None
    lower_is_better: bool = False
    metrics: Sequence[str] = ()
    learner: str | None = None
    methods: Sequence[str] = ()
    skip_incomplete: bool = False
    columns: dict[str, str] = field(default_factory=dict)  # as `read_scores` takes them


@dataclass(frozen=True)
class WrittenComparison:
    """What is worth a place in the terminal, and where the rest was written."""

    tables: list[TextTable]
    closing: list[str]  # the run's notes, then the results in words
    remarks: list[str]  # what was assumed
    folder: Path


def compare_files(
    paths: Sequence[Path],
    reading: ReadOptions,
    options: CompareOptions,
    presentation: Presentation,
    out: Path | None,
) -> WrittenComparison:
    file = read_scores(paths, reading, options.columns, allow_gaps=options.skip_incomplete)
    context, layout = _joined_context(paths), presentation.layout
    source, stem = " with ".join(map(str, paths)), file_stem(*(path.stem for path in paths))
    metric_infos = _metrics(source, file, options, context)
    score_tables = list(_score_tables(source, file, metric_infos, options, context, presentation))
    _check_testable(source, score_tables)
    file.remarks += [remark for each in score_tables for remark in _infinite_scores(each)]
    tests, shown = [], []
    for score_table in score_tables:
        if paired := score_table.paired:
            against_control = [tests_table(score_table, paired), effects_table(score_table, paired)]
            all_pairs = pairs_table(score_table, paired)
            tests += [*against_control, all_pairs]
            shown += against_control
            if len(paired.methods) <= _MOST_METHODS_IN_TERMINAL:
                shown.append(all_pairs)
    with drawing_for(layout):
        figures = list(_figures(score_tables, " ".join(context.notes)))
    report = Report(
        name=paths[0].stem if len(paths) == 1 else stem,
        title=f"The methods in {listed(path.name for path in paths)}",
        sections={"Results": [means_table(each) for each in score_tables], "Tests": tests},
        figures=figures,
        notes=context.notes,
        conclusions=conclusions(score_tables),
        layout=layout,
        remarks=[remark.replace("`", "") for remark in file.remarks],
    )
    files = statistics_files(score_tables) | report.separate_files()
    files |= {"comparison.md": report.markdown_page(), PAGE: report.html_page()}
    folder = OutputFolder(out or Path("results") / file_stem("compare", stem), list(paths))
    folder.write(files)
    return WrittenComparison(shown, [*report.notes, *report.conclusions], file.remarks, folder.path)


def _joined_context(paths: Sequence[Path]) -> RunContext:
    """Keep the notes and the metrics of every run, and the last control that one of them names."""
    contexts = [RunContext.beside(path) for path in paths]
    controls = [each.control for each in contexts if each.control]
    notes = list(dict.fromkeys(note for each in contexts for note in each.notes))
    metrics = {name: metric for each in contexts for name, metric in each.metrics.items()}
    return RunContext(controls[-1] if controls else None, notes, metrics)


def _infinite_scores(score_table: ScoreTable) -> Iterator[str]:
    """An infinite score is often a failed run, which must not win or lose without a word."""
    means = score_table.means.stack()
    best = np.inf if score_table.higher_is_better else -np.inf
    for value, place in ((best, "first"), (-best, "last")):
        cells = [f"{method} on {dataset}" for dataset, method in means.index[means == value]]
        if cells:
            yield (
                f"An infinite {score_table.metric} ranks {place}: {listed(cells)}. If it stands "
                "for a run that failed, empty its cell and give `skip_incomplete`."
            )


def _figures(score_tables: list[ScoreTable], footnote: str) -> Iterator[FigureFiles]:
    for score_table in score_tables:
        yield from rank_diagram(score_table, footnote)
        yield from difference_figure(score_table, footnote)


def _metrics(
    source: str, file: ScoreFile, options: CompareOptions, context: RunContext
) -> dict[str, Metric]:
    """Describe each metric to be compared, and remark on a direction that had to be assumed."""
    summary = file.scores.summary
    present = list(summary["metric"].unique())
    known = {
        name: metric_info
        for name in present
        if (metric_info := context.metrics.get(name) or METRICS.get(name.casefold()))
    }
    untimed = [name for name in present if name not in known or not known[name].is_time]
    names = [_match(source, "metric", name, present) for name in options.metrics]
    names = names or untimed or present
    unknown = [name for name in names if name not in known]
    if options.lower_is_better and not unknown:
        for name in names:
            if known[name].higher_is_better:
                raise InputError(f"Higher is better for '{name}'. Leave out `lower_is_better`.")
    if not options.lower_is_better and (assumed := [n for n in unknown if n != UNNAMED_METRIC]):
        file.remarks.append(
            f"Assumed that higher is better for {listed(assumed)}. Where it is not, give "
            "`lower_is_better`, with `metrics` to choose which."
        )
    metric_infos = {}
    for name in names:
        is_higher = known[name].higher_is_better if name in known else not options.lower_is_better
        shown = name.capitalize() if name == UNNAMED_METRIC else name
        title = f"{shown} ({'higher' if is_higher else 'lower'} is better)"
        # Another tool's "accuracy" need not be in per cent, so only the direction carries over.
        decimals = _decimals(summary.loc[summary["metric"] == name, "mean"])
        is_ours = file.is_ours and name in known
        metric_infos[name] = known[name] if is_ours else Metric(title, decimals, is_higher)
    return metric_infos


def _decimals(means: pd.Series) -> int:
    """Return as many decimals as the scores were written with, up to four significant digits."""
    sizes = means[np.isfinite(means) & (means != 0)].abs()
    most = int(np.clip(3 - np.floor(np.log10(sizes.median())), 1, 12)) if len(sizes) else 2
    exact = (n for n in range(1, most) if np.allclose(sizes.round(n), sizes, rtol=1e-9, atol=0))
    return next(exact, most)


def _score_tables(
    source: str,
    file: ScoreFile,
    metric_infos: dict[str, Metric],
    options: CompareOptions,
    context: RunContext,
    presentation: Presentation,
) -> Iterator[ScoreTable]:
    summary = file.scores.summary
    summary = summary[summary["metric"].isin(metric_infos)]
    if options.learner is not None:
        learner = _match(source, "learner", options.learner, summary["learner"].unique())
        summary = summary[summary["learner"] == learner]
    if options.methods:
        kept = [
            _match(source, "method", name, summary["method"].unique()) for name in options.methods
        ]
        summary = summary[summary["method"].isin(kept)]
    control = context.control or ""
    if options.control:
        control = _match(source, "method", options.control, summary["method"].unique())
    tables = summary.groupby(["learner", "metric"], sort=False)
    if tables.ngroups > MAX_TABLES:
        raise InputError(
            f"{source} holds {tables.ngroups:,} tables, and at most {MAX_TABLES} are compared at "
            "once. Choose some with `metrics` or `learner`."
        )
    for (learner, metric), rows in tables:
        methods = list(rows["method"].unique())
        if options.control and control not in methods:
            under = f" under {learner}" if learner else ""
            raise InputError(
                f"'{control}' has no {metric}{under} in {source}. "
                "Choose other tables with `metrics` or `learner`."
            )
        score_table = tabulate_scores(
            file.scores,
            learner,
            metric,
            metric_infos[metric],
            datasets=list(rows["dataset"].unique()),
            methods=methods,
            control=control if control in methods else methods[-1],
            presentation=presentation,
        )
        if not options.skip_incomplete:
            _refuse_gaps(source, score_table)
        yield score_table


def _match(source: str, kind: str, name: str, present: Iterable[str]) -> str:
    """Return the file's spelling of a name."""
    spellings = {each.casefold(): each for each in present} | {each: each for each in present}
    found = spellings.get(name, spellings.get(name.casefold()))
    if found is None:
        raise InputError(f"{source} has no {kind} '{name}'. {suggestion(name, present)}")
    return found


def _refuse_gaps(source: str, score_table: ScoreTable) -> None:
    means = score_table.means
    for row, column in zip(*means.isna().to_numpy().nonzero(), strict=True):
        under = f" under {score_table.learner}" if score_table.learner else ""
        if score_table.runs is not None and score_table.runs.iat[row, column] > 0:
            under += " in some folds that the others have"
        raise InputError(
            f"{source} has no {score_table.metric} for '{means.columns[column]}' on "
            f"'{means.index[row]}'{under}. Paired tests need every cell, so add it, or give "
            "`skip_incomplete` to leave out the dataset."
        )


def _check_testable(source: str, score_tables: list[ScoreTable]) -> None:
    if not any(score_table.paired for score_table in score_tables):
        raise InputError(
            f"{source} needs two or more methods, with scores on two or more datasets or on each "
            "fold of one (in a column called fold)."
        )
    titles = {"": "no name", "comparison": "the report", "conclusions": "the conclusions"}
    for score_table in score_tables:
        if (other := titles.get(score_table.name.casefold())) is not None:
            raise InputError(
                f"{source}: the files of '{score_table.title}' would have the name of those for "
                f"'{other}'. Give it a name of its own, which differs in a letter or a digit."
            )
        titles[score_table.name.casefold()] = score_table.title
