"""The tables of tests, effect sizes and pairs."""

from collections.abc import Iterator

from alcs_cdtm.reporting import phrases
from alcs_cdtm.reporting.comparisons import (
    MAX_DATASETS_FOR_EFFECTS,
    MAX_METHODS_IN_PAIRS,
    FoldComparison,
    PairedScores,
    RankComparison,
)
from alcs_cdtm.reporting.phrases import p_text
from alcs_cdtm.reporting.score_tables import RunResults, ScoreTable
from alcs_cdtm.reporting.text_table import TextTable
from alcs_cdtm.wording import counted


def tests_tables(results: RunResults) -> Iterator[TextTable]:
    return (tests_table(each, each.paired) for each in results.score_tables if each.paired)


def effects_tables(results: RunResults) -> Iterator[TextTable]:
    return (effects_table(each, each.paired) for each in results.score_tables if each.paired)


def pairs_tables(results: RunResults) -> Iterator[TextTable]:
    return (pairs_table(each, each.paired) for each in results.score_tables if each.paired)


def tests_table(score_table: ScoreTable, paired: RankComparison | FoldComparison) -> TextTable:
    name, title = (
        f"tests_{score_table.name}",
        f"Tests against {paired.control}. {score_table.title}",
    )
    if isinstance(paired, RankComparison):
        return _rank_tests(paired, name, title)
    return _fold_tests(paired, name, title, score_table.decimals)


def _rank_tests(comparison: RankComparison, name: str, title: str) -> TextTable:
    rows, best_counts = [], comparison.best_counts
    for method, rank in comparison.mean_ranks.items():
        row = [method, f"{rank:.2f}", f"{best_counts[method]:.1f}"]
        if method == comparison.control:
            rows.append([*row, "control", "", "", ""])
            continue
        holm, pair = comparison.holm[method], comparison.against_control[method]
        wilcoxon = pair.result.test
        row += [f"{holm.statistic:.2f}", p_text(holm.p_value)]
        row += [f"{p_text(wilcoxon.p_value)} ({wilcoxon.distribution})", p_text(pair.holm_p)]
        rows.append(row)
    header = ["Method", "Mean rank", "Best on", "z", "Holm p", "Wilcoxon p", "Wilcoxon-Holm p"]
    notes = [
        phrases.friedman_text(comparison),
        "Tests are two-sided. z compares mean ranks; above 0, the control is ahead.",
    ]
    return TextTable(name, title, header, rows, notes=notes)


def _fold_tests(folds: FoldComparison, name: str, title: str, decimals: int) -> TextTable:
    rows, means = [], folds.best_first
    for method in folds.methods:
        row = [method, phrases.number_text(means[method], decimals)]
        if pair := folds.against_control.get(method):
            test = pair.result.test
            row += [phrases.number_text(test.statistic, 2), p_text(test.p_value)]
            rows.append([*row, p_text(pair.holm_p)])
        else:
            rows.append([*row, "control", "", ""])
    note = (
        f"Corrected resampled t-test, two-sided, on {folds.n_rows:,} scores from "
        f"{folds.design}. With t above 0, the control is ahead."
    )
    return TextTable(name, title, ["Method", "Mean", "t", "p", "Holm p"], rows, notes=[note])


def effects_table(score_table: ScoreTable, paired: PairedScores) -> TextTable:
    has_ranks = isinstance(paired, RankComparison)
    rows = []
    for other, pair in paired.against_control.items():
        difference, chances = pair.result.difference, paired.chances[other]
        counts = phrases.counts_text(pair)
        row = [other, phrases.marked(counts, pair if score_table.layout.marks else None)]
        if difference:
            value, low, high = (
                phrases.number_text(each, score_table.decimals) for each in difference
            )
            row += [value, f"[{low}, {high}]"]
        else:
            row += ["-", "-"]
        if has_ranks:
            row.append(f"{pair.result.rank_biserial:z.2f}")
        rows.append(row + ([*map(phrases.chance_text, chances)] if chances else ["-"] * 3))
    header = ["Against", "Win/tie/loss", paired.difference_title.capitalize()]
    header.append(phrases.level_text(paired))
    if has_ranks:
        header.append("r")
    header += ["Better", "Equiv.", "Worse"]
    return TextTable(
        f"effects_{score_table.name}",
        f"{paired.control} against each other method. {score_table.title}",
        header,
        rows,
        notes=list(_effects_notes(paired, score_table.layout.marks)),
    )


def _effects_notes(paired: PairedScores, has_marks: bool) -> Iterator[str]:
    yield (
        f"Wins are those of {paired.control}, over {paired.n_rows:,} {paired.unit}s. A difference "
        f"is its score minus the other's; {'higher' if paired.higher_is_better else 'lower'} is "
        "better. Intervals are not adjusted."
    )
    if isinstance(paired, RankComparison):
        yield "The median is the Hodges-Lehmann estimate, and r the rank-biserial correlation."
        estimates = [pair.result.difference for pair in paired.against_control.values()]
        if all(estimate and not phrases.has_bounds(estimate) for estimate in estimates):
            yield "The datasets are too few to bound an interval."
        if paired.n_datasets > MAX_DATASETS_FOR_EFFECTS:
            yield f"Medians and probabilities take at most {MAX_DATASETS_FOR_EFFECTS:,} datasets."
    yield (
        f"The last three columns are the probabilities for {paired.control} from "
        f"{paired.bayesian_title}; {phrases.rope_text(paired)}."
    )
    if has_marks and any(pair.significant_lead for pair in paired.against_control.values()):
        yield phrases.marks_text(paired)


def pairs_table(score_table: ScoreTable, paired: PairedScores) -> TextTable:
    """Return a square of the methods, with counts above its diagonal and p-values below."""
    name, title = f"pairs_{score_table.name}", f"Every pair of methods. {score_table.title}"
    if not paired.all_pairs:
        limit = f"All pairs are tested for at most {MAX_METHODS_IN_PAIRS} methods."
        return TextTable(name, title, ["Methods"], [[str(len(paired.methods))]], notes=[limit])
    has_marks = score_table.layout.marks
    cells = {}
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
        f"{counted(len(paired.all_pairs), 'pair')}."
    ]
    if has_marks and any(pair.significant_lead for pair in paired.all_pairs):
        notes.append(
            f"The row is {phrases.WORSE} worse or {phrases.BETTER} better than the column, at "
            f"{paired.alpha:g}."
        )
    header = ["Method", *(f"({place + 1})" for place in range(len(methods)))]
    return TextTable(name, title, header, rows, notes=notes)


def wilcoxon_tables(results: RunResults) -> Iterator[TextTable]:
    """Put the Wilcoxon p-values of several metrics side by side."""
    tested = {each: each.comparison for each in results.score_tables if each.comparison}
    if not tested:
        return
    first = next(iter(tested.values()))
    learners_differ = len({score_table.metric for score_table in tested}) < len(tested)
    used = {test.distribution for each in tested.values() for test in each.wilcoxon.values()}
    yield TextTable(
        "wilcoxon",
        f"Wilcoxon signed-rank p-values against {first.control}",
        [
            "Method",
            *(
                f"{each.metric} {each.learner}" if learners_differ else each.metric
                for each in tested
            ),
        ],
        [
            [method, *(p_text(each.wilcoxon[method].p_value) for each in tested.values())]
            for method in first.wilcoxon
        ],
        footer=[["Datasets", *(str(each.n_datasets) for each in tested.values())]],
        notes=[f"Two-sided, from the {' or '.join(sorted(used))} distribution; not adjusted."],
    )
