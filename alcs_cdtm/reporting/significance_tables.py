"""The tables of tests, effect sizes and pairs."""

from collections.abc import Iterator

from alcs_cdtm.reporting import phrases
from alcs_cdtm.reporting.comparison import MAX_DATASETS_FOR_EFFECTS, Comparison
from alcs_cdtm.reporting.findings import Finding, Results
from alcs_cdtm.reporting.fold_comparison import FoldComparison
from alcs_cdtm.reporting.grid import Grid
from alcs_cdtm.reporting.pairs import MAX_METHODS_IN_PAIRS, PairedScores
from alcs_cdtm.reporting.phrases import p_text


def tests_grids(results: Results) -> Iterator[Grid]:
    return (tests_grid(f, f.paired) for f in results.findings if f.paired)


def effects_grids(results: Results) -> Iterator[Grid]:
    return (effects_grid(f, f.paired) for f in results.findings if f.paired)


def pairs_grids(results: Results) -> Iterator[Grid]:
    return (pairs_grid(f, f.paired) for f in results.findings if f.paired)


def tests_grid(finding: Finding, paired: Comparison | FoldComparison) -> Grid:
    name, title = f"tests_{finding.name}", f"Tests against {paired.control}. {finding.title}"
    if isinstance(paired, Comparison):
        return _rank_tests(paired, name, title)
    return _fold_tests(paired, name, title, finding.decimals)


def _rank_tests(comparison: Comparison, name: str, title: str) -> Grid:
    rows, best_counts = [], comparison.best_counts
    for method, rank in comparison.mean_ranks.items():
        row = [method, f"{rank:.2f}", f"{best_counts[method]:.1f}"]
        if method == comparison.control:
            rows.append([*row, "control", "", "", ""])
            continue
        holm, pair = comparison.holm[method], comparison.against_control[method]
        wilcoxon = pair.outcome.test
        row += [f"{holm.statistic:.2f}", p_text(holm.p_value)]
        row += [f"{p_text(wilcoxon.p_value)} ({wilcoxon.distribution})", p_text(pair.holm_p)]
        rows.append(row)
    header = ["Method", "Mean rank", "Best on", "z", "Holm p", "Wilcoxon p", "Wilcoxon-Holm p"]
    notes = [
        phrases.friedman_text(comparison),
        "Tests are two-sided. z compares mean ranks; above 0, the control is ahead.",
    ]
    return Grid(name, title, header, rows, notes=notes)


def _fold_tests(folds: FoldComparison, name: str, title: str, decimals: int) -> Grid:
    rows, means = [], folds.best_first
    for method in folds.methods:
        row = [method, phrases.number_text(means[method], decimals)]
        if pair := folds.against_control.get(method):
            test = pair.outcome.test
            row += [phrases.number_text(test.statistic, 2), p_text(test.p_value)]
            rows.append([*row, p_text(pair.holm_p)])
        else:
            rows.append([*row, "control", "", ""])
    note = (
        f"Corrected resampled t-test, two-sided, on {folds.n_rows:,} scores from "
        f"{folds.n_folds}-fold cross-validation. With t above 0, the control is ahead."
    )
    return Grid(name, title, ["Method", "Mean", "t", "p", "Holm p"], rows, notes=[note])


def effects_grid(finding: Finding, paired: PairedScores) -> Grid:
    has_ranks, rows = isinstance(paired, Comparison), []
    for other, pair in paired.against_control.items():
        difference, chances = pair.outcome.difference, paired.chances[other]
        counts = phrases.counts_text(pair)
        row = [other, phrases.marked(counts, pair if finding.presentation.layout.marks else None)]
        if difference:
            value, low, high = (phrases.number_text(each, finding.decimals) for each in difference)
            row += [value, f"[{low}, {high}]"]
        else:
            row += ["-", "-"]
        if has_ranks:
            row.append(f"{pair.outcome.rank_biserial:z.2f}")
        rows.append(row + ([*map(phrases.chance_text, chances)] if chances else ["-"] * 3))
    header = ["Against", "Win/tie/loss", paired.difference_title.capitalize()]
    header += [phrases.level_text(paired), *["r"] * has_ranks, "Better", "Equiv.", "Worse"]
    return Grid(
        f"effects_{finding.name}",
        f"{paired.control} against each other method. {finding.title}",
        header,
        rows,
        notes=list(_effects_notes(paired, finding.presentation.layout.marks)),
    )


def _effects_notes(paired: PairedScores, has_marks: bool) -> Iterator[str]:
    yield (
        f"Wins are those of {paired.control}, over {paired.n_rows:,} {paired.unit}s. A difference "
        f"is its score minus the other's; {'higher' if paired.higher_is_better else 'lower'} is "
        "better. Intervals are not adjusted."
    )
    if isinstance(paired, Comparison):
        yield "The median is the Hodges-Lehmann estimate, and r the rank-biserial correlation."
        estimates = [pair.outcome.difference for pair in paired.against_control.values()]
        if all(estimate and not phrases.has_bounds(estimate) for estimate in estimates):
            yield "The datasets are too few to bound an interval."
        if paired.n_datasets > MAX_DATASETS_FOR_EFFECTS:
            yield f"Medians and probabilities take at most {MAX_DATASETS_FOR_EFFECTS:,} datasets."
    yield (
        f"The last three columns are the probabilities for {paired.control} from "
        f"{paired.bayesian_title}; {phrases.rope_text(paired)}."
    )
    if has_marks and any(pair.verdict for pair in paired.against_control.values()):
        yield phrases.marks_text(paired)


def pairs_grid(finding: Finding, paired: PairedScores) -> Grid:
    """Return a square of the methods, with counts above its diagonal and p-values below."""
    name, title = f"pairs_{finding.name}", f"Every pair of methods. {finding.title}"
    if not paired.all_pairs:
        limit = f"All pairs are tested for at most {MAX_METHODS_IN_PAIRS} methods."
        return Grid(name, title, ["Methods"], [[str(len(paired.methods))]], notes=[limit])
    has_marks, cells = finding.presentation.layout.marks, {}
    for pair in paired.all_pairs:
        cells[pair.method, pair.other] = phrases.counts_text(pair)
        p_value = "< 0.001" if pair.holm_p < 0.001 else f"{pair.holm_p:.3f}"
        cells[pair.other, pair.method] = phrases.marked(p_value, pair if has_marks else None)
    methods = paired.methods
    rows = [
        [f"({place}) {method}", *(cells.get((method, other), "") for other in methods)]
        for place, method in enumerate(methods, start=1)
    ]
    notes = [
        f"Above the diagonal: the row's wins/ties/losses over {paired.n_rows:,} {paired.unit}s. "
        f"Below: two-sided p from {paired.test_title}, with Holm's correction for "
        f"{len(paired.all_pairs):,} pair{'s' * (len(methods) > 2)}."
    ]
    if has_marks and any(pair.verdict for pair in paired.all_pairs):
        notes.append(
            f"The row is {phrases.WORSE} worse or {phrases.BETTER} better than the column, at "
            f"{paired.alpha:g}."
        )
    header = ["Method", *(f"({place + 1})" for place in range(len(methods)))]
    return Grid(name, title, header, rows, notes=notes)


def wilcoxon_grids(results: Results) -> Iterator[Grid]:
    """Put the Wilcoxon p-values of several metrics side by side."""
    tested = {f: f.comparison for f in results.findings if f.comparison}
    if not tested:
        return
    first = next(iter(tested.values()))
    learners_differ = len({finding.metric for finding in tested}) < len(tested)
    used = {test.distribution for each in tested.values() for test in each.wilcoxon.values()}
    yield Grid(
        "wilcoxon",
        f"Wilcoxon signed-rank p-values against {first.control}",
        ["Method", *(f"{f.metric} {f.learner}" if learners_differ else f.metric for f in tested)],
        [
            [method, *(p_text(each.wilcoxon[method].p_value) for each in tested.values())]
            for method in first.wilcoxon
        ],
        footer=[["Datasets", *(str(each.n_datasets) for each in tested.values())]],
        notes=[f"Two-sided, from the {' or '.join(sorted(used))} distribution; not adjusted."],
    )
