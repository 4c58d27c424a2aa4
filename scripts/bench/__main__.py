"""Print the manual's tables of speed. WORDS keep only the lines that hold one of them."""

import warnings
from collections.abc import Callable
from functools import partial

import click
from joblib import cpu_count
from tabulate import tabulate
from tqdm import tqdm

from alcs_cdtm.notes import NoteWarning
from scripts.bench import commands, jobs, page, saved_model, study, text
from scripts.bench.measure import Job, measure

# The name of our job and of the peer's, then the two jobs.
RACES: list[tuple[str, str, Job, Job]] = [
    ("ALCS, Pendigits", "pydpc.Cluster", partial(jobs.select, "ALCS"), jobs.pydpc_cluster),
    (
        "BalancedCover, Pendigits",
        "MaxHerding",
        partial(jobs.select, "BalancedCover"),
        partial(jobs.select, "MaxHerding"),
    ),
    ("MAED, Pendigits", "its dense form", partial(jobs.select, "MAED"), jobs.dense_maed),
    (
        "Table 4's learning curves",
        "OneVsRestClassifier",
        partial(jobs.table4, use_wrapper=False),
        partial(jobs.table4, use_wrapper=True),
    ),
    (
        "Sweep, 100,000 rows",
        "TunedThresholdClassifierCV",
        partial(jobs.fit_rule, "Sweep", 100_000, prefit=True),
        partial(jobs.tuned_threshold, 100_000, lean=False),
    ),
    (
        "Sweep, 100,000 rows",
        "the same, with our lean scorer",
        partial(jobs.fit_rule, "Sweep", 100_000, prefit=True),
        partial(jobs.tuned_threshold, 100_000, lean=True),
    ),
]
# A method, its job, and its rows at 1×.
GROWTH = [
    ("ALCS", jobs.select, 10_000),
    ("ALEC", jobs.select, 5_000),
    ("HSAL", jobs.select, 5_000),
    ("BalancedCover", jobs.select, 100_000),
    ("CDTM", jobs.fit_rule, 10_000),
    ("LocalThreshold", jobs.fit_rule, 10_000),
    ("Sweep", jobs.fit_rule, 100_000),
]
THREADED = [("ALCS", 30_000), ("ALEC", 30_000), ("BalancedCover", 300_000)]
LABELLED = [
    ("label, 100,000 × 20", 100_000, 20),
    ("label, 1,000,000 × 20", 1_000_000, 20),
    ("label, 20,000 × 768", 20_000, 768),
]
PREDICTED = [("predict, 17,000 × 20", 17_000, 20), ("predict, 20 × 10,000", 20, 10_000)]
TRAINED = [("predict, training on 1,000,000 × 20", 1_000_000, 20)]
ASKED = [("DoubtCover, 100,000 × 20", 100_000, 20)]
PRESSED = [("The page, 100,000 × 20", 100_000, 20)]
JOURNALS = [
    ("A journal of 5,000 answers", 100_000, 5000),
    ("A journal of 50,000 answers", 100_000, 50_000),
]
JOURNAL_HEADER = ["On 100,000 × 20", "Median answer, s", "Longest answer", "Longest undo"]
WAITS = ["Median s", "95th percentile", "Longest"]
COMMAND_HEADER = ["Command", "Peer", "Our s", "Peer's s", "Ratio", "Our MiB", "Peer's MiB", "Ratio"]


def race(name: str, peer_name: str, our_job: Job, peer_job: Job) -> list[str]:
    ours, peer = measure(our_job), measure(peer_job)
    times = [f"{ours.seconds:.3g}", f"{peer.seconds:.3g}", f"{peer.seconds / ours.seconds:.1f}"]
    return [name, peer_name, *times, f"{ours.mib:,.0f}", f"{peer.mib:,.0f}"]


def growth(method: str, job: Callable[..., jobs.Call], n_rows: int) -> list[str]:
    costs = [measure(partial(job, method, factor * n_rows)) for factor in (1, 3, 10)]
    seconds, mib = (f"{cost.seconds:.3g}" for cost in costs), (f"{c.mib:,.0f}" for c in costs)
    return [method, f"{n_rows:,}", " / ".join(seconds), " / ".join(mib)]


def threaded(method: str, n_rows: int) -> list[str]:
    one, many = (measure(partial(jobs.select, method, n_rows), n).seconds for n in (1, cpu_count()))
    return [method, f"{n_rows:,}", f"{one:.3g}", f"{many:.3g}", f"{one / many:.2f}"]


@click.command(help=__doc__)
@click.argument("words", nargs=-1)
def main(words: tuple[str, ...]) -> None:
    warnings.simplefilter("ignore", NoteWarning)
    tables = [
        (commands.label, LABELLED, COMMAND_HEADER),
        (commands.predict, PREDICTED, COMMAND_HEADER),
        (commands.train, TRAINED, COMMAND_HEADER),
        (saved_model.applying, saved_model.APPLIED, COMMAND_HEADER),
        (commands.waiting, ASKED, ["Next question", *WAITS]),
        (page.key_to_row, PRESSED, ["From key to row", *WAITS]),
        (page.many_answers, JOURNALS, JOURNAL_HEADER),
        (text.encoding, text.ENCODED, text.ENCODING_HEADER),
        (text.labelling, text.LABELLED, text.LABELLING_HEADER),
        (study.cheap_cells, [("A study of 1,000 cells", 20)], study.HEADER),
        (study.curves, [("40 curves of 181 steps", 40)], study.CURVE_HEADER),
        (race, RACES, ["Ours", "Peer", "Our s", "Peer's s", "Ratio", "Our MiB", "Peer's MiB"]),
        (growth, GROWTH, ["Method", "Rows at 1×", "Seconds at 1× / 3× / 10×", "Peak MiB"]),
        (threaded, THREADED, ["Method", "Rows", "1 thread, s", f"{cpu_count()} threads", "Ratio"]),
        # Last, as their large tables would count towards the peak memory of every later job.
        (saved_model.one_record, saved_model.RECORDS, saved_model.RECORD_HEADER),
        (saved_model.checks, saved_model.CHECKED, saved_model.CHECK_HEADER),
        (saved_model.off_topic, saved_model.OFF_TOPIC, saved_model.OFF_TOPIC_HEADER),
        (text.screening, text.SCREENED, text.LABELLING_HEADER),
    ]
    for line_of, cases, header in tables:
        kept = [case for case in cases if any(word in case[0] for word in words or [""])]
        if lines := [line_of(*case) for case in tqdm(kept, leave=False, disable=None)]:
            print(tabulate(lines, header, "github", disable_numparse=True), "\n", flush=True)


if __name__ == "__main__":
    main()
